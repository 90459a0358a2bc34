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

use tokio::task::coop::{RestoreOnPending, has_budget_remaining, poll_proceed};

use super::fuel::{self, QUANTUM};
use super::sync::{Local, per_thread};
use super::{cause, context, waker};

/// The budget that tokio gives a task, with room for it to grow.
const MOST_BUDGET: u32 = 256;

/// A plain task buys this much fuel with each unit of its budget, which makes two quanta.
const FUEL_FOR_A_UNIT: u32 = 16;

per_thread! {
    static REFUSALS: Cell<u32> = Cell::new(0);
    /// Puts back the budget that was used up to make a goal yield.
    static REFUND: Local<RestoreOnPending> = Local::empty();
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

/// Why a poll has left tokio's budget spent.
#[derive(PartialEq)]
pub(super) enum Spent {
    /// The goal used up its fuel, and an operation refused.
    Refused,
    /// It used up its fuel, and tokio may have refused.
    Drained,
    /// Goals used it up on tokio's own resources.
    Used,
}

/// Puts back what the engine took of tokio's budget during the last poll.
pub(super) fn refund() -> Spent {
    let refused = REFUSALS.with(Cell::take) != 0;
    match REFUND.with(|refund| refund.replace(None)) {
        Some(_refund) if refused => Spent::Refused,
        Some(_refund) => Spent::Drained,
        None => Spent::Used,
    }
}

/// Dropping the result puts tokio's budget back as it is now.
pub(super) fn save_budget() -> Option<RestoreOnPending> {
    match has_budget_remaining().then(|| poll_proceed(&mut Context::from_waker(Waker::noop())))? {
        Poll::Ready(saved) => Some(saved),
        Poll::Pending => None,
    }
}

#[cold]
fn without_fuel(waker: &Waker, reading: bool) -> Poll<()> {
    cause::carry_on();
    // A goal that has woken a superior is out of fuel before tokio knows. One more read tells it.
    let passes =
        (reading || !context::is_in_node()) && has_budget_remaining() && !context::may_block();
    if has_fuel() || passes || waker::is_noop(waker) || !use_whole_budget() {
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
    REFUSALS.with(Cell::take);
    let (spent, bought) = match context::is_in_node() {
        true => (use_whole_budget(), QUANTUM),
        false => (
            use_budget(amount.div_ceil(FUEL_FOR_A_UNIT)),
            FUEL_FOR_A_UNIT,
        ),
    };
    fuel::set(if spent { 0 } else { bought });
}

fn use_whole_budget() -> bool {
    if context::is_in_node() && !REFUND.with(Local::is_set) {
        REFUND.with(|refund| refund.replace(save_budget()));
        fuel::set_needs_clean_up(true);
    }
    // A goal with a thread to itself has no budget, and still has to yield to hear of an abort.
    use_budget(MOST_BUDGET) || context::may_block()
}

/// Uses up to `units` of tokio's budget, and says whether that was all. Under
/// `tokio::task::unconstrained` it never is.
fn use_budget(units: u32) -> bool {
    // Forgetting a unit is the same as `made_progress`, without the call to its destructor.
    let all_had = (0..units).all(|_| save_budget().map(std::mem::forget).is_some());
    !all_had || !has_budget_remaining()
}
