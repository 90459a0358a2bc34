//! What a thread knows about the code that it is running. It is all in one place, so that it can be
//! set aside as a whole.

use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::mem::{self, ManuallyDrop};
use std::ptr;

use tokio::runtime;
use tokio::task::coop::RestoreOnPending;
use tracing::span::EnteredSpan;

use super::cause::{self, Cause};
use super::{Home, Id, coop, defer, job::Job, watch::Watch};
use crate::engine::{DEFAULT_PRIORITY, Group};

/// Where a node's goals are polled.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Venue {
    /// In a task of this runtime.
    Task(runtime::Id),
    /// On a thread of the node's own, which may block.
    Thread,
    /// By a model checker, with no runtime.
    #[cfg(klique_loom)]
    Model,
}

macro_rules! cells {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr,)*) => {
        pub(crate) struct Here {
            $($(#[$doc])* pub $name: Cell<$type>,)*
        }

        impl Here {
            const fn new() -> Self {
                Self { $($name: Cell::new($value),)* }
            }

            fn swap(&self, other: &Self) {
                $(self.$name.swap(&other.$name);)*
            }
        }
    };
}

cells! {
    /// The node that this thread is running. No other thread is running it.
    home: Option<&'static Home> = None,
    venue: Option<Venue> = None,
    /// Whether this turn has woken a tokio task, and how many of those got a reply.
    has_woken_task: bool = false,
    replies_to_tasks: u32 = 0,
    /// How often a lock was taken that another had last. Each moves a cache line.
    crossings: u32 = 0,
    /// The goal that is being polled, and its priority.
    running: Option<Job> = None,
    priority: u32 = DEFAULT_PRIORITY,
    /// The references that it has made to itself, less those that it has dropped. They are added to
    /// its count when the poll ends, which spares each the lock.
    own_references: isize = 0,
    /// The poll may leave something behind for the scheduler to clear up.
    needs_clean_up: bool = false,
    /// How many more messages and variables may be handled before a yield. See `coop`.
    fuel: u32 = 0,
    withheld_fuel: u32 = 0,
    refusals: u32 = 0,
    /// Puts back the budget of tokio's that was used up to make a goal yield.
    refund: Option<RestoreOnPending> = None,
    /// Set while the remains of a failed or aborted goal are being dropped. See `cause`.
    known_cause: Option<Cause> = None,
    open_cause: Option<Cause> = None,
    /// The running code may return an `Error`.
    in_process: bool = false,
    /// An inbox or a reply slot has been dropped with the open cause.
    had_clients: bool = false,
    /// The stream whose unread messages are being dropped.
    discarding: Option<Id> = None,
    /// The span of the request that is being served, and how many requests have led to it.
    request: Option<EnteredSpan> = None,
    hops: u8 = 0,
    watch: Option<Box<Watch>> = None,
    /// A group that stands in for that of a goal, or of a thread with no goal, for a while.
    group: Option<(Option<Job>, Group)> = None,
}

/// Compiles to a plain address even in another crate, where `LocalKey::with` is left as two calls.
#[inline(always)]
pub(crate) fn here() -> &'static Here {
    #[cfg(not(klique_loom))]
    thread_local!(static HERE: ManuallyDrop<Here> = const { ManuallyDrop::new(Here::new()) });
    #[cfg(klique_loom)]
    loom::thread_local!(static HERE: ManuallyDrop<Here> = ManuallyDrop::new(Here::new()));
    let address = HERE.try_with(ptr::from_ref).expect("it has no destructor");
    // SAFETY: with no destructor it lasts as long as this thread, which a reference cannot leave.
    unsafe { &*address }
}

/// Reaches the value in a cell, which is empty meanwhile.
#[inline(always)]
pub(crate) fn peek<T, R>(cell: &Cell<Option<T>>, access: impl FnOnce(&mut T) -> R) -> Option<R> {
    let mut value = cell.take();
    let result = value.as_mut().map(access);
    mem::forget(cell.replace(value));
    result
}

pub(crate) fn is_set<T>(cell: &Cell<Option<T>>) -> bool {
    peek(cell, |_| ()).is_some()
}

/// Gives a cell another value, until the result is dropped.
pub(crate) fn scoped<T>(cell: &'static Cell<T>, value: T) -> impl Sized {
    let outer = cell.replace(value);
    defer(|| cell.set(outer))
}

/// Runs `body` as the node with this home. No other thread may be doing so.
#[inline]
pub(super) fn enter<R>(home: &'static Home, venue: Venue, body: impl FnOnce() -> R) -> R {
    let _outer = is_in_node().then(set_aside);
    let here = here();
    let _fuel = scoped(&here.fuel, 0);
    let _priority = scoped(&here.priority, DEFAULT_PRIORITY);
    let _venue = scoped(&here.venue, Some(venue));
    let _home = scoped(&here.home, Some(home));
    here.has_woken_task.set(false);
    here.replies_to_tasks.set(0);
    home.owner.begin_turn();
    let _turn = defer(|| home.owner.end_turn());
    body()
}

/// Makes this a plain thread until the result is dropped, though it may be in the poll of a goal.
/// That is for a goal that blocks, or runs another runtime.
#[cold]
pub(crate) fn set_aside() -> impl Sized {
    cause::carry_on();
    coop::refund();
    let outer = Box::new(Here::new());
    home().inspect(|home| home.owner.end_turn());
    here().swap(&outer);
    defer(move || {
        here().swap(&outer);
        here().needs_clean_up.set(true);
        home().inspect(|home| home.owner.begin_turn());
    })
}

#[inline(always)]
pub(crate) fn home() -> Option<&'static Home> {
    here().home.get()
}

pub(crate) fn is_in_node() -> bool {
    home().is_some()
}

/// The node for what the running goal spawns. There is none for a goal that may block, nor for a
/// runtime that a goal has started inside its poll.
pub(crate) fn home_for_children() -> Option<&'static Home> {
    home().filter(|_| !may_block() && !is_in_other_runtime())
}

/// Whether the running goal has started or entered a runtime that is not its node's.
pub(crate) fn is_in_other_runtime() -> bool {
    let is_other = |own| runtime::Handle::try_current().is_ok_and(|it| it.id() != own);
    matches!(here().venue.get(), Some(Venue::Task(own)) if is_other(own))
}

pub(crate) fn may_block() -> bool {
    here().venue.get() == Some(Venue::Thread)
}

/// A number below `count`. On a node, the sequence repeats from run to run.
pub(crate) fn pick(count: usize) -> usize {
    let repeatable = home().map(|home| home.lock().rng.below(count));
    repeatable.unwrap_or_else(|| random() as usize % count)
}

/// A number that differs from run to run, unless the node was given a seed.
pub(crate) fn random() -> u64 {
    match home().map(Home::lock).filter(|table| table.is_seeded) {
        Some(mut table) => table.rng.next_u64(),
        None => RandomState::new().hash_one(()),
    }
}
