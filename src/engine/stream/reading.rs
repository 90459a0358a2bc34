//! How a receiver comes by its next message: from the batch that it has fetched, or else under the
//! stream's lock.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Poll, Waker};

use tracing::Span;

use super::Receiver;
use super::backlog::{BATCH, Backlog};
use super::channel::{Channel, INBOX, State};
use crate::engine::WaitKind;
use crate::engine::kernel::goal_id::GoalId;
use crate::engine::kernel::watch::{self, End, Event};
use crate::engine::kernel::{coop, traced, waker};

/// What senders need to know of the messages that the receiver hands out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counting {
    /// Such a stream has no address, and so no urgent messages and no spans either.
    Nothing,
    /// An address may ask how many are unread.
    Length,
    /// Each frees a place.
    Places,
}

/// What a receiver holds besides its batch, while its stream is irregular.
pub(super) struct Ahead<T> {
    /// An urgent message, which goes before the batch.
    pub urgent: Option<(T, Option<Span>)>,
    /// The span of the batch's next message.
    span: Option<Span>,
    /// The goal is in the span of the last message.
    in_span: bool,
}

impl<T> Receiver<T> {
    /// The next message, if handing it out takes no lock.
    #[inline(always)]
    pub(super) fn take_regular(&mut self) -> Option<T> {
        if self.counting == Counting::Nothing {
            return self.batch.pop();
        }
        if self.channel.irregular.load(Relaxed) {
            return None;
        }
        self.take_from_batch()
    }

    #[inline(always)]
    fn take_from_batch(&mut self) -> Option<T> {
        let message = self.batch.pop()?;
        if self.counting != Counting::Nothing {
            self.count_down();
        }
        Some(message)
    }

    /// Kept apart, so that a receive is small enough to be inlined through `StreamExt::next`.
    #[inline(never)]
    fn count_down(&self) {
        let Channel { fetched, state, .. } = &*self.channel;
        if self.counting == Counting::Length {
            return fetched.set(self.batch.len());
        }
        // Asking for a bias that it does not have would take the senders' cache line from them.
        let sender_waits = match self.biased.then(|| state.lock_if_owner()).flatten() {
            Some(_held) => fetched.take_one_locked(),
            None => fetched.take_one(),
        };
        if sender_waits {
            self.pass_place_on();
        }
    }

    /// Whether the goal is still parked. A stale `true` is harmless: a sender has just taken the
    /// waker, and will wake it.
    #[inline(always)]
    pub(super) fn is_parked(&self, goal: GoalId) -> bool {
        goal.bits() == self.channel.parked_early.load(Relaxed)
    }

    /// A short cut for a stream that has exactly one message, as most inboxes do when they have any.
    /// The batch must be empty.
    ///
    /// The goal is likely to ask for the next before there is one, so it is parked at once. That
    /// saves it the lock, and at worst costs it a spurious poll.
    #[inline(always)]
    pub(super) fn take_only(&self, state: &mut State<T>, goal: GoalId) -> Option<T> {
        if self.channel.irregular.load(Relaxed) || !state.room.is_uncontended() {
            return None;
        }
        let message = state.backlog.take_only()?;
        state.delivered += 1;
        if self.counting == Counting::Places {
            state.room.consume_unfetched();
        }
        if state.reader.is_none() && !state.is_over() {
            state.reader.get_or_insert_with(|| waker::for_goal(goal));
            self.channel.parked_early.store(goal.bits(), Relaxed);
        }
        Some(message)
    }

    #[inline(never)]
    fn pass_place_on(&self) {
        let first = (self.channel.state.lock().room).consume(&self.channel.fetched);
        waker::wake(first);
    }

    /// The message that [`poll_front`](Self::poll_front) has found.
    pub(in crate::engine) fn front(&self) -> Option<&T> {
        let urgent = self.ahead.as_ref().and_then(|ahead| ahead.urgent.as_ref());
        urgent.map(|(message, _)| message).or(self.batch.front())
    }

    /// Consumes the message that [`poll_front`](Self::poll_front) has found.
    #[inline]
    pub(in crate::engine) fn take_front(&mut self) -> Option<T> {
        if self.ahead.is_some() {
            return self.take_irregular();
        }
        self.take_from_batch()
    }

    #[cold]
    fn take_irregular(&mut self) -> Option<T> {
        let ahead = self.ahead.as_mut()?;
        let (urgent, span) = match ahead.urgent.take() {
            Some((message, span)) => (Some(message), span),
            None => (None, ahead.span.take()),
        };
        if span.is_some() {
            ahead.in_span = true;
            traced::serve(span);
        }
        urgent.or_else(|| self.take_from_batch())
    }

    /// Finds the next message, and consumes nothing. Gives `false` at the end of the stream. With no
    /// waker, it is `Pending` without waiting.
    #[inline]
    pub(in crate::engine) fn poll_front(&mut self, waker: Option<&Waker>) -> Poll<bool> {
        let irregular = self.channel.irregular.load(Relaxed) | watch::is_on();
        if !irregular && self.batch.has_released() {
            return Poll::Ready(true);
        }
        match self.look(waker, irregular) {
            Poll::Ready(false) => self.go_on_with_rest(waker),
            found => found,
        }
    }

    fn look(&mut self, waker: Option<&Waker>, irregular: bool) -> Poll<bool> {
        if irregular {
            self.leave_span();
        }
        let Self { batch, channel, .. } = self;
        Backlog::free_if_large(batch);
        let mut state = channel.state.lock();
        if batch.is_empty() && !state.backlog.is_empty() {
            self.biased = state.is_by_bias();
            state.backlog.take_batch(batch);
            state.delivered += batch.len() as u64;
            state.room.refetch(&channel.fetched, batch.len());
        }
        let has_urgent = (irregular | channel.irregular.load(Relaxed))
            && look_ahead(&mut self.ahead, channel, &mut state, batch.len());
        if has_urgent || !batch.is_empty() {
            drop(state);
            if !batch.has_released() {
                // One at a time, so that each receive comes here to be recorded.
                let count = if watch::is_on() { 1 } else { BATCH };
                if let released @ 2.. = batch.release(count) {
                    coop::spend(released as u32 - 1);
                }
            }
            return Poll::Ready(true);
        }
        if state.is_over() {
            return Poll::Ready(false);
        }
        channel.lagging.store(false, Relaxed);
        let waker = waker.map(|waker| channel.park(waker, WaitKind::Message));
        let _stale = waker.map(|waker| state.reader.replace(waker));
        channel.parked_early.store(0, Relaxed);
        let sender = state.room.demand();
        drop(state);
        waker::wake(sender);
        Poll::Pending
    }

    /// The goal has come back for more, so it is done with the last message.
    #[cold]
    fn leave_span(&mut self) {
        watch::note(|| Event::Read(self.channel.id()));
        if (self.ahead.as_mut()).is_some_and(|ahead| mem::take(&mut ahead.in_span)) {
            traced::serve(None);
        }
    }

    /// Becomes the stream that was joined onto this one, if there is one, and looks there.
    #[cold]
    fn go_on_with_rest(&mut self, waker: Option<&Waker>) -> Poll<bool> {
        loop {
            let mut state = self.channel.state.lock();
            let closed = state.closed;
            let rest = (state.extras.as_mut())
                .and_then(|extras| Some((extras.rest.take()?, mem::take(&mut extras.entrances))));
            drop(state);
            let Some((rest, entrances)) = rest else {
                return Poll::Ready(false);
            };
            if self.channel.has(INBOX) {
                rest.channel.mark(INBOX);
            }
            *self = rest;
            for entrance in entrances {
                entrance.move_to(&self.channel);
            }
            if closed {
                self.close();
            }
            match self.look(waker, true) {
                Poll::Ready(false) => {}
                found => return found,
            }
        }
    }

    /// Drops the unread messages, and returns the stream that was to follow.
    pub(super) fn abandon(&mut self) -> Option<Self> {
        watch::note(|| Event::Dropped(End::Receiver(self.channel.id())));
        let (_unread, extras) = self.channel.update(|state| {
            (state.closed, state.gone) = (true, true);
            state.room.refetch(&self.channel.fetched, 0);
            let extras = state.extras.as_mut().map(|extras| {
                let unread = (mem::take(&mut extras.urgent), mem::take(&mut extras.spans));
                (extras.rest.take(), unread)
            });
            (mem::take(&mut state.backlog), extras)
        });
        extras?.0
    }
}

/// Fetches an urgent message and the span of the batch's next one. Says if there is an urgent one.
#[cold]
fn look_ahead<T>(
    own: &mut Option<Box<Ahead<T>>>,
    channel: &Channel<T>,
    state: &mut State<T>,
    fetched: usize,
) -> bool {
    let next = state.delivered - fetched as u64;
    let extras = (state.extras.as_mut()).filter(|it| !it.urgent.is_empty() || !it.spans.is_empty());
    if let Some(extras) = extras {
        let ahead = own.get_or_insert_with(|| {
            Box::new(Ahead {
                urgent: None,
                span: None,
                in_span: false,
            })
        });
        if ahead.urgent.is_none() {
            ahead.urgent = extras.urgent.pop_front();
        }
        if let Some((_, span)) = extras.spans.pop_front_if(|(before, _)| *before == next) {
            ahead.span = Some(span);
        }
    } else {
        own.take_if(|ahead| ahead.urgent.is_none() && ahead.span.is_none());
    }
    (channel.irregular).store(own.is_some() || watch::is_on(), Relaxed);
    own.as_ref().is_some_and(|ahead| ahead.urgent.is_some())
}
