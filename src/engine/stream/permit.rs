//! Waiting for a place in a bounded stream, and filling it.

use std::fmt;
use std::future::poll_fn;
use std::mem;
use std::task::{Poll, Waker, ready};

use super::channel::{Channel, Kind, LINE, State};
use super::notes::Note;
use crate::engine::kernel::lock::Guard;
use crate::engine::kernel::traced::{self, Request};
use crate::engine::kernel::waiters::Ticket;
use crate::engine::kernel::{coop, waker};
use crate::engine::{SendError, TrySendError, WaitKind};

/// A sender's progress towards a place in the stream: none, a ticket in the line, or the place.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Claim(pub u64);

impl Claim {
    pub const NONE: Self = Self(0);
    const GRANTED: Self = Self(u64::MAX);

    fn ticket(self) -> Option<Ticket> {
        Ticket::new(self.0).filter(|_| self != Self::GRANTED)
    }
}

/// A reserved place in a bounded stream. Dropping it frees the place.
#[must_use = "dropping a permit frees its place"]
pub struct Permit<'a, T> {
    channel: &'a Channel<T>,
    /// Always granted by the time that a user has the permit.
    claim: Claim,
}

impl<T> Permit<'_, T> {
    /// Sends a message without waiting, or gives it back if the receiver has since been closed.
    pub fn send(mut self, message: T) -> Result<(), SendError<T>> {
        if self.claim != Claim::GRANTED {
            return Err(SendError(message));
        }
        let request = self.request();
        self.fill(self.channel.state.lock(), message, request)
    }
}

impl<'a, T> Permit<'a, T> {
    /// A permit that may have yet to be granted.
    #[inline(always)]
    pub(super) fn new(channel: &'a Channel<T>, claim: Claim) -> Self {
        Self { channel, claim }
    }

    /// Lets go of the claim without giving it up.
    pub(super) fn into_claim(mut self) -> Claim {
        mem::take(&mut self.claim)
    }

    #[inline(always)]
    fn request(&self) -> Option<Request> {
        (self.channel.kind == Kind::Inbox).then(traced::request)?
    }

    /// Tries for a place, and joins the line if there is a waker. Gives the lock back if it has
    /// one, or if the stream is closed.
    fn try_for(&mut self, waker: Option<&Waker>) -> Poll<Guard<'a, State<T>>> {
        let (mut state, mut ticket) = (self.channel.state.lock(), self.claim.ticket());
        let granted = match ticket {
            _ if state.closed => return Poll::Ready(state),
            Some(ticket) => !state.extras().line.has(ticket),
            None if self.claim == Claim::GRANTED => true,
            None => state
                .free
                .checked_sub(1)
                .map(|left| state.free = left)
                .is_some(),
        };
        if granted {
            self.claim = Claim::GRANTED;
            return Poll::Ready(state);
        }
        let _stale = waker.map(|waker| {
            state.irregular |= LINE;
            let waker = self.channel.park(waker, WaitKind::Room);
            state.extras().line.wait(&mut ticket, waker)
        });
        drop(state);
        self.claim = ticket.map_or(Claim::NONE, |ticket| Claim(ticket.get()));
        Poll::Pending
    }

    /// The place must be granted, or the stream closed.
    #[inline]
    fn fill(
        &mut self,
        mut state: Guard<'_, State<T>>,
        message: T,
        request: Option<Request>,
    ) -> Result<(), SendError<T>> {
        if self.claim == Claim::GRANTED {
            self.claim = Claim::NONE;
        }
        if request.is_some() && !state.closed {
            let (index, urgent) = (state.queue.len(), false);
            state.add_note(index, Note { request, urgent });
        }
        Channel::accept(state, message).map(drop)
    }

    /// Waits for the place, or for the stream to be closed. It stays ready, and charges nothing.
    pub(super) fn poll_place(&mut self, waker: &Waker) -> Poll<()> {
        if self.claim != Claim::GRANTED {
            ready!(coop::poll_write(waker));
            drop(ready!(self.try_for(Some(waker))));
        }
        Poll::Ready(())
    }

    pub(super) async fn granted(mut self) -> Result<Self, SendError<()>> {
        poll_fn(|cx| self.poll_place(cx.waker())).await;
        coop::spend(1);
        match self.claim {
            Claim::GRANTED => Ok(self),
            _ => Err(SendError(())),
        }
    }

    pub(super) fn try_send(mut self, message: T) -> Result<(), TrySendError<T>> {
        let request = self.request();
        let Poll::Ready(state) = self.try_for(None) else {
            return Err(TrySendError::Full(message));
        };
        let sent = self.fill(state, message, request);
        sent.map_err(|SendError(message)| TrySendError::Closed(message))
    }

    /// Waits for the place, and fills it with the message. A message that is refused stays there.
    #[inline(always)]
    pub(super) fn poll_send(&mut self, message: &mut Option<T>, waker: &Waker) -> Poll<()> {
        if self.claim == Claim::NONE && coop::has_fuel() && !traced::is_listening() {
            let mut state = self.channel.state.lock();
            if state.free > 0
                && !state.closed
                && let Some(message) = message.take()
            {
                state.free -= 1;
                let _accepted = Channel::accept(state, message);
                coop::spend(1);
                return Poll::Ready(());
            }
        }
        self.poll_send_in_general(message, waker)
    }

    #[inline(never)]
    fn poll_send_in_general(&mut self, message: &mut Option<T>, waker: &Waker) -> Poll<()> {
        ready!(coop::poll_write(waker));
        let request = self.request();
        let state = ready!(self.try_for(Some(waker)));
        let unsent = message.take().expect("a send completes once");
        *message = self
            .fill(state, unsent, request)
            .err()
            .map(|refused| refused.0);
        coop::spend(1);
        Poll::Ready(())
    }

    /// Gives up the place, or the turn in the line, to whoever is next.
    #[cold]
    fn withdraw(&mut self) {
        let mut state = self.channel.state.lock();
        let stale =
            (self.claim.ticket()).and_then(|ticket| state.extras().line.leave(Some(ticket)));
        let next = stale.is_none().then(|| state.free_place()).flatten();
        drop(state);
        waker::wake(next);
    }
}

impl<T> Drop for Permit<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.claim != Claim::NONE {
            self.withdraw();
        }
    }
}

impl<T> fmt::Debug for Permit<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Permit").finish_non_exhaustive()
    }
}
