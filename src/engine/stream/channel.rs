//! What the two ends of a stream share, and how a burst of messages avoids the lock.
//!
//! Everything is under one lock, except the [`Stage`]. A goal that sends a burst in one poll leases
//! the stage and from then on writes to it with plain stores. It hands the batch over, under the
//! lock, when the stage is full, when it is alerted, and at the latest when the poll ends.
//!
//! Whoever else needs the batch raises the alert and leaves the rest to the holder:
//!
//! - a receiver that finds the backlog empty parks, and is woken by the hand-over;
//! - another sender adds to `late`, which the hand-over puts behind the batch, so order is kept;
//! - a receiver that goes away sets `gone`, and the hand-over drops the batch.
//!
//! The holder may miss an alert for a send or two, but never the end of its own poll. The lease
//! changes only under the lock, and a stream does not end while it is leased, so nothing is lost.

use std::mem;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Waker;

use super::Receiver;
use super::backlog::{BATCH, Backlog};
use super::entrance::Entrance;
use super::room::Room;
use crate::engine::kernel::context::{self, Deferred};
use crate::engine::kernel::lock::SpinLock;
use crate::engine::kernel::stage::Stage;
use crate::engine::kernel::sync::{AtomicBool, AtomicUsize};
use crate::engine::kernel::waiters::Waiters;
use crate::engine::kernel::{cause, waker, watch};
use crate::engine::stall::Site;
use crate::engine::{Awaited, Error, SendError, WaitKind};

/// How many messages in one poll make a burst. A lease costs about as much as sending these did.
const BURST: usize = if cfg!(klique_loom) { 1 } else { 8 };

/// A goal whose receiver has fallen behind gets no more of its quantum than this. A receiver that
/// does more for each message than its sender can then still catch up.
const FUEL_WHEN_AHEAD: u32 = 64;

pub(super) struct Channel<T> {
    pub(super) stage: Stage<T>,
    pub(super) state: SpinLock<State<T>>,
    pub(super) site: Site,
    /// One end was declared to be outside any closed scope. Set under the lock.
    outside: AtomicBool,
    /// The address of the goal that `reader` wakes, if it parked early, and otherwise zero. Set
    /// under the lock.
    parked_early: AtomicUsize,
}

pub(super) struct State<T> {
    pub backlog: Backlog<T>,
    /// The receiver, while it waits.
    reader: Option<Waker>,
    pace: Pace,
    /// Present if the stream is bounded.
    pub room: Option<Box<Room>>,
    pub senders: usize,
    /// No more messages are accepted.
    pub closed: bool,
    /// The receiver was dropped.
    pub gone: bool,
    /// The senders are the inputs of a merger.
    pub merged: bool,
    /// Messages that others sent during a lease.
    late: Vec<T>,
    /// Senders that wait for `closed`.
    pub mourners: Waiters,
    /// Why a sender went away, if it failed.
    pub failure: Option<Error>,
    /// The stream that was joined onto the end of this one.
    pub rest: Option<Box<Receiver<T>>>,
    pub entrances: Vec<Arc<Entrance<T>>>,
}

impl<T> Channel<T> {
    #[track_caller]
    pub(super) fn new(capacity: Option<usize>) -> Arc<Self> {
        let state = State {
            backlog: Backlog::default(),
            reader: None,
            pace: Pace::default(),
            room: capacity.map(|capacity| Box::new(Room::new(capacity))),
            senders: 1,
            closed: false,
            gone: false,
            merged: false,
            late: Vec::new(),
            mourners: Waiters::default(),
            failure: None,
            rest: None,
            entrances: Vec::new(),
        };
        Arc::new(Self {
            stage: Stage::new(),
            state: SpinLock::new(state),
            site: Location::caller(),
            outside: AtomicBool::new(false),
            parked_early: AtomicUsize::new(0),
        })
    }

    /// The waker to keep for a caller that waits on this stream.
    #[inline]
    pub(super) fn park(&self, waker: &Waker, kind: WaitKind) -> Waker {
        watch::park(waker, self.is_outside(), || {
            Awaited::new::<T>(kind, self.site)
        })
    }

    /// Leaves a waker for the next sender, and returns the one that it replaces.
    #[inline]
    pub(super) fn set_reader(&self, state: &mut State<T>, waker: Waker) -> Option<Waker> {
        self.parked_early.store(0, Relaxed);
        state.reader.replace(waker)
    }

    #[inline]
    pub(super) fn take_reader(&self, state: &mut State<T>) -> Option<Waker> {
        self.parked_early.store(0, Relaxed);
        state.reader.take()
    }

    /// Parks a goal that has just taken the only message, and is likely to ask for the next before
    /// there is one. That saves it the lock, and at worst costs it a spurious poll.
    #[inline]
    pub(super) fn park_early(&self, state: &mut State<T>, waker: &Waker) {
        let quiet = state.backlog.is_empty() && state.reader.is_none() && !self.stage.is_leased();
        if quiet
            && !state.is_over()
            && let Some(address) = watch::goal_address(waker)
        {
            state.reader = Some(waker::clone(waker));
            self.parked_early.store(address, Relaxed);
        }
    }

    /// Whether the caller is still parked. A stale `true` is harmless: a sender has just taken the
    /// waker, and will wake it.
    #[inline]
    pub(super) fn is_parked(&self, waker: &Waker) -> bool {
        watch::goal_address(waker) == Some(self.parked_early.load(Relaxed))
    }

    /// Moves the staged messages to the backlog, if this node holds the lease, and ends the lease.
    /// Otherwise alerts the holder. Returns whether the stage is vacant now.
    #[cold]
    pub(super) fn reclaim(&self, state: &mut State<T>) -> bool {
        let Some(batch) = self.stage.vacate() else {
            self.stage.alert();
            return !self.stage.is_leased();
        };
        state.pace.sent += batch.len();
        state.backlog.push_batch(batch);
        mem::take(&mut state.late)
            .into_iter()
            .for_each(|message| state.backlog.push(message));
        true
    }

    pub(super) fn close(&self) {
        self.update(|state| state.closed = true);
    }

    /// Also for the streams joined onto this one, since they have the same receiver.
    pub(super) fn declare_outside(self: &Arc<Self>) {
        let mut next = Some(self.clone());
        while let Some(channel) = next.filter(|channel| !channel.is_outside()) {
            next = channel.update(|state| {
                channel.outside.store(true, Relaxed);
                state.rest.as_ref().map(|rest| rest.channel.clone())
            });
        }
    }

    #[inline]
    pub(super) fn is_outside(&self) -> bool {
        self.outside.load(Relaxed)
    }

    /// Makes a change that concerns everyone who waits on the stream, and wakes them all.
    pub(super) fn update<R>(&self, change: impl FnOnce(&mut State<T>) -> R) -> R {
        let (result, reader, senders, mourners) = self.state.with(|state| {
            let result = change(state);
            self.stage.alert();
            let senders = state.room.as_mut().map(|room| room.line.clone_all());
            (
                result,
                self.take_reader(state),
                senders,
                state.mourners.take_all(),
            )
        });
        let senders = senders.into_iter().flatten();
        reader
            .into_iter()
            .chain(senders)
            .chain(mourners)
            .for_each(cause::wake_reader);
        result
    }
}

impl<T: Send + 'static> Channel<T> {
    /// Sends a message on an unbounded stream.
    #[inline(always)]
    pub(super) fn send(self: &Arc<Self>, message: T) -> Result<(), SendError<T>> {
        self.stage
            .push(message)
            .or_else(|message| self.send_locked(message))
    }

    #[inline(never)]
    fn send_locked(self: &Arc<Self>, message: T) -> Result<(), SendError<T>> {
        let poll = context::with_table(|table| table.polls);
        let reader = self.state.with(|state| {
            if state.closed {
                return Err(SendError(message));
            }
            let was_leased = self.stage.is_leased();
            if was_leased && !self.reclaim(state) {
                state.late.push(message);
                return Ok(None);
            }
            if state.backlog.is_long() {
                context::limit_fuel(FUEL_WHEN_AHEAD);
            }
            if poll.is_some_and(|poll| state.pace.count(poll) >= BURST) {
                self.lease(state, message, was_leased);
            } else {
                state.backlog.push(message);
            }
            Ok(self.take_reader(state))
        })?;
        waker::wake(reader);
        Ok(())
    }

    /// Hands over what this goal has staged, and ends its burst.
    #[inline]
    pub(super) fn flush(&self) {
        if self.stage.is_leased() {
            self.run();
            self.state.with(|state| state.pace = Pace::default());
        }
    }

    /// Sends `message`, and leases the stage for those that follow.
    #[cold]
    fn lease(self: &Arc<Self>, state: &mut State<T>, message: T, renewal: bool) {
        // The buffers grow with the burst, so a short one wastes little.
        self.stage
            .lease(state.backlog.buffer(state.pace.expected().min(BATCH)));
        // The first message of a burst, and one that wakes the receiver, can be read at once.
        let unstaged = if !renewal || state.reader.is_some() {
            Err(message)
        } else {
            self.stage.push(message)
        };
        if let Err(message) = unstaged {
            state.backlog.push(message);
        }
        if !renewal {
            context::defer(self.clone());
        }
    }
}

impl<T> State<T> {
    /// Whether nothing more will be sent.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.senders == 0 || self.closed
    }
}

/// About how many messages a stream gets in one poll.
#[derive(Default)]
struct Pace {
    poll: u32,
    sent: usize,
    /// The count for the last poll that sent any. A steady producer resumes its burst from there.
    sent_before: usize,
}

impl Pace {
    /// Counts a message sent during `poll`, and returns how many to expect.
    #[inline]
    fn count(&mut self, poll: u32) -> usize {
        if self.poll != poll {
            *self = Self {
                poll,
                sent: 0,
                sent_before: self.sent,
            };
        }
        self.sent += 1;
        self.expected()
    }

    #[inline]
    fn expected(&self) -> usize {
        self.sent.max(self.sent_before)
    }
}

/// The hand-over at the end of the poll.
impl<T: Send> Deferred for Channel<T> {
    fn run(&self) {
        let (reader, _unread) = self.state.with(|state| {
            self.reclaim(state);
            (
                self.take_reader(state),
                state.gone.then(|| mem::take(&mut state.backlog)),
            )
        });
        waker::wake(reader);
    }
}
