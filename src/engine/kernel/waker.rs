//! A goal's waker is a [`GoalRef`], so it stays good wherever the goal moves, and after its end.

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};
use std::task::{RawWaker, RawWakerVTable, Waker};

use super::context;
use super::job::Job;
use super::table::GoalRef;

// SAFETY: in each, the data is that of a waker with this table.
static VTABLE: RawWakerVTable = unsafe {
    RawWakerVTable::new(
        |data| raw(ManuallyDrop::new(GoalRef::clone(&lent(data))).job()),
        |data| ManuallyDrop::into_inner(lent(data)).wake(),
        |data| lent(data).wake_by_ref(),
        |data| drop(ManuallyDrop::into_inner(lent(data))),
    )
};

#[inline(always)]
fn raw(job: Job) -> RawWaker {
    RawWaker::new(job.0.as_ptr().cast(), &VTABLE)
}

/// # Safety
/// `data` must be that of a goal's waker, and the result may be dropped only in place of that.
#[inline(always)]
unsafe fn lent(data: *const ()) -> ManuallyDrop<GoalRef> {
    // SAFETY: the caller's promise.
    ManuallyDrop::new(unsafe {
        GoalRef::from_counted(Job(NonNull::new_unchecked(data.cast_mut().cast())))
    })
}

/// A waker that is not counted.
///
/// # Safety
/// The goal must outlive it.
#[inline(always)]
pub(super) unsafe fn borrowed(job: Job) -> ManuallyDrop<Waker> {
    // SAFETY: the caller's promise, and it is never dropped or woken by value.
    ManuallyDrop::new(unsafe { Waker::from_raw(raw(job)) })
}

#[inline(always)]
fn is_a_goals(waker: &Waker) -> bool {
    ptr::eq(waker.vtable(), &VTABLE)
}

/// Whether the waker has nobody to wake, as that of `now_or_never`.
#[inline]
pub(crate) fn is_noop(waker: &Waker) -> bool {
    waker.data().is_null()
}

/// Clones the waker if it is the running goal's, which takes no call.
#[inline(always)]
pub(crate) fn clone_own(waker: &Waker) -> Option<Waker> {
    let job = Job(NonNull::new(waker.data().cast_mut().cast())?);
    // SAFETY: it is a goal's waker, and the new one takes over the reference that is counted here.
    (is_a_goals(waker) && job.count_own(1)).then(|| unsafe { Waker::from_raw(raw(job)) })
}

#[inline(always)]
pub(crate) fn clone(waker: &Waker) -> Waker {
    clone_own(waker).unwrap_or_else(|| waker.clone())
}

/// Wakes any waker, and a goal's without an indirect call.
#[inline(always)]
pub(crate) fn wake(waker: Option<Waker>) {
    wake_for(waker, false);
}

/// The same for the reader of a variable that has been settled.
#[inline(always)]
pub(crate) fn wake_with_reply(waker: Option<Waker>) {
    wake_for(waker, true);
}

#[inline(always)]
fn wake_for(waker: Option<Waker>, is_reply: bool) {
    match waker {
        Some(waker) if is_a_goals(&waker) => {
            // SAFETY: it is a goal's waker, whose reference is given up here instead.
            ManuallyDrop::into_inner(unsafe { lent(ManuallyDrop::new(waker).data()) }).wake();
        }
        Some(waker) => wake_task(waker, is_reply),
        None => {}
    }
}

#[inline(never)]
fn wake_task(waker: Waker, is_reply: bool) {
    context::count_woken_task(is_reply);
    waker.wake();
}

pub(crate) fn wake_all(wakers: Vec<Waker>) {
    wakers.into_iter().for_each(|waker| wake(Some(waker)));
}
