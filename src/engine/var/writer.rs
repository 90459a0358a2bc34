//! The writing end of a variable.

use std::fmt;
use std::future::poll_fn;
use std::mem;

use super::Var;
use super::cell::{self, Cell, Marks, Outcome, State};
use crate::engine::error::Reason;
use crate::engine::kernel::goal_id::{GoalId, PackedGoalId};
use crate::engine::kernel::job::{BindResult, JobResult};
use crate::engine::kernel::pair::Borrowed;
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
        watch::note_transfer::<T>(None);
        self.settle(value, Outcome::Bound);
    }

    /// Binds the variable, or gives the value back if no reader is left.
    pub fn try_bind(mut self, value: T) -> Result<(), SendError<T>> {
        watch::note_transfer::<T>(None);
        match self.settle(value, Outcome::Bound) {
            Some(Outcome::Bound(value)) => Err(SendError(value)),
            _ => Ok(()),
        }
    }

    /// Gives the readers an error with a stated reason: text, or any error.
    pub fn fail(mut self, reason: impl Into<Reason>) {
        self.settle(Error::new(reason), Outcome::Failed);
    }

    /// Makes this variable stand for `source`: its readers get whatever `source` gets. No goal is
    /// needed to pass the value on.
    pub fn forward(mut self, source: Var<T>) {
        self.settle(source, Outcome::Forwarded);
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

    /// Tells the closed scope that this writer is about to be sent on `stream`.
    #[cold]
    pub(in crate::engine) fn note_asked(&self, stream: usize) {
        if let Some(cell) = &self.cell {
            cell::with_marks(cell, |marks| marks.set(Marks::REPLY));
            let reply = cell.id();
            watch::note(|| Event::Asked { reply, stream });
        }
    }

    /// Settles the variable as `outcome(content)`, or gives that back if no reader is left. The
    /// outcome is built in place, since copying a value that was just written stalls the processor.
    #[inline(always)]
    fn settle<C>(&mut self, content: C, outcome: impl Fn(C) -> Outcome<T>) -> Option<Outcome<T>> {
        let (mut content, mut waiter) = (Some(content), None);
        let readers = self.cell.take()?.leave(|state| {
            let State::Unbound { reader, .. } = state else {
                return state.readers();
            };
            waiter = reader.take();
            // The old state owns nothing now, and forgetting it saves a call to its destructor.
            mem::forget(mem::replace(
                state,
                State::Settled(outcome(content.take()?)),
            ));
            None
        });
        waker::wake_with_reply(waiter);
        let undelivered = outcome(content?);
        match readers {
            Some(readers) => readers.settle(undelivered),
            None => Some(undelivered),
        }
    }

    #[cold]
    fn abandon(&mut self) {
        if let Some(cell) = &self.cell {
            watch::note(|| Event::Dropped(End::Writer(cell.id())));
        }
        if !self.is_wanted() {
            self.cell = None;
            return;
        }
        match cause::current() {
            Some(cause) => self.settle(cause, Outcome::Dropped),
            None => self.settle(Error::abandoned(), Outcome::Failed),
        };
    }

    fn marks<R>(&self, access: impl Fn(&mut Marks) -> R) -> Option<R> {
        cell::with_marks(self.cell.as_ref()?, access)
    }
}

impl<T> JobResult for Writer<T> {
    fn place(&mut self, goal: GoalId) {
        self.marks(|marks| marks.goal = PackedGoalId::new(Some(goal)));
        if !self.is_wanted() && !self.is_aborted() {
            self.cell = None;
        }
    }

    fn is_aborted(&self) -> bool {
        self.marks(|marks| marks.has(Marks::ABORTED)) == Some(true)
    }

    #[inline]
    fn forget(&mut self, leaving: Borrowed<'_>) {
        let has_no_news = |state: &State<T>| matches!(state, State::Unbound { marks, .. } if !marks.has(Marks::ABORTED));
        self.cell = (self.cell.take()).and_then(|cell| cell.leave_to(leaving, has_no_news));
    }
}

impl<T: Send + 'static> BindResult<T> for Writer<T> {
    #[inline]
    fn bind_result(self, output: T) {
        if self.cell.is_some() {
            self.bind(output);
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
