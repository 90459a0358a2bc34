//! The count of places in a bounded stream, and the line of senders that wait for one.
//!
//! The bound is exact, yet the receiver takes no lock to free a place. It fetches a batch at a time,
//! and counts down in [`Fetched`] as it hands the messages out. Senders read that count only once
//! they run out of places, so room comes to them in batches. One that finds none flags the same
//! word, and from then on the receiver takes the lock for each message, until nobody waits.
//!
//! A place that comes free goes straight to the first in line. So a sender that has stopped
//! listening holds up that one place, and not the whole line.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::task::Waker;

use crate::engine::kernel::sync::AtomicUsize;
use crate::engine::kernel::waiters::Waiters;

pub(super) const UNBOUNDED: usize = usize::MAX;

/// Whether each message that is received frees a place.
#[inline]
pub(super) fn is_counted(capacity: usize) -> bool {
    !matches!(capacity, 0 | UNBOUNDED)
}

/// The messages that the receiver has fetched and not yet handed out, and whether a sender waits.
/// Apart from the receiver's counting down, it changes only under the stream's lock.
#[derive(Default)]
pub(super) struct Fetched(AtomicUsize);

const SENDER_WAITS: usize = 1;
const ONE: usize = 2;

impl Fetched {
    #[inline]
    pub fn count(&self) -> usize {
        self.0.load(Acquire) / ONE
    }

    /// For a stream in which nobody waits for this count.
    #[inline(always)]
    pub fn set(&self, count: usize) {
        self.0.store(count * ONE, Relaxed);
    }

    /// Counts down. Says whether a sender waits.
    #[inline(always)]
    pub fn take_one(&self) -> bool {
        self.0.fetch_sub(ONE, AcqRel) & SENDER_WAITS != 0
    }

    /// The same, and cheaper, for a caller that holds the lock.
    #[inline(always)]
    pub fn take_one_locked(&self) -> bool {
        let word = self.0.load(Relaxed);
        self.0.store(word - ONE, Release);
        word & SENDER_WAITS != 0
    }
}

pub(super) struct Room {
    /// Places known to be free. Zero whenever anyone is in the line.
    free: usize,
    /// The count of [`Fetched`] that `free` allows for.
    fetched: usize,
    /// Whoever has left the line, except by its own choice, has a place.
    pub line: Waiters,
    pub capacity: usize,
    /// The receiver has asked for a message. This is the only room in a stream of capacity zero.
    demanded: bool,
}

impl Room {
    pub fn new(capacity: usize) -> Self {
        Self {
            free: capacity,
            fetched: 0,
            line: Waiters::default(),
            capacity,
            demanded: false,
        }
    }

    /// Takes a place, if one is known to be free.
    #[inline(always)]
    pub fn take_known(&mut self) -> bool {
        if self.free == 0 {
            return false;
        }
        self.free -= 1;
        true
    }

    /// Takes a place, if one is free. Otherwise, if `will_wait`, the caller must join the line.
    pub fn take(&mut self, fetched: &Fetched, will_wait: bool) -> bool {
        if self.capacity == UNBOUNDED {
            self.free = UNBOUNDED;
        } else if self.free == 0 && self.line.is_empty() && is_counted(self.capacity) {
            self.allow_for(fetched.count());
            if self.free == 0 && will_wait {
                self.allow_for(fetched.0.fetch_or(SENDER_WAITS, AcqRel) / ONE);
            }
        }
        self.take_known()
    }

    #[inline]
    fn allow_for(&mut self, fetched: usize) {
        self.free += self.fetched - fetched;
        self.fetched = fetched;
    }

    /// The receiver has handed out all that it had, and fetches `count` more.
    #[inline]
    pub fn refetch(&mut self, fetched: &Fetched, count: usize) {
        let mut word = count * ONE;
        if is_counted(self.capacity) {
            self.allow_for(0);
            self.fetched = count;
            word |= usize::from(!self.line.is_empty());
        }
        self.demanded = false;
        fetched.0.store(word, Release);
    }

    /// Gives the place of a message that has been received to the first in line, who is returned to
    /// be woken. The caller is the receiver.
    pub fn consume(&mut self, fetched: &Fetched) -> Option<Waker> {
        self.allow_for(fetched.count());
        let first = self.serve();
        if self.line.is_empty() {
            fetched.set(self.fetched);
        }
        first
    }

    /// Whether receiving a message concerns no sender now.
    #[inline(always)]
    pub fn is_uncontended(&self) -> bool {
        self.capacity != 0 && self.line.is_empty()
    }

    /// The receiver has handed out all that it had, and takes one message without fetching it.
    /// The room must be [uncontended](Self::is_uncontended).
    #[inline(always)]
    pub fn consume_unfetched(&mut self) {
        self.free = self.free.saturating_add(self.fetched + 1);
        self.fetched = 0;
    }

    /// Frees a place that was reserved and not used.
    #[inline]
    pub fn release(&mut self) -> Option<Waker> {
        self.free = self.free.saturating_add(1);
        self.serve()
    }

    /// The receiver has found nothing.
    #[inline]
    pub fn demand(&mut self) -> Option<Waker> {
        if self.capacity != 0 || self.demanded {
            return None;
        }
        self.demanded = true;
        self.release()
    }

    #[inline]
    fn serve(&mut self) -> Option<Waker> {
        let first = (self.free > 0 && !self.line.is_empty()).then(|| self.line.pop_first())??;
        self.free -= 1;
        Some(first)
    }
}
