//! Waiting for a place in a bounded stream, and filling it.

use std::fmt;
use std::future::poll_fn;
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

use tracing::Span;

use super::channel::{Channel, State};
use crate::engine::kernel::biased::Guard;
use crate::engine::kernel::waiters::Ticket;
use crate::engine::kernel::{coop, traced, waker, watch};
use crate::engine::{Error, SendError, TrySendError, Var, WaitKind, Writer};

/// A sender's progress towards a place in the stream.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Claim {
    #[default]
    None,
    InLine(Ticket),
    Granted,
}

/// A reserved place in a bounded stream. Dropping it frees the place.
#[must_use = "dropping a permit frees its place"]
pub struct Permit<'a, T> {
    channel: &'a Channel<T>,
    /// Always `Granted` by the time that a user has the permit.
    claim: Claim,
    /// Whether the sender's span goes with the message.
    traced: bool,
}

impl Claim {
    /// Tries for a place, and joins the line if there is a waker. Gives the lock back if it has
    /// one, or if the stream is closed.
    fn try_for<'a, T>(
        &mut self,
        channel: &'a Channel<T>,
        waker: Option<&Waker>,
    ) -> Poll<Guard<'a, State<T>>> {
        let mut state = channel.state.lock();
        let (granted, mut ticket) = match *self {
            _ if state.closed => return Poll::Ready(state),
            Self::None => (state.room.take(&channel.fetched, waker.is_some()), None),
            Self::InLine(ticket) => (!state.room.line.has(ticket), Some(ticket)),
            Self::Granted => (true, None),
        };
        if granted {
            *self = Self::Granted;
            return Poll::Ready(state);
        }
        let waker = waker.map(|waker| channel.park(waker, WaitKind::Room));
        let _stale = waker.map(|waker| state.room.line.wait(&mut ticket, waker));
        drop(state);
        *self = ticket.map_or(Self::None, Self::InLine);
        Poll::Pending
    }

    pub fn poll<T>(&mut self, channel: &Channel<T>, waker: &Waker) -> Poll<()> {
        if *self != Self::Granted {
            ready!(coop::poll_write(waker));
            drop(ready!(self.try_for(channel, Some(waker))));
            coop::spend(1);
        }
        Poll::Ready(())
    }

    /// Gives up the place, or the turn in the line, to whoever is next.
    #[cold]
    pub fn withdraw<T>(&mut self, channel: &Channel<T>) {
        let mut state = channel.state.lock();
        let (has_place, _stale) = match mem::take(self) {
            Self::None => (false, None),
            Self::InLine(ticket) => {
                let stale = state.room.line.leave(Some(ticket));
                (stale.is_none(), stale)
            }
            Self::Granted => (true, None),
        };
        let next = has_place.then(|| state.room.release()).flatten();
        drop(state);
        waker::wake(next);
    }
}

impl<T> Permit<'_, T> {
    /// Sends a message without waiting, or gives it back if the receiver has since been closed.
    pub fn send(mut self, message: T) -> Result<(), SendError<T>> {
        if self.claim != Claim::Granted {
            return Err(SendError(message));
        }
        let span = self.span();
        self.fill(self.channel.state.lock(), message, span)
    }
}

impl<'a, T> Permit<'a, T> {
    /// A permit that may have yet to be granted.
    #[inline]
    pub(super) fn new(channel: &'a Channel<T>, claim: Claim, traced: bool) -> Self {
        Self {
            channel,
            claim,
            traced,
        }
    }

    fn span(&self) -> Option<Span> {
        self.traced.then(traced::span_of_sender).flatten()
    }

    /// The place must be granted, or the stream closed.
    fn fill(
        &mut self,
        state: Guard<'_, State<T>>,
        message: T,
        span: Option<Span>,
    ) -> Result<(), SendError<T>> {
        if self.claim == Claim::Granted {
            self.claim = Claim::None;
        }
        self.channel.accept(state, message, span)
    }

    pub(super) async fn granted(mut self) -> Result<Self, SendError<()>> {
        poll_fn(|cx| self.claim.poll(self.channel, cx.waker())).await;
        match self.claim {
            Claim::Granted => Ok(self),
            _ => Err(SendError(())),
        }
    }

    #[inline(always)]
    pub(super) fn sending(self, message: T) -> Sending<'a, T> {
        Sending {
            permit: self,
            message: Some(message),
        }
    }

    pub(super) fn try_send(mut self, message: T) -> Result<(), TrySendError<T>> {
        let span = self.span();
        let Poll::Ready(state) = self.claim.try_for(self.channel, None) else {
            return Err(TrySendError::Full(message));
        };
        let sent = self.fill(state, message, span);
        sent.map_err(|SendError(message)| TrySendError::Closed(message))
    }

    pub(super) async fn ask<R>(
        self,
        (slot, reply): (Writer<R>, Var<R>),
        request: impl FnOnce(Writer<R>) -> T,
    ) -> Result<R, Error> {
        self.granted().await?.send(request(slot))?;
        reply.await
    }
}

impl<T> Drop for Permit<'_, T> {
    #[inline]
    fn drop(&mut self) {
        if !matches!(self.claim, Claim::None) {
            self.claim.withdraw(self.channel);
        }
    }
}

impl<T> fmt::Debug for Permit<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Permit").finish_non_exhaustive()
    }
}

/// Waits for a place, and fills it.
pub(super) struct Sending<'a, T> {
    permit: Permit<'a, T>,
    message: Option<T>,
}

impl<T> Channel<T> {
    /// Sends a message on a bounded stream, if that is free of cost. Otherwise gives it back.
    #[inline(always)]
    pub fn send_if_owner(&self, message: T) -> Result<(), T> {
        match self.state.lock_if_owner() {
            Some(state) => self.send_at_once(state, message),
            None => Err(message),
        }
    }

    /// Adds the message, if there is fuel, a place and a buffer for it.
    #[inline(always)]
    fn send_at_once<How>(&self, mut state: Guard<'_, State<T>, How>, message: T) -> Result<(), T> {
        if !(coop::has_fuel() && state.has_space() && state.room.take_known()) {
            return Err(message);
        }
        state.backlog.push(message);
        self.wake_reader(state);
        coop::spend(1);
        Ok(())
    }
}

impl<T> Sending<'_, T> {
    #[inline(never)]
    fn poll_slowly(&mut self, waker: &Waker) -> Poll<Result<(), SendError<T>>> {
        ready!(coop::poll_write(waker));
        let (span, permit) = (self.permit.span(), &mut self.permit);
        let state = ready!(permit.claim.try_for(permit.channel, Some(waker)));
        let message = self.message.take().expect("a send completes once");
        let sent = permit.fill(state, message, span);
        coop::spend(1);
        Poll::Ready(sent)
    }
}

impl<T> Future for Sending<'_, T> {
    type Output = Result<(), SendError<T>>;

    #[inline(never)]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { permit, message } = &mut *self;
        let is_recorded = watch::is_on() || permit.traced && traced::is_listening();
        if let Some(unsent) = message.take_if(|_| permit.claim == Claim::None && !is_recorded) {
            let state = permit.channel.state.lock();
            match permit.channel.send_at_once(state, unsent) {
                Ok(()) => return Poll::Ready(Ok(())),
                Err(refused) => *message = Some(refused),
            }
        }
        self.poll_slowly(cx.waker())
    }
}

impl<T> Unpin for Sending<'_, T> {}
