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

use std::collections::BTreeMap;
use std::fmt;
use std::mem;
use std::panic::Location;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use self::readers::Readers;
pub use self::writer::Writer;
use super::kernel::lock::{Borrowed, Pair};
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
#[inline(always)]
#[track_caller]
pub fn var<T>() -> (Writer<T>, Var<T>) {
    let site = Location::caller();
    let (writer, reader) = Pair::new(|| Cell {
        state: State::Unbound {
            reader: None,
            outside: false,
        },
        site,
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

const ALREADY_READ: &str = "a variable was used after it had given its result";

impl<T> Var<T> {
    /// A variable that is bound already.
    #[track_caller]
    pub fn bound(value: T) -> Self {
        Self::with_state(State::Settled(Outcome::Bound(value)), Location::caller())
    }

    /// Declares the writer to be outside any closed scope, as [`Writer::outside`] does.
    pub fn outside(self) -> Self {
        self.cell.iter().for_each(writer::declare_outside);
        self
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

    /// Takes the result, without charging for it.
    #[inline(always)]
    pub(super) fn poll_result(&mut self, cx: &mut Context<'_>) -> Poll<Result<T, Error>> {
        if !self.is_bound() {
            ready!(self.poll_bound(cx))?;
        }
        match self.cell.take().and_then(Pair::into_inner) {
            Some(Cell {
                state: State::Settled(Outcome::Bound(value)),
                ..
            }) => Poll::Ready(Ok(value)),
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
        let cell = self.cell.as_mut().and_then(Pair::get_mut);
        matches!(
            cell,
            Some(Cell {
                state: State::Settled(Outcome::Bound(_)),
                ..
            })
        )
    }

    /// Waits until [`is_bound`](Self::is_bound), or the variable fails.
    #[inline(never)]
    fn poll_bound(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        while !self.is_bound() {
            let mut replaced = None;
            let parked = self.cell.as_ref().expect(ALREADY_READ).with(|cell| {
                let State::Unbound { reader, outside } = &mut cell.state else {
                    return false;
                };
                replaced = reader.replace(watch::park(cx.waker(), *outside, || {
                    awaited::<T>(cell.site)
                }));
                true
            });
            if parked {
                return Poll::Pending;
            }
            ready!(self.poll_follow(cx))?;
        }
        Poll::Ready(Ok(()))
    }

    /// Follows forwarded and shared variables, to a cell that is unbound or has the value.
    #[cold]
    fn poll_follow(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        // A ring of forwarded variables can be entered only through one with several readers.
        let mut visited = BTreeMap::new();
        let error = loop {
            let cell = self.cell.as_ref().expect(ALREADY_READ);
            let (state, site) = cell.with(|cell| {
                let arrived = matches!(
                    cell.state,
                    State::Unbound { .. } | State::Settled(Outcome::Bound(_))
                );
                ((!arrived).then(|| cell.take_for_reader()), cell.site)
            });
            let outcome = match state {
                Some(State::Settled(outcome)) => outcome,
                Some(State::Shared(readers, ticket)) => {
                    let outcome = ready!(readers.poll(cx.waker(), ticket, site));
                    if visited.insert(Arc::as_ptr(&readers), readers).is_some() {
                        break Error::circular();
                    }
                    outcome
                }
                _ => return Poll::Ready(Ok(())),
            };
            *self = match outcome {
                Outcome::Bound(value) => Self::bound(value),
                Outcome::Forwarded(source) => source,
                Outcome::Failed(error) => break error,
            };
        };
        self.leave_chain();
        Poll::Ready(Err(error))
    }

    /// Drops a variable's only reader, after `dismiss_writer` has had the chance to part with the
    /// writer at no cost.
    #[inline(always)]
    pub(super) fn drop_with(mut self, dismiss_writer: impl FnOnce(Borrowed<'_>)) {
        let Some(cell) = &mut self.cell else { return };
        dismiss_writer(cell.borrowed());
        if let Some(Cell {
            state: State::Unbound { reader: None, .. },
            ..
        }) = cell.get_mut()
        {
            // The state owns nothing, and forgetting it saves a call to its destructor.
            mem::forget(self.cell.take().and_then(Pair::into_inner));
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

    /// A loop, so that a long chain of forwarded variables cannot overflow the stack.
    #[inline(never)]
    fn leave_chain(&mut self) {
        while let Some(mut source) = self.leave() {
            self.cell = source.cell.take();
        }
    }

    /// Leaves the variable. Returns the one it was forwarded to, if that is now ours to drop.
    fn leave(&mut self) -> Option<Self> {
        let remains = self.cell.take()?.leave(Cell::take_for_reader);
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
    fn take_for_reader(&mut self) -> State<T> {
        match &self.state {
            // The writer may still need the way to the other readers.
            State::Shared(readers, ticket) => State::Shared(readers.clone(), *ticket),
            _ => mem::replace(&mut self.state, State::Read),
        }
    }
}

fn awaited<T>(site: Site) -> Awaited {
    Awaited::new::<T>(WaitKind::Variable, site)
}

impl<T> Future for Var<T> {
    type Output = Result<T, Error>;

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        context::cooperate(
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
