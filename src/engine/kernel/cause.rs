//! Why a writer, a sender or an inbox is being dropped, so that the other end can be told.
//!
//! A goal that panics drops its ends before anyone has the message, and one that returns an error
//! drops them before anyone has the error. So they get a cause that is still *open*, and their
//! readers wait for it. It is decided when the failure is caught, or as no failure once the goal is
//! seen to carry on: at its next `await` on the engine, or the end of its poll.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::{Poll, Waker};
use std::{mem, thread};

use super::context::{self, is_set, peek, scoped};
use super::{Mutex, here, waker};
use crate::{Error, ErrorKind, panics};

#[derive(Clone)]
pub(crate) struct Cause(Arc<Mutex<State>>);

enum State {
    Open {
        unwinding: bool,
        readers: Vec<Waker>,
    },
    Decided(Option<Error>),
}

impl Cause {
    fn new(state: State) -> Self {
        Self(Arc::new(Mutex::new(state)))
    }

    pub fn known(failure: Error) -> Self {
        Self::new(State::Decided(Some(failure)))
    }

    /// The failure, if it was one.
    pub fn poll(&self, waker: &Waker) -> Poll<Option<Error>> {
        if self.decision().is_none() {
            carry_on();
        }
        match &mut *self.0.lock() {
            State::Decided(decision) => return Poll::Ready(decision.clone()),
            State::Open { readers, .. } if readers.last().is_some_and(|it| it.will_wake(waker)) => {
            }
            State::Open { readers, .. } => readers.push(waker.clone()),
        }
        Poll::Pending
    }

    pub fn decision(&self) -> Option<Option<Error>> {
        match &*self.0.lock() {
            State::Decided(decision) => Some(decision.clone()),
            State::Open { .. } => None,
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn close(self, failure: Option<&Error>) {
        let here = here();
        here.had_clients.set(false);
        here.fuel.update(|fuel| fuel + here.withheld_fuel.take());
        let mut state = self.0.lock();
        if let State::Open { unwinding, readers } = &mut *state {
            let (readers, panic) = (mem::take(readers), unwinding.then(unknown_panic));
            *state = State::Decided(failure.map(Error::passed_on).or(panic));
            drop(state);
            waker::wake_all(readers);
        }
    }
}

/// What may be the reason that values are being dropped on this thread now. `has_clients` says that
/// the value is an inbox or a reply slot.
pub(crate) fn current(has_clients: bool) -> Option<Cause> {
    let (here, unwinding) = (here(), thread::panicking());
    if is_set(&here.known_cause) || !here.in_process.get() && !unwinding {
        return peek(&here.known_cause, |known| known.clone());
    }
    if !here.in_process.get() && !context::is_in_node() {
        return Some(Cause::known(unknown_panic()));
    }
    let readers = Vec::new();
    let open =
        (here.open_cause.take()).unwrap_or_else(|| Cause::new(State::Open { unwinding, readers }));
    here.open_cause.set(Some(open.clone()));
    here.had_clients.update(|had| had || has_clients);
    // Without fuel, the next operation takes its slow path, which calls `carry_on`.
    here.withheld_fuel.update(|fuel| fuel + here.fuel.take());
    here.needs_clean_up.set(true);
    Some(open)
}

/// Says why the values with an open cause were dropped.
pub(crate) fn decide(failure: Option<&Error>) {
    if let Some(open) = here().open_cause.take() {
        open.close(failure);
    }
}

/// The running code has gone on with its work, so what it dropped before was dropped on purpose.
pub(crate) fn carry_on() {
    if !thread::panicking() {
        decide(None);
    }
}

/// Until the result is dropped, the running code may return an error. The caller must [`decide`].
pub(crate) fn as_process() -> impl Sized {
    scoped(&here().in_process, true)
}

/// Runs clean-up, and gives `cause` to whoever waits on an end that it drops.
pub(crate) fn because(cause: &Error, clean_up: impl FnOnce()) {
    let _known = scoped(&here().known_cause, Some(Cause::known(cause.clone())));
    contain(clean_up);
}

/// Runs clean-up that has nobody to report to. The panic hook has already shown any panic.
pub(crate) fn contain(clean_up: impl FnOnce()) {
    let _ = catch_unwind(AssertUnwindSafe(clean_up));
}

/// Turns a caught panic into an error. The caller must [`decide`].
pub(crate) fn explain_panic(culprit: &str, payload: Box<dyn Any + Send>) -> Error {
    let text = format!("{culprit} panicked: {}", panics::message(payload.as_ref()));
    contain(|| drop(payload));
    Error::described(ErrorKind::Panicked, text)
}

fn unknown_panic() -> Error {
    Error::described(ErrorKind::Panicked, "the writer's owner panicked")
}
