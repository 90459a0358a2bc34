//! What the ends of a stream share, and the rules that it keeps.
//!
//! It is all under one [`Lock`], so a message can be read from anywhere as soon as it is accepted.
//!
//! ```text
//! open --the last sender leaves, or someone closes it--> over --the last receiver leaves--> gone
//! open --the last receiver leaves--> gone
//! ```
//!
//! Only an open stream accepts messages. One that is over is read to its end. One that is gone has
//! dropped its messages. Whenever the lock is free:
//!
//! 1. A receiver waits only if the queue is empty, and the stream is open or a message is lent.
//! 2. Each place of a bounded stream is free, or granted to a sender, or has a message that has not
//!    been received. Urgent messages take none. A stream of capacity zero gets a place for each demand.
//! 3. A sender waits only if no place is free, and whoever has been taken out of the line has one. So
//!    a sender that has stopped listening holds up that one place, and not the whole line.
//! 4. The notes belong to the first messages of the queue, one each.
//! 5. `irregular` is zero unless there are notes, a line, several receivers, or demands to answer.
//!    The fast paths of sending and receiving test it, and know nothing of those.

use std::collections::VecDeque;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Poll, Waker, ready};

use derive_where::derive_where;

use super::{Receiver, joining::Entrance, notes::Note};
use crate::engine::kernel::{Cause, sync::AtomicU8};
use crate::engine::kernel::{Guard, Id, Lock, Waiters, id_of, pages, wait_until, waker, watch};
use crate::engine::{Awaited, Error, SendError, Site, WaitKind};

/// Who sends, which says what a sender's failure means. It is fixed when the stream is made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// One producer, whose failure is the stream's.
    Stream,
    /// Several producers. A panic of one is the stream's failure, and an abort is not.
    Merger,
    /// Clients, whose failures are their own.
    Inbox,
}

// The bits of `State::irregular`.
pub(super) const NOTES: u8 = 1;
pub(super) const LINE: u8 = 2;
pub(super) const FORKED: u8 = 4;
pub(super) const ON_DEMAND: u8 = 8;

/// An end was declared to be outside any closed scope.
pub(super) const OUTSIDE: u8 = 1;
/// Someone outside any closed scope may close it.
pub(super) const CLOSABLE_OUTSIDE: u8 = 2;

/// An empty queue keeps a buffer up to this size: that of a quantum of small messages.
const MESSAGES_KEPT: usize = 2048;
const BYTES_KEPT: usize = 128 * 1024;

#[repr(C)]
pub(super) struct Channel<T> {
    pub state: Lock<State<T>>,
    site: Site,
    /// `u32::MAX` stands for any larger number too.
    pub capacity: u32,
    pub kind: Kind,
    /// Whether senders need a place. If not, a receiver may take many messages at once.
    pub has_places: bool,
    /// [`OUTSIDE`] and [`CLOSABLE_OUTSIDE`].
    pub declared: AtomicU8,
}

#[derive_where(Default)]
pub(super) struct State<T> {
    pub queue: VecDeque<T>,
    /// The only receiver, while it waits.
    pub reader: Option<Waker>,
    /// It means nothing in a stream without places.
    pub free: usize,
    pub extras: Option<Box<Extras<T>>>,
    pub senders: u32,
    pub irregular: u8,
    pub closed: bool,
    pub gone: bool,
    /// A stream of capacity zero has given out a place for its next message.
    pub demanded: bool,
}

/// What most streams never need.
#[derive_where(Default)]
pub(super) struct Extras<T> {
    /// Senders that wait for a place.
    pub senders: Waiters,
    pub notes: VecDeque<Note>,
    /// Where in the queue the next urgent message goes.
    pub urgent_at: usize,
    /// Messages that receivers have peeked at, and hold for now.
    pub lent: usize,
    /// The receivers besides the first.
    pub forks: usize,
    /// Those of several receivers that wait in `recv`, which passes a wake-up on if it is dropped.
    /// One is woken for each message.
    pub turns: Waiters,
    /// Those that wait in any other way. All are woken.
    pub pollers: Waiters,
    /// Those who wait for the stream to be over, or gone.
    pub watchers: Waiters,
    /// The failures that senders stated, and why they were dropped if their owners may have failed.
    causes: Vec<Cause>,
    /// Why the last receiver was dropped.
    pub ending: Option<Cause>,
    /// The stream that was joined onto the end of this one.
    pub rest: Option<Receiver<T>>,
    pub entrances: Vec<Arc<Entrance<T>>>,
}

impl<T> Channel<T> {
    /// A stream with one sender and one receiver. It has places if it has a capacity.
    #[track_caller]
    pub fn new(kind: Kind, capacity: Option<usize>) -> Arc<Self> {
        let free = capacity.unwrap_or(usize::MAX);
        let mut state = State::default();
        (state.free, state.senders) = (free, 1);
        state.irregular = if free == 0 { ON_DEMAND } else { 0 };
        Arc::new(Self {
            state: Lock::new(state),
            site: Location::caller(),
            capacity: u32::try_from(free).unwrap_or(u32::MAX),
            kind,
            has_places: capacity.is_some(),
            declared: AtomicU8::new(0),
        })
    }

    pub fn id(&self) -> Id {
        id_of(self)
    }

    pub fn is_declared(&self, flags: u8) -> bool {
        self.declared.load(Relaxed) & flags != 0
    }

    /// The waker to keep for a caller that waits on this stream.
    pub fn park(&self, waker: &Waker, kind: WaitKind) -> Waker {
        watch::park(waker, || {
            let senders = (kind == WaitKind::Message).then(|| watch::opposite(self.id()));
            let outside = self.is_declared(OUTSIDE | CLOSABLE_OUTSIDE);
            Awaited::new::<T>(kind, self.site, senders.unwrap_or(self.id()), outside)
        })
    }

    /// The number of unread messages, apart from those that a receiver has taken as a batch.
    pub fn len(&self) -> usize {
        let state = self.state.lock();
        state.queue.len() + state.extras.as_ref().map_or(0, |it| it.lent)
    }

    /// Adds a message that has a place or needs none, and wakes a receiver. Every message but an
    /// urgent one comes in here. Gives the length of the queue.
    #[inline(always)]
    pub fn accept(mut state: Guard<'_, State<T>>, message: T) -> Result<usize, SendError<T>> {
        let State { closed, queue, .. } = &mut *state;
        if *closed {
            return Err(SendError(message));
        }
        let length = queue.len();
        if length == queue.capacity() {
            grow(queue);
        }
        queue.push_back(message);
        Self::notify(state);
        Ok(length + 1)
    }

    /// Unlocks a stream that has a new message, and wakes a receiver for it.
    #[inline(always)]
    pub fn notify(mut state: Guard<'_, State<T>>) {
        if state.reader.is_some() {
            let reader = state.reader.take();
            drop(state);
            waker::wake(reader);
        } else if state.irregular & FORKED != 0 {
            Self::notify_forks(state);
        }
    }

    #[inline(never)]
    fn notify_forks(mut state: Guard<'_, State<T>>) {
        let extras = state.extras();
        let (first, pollers) = (extras.turns.pop_first(), extras.pollers.take_all());
        drop(state);
        waker::wake(first);
        waker::wake_all(pollers);
    }

    pub fn close(&self) {
        let mut state = self.state.lock();
        state.closed = true;
        Self::wake_everyone(state);
    }

    /// Unlocks a stream after a change that concerns all who wait on it.
    pub fn wake_everyone(mut state: Guard<'_, State<T>>) {
        let reader = state.reader.take();
        let others = state.extras.as_deref_mut().map(|extras| {
            let lines = [&mut extras.turns, &mut extras.pollers, &mut extras.watchers];
            // The senders keep their turns in the line.
            let senders = extras.senders.line.values().cloned();
            Vec::from_iter(senders.chain(lines.into_iter().flat_map(Waiters::take_all)))
        });
        drop(state);
        waker::wake(reader);
        others.into_iter().for_each(waker::wake_all);
    }

    /// Waits until the stream is over, or gone.
    pub async fn wait_for(&self, condition: fn(&State<T>) -> bool) {
        let park = |waker: &Waker| self.park(waker, WaitKind::Closing);
        let line: fn(&mut State<T>) -> &mut Waiters = |state| &mut state.extras().watchers;
        wait_until(|| self.state.lock(), line, condition, park).await;
    }

    /// Records why the stream may break off. The first failure is the one that the receiver learns.
    #[cold]
    pub fn add_cause(&self, cause: Cause) {
        let mut state = self.state.lock();
        // Only a poll that is under way has a cause that is open, so the list stays short.
        let causes = &mut state.extras().causes;
        causes.retain(|earlier| !matches!(earlier.decision(), Some(None)));
        let comes_first = |it: &Cause| it.is_same(&cause) || matches!(it.decision(), Some(Some(_)));
        if !causes.iter().any(comes_first) {
            causes.push(cause.clone());
        }
    }

    /// Why the stream broke off, if it did. It must have ended.
    pub fn poll_failure(&self, waker: &Waker) -> Poll<Option<Error>> {
        let causes = (self.state.lock().extras.as_ref()).map(|extras| extras.causes.clone());
        for cause in causes.into_iter().flatten() {
            if let Some(failure) = ready!(cause.poll(waker)) {
                return Poll::Ready(Some(failure));
            }
        }
        Poll::Ready(None)
    }
}

impl<T> State<T> {
    /// Whether nothing more will be sent.
    pub fn is_over(&self) -> bool {
        self.senders == 0 || self.closed
    }

    /// Gives the place of a message that has been received, or one that was not used, to the first
    /// in line. That one is returned to be woken.
    pub fn free_place(&mut self) -> Option<Waker> {
        let line = self.extras.as_mut().filter(|_| self.irregular & LINE != 0);
        let first = line.and_then(|extras| extras.senders.pop_first());
        if first.is_none() {
            self.free = self.free.wrapping_add(1);
            self.irregular &= !LINE;
        }
        first
    }

    /// A receiver has found nothing.
    pub fn demand(&mut self) -> Option<Waker> {
        let is_due =
            self.irregular & ON_DEMAND != 0 && !std::mem::replace(&mut self.demanded, true);
        is_due.then(|| self.free_place())?
    }

    pub fn extras(&mut self) -> &mut Extras<T> {
        self.extras.get_or_insert_default()
    }
}

/// Most inboxes never hold more than a message or two, so they start with the smallest buffer.
#[cold]
fn grow<T>(queue: &mut VecDeque<T>) {
    let first = 3 * size_of::<usize>() / size_of::<T>().max(1);
    let more = queue.len().max(first).max(1);
    let mut buffer = Vec::from(std::mem::take(queue));
    pages::grow(&mut buffer, more);
    *queue = buffer.into();
}

/// Whether a buffer has held a flood, and should be freed when it is empty.
pub(super) fn is_oversized<T>(buffer: &VecDeque<T>) -> bool {
    let fitting = BYTES_KEPT.checked_div(size_of::<T>());
    fitting.is_some_and(|fitting| buffer.capacity() > fitting.clamp(1, MESSAGES_KEPT))
}
