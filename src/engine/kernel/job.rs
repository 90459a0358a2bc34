//! A goal's future, with its type erased.

#![allow(unsafe_code)]

use std::borrow::Cow;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::ptr::NonNull;
use std::task::{Context, Poll, ready};

use super::arena;
use super::goal_id::GoalId;
use super::pair::Borrowed;
use super::sync::OnDrop;

/// A job that wraps another.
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

pub(crate) trait BindResult<T>: JobResult + Send + 'static {
    fn bind_result(self, output: T);
}

/// The innermost job. An `async` block would do, but would store the future twice. It is freed as
/// soon as the future is ready, and so needs no flag to say that the future is gone.
struct Computation<F, R> {
    future: F,
    result: R,
}

/// A `Pin<Box<dyn Job>>` in the arena. It comes apart, so that a table of many jobs of one type
/// need keep only a thin pointer for each.
pub(crate) struct BoxedJob {
    /// `NONE` once a computation has freed itself.
    data: JobData,
    methods: &'static Methods,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct JobData(NonNull<()>);

// SAFETY: it stands for a job, which is `Send`, and nothing can be done with it alone.
unsafe impl Send for JobData {}

/// Each takes a live job of the type that the methods are for. A computation's `name` needs none.
pub(super) struct Methods {
    poll: unsafe fn(&mut JobData, &mut Context<'_>) -> Poll<()>,
    name: unsafe fn(JobData) -> Cow<'static, str>,
    result: unsafe fn(&mut JobData) -> Option<&mut dyn JobResult>,
    destroy: unsafe fn(JobData),
}

impl JobData {
    /// No job lies at this odd address, as their constructors check.
    pub const NONE: Self = Self(NonNull::dangling());

    /// # Safety
    /// It must be a live `J`, which the caller owns.
    #[inline]
    unsafe fn pinned<J>(&mut self) -> Pin<&mut J> {
        // SAFETY: the caller's promise, and a job never moves.
        unsafe { Pin::new_unchecked(self.0.cast().as_mut()) }
    }

    /// # Safety
    /// It must be a live `J`, which is not used again.
    unsafe fn destroy<J>(self) {
        // SAFETY: the caller gives up a `J` from the arena.
        let _free = OnDrop(|| unsafe { arena::free(self.0.cast::<J>()) });
        // SAFETY: as above.
        unsafe { self.0.cast::<J>().drop_in_place() };
    }
}

impl Methods {
    const fn of<J: Job>() -> Self {
        Self {
            // SAFETY: the caller owns a live `J`.
            poll: |data, cx| unsafe { data.pinned::<J>() }.poll(cx),
            // SAFETY: the caller borrows a live `J`.
            name: |data| unsafe { data.0.cast::<J>().as_ref() }.name(),
            // SAFETY: the caller owns a live `J`.
            result: |data| unsafe { data.pinned::<J>() }.result(),
            destroy: JobData::destroy::<J>,
        }
    }
}

impl<F: Future, R: BindResult<F::Output>> Computation<F, R> {
    const METHODS: &Methods = &Methods {
        poll: Self::poll,
        name: |_| without_closures(std::any::type_name::<F>()),
        // SAFETY: the caller owns a live computation, whose result is not pinned.
        result: |data| Some(unsafe { &mut (*data.0.cast::<Self>().as_ptr()).result }),
        destroy: JobData::destroy::<Self>,
    };

    /// # Safety
    /// `data` must be a live computation of this type, which the caller owns.
    unsafe fn poll(data: &mut JobData, cx: &mut Context<'_>) -> Poll<()> {
        let this = data.0.cast::<Self>();
        // SAFETY: the caller's promise.
        let future = unsafe { &raw mut (*this.as_ptr()).future };
        // SAFETY: a job never moves.
        let output = ready!(unsafe { Pin::new_unchecked(&mut *future) }.poll(cx));
        *data = JobData::NONE;
        // Whoever sees the result must find everything that the goal held released. The panic hook
        // has shown any panic in that.
        // SAFETY: the caller no longer has the job, so each part is dropped or moved out once.
        let result = unsafe {
            let _ = catch_unwind(AssertUnwindSafe(|| future.drop_in_place()));
            let result = (&raw const (*this.as_ptr()).result).read();
            arena::free(this);
            result
        };
        result.bind_result(output);
        Poll::Ready(())
    }
}

fn without_closures(type_name: &'static str) -> Cow<'static, str> {
    type_name.trim_end_matches("::{{closure}}").into()
}

impl BoxedJob {
    pub fn new<J: Job>(job: J) -> Self {
        const { assert!(align_of::<J>() > 1) };
        Self {
            data: JobData(arena::allocate(|| job).cast()),
            methods: const { &Methods::of::<J>() },
        }
    }

    /// A job that runs `future`, drops it, and then binds `result`.
    #[inline]
    pub fn computation<F, R>(future: F, result: R) -> Self
    where
        F: Future + Send + 'static,
        R: BindResult<F::Output>,
    {
        const { assert!(align_of::<R>() > 1) };
        Self {
            data: JobData(arena::allocate(|| Computation { future, result }).cast()),
            methods: Computation::<F, R>::METHODS,
        }
    }

    #[inline]
    fn is_live(&self) -> bool {
        self.data != JobData::NONE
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
        assert!(self.is_live(), "a job ends once");
        // SAFETY: the methods are those of this job.
        unsafe { (self.methods.poll)(&mut self.data, cx) }
    }

    pub fn name(&self) -> Cow<'static, str> {
        // SAFETY: as above, and only a computation can be gone.
        unsafe { (self.methods.name)(self.data) }
    }

    #[inline]
    pub fn result(&mut self) -> Option<&mut dyn JobResult> {
        // SAFETY: the methods are those of this job.
        (self.is_live()).then(|| unsafe { (self.methods.result)(&mut self.data) })?
    }

    pub fn is_aborted(&mut self) -> bool {
        self.result().is_some_and(|result| result.is_aborted())
    }
}

impl Drop for BoxedJob {
    #[inline]
    fn drop(&mut self) {
        if self.is_live() {
            // SAFETY: the methods are those of this job, which is not used again.
            unsafe { (self.methods.destroy)(self.data) }
        }
    }
}
