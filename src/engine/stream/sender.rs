//! The sending ends of streams with one writer: unbounded, bounded or demand-driven.

use derive_where::derive_where;

use super::channel::{Channel, Kind};
use super::{Receiver, outlet::Outlet};
use crate::engine::{SendError, Var, Writer};

/// Makes a stream with no bound, as in KL1: sending never waits.
///
/// ```
/// use futures::StreamExt;
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let (numbers, received) = klique::stream();
/// numbers.send(1)?;
/// numbers.send(2)?;
/// drop(numbers);
/// assert_eq!(received.collect::<Vec<_>>().await, [1, 2]);
/// # Ok(()) }
/// ```
#[track_caller]
pub fn stream<T>() -> (Sender<T>, Receiver<T>) {
    Outlet::open(Kind::Stream, None, Sender)
}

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
    Outlet::open(Kind::Stream, Some(capacity), BoundedSender)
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
#[derive_where(Debug)]
pub struct BoundedSender<T>(#[derive_where(skip)] pub(super) Outlet<T>);

/// The sending end of an unbounded stream. Dropping it ends the stream.
///
/// As a [`Sink`](futures::Sink) it makes a busy producer yield now and then, so that a consumer on the same node
/// keeps up. [`send`](Self::send) never yields.
///
/// A stream has one writer. For several, use a [`merger`](crate::merger) or an
/// [`address`](crate::address).
///
/// ```compile_fail,E0599
/// let (sender, _receiver) = klique::stream::<u32>();
/// let second = sender.clone();
/// ```
#[derive_where(Debug)]
pub struct Sender<T>(#[derive_where(skip)] pub(super) Outlet<T>);

impl<T: Send + 'static> Sender<T> {
    /// Sends a message, or gives it back if the receiver was closed or dropped.
    #[inline(always)]
    pub fn send(&self, message: T) -> Result<(), SendError<T>> {
        Channel::accept(self.0.channel.state.lock(), message).map(drop)
    }

    /// Sends the message that `request` builds around a reply slot, and returns the reply.
    ///
    /// The message is sent at once, so many requests can be under way before any reply is awaited.
    /// Dropping the reply does not withdraw the request.
    #[inline]
    #[track_caller]
    pub fn ask<R>(&self, request: impl FnOnce(Writer<R>) -> T) -> Var<R> {
        let (slot, reply) = self.0.reply_slot();
        reply.unless_refused(self.send(request(slot)))
    }
}

sender_methods!(Sender, false);
sender_methods!(BoundedSender, true);
producer_methods!(Sender);
producer_methods!(BoundedSender);
bounded_methods!(BoundedSender);
