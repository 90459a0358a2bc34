//! How other threads and nodes reach a node.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Waker};

use super::cause;
use super::sync::{AtomicBool, Mutex, per_process};
use super::table::NewGoal;
use super::waker::{self, MAX_NODE};
use crate::engine::{Error, Suspended, Writer};

per_process! {
    /// The mailbox of every node, by its number. A number is reused once its node has stopped.
    static DIRECTORY: Mutex<Directory> = Mutex::default();
}

#[derive(Default)]
struct Directory {
    mailboxes: Vec<Option<Arc<Mailbox>>>,
    unused: Vec<usize>,
}

pub(crate) enum Letter {
    Wake(u32),
    Spawn(NewGoal),
    ListSuspended(Writer<Vec<Suspended>>),
}

pub(crate) struct Mailbox {
    node: usize,
    /// A hint that lets a busy node look for mail after every poll without taking the lock.
    has_mail: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    letters: Vec<Letter>,
    /// The node's tokio task, while it sleeps.
    sleeper: Option<Waker>,
    /// How many `Node` handles could still send a goal here.
    handles: usize,
    stopped: bool,
}

/// Wakes a goal of a node that this thread is not running.
pub(super) fn wake(node: usize, slot: u32) {
    let mailbox = DIRECTORY.lock().mailboxes.get(node).cloned().flatten();
    if let Some(mailbox) = mailbox {
        mailbox.post(Letter::Wake(slot));
    }
}

impl Mailbox {
    /// Gives a new node a number that no other has until [`close`](Self::close).
    pub(super) fn open() -> Arc<Self> {
        let mut directory = DIRECTORY.lock();
        let node = directory.unused.pop().unwrap_or(directory.mailboxes.len());
        assert!(node <= MAX_NODE, "too many nodes");
        if node == directory.mailboxes.len() {
            directory.mailboxes.push(None);
        }
        let mailbox = Self {
            node,
            has_mail: AtomicBool::new(false),
            state: Mutex::default(),
        };
        directory.mailboxes[node].insert(Arc::new(mailbox)).clone()
    }

    /// Refuses all further mail, and returns what was never collected.
    pub(super) fn close(&self) -> Vec<Letter> {
        let mut directory = DIRECTORY.lock();
        directory.mailboxes[self.node] = None;
        directory.unused.push(self.node);
        drop(directory);
        let mut state = self.state.lock();
        state.stopped = true;
        mem::take(&mut state.letters)
    }

    pub fn node(&self) -> usize {
        self.node
    }

    pub fn post(&self, letter: Letter) {
        let mut state = self.state.lock();
        if state.stopped {
            drop(state);
            return cause::drop_because(letter, Error::shut_down());
        }
        state.letters.push(letter);
        self.has_mail.store(true, Relaxed);
        let sleeper = state.sleeper.take();
        drop(state);
        waker::wake(sleeper);
    }

    #[inline]
    pub(super) fn has_mail(&self) -> bool {
        self.has_mail.load(Relaxed)
    }

    /// Exchanges the letters for `empty`, so that the two buffers take turns.
    pub(super) fn collect(&self, empty: &mut Vec<Letter>) {
        let mut state = self.state.lock();
        self.has_mail.store(false, Relaxed);
        mem::swap(&mut state.letters, empty);
    }

    /// Waits for mail. Gives `false` if none can ever matter: no goal and no handle is left.
    pub(super) fn poll_mail(&self, cx: &mut Context<'_>, has_goals: bool) -> Poll<bool> {
        let mut state = self.state.lock();
        if !state.letters.is_empty() {
            return Poll::Ready(true);
        }
        if !has_goals && state.handles == 0 {
            return Poll::Ready(false);
        }
        state.sleeper = Some(cx.waker().clone());
        Poll::Pending
    }

    pub fn add_handle(&self) {
        self.state.lock().handles += 1;
    }

    pub fn remove_handle(&self) {
        let mut state = self.state.lock();
        state.handles -= 1;
        let unreachable = state.handles == 0;
        let sleeper = state.sleeper.take_if(|_| unreachable);
        drop(state);
        waker::wake(sleeper);
    }
}
