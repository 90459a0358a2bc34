//! Write-once variables: the reading end. `cell` has the states.

mod cell;
mod writer;

use std::mem;
use std::panic::Location;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use derive_where::derive_where;

pub(super) use self::cell::Role;
use self::cell::{Cell, Marks, State};
pub use self::writer::Writer;
use super::kernel::{Counted, Id, Mutex, coop, waker, watch};
use super::{Error, ErrorKind, SendError, Site, WaitKind, blocking};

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
#[track_caller]
pub fn var<T>() -> (Writer<T>, Var<T>) {
    marked(Location::caller(), Role::Plain, Id::default(), false)
}

#[inline(always)]
pub(super) fn marked<T>(site: Site, role: Role, origin: Id, outside: bool) -> (Writer<T>, Var<T>) {
    let marks = Marks {
        site,
        role,
        origin,
        outside,
    };
    let [writer, reader] = Counted::new(|| State::Unbound(None, marks));
    (Writer(Some(writer)), Var(Some(reader)))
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
#[derive_where(Debug)]
pub struct Var<T>(#[derive_where(skip)] Option<Cell<T>>);

const DROPPED: &str = "the writer was dropped without binding its variable";
const ALREADY_READ: &str = "a variable was used after it had given its result";

/// A settled state, and where it was copied from if it has other readers.
type Found<T> = (State<T>, Option<Arc<Mutex<State<T>>>>);

impl<T> Var<T> {
    /// A variable that is bound already.
    pub fn bound(value: T) -> Self {
        Self::settled(State::Bound(value))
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
        cell::mark(&self.0, |marks| marks.outside = true);
        self
    }

    fn settled(state: State<T>) -> Self {
        let [cell] = Counted::new(|| state);
        Self(Some(cell))
    }

    pub(super) fn failed(error: Error) -> Self {
        Self::settled(State::failed(error))
    }

    /// The reply to a request, or the reason why it could not be sent.
    pub(super) fn unless_refused<M>(self, sent: Result<(), SendError<M>>) -> Self {
        let Err(refused) = sent else { return self };
        drop((self, refused));
        Self::failed(Error::closed())
    }

    /// Moves the reader out, and leaves one that has given its result.
    pub(super) fn take(&mut self) -> Self {
        Self(self.0.take())
    }

    /// Whether the writer of a variable with one reader has left.
    pub(super) fn is_settled(&self) -> bool {
        self.0.as_ref().is_none_or(Counted::is_alone)
    }

    /// Takes the result, without charging for it.
    #[inline(always)]
    pub(super) fn poll_result(&mut self, waker: &Waker) -> Poll<Result<T, Error>> {
        if !self.is_bound() {
            ready!(self.poll_bound(waker))?;
        }
        match self.0.take().and_then(Counted::into_inner) {
            Some(State::Bound(value)) => Poll::Ready(Ok(value)),
            other => {
                // Dropping it here would make the compiler copy every value through the stack.
                mem::forget(other);
                unreachable!("the variable is bound")
            }
        }
    }

    /// Whether the value is there, and this is its last reader. That needs no lock.
    #[inline(always)]
    fn is_bound(&mut self) -> bool {
        let state = self.0.as_mut().and_then(Counted::get_mut);
        matches!(state, Some(State::Bound(_)))
    }

    /// Waits until [`is_bound`](Self::is_bound), or the variable fails. The fast path is for the
    /// only reader.
    #[inline(never)]
    fn poll_bound(&mut self, waker: &Waker) -> Poll<Result<(), Error>> {
        let park = |state: &mut State<T>, _| match state {
            State::Unbound(reader, _) => waker::keep(waker, reader),
            _ => false,
        };
        match !watch::is_on() && self.0.as_ref().is_some_and(|cell| cell.with(park)) {
            true => Poll::Pending,
            false => self.poll_follow(waker),
        }
    }

    /// The slow path, which follows forwarded variables to one that is unbound or has the value.
    #[inline(never)]
    fn poll_follow(&mut self, waker: &Waker) -> Poll<Result<(), Error>> {
        let abandoned = |text| Error::described(ErrorKind::Abandoned, text);
        // A ring of forwarded variables can be entered only through one with several readers. Brent's
        // method finds it: each of those is compared with the last whose number was a power of two.
        let (mut landmark, mut visited, mut forwarded) = (None, 0_usize, false);
        let (cause, unread) = loop {
            let (state, common) = ready!(self.poll_settled(waker));
            if let Some(common) = common {
                if landmark.as_ref().is_some_and(|it| Arc::ptr_eq(it, &common)) {
                    // The ring would also keep itself alive.
                    let failed = State::failed(abandoned("the variable was forwarded to itself"));
                    let _ring = mem::replace(&mut *common.lock(), failed);
                }
                visited += 1;
                landmark = visited.is_power_of_two().then_some(common).or(landmark);
            }
            match state {
                State::Forwarded(source) => (*self, forwarded) = (source, true),
                // Whatever became of another request, this reader's own was read.
                State::Failed(cause, unread) => break (cause, unread && !forwarded),
                bound => {
                    *self = Self::settled(bound);
                    return Poll::Ready(Ok(()));
                }
            }
        };
        *self = Self::settled(State::Failed(cause.clone(), unread));
        let failure = ready!(cause.map_or(Poll::Ready(None), |it| it.poll(waker)));
        self.leave_chain();
        let error = failure.unwrap_or_else(|| abandoned(DROPPED));
        let error = if forwarded { error.relayed() } else { error };
        Poll::Ready(Err(if unread { error.unread() } else { error }))
    }

    /// Takes or copies the state once it is settled, and until then leaves a waker.
    fn poll_settled(&mut self, waker: &Waker) -> Poll<Found<T>> {
        let (own, mut _stale) = (self.0.as_mut().expect(ALREADY_READ), None);
        let (variable, ticket) = match own.get_mut() {
            Some(State::Seat(variable, ticket)) => (variable, Some(ticket)),
            _ => (own, None),
        };
        let mut copy = None;
        let (state, common) = ready!(variable.with(|state, others| match state.parts() {
            (State::Unbound(reader, marks), waiters) => {
                let describe = || marks.describe::<T>(WaitKind::Variable, variable.id());
                let waker = match marks.role {
                    Role::Timer => waker.clone(),
                    _ => watch::park(waker, describe),
                };
                _stale = match waiters.zip(ticket) {
                    Some((waiters, ticket)) => waiters.wait(ticket, waker),
                    None => reader.replace(waker),
                };
                Poll::Pending
            }
            (settled, _) if others == 0 => Poll::Ready((Some(settled.take()), None)),
            (settled, _) => {
                let common = Some(settled.common());
                copy = state.shared().copy;
                Poll::Ready((None, common))
            }
        }));
        let state = state.or_else(|| Some(common.as_ref()?.lock().copy(copy?)));
        Poll::Ready((state.expect("several readers can copy"), common))
    }

    /// Makes another reader, given the way to copy a value.
    fn share(&self, copy: fn(&T) -> T) -> Self {
        cell::resolve(self.0.as_ref().expect(ALREADY_READ), |variable| {
            variable.with(|state, _| state.shared().copy = Some(copy));
            Self::settled(State::Seat(variable.clone(), None))
        })
    }

    /// A loop, so that a long chain of forwarded variables cannot overflow the stack.
    #[inline(never)]
    fn leave_chain(&mut self) {
        let mut seat = None;
        while let Some(own) = self.0.take() {
            let (mut _stale, mut writer) = (None, Vec::new());
            let rest = own.leave(|state, others| {
                match (state.parts(), seat.take()) {
                    ((State::Unbound(..), Some(all)), _) if others == 1 => writer = all.take_all(),
                    ((_, Some(waiters)), Some(ticket)) => _stale = waiters.leave(ticket),
                    ((State::Unbound(reader, _), _), None) => _stale = reader.take(),
                    _ => {}
                }
                (others == 0).then(|| state.take())
            });
            waker::wake_all(writer);
            match rest {
                Some(State::Forwarded(mut source)) => self.0 = source.0.take(),
                Some(State::Seat(of, ticket)) => (self.0, seat) = (Some(of), Some(ticket)),
                _ => {}
            }
        }
    }
}

impl<T> Future for Var<T> {
    type Output = Result<T, Error>;

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        ready!(coop::poll_turn(cx.waker(), true));
        let result = ready!(self.poll_result(cx.waker()));
        coop::spend(1);
        Poll::Ready(result)
    }
}

impl<T> futures::future::FusedFuture for Var<T> {
    fn is_terminated(&self) -> bool {
        self.0.is_none()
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
        if self.0.is_some() {
            self.leave_chain();
        }
    }
}
