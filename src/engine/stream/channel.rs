//! What the two ends of a stream share.
//!
//! It is all under one [`BiasedLock`], so a message can be read from anywhere as soon as it has been
//! accepted. The lock is free to goals of one node. Others pay for it once a message when they
//! send, and once a batch when they receive.

use std::collections::VecDeque;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Poll, Waker, ready};

use tracing::Span;

use super::Receiver;
use super::backlog::{BATCH, Backlog};
use super::entrance::Entrance;
use super::room::{Fetched, Room};
use crate::engine::kernel::biased::{BiasedLock, Guard};
use crate::engine::kernel::cause::Cause;
use crate::engine::kernel::sync::{AtomicBool, AtomicU8, AtomicUsize};
use crate::engine::kernel::waiters::Waiters;
use crate::engine::kernel::{waker, watch};
use crate::engine::stall::Site;
use crate::engine::{Awaited, Error, ErrorKind, SendError, WaitKind};

/// With more unread messages than this, the receiver has fallen behind.
const LONG: usize = 4 * BATCH;

/// An end was declared to be outside any closed scope.
pub(super) const OUTSIDE: u8 = 1;
/// Someone outside any closed scope may close it.
pub(super) const CLOSABLE_OUTSIDE: u8 = 2;
/// The senders are the inputs of a merger.
pub(super) const MERGED: u8 = 4;
/// It serves requests, so a merger's inputs are clients, whose failures are their own.
pub(super) const INBOX: u8 = 8;

#[repr(C)]
pub(super) struct Channel<T> {
    pub fetched: Fetched,
    /// The receiver must take the lock before it hands out a message: for an urgent one, for a span,
    /// or to be recorded. It changes under the lock.
    pub irregular: AtomicBool,
    /// The goal that `reader` wakes, if it parked early, and otherwise zero. It changes under the lock.
    pub parked_early: AtomicUsize,
    site: Site,
    /// The receiver writes what is above for each message, and senders what is below.
    _other_cache_line: [usize; 4],
    pub state: BiasedLock<State<T>>,
    /// A hint that the receiver has fallen behind.
    pub lagging: AtomicBool,
    flags: AtomicU8,
}

#[repr(C)]
pub(super) struct State<T> {
    /// The receiver, while it waits.
    pub reader: Option<Waker>,
    pub backlog: Backlog<T>,
    /// No more messages are accepted.
    pub closed: bool,
    /// The receiver was dropped.
    pub gone: bool,
    pub senders: usize,
    /// How many messages the receiver has fetched, ever.
    pub delivered: u64,
    pub room: Room,
    pub extras: Option<Box<Extras<T>>>,
}

/// What most streams never need.
pub(super) struct Extras<T> {
    /// Messages that overtake the others.
    pub urgent: VecDeque<(T, Option<Span>)>,
    /// The spans of messages, with the number of messages before each.
    pub spans: VecDeque<(u64, Span)>,
    /// Senders that wait for the stream to be over.
    pub close_waiters: Waiters,
    /// The first failure that a sender stated.
    pub failure: Option<Error>,
    /// Why senders were dropped, if their owners may have failed.
    pub causes: Vec<Cause>,
    /// The stream that was joined onto the end of this one.
    pub rest: Option<Receiver<T>>,
    pub entrances: Vec<Arc<Entrance<T>>>,
}

impl<T> Channel<T> {
    #[track_caller]
    pub fn new(capacity: usize) -> Arc<Self> {
        let state = State {
            reader: None,
            backlog: Backlog::default(),
            closed: false,
            gone: false,
            senders: 1,
            delivered: 0,
            room: Room::new(capacity),
            extras: None,
        };
        Arc::new(Self {
            fetched: Fetched::default(),
            irregular: AtomicBool::new(false),
            parked_early: AtomicUsize::new(0),
            _other_cache_line: [0; 4],
            lagging: AtomicBool::new(false),
            flags: AtomicU8::new(0),
            state: BiasedLock::new(state),
            site: Location::caller(),
        })
    }

    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    #[inline]
    pub fn has(&self, flags: u8) -> bool {
        self.flags.load(Relaxed) & flags != 0
    }

    #[inline]
    pub fn mark(&self, flag: u8) {
        if !self.has(flag) {
            self.flags.fetch_or(flag, Relaxed);
        }
    }

    /// The waker to keep for a caller that waits on this stream.
    #[inline]
    pub fn park(&self, waker: &Waker, kind: WaitKind) -> Waker {
        watch::park(waker, || {
            let awaited = Awaited::new::<T>(kind, self.site, self.id());
            (awaited, self.has(OUTSIDE | CLOSABLE_OUTSIDE))
        })
    }

    /// The number of unread messages, if the receiver counts them.
    pub fn len(&self) -> usize {
        let state = self.state.lock();
        state.len() + self.fetched.count()
    }

    pub fn unfetched(&self) -> usize {
        self.state.lock().len()
    }

    /// Sends a message on an unbounded stream.
    #[inline(always)]
    pub fn send(&self, message: T) -> Result<(), SendError<T>> {
        if let Some(mut state) = self.state.lock_if_owner()
            && state.has_space()
        {
            state.backlog.push(message);
            self.wake_reader(state);
            return Ok(());
        }
        self.send_in_general(message)
    }

    #[inline(never)]
    fn send_in_general(&self, message: T) -> Result<(), SendError<T>> {
        self.accept(self.state.lock(), message, None)
    }

    /// Adds a message for which there is room, and wakes the receiver.
    #[inline]
    pub fn accept(
        &self,
        mut state: Guard<'_, State<T>>,
        message: T,
        span: Option<Span>,
    ) -> Result<(), SendError<T>> {
        if state.closed {
            drop(state);
            return Err(SendError(message));
        }
        if let Some(span) = span {
            self.attach(&mut state, span);
        }
        if !state.backlog.has_space() && state.backlog.len() >= LONG {
            self.lagging.store(true, Relaxed);
        }
        state.backlog.push(message);
        self.notify(state);
        Ok(())
    }

    #[cold]
    fn attach(&self, state: &mut State<T>, span: Span) {
        let before = state.delivered + state.backlog.len() as u64;
        state.extras().spans.push_back((before, span));
        self.irregular.store(true, Relaxed);
    }

    pub fn send_urgent(&self, message: T, span: Option<Span>) -> Result<(), SendError<T>> {
        let mut state = self.state.lock();
        if state.closed {
            drop(state);
            return Err(SendError(message));
        }
        state.extras().urgent.push_back((message, span));
        self.irregular.store(true, Relaxed);
        self.notify(state);
        Ok(())
    }

    #[inline]
    fn notify(&self, state: Guard<'_, State<T>>) {
        self.wake_reader(state);
        watch::note_transfer::<T>(Some(self.id()));
    }

    /// Releases the lock, and wakes the receiver if it waits.
    #[inline(always)]
    pub fn wake_reader<How>(&self, mut state: Guard<'_, State<T>, How>) {
        if state.reader.is_some() {
            let reader = self.take_reader(&mut state);
            drop(state);
            waker::wake(reader);
        }
    }

    #[inline(always)]
    fn take_reader(&self, state: &mut State<T>) -> Option<Waker> {
        let reader = state.reader.take()?;
        self.parked_early.store(0, Relaxed);
        Some(reader)
    }

    pub fn close(&self) {
        self.update(|state| state.closed = true);
    }

    /// Sets [`OUTSIDE`] or [`CLOSABLE_OUTSIDE`]. Also for the streams joined onto this one, since
    /// they have the same receiver.
    pub fn declare(self: &Arc<Self>, flag: u8) {
        let mut next = Some(self.clone());
        while let Some(channel) = next.filter(|channel| !channel.has(flag)) {
            next = channel.update(|state| {
                channel.mark(flag);
                Some(state.extras.as_ref()?.rest.as_ref()?.channel.clone())
            });
        }
    }

    /// Makes a change that concerns everyone who waits on the stream, and wakes them all.
    pub fn update<R>(&self, change: impl FnOnce(&mut State<T>) -> R) -> R {
        let mut state = self.state.lock();
        let result = change(&mut state);
        self.wake_everyone(state);
        result
    }

    pub fn wake_everyone(&self, mut state: Guard<'_, State<T>>) {
        let (reader, senders) = (self.take_reader(&mut state), state.room.line.clone_all());
        let others = state.extras.as_mut().map(|it| it.close_waiters.take_all());
        drop(state);
        waker::wake(reader);
        waker::wake_all(senders);
        others.into_iter().for_each(waker::wake_all);
    }

    /// Why the stream broke off, if it did. It must have ended.
    pub fn poll_failure(&self, waker: &Waker) -> Poll<Option<Error>> {
        let state = self.state.lock();
        let Some(extras) = &state.extras else {
            return Poll::Ready(None);
        };
        let (stated, causes) = (extras.failure.clone(), extras.causes.clone());
        drop(state);
        let merged = self.has(MERGED);
        if stated.is_some() || merged && self.has(INBOX) {
            return Poll::Ready(stated);
        }
        for cause in causes {
            let failure = ready!(cause.poll(waker));
            if failure.is_some() {
                return Poll::Ready(failure);
            }
        }
        Poll::Ready(None)
    }

    /// Records why a sender is being dropped. Aborting one input of a merger breaks nothing.
    #[cold]
    pub fn record_cause(&self, cause: Cause) {
        let aborted = matches!(&cause, Cause::Known(error) if error.kind() == ErrorKind::Aborted);
        if self.has(MERGED) && (aborted || self.has(INBOX)) {
            return;
        }
        let mut state = self.state.lock();
        if !state.closed {
            let causes = &mut state.extras().causes;
            causes.retain(|earlier| !earlier.is_no_failure());
            if !causes.iter().any(Cause::is_failure) {
                causes.push(cause.clone());
            }
        }
        drop(state);
    }
}

impl<T> State<T> {
    fn len(&self) -> usize {
        self.backlog.len() + self.extras.as_ref().map_or(0, |it| it.urgent.len())
    }

    /// Whether nothing more will be sent.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.senders == 0 || self.closed
    }

    /// Whether a message can be added without a new buffer.
    #[inline(always)]
    pub fn has_space(&self) -> bool {
        !self.closed && self.backlog.has_space()
    }

    pub fn extras(&mut self) -> &mut Extras<T> {
        self.extras.get_or_insert_with(|| {
            Box::new(Extras {
                urgent: VecDeque::new(),
                spans: VecDeque::new(),
                close_waiters: Waiters::default(),
                failure: None,
                causes: Vec::new(),
                rest: None,
                entrances: Vec::new(),
            })
        })
    }
}
