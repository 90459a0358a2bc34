//! The sending end of an unbounded stream.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use futures::Sink;

use super::Receiver;
use super::channel::{Channel, Kind, OUTSIDE};
use super::merger::pump;
use super::send_half::SendHalf;
use crate::engine::error::Reason;
use crate::engine::kernel::coop;
use crate::engine::kernel::fuel::QUANTUM;
use crate::engine::{Error, SendError, Var, Writer, spawn};

/// What a message costs a producer that is more than a quantum ahead. A receiver that does more
/// for each message than its sender can then still catch up.
const FUEL_WHEN_AHEAD: u32 = 16;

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
    let (half, receiver) = SendHalf::open(Kind::Stream, None);
    (Sender { half }, receiver)
}

/// The sending end of an unbounded stream. Dropping it ends the stream.
///
/// As a [`Sink`] it makes a busy producer yield now and then, so that a consumer on the same node
/// keeps up. [`send`](Self::send) never yields.
///
/// A stream has one writer. For several, use a [`merger`](crate::merger) or an
/// [`address`](crate::address).
///
/// ```compile_fail,E0599
/// let (sender, _receiver) = klique::stream::<u32>();
/// let second = sender.clone();
/// ```
pub struct Sender<T> {
    pub(super) half: SendHalf<T>,
}

impl<T: Send + 'static> Sender<T> {
    /// Sends a message, or gives it back if the receiver was closed or dropped.
    #[inline(always)]
    pub fn send(&self, message: T) -> Result<(), SendError<T>> {
        Channel::accept(self.half.channel.state.lock(), message).map(drop)
    }

    /// Sends the message that `request` builds around a reply slot, and returns the reply.
    ///
    /// The message is sent at once, so many requests can be under way before any reply is awaited.
    /// Dropping the reply does not withdraw the request.
    #[inline]
    #[track_caller]
    pub fn ask<R>(&self, request: impl FnOnce(Writer<R>) -> T) -> Var<R> {
        let (slot, reply) = self.half.reply_slot();
        reply.unless_refused(self.send(request(slot)))
    }

    /// Joins `rest` onto the end of this stream: the receiver goes on with its messages. No goal is
    /// needed to pass them on, unless this is the input of a merger.
    ///
    /// # Panics
    /// For the input of a merger, outside a tokio runtime.
    #[track_caller]
    pub fn append(self, rest: Receiver<T>) {
        if let Some(rest) = self.half.append(rest) {
            spawn(pump(rest, self.half.fork(), self));
        }
    }
}

impl<T> Sender<T> {
    /// Ends the stream with a stated reason, which [`Receiver::recv`] gives after the last message.
    pub fn fail(self, reason: impl Into<Reason>) {
        self.half.fail(&Error::new(reason).relayed());
    }

    /// Whether the receiver was closed or dropped.
    pub fn is_closed(&self) -> bool {
        self.half.is_closed()
    }

    /// Waits until the receiver is closed or dropped. Dropping this future has no effect.
    pub async fn closed(&self) {
        self.half.channel.over().await;
    }

    /// Declares that an end of this stream is outside any [closed scope](crate::closed_scope). A
    /// goal that waits on the stream, or for a reply [asked](Self::ask) through it, is then never
    /// taken to be deadlocked.
    #[must_use = "dropping the sender ends its stream"]
    pub fn outside(self) -> Self {
        self.half.channel.declare(OUTSIDE);
        self
    }
}

impl<T: Send + 'static> Sink<T> for Sender<T> {
    type Error = SendError<T>;

    #[inline]
    fn poll_ready(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        coop::poll_write(cx.waker()).map(Ok)
    }

    #[inline]
    fn start_send(self: Pin<&mut Self>, message: T) -> Result<(), Self::Error> {
        let unread = Channel::accept(self.half.channel.state.lock(), message)?;
        coop::spend(if unread > QUANTUM as usize {
            FUEL_WHEN_AHEAD
        } else {
            1
        });
        Ok(())
    }

    #[inline]
    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        Poll::Ready(Ok(()))
    }

    fn poll_close(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.half.disconnect();
        Poll::Ready(Ok(()))
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.half.pass_on_cause();
    }
}

impl<T> fmt::Debug for Sender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sender").finish_non_exhaustive()
    }
}
