//! The receiving end of a stream.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use derive_where::derive_where;
use futures::Stream;

use super::channel::{Channel, OUTSIDE};
use super::reading::Held;
use crate::engine::{Error, TryRecvError, kernel::coop};

/// The receiving end of a stream, bounded or not: an ordinary [`Stream`].
///
/// A receive that is given up, as in a `select!`, consumes nothing. Dropping the receiver drops
/// the unread messages, which fails their reply slots, and makes later sends fail.
#[derive_where(Debug)]
#[derive_where(skip_inner)]
pub struct Receiver<T> {
    pub(super) channel: Arc<Channel<T>>,
    pub(super) hold: Option<Box<Held<T>>>,
    /// The goal is in the span of the last message.
    pub(super) in_span: bool,
    /// That, or it holds a peeked message or a batch's buffer. The next receive has to see to it.
    pub(super) has_leftovers: bool,
    /// It feeds a shared stream, whose messages take no spans along.
    pub(super) is_shared: bool,
    /// Its reader serves clients, as that of an address does.
    pub(in crate::engine) is_entrance: bool,
    pub(super) terminated: bool,
}

impl<T> Receiver<T> {
    pub(super) fn new(channel: Arc<Channel<T>>) -> Self {
        Self {
            channel,
            hold: None,
            in_span: false,
            has_leftovers: false,
            is_shared: false,
            is_entrance: false,
            terminated: false,
        }
    }

    /// The next message, or `None` at the end of the stream. Unlike [`Stream`]'s `next`, it tells a
    /// clean end from a sender that panicked, was aborted or [failed](crate::Sender::fail).
    ///
    /// Dropping this future consumes nothing.
    pub fn recv(&mut self) -> impl Future<Output = Result<Option<T>, Error>> {
        let leave = |(this, turn): (&mut Self, Option<_>)| _ = turn.map(|it| this.leave_turn(it));
        let mut turn = scopeguard::guard((self, None), leave);
        poll_fn(move |cx| {
            let (this, turn) = &mut *turn;
            match ready!(this.poll_message(cx.waker(), Some(turn))) {
                None => (this.poll_failure(cx.waker())).map(|it| it.map_or(Ok(None), Err)),
                message => Poll::Ready(Ok(message)),
            }
        })
    }

    /// The next message, if there is one now. In an [`on_demand`](crate::on_demand) stream, finding
    /// none asks for one.
    pub fn try_recv(&mut self) -> Result<T, TryRecvError> {
        let failure = match self.fetch::<false>(Waker::noop(), None) {
            Poll::Ready(Some(message)) => return Ok(message),
            Poll::Ready(None) => self.poll_failure(Waker::noop()),
            Poll::Pending => Poll::Pending,
        };
        Err(match failure {
            Poll::Ready(failure) => failure.map_or(TryRecvError::Ended, TryRecvError::Failed),
            Poll::Pending => TryRecvError::Empty,
        })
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
        poll_fn(|cx| coop::read(cx.waker(), || self.poll_front(cx.waker(), None))).await;
        self.front()
    }

    /// Another receiver of the same queue, for one more worker. Each message goes to one of them:
    /// with [`recv`](Self::recv), to the one that has waited longest. All that wait in any other way
    /// are woken for each message, so a pool of many should use `recv`.
    ///
    /// The queue stays open until the last is dropped, and closing any closes it for all. A message
    /// that one has [peeked](Self::peek) at is its own until it is dropped.
    ///
    /// ```
    /// use futures::StreamExt;
    /// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
    /// let (jobs, mut queue) = klique::address(64);
    /// let workers = [queue.fork(), queue].map(|queue| klique::spawn(queue.count()));
    /// for job in 0..10 {
    ///     jobs.send(job).await?;
    /// }
    /// drop(jobs);
    /// let [one, other] = workers;
    /// assert_eq!(one.await? + other.await?, 10);
    /// # Ok(()) }
    /// ```
    #[must_use = "a fork that is dropped reads nothing"]
    pub fn fork(&mut self) -> Self {
        self.give_back();
        let mut fork = Self::another(self.channel.clone());
        fork.is_entrance = self.is_entrance;
        fork
    }

    /// The number of unread messages, apart from those of a stream that is
    /// [joined on](crate::Sender::append) and not reached yet.
    pub fn len(&self) -> usize {
        self.channel.len() + self.batch_len()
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

    pub(in crate::engine) fn poll_failure(&mut self, waker: &Waker) -> Poll<Option<Error>> {
        self.channel.poll_failure(waker)
    }
}

impl<T> Stream for Receiver<T> {
    type Item = T;

    #[inline(always)]
    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<T>> {
        self.poll_message(cx.waker(), None)
    }
}

impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        #[cfg(feature = "test-util")]
        if self.channel.kind == super::channel::Kind::Inbox {
            crate::engine::explore::before_dropping_inbox(|| !self.channel.state.lock().is_over());
        }
        // A loop, so that a long chain of joined streams cannot overflow the stack.
        let mut rest = self.abandon();
        while let Some(next) = rest {
            let mut state = next.channel.state.lock();
            let extras = state.extras.as_mut().filter(|it| it.forks == 0);
            rest = extras.and_then(|it| it.rest.take());
        }
    }
}

receiver_methods!(Receiver,);
