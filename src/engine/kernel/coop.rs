//! Forced yields, which a program must not be able to tell from ordinary waiting.
//!
//! Each message or variable costs *fuel*. Without any, an operation says `Pending` though it could
//! complete. Three rules keep that from passing for "empty":
//!
//! - Once one operation refuses, all do until the poll ends, so no later branch of a choice wins.
//! - The operation that uses up the fuel also uses up tokio's budget. tokio's own resources then
//!   refuse too, and its `select!` yields before it looks at any branch.
//! - A caller that cannot be woken, such as `now_or_never`, is never refused.

use std::task::{Context, Poll, Waker, ready};

use tokio::task::coop::{RestoreOnPending, has_budget_remaining, poll_proceed};

use super::{cause, context, here, waker};

/// The fuel for one poll: enough to pay for the switch many times over, and a few microseconds of
/// the engine's own work.
pub(crate) const QUANTUM: u32 = 1024;

/// The budget that tokio gives a task, with room for it to grow.
const MOST_BUDGET: u32 = 256;

/// A plain task buys this much fuel with each unit of its budget, which makes two quanta.
const FUEL_FOR_A_UNIT: u32 = 16;

#[inline(always)]
pub(crate) fn has_fuel() -> bool {
    here().fuel.get() != 0
}

/// Whether the caller may go on now, with `reading` a message or a value, or else with sending.
#[inline(always)]
pub(crate) fn poll_turn(waker: &Waker, reading: bool) -> Poll<()> {
    if has_fuel() {
        return Poll::Ready(());
    }
    without_fuel(waker, reading)
}

/// Charges for operations that have completed.
#[inline(always)]
pub(crate) fn spend(amount: u32) {
    let fuel = &here().fuel;
    match fuel.get() {
        left if left > amount => fuel.set(left - amount),
        _ => run_out(amount),
    }
}

/// Runs `read` unless the caller is due to yield, and charges it if it completes.
#[inline(always)]
pub(crate) fn read<R>(waker: &Waker, read: impl FnOnce() -> Poll<R>) -> Poll<R> {
    ready!(poll_turn(waker, true));
    let result = ready!(read());
    spend(1);
    Poll::Ready(result)
}

/// Puts back what the engine took of tokio's budget during the last poll. If it took any, says
/// whether one of its own operations refused.
pub(super) fn refund() -> Option<bool> {
    let refused = here().refusals.take() != 0;
    here().refund.take().map(|_refund| refused)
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
    let refusals = &here().refusals;
    if refusals.replace(refusals.get() % QUANTUM + 1) == QUANTUM {
        here().fuel.set(QUANTUM);
    }
    waker.wake_by_ref();
    Poll::Pending
}

#[cold]
fn run_out(amount: u32) {
    cause::carry_on();
    here().refusals.set(0);
    here().fuel.set(match context::is_in_node() {
        true if !use_whole_budget() => QUANTUM,
        false if !use_budget(amount.div_ceil(FUEL_FOR_A_UNIT)) => FUEL_FOR_A_UNIT,
        _ => 0,
    });
}

fn use_whole_budget() -> bool {
    if context::is_in_node() && !context::is_set(&here().refund) {
        here().refund.set(save_budget());
        here().needs_clean_up.set(true);
    }
    // A goal with a thread to itself has no budget, and still has to yield to hear of an abort.
    use_budget(MOST_BUDGET) || context::may_block()
}

/// Uses up to `units` of tokio's budget, and says whether that was all. Under
/// `tokio::task::unconstrained` it never is.
fn use_budget(mut units: u32) -> bool {
    let cx = &mut Context::from_waker(Waker::noop());
    while units > 0 && has_budget_remaining() {
        // Forgetting a unit is the same as `made_progress`, without the call to its destructor.
        std::mem::forget(poll_proceed(cx));
        units -= 1;
    }
    !has_budget_remaining()
}
