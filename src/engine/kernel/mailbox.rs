//! How other threads and nodes reach a node.
//!
//! Mailboxes are never freed, only reused, so a waker finds one by its number with no lock or count.

use std::mem;
use std::ops::Deref;
use std::panic::RefUnwindSafe;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, OnceLock};
use std::task::{Poll, Waker};

use super::goal_id::MAX_NODE;
use super::job::BoxedJob;
use super::lock::{Lock, LockGuard};
use super::sync::{AtomicBool, AtomicUsize, Mutex, per_process};
use crate::engine::Suspended;
use crate::engine::stall::Site;

per_process! {
    static DIRECTORY: Directory = Directory::default();
}

#[derive(Default)]
struct Directory {
    /// Segment `n` holds the mailboxes from number `2^n` on.
    segments: [OnceLock<Box<[OnceLock<Mailbox>]>>; MAX_NODE.ilog2() as usize + 1],
    numbers: Mutex<Numbers>,
}

#[derive(Default)]
struct Numbers {
    highest: usize,
    unused: Vec<usize>,
}

pub(crate) struct NewGoal {
    pub job: BoxedJob,
    pub site: Site,
    pub priority: u32,
    /// The nodes among which it may be moved.
    pub siblings: Option<Siblings>,
}

pub(crate) type Siblings = Arc<[Handle]>;

pub(crate) enum Letter {
    Wake(u32),
    /// The goal in this slot may have been aborted through its handle.
    Abort(u32),
    Spawn(NewGoal),
    ListSuspended(Box<dyn FnOnce(Vec<Suspended>) + Send>),
}

pub(crate) struct Mailbox {
    number: usize,
    /// A hint that lets a busy node look for mail after every poll without taking the lock.
    has_mail: AtomicBool,
    /// A hint for siblings that have too much to do.
    asleep: AtomicBool,
    /// Counts the times that the node has taken the lock, which it does only between polls.
    visits: AtomicUsize,
    state: Lock<State>,
    pub(super) bias: Bias,
}

// No user's code runs under the lock, so a user's panic leaves the state whole.
impl RefUnwindSafe for Mailbox {}

/// A node's part in the protocol of `biased`. It is written for each message, so it has a cache
/// line to itself.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Bias {
    /// The lock that the node holds by its bias now, or zero.
    pub holding: AtomicUsize,
    /// Grows when the node's biases turn out to cost more than they save.
    pub penalty: AtomicUsize,
}

#[derive(Default)]
struct State {
    letters: Vec<Letter>,
    /// The node's tokio task, while it sleeps.
    sleeper: Option<Waker>,
    handles: usize,
    running: bool,
    stopped: bool,
}

/// Keeps a node from ending for want of goals, and its mailbox from being reused.
pub(crate) struct Handle(&'static Mailbox);

fn entry(number: usize) -> &'static OnceLock<Mailbox> {
    let (segment, first) = (number.ilog2() as usize, 1 << number.ilog2());
    let make = || (0..first).map(|_| OnceLock::new()).collect();
    &DIRECTORY.segments[segment].get_or_init(make)[number - first]
}

impl Mailbox {
    /// The mailbox for a new node, which must [`close`](Self::close) it.
    pub(super) fn open() -> &'static Self {
        let mut numbers = DIRECTORY.numbers.lock();
        let number = numbers.unused.pop().unwrap_or(numbers.highest + 1);
        assert!(number <= MAX_NODE, "too many nodes");
        numbers.highest = numbers.highest.max(number);
        drop(numbers);
        let mailbox = entry(number).get_or_init(|| Self {
            number,
            has_mail: AtomicBool::new(false),
            asleep: AtomicBool::new(false),
            visits: AtomicUsize::new(0),
            state: Lock::new(State::default()),
            bias: Bias::default(),
        });
        mailbox.state.lock().stopped = false;
        mailbox.bias.penalty.store(0, Relaxed);
        mailbox
    }

    pub(super) fn numbered(number: usize) -> &'static Self {
        entry(number).get().expect("the number was given out")
    }

    /// Refuses all further mail, and returns what was never collected.
    pub(super) fn close(&self) -> Vec<Letter> {
        let mut state = self.visit(false);
        state.stopped = true;
        let (letters, _sleeper) = (mem::take(&mut state.letters), state.sleeper.take());
        self.recycle_if_unused(state);
        letters
    }

    fn recycle_if_unused(&self, state: LockGuard<'_, State>) {
        let unused = state.stopped && state.handles == 0;
        drop(state);
        if unused {
            DIRECTORY.numbers.lock().unused.push(self.number);
        }
    }

    #[inline]
    pub fn number(&self) -> usize {
        self.number
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.asleep.load(Relaxed)
    }

    /// Gives the letter back if the node has stopped.
    pub fn post(&self, letter: Letter) -> Result<(), Letter> {
        let mut state = self.state.lock();
        if state.stopped {
            return Err(letter);
        }
        state.letters.push(letter);
        self.has_mail.store(true, Relaxed);
        self.wake_node(state);
        Ok(())
    }

    fn wake_node(&self, mut state: LockGuard<'_, State>) {
        if let Some(sleeper) = state.sleeper.take() {
            self.asleep.store(false, Relaxed);
            drop(state);
            sleeper.wake();
        }
    }

    #[inline]
    pub(super) fn has_mail(&self) -> bool {
        self.has_mail.load(Relaxed)
    }

    /// The node takes the lock, and says whether it will run goals after releasing it.
    fn visit(&self, running: bool) -> LockGuard<'_, State> {
        let mut state = self.state.lock();
        state.running = running;
        let visits = self.visits.load(Relaxed).wrapping_add(1);
        self.visits.store(visits, Release);
        state
    }

    /// Exchanges the letters for `empty`, so that the two buffers take turns. A node runs goals
    /// only between this and [`pause`](Self::pause) or [`sleep`](Self::sleep).
    pub(super) fn collect(&self, empty: &mut Vec<Letter>) {
        let mut state = self.visit(true);
        self.has_mail.store(false, Relaxed);
        mem::swap(&mut state.letters, empty);
    }

    pub(super) fn pause(&self) {
        drop(self.visit(false));
    }

    /// Waits for mail. Gives `false` if none can ever matter: no goal and no handle is left.
    pub(super) fn sleep(&self, waker: &Waker, has_goals: bool) -> Poll<bool> {
        let mut state = self.visit(false);
        if !state.letters.is_empty() {
            return Poll::Ready(true);
        }
        if !has_goals && state.handles == 0 {
            return Poll::Ready(false);
        }
        state.sleeper = Some(waker.clone());
        self.asleep.store(true, Relaxed);
        Poll::Pending
    }

    /// Asks the node to visit its mailbox, after which each side sees what the other did before.
    /// Returns a test for that, or nothing if the node runs no goal now and so must visit first.
    pub(super) fn request_visit(&self) -> Option<impl Fn() -> bool> {
        let state = self.state.lock();
        let seen = self.visits.load(Relaxed);
        state.running.then(|| {
            self.has_mail.store(true, Relaxed);
            move || self.visits.load(Acquire) != seen
        })
    }
}

impl Handle {
    pub fn new(mailbox: &'static Mailbox) -> Self {
        mailbox.state.lock().handles += 1;
        Self(mailbox)
    }
}

impl Deref for Handle {
    type Target = Mailbox;

    fn deref(&self) -> &Mailbox {
        self.0
    }
}

impl Clone for Handle {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let mut state = self.state.lock();
        state.handles -= 1;
        if state.stopped {
            self.recycle_if_unused(state);
        } else if state.handles == 0 {
            self.wake_node(state);
        }
    }
}
