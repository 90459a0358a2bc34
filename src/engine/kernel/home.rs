//! The part of a node that other threads can reach: its table, behind a lock.
//!
//! Homes are never freed, only reused. So a waker can lock its goal's home at any time, with no
//! count to keep, even when the goal and its node have ended.

use std::mem;
use std::ops::Deref;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Poll, Waker};

use super::job::Homeless;
use super::lock::{Guard, Lock, Owner};
use super::sync::{AtomicBool, AtomicUsize, Mutex, per_process};
use super::table::Table;
use super::{context, fuel, runner, sharing, waker};
use crate::engine::Suspended;

per_process! {
    static HOMES: Mutex<Homes> = Mutex::default();
}

#[derive(Default)]
struct Homes {
    all: Vec<&'static Home>,
    unused: Vec<&'static Home>,
}

pub(crate) struct Home {
    pub(super) owner: Owner,
    pub number: usize,
    /// The address of the set that the node is in, or zero.
    pub(super) set: AtomicUsize,
    /// Its goals take long over each message. `sharing` says what follows from that.
    pub(super) coarse: AtomicBool,
    table: Lock<Table>,
}

pub(super) type Listing = Box<dyn FnOnce(Vec<Suspended>) + Send>;

/// What a node has to see to besides its goals.
#[derive(Default)]
pub(super) struct Duties {
    /// The node's task, while it sleeps.
    pub sleeper: Option<Waker>,
    /// Requests for the list of its suspended goals.
    pub listings: Vec<Listing>,
    pub stopped: bool,
    handles: usize,
    #[cfg(feature = "test-util")]
    pub quiet: crate::engine::explore::quiet::Watchers,
}

/// Keeps a node from ending for want of goals, and its home from being reused.
pub(crate) struct Handle(&'static Home);

impl Home {
    /// The home for a new node, which must [`close`](Self::close) it.
    pub(super) fn open(seed: Option<u64>) -> &'static Self {
        let mut homes = HOMES.lock();
        if let Some(home) = homes.unused.pop() {
            drop(homes);
            home.set.store(0, Relaxed);
            home.coarse.store(false, Relaxed);
            let _earlier = mem::replace(&mut *home.lock(), Table::new(seed));
            return home;
        }
        let home = Box::leak(Box::new(Self {
            owner: Owner::default(),
            number: homes.all.len() + 1,
            set: AtomicUsize::new(0),
            coarse: AtomicBool::new(false),
            table: Lock::new(Table::new(seed)),
        }));
        homes.all.push(home);
        home
    }

    /// Refuses further goals. The home is reused once the result and every other handle is dropped.
    pub(super) fn close(&'static self) -> Handle {
        let handle = Handle::new(self);
        self.lock().duties.stopped = true;
        handle
    }

    #[inline(always)]
    pub(super) fn lock(&self) -> Guard<'_, Table> {
        self.table.lock()
    }

    #[inline(always)]
    pub(super) fn lock_if_owner(&self) -> Option<Guard<'_, Table>> {
        self.table.lock_if_owner()
    }

    #[inline]
    pub(super) fn is_coarse(&self) -> bool {
        self.coarse.load(Relaxed)
    }

    /// Gives a new goal to its home. If the node has stopped, whoever waits on the goal is told so.
    #[inline]
    pub fn launch(goal: Homeless, fresh: bool) {
        let (home, priority) = (goal.header().home(), goal.header().priority);
        let mut table = home.lock();
        if context::is_running(home) {
            table.admit(goal, fresh);
            let least = if home.is_coarse() { 1 } else { 2 };
            return home.announce_here(table, priority, least);
        }
        table.admit(goal, false);
        if table.duties.stopped {
            drop(table);
            return runner::evict(home);
        }
        home.announce(table);
    }

    /// Unlocks the table of this thread's node, in which a goal has become runnable. Siblings hear of
    /// it if there are at `least` so many for them.
    #[inline(always)]
    pub(super) fn announce_here(&self, table: Guard<'_, Table>, priority: u32, least: usize) {
        if priority > context::priority() {
            fuel::forfeit();
        }
        sharing::offer(self, table, least);
    }

    /// Unlocks the table of another node, which has something new to do.
    #[inline]
    pub(super) fn announce(&self, mut table: Guard<'_, Table>) {
        match table.duties.sleeper.take() {
            Some(sleeper) => {
                drop(table);
                waker::wake(Some(sleeper));
                sharing::hand_over_if_coarse();
            }
            None => sharing::offer(self, table, 1),
        }
    }

    pub fn list_suspended(&self, reply: Listing) {
        let mut table = self.lock();
        if !table.duties.stopped {
            table.duties.listings.push(reply);
            self.announce(table);
        }
    }

    /// Waits for something to do. Gives `false` if nothing can ever come: no goal and no handle is left.
    #[inline]
    pub(super) fn sleep(&self, mut table: Guard<'_, Table>, waker: &Waker) -> Poll<bool> {
        if !table.queue.is_empty() || !table.duties.listings.is_empty() {
            return Poll::Ready(true);
        }
        if table.is_empty() && table.duties.handles == 0 {
            return Poll::Ready(false);
        }
        let _stale = table.duties.sleeper.replace(waker.clone());
        let _siblings = table.take_needless_siblings();
        #[cfg(feature = "test-util")]
        let watchers = table.duties.quiet.fall_asleep();
        drop(table);
        // One of them may be a goal of this node.
        #[cfg(feature = "test-util")]
        if watchers.wake() && !self.lock().queue.is_empty() {
            return Poll::Ready(true);
        }
        Poll::Pending
    }

    /// Reaches the record of every node's quiet spells, and says whether each is quiet now.
    #[cfg(feature = "test-util")]
    pub fn each(mut access: impl FnMut(&mut crate::engine::explore::quiet::Watchers, bool)) {
        let all = HOMES.lock().all.clone();
        for home in all {
            let mut table = home.lock();
            let is_resting = table.duties.sleeper.is_some() || context::is_running(home);
            let is_quiet = table.duties.stopped || is_resting && table.queue.is_empty();
            access(&mut table.duties.quiet, is_quiet);
        }
    }
}

impl Handle {
    pub fn new(home: &'static Home) -> Self {
        home.lock().duties.handles += 1;
        Self(home)
    }

    pub fn home(&self) -> &'static Home {
        self.0
    }
}

impl Deref for Handle {
    type Target = Home;

    fn deref(&self) -> &Home {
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
