//! A goal's one allocation: a header, a place for its result, and its future.
//!
//! | Part | Who may touch it |
//! |---|---|
//! | the status and the result | whoever holds the lock of the goal's home |
//! | the future | whoever has the goal's [`Running`] |
//! | the rest | anyone |
//!
//! It is freed once the goal has ended and no [`GoalRef`] is left. `table` has the states.

#![allow(unsafe_code)]

use std::any::{Any, TypeId, type_name};
use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};
use std::pin::Pin;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::task::{Context, Poll, ready};

use super::home::Home;
use super::lock::Guard;
use super::sync::{AtomicPtr, Id, OnDrop, UnsafeCell, id_of, per_thread};
use super::table::{GoalRef, State, Status, Table};
use super::{arena, cause, context, runner, waker};
use crate::engine::escort::Escort;
use crate::engine::stall::Site;
use crate::engine::{Error, Writer};

per_thread! {
    static RUNNING: Cell<Option<Job>> = Cell::new(None);
    /// How many more references the running goal has made to itself than it has dropped. They are
    /// added to its count when the poll ends, which spares each the lock.
    static OWN_REFERENCES: Cell<isize> = Cell::new(0);
}

pub(crate) struct Header {
    methods: &'static Methods,
    /// It changes only under the lock of the home that it names.
    home: AtomicPtr<Home>,
    /// Null or a box. It is set once: before the goal starts, or by the goal itself.
    escort: AtomicPtr<Escort>,
    pub site: Site,
    pub priority: u32,
    status: UnsafeCell<Status>,
}

/// The start of the allocation, which a handle can reach without knowing the future's type.
#[repr(C)]
struct Head<T> {
    header: Header,
    result: UnsafeCell<Outcome<T>>,
}

#[repr(C)]
struct Whole<F: Future> {
    head: Head<F::Output>,
    future: F,
}

enum Outcome<T> {
    Awaited,
    /// The handle has a variable for it.
    Forwarded(Writer<T>),
    Unwanted,
    Ready(Result<T, Error>),
    Delivered,
}

/// Each takes a job of the type that the methods are for.
struct Methods {
    poll: unsafe fn(Job, &mut Context<'_>) -> Poll<()>,
    discard: unsafe fn(Job, &Error),
    free: unsafe fn(Job),
    name: fn() -> &'static str,
}

/// The address of a goal. It keeps nothing alive.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Job(pub NonNull<Header>);

// SAFETY: nothing can be done with it alone.
unsafe impl Send for Job {}
// SAFETY: as above.
unsafe impl Sync for Job {}

/// What a new goal is told.
#[derive(Clone, Copy)]
pub(crate) struct Birth {
    pub home: &'static Home,
    pub site: Site,
    pub priority: u32,
    pub movable: bool,
}

/// A goal that is in no table, because it is new or is moving. It must be admitted to its home's.
#[must_use]
pub(crate) struct Homeless(pub(super) Job);

/// The sole right to poll a goal, which cannot end meanwhile.
pub(crate) struct Running {
    pub(super) job: Job,
    pub(super) aborted: bool,
    pub(super) has_future: bool,
}

/// A reference to a goal that is also the right to its result.
pub(crate) struct Claim<T>(ManuallyDrop<GoalRef>, PhantomData<Writer<T>>);

/// Makes a goal.
#[inline]
pub(crate) fn new<F>(future: F, birth: Birth) -> (Homeless, Claim<F::Output>)
where
    F: Future<Output: Send> + Send + 'static,
{
    let whole = Whole::<F>::allocate(birth);
    // SAFETY: the place is fresh. Nothing else here handles the future, which may be large.
    unsafe {
        (&raw mut (*whole.as_ptr()).future).write(future);
        Whole::handles(whole)
    }
}

/// The name of the function that a future or a closure was written in, or else of its type. One that
/// is too long to read loses its parameters.
pub(crate) fn name_of<F>() -> &'static str {
    const LONGEST: usize = 200;
    let name = type_name::<F>().trim_end_matches("::{{closure}}");
    let bare = name
        .split_once('<')
        .filter(|(bare, _)| name.len() > LONGEST && !bare.is_empty());
    bare.map_or(name, |(bare, _)| bare)
}

impl<F: Future<Output: Send> + 'static> Whole<F> {
    const METHODS: &Methods = &Methods {
        poll: Self::poll,
        discard: Self::discard,
        free: Self::free,
        name: name_of::<F>,
    };

    /// All but the future.
    #[inline]
    fn allocate(birth: Birth) -> NonNull<Self> {
        let header = Header {
            methods: Self::METHODS,
            home: AtomicPtr::new(ptr::from_ref(birth.home).cast_mut()),
            escort: AtomicPtr::new(ptr::null_mut()),
            site: birth.site,
            priority: birth.priority,
            status: UnsafeCell::new(Status::new(birth.movable)),
        };
        let (whole, result) = (arena::allocate::<Self>(), UnsafeCell::new(Outcome::Awaited));
        // SAFETY: the block is fresh, and starts with a head.
        unsafe {
            whole
                .cast::<Head<F::Output>>()
                .write(Head { header, result })
        };
        whole
    }

    /// # Safety
    /// It must be new and complete.
    #[inline]
    unsafe fn handles(whole: NonNull<Self>) -> (Homeless, Claim<F::Output>) {
        let job = Job(whole.cast());
        // SAFETY: a new status counts one reference.
        let reference = ManuallyDrop::new(unsafe { GoalRef::from_counted(job) });
        (Homeless(job), Claim(reference, PhantomData))
    }

    /// # Safety
    /// `job` must be of this type.
    #[inline]
    unsafe fn future(job: Job) -> *mut F {
        // SAFETY: the caller's promise.
        unsafe { &raw mut (*job.0.cast::<Self>().as_ptr()).future }
    }

    /// # Safety
    /// The caller must have the job's `Running`, and its future must still be there. That is gone
    /// once this is ready.
    unsafe fn poll(job: Job, cx: &mut Context<'_>) -> Poll<()> {
        let can_fail = TypeId::of::<F::Output>() == TypeId::of::<Result<(), Error>>();
        let _process = can_fail.then(cause::as_process);
        // SAFETY: the caller's promise, and a job never moves.
        let output = ready!(unsafe { Pin::new_unchecked(&mut *Self::future(job)) }.poll(cx));
        // Whoever sees the result must find everything that the goal held released.
        // SAFETY: the future is not used again.
        cause::contain(|| unsafe { Self::future(job).drop_in_place() });
        cause::contain(|| {
            let returned = (&output as &dyn Any).downcast_ref::<Result<(), Error>>();
            if let Some(Err(error)) = returned {
                // SAFETY: a running goal is alive.
                runner::report(unsafe { job.header() }, error);
            }
            // SAFETY: as above, and this is its type.
            unsafe { job.settle(Ok(output)) };
        });
        Poll::Ready(())
    }

    /// # Safety
    /// As for `poll`. The future is gone afterwards.
    unsafe fn discard(job: Job, failure: &Error) {
        // SAFETY: the future is not used again.
        cause::because(failure, || unsafe { Self::future(job).drop_in_place() });
        // SAFETY: a running goal is alive, and this is its type.
        cause::because(failure, || unsafe {
            job.settle::<F::Output>(Err(failure.clone()))
        });
    }

    /// # Safety
    /// The goal must have ended, and have no reference left.
    unsafe fn free(job: Job) {
        // SAFETY: the future is gone, the handle took the result with it, and nobody else is here.
        unsafe {
            let escort = job.header().escort.load(Relaxed);
            job.0.cast::<Head<F::Output>>().drop_in_place();
            arena::free(job.0.cast::<Self>());
            if !escort.is_null() {
                drop(Box::from_raw(escort));
            }
        }
    }
}

/// The methods that are `unsafe` need the goal to be alive for as long as their result is used.
impl Job {
    #[inline(always)]
    pub unsafe fn header<'a>(self) -> &'a Header {
        // SAFETY: the caller's promise.
        unsafe { self.0.as_ref() }
    }

    /// Locks the goal's home, wherever that is.
    #[inline(always)]
    pub unsafe fn lock(self) -> (&'static Home, Guard<'static, Table>) {
        // SAFETY: the caller's promise.
        let header = unsafe { self.header() };
        loop {
            let home = header.home();
            let table = home.lock();
            if ptr::eq(header.home(), home) {
                return (home, table);
            }
        }
    }

    /// The caller must also hold the lock of the goal's home, and have no other such reference.
    #[inline(always)]
    pub unsafe fn status<'a>(self) -> &'a mut Status {
        // SAFETY: the caller's promise.
        unsafe { self.header().status.with_mut(|status| &mut *status) }
    }

    /// The goal must also have an output of type `T`.
    #[inline]
    unsafe fn with_outcome<T, R>(self, access: impl FnOnce(&mut Outcome<T>) -> R) -> R {
        // SAFETY: the caller's promise, and the lock is held until `access` returns.
        unsafe {
            let _locked = self.lock();
            let Head { result, .. } = self.0.cast::<Head<T>>().as_ref();
            result.with_mut(|outcome| access(&mut *outcome))
        }
    }

    /// The goal must also have an output of type `T`.
    #[inline]
    unsafe fn settle<T>(self, result: Result<T, Error>) {
        let mut result = Some(result);
        let place = |outcome: &mut Outcome<T>| {
            let kept = result.take_if(|_| matches!(outcome, Outcome::Awaited));
            mem::replace(outcome, kept.map_or(Outcome::Delivered, Outcome::Ready))
        };
        // SAFETY: the caller's promise.
        let earlier = unsafe { self.with_outcome(place) };
        // Dropping the writer of a goal that failed gives its readers the cause.
        if let (Outcome::Forwarded(writer), Some(Ok(output))) = (earlier, result) {
            writer.bind(output);
        }
    }

    /// The goal must also have ended, and have no reference left.
    pub unsafe fn free(self) {
        // SAFETY: the caller's promise.
        unsafe { (self.header().methods.free)(self) }
    }

    /// Counts a reference without the lock, if this is the goal that the thread is polling.
    #[inline(always)]
    pub fn count_own(self, change: isize) -> bool {
        let is_running = RUNNING.with(Cell::get) == Some(self);
        if is_running {
            OWN_REFERENCES.with(|count| count.set(count.get() + change));
        }
        is_running
    }
}

impl Header {
    #[inline(always)]
    pub fn home(&self) -> &'static Home {
        // SAFETY: it was made from a static reference.
        unsafe { &*self.home.load(Acquire) }
    }

    /// Afterwards, only the lock of the new home gives the right to the status.
    pub(super) fn move_to(&self, home: &'static Home) {
        self.home.store(ptr::from_ref(home).cast_mut(), Release);
    }

    #[inline(always)]
    pub fn escort(&self) -> Option<&Escort> {
        // SAFETY: it is null, or a box that lives as long as the header.
        unsafe { self.escort.load(Acquire).as_ref() }
    }

    /// Only one thread may be able to call this at a time.
    fn escort_or_insert(&self, make: impl FnOnce() -> Escort) -> &Escort {
        if self.escort().is_none() {
            self.escort.store(Box::into_raw(Box::new(make())), Release);
        }
        self.escort().expect("it has been set")
    }

    pub fn id(&self) -> Id {
        id_of(self)
    }

    /// The name that it was given, or else that of its future's type.
    pub fn name(&self) -> std::borrow::Cow<'static, str> {
        let given = self.escort().and_then(Escort::name);
        given.unwrap_or_else(|| (self.methods.name)().into())
    }
}

impl Homeless {
    pub fn header(&self) -> &Header {
        // SAFETY: a goal cannot end before it is admitted.
        unsafe { self.0.header() }
    }

    pub fn reference(&self) -> GoalRef {
        // SAFETY: as above.
        unsafe { GoalRef::new(self.0) }
    }

    pub fn escort_with(&mut self, escort: Escort) {
        self.header().escort_or_insert(|| escort);
    }
}

impl Running {
    #[inline(always)]
    pub fn header(&self) -> &Header {
        // SAFETY: a running goal is alive.
        unsafe { self.job.header() }
    }

    pub fn escort_or_default(&mut self) -> &Escort {
        self.header().escort_or_insert(Escort::default)
    }

    /// Makes this the thread's running goal, until [`leave`](Self::leave).
    #[inline(always)]
    pub(super) fn enter(&self) {
        RUNNING.with(|running| running.set(Some(self.job)));
        context::set_priority(self.header().priority);
    }

    /// Gives the references that the goal made to itself meanwhile.
    #[inline(always)]
    pub(super) fn leave(&self) -> isize {
        RUNNING.with(Cell::take);
        OWN_REFERENCES.with(Cell::take)
    }

    /// Polls the future. When it is ready, drops it and delivers its output.
    #[inline(always)]
    pub(super) fn poll(&mut self) -> Poll<()> {
        assert!(self.has_future, "a goal ends once");
        let (job, header, has_future) = (self.job, self.job.0, &mut self.has_future);
        // SAFETY: a running goal is alive.
        let (header, waker) = unsafe { (header.as_ref(), waker::borrowed(job)) };
        let mut poll = |cx: &mut Context<'_>| {
            // SAFETY: this is the goal's `Running`, and the future is there.
            *has_future = unsafe { (header.methods.poll)(job, cx) }.is_pending();
            if *has_future {
                Poll::Pending
            } else {
                Poll::Ready(())
            }
        };
        match header.escort() {
            None => poll(&mut Context::from_waker(&waker)),
            Some(escort) => escort.poll(&waker, poll),
        }
    }

    /// Drops the future if it is still there, and tells whoever waits on the goal why.
    pub(super) fn discard(&mut self, failure: &Error) {
        if mem::take(&mut self.has_future) {
            // SAFETY: this is the goal's `Running`, and the future was there.
            unsafe { (self.header().methods.discard)(self.job, failure) };
        }
    }
}

/// Reaches the goal that this thread is polling, if any.
#[inline]
pub(crate) fn with_running<R>(access: impl FnOnce(&Header) -> R) -> Option<R> {
    // SAFETY: a running goal is alive.
    (RUNNING.with(Cell::get)).map(|job| access(unsafe { job.header() }))
}

/// Leaves the thread without a running goal, until the result is dropped.
pub(super) fn set_aside() -> impl Sized {
    let (running, references) = (RUNNING.with(Cell::take), OWN_REFERENCES.with(Cell::take));
    OnDrop(move || {
        RUNNING.with(|current| current.set(running));
        OWN_REFERENCES.with(|count| count.set(references));
    })
}

impl<T> Claim<T> {
    pub fn goal(&self) -> &GoalRef {
        &self.0
    }

    #[inline]
    fn with_outcome<R>(&self, access: impl FnOnce(&mut Outcome<T>) -> R) -> R {
        // SAFETY: the reference keeps the goal alive, and `T` is its output.
        unsafe { self.0.job().with_outcome(access) }
    }

    pub fn is_settled(&self) -> bool {
        self.with_outcome(|outcome| matches!(outcome, Outcome::Ready(_) | Outcome::Delivered))
    }

    /// Takes the result if it is there. Otherwise it will go to the writer that `forward` makes.
    #[inline]
    pub fn take(&mut self, forward: impl FnOnce() -> Writer<T>) -> Option<Result<T, Error>> {
        self.with_outcome(|outcome| match mem::replace(outcome, Outcome::Delivered) {
            Outcome::Ready(result) => Some(result),
            _ => {
                *outcome = Outcome::Forwarded(forward());
                None
            }
        })
    }
}

impl<T> Drop for Claim<T> {
    #[inline]
    fn drop(&mut self) {
        let job = self.0.job();
        let give_up = |outcome: &mut Outcome<T>| {
            let unread = matches!(outcome, Outcome::Awaited | Outcome::Ready(_));
            // SAFETY: the lock is held, and this reference is not used again.
            let status = unsafe { job.status() };
            status.count(-1);
            let is_last = status.state == State::Ended && status.is_unreferenced();
            (
                unread.then(|| mem::replace(outcome, Outcome::Unwanted)),
                is_last,
            )
        };
        // SAFETY: the reference keeps the goal alive until the lock is released.
        let (_unread, is_last) = unsafe { job.with_outcome(give_up) };
        if is_last {
            // SAFETY: it has ended, and this was its last reference.
            unsafe { job.free() };
        }
    }
}
