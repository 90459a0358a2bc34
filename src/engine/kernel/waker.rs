//! A goal's waker is a counted reference, so it stays good wherever the goal moves, and after its end.

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::task::{RawWaker, RawWakerVTable, Waker};

use super::job::{Header, Job};
use super::{Id, here, id_of, table};

/// It keeps the goal's allocation alive. Whoever makes one must have counted it.
pub(crate) struct GoalRef(pub(super) Job);

impl GoalRef {
    pub fn id(&self) -> Id {
        id_of(self.0.0.as_ptr())
    }

    #[inline(always)]
    pub fn wake(self) {
        // SAFETY: this reference is given up.
        unsafe { table::wake(ManuallyDrop::new(self).0, -1) }
    }

    pub fn wake_by_ref(&self) {
        // SAFETY: the reference keeps the goal alive.
        unsafe { table::wake(self.0, 0) }
    }

    /// Has the goal dropped instead of polled, once something wakes it.
    pub fn doom(&self) {
        let watched = self.member().and_then(|member| member.watched.as_ref());
        watched.inspect(|watched| watched.doom());
        // SAFETY: the reference keeps the goal alive, and the table stays locked.
        let (_, _table, status) = unsafe { self.0.lock() };
        status.aborted = true;
    }

    pub fn abort(&self) {
        self.doom();
        self.wake_by_ref();
    }

    #[inline(always)]
    fn count(&self, change: isize) {
        if !count_own(self.0, change) {
            // SAFETY: the goal is alive, and only `drop` takes a reference away.
            unsafe { table::count(self.0, change) };
        }
    }
}

/// Counts a reference without the lock, if this is the goal that the thread is polling.
#[inline(always)]
fn count_own(job: Job, change: isize) -> bool {
    let is_running = here().running.get() == Some(job);
    if is_running {
        here().own_references.update(|count| count + change);
    }
    is_running
}

impl Deref for GoalRef {
    type Target = Header;

    fn deref(&self) -> &Header {
        // SAFETY: the reference keeps the goal alive.
        unsafe { self.0.header() }
    }
}

impl Clone for GoalRef {
    fn clone(&self) -> Self {
        self.count(1);
        Self(self.0)
    }
}

impl Drop for GoalRef {
    #[inline]
    fn drop(&mut self) {
        self.count(-1);
    }
}

// SAFETY: in each, the data is that of a waker with this table.
static VTABLE: RawWakerVTable = unsafe {
    RawWakerVTable::new(
        |data| raw(ManuallyDrop::new(GoalRef::clone(&lent(data))).0),
        |data| ManuallyDrop::into_inner(lent(data)).wake(),
        |data| lent(data).wake_by_ref(),
        |data| drop(ManuallyDrop::into_inner(lent(data))),
    )
};

fn raw(job: Job) -> RawWaker {
    RawWaker::new(job.0.as_ptr().cast(), &VTABLE)
}

/// # Safety
/// `data` must be that of a goal's waker, and the result may be dropped only in place of that.
unsafe fn lent(data: *const ()) -> ManuallyDrop<GoalRef> {
    // SAFETY: the caller's promise.
    let header = unsafe { NonNull::new_unchecked(data.cast_mut().cast()) };
    ManuallyDrop::new(GoalRef(Job(header)))
}

/// A waker that is not counted.
///
/// # Safety
/// The goal must outlive it.
pub(super) unsafe fn borrowed(job: Job) -> ManuallyDrop<Waker> {
    // SAFETY: the caller's promise, and it is never dropped or woken by value.
    ManuallyDrop::new(unsafe { Waker::from_raw(raw(job)) })
}

fn is_a_goals(waker: &Waker) -> bool {
    ptr::eq(waker.vtable(), &VTABLE)
}

/// Whether the waker has nobody to wake, as that of `now_or_never`.
pub(crate) fn is_noop(waker: &Waker) -> bool {
    waker.data().is_null()
}

/// Leaves the waker in a slot, unless another is there. The running goal's own is cloned without a call.
#[inline(always)]
pub(crate) fn keep(waker: &Waker, slot: &mut Option<Waker>) -> bool {
    match (
        NonNull::new(waker.data().cast_mut().cast()).map(Job),
        &*slot,
    ) {
        // It is usually this one, from an earlier round of a `select!`.
        (_, Some(kept)) => return kept.will_wake(waker),
        (Some(job), None) if is_a_goals(waker) && count_own(job, 1) => {
            // SAFETY: it is a goal's waker, and the new one takes over the reference just counted.
            *slot = Some(unsafe { Waker::from_raw(raw(job)) });
        }
        (Some(_), None) => *slot = Some(waker.clone()),
        (None, None) => return false,
    }
    true
}

#[inline(always)]
pub(crate) fn wake(waker: Option<Waker>) {
    wake_for(waker, false);
}

/// Wakes any waker, and a goal's without an indirect call. `is_reply` says that it waits on a variable.
#[inline(always)]
pub(crate) fn wake_for(waker: Option<Waker>, is_reply: bool) {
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
    here().has_woken_task.set(true);
    (here().replies_to_tasks).update(|count| count.saturating_add(is_reply.into()));
    waker.wake();
}

pub(crate) fn wake_all(wakers: Vec<Waker>) {
    wakers.into_iter().map(Some).for_each(wake);
}
