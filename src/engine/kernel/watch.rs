//! Recording what a goal waits for. It is off, and costs one load for each suspension, except in a
//! closed scope and while suspended goals are being listed.

use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::task::Waker;

use super::sync::per_thread;
use crate::engine::Awaited;

per_thread! {
    static WATCHING: Cell<bool> = Cell::new(false);
    static WATCH: RefCell<ManuallyDrop<Option<Watch>>> = RefCell::new(ManuallyDrop::new(None));
}

struct Watch {
    awaited: Vec<Awaited>,
    stand_in: Option<StandIn>,
}

/// How a closed scope tells the engine's waits from all others. The goal is polled with `public`,
/// and the engine's variables and streams keep `private` in its place.
pub(crate) struct StandIn {
    pub public: Waker,
    pub private: Waker,
}

/// The waker to keep for a caller that is about to wait for `awaited`. `outside` says that the
/// other end was declared to be outside any closed scope.
#[inline]
pub(crate) fn park(waker: &Waker, outside: bool, awaited: impl FnOnce() -> Awaited) -> Waker {
    if WATCHING.with(Cell::get) {
        park_watched(waker, outside, awaited())
    } else {
        super::waker::clone(waker)
    }
}

/// A number, never zero, for the goal that `waker` wakes: if it is a goal's own, and so costs
/// nothing to keep, and nobody is recording.
#[inline]
pub(crate) fn goal_address(waker: &Waker) -> Option<usize> {
    (super::waker::is_for_goal(waker) && !WATCHING.with(Cell::get)).then(|| waker.data().addr() + 1)
}

#[cold]
fn park_watched(waker: &Waker, outside: bool, awaited: Awaited) -> Waker {
    let private = with_watch(|watch| {
        if watch.awaited.last() != Some(&awaited) {
            watch.awaited.push(awaited);
        }
        let stand_in = watch.stand_in.as_ref()?;
        (!outside && stand_in.public.will_wake(waker)).then(|| stand_in.private.clone())
    });
    private.unwrap_or_else(|| waker.clone())
}

fn with_watch<R>(access: impl FnOnce(&mut Watch) -> Option<R>) -> Option<R> {
    WATCH.with(|watch| watch.borrow_mut().as_mut().and_then(access))
}

/// Runs `poll` and returns what it waited for, which an enclosing recording learns too.
pub(crate) fn record<R>(stand_in: Option<StandIn>, poll: impl FnOnce() -> R) -> (R, Vec<Awaited>) {
    struct Restore(Option<Watch>);

    impl Drop for Restore {
        fn drop(&mut self) {
            install(self.0.take());
        }
    }

    let restore = Restore(install(Some(Watch {
        awaited: Vec::new(),
        stand_in,
    })));
    let result = poll();
    let awaited = with_watch(|watch| Some(mem::take(&mut watch.awaited))).unwrap_or_default();
    drop(restore);
    with_watch(|outer| {
        outer.awaited.extend_from_slice(&awaited);
        Some(())
    });
    (result, awaited)
}

fn install(watch: Option<Watch>) -> Option<Watch> {
    WATCHING.with(|watching| watching.set(watch.is_some()));
    WATCH.with(|current| mem::replace(&mut **current.borrow_mut(), watch))
}
