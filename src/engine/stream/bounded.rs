//! The sending end of a bounded or demand-driven stream.

use std::fmt;
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures::Sink;

use super::Receiver;
use super::channel::OUTSIDE;
use super::merger::pump;
use super::permit::{Claim, Permit};
use super::send_half::SendHalf;
use crate::engine::error::Reason;
use crate::engine::kernel::sync::Mutex;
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
    let (half, receiver) = SendHalf::open(capacity);
    (BoundedSender::new(half), receiver)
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
    pub(super) half: SendHalf<T>,
    /// The place that `Sink::poll_ready` waits for or holds. If that send is given up, the next of
    /// any kind takes the claim over, or it could wait behind itself.
    sink_claim: Mutex<Claim>,
    used_as_sink: bool,
}

impl<T> BoundedSender<T> {
    pub(super) fn new(half: SendHalf<T>) -> Self {
        Self {
            half,
            sink_claim: Mutex::default(),
            used_as_sink: false,
        }
    }

    /// A permit that has yet to be granted, unless it takes over one from the sink.
    #[inline]
    fn apply(&self) -> Permit<'_, T> {
        let claim = if self.used_as_sink {
            self.take_sink_claim()
        } else {
            Claim::None
        };
        Permit::new(&self.half.channel, claim, false)
    }

    #[cold]
    fn take_sink_claim(&self) -> Claim {
        mem::take(&mut *self.sink_claim.lock())
    }

    fn sink_permit(&mut self) -> Permit<'_, T> {
        let claim = mem::take(self.sink_claim.get_mut());
        Permit::new(&self.half.channel, claim, false)
    }

    /// Waits for room and sends a message, or gives it back if the receiver was closed or dropped.
    ///
    /// Dropping this future drops the message unsent. Where that matters, as in a `select!`,
    /// [`reserve`](Self::reserve) first.
    #[inline]
    pub async fn send(&self, message: T) -> Result<(), SendError<T>> {
        let sent = match self.used_as_sink {
            true => Err(message),
            false => self.half.channel.send_if_owner(message),
        };
        let Err(message) = sent else { return Ok(()) };
        self.apply().sending(message).await
    }

    /// [`send`](Self::send) for a plain thread, which it blocks.
    pub fn blocking_send(&self, message: T) -> Result<(), SendError<T>> {
        blocking::wait(self.send(message))
    }

    /// Sends a message if there is room now, and otherwise gives it back.
    pub fn try_send(&self, message: T) -> Result<(), TrySendError<T>> {
        self.apply().try_send(message)
    }

    /// Waits for room for one message. Dropping this future loses only the turn in the line.
    pub async fn reserve(&self) -> Result<Permit<'_, T>, SendError<()>> {
        self.apply().granted().await
    }

    /// Waits for room, sends the message that `request` builds around a reply slot, and waits for
    /// the reply. Dropping this future withdraws the request only if it has not been sent yet.
    #[track_caller]
    pub fn ask<R>(
        &self,
        request: impl FnOnce(Writer<R>) -> T,
    ) -> impl Future<Output = Result<R, Error>> {
        let slot = self.half.reply_slot();
        async move { self.apply().ask(slot, request).await }
    }

    /// Joins `rest` onto the end of this stream, as [`Sender::append`](crate::Sender::append) does.
    /// Its messages are subject to its own bound, if it has one.
    #[track_caller]
    pub fn append(self, rest: Receiver<T>)
    where
        T: Send + 'static,
    {
        if let Some(rest) = self.half.append(rest) {
            spawn(pump(rest, self.half.fork(), self));
        }
    }

    /// Ends the stream with a stated reason, as [`Sender::fail`](crate::Sender::fail) does.
    pub fn fail(self, reason: impl Into<Reason>) {
        self.half.fail(Error::new(reason));
    }

    /// Whether the receiver was closed or dropped.
    pub fn is_closed(&self) -> bool {
        self.half.is_closed()
    }

    /// Waits until the receiver is closed or dropped. Dropping this future has no effect.
    pub async fn closed(&self) {
        self.half.channel.over().await;
    }

    /// Declares an end of this stream to be outside, as [`Sender::outside`](crate::Sender::outside)
    /// does.
    #[must_use = "dropping the sender ends its stream"]
    pub fn outside(self) -> Self {
        self.half.channel.declare(OUTSIDE);
        self
    }
}

impl<T> Sink<T> for BoundedSender<T> {
    type Error = SendError<T>;

    /// Never fails: on a closed stream it is `start_send` that does, and gives the message back.
    fn poll_ready(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        let this = self.get_mut();
        this.used_as_sink = true;
        ready!(
            this.sink_claim
                .get_mut()
                .poll(&this.half.channel, cx.waker())
        );
        Poll::Ready(Ok(()))
    }

    fn start_send(self: Pin<&mut Self>, message: T) -> Result<(), Self::Error> {
        self.get_mut().sink_permit().send(message)
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        Poll::Ready(Ok(()))
    }

    fn poll_close(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        let this = self.get_mut();
        drop(this.sink_permit());
        this.half.disconnect();
        Poll::Ready(Ok(()))
    }
}

impl<T> Drop for BoundedSender<T> {
    fn drop(&mut self) {
        drop(self.sink_permit());
        self.half.pass_on_cause();
    }
}

impl<T> fmt::Debug for BoundedSender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BoundedSender").finish_non_exhaustive()
    }
}
