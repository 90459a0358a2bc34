//! The goals of one node, and the states that they pass through.
//!
//! ```text
//! admit --> Queued --start--> Running --suspend--> Idle --wake--> Queued
//!                             Running --wake--> Rewoken --suspend--> Queued
//!                             Running or Rewoken --retire--> Ended
//! ```
//!
//! A goal that has not ended is alive, and is in the table of its home, except while it is
//! [`Homeless`]. It counts as `Queued` then, so a wake-up has nothing to do. Every change is made
//! under the lock of that table, by whichever thread has the reason: there is no mail.

use super::home::Duties;
use super::job::{Homeless, Job, Running};
use super::run_queue::RunQueue;
use super::sharing::{self, Share};
use super::{Guard, Home, Id, here, id_of, pages};
use crate::random::Rng;

/// A table with more slots than this gives its memory back when its last goal ends.
const SLOTS_KEPT: usize = 1024;

/// A goal moves to a sibling that has woken it this many times in a row.
const PULLS_TO_MOVE: u8 = 2;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    Idle,
    #[default]
    Queued,
    Running,
    Rewoken,
    Ended,
}

#[derive(Default)]
pub(super) struct Status {
    /// The `GoalRef`s. While the goal runs, its thread counts some apart, so this may be negative.
    references: i32,
    slot: u32,
    state: State,
    pub aborted: bool,
    /// It was spawned through the set that its home is in, and may move within that.
    movable: bool,
    pulls: u8,
}

impl Status {
    /// With one reference.
    pub fn new(movable: bool) -> Self {
        Self {
            references: 1,
            movable,
            ..Self::default()
        }
    }

    /// Says whether the goal is now to be freed.
    #[inline(always)]
    fn count(&mut self, change: isize) -> bool {
        // As with `Arc`, only leaks can overflow the count, and going on would be unsound.
        let count = i32::try_from(self.references as isize + change);
        self.references = count.unwrap_or_else(|_| std::process::abort());
        self.state == State::Ended && self.references == 0
    }
}

#[derive(Default)]
pub(crate) struct Table {
    pub(super) slots: Vec<Option<Job>>,
    vacant: Vec<u32>,
    pub(super) queue: RunQueue,
    pub(super) movable_queued: usize,
    /// Whether all that its goals draw at random comes from `rng`.
    pub is_seeded: bool,
    pub rng: Rng,
    pub(super) share: Share,
    pub(super) duties: Duties,
}

impl Table {
    pub(super) fn is_empty(&self) -> bool {
        self.slots.len() == self.vacant.len()
    }

    /// `job` must be in this table, as those in its slots and its queue are.
    #[inline(always)]
    fn status(&mut self, job: Job) -> &mut Status {
        // SAFETY: a goal in a table is alive, and this table is its home's and is borrowed uniquely.
        unsafe { job.status() }
    }

    /// Adds a goal whose home has this table, and queues it.
    pub(super) fn admit(&mut self, goal: Homeless, fresh: bool) {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            let count = self.slots.len();
            if count == self.slots.capacity() {
                pages::grow(&mut self.slots, count.max(4));
                pages::grow(&mut self.vacant, self.slots.capacity());
            }
            self.slots.push(None);
            u32::try_from(count).expect("too many goals on one node")
        });
        self.slots[slot as usize] = Some(goal.0);
        self.status(goal.0).slot = slot;
        if self.status(goal.0).movable {
            self.movable_queued += 1;
            self.share.keep_siblings();
        }
        match fresh {
            true => self.queue.push_fresh(goal.0, goal.header().priority),
            false => self.queue.push(goal.0, goal.header().priority),
        }
    }

    fn remove(&mut self, job: Job, becomes: State) {
        let status = self.status(job);
        (status.state, status.pulls) = (becomes, 0);
        let slot = status.slot;
        self.slots[slot as usize] = None;
        self.vacant.push(slot);
        if self.slots.len() > SLOTS_KEPT && self.is_empty() {
            (self.slots, self.vacant, self.queue) = Default::default();
        }
    }

    /// Takes out a movable goal that is neither running nor in the queue, to be admitted to `home`.
    fn release(&mut self, job: Job, home: &'static Home) -> Homeless {
        self.remove(job, State::Queued);
        let goal = Homeless(job);
        goal.header().move_to(home);
        goal
    }

    /// Takes out some of the queued goals for `thief`: fresh ones, or any if `started_too`.
    pub(super) fn split_off(&mut self, thief: &'static Home, started_too: bool) -> Vec<Homeless> {
        // SAFETY: as in `status`.
        let may_move = |job: Job| started_too && unsafe { job.status() }.movable;
        let taken = self.queue.split_off(may_move);
        self.movable_queued -= taken.len();
        Vec::from_iter(taken.into_iter().map(|job| self.release(job, thief)))
    }

    #[inline(always)]
    fn enqueue(&mut self, job: Job, priority: u32) {
        let status = self.status(job);
        status.state = State::Queued;
        self.movable_queued += usize::from(status.movable);
        self.queue.push(job, priority);
    }

    /// Takes the goal that is first in line, unless that means going to a lower priority.
    #[inline]
    pub(super) fn start_next(&mut self) -> Option<Running> {
        let job = self.queue.pop()?;
        self.movable_queued -= usize::from(self.status(job).movable);
        Some(self.start(job))
    }

    /// Takes a goal that nothing has woken, if it is `wanted`.
    pub fn start_idle(&mut self, slot: usize, wanted: &dyn Fn(Id) -> bool) -> Option<Running> {
        let job = (*self.slots.get(slot)?)?;
        let is_wanted = wanted(id_of(job.0.as_ptr()));
        (is_wanted && self.status(job).state == State::Idle).then(|| self.start(job))
    }

    fn start(&mut self, job: Job) -> Running {
        let status = self.status(job);
        status.state = State::Running;
        Running {
            job,
            aborted: status.aborted,
            has_future: true,
        }
    }

    /// The slots of the goals of the top level, in their order.
    #[cfg(feature = "test-util")]
    pub fn candidates(&mut self) -> Vec<u32> {
        let jobs = Vec::from_iter(self.queue.line().iter().flatten().copied());
        jobs.into_iter().map(|job| self.status(job).slot).collect()
    }

    /// Takes back a goal of this table after a poll. Says whether it is idle.
    #[inline(always)]
    pub(super) fn suspend(&mut self, goal: Running, again: bool) -> bool {
        debug_assert!(goal.has_future);
        here().running.set(None);
        let status = self.status(goal.job);
        status.count(here().own_references.take());
        let is_idle = status.state == State::Running && !again;
        match is_idle {
            true => status.state = State::Idle,
            false => self.enqueue(goal.job, goal.header().priority),
        }
        is_idle
    }
}

/// Ends a goal whose future is gone.
pub(super) fn retire(goal: Running) {
    debug_assert!(!goal.has_future);
    here().running.set(None);
    // SAFETY: a running goal is alive.
    let (_, mut table, _) = unsafe { goal.job.lock() };
    table.remove(goal.job, State::Ended);
    if table.status(goal.job).count(here().own_references.take()) {
        drop(table);
        // SAFETY: it has ended, and has no reference.
        unsafe { goal.job.free() };
    }
}

/// # Safety
/// The goal must be alive, and a reference that is taken away must not be used again.
pub(super) unsafe fn count(job: Job, change: isize) {
    // SAFETY: the caller's promise. It is freed only if it has ended, and has no reference.
    unsafe {
        let (_, table, status) = job.lock();
        if status.count(change) {
            drop(table);
            job.free();
        }
    }
}

/// Goals that talk belong on one node, so a goal follows a sibling that keeps waking it.
///
/// # Safety
/// As for [`count`].
pub(super) unsafe fn wake(job: Job, change: isize) {
    // SAFETY: the caller's promise. The status is not used once the lock is released.
    let ((mut home, mut table, status), priority) = unsafe { (job.lock(), job.header().priority) };
    if status.count(change) {
        drop(table);
        // SAFETY: it has ended, and that was its last reference.
        return unsafe { job.free() };
    }
    match status.state {
        State::Idle => {}
        State::Running => return status.state = State::Rewoken,
        State::Queued | State::Rewoken | State::Ended => return,
    }
    let puller = status.movable.then(|| sharing::puller_of(home)).flatten();
    status.pulls = puller.map_or(0, |_| status.pulls + 1);
    match puller.filter(|_| status.pulls >= PULLS_TO_MOVE) {
        Some(puller) => (home, table) = (puller, pull(table, job, puller)),
        None => table.enqueue(job, priority),
    }
    home.announce_goal(table, priority, 2);
}

#[cold]
fn pull(mut from: Guard<'_, Table>, job: Job, to: &'static Home) -> Guard<'static, Table> {
    let (goal, _siblings) = (from.release(job, to), sharing::let_siblings_go(&mut from));
    drop(from);
    let mut table = to.lock();
    table.admit(goal, false);
    table
}
