//! What is inside every kind of sender: a counted hold on the channel. And the futures that send.

use std::panic::Location;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll, Waker, ready};

use super::channel::{Channel, Kind, OUTSIDE};
use super::{Permit, Receiver};
use crate::engine::kernel::watch::{self, Event};
use crate::engine::kernel::{Cause, Ticket, cause, coop};
use crate::engine::{Error, ErrorKind, SendError, Var, Writer, var};

/// What a message costs a sink that is more than a quantum ahead. A receiver that does more for each
/// message than its sender can then still catch up.
const FUEL_WHEN_AHEAD: u32 = 16;

pub(super) struct Outlet<T> {
    pub channel: Arc<Channel<T>>,
    /// The claim that `Sink::poll_ready` has made, or zero. If that send is given up, the next of any
    /// kind takes the claim over, or it could wait behind itself.
    sink_claim: AtomicU64,
}

impl<T> Outlet<T> {
    #[track_caller]
    pub fn open<S>(kind: Kind, capacity: Option<usize>, wrap: fn(Self) -> S) -> (S, Receiver<T>) {
        let channel = Channel::new(kind, capacity);
        (wrap(Self::counted(channel.clone())), Receiver::new(channel))
    }

    fn counted(channel: Arc<Channel<T>>) -> Self {
        let sink_claim = AtomicU64::new(0);
        Self {
            channel,
            sink_claim,
        }
    }

    /// Another sender of a stream, unless it has none left.
    pub fn another(channel: Arc<Channel<T>>) -> Option<Self> {
        let mut state = channel.state.lock();
        let senders = Some(state.senders).filter(|senders| *senders > 0)?;
        state.senders = senders.checked_add(1).expect("too many senders");
        drop(state);
        Some(Self::counted(channel))
    }

    /// A permit that has yet to be granted, unless it takes over one from the sink.
    #[inline(always)]
    pub fn apply(&self) -> Permit<'_, T> {
        let mut permit = Permit::new(&self.channel);
        if self.sink_claim.load(Relaxed) != 0 {
            permit.claim = Ticket::new(self.sink_claim.swap(0, Relaxed));
        }
        permit
    }

    /// A reply slot for a message on this stream. It goes where the message goes, so it is outside
    /// a closed scope if the stream is.
    #[inline(always)]
    #[track_caller]
    pub fn reply_slot<R>(&self) -> (Writer<R>, Var<R>) {
        let (site, outside) = (Location::caller(), self.channel.is_declared(OUTSIDE));
        var::marked(site, var::Role::Reply, self.channel.id(), outside)
    }

    #[inline(always)]
    #[track_caller]
    pub fn ask<R>(&self, request: impl FnOnce(Writer<R>) -> T) -> Asking<'_, T, R> {
        let (slot, reply) = self.reply_slot();
        let sending = Sending(self.apply(), Some(request(slot)));
        Asking { reply, sending }
    }

    pub fn poll_ready<const WAITS: bool>(&mut self, waker: &Waker) -> Poll<()> {
        if !WAITS {
            return coop::poll_turn(waker, false);
        }
        let mut permit = self.apply();
        let poll = permit.poll_place(waker);
        (self.sink_claim).store(permit.claim.take().map_or(0, Ticket::get), Relaxed);
        poll
    }

    pub fn start_send<const WAITS: bool>(&self, message: T) -> Result<(), SendError<T>> {
        let unread = match WAITS {
            true => self.apply().send(message).map(|()| 0)?,
            false => Channel::accept(self.channel.state.lock(), message)?,
        };
        let is_ahead = unread > coop::QUANTUM as usize;
        coop::spend(if is_ahead { FUEL_WHEN_AHEAD } else { 1 });
        Ok(())
    }

    pub fn fail(&self, failure: Error) {
        self.channel.add_cause(Cause::known(failure));
    }

    /// For a producer that is being dropped: if its owner has failed, so has the stream.
    pub fn pass_on_cause(&self) {
        let Some(cause) = cause::current(false) else {
            return;
        };
        let aborted =
            (cause.decision().flatten()).is_some_and(|it| it.kind() == ErrorKind::Aborted);
        if !(aborted && self.channel.kind == Kind::Merger || self.channel.state.lock().closed) {
            self.channel.add_cause(cause);
        }
    }
}

impl<T> Clone for Outlet<T> {
    fn clone(&self) -> Self {
        Self::another(self.channel.clone()).expect("this is one")
    }
}

impl<T> Drop for Outlet<T> {
    fn drop(&mut self) {
        drop(self.apply());
        watch::note(Event::Dropped(watch::opposite(self.channel.id())));
        let mut state = self.channel.state.lock();
        state.senders -= 1;
        if state.senders == 0 {
            Channel::wake_everyone(state);
        }
    }
}

/// Waits for a place, and fills it. These futures are written out, since an `async fn` would hold
/// the message once for each level of calls, and copy it from one to the next.
pub(super) struct Sending<'a, T>(pub Permit<'a, T>, pub Option<T>);

impl<T> Unpin for Sending<'_, T> {}

impl<T> Future for Sending<'_, T> {
    type Output = Result<(), SendError<T>>;

    #[inline(always)]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self(permit, message) = self.get_mut();
        ready!(permit.poll_send(message, cx.waker()));
        Poll::Ready(match message.is_some() {
            false => Ok(()),
            true => Err(SendError(message.take().expect("it was refused"))),
        })
    }
}

/// Sends a request, and waits for its reply.
pub(super) struct Asking<'a, T, R> {
    /// Declared first, so that the slot in a request that was never sent has nobody to tell.
    pub reply: Var<R>,
    pub sending: Sending<'a, T>,
}

impl<T, R> Future for Asking<'_, T, R> {
    type Output = Result<R, Error>;

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { reply, sending } = self.get_mut();
        if let Sending(_, Some(_unsent)) = sending
            && let Err(refused) = ready!(Pin::new(sending).poll(cx))
        {
            drop((reply.take(), refused));
            return Poll::Ready(Err(Error::closed()));
        }
        Pin::new(reply).poll(cx)
    }
}
