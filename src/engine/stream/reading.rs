//! How a receiver comes by its next message: from the batch that it holds, or else under the lock.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::task::{Poll, Waker, ready};

use super::Receiver;
use super::channel::{Channel, FORKED, Kind, State, is_oversized};
use super::notes::Note;
use crate::engine::WaitKind;
use crate::engine::kernel::lock::Guard;
use crate::engine::kernel::waiters::Ticket;
use crate::engine::kernel::watch::{self, End, Event};
use crate::engine::kernel::{cause, coop, fuel, traced, waker};

/// From this length on, the only receiver of a stream without places takes the whole queue at once.
const LEAST_BATCH: usize = 4;

/// What a receiver has taken out of its channel and not handed out yet.
pub(super) struct Held<T> {
    batch: VecDeque<T>,
    /// It keeps its place, and goes back before the receiver looks again.
    peeked: Option<(T, Note)>,
    /// Among the channel's pollers.
    ticket: Option<Ticket>,
}

type Hold<T> = Option<Box<Held<T>>>;

/// How a receiver waits, if it finds no message.
pub(super) enum Wait<'a> {
    No,
    Polling(&'a Waker),
    /// In a future that will [leave](Receiver::leave_turn) when it is dropped.
    InTurn(&'a Waker, &'a mut Option<Ticket>),
}

fn held<T>(hold: &mut Hold<T>) -> &mut Held<T> {
    hold.get_or_insert_with(|| {
        Box::new(Held {
            batch: VecDeque::new(),
            peeked: None,
            ticket: None,
        })
    })
}

impl<T> Channel<T> {
    fn is_batched(&self, state: &State<T>) -> bool {
        !self.has_places && state.irregular == 0
    }

    /// Wakes the other receivers, if only a peeked message kept them from the end.
    fn after_loan(&self) {
        let state = self.state.lock();
        if state.irregular & FORKED != 0 && state.is_over() {
            Self::wake_everyone(state);
        }
    }

    /// Whether a message is there, and taking it is all that there is to do.
    #[inline(always)]
    fn has_next(&self, state: &State<T>) -> bool {
        let length = state.queue.len();
        state.irregular == 0 && length > 0 && (self.has_places || length < LEAST_BATCH)
    }
}

impl<T> State<T> {
    /// Leaves a waker, if the stream is empty and that is all that there is to do.
    #[inline(always)]
    fn park_simply(&mut self, waker: &Waker, clone: impl Fn(&Waker) -> Option<Waker>) -> bool {
        if self.irregular != 0
            || !self.queue.is_empty()
            || self.is_over()
            || is_oversized(&self.queue)
        {
            return false;
        }
        match &self.reader {
            // It is usually this one, from an earlier round of a `select!`.
            Some(reader) => reader.will_wake(waker),
            None => clone(waker)
                .map(|kept| self.reader.get_or_insert(kept))
                .is_some(),
        }
    }

    /// The caller must have fuel for more than this.
    #[inline(always)]
    fn take_next(&mut self) -> Option<T> {
        fuel::set(fuel::left() - 1);
        self.free = self.free.wrapping_add(1);
        self.queue.pop_front()
    }
}

impl<T> Receiver<T> {
    /// The next message, or `None` at the end. It is charged for, and may make the caller yield.
    #[inline(always)]
    pub(super) fn poll_message(
        &mut self,
        waker: &Waker,
        turn: Option<&mut Option<Ticket>>,
    ) -> Poll<Option<T>> {
        if coop::has_fuel()
            && let Some(message) = self.take_from_batch()
        {
            coop::spend(1);
            return Poll::Ready(Some(message));
        }
        self.poll_locked(waker, turn)
    }

    #[inline(always)]
    fn take_from_batch(&mut self) -> Option<T> {
        self.hold.as_mut()?.batch.pop_front()
    }

    /// The fast path, for a stream that is regular and a receiver that has nothing to record. With
    /// the lock's bias it makes no call, and so saves no registers.
    #[inline(never)]
    fn poll_locked(&mut self, waker: &Waker, turn: Option<&mut Option<Ticket>>) -> Poll<Option<T>> {
        if fuel::left() < 2 || self.has_leftovers || watch::is_on() {
            return self.poll_in_general(waker, turn);
        }
        if let Some(mut state) = self.channel.state.lock_if_owner() {
            if self.channel.has_next(&state) {
                return Poll::Ready(state.take_next());
            }
            if state.park_simply(waker, waker::clone_own) {
                return Poll::Pending;
            }
        }
        self.poll_by_word(waker, turn)
    }

    #[inline(never)]
    fn poll_by_word(
        &mut self,
        waker: &Waker,
        turn: Option<&mut Option<Ticket>>,
    ) -> Poll<Option<T>> {
        let mut state = self.channel.state.lock();
        if self.channel.has_next(&state) {
            return Poll::Ready(state.take_next());
        }
        if state.park_simply(waker, |waker| Some(waker.clone())) {
            return Poll::Pending;
        }
        drop(state);
        self.poll_in_general(waker, turn)
    }

    #[inline(never)]
    fn poll_in_general(
        &mut self,
        waker: &Waker,
        turn: Option<&mut Option<Ticket>>,
    ) -> Poll<Option<T>> {
        ready!(coop::poll_read(waker));
        let wait = turn.map_or(Wait::Polling(waker), |turn| Wait::InTurn(waker, turn));
        let message = ready!(self.fetch(wait));
        self.terminated = message.is_none();
        coop::spend(1);
        Poll::Ready(message)
    }

    /// The next message, or `None` at the end. It costs no fuel.
    pub(super) fn fetch(&mut self, wait: Wait<'_>) -> Poll<Option<T>> {
        let found = ready!(self.look(wait, |channel, mut state, hold| {
            if channel.is_batched(&state) && state.queue.len() >= LEAST_BATCH {
                return fetch_batch(state, hold);
            }
            let (note, message) = (state.take_note(), state.queue.pop_front());
            let sender = state.consume(&note);
            drop(state);
            waker::wake(sender);
            message.zip(Some(note))
        }));
        Poll::Ready(match found {
            Some(Some((message, note))) => Some(self.serve(message, note)),
            Some(None) => self
                .take_from_batch()
                .inspect(|_| self.has_leftovers = true),
            None => None,
        })
    }

    /// Finds the next message, and consumes nothing. Gives `false` at the end of the stream.
    pub(in crate::engine) fn poll_front(&mut self, waker: &Waker) -> Poll<bool> {
        let found = ready!(self.look(Wait::Polling(waker), |channel, mut state, hold| {
            if channel.is_batched(&state) {
                return fetch_batch(state, hold);
            }
            state.extras().lent += 1;
            let note = state.take_note();
            state.queue.pop_front().zip(Some(note))
        }));
        let Some(peeked) = found else {
            return Poll::Ready(false);
        };
        (held(&mut self.hold).peeked, self.has_leftovers) = (peeked, true);
        Poll::Ready(true)
    }

    /// Ready once nothing is left to read. It may not wake the caller while messages are left.
    pub(in crate::engine) fn poll_ended(&mut self, waker: &Waker) -> Poll<()> {
        match ready!(self.look(Wait::Polling(waker), |_, _, _| None)) {
            Some(_) => Poll::Pending,
            None => Poll::Ready(()),
        }
    }

    /// The message that [`poll_front`](Self::poll_front) has found.
    pub(in crate::engine) fn front(&self) -> Option<&T> {
        let Held { batch, peeked, .. } = self.hold.as_deref()?;
        batch
            .front()
            .or(peeked.as_ref().map(|(message, _)| message))
    }

    /// Consumes the message that [`poll_front`](Self::poll_front) has found.
    pub(in crate::engine) fn take_front(&mut self) -> Option<T> {
        let Some((message, note)) = self.hold.as_mut()?.peeked.take() else {
            return self.take_from_batch();
        };
        let mut state = self.channel.state.lock();
        state.extras().lent -= 1;
        let sender = state.consume(&note);
        drop(state);
        waker::wake(sender);
        self.channel.after_loan();
        Some(self.serve(message, note))
    }

    /// A message that is there already. It makes no demand for one that is not.
    #[inline]
    pub(super) fn take_queued(&mut self) -> Option<T> {
        self.take_from_batch().or_else(|| {
            match (!self.is_empty()).then(|| self.fetch(Wait::No))? {
                Poll::Ready(message) => message,
                Poll::Pending => None,
            }
        })
    }

    pub(super) fn batch_len(&self) -> usize {
        self.hold.as_ref().map_or(0, |held| held.batch.len())
    }

    /// Puts the goal in the span of the message that it is about to get.
    #[inline]
    fn serve(&mut self, message: T, note: Note) -> T {
        if note.request.is_some() && !self.is_shared {
            (self.in_span, self.has_leftovers) = (true, true);
            traced::serve(note.request);
        }
        message
    }

    /// The slow path of every receive. If the batch has a message, it gives `Some(None)`. If the
    /// queue has one, it gives what `found` makes of that. At the end it gives `None`.
    #[inline]
    fn look(
        &mut self,
        mut wait: Wait<'_>,
        found: impl FnOnce(&Channel<T>, Guard<'_, State<T>>, &mut Hold<T>) -> Option<(T, Note)>,
    ) -> Poll<Option<Option<(T, Note)>>> {
        if mem::take(&mut self.in_span) {
            traced::serve(None);
        }
        self.has_leftovers = false;
        loop {
            let Self { channel, hold, .. } = self;
            watch::note(|| Event::Read(channel.id()));
            let mut peeked = None;
            if let Some(held) = hold {
                if !held.batch.is_empty() {
                    return Poll::Ready(Some(None));
                }
                if is_oversized(&held.batch) {
                    held.batch = VecDeque::new();
                }
                peeked = held.peeked.take();
            }
            let mut state = channel.state.lock();
            if let Some((message, note)) = peeked {
                state.put_back(message, note);
                let found = found(channel, state, hold);
                channel.after_loan();
                return Poll::Ready(Some(found));
            }
            if !state.queue.is_empty() {
                return Poll::Ready(Some(found(channel, state, hold)));
            }
            let _flood = is_oversized(&state.queue).then(|| mem::take(&mut state.queue));
            // A message that another receiver has peeked at may yet come back.
            if !state.is_over() || state.extras.as_ref().is_some_and(|it| it.lent > 0) {
                park(channel, state, hold, wait);
                return Poll::Pending;
            }
            let rest = state.rest().cloned();
            drop(state);
            let Some(rest) = rest else {
                return Poll::Ready(None);
            };
            if let Wait::InTurn(_, ticket) = &mut wait {
                **ticket = None;
            }
            self.go_on_with(rest);
        }
    }

    /// Takes a `recv` out of the line. If it was woken for a message that is still there, the next is.
    #[cold]
    pub(super) fn leave_turn(&self, ticket: Option<Ticket>) {
        let mut state = self.channel.state.lock();
        let stale = state.extras().turns.leave(ticket);
        if stale.is_none() && !state.queue.is_empty() {
            return Channel::notify(state);
        }
        drop(state);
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

    /// Becomes a receiver of the stream that was joined onto this one.
    #[cold]
    fn go_on_with(&mut self, rest: Arc<Channel<T>>) {
        let mut state = self.channel.state.lock();
        let (closed, entrances) = (state.closed, mem::take(&mut state.extras().entrances));
        drop(state);
        let is_shared = self.is_shared;
        *self = Self::another(rest);
        self.is_shared = is_shared;
        (entrances.into_iter()).for_each(|entrance| entrance.move_to(&self.channel));
        if closed {
            self.close();
        }
    }

    /// Returns what this receiver holds to the channel, for another to read.
    pub(super) fn give_back(&mut self) {
        let Some(mut held) = self.hold.take() else {
            return;
        };
        let _stale = self.channel.update(|state| {
            if let Some((message, note)) = held.peeked.take() {
                state.put_back(message, note);
            }
            if !held.batch.is_empty() {
                held.batch.append(&mut state.queue);
                mem::swap(&mut held.batch, &mut state.queue);
            }
            state.extras.as_mut()?.pollers.leave(held.ticket)
        });
    }

    /// Leaves the stream. The last receiver drops the unread messages, and returns the stream that
    /// was to follow.
    pub(super) fn abandon(&mut self) -> Option<Self> {
        self.give_back();
        let (channel, is_inbox) = (&*self.channel, self.channel.kind == Kind::Inbox);
        watch::note(|| Event::Dropped(End::Receiver(channel.id())));
        let ending = (is_inbox || self.is_entrance)
            .then(|| cause::current(true))
            .flatten();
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
        let _unread = cause::discarding(channel.id());
        drop(unread);
        extras?.0
    }
}

fn fetch_batch<T>(mut state: Guard<'_, State<T>>, hold: &mut Hold<T>) -> Option<(T, Note)> {
    mem::swap(&mut held(hold).batch, &mut state.queue);
    None
}

/// Unlocks a stream that is empty and open, and leaves a waker there if the receiver will wait.
fn park<T>(
    channel: &Channel<T>,
    mut state: Guard<'_, State<T>>,
    hold: &mut Hold<T>,
    wait: Wait<'_>,
) {
    let keep = |waker| channel.park(waker, WaitKind::Message);
    let _stale = match (wait, state.irregular & FORKED != 0) {
        (Wait::No, _) => None,
        (Wait::Polling(waker) | Wait::InTurn(waker, _), false) => state.reader.replace(keep(waker)),
        (Wait::Polling(waker), true) => state
            .extras()
            .pollers
            .wait(&mut held(hold).ticket, keep(waker)),
        (Wait::InTurn(waker, ticket), true) => state.extras().turns.wait(ticket, keep(waker)),
    };
    let sender = state.demand();
    drop(state);
    waker::wake(sender);
}
