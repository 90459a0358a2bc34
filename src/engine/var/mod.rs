//! Write-once variables.
//!
//! A variable is one small allocation that its writer and its first reader share:
//!
//! ```text
//! Unbound --bind, fail, forward or drop the writer--> Settled --await--> Read
//! Unbound or Settled --clone the reader--> Shared
//! ```
//!
//! Each further reader has a cell of its own, `Shared` from the start, which leads to the
//! [`Readers`] that they have in common. So the usual variable pays nothing for the general one.

mod readers;
mod writer;

use std::fmt;
use std::mem;
use std::panic::Location;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use self::readers::Readers;
pub use self::writer::Writer;
use super::kernel::lock::Pair;
use super::kernel::waiters::Ticket;
use super::kernel::{context, watch};
use super::stall::Site;
use super::{Awaited, Error, WaitKind};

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
#[inline]
#[track_caller]
pub fn var<T>() -> (Writer<T>, Var<T>) {
    let state = State::Unbound {
        reader: None,
        outside: false,
    };
    let (writer, reader) = Pair::new(Cell {
        state,
        site: Location::caller(),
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
    cell: Option<Pair<Cell<T>>>,
}

struct Cell<T> {
    state: State<T>,
    site: Site,
}

enum State<T> {
    Unbound {
        reader: Option<Waker>,
        outside: bool,
    },
    Settled(Outcome<T>),
    Shared(Arc<Readers<T>>, Ticket),
    Read,
}

enum Outcome<T> {
    Bound(T),
    Failed(Error),
    Forwarded(Var<T>),
}

/// What a reader found in its cell, to be acted on once the lock is released.
enum Found<T> {
    Nothing { stale: Option<Waker> },
    Outcome(Outcome<T>),
    Readers(Arc<Readers<T>>, Ticket, Site),
}

const ALREADY_READ: &str = "a variable was used after it had given its result";

impl<T> Var<T> {
    /// A variable that is bound already.
    #[track_caller]
    pub fn bound(value: T) -> Self {
        Self::with_state(State::Settled(Outcome::Bound(value)), Location::caller())
    }

    #[track_caller]
    pub(super) fn failed(error: Error) -> Self {
        Self::with_state(State::Settled(Outcome::Failed(error)), Location::caller())
    }

    fn with_state(state: State<T>, site: Site) -> Self {
        Self {
            cell: Some(Pair::single(Cell { state, site })),
        }
    }

    /// The usual way to a value: the writer has bound it and left, so no lock is needed.
#[inline(always)]
fn take_bound(&mut self) -> Option<T> {
    let state = &mut self.cell.as_mut()?.get_mut()?.state;
    if !matches!(state, State::Settled(Outcome::Bound(_))) { return None; }
    let State::Settled(Outcome::Bound(value)) = mem::replace(state, State::Read) else { unreachable!() };
    self.cell = None;
    Some(value)
}

#[inline(never)] pub(super) fn poll_result(&mut self, cx: &mut Context<'_>) -> Poll<Result<T, Error>> {
        loop {
            let result = match ready!(self.poll_outcome(cx)) {
                Outcome::Bound(value) => Ok(value),
                Outcome::Failed(error) => Err(error),
                Outcome::Forwarded(source) => {
                    *self = source;
                    continue;
                }
            };
            self.cell = None;
            return Poll::Ready(result);
        }
    }

    #[inline]
    fn poll_outcome(&mut self, cx: &mut Context<'_>) -> Poll<Outcome<T>> {
        match self.cell.as_ref().expect(ALREADY_READ)
            .with(|cell| cell.look(cx.waker()))
        {
            Found::Nothing { stale } => {
                drop(stale);
                Poll::Pending
            }
            Found::Outcome(outcome) => Poll::Ready(outcome),
            Found::Readers(readers, ticket, site) => {
                let outcome = ready!(readers.poll(cx.waker(), ticket, site));
                self.leave();
                Poll::Ready(outcome)
            }
        }
    }

    /// Makes another reader, given the way to copy a value.
    fn share(&self, copy: fn(&T) -> T) -> Self {
        let (readers, site) = self.cell.as_ref().expect(ALREADY_READ).with(|cell| {
            let (readers, ticket) = match mem::replace(&mut cell.state, State::Read) {
                State::Shared(readers, ticket) => (readers, ticket),
                unshared => Readers::adopt(unshared, copy),
            };
            cell.state = State::Shared(readers.clone(), ticket);
            (readers, cell.site)
        });
        let ticket = readers.admit();
        Self::with_state(State::Shared(readers, ticket), site)
    }

    /// Leaves the variable. Returns the one it was forwarded to, if that is now ours to drop.
    fn leave(&mut self) -> Option<Self> {
        let remains = self.cell.take()?.leave(|cell| match &cell.state {
            // The writer may still need the way to the other readers.
            State::Shared(readers, ticket) => State::Shared(readers.clone(), *ticket),
            _ => mem::replace(&mut cell.state, State::Read),
        });
        let outcome = match remains {
            State::Settled(outcome) => outcome,
            State::Shared(readers, ticket) => readers.leave(ticket)?,
            State::Unbound { .. } | State::Read => return None,
        };
        match outcome {
            Outcome::Forwarded(source) => Some(source),
            Outcome::Bound(_) | Outcome::Failed(_) => None,
        }
    }
}

impl<T> Cell<T> {
    #[inline]
    fn look(&mut self, waker: &Waker) -> Found<T> {
        let site = self.site;
        match &mut self.state {
            State::Unbound { reader, outside } => {
                let waker = watch::park(waker, *outside, || awaited::<T>(site));
                Found::Nothing {
                    stale: reader.replace(waker),
                }
            }
            State::Shared(readers, ticket) => Found::Readers(readers.clone(), *ticket, site),
            state => match mem::replace(state, State::Read) {
                State::Settled(outcome) => Found::Outcome(outcome),
                _ => unreachable!("{ALREADY_READ}"),
            },
        }
    }
}

fn awaited<T>(site: Site) -> Awaited {
    Awaited::new::<T>(WaitKind::Variable, site)
}

impl<T> Future for Var<T> {
    type Output = Result<T, Error>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        context::cooperate(cx, #[inline(always)] |cx| match self.take_bound() { Some(value) => Poll::Ready(Ok(value)), None => self.poll_result(cx) })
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
    #[inline]
    fn drop(&mut self) {
        // A loop, so that a long chain of forwarded variables cannot overflow the stack.
        while self.cell.is_some() {
            self.cell = self.leave().and_then(|mut source| source.cell.take());
        }
    }
}

impl<T> Unpin for Var<T> {}

impl<T> fmt::Debug for Var<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Var").finish_non_exhaustive()
    }
}
