//! A goal's one allocation: a header, the writer of its result, and its future.
//!
//! | Part | Who may touch it |
//! |---|---|
//! | the status and the writer | whoever holds the lock of the goal's home |
//! | the future | whoever has the goal's [`Running`] |
//! | the rest | anyone |
//!
//! It is freed once the goal has ended and no [`GoalRef`] is left. `table` has the states.

use std::any::{Any, TypeId, type_name};

use std::pin::Pin;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::task::{Context, Poll, ready};

use super::sync::{AtomicPtr, UnsafeCell};
use super::table::{Status, Table};
use super::{GoalRef, Guard, Home, arena, cause, here, id_of, runner, waker};
use crate::engine::{Error, Escort, JoinHandle, Name, Site, Writer, group::Membership, var};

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
    writer: UnsafeCell<Writer<T>>,
}

#[repr(C)]
struct Whole<F: Future> {
    head: Head<F::Output>,
    future: F,
}

/// Each takes a job of the type that the methods are for.
struct Methods {
    poll: unsafe fn(Job, &mut Context<'_>) -> Poll<()>,
    discard: unsafe fn(Job),
    free: unsafe fn(Job),
    name: fn() -> &'static str,
}

/// The address of a goal. It keeps nothing alive.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Job(pub(super) NonNull<Header>);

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

/// Makes a goal.
pub(crate) fn new<F>(future: F, birth: Birth) -> (Homeless, JoinHandle<F::Output>)
where
    F: Future<Output: Send> + Send + 'static,
{
    let (job, handle) = Whole::<F>::allocate(birth);
    // SAFETY: the place is fresh. Nothing else here handles the future, which may be large.
    unsafe { Whole::<F>::future(job).write(future) };
    (Homeless(job), handle)
}

/// The name of the function that a future or a closure was written in, or else of its type. One that
/// is too long to read loses its parameters.
pub(crate) fn name_of<F>() -> &'static str {
    const LONGEST: usize = 200;
    let name = type_name::<F>().trim_end_matches("::{{closure}}");
    match name.split_once('<') {
        Some((bare, _)) if name.len() > LONGEST && !bare.is_empty() => bare,
        _ => name,
    }
}

impl<F: Future<Output: Send> + 'static> Whole<F> {
    const METHODS: &Methods = &Methods {
        poll: Self::poll,
        discard: Self::discard,
        free: Self::free,
        name: name_of::<F>,
    };

    /// All but the future.
    fn allocate(birth: Birth) -> (Job, JoinHandle<F::Output>) {
        let header = Header {
            methods: Self::METHODS,
            home: AtomicPtr::new(ptr::from_ref(birth.home).cast_mut()),
            escort: AtomicPtr::new(ptr::null_mut()),
            site: birth.site,
            priority: birth.priority,
            status: UnsafeCell::new(Status::new(birth.movable)),
        };
        let job = Job(arena::allocate::<Self>().cast());
        let id = id_of(job.0.as_ptr());
        let (writer, result) = var::marked(birth.site, var::Role::Result, id, false);
        let writer = UnsafeCell::new(writer);
        // SAFETY: the block is fresh, and starts with a head.
        unsafe { job.0.cast().write(Head { header, writer }) };
        // A new status counts this one reference.
        let goal = GoalRef(job);
        (job, JoinHandle { goal, result })
    }

    fn future(job: Job) -> *mut F {
        let offset = std::mem::offset_of!(Self, future);
        job.0.as_ptr().wrapping_byte_add(offset).cast()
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
            if let Some(Err(error)) = (&output as &dyn Any).downcast_ref::<Result<(), Error>>() {
                // SAFETY: a running goal is alive.
                runner::report(unsafe { job.header() }, error);
            }
            // SAFETY: as above, and this is its type.
            unsafe { job.take_writer() }.bind(output);
        });
        Poll::Ready(())
    }

    /// # Safety
    /// As for `poll`. The future is gone afterwards.
    unsafe fn discard(job: Job) {
        // SAFETY: the future is not used again.
        cause::contain(|| unsafe { Self::future(job).drop_in_place() });
        // SAFETY: a running goal is alive, and this is its type.
        drop(unsafe { job.take_writer::<F::Output>() });
    }

    /// # Safety
    /// The goal must have ended, and have no reference left.
    unsafe fn free(job: Job) {
        // SAFETY: the future and the writer are gone, and nobody else is here.
        unsafe {
            let escort = job.header().escort.load(Relaxed);
            arena::free(job.0.cast::<Self>());
            if !escort.is_null() {
                drop(Box::from_raw(escort));
            }
        }
    }
}

/// The methods need the goal to be alive for as long as their result is used.
impl Job {
    pub(super) unsafe fn header<'a>(self) -> &'a Header {
        // SAFETY: the caller's promise.
        unsafe { self.0.as_ref() }
    }

    /// Locks the goal's home, wherever that is. The status may be used until it is unlocked.
    #[inline(always)]
    pub(super) unsafe fn lock<'a>(self) -> (&'static Home, Guard<'static, Table>, &'a mut Status) {
        loop {
            // SAFETY: the caller's promise, and the status is reached under the right lock.
            unsafe {
                let home = self.header().home();
                let table = home.lock();
                if ptr::eq(self.header().home(), home) {
                    return (home, table, self.status());
                }
            }
        }
    }

    /// The caller must also hold the lock of the goal's home, and use no other such reference.
    pub(super) unsafe fn status<'a>(self) -> &'a mut Status {
        // SAFETY: the caller's promise.
        unsafe { self.header().status.with_mut(|status| &mut *status) }
    }

    /// The goal must also have an output of type `T`.
    unsafe fn take_writer<T>(self) -> Writer<T> {
        // SAFETY: the caller's promise, and the lock is held meanwhile.
        unsafe {
            let _locked = self.lock();
            let Head { writer, .. } = self.0.cast::<Head<T>>().as_ref();
            writer.with_mut(|writer| (*writer).take())
        }
    }

    /// The goal must also have ended, and have no reference left.
    pub(super) unsafe fn free(self) {
        // SAFETY: the caller's promise.
        unsafe { (self.header().methods.free)(self) }
    }
}

impl Header {
    #[inline]
    pub fn home(&self) -> &'static Home {
        // SAFETY: it was made from a static reference.
        unsafe { &*self.home.load(Acquire) }
    }

    /// Afterwards, only the lock of the new home gives the right to the status.
    pub(super) fn move_to(&self, home: &'static Home) {
        self.home.store(ptr::from_ref(home).cast_mut(), Release);
    }

    #[inline]
    pub fn escort(&self) -> Option<&Escort> {
        // SAFETY: it is null, or a box that lives as long as the header.
        unsafe { self.escort.load(Acquire).as_ref() }
    }

    pub fn member(&self) -> Option<&Membership> {
        self.escort()?.membership.as_ref()
    }

    /// For whoever has the goal's `Homeless` or `Running`.
    pub fn escort_or_insert(&self, make: impl FnOnce() -> Escort) -> &Escort {
        if self.escort().is_none() {
            self.escort.store(Box::into_raw(Box::new(make())), Release);
        }
        self.escort().expect("it has been set")
    }

    /// The name that it was given, or else that of its future's type.
    pub fn name(&self) -> Name {
        let given = self.escort().and_then(|escort| escort.name.clone());
        given.unwrap_or_else(|| (self.methods.name)().into())
    }

    /// How errors speak of the goal.
    pub fn describe(&self) -> String {
        format!("goal `{}` (spawned at {})", self.name(), self.site)
    }
}

impl Homeless {
    pub(super) fn header(&self) -> &Header {
        // SAFETY: a goal cannot end before it is admitted.
        unsafe { self.0.header() }
    }
}

impl Running {
    pub fn header(&self) -> &Header {
        // SAFETY: a running goal is alive.
        unsafe { self.job.header() }
    }

    /// Polls the future. When it is ready, drops it and delivers its output.
    #[inline(always)]
    pub(super) fn poll(&mut self) {
        assert!(self.has_future, "a goal ends once");
        // SAFETY: a running goal is alive.
        let (header, waker) = unsafe { (self.job.header(), waker::borrowed(self.job)) };
        let mut poll = |cx: &mut Context<'_>| {
            // SAFETY: this is the goal's `Running`, and the future is there.
            let poll = unsafe { (header.methods.poll)(self.job, cx) };
            self.has_future = poll.is_pending();
            poll
        };
        let _noted = match header.escort() {
            None => poll(&mut Context::from_waker(&waker)),
            Some(escort) => escort.poll(&waker, poll),
        };
    }

    /// Drops the future if it is still there, and tells whoever waits on the goal why.
    pub(super) fn discard(&mut self, failure: &Error) {
        if std::mem::take(&mut self.has_future) {
            let discard = self.header().methods.discard;
            // SAFETY: this is the goal's `Running`, and the future was there.
            cause::because(failure, || unsafe { discard(self.job) });
        }
    }
}

/// Reaches the goal that this thread is polling, if any.
pub(crate) fn with_running<R>(access: impl FnOnce(&Header) -> Option<R>) -> Option<R> {
    // SAFETY: a running goal is alive.
    access(unsafe { here().running.get()?.header() })
}

impl<T> JoinHandle<T> {
    /// Lets the result's variable go with this handle. It would otherwise last as long as the goal.
    pub(in crate::engine) fn withdraw_writer(&mut self) {
        // SAFETY: the reference keeps the goal alive, and only `new` makes handles, with `T` its output.
        unsafe { self.goal.0.take_writer() }.vanish_with(&mut self.result);
    }
}
