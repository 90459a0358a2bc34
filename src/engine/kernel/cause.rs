//! Why a writer is being dropped, so that its readers can be told.
//!
//! A panic drops a goal's writers while it unwinds, before anyone has its message. They all get
//! one error with a blank for the message, and their readers are woken once that is filled in.

use std::any::Any;
use std::cell::RefCell;
use std::mem::{self, ManuallyDrop};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::Waker;
use std::thread;

use super::context::{self, Deferred};
use super::sync::per_thread;
use crate::engine::Error;

per_thread! {
    /// Set while the remains of a failed or aborted goal are being dropped.
    static CAUSE: RefCell<ManuallyDrop<Option<Error>>> = RefCell::new(ManuallyDrop::new(None));
}

/// The failure that is dropping values on this thread now, if any.
pub(crate) fn current() -> Option<Error> {
    if let Some(cause) = CAUSE.with(|cause| (**cause.borrow()).clone()) {
        return Some(cause);
    }
    thread::panicking().then(|| {
        context::with_table(|table| table.unwinding.get_or_insert_with(Error::panicked).clone())
            .unwrap_or_else(Error::panicked)
    })
}

/// Drops `remains`, and gives `cause` to whoever waits on a writer inside.
pub(crate) fn drop_because<T>(remains: T, cause: Error) {
    let swap = |new| CAUSE.with(|cause| mem::replace(&mut **cause.borrow_mut(), new));
    let outer = swap(Some(cause));
    contain(|| drop(remains));
    swap(outer);
}

/// Runs clean-up that has nobody to report to. The panic hook has already shown any panic.
pub(crate) fn contain(clean_up: impl FnOnce()) {
    let _ = catch_unwind(AssertUnwindSafe(clean_up));
}

/// Turns a caught panic into the error that the writers it dropped already carry.
pub(crate) fn explain_panic(culprit: &str, payload: Box<dyn Any + Send>) -> Error {
    let error = context::with_table(|table| table.unwinding.take()).flatten();
    let error = error.unwrap_or_else(Error::panicked);
    let text = crate::panics::message(payload.as_ref());
    error.describe_panic(format!("{culprit} panicked: {text}"));
    contain(|| drop(payload));
    error
}

/// Wakes the reader of a writer that failed: after the poll, if a panic is yet to be explained.
pub(crate) fn wake_reader(reader: Waker) {
    if thread::panicking() && context::is_in_node() {
        context::defer(Arc::new(reader));
    } else {
        reader.wake();
    }
}

impl Deferred for Waker {
    fn run(&self) {
        self.wake_by_ref();
    }
}
