//! Forced yields, which a program must not be able to tell from ordinary waiting.
//!
//! To yield, an operation says `Pending` though it could complete. Three rules keep that from
//! passing for "empty":
//!
//! - Once one operation refuses, all do until the poll ends, so no later branch of a choice wins.
//! - The operation that uses up the fuel also uses up tokio's budget. tokio's own resources then
//!   refuse too, and its `select!` yields before it looks at any branch.
//! - A caller that cannot be woken, such as `now_or_never`, is never refused.

use std::cell::Cell;
use std::task::{Context, Poll, Waker, ready};

use tokio::task::coop::{has_budget_remaining, poll_proceed};

use super::fuel::{self, QUANTUM};
use super::sync::per_thread;
use super::{cause, context, waker};

/// The budget that tokio gives a task, with room for it to grow.
const MOST_BUDGET: u32 = 256;

/// A plain task buys this much fuel with each unit of its budget, and so also gets a quantum.
const FUEL_FOR_A_UNIT: u32 = 8;

per_thread! {
    static REFUSALS: Cell<u32> = Cell::new(0);
}

#[inline(always)]
pub(crate) fn has_fuel() -> bool {
    fuel::left() != 0
}

/// Whether the caller may take a message or a value now.
#[inline(always)]
pub(crate) fn poll_read(waker: &Waker) -> Poll<()> {
    if has_fuel() {
        return Poll::Ready(());
    }
    without_fuel(waker, true)
}

/// Whether the caller may send now.
#[inline(always)]
pub(crate) fn poll_write(waker: &Waker) -> Poll<()> {
    if has_fuel() {
        return Poll::Ready(());
    }
    without_fuel(waker, false)
}

/// Charges for operations that have completed.
#[inline(always)]
pub(crate) fn spend(amount: u32) {
    match fuel::left() {
        left if left > amount => fuel::set(left - amount),
        _ => run_out(amount),
    }
}

/// Runs `read` unless the caller is due to yield, and charges it if it completes.
#[inline(always)]
pub(crate) fn read<R>(
    cx: &mut Context<'_>,
    read: impl FnOnce(&mut Context<'_>) -> Poll<R>,
) -> Poll<R> {
    ready!(poll_read(cx.waker()));
    let result = ready!(read(cx));
    spend(1);
    Poll::Ready(result)
}

/// Whether an operation has refused since the last call.
pub(super) fn take_refused() -> bool {
    REFUSALS.with(Cell::take) != 0
}

#[cold]
fn without_fuel(waker: &Waker, reading: bool) -> Poll<()> {
    cause::carry_on();
    // A goal that has woken a superior is out of fuel before tokio knows. One more read tells it.
    let passes = (reading || !context::is_in_node()) && has_budget_remaining();
    if has_fuel() || passes || waker::is_noop(waker) || !use_budget(MOST_BUDGET) {
        return Poll::Ready(());
    }
    // A combinator tries its other children and then passes the refusal on. An executor nested in
    // the caller keeps asking and may never return to the scheduler, so in the end it gets more.
    let refusals = REFUSALS.with(|count| count.replace(count.get() % QUANTUM + 1));
    if refusals == QUANTUM {
        fuel::set(QUANTUM);
    }
    waker.wake_by_ref();
    Poll::Pending
}

#[cold]
fn run_out(amount: u32) {
    cause::carry_on();
    take_refused();
    let (units, bought) = if context::is_in_node() {
        (MOST_BUDGET, QUANTUM)
    } else {
        (amount.div_ceil(FUEL_FOR_A_UNIT), FUEL_FOR_A_UNIT)
    };
    fuel::set(if use_budget(units) { 0 } else { bought });
}

/// Uses up to `units` of tokio's budget, and says whether that was all. Under
/// `tokio::task::unconstrained` it never is.
fn use_budget(units: u32) -> bool {
    let mut cx = Context::from_waker(Waker::noop());
    for _ in 0..units {
        if !has_budget_remaining() {
            return true;
        }
        if let Poll::Ready(unit) = poll_proceed(&mut cx) {
            unit.made_progress();
        }
    }
    !has_budget_remaining()
}
