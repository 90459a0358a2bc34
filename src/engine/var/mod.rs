//! Write-once variables: the reading end. `cell` has the states.

mod cell;
mod readers;
mod timer;
mod writer;

use std::fmt;
use std::mem;
use std::panic::Location;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};
use std::time::Duration;

use self::cell::{Cell, Marks, Outcome, State};
use self::timer::Timer;
pub use self::writer::Writer;
use super::kernel::pair::Pair;
use super::kernel::sync::Id;
use super::kernel::{context, coop, waker, watch};
use super::stall::Site;
use super::{Error, SendError, blocking};

/// Makes an unbound variable, and returns its only writer and a reader.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let (writer, answer) = klique::var();
/// let again = answer.clone();
/// klique::spawn(async move { writer.bind(42) });
/// assert_eq!((answer.await?, again.await?), (42, 42));
/// # Ok(()) }
/// ```
#[inline(always)]
#[track_caller]
pub fn var<T>() -> (Writer<T>, Var<T>) {
    marked(Marks::default(), Location::caller())
}

/// A variable for the reply to a request on `stream`.
#[inline(always)]
#[track_caller]
pub(super) fn reply_on<T>(stream: Id, outside: bool) -> (Writer<T>, Var<T>) {
    marked(Marks::reply(stream, outside), Location::caller())
}

#[inline(always)]
pub(super) fn result_of<T>(goal: Id, site: Site) -> (Writer<T>, Var<T>) {
    marked(Marks::result(goal), site)
}

#[inline(always)]
fn marked<T>(marks: Marks, site: Site) -> (Writer<T>, Var<T>) {
    let (writer, reader) = Pair::new(site, || State::Unbound {
        reader: None,
        marks,
    });
    (Writer::new(writer), Var { cell: Some(reader) })
}

/// A reader of a write-once variable. Awaiting it gives the value, or the reason why there will be
/// none. It works from goals, plain tokio tasks and threads alike.
///
/// Clone it for more readers; each gets a clone of the value. A variable with one reader moves its
/// value, which then need not be `Clone`.
///
/// Dropping a reader affects no other. Awaiting `&mut var` and giving up loses nothing. Like any
/// future, it must not be polled again once it has given its result.
#[must_use = "a variable gives its value only when awaited"]
pub struct Var<T> {
    /// Absent once the result has been taken.
    cell: Option<Cell<T>>,
}

const ALREADY_READ: &str = "a variable was used after it had given its result";

impl<T> Var<T> {
    /// A variable that is bound already.
    #[track_caller]
    pub fn bound(value: T) -> Self {
        Self::settled(Outcome::Bound(value), Location::caller())
    }

    /// Blocks a plain thread until the result is there.
    ///
    /// # Panics
    /// In async code. There, `await` the variable.
    #[track_caller]
    pub fn blocking_wait(self) -> Result<T, Error> {
        blocking::wait("Var::blocking_wait", self)
    }

    /// Declares the writer to be outside any closed scope, as [`Writer::outside`] does.
    pub fn outside(self) -> Self {
        self.cell.iter().for_each(cell::declare_outside);
        self
    }

    #[track_caller]
    pub(super) fn failed(error: Error) -> Self {
        Self::settled(Outcome::Failed(error), Location::caller())
    }

    /// The reply to a request, or the reason why it could not be sent.
    #[inline]
    #[track_caller]
    pub(super) fn unless_refused<M>(self, sent: Result<(), SendError<M>>) -> Self {
        let Err(refused) = sent else { return self };
        drop((self, refused));
        Self::failed(Error::closed())
    }

    pub(super) fn of(result: Result<T, Error>, site: Site) -> Self {
        Self::settled(result.map_or_else(Outcome::Failed, Outcome::Bound), site)
    }

    /// A reader that has given its result.
    #[inline]
    pub(super) fn spent() -> Self {
        Self { cell: None }
    }

    #[track_caller]
    pub(super) fn timed(delay: Duration, value: fn() -> T) -> Self {
        let timer = Box::new(Timer::new(delay, value));
        Self::settled(Outcome::Timed(timer), Location::caller())
    }

    fn settled(outcome: Outcome<T>, site: Site) -> Self {
        Self {
            cell: Some(Pair::single(site, State::Settled(outcome))),
        }
    }

    /// Moves the reader out, and leaves a spent one.
    #[inline]
    pub(super) fn take(&mut self) -> Self {
        Self {
            cell: self.cell.take(),
        }
    }

    /// Takes the result, without charging for it.
    #[inline(always)]
    pub(super) fn poll_result(&mut self, cx: &mut Context<'_>) -> Poll<Result<T, Error>> {
        if !self.is_bound() {
            ready!(self.poll_bound(cx))?;
        }
        match self.cell.take().and_then(Pair::into_inner) {
            Some(State::Settled(Outcome::Bound(value))) => Poll::Ready(Ok(value)),
            other => {
                // Dropping it here would make the compiler copy every value through the stack.
                mem::forget(other);
                unreachable!("the variable is bound")
            }
        }
    }

    /// Whether the value is in this reader's cell, and the writer has left. That needs no lock.
    #[inline(always)]
    fn is_bound(&mut self) -> bool {
        let state = self.cell.as_mut().and_then(Pair::get_mut);
        matches!(state, Some(State::Settled(Outcome::Bound(_))))
    }

    /// Waits until [`is_bound`](Self::is_bound), or the variable fails.
    #[inline(never)]
    fn poll_bound(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        let park_first = |state: &mut State<T>| match state {
            State::Unbound {
                reader: reader @ None,
                ..
            } => waker::clone_own(cx.waker())
                .map(|kept| reader.get_or_insert(kept))
                .is_some(),
            _ => false,
        };
        let is_goal = context::is_in_node() && !watch::is_on();
        if is_goal && self.cell.as_ref().is_some_and(|cell| cell.with(park_first)) {
            return Poll::Pending;
        }
        self.poll_bound_in_general(cx)
    }

    #[inline(never)]
    fn poll_bound_in_general(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        while !self.is_bound() {
            if self.park(cx.waker()) {
                return Poll::Pending;
            }
            ready!(self.poll_follow(cx))?;
        }
        Poll::Ready(Ok(()))
    }

    /// Leaves a waker for the writer, if this is the one reader of an unbound variable.
    #[inline]
    fn park(&self, waker: &Waker) -> bool {
        let cell = self.cell.as_ref().expect(ALREADY_READ);
        let mut seen = Marks::default();
        let mut kept = Some(watch::park(waker, || {
            seen = cell::with_marks(cell, |marks| *marks).unwrap_or_default();
            seen.describe::<T>(cell.site(), cell.id())
        }));
        let marks = cell.with(|state| match state {
            State::Unbound { reader, marks } => {
                mem::swap(reader, &mut kept);
                Some(*marks)
            }
            _ => None,
        });
        if watch::is_on() && marks.is_some_and(Marks::is_outside) != seen.is_outside() {
            waker.wake_by_ref();
        }
        marks.is_some()
    }

    /// Follows forwarded and shared variables, to a cell that is unbound or has the value.
    #[cold]
    fn poll_follow(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        // A ring of forwarded variables can be entered only through one with several readers. Brent's
        // method finds it: each of those is compared with the last whose number was a power of two.
        let (mut landmark, mut visited, mut forwarded) = (None, 0_usize, false);
        let error = loop {
            let cell = self.cell.as_ref().expect(ALREADY_READ);
            let site = cell.site();
            let state = cell.with(|state| match state {
                State::Unbound { .. } | State::Settled(Outcome::Bound(_)) => None,
                _ => Some(state.take_for_reader()),
            });
            let outcome = match state {
                Some(State::Settled(outcome)) => outcome,
                Some(State::Shared(readers, mut ticket)) => {
                    let poll = readers.poll(cx.waker(), &mut ticket, site);
                    cell.with(|state| *state = State::Shared(readers.clone(), ticket));
                    let outcome = ready!(poll);
                    if landmark.as_ref().map(Arc::as_ptr) == Some(Arc::as_ptr(&readers)) {
                        readers.break_ring();
                        break Error::circular();
                    }
                    visited += 1;
                    if visited.is_power_of_two() {
                        landmark = Some(readers);
                    }
                    outcome
                }
                _ => return Poll::Ready(Ok(())),
            };
            let (result, unfinished) = match outcome {
                Outcome::Forwarded(source) => {
                    (*self, forwarded) = (source, true);
                    continue;
                }
                Outcome::Bound(value) => (Poll::Ready(Ok(value)), None),
                // Whatever became of another request, this reader's own was read.
                Outcome::Failed(error) if forwarded => break error.relayed(),
                Outcome::Failed(error) => break error,
                Outcome::Dropped { cause, unread } => {
                    let unread = unread && !forwarded;
                    let failure =
                        (cause.as_ref()).map_or(Poll::Ready(None), |it| it.poll(cx.waker()));
                    let error = failure.map(|failure| failure.unwrap_or_else(Error::abandoned));
                    let error = error.map(|error| if unread { error.unread() } else { error });
                    (error.map(Err), Some(Outcome::Dropped { cause, unread }))
                }
                Outcome::Timed(mut timer) => (timer.poll(cx), Some(Outcome::Timed(timer))),
            };
            match result {
                Poll::Ready(Ok(value)) => *self = Self::settled(Outcome::Bound(value), site),
                Poll::Ready(Err(error)) => break error,
                Poll::Pending => {
                    *self = Self::settled(unfinished.expect("only these two wait"), site);
                    return Poll::Pending;
                }
            }
        };
        self.leave_chain();
        Poll::Ready(Err(error))
    }

    /// Makes another reader, given the way to copy a value.
    fn share(&self, copy: fn(&T) -> T) -> Self {
        let cell = self.cell.as_ref().expect(ALREADY_READ);
        let readers = cell::share(cell).expect(ALREADY_READ);
        readers.admit(copy);
        Self {
            cell: Some(Pair::single(cell.site(), State::Shared(readers, None))),
        }
    }

    /// A loop, so that a long chain of forwarded variables cannot overflow the stack.
    #[inline(never)]
    fn leave_chain(&mut self) {
        while let Some(Outcome::Forwarded(mut source)) = self.leave() {
            self.cell = source.cell.take();
        }
    }

    /// Leaves the variable. Returns its outcome, if that is now ours to drop.
    fn leave(&mut self) -> Option<Outcome<T>> {
        match self.cell.take()?.leave(State::take_for_reader) {
            State::Settled(outcome) => Some(outcome),
            State::Shared(readers, ticket) => readers.leave(ticket),
            State::Unbound { .. } | State::Read => None,
        }
    }
}

impl<T> Future for Var<T> {
    type Output = Result<T, Error>;

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        coop::read(
            cx,
            #[inline(always)]
            |cx| self.poll_result(cx),
        )
    }
}

impl<T> futures::future::FusedFuture for Var<T> {
    fn is_terminated(&self) -> bool {
        self.cell.is_none()
    }
}

impl<T: Clone> Clone for Var<T> {
    fn clone(&self) -> Self {
        self.share(T::clone)
    }
}

impl<T> Drop for Var<T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.cell.is_some() {
            self.leave_chain();
        }
    }
}

impl<T> Unpin for Var<T> {}

impl<T> fmt::Debug for Var<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Var").finish_non_exhaustive()
    }
}
