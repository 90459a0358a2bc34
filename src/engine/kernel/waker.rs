//! A goal's waker is its [`GoalId`], put where a pointer would be.
//!
//! It owns nothing, so cloning and dropping it are free. It may outlive its goal and wake whichever
//! goal has the slot by then, which costs that goal one spurious poll.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ptr;
use std::task::{RawWaker, RawWakerVTable, Waker};

use super::context;
use super::goal_id::GoalId;
use super::sync::per_thread;

static VTABLE: RawWakerVTable = RawWakerVTable::new(raw, wake_raw, wake_raw, |_| ());

per_thread! {
    static REPLIES_TO_TASKS: Cell<u32> = Cell::new(0);
}

#[inline]
fn raw(data: *const ()) -> RawWaker {
    RawWaker::new(data, &VTABLE)
}

fn wake_raw(data: *const ()) {
    if let Some(goal) = GoalId::from_bits(data.addr()) {
        context::wake(goal);
    }
}

#[inline]
pub(crate) fn for_goal(goal: GoalId) -> Waker {
    // SAFETY: the table's functions never dereference the data, and are safe on any thread.
    unsafe { Waker::from_raw(raw(ptr::without_provenance(goal.bits()))) }
}

/// The goal whose own waker this is.
#[inline]
pub(crate) fn goal_of(waker: &Waker) -> Option<GoalId> {
    GoalId::from_bits(waker.data().addr()).filter(|_| ptr::eq(waker.vtable(), &VTABLE))
}

/// Whether the waker has nobody to wake, as that of `now_or_never`.
#[inline]
pub(super) fn is_noop(waker: &Waker) -> bool {
    waker.data().is_null()
}

/// Clones any waker, and a goal's without an indirect call.
#[inline]
pub(super) fn clone(waker: &Waker) -> Waker {
    goal_of(waker).map_or_else(|| waker.clone(), for_goal)
}

/// Wakes any waker, and a goal's without an indirect call.
#[inline]
pub(crate) fn wake(waker: Option<Waker>) {
    if let Some(waker) = waker {
        wake_one::<false>(waker);
    }
}

/// The same for the reader of a variable that has been settled.
#[inline]
pub(crate) fn wake_with_reply(waker: Option<Waker>) {
    if let Some(waker) = waker {
        wake_one::<true>(waker);
    }
}

/// How many replies this thread has given to others than goals, since it last asked.
#[inline]
pub(super) fn take_replies_to_tasks() -> u32 {
    REPLIES_TO_TASKS.with(Cell::take)
}

#[inline(never)]
fn wake_one<const IS_REPLY: bool>(waker: Waker) {
    let waker = ManuallyDrop::new(waker);
    match goal_of(&waker) {
        Some(goal) => context::wake(goal),
        None => {
            if IS_REPLY {
                REPLIES_TO_TASKS.with(|count| count.set(count.get().saturating_add(1)));
            }
            ManuallyDrop::into_inner(waker).wake();
        }
    }
}

pub(crate) fn wake_all(wakers: Vec<Waker>) {
    wakers.into_iter().for_each(Waker::wake);
}
