//! The receiving end of a stream.

use std::collections::VecDeque;
use std::fmt;
use std::future::poll_fn;
use std::mem;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Waker, ready};

use futures::Stream;

use super::channel::{Channel, Close, State};
use crate::engine::kernel::context;
use crate::engine::{Error, WaitKind};

/// The receiving end of a stream, bounded or not: an ordinary [`Stream`].
///
/// A receive that is given up, as in a `select!`, consumes nothing. Dropping the receiver drops
/// the unread messages, which fails their reply slots, and makes later sends fail.
pub struct Receiver<T> {
    /// Messages already taken from the channel. A bounded stream gives one at a time, to keep its
    /// count exact, and so leaves this empty.
    batch: VecDeque<T>,
    channel: Arc<Channel<T>>,
}

/// What the receiver found under the lock, to be acted on once that is released.
enum Found<T> {
    Batch,
    /// A message of a bounded stream, and a sender to wake for the place it leaves.
    One(T, Option<Waker>),
    /// Also the waker that was replaced, and a sender to wake for the demand.
    Nothing(Option<Waker>, Option<Waker>),
    Rest(Box<Receiver<T>>, bool),
    End,
}

/// Whether a message that is taken from a bounded stream frees its place at once.
#[derive(Clone, Copy, PartialEq)]
enum Intent {
    Consume,
    Inspect,
}

impl<T> Receiver<T> {
    pub(super) fn new(channel: Arc<Channel<T>>) -> Self {
        Self {
            batch: VecDeque::new(),
            channel,
        }
    }

    /// The next message, or `None` at the end of the stream. Unlike [`Stream`]'s `next`, it tells a
    /// clean end from a sender that panicked, was aborted or [failed](crate::Sender::fail).
    ///
    /// Dropping this future consumes nothing.
    pub async fn recv(&mut self) -> Result<Option<T>, Error> {
        match poll_fn(|cx| Pin::new(&mut *self).poll_next(cx)).await {
            Some(message) => Ok(Some(message)),
            None => self.failure().map_or(Ok(None), Err),
        }
    }

    /// Refuses further messages. Those already sent are still received, and then the stream ends.
    pub fn close(&self) {
        self.channel.close();
    }

    /// Declares an end of this stream to be outside, as [`Sender::outside`](crate::Sender::outside)
    /// does.
    #[must_use = "dropping the receiver closes its stream"]
    pub fn outside(self) -> Self {
        self.channel.declare_outside();
        self
    }

    pub(in crate::engine) fn failure(&self) -> Option<Error> {
        self.channel.state.with(|state| state.failure.clone())
    }

    pub(in crate::engine) fn closer(&self) -> Weak<dyn Close>
    where
        T: Send + 'static,
    {
        Arc::downgrade(&self.channel) as Weak<Channel<T>>
    }

    pub(super) fn capacity(&self) -> Option<usize> {
        self.channel
            .state
            .with(|state| state.room.as_ref().map(|room| room.capacity))
    }

    pub(super) fn park(&self, waker: &Waker) -> Waker {
        self.channel.park(waker, WaitKind::Message)
    }

    /// Takes the next message only if it passes `test`. Gives `None` if it fails or there is none.
    pub(in crate::engine) fn poll_next_if(
        &mut self,
        cx: &mut Context<'_>,
        test: impl FnOnce(&T) -> bool,
    ) -> Poll<Option<T>> {
        let next = match self.batch.pop_front() {
            Some(message) => Some(message),
            None => ready!(self.poll_channel(cx, Intent::Inspect)),
        };
        let Some(message) = next else {
            return Poll::Ready(None);
        };
        // Held by the receiver during the test, so that a panic there loses nothing.
        self.batch.push_front(message);
        let passed = self.batch.front().is_some_and(test);
        let mut message = self.batch.pop_front();
        let sender = self.channel.state.with(|state| match &mut state.room {
            Some(room) if passed => room.consume(),
            Some(_) => {
                state.backlog.put_back(message.take()?);
                None
            }
            None => None,
        });
        sender.into_iter().for_each(Waker::wake);
        if let Some(rejected) = message.take_if(|_| !passed) {
            self.batch.push_front(rejected);
        }
        Poll::Ready(message)
    }

    #[inline(never)]
    fn poll_refill(&mut self, cx: &mut Context<'_>) -> Poll<Option<T>> {
        context::cooperate(cx, |cx| self.poll_channel(cx, Intent::Consume))
    }

    #[inline(always)]
    fn poll_channel(&mut self, cx: &mut Context<'_>, intent: Intent) -> Poll<Option<T>> {
        loop {
            let Self { batch, channel } = self;
            match channel
                .state
                .with(|state| look(channel, state, batch, cx.waker(), intent))
            {
                Found::Batch => context::burn_fuel(batch.len() as u32 - 1),
                Found::One(message, sender) => {
                    sender.into_iter().for_each(Waker::wake);
                    return Poll::Ready(Some(message));
                }
                Found::Nothing(_stale, sender) => {
                    sender.into_iter().for_each(Waker::wake);
                    return Poll::Pending;
                }
                Found::Rest(rest, closed) => self.go_on_with(*rest, closed),
                Found::End => return Poll::Ready(None),
            }
            if let Some(message) = self.batch.pop_front() {
                return Poll::Ready(Some(message));
            }
        }
    }

    #[cold]
    fn go_on_with(&mut self, rest: Self, closed: bool) {
        *self = rest;
        if closed {
            self.close();
        }
    }

    /// Drops the unread messages, and returns the stream that was to follow.
    fn abandon(&mut self) -> Option<Box<Self>> {
        let (_unread, rest) = self.channel.update(|state| {
            (state.closed, state.gone) = (true, true);
            (mem::take(&mut state.backlog), state.rest.take())
        });
        rest
    }
}

#[inline]
fn look<T>(
    channel: &Channel<T>,
    state: &mut State<T>,
    batch: &mut VecDeque<T>,
    waker: &Waker,
    intent: Intent,
) -> Found<T> {
    let more_staged =
        state.backlog.is_empty() && channel.stage.is_leased() && !channel.reclaim(state);
    if let Some(room) = &mut state.room {
        if let Some(message) = state.backlog.pop() {
            return Found::One(
                message,
                (intent == Intent::Consume)
                    .then(|| room.consume())
                    .flatten(),
            );
        }
    } else if !state.backlog.is_empty() {
        state.backlog.take_batch(batch);
if batch.len() == 1 { channel.park_early(state, waker); }
        return Found::Batch;
    }
    if !more_staged && state.is_over() {
        return state
            .rest
            .take()
            .map_or(Found::End, |rest| Found::Rest(rest, state.closed));
    }
    let stale = channel.set_reader(state, channel.park(waker, WaitKind::Message));
    Found::Nothing(stale, state.room.as_mut().and_then(|room| room.demand()))
}

impl<T> Stream for Receiver<T> {
    type Item = T;

    #[inline(always)]
    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<T>> {
        match self.batch.pop_front() {
            Some(message) => Poll::Ready(Some(message)),
            None if self.channel.is_parked(cx.waker()) => Poll::Pending,
None => self.poll_refill(cx),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.batch.len(), None)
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
