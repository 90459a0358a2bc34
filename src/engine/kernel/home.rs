//! The part of a node that other threads can reach: its table, behind a lock.
//!
//! Homes are never freed, only reused. So a waker can lock its goal's home at any time, with no
//! count to keep, even when the goal and its node have ended.

use std::sync::atomic::Ordering::Relaxed;
use std::task::{Poll, Waker};
use std::{mem, ptr};

use tokio::runtime;

use super::sync::{AtomicBool, AtomicUsize};
use super::{Guard, Lock, Mutex, context, here, runner, sharing, waker};
use super::{job::Homeless, lock::Owner, table::Table};
use crate::engine::{Suspended, Writer};

#[cfg(not(klique_loom))]
static HOMES: std::sync::LazyLock<Mutex<Homes>> = std::sync::LazyLock::new(Mutex::default);
#[cfg(klique_loom)]
loom::lazy_static!(static ref HOMES: Mutex<Homes> = Mutex::default(););

#[derive(Default)]
struct Homes {
    all: Vec<&'static Home>,
    unused: Vec<&'static Home>,
}

#[derive(Default)]
pub(crate) struct Home {
    pub(super) owner: Owner,

    /// The address of the set that the node is in, or zero.
    pub(super) set: AtomicUsize,
    /// Its goals take long over each message. `sharing` says what follows from that.
    pub(super) coarse: AtomicBool,
    pub(super) table: Lock<Table>,
}

/// What a node has to see to besides its goals.
#[derive(Default)]
pub(super) struct Duties {
    /// The node's task, while it sleeps.
    pub sleeper: Option<Waker>,
    /// Requests for the list of its suspended goals.
    pub listings: Vec<Writer<Vec<Suspended>>>,
    /// Those who wait for it to fall asleep.
    watchers: Vec<Waker>,
    runtime: Option<runtime::Id>,
    pub stopped: bool,
    handles: usize,
}

/// Keeps a node from ending for want of goals, and its home from being reused.
pub(crate) struct Handle(pub &'static Home);

impl Home {
    /// The home for a new node, which must [`close`](Self::close) it.
    pub(super) fn open() -> &'static Self {
        let mut homes = HOMES.lock();
        let home = homes.unused.pop().unwrap_or_else(|| {
            homes.all.push(Box::leak(Box::default()));
            homes.all[homes.all.len() - 1]
        });
        drop(homes);
        home.set.store(0, Relaxed);
        home.coarse.store(false, Relaxed);
        let _earlier = mem::take(&mut *home.lock());
        home.lock().duties.runtime = runtime::Handle::try_current().ok().map(|it| it.id());
        home
    }

    /// Drops the goals, and refuses further ones. The home is reused once no handle is left.
    pub(super) fn close(&'static self) {
        let _reused_after = Handle::new(self);
        self.lock().duties.stopped = true;
        runner::evict(self);
        let mut table = self.lock();
        let _left = (table.duties.sleeper.take(), mem::take(&mut table.share));
        let _unanswered = mem::take(&mut table.duties.listings);
        let watchers = mem::take(&mut table.duties.watchers);
        drop(table);
        waker::wake_all(watchers);
    }

    #[inline(always)]
    pub(super) fn lock(&self) -> Guard<'_, Table> {
        self.table.lock()
    }

    pub(super) fn is_coarse(&self) -> bool {
        self.coarse.load(Relaxed)
    }

    /// Whether this thread is running the node.
    #[inline]
    pub(super) fn is_here(&self) -> bool {
        context::home().is_some_and(|home| ptr::eq(home, self))
    }

    /// Gives a new goal to its home. If the node has stopped, whoever waits on the goal is told so.
    #[inline]
    pub fn launch(goal: Homeless, fresh: bool) {
        let (home, priority) = (goal.header().home(), goal.header().priority);
        let mut table = home.lock();
        table.admit(goal, fresh && home.is_here());
        if table.duties.stopped {
            drop(table);
            return runner::evict(home);
        }
        home.announce_goal(table, priority, if home.is_coarse() { 1 } else { 2 });
    }

    /// Unlocks a table in which a goal has become runnable. If the node is this thread's, siblings
    /// hear of it only if there are at `least` so many for them.
    #[inline(always)]
    pub(super) fn announce_goal(&self, table: Guard<'_, Table>, priority: u32, least: usize) {
        if !self.is_here() {
            return self.announce(table);
        }
        if priority > here().priority.get() {
            here().fuel.set(0);
            here().withheld_fuel.set(0);
        }
        sharing::offer(self, table, least);
    }

    /// Unlocks the table of a node that has something new to do.
    fn announce(&self, mut table: Guard<'_, Table>) {
        let Some(sleeper) = table.duties.sleeper.take() else {
            return sharing::offer(self, table, 1);
        };
        drop(table);
        waker::wake(Some(sleeper));
        if context::home().is_some_and(Self::is_coarse) {
            sharing::hand_over();
        }
    }

    pub fn list_suspended(&self, reply: Writer<Vec<Suspended>>) {
        let mut table = self.lock();
        if !table.duties.stopped {
            table.duties.listings.push(reply);
            self.announce(table);
        }
    }

    /// Waits for something to do. Gives `false` if nothing can ever come: no goal and no handle is left.
    pub(super) fn sleep(&self, mut table: Guard<'_, Table>, waker: &Waker) -> Poll<bool> {
        if !table.queue.is_empty() || !table.duties.listings.is_empty() {
            return Poll::Ready(true);
        }
        if table.is_empty() && table.duties.handles == 0 {
            return Poll::Ready(false);
        }
        let _stale = table.duties.sleeper.replace(waker.clone());
        let _siblings = sharing::let_siblings_go(&mut table);
        let watchers = mem::take(&mut table.duties.watchers);
        drop(table);
        if watchers.is_empty() {
            return Poll::Pending;
        }
        // One of them may be a goal of this node.
        waker::wake_all(watchers);
        self.sleep(self.lock(), waker)
    }

    /// Ready if every node of the runtime is asleep, or runs nothing but the caller.
    #[cfg(feature = "test-util")]
    pub fn poll_quiet(runtime: runtime::Id, waker: &Waker) -> Poll<()> {
        let (all, waker) = (HOMES.lock().all.clone(), waker.clone());
        // Each stays locked, so that all are seen at one moment.
        let mut quiet = Vec::new();
        for home in all {
            let mut table = home.lock();
            if table.duties.runtime != Some(runtime) || table.duties.stopped {
                continue;
            }
            if !table.queue.is_empty() || table.duties.sleeper.is_none() && !home.is_here() {
                table.duties.watchers.push(waker);
                return Poll::Pending;
            }
            quiet.push(table);
        }
        Poll::Ready(())
    }
}

impl Handle {
    pub fn new(home: &'static Home) -> Self {
        home.lock().duties.handles += 1;
        Self(home)
    }
}

impl Clone for Handle {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let mut table = self.0.lock();
        table.duties.handles -= 1;
        match (table.duties.handles, table.duties.stopped) {
            (0, false) => self.0.announce(table),
            (0, true) => {
                drop(table);
                HOMES.lock().unused.push(self.0);
            }
            _ => {}
        }
    }
}
