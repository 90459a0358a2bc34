//! The receiving end of a stream.

use std::collections::VecDeque;
use std::fmt;
use std::future::poll_fn;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Waker, ready};

use futures::Stream;

use super::channel::Channel;
use super::entrance::{Close, Entrance};
use crate::engine::kernel::{context, waker};
use crate::engine::{Error, WaitKind};

/// The receiving end of a stream, bounded or not: an ordinary [`Stream`].
///
/// A receive that is given up, as in a `select!`, consumes nothing. Dropping the receiver drops
/// the unread messages, which fails their reply slots, and makes later sends fail.
pub struct Receiver<T> {
    /// Messages already taken from the channel. A bounded stream gives one at a time, to keep its
    /// count exact, so this is empty between receives.
    batch: VecDeque<T>,
    pub(super) channel: Arc<Channel<T>>,
}

/// What the receiver found under the lock.
enum Found {
    Messages,
    Nothing,
    End,
}

/// Wakers that the receiver brings out of the lock.
#[derive(Default)]
struct Wakers {
    /// A sender to wake, for room or for demand.
    sender: Option<Waker>,
    replaced: Option<Waker>,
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
        let entrance = Entrance::new();
        let closer: Weak<Entrance<T>> = Arc::downgrade(&entrance);
        entrance.move_to(&self.channel);
        closer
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
        if self.batch.is_empty() && !ready!(self.poll_fill(cx, Intent::Inspect)) {
            return Poll::Ready(None);
        }
        let verdict = catch_unwind(AssertUnwindSafe(|| self.batch.front().is_some_and(test)));
        let passed = matches!(verdict, Ok(true));
        let sender = self.channel.state.with(|state| {
            let room = state.room.as_mut()?;
            if passed {
                return room.consume();
            }
            state.backlog.put_back(self.batch.pop_front()?);
            None
        });
        waker::wake(sender);
        // A guard's panic goes on only now that the count of places is right again.
        let passed = verdict.unwrap_or_else(|panic| resume_unwind(panic));
        Poll::Ready(self.batch.pop_front_if(|_| passed))
    }

    #[inline(never)]
    fn poll_refill(&mut self, cx: &mut Context<'_>) -> Poll<bool> {
        context::cooperate(cx, |cx| self.poll_fill(cx, Intent::Consume))
    }

    /// Fills the empty batch. Gives `false` at the end of the stream.
    #[inline(always)]
    fn poll_fill(&mut self, cx: &mut Context<'_>, intent: Intent) -> Poll<bool> {
        loop {
            let mut wakers = Wakers::default();
            let found = self.look(cx.waker(), intent, &mut wakers);
            waker::wake(wakers.sender);
            match found {
                Found::Messages => {
                    context::burn_fuel(self.batch.len() as u32 - 1);
                    return Poll::Ready(true);
                }
                Found::Nothing => return Poll::Pending,
                Found::End if !self.go_on_with_rest() => return Poll::Ready(false),
                Found::End if !self.batch.is_empty() => return Poll::Ready(true),
                Found::End => {}
            }
        }
    }

    #[inline(always)]
    fn look(&mut self, waker: &Waker, intent: Intent, wakers: &mut Wakers) -> Found {
        let Self { batch, channel } = self;
        channel.state.with(|state| {
            if state.backlog.is_empty() {
                let leased = channel.stage.is_leased() && !channel.reclaim(state);
                if state.backlog.is_empty() {
                    if !leased && state.is_over() {
                        return Found::End;
                    }
                    wakers.replaced =
                        channel.set_reader(state, channel.park(waker, WaitKind::Message));
                    wakers.sender = state.room.as_mut().and_then(|room| room.demand());
                    return Found::Nothing;
                }
            }
            if let Some(room) = &mut state.room {
                state.backlog.take_one(batch);
                if intent == Intent::Consume {
                    wakers.sender = room.consume();
                }
            } else {
                state.backlog.take_batch(batch);
                if batch.len() == 1 {
                    channel.park_early(state, waker);
                }
            }
            Found::Messages
        })
    }

    /// Becomes the stream that was joined onto this one, if there is one.
    #[cold]
    fn go_on_with_rest(&mut self) -> bool {
        let (rest, closed) = self
            .channel
            .state
            .with(|state| (state.rest.take(), state.closed));
        let Some(rest) = rest else { return false };
        let entrances = self
            .channel
            .state
            .with(|state| mem::take(&mut state.entrances));
        *self = *rest;
        entrances
            .into_iter()
            .for_each(|entrance| entrance.move_to(&self.channel));
        if closed {
            self.close();
        }
        true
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

impl<T> Stream for Receiver<T> {
    type Item = T;

    #[inline(always)]
    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<T>> {
        if self.batch.is_empty() {
            if self.channel.is_parked(cx.waker()) {
                return Poll::Pending;
            }
            ready!(self.poll_refill(cx));
        }
        Poll::Ready(self.batch.pop_front())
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
