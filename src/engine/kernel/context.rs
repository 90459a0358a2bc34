//! What a thread knows while it runs a node: which node, and its goals.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};

use super::fuel;
use super::goal_id::GoalId;
use super::mailbox::{Letter, Mailbox};
use super::sync::{Local, OnDrop, per_thread};
use super::table::Table;

// None of these has a destructor, which would put a check on every access.
per_thread! {
    static NODE: Cell<Option<&'static Mailbox>> = Cell::new(None);
    static TABLE: Local<Box<Table>> = Local::empty();
}

/// Runs `body` as the node that owns `table`, which is lent to this thread meanwhile.
#[inline]
pub(super) fn enter<R>(
    mailbox: &'static Mailbox,
    table: &mut Option<Box<Table>>,
    body: impl FnOnce() -> R,
) -> R {
    let mut outer_table = TABLE.with(|current| current.replace(table.take()));
    let (outer_node, outer_fuel) = (NODE.with(|node| node.replace(Some(mailbox))), fuel::left());
    let _restore = OnDrop(|| {
        *table = TABLE.with(|current| current.replace(outer_table.take()));
        NODE.with(|node| node.set(outer_node));
        fuel::set(outer_fuel);
    });
    body()
}

/// The node that this thread is running. No other thread is running it.
#[inline(always)]
pub(crate) fn node() -> Option<&'static Mailbox> {
    NODE.with(Cell::get)
}

#[inline]
pub(crate) fn is_in_node() -> bool {
    node().is_some()
}

#[inline]
pub(crate) fn is_running(number: usize) -> bool {
    node().is_some_and(|node| node.number() == number)
}

/// Reaches the table of the node that this thread runs, if any. `access` must not run user code,
/// which includes waking a waker and dropping a job.
#[inline(always)]
pub(crate) fn with_table<R>(access: impl FnOnce(&mut Table) -> R) -> Option<R> {
    TABLE.with(|table| table.map(|table| access(table)))
}

#[inline]
pub(crate) fn wake(goal: GoalId) {
    if with_table(|table| table.try_wake(goal)) != Some(true) {
        wake_in_general(goal);
    }
}

#[inline(never)]
fn wake_in_general(goal: GoalId) {
    let wake_here =
        |table: &mut Table| (table.node == goal.node()).then(|| table.wake(goal.slot()));
    if with_table(wake_here).flatten().is_none() {
        let _stopped = Mailbox::numbered(goal.node()).post(Letter::Wake(goal.slot()));
    }
}

/// Has the goal's job asked whether it was aborted, before it is polled again.
pub(crate) fn abort(goal: GoalId) {
    if is_running(goal.node()) {
        with_table(|table| table.abort(goal.slot()));
    } else {
        let _stopped = Mailbox::numbered(goal.node()).post(Letter::Abort(goal.slot()));
    }
}

/// A number below `count`. On a node, the sequence repeats from run to run.
pub(crate) fn pick(count: usize) -> usize {
    with_table(|table| table.rng.below(count)).unwrap_or_else(|| entropy() as usize % count)
}

/// A number that differs from run to run, unless the node was given a seed.
pub(crate) fn random() -> u64 {
    let seeded = with_table(|table| table.shuffled.then(|| table.rng.next_u64()));
    seeded.flatten().unwrap_or_else(entropy)
}

fn entropy() -> u64 {
    RandomState::new().hash_one(())
}
