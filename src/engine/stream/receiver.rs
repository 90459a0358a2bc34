//! The receiving end of a stream.

use std::fmt;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Waker, ready};

use futures::stream::{FusedStream, Stream, StreamExt};

use super::channel::{CLOSABLE_OUTSIDE, Channel, INBOX, OUTSIDE};
use super::entrance::{Close, Entrance};
use super::reading::{Ahead, Counting};
use crate::engine::kernel::batch::Batch;
use crate::engine::kernel::goal_id::GoalId;
use crate::engine::kernel::{coop, fuel, waker, watch};
use crate::engine::{Error, TryRecvError, blocking};

/// The receiving end of a stream, bounded or not: an ordinary [`Stream`].
///
/// A receive that is given up, as in a `select!`, consumes nothing. Dropping the receiver drops
/// the unread messages, which fails their reply slots, and makes later sends fail.
pub struct Receiver<T> {
    /// Messages already fetched from the channel. They are released as they are charged for.
    pub(super) batch: Batch<T>,
    pub(super) channel: Arc<Channel<T>>,
    pub(super) ahead: Option<Box<Ahead<T>>>,
    pub(super) counting: Counting,
    /// Whether this node had the lock's bias when it fetched the batch.
    pub(super) biased: bool,
    terminated: bool,
}

impl<T> Receiver<T> {
    pub(super) fn new(channel: Arc<Channel<T>>, counting: Counting) -> Self {
        Self {
            batch: Batch::new(Vec::new()),
            channel,
            ahead: None,
            counting,
            biased: false,
            terminated: false,
        }
    }

    /// The next message, or `None` at the end of the stream. Unlike [`Stream`]'s `next`, it tells a
    /// clean end from a sender that panicked, was aborted or [failed](crate::Sender::fail).
    ///
    /// Dropping this future consumes nothing.
    pub async fn recv(&mut self) -> Result<Option<T>, Error> {
        match self.next().await {
            Some(message) => Ok(Some(message)),
            None => self.ending().await.map(|()| None),
        }
    }

    /// The next message, if there is one now. In an [`on_demand`](crate::on_demand) stream, finding
    /// none asks for one.
    pub fn try_recv(&mut self) -> Result<T, TryRecvError> {
        match self.poll_front(None) {
            Poll::Ready(true) => self.take_front().ok_or(TryRecvError::Empty),
            Poll::Ready(false) => match self.poll_failure(Waker::noop()) {
                Poll::Ready(failure) => {
                    Err(failure.map_or(TryRecvError::Ended, TryRecvError::Failed))
                }
                Poll::Pending => Err(TryRecvError::Empty),
            },
            Poll::Pending => Err(TryRecvError::Empty),
        }
    }

    /// Waits for a message, then adds it and those queued behind it to `buffer`, `limit` at most.
    /// Gives their number, which is zero only if `limit` is, or at a clean end of the stream.
    ///
    /// Dropping this future consumes nothing.
    pub async fn recv_many(&mut self, buffer: &mut Vec<T>, limit: usize) -> Result<usize, Error> {
        if limit == 0 {
            return Ok(0);
        }
        let before = buffer.len();
        buffer.extend(self.recv().await?);
        buffer.extend(std::iter::from_fn(|| self.take_queued()).take(limit - 1));
        Ok(buffer.len() - before)
    }

    /// Waits for the next message and shows it, or gives `None` at the end of the stream. It stays
    /// the next, and keeps its place in a bounded stream, unless an urgent one overtakes it.
    pub async fn peek(&mut self) -> Option<&T> {
        poll_fn(|cx| coop::read(cx, |cx| self.poll_front(Some(cx.waker())))).await;
        self.front()
    }

    /// [`recv`](Self::recv) for a plain thread, which it blocks.
    pub fn blocking_recv(&mut self) -> Result<Option<T>, Error> {
        blocking::wait(self.recv())
    }

    /// The number of unread messages, apart from those of a stream that is
    /// [joined on](crate::Sender::append) and not reached yet.
    pub fn len(&self) -> usize {
        let peeked = self.ahead.as_ref().is_some_and(|it| it.urgent.is_some());
        self.channel.unfetched() + self.batch.len() + usize::from(peeked)
    }

    /// Whether [`len`](Self::len) is zero.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Refuses further messages. Those already sent are still received, and then the stream ends.
    pub fn close(&self) {
        self.channel.close();
    }

    /// Declares an end of this stream to be outside, as [`Sender::outside`](crate::Sender::outside)
    /// does.
    #[must_use = "dropping the receiver closes its stream"]
    pub fn outside(self) -> Self {
        self.channel.declare(OUTSIDE);
        self
    }

    /// A message that is there already. It makes no demand for one that is not.
    #[inline]
    pub(super) fn take_queued(&mut self) -> Option<T> {
        self.take_regular().or_else(|| {
            let found = !self.is_empty() && self.poll_front(None) == Poll::Ready(true);
            found.then(|| self.take_front())?
        })
    }

    /// Whether the stream, which must have ended, did so cleanly.
    pub(in crate::engine) async fn ending(&mut self) -> Result<(), Error> {
        let failure = poll_fn(move |cx| Self::poll_failure(self, cx.waker())).await;
        failure.map_or(Ok(()), Err)
    }

    pub(in crate::engine) fn poll_failure(&mut self, waker: &Waker) -> Poll<Option<Error>> {
        self.channel.poll_failure(waker)
    }

    /// Says that the senders are clients, so that one of several cannot fail the stream by dying.
    pub(in crate::engine) fn mark_as_inbox(&self) {
        self.channel.mark(INBOX);
    }

    pub(in crate::engine) fn mark_as_closable_outside(&self) {
        self.channel.declare(CLOSABLE_OUTSIDE);
    }

    pub(in crate::engine) fn closer(&self) -> Weak<dyn Close>
    where
        T: Send + 'static,
    {
        let entrance = Entrance::new();
        let closer: Weak<Entrance<T>> = Arc::downgrade(&entrance);
        entrance.move_to(&self.channel);
        closer
    }

    #[inline(never)]
    fn poll_next_slowly(&mut self, waker: &Waker) -> Poll<Option<T>> {
        let Some(goal) = waker::goal_of(waker).filter(|_| !watch::is_on()) else {
            return self.poll_next_in_general(waker);
        };
        if self.is_parked(goal) {
            return Poll::Pending;
        }
        // With no call on this path, no registers are saved for it.
        if let (true, left @ 2..) = (self.batch.is_empty(), fuel::left())
            && let Some(mut state) = self.channel.state.lock_if_owner()
            && let Some(message) = self.take_only(&mut state, goal)
        {
            fuel::set(left - 1);
            return Poll::Ready(Some(message));
        }
        self.poll_next_by_mutex(waker, goal)
    }

    #[inline(never)]
    fn poll_next_by_mutex(&mut self, waker: &Waker, goal: GoalId) -> Poll<Option<T>> {
        if self.batch.is_empty() && coop::has_fuel() {
            let only = self.take_only(&mut self.channel.state.lock(), goal);
            if only.is_some() {
                coop::spend(1);
                return Poll::Ready(only);
            }
        }
        self.poll_next_in_general(waker)
    }

    #[inline(never)]
    fn poll_next_in_general(&mut self, waker: &Waker) -> Poll<Option<T>> {
        ready!(coop::poll_read(waker));
        self.terminated = !ready!(self.poll_front(Some(waker)));
        coop::spend(1);
        Poll::Ready(self.take_front())
    }
}

impl<T> Stream for Receiver<T> {
    type Item = T;

    #[inline(always)]
    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<T>> {
        if coop::has_fuel()
            && let Some(message) = self.take_regular()
        {
            return Poll::Ready(Some(message));
        }
        self.poll_next_slowly(cx.waker())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.batch.len(), None)
    }
}

impl<T> FusedStream for Receiver<T> {
    fn is_terminated(&self) -> bool {
        self.terminated
    }
}

impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        // A loop, so that a long chain of joined streams cannot overflow the stack.
        let mut rest = self.abandon();
        while let Some(mut next) = rest {
            rest = next.abandon();
        }
    }
}

impl<T> Unpin for Receiver<T> {}

impl<T> fmt::Debug for Receiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver").finish_non_exhaustive()
    }
}
