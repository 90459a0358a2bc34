//! The writing end of a variable.

use std::fmt;
use std::future::poll_fn;
use std::mem;

use super::Var;
use super::cell::{self, Cell, Marks, Outcome, State};
use crate::engine::error::Reason;
use crate::engine::kernel::watch::{self, End, Event};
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
    cell: Option<Cell<T>>,
}

impl<T> Writer<T> {
    #[inline]
    pub(super) fn new(cell: Cell<T>) -> Self {
        Self { cell: Some(cell) }
    }

    /// Binds the variable and wakes its readers. If none is left, the value is dropped.
    #[inline]
    pub fn bind(mut self, value: T) {
        self.settle(value, |value, _| Outcome::Bound(value));
    }

    /// Binds the variable, or gives the value back if no reader is left.
    pub fn try_bind(mut self, value: T) -> Result<(), SendError<T>> {
        match self.settle(value, |value, _| Outcome::Bound(value)) {
            Some(Outcome::Bound(value)) => Err(SendError(value)),
            _ => Ok(()),
        }
    }

    /// Gives the readers an error with a stated reason: text, or any error. An engine error keeps its
    /// kind, except that a refusal becomes [`Failed`](crate::ErrorKind::Failed).
    pub fn fail(mut self, reason: impl Into<Reason>) {
        self.settle(Error::new(reason).relayed(), |error, _| {
            Outcome::Failed(error)
        });
    }

    /// Makes this variable stand for `source`: its readers get whatever `source` gets. No goal is
    /// needed to pass the value on.
    pub fn forward(mut self, source: Var<T>) {
        source
            .cell
            .as_ref()
            .and_then(|cell| cell::with_marks(cell, Marks::pass_on));
        self.settle(source, |source, _| Outcome::Forwarded(source));
    }

    /// Whether any reader is left.
    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.cell.as_ref().is_some_and(|cell| {
            let readers = || cell.with(|state| state.readers());
            !cell.is_alone() || readers().is_some_and(|readers| readers.any())
        })
    }

    /// Waits until no reader is left, so that work on a reply can stop when its asker gives up.
    /// Dropping this future has no effect.
    pub async fn closed(&mut self) {
        if let Some(cell) = &self.cell
            && let Some(readers) = cell::share(cell)
        {
            poll_fn(|cx| readers.poll_unwanted(cx.waker(), cell.site())).await;
        }
    }

    /// Declares that this writer may be used from outside a [closed scope](crate::closed_scope):
    /// by a thread, a plain tokio task or a goal of another scope. A goal that waits for it is then
    /// never taken to be deadlocked.
    #[must_use = "dropping the writer fails its variable"]
    pub fn outside(self) -> Self {
        self.cell.iter().for_each(cell::declare_outside);
        self
    }

    /// Settles the variable as `outcome(content)`, or gives that back if no reader is left. The
    /// outcome is built in place, since copying a value that was just written stalls the processor.
    #[inline(always)]
    fn settle<C>(
        &mut self,
        content: C,
        outcome: impl Fn(C, Marks) -> Outcome<T>,
    ) -> Option<Outcome<T>> {
        let (mut content, mut waiter) = (Some(content), None);
        let readers = self.cell.take()?.leave(|state| {
            let State::Unbound { reader, marks } = state else {
                return state.readers();
            };
            waiter = reader.take();
            let settled = State::Settled(outcome(content.take()?, *marks));
            // The old state owns nothing now, and forgetting it saves a call to its destructor.
            mem::forget(mem::replace(state, settled));
            None
        });
        waker::wake_with_reply(waiter);
        let undelivered = content?;
        match readers {
            Some(readers) => readers.settle(|marks| outcome(undelivered, marks)),
            None => Some(outcome(undelivered, Marks::default())),
        }
    }

    #[cold]
    fn abandon(&mut self) {
        let Some(cell) = &self.cell else { return };
        watch::note(|| Event::Dropped(End::Writer(cell.id())));
        if !self.is_wanted() {
            self.cell = None;
            return;
        }
        let is_reply = cell::with_marks(cell, |marks| marks.is_reply()) == Some(true);
        self.settle(cause::current(is_reply), |cause, marks| Outcome::Dropped {
            cause,
            unread: marks.was_asked_on(cause::discarded_stream()),
        });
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
