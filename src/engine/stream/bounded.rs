//! The sending end of a bounded or demand-driven stream.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use super::channel::{Kind, OUTSIDE};
use super::merger::pump;
use super::outlet::{Outlet, impl_sink};
use super::send_half::SendHalf;
use super::{Permit, Receiver};
use crate::engine::error::Reason;
use crate::engine::{Error, SendError, TrySendError, Writer, blocking, spawn};

/// Makes a stream that holds at most `capacity` unread messages. A sender that finds it full waits.
/// With a capacity of zero it is [`on_demand`].
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let (numbers, mut received) = klique::bounded(1);
/// numbers.send(1).await?;
/// assert_eq!(numbers.try_send(2), Err(klique::TrySendError::Full(2)));
/// assert_eq!(received.recv().await?, Some(1));
/// # Ok(()) }
/// ```
#[track_caller]
pub fn bounded<T>(capacity: usize) -> (BoundedSender<T>, Receiver<T>) {
    let (half, receiver) = SendHalf::open(Kind::Stream, Some(capacity));
    (BoundedSender(Outlet::new(half)), receiver)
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

/// The sending end of a bounded stream, and a [`Sink`](futures::Sink). Dropping it ends the stream.
///
/// Senders that wait for room get it in the order in which they came.
pub struct BoundedSender<T>(pub(super) Outlet<T>);

impl<T> BoundedSender<T> {
    /// Waits for room and sends a message, or gives it back if the receiver was closed or dropped.
    ///
    /// Dropping this future drops the message unsent. Where that matters, as in a `select!`,
    /// [`reserve`](Self::reserve) first.
    #[inline]
    pub fn send(&self, message: T) -> impl Future<Output = Result<(), SendError<T>>> {
        self.0.send(message)
    }

    /// [`send`](Self::send) for a plain thread, which it blocks.
    ///
    /// # Panics
    /// In async code.
    #[track_caller]
    pub fn blocking_send(&self, message: T) -> Result<(), SendError<T>> {
        blocking::wait("BoundedSender::blocking_send", self.send(message))
    }

    /// Sends a message if there is room now, and otherwise gives it back.
    pub fn try_send(&self, message: T) -> Result<(), TrySendError<T>> {
        self.0.apply().try_send(message)
    }

    /// Waits for room for one message. Dropping this future loses only the turn in the line.
    pub async fn reserve(&self) -> Result<Permit<'_, T>, SendError<()>> {
        self.0.apply().granted().await
    }

    /// Waits for room, sends the message that `request` builds around a reply slot, and waits for
    /// the reply. Dropping this future withdraws the request only if it has not been sent yet.
    #[track_caller]
    pub fn ask<R>(
        &self,
        request: impl FnOnce(Writer<R>) -> T,
    ) -> impl Future<Output = Result<R, Error>> {
        self.0.ask(request)
    }

    /// Joins `rest` onto the end of this stream, as [`Sender::append`](crate::Sender::append) does.
    /// Its messages are subject to its own bound, if it has one.
    #[track_caller]
    pub fn append(self, rest: Receiver<T>)
    where
        T: Send + 'static,
    {
        if let Some(rest) = self.0.half.append(rest) {
            spawn(pump(rest, self.0.half.fork(), self));
        }
    }

    /// Ends the stream with a stated reason, as [`Sender::fail`](crate::Sender::fail) does.
    pub fn fail(self, reason: impl Into<Reason>) {
        self.0.half.fail(&Error::new(reason).relayed());
    }

    /// Whether the receiver was closed or dropped.
    pub fn is_closed(&self) -> bool {
        self.0.half.is_closed()
    }

    /// Waits until the receiver is closed or dropped. Dropping this future has no effect.
    pub async fn closed(&self) {
        self.0.half.channel.over().await;
    }

    /// Declares an end of this stream to be outside, as [`Sender::outside`](crate::Sender::outside)
    /// does.
    #[must_use = "dropping the sender ends its stream"]
    pub fn outside(self) -> Self {
        self.0.half.channel.declare(OUTSIDE);
        self
    }
}

impl_sink!(BoundedSender);

impl<T> Drop for BoundedSender<T> {
    fn drop(&mut self) {
        self.0.half.pass_on_cause();
    }
}

impl<T> fmt::Debug for BoundedSender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoundedSender").finish_non_exhaustive()
    }
}
