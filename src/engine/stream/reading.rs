//! How a receiver comes by its next message: from the batch that it holds, or else under the lock.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::task::{Poll, Waker, ready};

use super::channel::{Channel, FORKED, Kind, is_oversized};
use super::{Receiver, notes::Note};
use crate::engine::WaitKind;
use crate::engine::kernel::watch::{self, Event};
use crate::engine::kernel::{Ticket, cause, context, coop, here, traced, waker};

/// From this length on, the only receiver of a stream without places takes the whole queue at once.
const LEAST_BATCH: usize = 4;

/// What a receiver has taken out of its channel and not handed out yet.
#[derive_where::derive_where(Default)]
pub(super) struct Held<T> {
    batch: std::vec::IntoIter<T>,
    /// It keeps its place, and goes back before the receiver looks again.
    peeked: Option<(T, Note)>,
    /// Among the channel's pollers.
    ticket: Option<Ticket>,
}

/// The place in line of a `recv`, which [leaves](Receiver::leave_turn) it when it is dropped.
type Turn<'a> = Option<&'a mut Option<Ticket>>;

impl<T> Receiver<T> {
    /// The next message, or `None` at the end. It is charged for, and may make the caller yield.
    #[inline(always)]
    pub(super) fn poll_message(&mut self, waker: &Waker, turn: Turn<'_>) -> Poll<Option<T>> {
        if coop::has_fuel()
            && let Some(message) = self.take_from_batch()
        {
            coop::spend(1);
            return Poll::Ready(Some(message));
        }
        self.fetch::<true>(waker, turn)
    }

    #[inline(always)]
    fn take_from_batch(&mut self) -> Option<T> {
        self.hold.as_mut()?.batch.next()
    }

    /// The next message, or `None` at the end. It costs fuel if `PAID`. The fast path is for a stream
    /// that is regular, and a receiver that has nothing to record.
    #[inline(never)]
    pub(super) fn fetch<const PAID: bool>(&mut self, waker: &Waker, turn: Turn) -> Poll<Option<T>> {
        let fuel = &here().fuel;
        if (!PAID || fuel.get() > 1) && !self.has_leftovers && !watch::is_on() {
            let state = &mut *self.channel.state.lock();
            match state.queue.len() {
                _ if state.irregular != 0 => {}
                0 if state.is_over() || is_oversized(&state.queue) => {}
                0 if waker::keep(waker, &mut state.reader) => return Poll::Pending,
                length if length > 0 && (length < LEAST_BATCH || self.channel.has_places) => {
                    fuel.set(fuel.get() - u32::from(PAID));
                    state.free = state.free.wrapping_add(1);
                    // Wrapped in one step, a large message is copied once.
                    if let Some(message) = state.queue.pop_front() {
                        return Poll::Ready(Some(message));
                    }
                }
                _ => {}
            }
        }
        self.fetch_in_general(waker, turn, PAID)
    }

    #[inline(never)]
    fn fetch_in_general(&mut self, waker: &Waker, turn: Turn, paid: bool) -> Poll<Option<T>> {
        let fetch = || {
            self.terminated = !ready!(self.poll_front(waker, turn));
            Poll::Ready(self.take_front())
        };
        match paid {
            true => coop::read(waker, fetch),
            false => fetch(),
        }
    }

    /// The slow path of every receive: finds the next message, and consumes nothing. Gives `false`
    /// at the end of the stream.
    pub(crate) fn poll_front(&mut self, waker: &Waker, mut turn: Turn<'_>) -> Poll<bool> {
        if mem::take(&mut self.in_span) {
            traced::serve(None);
        }
        // A loop, so that a long chain of joined streams cannot overflow the stack.
        while !ready!(self.poll_channel(waker, turn.as_deref_mut())) {
            let Some(rest) = self.channel.state.lock().rest() else {
                return Poll::Ready(false);
            };
            turn.iter_mut().for_each(|ticket| **ticket = None);
            self.go_on_with(rest);
        }
        Poll::Ready(true)
    }

    /// The same, for the present channel alone.
    fn poll_channel(&mut self, waker: &Waker, turn: Turn<'_>) -> Poll<bool> {
        let Self { channel, hold, .. } = self;
        watch::note(Event::Read(channel.id()));
        let mut spare = match hold.as_deref_mut() {
            Some(held) if held.batch.len() > 0 => return Poll::Ready(true),
            // Collecting keeps the batch's buffer, which the queue gets next.
            Some(held) => VecDeque::from_iter(mem::take(&mut held.batch)),
            None => VecDeque::new(),
        };
        match is_oversized(&spare) {
            true => spare = VecDeque::new(),
            false => spare.clear(),
        }

        let mut state = channel.state.lock();
        if let Some((message, note)) = hold.as_mut().and_then(|held| held.peeked.take()) {
            state.put_back(message, note);
        }
        self.has_leftovers = !state.queue.is_empty();
        if self.has_leftovers {
            let held = hold.get_or_insert_default();
            match !channel.has_places && state.irregular == 0 {
                true => held.batch = Vec::from(mem::replace(&mut state.queue, spare)).into_iter(),
                false => held.peeked = state.lend(),
            }
            return Poll::Ready(true);
        }
        if is_oversized(&state.queue) || state.queue.capacity() < spare.capacity() {
            mem::swap(&mut state.queue, &mut spare);
        }
        // A message that another receiver has peeked at may yet come back.
        if !state.is_over() || state.extras.as_ref().is_some_and(|it| it.lent > 0) {
            let kept = (!waker::is_noop(waker)).then(|| channel.park(waker, WaitKind::Message));
            let _stale = kept.map(|kept| match turn {
                _ if state.irregular & FORKED == 0 => state.reader.replace(kept),
                Some(ticket) => state.extras().turns.wait(ticket, kept),
                None => state
                    .extras()
                    .pollers
                    .wait(&mut hold.get_or_insert_default().ticket, kept),
            });
            let sender = state.demand();
            drop(state);
            waker::wake(sender);
            return Poll::Pending;
        }
        Poll::Ready(false)
    }

    /// The message that [`poll_front`](Self::poll_front) has found.
    pub(in crate::engine) fn front(&self) -> Option<&T> {
        let Held { batch, peeked, .. } = self.hold.as_deref()?;
        batch.as_slice().first().or(peeked.as_ref().map(|it| &it.0))
    }

    /// Consumes the message that [`poll_front`](Self::poll_front) has found.
    pub(in crate::engine) fn take_front(&mut self) -> Option<T> {
        let Some((message, note)) = self.hold.as_mut()?.peeked.take() else {
            return self.take_from_batch();
        };
        let mut state = self.channel.state.lock();
        let sender = state.consume(&note);
        match state.irregular & FORKED != 0 && state.is_over() && state.queue.is_empty() {
            // Only this message kept the other receivers from the end.
            true => Channel::wake_everyone(state),
            false => drop(state),
        }
        waker::wake(sender);
        self.in_span = note.request.is_some() && !self.is_shared;
        self.has_leftovers = self.in_span;
        if self.in_span {
            traced::serve(note.request);
        }
        Some(message)
    }

    /// A message that is there already. It makes no demand for one that is not.
    pub(super) fn take_queued(&mut self) -> Option<T> {
        (self.take_from_batch()).or_else(|| (!self.is_empty()).then(|| self.try_recv().ok())?)
    }

    pub(super) fn batch_len(&self) -> usize {
        self.hold.as_ref().map_or(0, |held| held.batch.len())
    }

    /// Takes a `recv` out of the line. If it was woken for a message that is still there, the next is.
    pub(super) fn leave_turn(&self, ticket: Ticket) {
        let mut state = self.channel.state.lock();
        let stale = state.extras().turns.leave(Some(ticket));
        match stale.is_none() && !state.queue.is_empty() {
            true => Channel::notify(state),
            false => drop(state),
        }
    }

    /// Another receiver of a channel that has one.
    pub(super) fn another(channel: Arc<Channel<T>>) -> Self {
        let mut state = channel.state.lock();
        state.extras().forks += 1;
        state.irregular |= FORKED;
        // One that waits as the only receiver has to wait again in another way.
        let reader = state.reader.take();
        drop(state);
        waker::wake(reader);
        Self::new(channel)
    }

    /// Lets other receivers, if there are any, have a message that this one has only looked at.
    pub(in crate::engine) fn leave_to_forks(&mut self) {
        let is_forked = self.channel.state.lock().irregular & FORKED != 0;
        is_forked.then(|| self.give_back());
    }

    /// Returns what this receiver holds to the channel, for another to read.
    pub(super) fn give_back(&mut self) {
        let Some(held) = self.hold.take() else {
            return;
        };
        let mut state = self.channel.state.lock();
        let _stale = (state.extras.as_mut()).map(|it| it.pollers.leave(held.ticket));
        let mut unread = VecDeque::from_iter(held.batch);
        if !unread.is_empty() {
            unread.append(&mut state.queue);
            state.queue = unread;
        }
        match held.peeked {
            Some((message, note)) => state.put_back(message, note),
            None => return drop(state),
        }
        Channel::wake_everyone(state);
    }

    /// Leaves the stream. The last receiver drops the unread messages, and returns the stream that
    /// was to follow.
    pub(super) fn abandon(&mut self) -> Option<Self> {
        self.give_back();
        let (channel, is_inbox) = (&*self.channel, self.channel.kind == Kind::Inbox);
        watch::note(Event::Dropped(channel.id()));
        let has_clients = is_inbox || self.is_entrance;
        let ending = has_clients.then(|| cause::current(true)).flatten();
        let mut state = channel.state.lock();
        if let Some(extras) = state.extras.as_mut().filter(|extras| extras.forks > 0) {
            extras.forks -= 1;
            if extras.forks == 0 {
                state.irregular &= !FORKED;
                Channel::wake_everyone(state);
            }
            return None;
        }
        (state.closed, state.gone) = (true, true);
        if ending.is_some() {
            state.extras().ending = ending;
        }
        let extras = (state.extras.as_mut()).map(|it| (it.rest.take(), mem::take(&mut it.notes)));
        let unread = mem::take(&mut state.queue);
        Channel::wake_everyone(state);
        let _unread = context::scoped(&here().discarding, Some(channel.id()));
        drop(unread);
        extras?.0
    }
}
