//! The sending end of a bounded or demand-driven stream.

use std::fmt;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures::Sink;

use super::Receiver;
use super::channel::Channel;
use super::merger::pump_rest;
use super::outlet::Outlet;
use crate::engine::error::Reason;
use crate::engine::kernel::sync::Mutex;
use crate::engine::kernel::waiters::Ticket;
use crate::engine::kernel::{context, waker};
use crate::engine::{Error, SendError, TrySendError, WaitKind, Writer, spawn};

/// Makes a stream that holds at most `capacity` unread messages. A sender that finds it full waits.
/// With a capacity of zero it is [`on_demand`].
#[track_caller]
pub fn bounded<T>(capacity: usize) -> (BoundedSender<T>, Receiver<T>) {
    let (outlet, receiver) = Outlet::open(Some(capacity));
    (BoundedSender::new(outlet), receiver)
}

/// Makes a demand-driven stream: there is room for a message only once the receiver has asked for
/// one. A producer that [reserves](BoundedSender::reserve) first computes nothing in advance.
///
/// ```
/// use futures::StreamExt;
/// # #[tokio::main] async fn main() {
/// let (squares, wanted) = klique::on_demand();
/// klique::spawn(async move {
///     for n in 1.. {
///         let Ok(permit) = squares.reserve().await else { break };
///         let _ = permit.send(n * n);
///     }
/// });
/// assert_eq!(wanted.take(3).collect::<Vec<u64>>().await, [1, 4, 9]);
/// # }
/// ```
#[track_caller]
pub fn on_demand<T>() -> (BoundedSender<T>, Receiver<T>) {
    bounded(0)
}

/// The sending end of a bounded stream, and a [`Sink`]. Dropping it ends the stream.
///
/// Senders that wait for room get it in the order in which they came.
pub struct BoundedSender<T> {
    pub(super) outlet: Outlet<T>,
    /// The place that `Sink::poll_ready` waits for or holds. If that send is given up, the next of
    /// any kind takes the claim over, or it could wait behind itself.
    sink_claim: Mutex<Claim>,
    used_as_sink: bool,
}

/// A sender's progress towards a place in the stream.
#[derive(Default)]
struct Claim {
    ticket: Option<Ticket>,
    granted: bool,
}

/// A reserved place in a bounded stream. Dropping it frees the place.
#[must_use = "dropping a permit frees its place"]
pub struct Permit<'a, T> {
    channel: &'a Channel<T>,
    claim: Claim,
}

impl Claim {
    /// Waits for a place. It is also ready, with none granted, once the stream is closed.
    fn poll<T>(&mut self, channel: &Channel<T>, cx: &mut Context<'_>) -> Poll<()> {
        if self.granted {
            return Poll::Ready(());
        }
        context::cooperate(cx, |cx| {
            let (poll, _stale) = channel.state.with(|state| {
                let Some(room) = state.room.as_mut().filter(|_| !state.closed) else {
                    return (Poll::Ready(()), None);
                };
                self.granted = room.take(self.ticket);
                if self.granted {
                    self.ticket = None;
                    return (Poll::Ready(()), None);
                }
                let waker = channel.park(cx.waker(), WaitKind::Room);
                (Poll::Pending, room.line.wait(&mut self.ticket, waker))
            });
            poll
        })
    }

    /// Fills the place that was granted.
    fn send<T>(&mut self, channel: &Channel<T>, message: T) -> Result<(), SendError<T>> {
        let reader = channel.state.with(|state| {
            if state.closed || !self.granted {
                return Err(SendError(message));
            }
            self.granted = false;
            state.backlog.push(message);
            Ok(channel.take_reader(state))
        })?;
        waker::wake(reader);
        Ok(())
    }

    /// Gives up the place, or the turn in the line, to whoever is next.
    fn withdraw<T>(&mut self, channel: &Channel<T>) {
        if !self.granted && self.ticket.is_none() {
            return;
        }
        let Self { ticket, granted } = std::mem::take(self);
        let wakers = channel.state.with(|state| {
            let room = state.room.as_mut()?;
            let stale = room.line.leave(ticket);
            let has_place = granted || ticket.is_some() && room.take(ticket);
            Some((stale, has_place.then(|| room.release()).flatten()))
        });
        if let Some((_stale, Some(next))) = wakers {
            next.wake();
        }
    }
}

impl<T> Permit<'_, T> {
    /// Sends a message without waiting, or gives it back if the receiver has since been closed.
    pub fn send(mut self, message: T) -> Result<(), SendError<T>> {
        self.claim.send(self.channel, message)
    }
}

impl<T> Drop for Permit<'_, T> {
    fn drop(&mut self) {
        self.claim.withdraw(self.channel);
    }
}

impl<T> BoundedSender<T> {
    pub(super) fn new(outlet: Outlet<T>) -> Self {
        Self {
            outlet,
            sink_claim: Mutex::default(),
            used_as_sink: false,
        }
    }

    /// A permit that has yet to be granted, unless it takes over one from the sink.
    fn apply(&self) -> Permit<'_, T> {
        let claim = if self.used_as_sink {
            std::mem::take(&mut *self.sink_claim.lock())
        } else {
            Claim::default()
        };
        Permit {
            channel: &self.outlet.channel,
            claim,
        }
    }

    /// Waits for room and sends a message, or gives it back if the receiver was closed or dropped.
    ///
    /// Dropping this future drops the message unsent. Where that matters, as in a `select!`,
    /// [`reserve`](Self::reserve) first.
    pub async fn send(&self, message: T) -> Result<(), SendError<T>> {
        match self.reserve().await {
            Ok(permit) => permit.send(message),
            Err(SendError(())) => Err(SendError(message)),
        }
    }

    /// Sends a message if there is room now, and otherwise gives it back.
    pub fn try_send(&self, message: T) -> Result<(), TrySendError<T>> {
        let mut permit = self.apply();
        let Permit { channel, claim } = &mut permit;
        let full = channel.state.with(|state| {
            let room = state.room.as_mut().filter(|_| !state.closed);
            room.is_some_and(|room| {
                claim.granted = claim.granted || room.take(claim.ticket);
                !claim.granted
            })
        });
        if full {
            return Err(TrySendError::Full(message));
        }
        permit
            .send(message)
            .map_err(|SendError(message)| TrySendError::Closed(message))
    }

    /// Waits for room for one message. Dropping this future loses only the turn in the line.
    pub async fn reserve(&self) -> Result<Permit<'_, T>, SendError<()>> {
        let mut permit = self.apply();
        poll_fn(|cx| permit.claim.poll(permit.channel, cx)).await;
        if permit.claim.granted {
            Ok(permit)
        } else {
            Err(SendError(()))
        }
    }

    /// Waits for room, sends the message that `request` builds around a reply slot, and waits for
    /// the reply. Dropping this future withdraws the request only if it has not been sent yet.
    #[track_caller]
    pub fn ask<R>(
        &self,
        request: impl FnOnce(Writer<R>) -> T,
    ) -> impl Future<Output = Result<R, Error>> {
        let (slot, reply) = self.outlet.reply_slot();
        async move {
            self.reserve().await?.send(request(slot))?;
            reply.await
        }
    }

    /// Joins `rest` onto the end of this stream, as [`Sender::append`](crate::Sender::append) does.
    /// Its messages are subject to its own bound, if it has one.
    #[track_caller]
    pub fn append(self, rest: Receiver<T>)
    where
        T: Send + 'static,
    {
        if let Some(rest) = self.outlet.append(rest) {
            spawn(pump_rest(rest, self.outlet.fork(), self));
        }
    }

    /// Ends the stream with a stated reason, which [`Receiver::recv`] gives after the last message.
    pub fn fail(self, reason: impl Into<Reason>) {
        self.outlet.fail(Error::new(reason));
    }

    /// Whether the receiver was closed or dropped.
    pub fn is_closed(&self) -> bool {
        self.outlet.is_closed()
    }

    /// Waits until the receiver is closed or dropped. Dropping this future has no effect.
    pub async fn closed(&self) {
        self.outlet.closed().await;
    }

    /// Declares an end of this stream to be outside, as [`Sender::outside`](crate::Sender::outside)
    /// does.
    #[must_use = "dropping the sender ends its stream"]
    pub fn outside(self) -> Self {
        self.outlet.channel.declare_outside();
        self
    }
}

impl<T> Sink<T> for BoundedSender<T> {
    type Error = SendError<T>;

    /// Never fails: on a closed stream it is `start_send` that does, and gives the message back.
    fn poll_ready(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        let this = self.get_mut();
        this.used_as_sink = true;
        ready!(this.sink_claim.get_mut().poll(&this.outlet.channel, cx));
        Poll::Ready(Ok(()))
    }

    fn start_send(self: Pin<&mut Self>, message: T) -> Result<(), Self::Error> {
        let this = self.get_mut();
        this.sink_claim
            .get_mut()
            .send(&this.outlet.channel, message)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        Poll::Ready(Ok(()))
    }

    fn poll_close(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        let this = self.get_mut();
        this.sink_claim.get_mut().withdraw(&this.outlet.channel);
        this.outlet.disconnect();
        Poll::Ready(Ok(()))
    }
}

impl<T> Drop for BoundedSender<T> {
    fn drop(&mut self) {
        self.sink_claim.get_mut().withdraw(&self.outlet.channel);
    }
}

impl<T> fmt::Debug for BoundedSender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoundedSender").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Permit<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Permit").finish_non_exhaustive()
    }
}
