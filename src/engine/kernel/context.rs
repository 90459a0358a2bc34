//! What a thread knows while it runs a node.

use std::any::Any;
use std::cell::Cell;
use std::hash::{BuildHasher, RandomState};
use std::ptr;

use tokio::runtime;

use super::home::Home;
use super::lock::Owner;
use super::sync::{OnDrop, per_thread};
use super::{cause, coop, fuel, job, traced, watch};
use crate::engine::DEFAULT_PRIORITY;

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

/// The tokio tasks that a turn has woken.
#[derive(Clone, Copy, Default)]
struct Woken {
    any: bool,
    replies: u32,
}

// None of these has a destructor, which would put a check on every access.
per_thread! {
    static HOME: Cell<Option<&'static Home>> = Cell::new(None);
    static VENUE: Cell<Option<Venue>> = Cell::new(None);
    static PRIORITY: Cell<u32> = Cell::new(DEFAULT_PRIORITY);
    static WOKEN: Cell<Woken> = Cell::new(Woken { any: false, replies: 0 });
}

/// Runs `body` as the node with this home. No other thread may be doing so.
#[inline(always)]
pub(super) fn enter<R>(home: &'static Home, venue: Venue, body: impl FnOnce() -> R) -> R {
    let _outer = is_in_node().then(set_aside);
    let tasks_fuel = fuel::left();
    install(Some(home), Some(venue), 0);
    WOKEN.with(Cell::take);
    let _leave = OnDrop(|| install(None, None, tasks_fuel));
    body()
}

#[inline(always)]
fn install(home: Option<&'static Home>, venue: Option<Venue>, fuel: u32) {
    Owner::swap(home.map(|home| &home.owner));
    HOME.with(|current| current.set(home));
    VENUE.with(|current| current.set(venue));
    set_priority(DEFAULT_PRIORITY);
    fuel::set(fuel);
}

/// Makes this a plain thread until the result is dropped, though it may be in the poll of a goal.
/// That is for a goal that blocks, or runs another runtime.
#[cold]
pub(crate) fn set_aside() -> Aside {
    coop::refund();
    let (home, venue) = (home(), VENUE.with(Cell::get));
    let (priority, fuel, woken) = (priority(), fuel::left(), WOKEN.with(Cell::get));
    let restore = OnDrop(move || {
        install(home, venue, fuel);
        set_priority(priority);
        fuel::set_needs_clean_up(true);
        WOKEN.with(|current| current.set(woken));
    });
    let parts = (
        job::set_aside(),
        cause::set_aside(),
        watch::set_aside(),
        traced::set_aside(),
    );
    install(None, None, 0);
    let _guards = Box::new((restore, parts));
    Aside { _guards }
}

/// It is boxed, to keep it out of the frame of each turn.
pub(crate) struct Aside {
    _guards: Box<dyn Any>,
}

/// The node that this thread is running. No other thread is running it.
#[inline(always)]
pub(crate) fn home() -> Option<&'static Home> {
    HOME.with(Cell::get)
}

#[inline]
pub(crate) fn is_in_node() -> bool {
    home().is_some()
}

#[inline(always)]
pub(crate) fn is_running(node: &Home) -> bool {
    home().is_some_and(|home| ptr::eq(home, node))
}

/// The node for what the running goal spawns. There is none for a goal that may block, nor for a
/// runtime that a goal has started inside its poll.
#[inline]
pub(crate) fn home_for_children() -> Option<&'static Home> {
    match VENUE.with(Cell::get)? {
        Venue::Thread => None,
        _ => home().filter(|_| !is_in_other_runtime()),
    }
}

/// Whether the running goal has started or entered a runtime that is not its node's.
#[inline]
pub(crate) fn is_in_other_runtime() -> bool {
    let is_other = |own| runtime::Handle::try_current().is_ok_and(|it| it.id() != own);
    matches!(VENUE.with(Cell::get), Some(Venue::Task(own)) if is_other(own))
}

#[inline]
pub(crate) fn may_block() -> bool {
    VENUE.with(Cell::get) == Some(Venue::Thread)
}

/// That of the running goal, and otherwise the default.
#[inline(always)]
pub(crate) fn priority() -> u32 {
    PRIORITY.with(Cell::get)
}

#[inline(always)]
pub(super) fn set_priority(priority: u32) {
    PRIORITY.with(|current| current.set(priority));
}

/// Whether this turn has woken a tokio task, which tokio has queued behind this node.
#[inline]
pub(super) fn has_woken_task() -> bool {
    WOKEN.with(Cell::get).any
}

/// How many of those got a reply.
#[inline]
pub(super) fn replies_to_tasks() -> u32 {
    WOKEN.with(Cell::get).replies
}

#[inline]
pub(super) fn count_woken_task(with_reply: bool) {
    let replies = replies_to_tasks().saturating_add(with_reply.into());
    WOKEN.with(|woken| woken.set(Woken { any: true, replies }));
}

/// A number below `count`. On a node, the sequence repeats from run to run.
pub(crate) fn pick(count: usize) -> usize {
    let repeatable = home().map(|home| home.lock().rng.below(count));
    repeatable.unwrap_or_else(|| entropy() as usize % count)
}

/// A number that differs from run to run, unless the node was given a seed.
pub(crate) fn random() -> u64 {
    let seeded = home().map(Home::lock).filter(|table| table.shuffled);
    seeded.map_or_else(entropy, |mut table| table.rng.next_u64())
}

fn entropy() -> u64 {
    RandomState::new().hash_one(())
}
