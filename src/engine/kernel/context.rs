//! What a thread knows while it runs a node: which node, its goals, and the running goal's fuel.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, RandomState};
use std::mem::{self, ManuallyDrop};
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use tokio::task::coop::{self, RestoreOnPending};

use super::sync::per_thread;
use super::table::Table;

/// How many messages and variables a goal may handle in one poll before the engine makes it yield:
/// enough to pay for the switch many times over, and a few microseconds of the engine's own work.
pub(super) const QUANTUM: u32 = 1024;

/// The key of a thread that runs no node. Nodes have even keys, and none comes near this one.
pub(super) const NO_NODE: usize = usize::MAX;

// None of these has a destructor, which would put a check on every access.
per_thread! {
    static NODE_KEY: Cell<usize> = Cell::new(NO_NODE);
    /// What is left of the quantum. Always zero outside a node.
    static FUEL: Cell<u32> = Cell::new(0);
    static TABLE: RefCell<ManuallyDrop<Option<Box<Table>>>> = RefCell::new(ManuallyDrop::new(None));
}

/// Work that a goal leaves for the end of its poll.
pub(crate) trait Deferred: Send + Sync {
    fn run(&self);
}

/// Runs `body` as the node that owns `table`, which is lent to this thread meanwhile.
pub(super) fn enter<R>(table: &mut Option<Box<Table>>, body: impl FnOnce() -> R) -> R {
    struct Restore<'a> {
        table: &'a mut Option<Box<Table>>,
        key: usize,
        fuel: u32,
    }

    impl Restore<'_> {
        fn swap(&mut self) {
            TABLE.with(|current| mem::swap(&mut **current.borrow_mut(), self.table));
            self.key = NODE_KEY.with(|key| key.replace(self.key));
            self.fuel = FUEL.with(|fuel| fuel.replace(self.fuel));
        }
    }

    impl Drop for Restore<'_> {
        fn drop(&mut self) {
            self.swap();
        }
    }

    let key = table.as_ref().map_or(NO_NODE, |table| key_of(table.node()));
    let mut restore = Restore {
        table,
        key,
        fuel: 0,
    };
    restore.swap();
    body()
}

const fn key_of(node: usize) -> usize {
    (node + 1) << 1
}

#[inline(always)]
pub(super) fn node_key() -> usize {
    NODE_KEY.with(Cell::get)
}

#[inline]
pub(crate) fn is_in_node() -> bool {
    node_key() != NO_NODE
}

#[inline]
pub(super) fn is_running(node: usize) -> bool {
    node_key() == key_of(node)
}

/// Reaches the table of the node that this thread runs, if any. `access` must not run user code,
/// which includes waking a waker and dropping a job.
#[inline(always)]
pub(crate) fn with_table<R>(access: impl FnOnce(&mut Table) -> R) -> Option<R> {
    TABLE.with(|table| table.borrow_mut().as_deref_mut().map(access))
}

/// A number below `count`. On a node, the sequence repeats from run to run.
pub(crate) fn pick(count: usize) -> usize {
    with_table(|table| table.pick(count))
        .unwrap_or_else(|| RandomState::new().hash_one(()) as usize % count)
}

/// Leaves `work` for the end of the running goal's poll.
pub(crate) fn defer(work: Arc<dyn Deferred>) {
    with_table(|table| table.deferred.push_back(work));
}

pub(crate) fn run_deferred() {
    while let Some(work) = with_table(|table| table.deferred.pop_front()).flatten() {
        work.run();
    }
}

#[inline]
pub(super) fn set_fuel(amount: u32) {
    FUEL.with(|fuel| fuel.set(amount));
}

#[inline]
pub(crate) fn limit_fuel(most: u32) {
    FUEL.with(|fuel| fuel.set(fuel.get().min(most)));
}

#[inline]
pub(crate) fn burn_fuel(amount: u32) {
    FUEL.with(|fuel| fuel.set(fuel.get().saturating_sub(amount)));
}

/// Runs `operation` unless the caller is due to yield, and charges it if it completes. Goals pay
/// from their quantum, and plain tokio tasks from tokio's own budget.
#[inline(always)]
pub(crate) fn cooperate<R>(
    cx: &mut Context<'_>,
    operation: impl FnOnce(&mut Context<'_>) -> Poll<R>,
) -> Poll<R> {
    let tokio_budget = if FUEL.with(Cell::get) == 0 {
        ready!(without_fuel(cx))
    } else {
        None
    };
    let result = ready!(operation(cx));
    match tokio_budget {
        Some(budget) => budget.made_progress(),
        None => burn_fuel(1),
    }
    Poll::Ready(result)
}

#[cold]
fn without_fuel(cx: &mut Context<'_>) -> Poll<Option<RestoreOnPending>> {
    if !is_in_node() {
        return coop::poll_proceed(cx).map(Some);
    }
    // A combinator tries its other children and then passes the refusal on. An executor nested in
    // the goal keeps asking and may never return to the scheduler, so in the end it gets more.
    with_table(|table| {
        table.refusals = table.refusals.wrapping_add(1);
        if table.refusals.is_multiple_of(QUANTUM) {
            set_fuel(QUANTUM);
        }
    });
    cx.waker().wake_by_ref();
    Poll::Pending
}
