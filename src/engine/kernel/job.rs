//! A goal's future, with its type erased.

#![allow(unsafe_code)]

use std::borrow::Cow;
use std::mem::ManuallyDrop;
use std::pin::Pin;
use std::ptr::NonNull;
use std::task::{Context, Poll};

use super::arena;
use super::goal_id::GoalId;
use super::pair::Borrowed;
use super::sync::OnDrop;

pub(crate) trait Job: Send + 'static {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()>;

    fn name(&self) -> Cow<'static, str>;

    fn result(self: Pin<&mut Self>) -> Option<&mut dyn JobResult>;
}

/// The variable for a job's result, which is also how its `JoinHandle` finds and aborts it.
pub(crate) trait JobResult {
    /// Says where the goal is from now on. Lets go of the variable if its reader has left.
    fn place(&mut self, goal: GoalId);

    fn is_aborted(&self) -> bool;

    /// Lets go of the variable if `leaving` is its reader.
    fn forget(&mut self, leaving: Borrowed<'_>);
}

/// A `Pin<Box<dyn Job>>` in the arena. It comes apart, so that a table of many jobs of one type
/// need keep only a thin pointer for each.
pub(crate) struct BoxedJob {
    data: JobData,
    methods: &'static Methods,
}

#[derive(Clone, Copy)]
pub(super) struct JobData(NonNull<()>);

// SAFETY: it stands for a job, which is `Send`, and nothing can be done with it alone.
unsafe impl Send for JobData {}

pub(super) struct Methods {
    poll: unsafe fn(JobData, &mut Context<'_>) -> Poll<()>,
    widen: fn(JobData) -> NonNull<dyn Job>,
    destroy: unsafe fn(JobData),
}

impl JobData {
    pub const NONE: Self = Self(NonNull::dangling());
}

impl Methods {
    const fn of<J: Job>() -> Self {
        Self {
            // SAFETY: the caller owns a `J` there, which never moves.
            poll: |data, cx| unsafe { Pin::new_unchecked(data.0.cast::<J>().as_mut()) }.poll(cx),
            widen: |data| data.0.cast::<J>(),
            destroy: |data| {
                // SAFETY: the caller gives up a `J` from the arena.
                let _free = OnDrop(|| unsafe { arena::free(data.0.cast::<J>()) });
                // SAFETY: as above.
                unsafe { data.0.cast::<J>().drop_in_place() };
            },
        }
    }
}

impl BoxedJob {
    #[inline(always)]
    pub fn new<J: Job>(make: impl FnOnce() -> J) -> Self {
        Self {
            data: JobData(arena::allocate(make).cast()),
            methods: const { &Methods::of::<J>() },
        }
    }

    #[inline]
    pub(super) fn into_parts(self) -> (JobData, &'static Methods) {
        let this = ManuallyDrop::new(self);
        (this.data, this.methods)
    }

    /// # Safety
    /// The parts must be those of one job, which has no other owner.
    #[inline]
    pub(super) unsafe fn from_parts(data: JobData, methods: &'static Methods) -> Self {
        Self { data, methods }
    }

    #[inline]
    pub fn poll(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        // SAFETY: the methods are those of this job.
        unsafe { (self.methods.poll)(self.data, cx) }
    }

    pub fn name(&self) -> Cow<'static, str> {
        // SAFETY: the job is alive, and borrowed with `self`.
        unsafe { (self.methods.widen)(self.data).as_ref() }.name()
    }

    #[inline]
    pub fn result(&mut self) -> Option<&mut dyn JobResult> {
        // SAFETY: the job is alive, never moves, and is borrowed uniquely with `self`.
        unsafe { Pin::new_unchecked((self.methods.widen)(self.data).as_mut()) }.result()
    }

    pub fn is_aborted(&mut self) -> bool {
        self.result().is_some_and(|result| result.is_aborted())
    }
}

impl Drop for BoxedJob {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the methods are those of this job, which is not used again.
        unsafe { (self.methods.destroy)(self.data) }
    }
}
