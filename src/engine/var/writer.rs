//! The writing end of a variable.

use std::fmt;
use std::mem;
use std::sync::Arc;
use std::task::Waker;

use super::readers::Readers;
use super::{Cell, Outcome, State, Var};
use crate::engine::error::Reason;
use crate::engine::kernel::lock::{Borrowed, Pair};
use crate::engine::kernel::{cause, waker};
use crate::engine::{Error, SendError};

/// The one writer of a variable. Put it in a message, and it is a reply slot.
///
/// Dropping it unbound wakes the readers with an [`Error`], which says whether its owner panicked,
/// was aborted, or just let it go.
///
/// Binding consumes the writer, so a variable cannot be bound twice:
///
/// ```compile_fail,E0382
/// let (writer, _reader) = klique::var();
/// writer.bind(1);
/// writer.bind(2);
/// ```
///
/// Nor can there be a second writer:
///
/// ```compile_fail,E0599
/// let (writer, _reader) = klique::var::<u32>();
/// let second = writer.clone();
/// ```
///
/// Nor can it be bound through a reference:
///
/// ```compile_fail,E0507
/// fn bind(writer: &klique::Writer<u32>) {
///     writer.bind(1);
/// }
/// ```
pub struct Writer<T> {
    /// Absent once the variable is settled.
    cell: Option<Pair<Cell<T>>>,
}

impl<T> Writer<T> {
    #[inline]
    pub(super) fn new(cell: Pair<Cell<T>>) -> Self {
        Self { cell: Some(cell) }
    }

    /// Binds the variable and wakes its readers. If none is left, the value is dropped.
    #[inline]
    pub fn bind(mut self, value: T) {
        self.settle(value, Outcome::Bound, waker::wake);
    }

    /// Binds the variable, or gives the value back if no reader is left.
    pub fn try_bind(mut self, value: T) -> Result<(), SendError<T>> {
        match self.settle(value, Outcome::Bound, waker::wake) {
            Some(Outcome::Bound(value)) => Err(SendError(value)),
            _ => Ok(()),
        }
    }

    /// Gives the readers an error with a stated reason: text, or any error.
    pub fn fail(mut self, reason: impl Into<Reason>) {
        self.settle(Error::new(reason), Outcome::Failed, waker::wake);
    }

    /// Makes this variable stand for `source`: its readers get whatever `source` gets. No goal is
    /// needed to pass the value on.
    pub fn forward(mut self, source: Var<T>) {
        self.settle(source, Outcome::Forwarded, waker::wake);
    }

    /// Whether any reader is left.
    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.cell.as_ref().is_some_and(|cell| {
            !cell.is_alone()
                || cell
                    .with(|cell| cell.readers())
                    .is_some_and(|readers| readers.any())
        })
    }

    /// Declares that this writer may be used from outside a [closed scope](crate::closed_scope):
    /// by a thread, a plain tokio task or a goal of another scope. A goal that waits for it is then
    /// never taken to be deadlocked.
    #[must_use = "dropping the writer fails its variable"]
    pub fn outside(self) -> Self {
        self.cell.iter().for_each(declare_outside);
        self
    }

    /// Lets go of the variable with no error, if its only reader has left or is `leaving`.
    #[inline(always)]
    pub(in crate::engine) fn retire(&mut self, leaving: Option<Borrowed<'_>>) {
        self.cell = match leaving {
            Some(reader) => self.cell.take().and_then(|cell| cell.leave_to(reader)),
            None if self.is_wanted() => return,
            None => None,
        };
    }

    /// Moves the writer out, unless it is spent, and leaves a spent one.
    #[inline]
    pub(in crate::engine) fn take(&mut self) -> Option<Self> {
        self.cell.take().map(Self::new)
    }

    /// Settles the variable as `outcome(content)`, or gives that back if no reader is left. The
    /// outcome is built in place, since copying a value that was just written stalls the processor.
    #[inline(always)]
    fn settle<C>(
        &mut self,
        content: C,
        outcome: impl Fn(C) -> Outcome<T>,
        wake: impl FnOnce(Option<Waker>),
    ) -> Option<Outcome<T>> {
        let (mut content, mut waiter) = (Some(content), None);
        let readers = self.cell.take()?.leave(|cell| {
            let State::Unbound { reader, .. } = &mut cell.state else {
                return cell.readers();
            };
            waiter = reader.take();
            // The old state owns nothing now, and forgetting it saves a call to its destructor.
            mem::forget(mem::replace(
                &mut cell.state,
                State::Settled(outcome(content.take()?)),
            ));
            None
        });
        wake(waiter);
        let undelivered = outcome(content?);
        match readers {
            Some(readers) => readers.settle(undelivered),
            None => Some(undelivered),
        }
    }

    #[cold]
    fn abandon(&mut self) {
        let error = cause::current().unwrap_or_else(Error::abandoned);
        self.settle(error, Outcome::Failed, |reader| {
            reader.into_iter().for_each(cause::wake_reader)
        });
    }
}

/// Readers that already wait are woken, to wait again under the new rule.
pub(super) fn declare_outside<T>(cell: &Pair<Cell<T>>) {
    let (reader, readers) = cell.with(|cell| match &mut cell.state {
        State::Unbound { reader, outside } => {
            *outside = true;
            (reader.take(), None)
        }
        _ => (None, cell.readers()),
    });
    waker::wake(reader);
    readers.inspect(|readers| readers.declare_outside());
}

impl<T> Cell<T> {
    fn readers(&self) -> Option<Arc<Readers<T>>> {
        match &self.state {
            State::Shared(readers, _) => Some(readers.clone()),
            _ => None,
        }
    }
}

impl<T> Drop for Writer<T> {
    #[inline]
    fn drop(&mut self) {
        if self.cell.is_some() {
            self.abandon();
        }
    }
}

impl<T> Unpin for Writer<T> {}

impl<T> fmt::Debug for Writer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").finish_non_exhaustive()
    }
}
