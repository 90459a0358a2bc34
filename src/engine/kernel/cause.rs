//! Why a writer, a sender or an inbox is being dropped, so that the other end can be told.
//!
//! A goal that panics drops its ends before anyone has the message, and one that returns an error
//! drops them before anyone has the error. So they get a cause that is still *open*, and their
//! readers wait for it. It is decided when the failure is caught, or as no failure once the goal is
//! seen to carry on: at its next `await` on the engine, or the end of its poll.

use std::any::Any;
use std::cell::Cell;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker};
use std::thread;

use super::sync::{Id, Local, Mutex, OnDrop, per_thread};
use super::{context, fuel, waker};
use crate::engine::Error;

per_thread! {
    /// Set while the remains of a failed or aborted goal are being dropped.
    static KNOWN: Local<Error> = Local::empty();
    static OPEN: Local<Arc<Open>> = Local::empty();
    /// The running code may return an `Error`.
    static IN_PROCESS: Cell<bool> = Cell::new(false);
    /// An inbox or a reply slot has been dropped with the open cause.
    static HAD_CLIENTS: Cell<bool> = Cell::new(false);
    /// The stream whose unread messages are being dropped.
    static DISCARDING: Cell<Option<Id>> = Cell::new(None);
}

#[derive(Clone)]
pub(crate) enum Cause {
    Known(Error),
    Open(Arc<Open>),
}

#[derive(Default)]
pub(crate) struct Open {
    decision: OnceLock<Option<Error>>,
    unwinding: bool,
    /// The decision is made under this lock.
    readers: Mutex<Vec<Waker>>,
}

impl Cause {
    /// The failure, if it was one.
    pub fn poll(&self, waker: &Waker) -> Poll<Option<Error>> {
        let open = match self {
            Self::Known(failure) => return Poll::Ready(Some(failure.clone())),
            Self::Open(open) => open,
        };
        carry_on();
        let mut readers = open.readers.lock();
        if let Some(decision) = open.decision.get() {
            return Poll::Ready(decision.clone());
        }
        if !readers.last().is_some_and(|last| last.will_wake(waker)) {
            readers.push(waker.clone());
        }
        Poll::Pending
    }

    /// Whether it was a failure, if that has been decided.
    pub fn is_failure(&self) -> Option<bool> {
        match self {
            Self::Known(_) => Some(true),
            Self::Open(open) => open.decision.get().map(Option::is_some),
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Open(one), Self::Open(other)) if Arc::ptr_eq(one, other))
    }
}

/// What may be the reason that values are being dropped on this thread now. `has_clients` says that
/// the value is an inbox or a reply slot.
#[inline]
pub(crate) fn current(has_clients: bool) -> Option<Cause> {
    let is_plain =
        !KNOWN.with(Local::is_set) && !IN_PROCESS.with(Cell::get) && !thread::panicking();
    if is_plain {
        None
    } else {
        open_or_known(has_clients)
    }
}

#[inline(never)]
fn open_or_known(has_clients: bool) -> Option<Cause> {
    if let Some(failure) = KNOWN.with(|known| known.map(|failure| failure.clone())) {
        return Some(Cause::Known(failure));
    }
    if !IN_PROCESS.with(Cell::get) && !context::is_in_node() {
        return Some(Cause::Known(Error::panicked()));
    }
    let open = OPEN.with(|open| open.replace(None)).unwrap_or_else(|| {
        Arc::new(Open {
            unwinding: thread::panicking(),
            ..Open::default()
        })
    });
    OPEN.with(|slot| slot.replace(Some(open.clone())));
    HAD_CLIENTS.with(|had| had.set(had.get() || has_clients));
    fuel::withhold();
    fuel::set_needs_clean_up(true);
    Some(Cause::Open(open))
}

#[cfg(feature = "test-util")]
pub(crate) fn is_known() -> bool {
    KNOWN.with(Local::is_set)
}

/// Says why the values with an open cause were dropped.
#[inline]
pub(crate) fn decide(failure: Option<&Error>) {
    if let Some(open) = OPEN.with(|open| open.replace(None)) {
        close(&open, failure);
    }
}

#[inline(never)]
fn close(open: &Open, failure: Option<&Error>) {
    HAD_CLIENTS.with(Cell::take);
    fuel::restore();
    let failure = failure
        .map(Error::passed_on)
        .or_else(|| open.unwinding.then(Error::panicked));
    let mut readers = open.readers.lock();
    open.decision.get_or_init(|| failure);
    let waiting = mem::take(&mut *readers);
    drop(readers);
    waker::wake_all(waiting);
}

/// Whether the code that has just returned did so with an inbox or a reply slot in hand.
pub(super) fn had_clients() -> bool {
    HAD_CLIENTS.with(Cell::get)
}

/// The running code has gone on with its work, so what it dropped before was dropped on purpose.
pub(crate) fn carry_on() {
    if !thread::panicking() {
        decide(None);
    }
}

/// Until the result is dropped, the running code may return an error. The caller must [`decide`].
#[inline]
pub(crate) fn as_process() -> impl Sized {
    let outer = IN_PROCESS.with(|flag| flag.replace(true));
    OnDrop(move || IN_PROCESS.with(|flag| flag.set(outer)))
}

/// Runs clean-up, and gives `cause` to whoever waits on an end that it drops.
pub(crate) fn because(cause: &Error, clean_up: impl FnOnce()) {
    let outer = KNOWN.with(|known| known.replace(Some(cause.clone())));
    contain(clean_up);
    KNOWN.with(|known| known.replace(outer));
}

/// Until the result is dropped, whatever is dropped was in `stream` and has not been read.
#[inline]
pub(crate) fn discarding(stream: Id) -> impl Sized {
    let outer = DISCARDING.with(|current| current.replace(Some(stream)));
    OnDrop(move || DISCARDING.with(|current| current.set(outer)))
}

pub(crate) fn discarded_stream() -> Option<Id> {
    DISCARDING.with(Cell::get)
}

/// Forgets the running goal's causes, until the result is dropped.
pub(super) fn set_aside() -> impl Sized {
    carry_on();
    let (mut known, in_process) = (
        KNOWN.with(|known| known.replace(None)),
        IN_PROCESS.with(Cell::take),
    );
    OnDrop(move || {
        KNOWN.with(|slot| slot.replace(known.take()));
        IN_PROCESS.with(|flag| flag.set(in_process));
    })
}

/// Runs clean-up that has nobody to report to. The panic hook has already shown any panic.
#[inline]
pub(crate) fn contain(clean_up: impl FnOnce()) {
    let _ = catch_unwind(AssertUnwindSafe(clean_up));
}

/// Turns a caught panic into an error. The caller must [`decide`].
pub(crate) fn explain_panic(culprit: &str, payload: Box<dyn Any + Send>) -> Error {
    let error = Error::panic_of(culprit, crate::panics::message(payload.as_ref()));
    contain(|| drop(payload));
    error
}
