//! Waiting for a place in a bounded stream, and filling it.

use std::future::poll_fn;
use std::task::{Poll, Waker, ready};

use derive_where::derive_where;

use super::channel::{Channel, Kind, LINE, State};
use super::notes::Note;
use crate::engine::kernel::traced::{self, Request};
use crate::engine::kernel::{Guard, Ticket, coop, waker};
use crate::engine::{SendError, TrySendError, WaitKind};

/// A sender's progress towards a place in the stream: none, its ticket in the line, or the place.
type Claim = Option<Ticket>;
const GRANTED: Claim = Some(Ticket::MAX);

pub(super) type Sent<T> = Result<(), SendError<T>>;

/// A reserved place in a bounded stream. Dropping it frees the place.
#[must_use = "dropping a permit frees its place"]
#[derive_where(Debug)]
#[derive_where(skip_inner)]
pub struct Permit<'a, T> {
    channel: &'a Channel<T>,
    /// Always granted by the time that a user has the permit.
    pub(super) claim: Claim,
}

impl<'a, T> Permit<'a, T> {
    /// Sends a message without waiting, or gives it back if the receiver has since been closed.
    pub fn send(mut self, message: T) -> Result<(), SendError<T>> {
        if self.claim != GRANTED {
            return Err(SendError(message));
        }
        let request = self.request();
        self.fill(self.channel.state.lock(), message, request)
    }

    /// A permit that has yet to be granted.
    pub(super) fn new(channel: &'a Channel<T>) -> Self {
        let claim = None;
        Self { channel, claim }
    }

    fn request(&self) -> Option<Request> {
        (self.channel.kind == Kind::Inbox).then(traced::request)?
    }

    /// Tries for a place, and joins the line if there is a waker. Gives the lock back if it has
    /// one, or if the stream is closed.
    fn try_for(&mut self, waker: Option<&Waker>) -> Poll<Guard<'a, State<T>>> {
        let mut state = self.channel.state.lock();
        let granted = match self.claim {
            _ if state.closed => return Poll::Ready(state),
            GRANTED => true,
            Some(ticket) => !state.extras().senders.line.contains_key(&ticket),
            None => state.free > 0,
        };
        if granted {
            state.free -= usize::from(self.claim.is_none());
            self.claim = GRANTED;
            return Poll::Ready(state);
        }
        let _stale = waker.map(|waker| {
            state.irregular |= LINE;
            let waker = self.channel.park(waker, WaitKind::Room);
            state.extras().senders.wait(&mut self.claim, waker)
        });
        drop(state);
        Poll::Pending
    }

    /// The place must be granted, or the stream closed.
    fn fill(
        &mut self,
        mut state: Guard<State<T>>,
        message: T,
        request: Option<Request>,
    ) -> Sent<T> {
        self.claim.take_if(|ticket| Some(*ticket) == GRANTED);
        if request.is_some() && !state.closed {
            let (index, urgent) = (state.queue.len(), false);
            state.add_note(index, Note { request, urgent });
        }
        Channel::accept(state, message).map(drop)
    }

    /// Waits for the place, or for the stream to be closed. It stays ready, and charges nothing.
    pub(super) fn poll_place(&mut self, waker: &Waker) -> Poll<()> {
        if self.claim != GRANTED {
            ready!(coop::poll_turn(waker, false));
            drop(ready!(self.try_for(Some(waker))));
        }
        Poll::Ready(())
    }

    pub(super) async fn granted(mut self) -> Result<Self, SendError<()>> {
        poll_fn(|cx| self.poll_place(cx.waker())).await;
        coop::spend(1);
        match self.claim {
            GRANTED => Ok(self),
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
        if self.claim.is_none() && coop::has_fuel() && !traced::is_listening() {
            let mut state = self.channel.state.lock();
            let has_room = state.free > 0 && !state.closed;
            if has_room && let Some(message) = message.take() {
                state.free -= 1;
                // It is accepted, so there is nothing to drop.
                std::mem::forget(Channel::accept(state, message));
                coop::spend(1);
                return Poll::Ready(());
            }
        }
        self.poll_send_in_general(message, waker)
    }

    #[inline(never)]
    fn poll_send_in_general(&mut self, message: &mut Option<T>, waker: &Waker) -> Poll<()> {
        ready!(coop::poll_turn(waker, false));
        let request = self.request();
        let state = ready!(self.try_for(Some(waker)));
        let unsent = message.take().expect("a send completes once");
        *message = self.fill(state, unsent, request).err().map(|it| it.0);
        coop::spend(1);
        Poll::Ready(())
    }

    /// Gives up the place, or the turn in the line, to whoever is next.
    #[cold]
    fn withdraw(&mut self) {
        let mut state = self.channel.state.lock();
        let stale = (state.extras.as_mut()).and_then(|it| it.senders.leave(self.claim));
        let next = stale.is_none().then(|| state.free_place()).flatten();
        drop(state);
        waker::wake(next);
    }
}

impl<T> Drop for Permit<'_, T> {
    #[inline]
    fn drop(&mut self) {
        if self.claim.is_some() {
            self.withdraw();
        }
    }
}
