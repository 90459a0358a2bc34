//! The writing end of a variable.

use std::future::poll_fn;
use std::mem;
use std::task::{Poll, Waker};

use derive_where::derive_where;

use super::Var;
use super::cell::{self, Cell, Role, State};
use crate::engine::kernel::watch::{self, Event};
use crate::engine::kernel::{Waiters, cause, here, waker};
use crate::engine::{Error, SendError, WaitKind, error::Reason};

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
#[derive_where(Debug)]
pub struct Writer<T>(#[derive_where(skip)] pub(super) Option<Cell<T>>);

impl<T> Writer<T> {
    /// Binds the variable and wakes its readers. If none is left, the value is dropped.
    #[inline]
    pub fn bind(mut self, value: T) {
        self.settle(value, State::Bound);
    }

    /// Binds the variable, or gives the value back if no reader is left.
    pub fn try_bind(mut self, value: T) -> Result<(), SendError<T>> {
        let unwanted = self.settle(value, State::Bound);
        unwanted.map_or(Ok(()), |value| Err(SendError(value)))
    }

    /// Gives the readers an error with a stated reason: text, or any error. An engine error keeps its
    /// kind, except that a refusal becomes [`Failed`](crate::ErrorKind::Failed).
    pub fn fail(mut self, reason: impl Into<Reason>) {
        self.settle(Error::new(reason).relayed(), State::failed);
    }

    /// Makes this variable stand for `source`: its readers get whatever `source` gets. No goal is
    /// needed to pass the value on. If this variable is [outside](Self::outside), so is `source`.
    pub fn forward(mut self, source: Var<T>) {
        let own = (self.0.as_ref()).and_then(|own| own.with(|state, _| state.marks()));
        cell::mark(&source.0, |marks| {
            marks.outside |= own.is_some_and(|own| own.outside);
            if marks.role == Role::Reply {
                marks.role = Role::PassedOn;
            }
        });
        self.settle(source, State::Forwarded);
    }

    /// Whether any reader is left.
    pub fn is_wanted(&self) -> bool {
        self.0.iter().any(|own| own.with(|_, readers| readers > 0))
    }

    /// Waits until no reader is left, so that work on a reply can stop when its asker gives up.
    /// Dropping this future has no effect.
    pub async fn closed(&mut self) {
        let Some(own) = &self.0 else { return };
        let readers = watch::opposite(own.id());
        let park = |waker: &Waker, state: &mut State<T>| {
            let marks = state.marks()?;
            let describe = || marks.describe::<T>(WaitKind::Unwanted, readers);
            let (shared, waker) = (state.shared(), watch::park(waker, describe));
            Some(shared.waiters.wait(&mut shared.writer, waker))
        };
        poll_fn(|cx| {
            let stale = own.with(|state, count| (count > 0).then(|| park(cx.waker(), state))?);
            stale.map_or(Poll::Ready(()), |_| Poll::Pending)
        })
        .await;
    }

    /// Declares that this writer may be used from outside a [closed scope](crate::closed_scope):
    /// by a thread, a plain tokio task or a goal of another scope. A goal that waits for it is then
    /// never taken to be deadlocked.
    #[must_use = "dropping the writer fails its variable"]
    pub fn outside(self) -> Self {
        cell::mark(&self.0, |marks| marks.outside = true);
        self
    }

    /// Moves the writer out, and leaves one that binds nothing.
    pub(in crate::engine) fn take(&mut self) -> Self {
        Self(self.0.take())
    }

    /// Frees the variable with its only reader, and tells no one.
    pub(in crate::engine) fn vanish_with(mut self, reader: &mut Var<T>) {
        if self.0.take().is_some() {
            reader.0 = None;
        }
    }

    /// Settles the variable as `state(content)`, or gives the content back if no reader is left. The
    /// state is built in place, since copying a value that was just written stalls the processor.
    #[inline(always)]
    fn settle<C>(&mut self, content: C, state: impl Fn(C) -> State<T>) -> Option<C> {
        let (mut content, mut first, mut others) = (Some(content), None, None);
        self.0.take()?.leave(|cell, readers| {
            if let (unbound @ State::Unbound(..), waiters) = cell.parts()
                && let Some(content) = content.take_if(|_| readers > 0)
            {
                // The old state owns only this, and forgetting it saves a call to its destructor.
                if let State::Unbound(reader, _) = unbound {
                    first = reader.take();
                }
                mem::forget(mem::replace(unbound, state(content)));
                others = waiters.map(Waiters::take_all);
            }
        });
        waker::wake_for(first, true);
        others.into_iter().for_each(waker::wake_all);
        content
    }

    #[inline(never)]
    fn abandon(&mut self) {
        let Some(cell) = &self.0 else { return };
        watch::note(Event::Dropped(cell.id()));
        let marks = (!cell.is_alone()).then(|| cell.with(|state, _| state.marks()));
        let Some(marks) = marks.flatten() else { return };
        let cause = match marks.role {
            // Its task is dropped only with its runtime.
            Role::Timer => Some(cause::Cause::known(Error::shut_down())),
            role => cause::current(matches!(role, Role::Reply | Role::PassedOn)),
        };
        let unread = marks.role == Role::Reply && here().discarding.get() == Some(marks.origin);
        self.settle(cause, |cause| State::Failed(cause, unread));
    }
}

impl<T> Drop for Writer<T> {
    fn drop(&mut self) {
        if self.0.is_some() {
            self.abandon();
        }
    }
}
