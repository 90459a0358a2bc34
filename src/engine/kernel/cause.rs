//! Why a writer or a sender is being dropped, so that its readers can be told.
//!
//! A goal that panics drops its writers before anyone has the message, and a process that returns
//! an error drops them before anyone has the error. So they get a cause that is still *open*. It
//! is decided when the failure is caught, or as no failure once the goal is seen to carry on: at
//! its next `await` on the engine, or the end of its poll.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker};
use std::thread;
use std::time::{Duration, Instant};

use super::sync::{Local, OnDrop, back_off, per_thread};
use super::table::Table;
use super::{context, fuel};
use crate::engine::Error;

/// A reader on another thread waits this long for an open cause. It runs out only if the goal
/// blocks its thread, perhaps for that very reader.
const GRACE: Duration = Duration::from_secs(1);

per_thread! {
    /// Set while the remains of a failed or aborted goal are being dropped.
    static KNOWN: Local<Error> = Local::empty();
    /// With the fuel that was taken away, so that the goal's next `await` takes the slow path.
    static OPEN: Local<(Arc<Open>, u32)> = Local::empty();
    static IN_PROCESS: Cell<bool> = Cell::new(false);
}

#[derive(Clone)]
pub(crate) enum Cause {
    Known(Error),
    Open(Arc<Open>),
}

pub(crate) struct Open {
    decision: OnceLock<Option<Error>>,
    unwinding: bool,
    first_asked: OnceLock<Instant>,
}

impl Open {
    fn decide(&self, failure: Option<Error>) -> Option<Error> {
        let by_default = || self.unwinding.then(Error::panicked);
        let decision = self.decision.get_or_init(|| failure.or_else(by_default));
        decision.clone()
    }
}

impl Cause {
    /// The failure, if it was one.
    pub fn poll(&self, waker: &Waker) -> Poll<Option<Error>> {
        let open = match self {
            Self::Known(failure) => return Poll::Ready(Some(failure.clone())),
            Self::Open(open) => open,
        };
        carry_on();
        if open.decision.get().is_some()
            || open.first_asked.get_or_init(Instant::now).elapsed() > GRACE
        {
            return Poll::Ready(open.decide(None));
        }
        back_off(u32::MAX);
        waker.wake_by_ref();
        Poll::Pending
    }

    pub fn is_failure(&self) -> bool {
        match self {
            Self::Known(_) => true,
            Self::Open(open) => matches!(open.decision.get(), Some(Some(_))),
        }
    }

    pub fn is_no_failure(&self) -> bool {
        matches!(self, Self::Open(open) if matches!(open.decision.get(), Some(None)))
    }
}

/// The failure whose remains are being dropped on this thread now.
pub(crate) fn known() -> Option<Error> {
    KNOWN.with(|known| known.map(|failure| failure.clone()))
}

/// What may be the reason that values are being dropped on this thread now.
pub(crate) fn current() -> Option<Cause> {
    if let Some(failure) = known() {
        return Some(Cause::Known(failure));
    }
    let unwinding = thread::panicking();
    if !(IN_PROCESS.with(Cell::get) || unwinding && context::is_in_node()) {
        return unwinding.then(|| Cause::Known(Error::panicked()));
    }
    let (open, fuel) = OPEN.with(|open| open.replace(None)).unwrap_or_else(|| {
        let open = Open {
            decision: OnceLock::new(),
            unwinding,
            first_asked: OnceLock::new(),
        };
        (Arc::new(open), fuel::left())
    });
    fuel::set(0);
    fuel::set_needs_clean_up(true);
    OPEN.with(|slot| slot.replace(Some((open.clone(), fuel))));
    Some(Cause::Open(open))
}

/// Says why the values with an open cause were dropped.
pub(crate) fn decide(failure: Option<&Error>) {
    if let Some((open, fuel)) = OPEN.with(|open| open.replace(None)) {
        open.decide(failure.cloned());
        if context::with_table(Table::is_outranked) != Some(true) {
            fuel::set(fuel);
        }
    }
}

/// The running code has gone on with its work, so what it dropped before was dropped on purpose.
pub(super) fn carry_on() {
    if !thread::panicking() {
        decide(None);
    }
}

/// Runs one poll of a process. The caller must [`decide`] afterwards.
pub(crate) fn as_process<R>(poll: impl FnOnce() -> R) -> R {
    let outer = IN_PROCESS.with(|flag| flag.replace(true));
    let _restore = OnDrop(|| IN_PROCESS.with(|flag| flag.set(outer)));
    poll()
}

/// Drops `remains`, and gives `cause` to whoever waits on a writer inside.
pub(crate) fn drop_because<T>(remains: T, cause: Error) {
    let outer = KNOWN.with(|known| known.replace(Some(cause)));
    contain(|| drop(remains));
    KNOWN.with(|known| known.replace(outer));
}

/// Runs clean-up that has nobody to report to. The panic hook has already shown any panic.
#[inline]
pub(crate) fn contain(clean_up: impl FnOnce()) {
    let _ = catch_unwind(AssertUnwindSafe(clean_up));
}

/// Turns a caught panic into an error, which the writers that it dropped get too.
pub(crate) fn explain_panic(culprit: &str, payload: Box<dyn Any + Send>) -> Error {
    let text = crate::panics::message(payload.as_ref());
    let error = Error::panic_of(culprit, text);
    decide(Some(&error));
    contain(|| drop(payload));
    error
}
