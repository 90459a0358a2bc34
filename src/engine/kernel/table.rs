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

#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ops::Deref;

use super::home::{Duties, Home};
use super::job::{Header, Homeless, Job, Running};
use super::lock::Guard;
use super::run_queue::RunQueue;
use super::sharing::{self, Share};
use super::{context, pages};
use crate::random::Rng;

/// A table with more slots than this gives its memory back when its last goal ends.
const SLOTS_KEPT: usize = 1024;

/// A goal moves to a sibling that has woken it this many times in a row.
const PULLS_TO_MOVE: u8 = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Idle,
    Queued,
    Running,
    Rewoken,
    Ended,
}

pub(super) struct Status {
    /// The [`GoalRef`]s. While the goal runs, its thread counts some apart, so this may be negative.
    references: i32,
    slot: u32,
    pub state: State,
    aborted: bool,
    /// It was spawned through the set that its home is in, and may move within that.
    movable: bool,
    pulls: u8,
}

impl Status {
    #[inline]
    pub fn new(movable: bool) -> Self {
        Self {
            references: 1,
            slot: 0,
            state: State::Queued,
            aborted: false,
            movable,
            pulls: 0,
        }
    }

    #[inline(always)]
    pub fn count(&mut self, change: isize) {
        // As with `Arc`, only leaks can overflow the count, and going on would be unsound.
        let count = i32::try_from(self.references as isize + change);
        self.references = count.unwrap_or_else(|_| std::process::abort());
    }

    #[inline(always)]
    pub fn is_unreferenced(&self) -> bool {
        self.references == 0
    }
}

pub(crate) struct Table {
    slots: Vec<Option<Job>>,
    vacant: Vec<u32>,
    pub(super) queue: RunQueue,
    /// How many of the goals are movable, and how many of those are queued.
    movable: usize,
    pub(super) movable_queued: usize,
    /// Whether goals of one priority run in a random order, with random quanta.
    pub shuffled: bool,
    pub rng: Rng,
    pub(super) share: Share,
    pub(super) duties: Duties,
}

impl Table {
    pub(super) fn new(seed: Option<u64>) -> Self {
        Self {
            slots: Vec::new(),
            vacant: Vec::new(),
            queue: RunQueue::default(),
            movable: 0,
            movable_queued: 0,
            shuffled: seed.is_some(),
            rng: Rng::new(seed.unwrap_or(0)),
            share: Share::default(),
            duties: Duties::default(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.slots.len() == self.vacant.len()
    }

    pub(super) fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    /// `job` must be in this table, as those in its slots and its queue are.
    #[inline(always)]
    fn status(&mut self, job: Job) -> &mut Status {
        // SAFETY: a goal in a table is alive, and this table is its home's and is borrowed uniquely.
        unsafe { job.status() }
    }

    /// Adds a goal whose home has this table, and queues it.
    #[inline]
    pub(super) fn admit(&mut self, goal: Homeless, fresh: bool) {
        let (priority, slot) = (goal.header().priority, self.vacant.pop());
        let slot = slot.unwrap_or_else(|| {
            let count = self.slots.len();
            if count == self.slots.capacity() {
                pages::grow(&mut self.slots, count.max(4));
                pages::grow(&mut self.vacant, self.slots.capacity());
            }
            self.slots.push(None);
            u32::try_from(self.slots.len()).expect("too many goals on one node") - 1
        });
        self.slots[slot as usize] = Some(goal.0);
        let status = self.status(goal.0);
        status.slot = slot;
        if status.movable {
            self.movable += 1;
            self.movable_queued += 1;
            self.share.keep_siblings();
        }
        match fresh {
            true => self.queue.push_fresh(goal.0, priority),
            false => self.queue.push(goal.0, priority),
        }
    }

    #[inline]
    fn remove(&mut self, slot: u32, movable: bool) {
        self.slots[slot as usize] = None;
        self.vacant.push(slot);
        self.movable -= usize::from(movable);
        if self.slots.len() > SLOTS_KEPT && self.is_empty() {
            (self.slots, self.vacant, self.queue) = Default::default();
        }
    }

    /// Takes out a movable goal that is neither running nor in the queue, to be admitted to `home`.
    fn release(&mut self, job: Job, home: &'static Home) -> Homeless {
        let status = self.status(job);
        (status.state, status.pulls) = (State::Queued, 0);
        let slot = status.slot;
        self.remove(slot, true);
        let goal = Homeless(job);
        goal.header().move_to(home);
        goal
    }

    /// Takes out some of the queued goals for `thief`: fresh ones, or any if `started_too`.
    pub(super) fn split_off(&mut self, thief: &'static Home, started_too: bool) -> Vec<Homeless> {
        // SAFETY: as in `status`.
        let taken = self
            .queue
            .split_off(|job| started_too && unsafe { job.status() }.movable);
        self.movable_queued -= taken.len();
        taken
            .into_iter()
            .map(|job| self.release(job, thief))
            .collect()
    }

    /// The hold on its siblings, once this node has no goal left to share with them.
    #[inline]
    pub(super) fn take_needless_siblings(&mut self) -> Option<sharing::Siblings> {
        self.share.siblings.take_if(|_| self.movable == 0)
    }

    #[inline(always)]
    fn enqueue(&mut self, job: Job, priority: u32) {
        let status = self.status(job);
        status.state = State::Queued;
        self.movable_queued += usize::from(status.movable);
        self.queue.push(job, priority);
    }

    /// Takes the goal that is first in line, unless that means going to a lower priority.
    #[inline(always)]
    pub(super) fn start_next(&mut self) -> Option<Running> {
        let job = self.queue.pop()?;
        self.movable_queued -= usize::from(self.status(job).movable);
        Some(self.start(job))
    }

    /// Takes a goal that nothing has woken, if it is `wanted`.
    pub(super) fn start_idle(
        &mut self,
        slot: u32,
        wanted: impl Fn(&Header) -> bool,
    ) -> Option<Running> {
        let job = (*self.slots.get(slot as usize)?)?;
        // SAFETY: a goal in a table is alive.
        let is_wanted = wanted(unsafe { job.header() });
        (is_wanted && self.status(job).state == State::Idle).then(|| self.start(job))
    }

    #[inline(always)]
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
    pub(super) fn candidates(&mut self) -> Vec<u32> {
        let jobs = Vec::from_iter(self.queue.line().iter().flatten().copied());
        jobs.into_iter().map(|job| self.status(job).slot).collect()
    }

    /// Takes back a goal of this table after a poll. Says whether it is idle.
    #[inline(always)]
    pub(super) fn suspend(&mut self, goal: Running, again: bool) -> bool {
        debug_assert!(goal.has_future);
        let status = self.status(goal.job);
        status.count(goal.leave());
        let is_idle = status.state == State::Running && !again;
        match is_idle {
            true => status.state = State::Idle,
            false => self.enqueue(goal.job, goal.header().priority),
        }
        is_idle
    }
}

/// Ends a goal whose future is gone.
#[inline]
pub(super) fn retire(goal: Running) {
    debug_assert!(!goal.has_future);
    // SAFETY: a running goal is alive, and its status is reached under the lock. Once that is
    // released, the goal is touched only if nobody else can.
    unsafe {
        let (_, mut table) = goal.job.lock();
        let status = goal.job.status();
        status.count(goal.leave());
        status.state = State::Ended;
        table.remove(status.slot, status.movable);
        if status.is_unreferenced() {
            drop(table);
            goal.job.free();
        }
    }
}

/// A counted reference to a goal, which is also what its waker is.
pub(crate) struct GoalRef(Job);

impl GoalRef {
    /// # Safety
    /// The goal must be alive.
    #[inline(always)]
    pub(super) unsafe fn new(job: Job) -> Self {
        if !job.count_own(1) {
            // SAFETY: the caller's promise.
            unsafe { Self::count(job, 1) };
        }
        Self(job)
    }

    /// # Safety
    /// The caller must give up a reference that has been counted.
    #[inline(always)]
    pub(super) unsafe fn from_counted(job: Job) -> Self {
        Self(job)
    }

    #[inline(always)]
    pub(super) fn job(&self) -> Job {
        self.0
    }

    /// # Safety
    /// The goal must be alive, and a reference that is taken away must not be used again.
    #[inline(never)]
    unsafe fn count(job: Job, change: isize) {
        // SAFETY: the caller's promise, and the status is reached under the lock.
        unsafe {
            let (_, table) = job.lock();
            let status = job.status();
            status.count(change);
            if status.state == State::Ended && status.is_unreferenced() {
                drop(table);
                job.free();
            }
        }
    }

    #[inline(always)]
    pub fn wake(self) {
        // SAFETY: this reference is given up.
        unsafe { wake(ManuallyDrop::new(self).0, -1) }
    }

    #[inline]
    pub fn wake_by_ref(&self) {
        // SAFETY: the reference keeps the goal alive.
        unsafe { wake(self.0, 0) }
    }

    /// Has the goal dropped instead of polled, once something wakes it.
    pub fn doom(&self) {
        self.escort().inspect(|escort| escort.doom());
        // SAFETY: the reference keeps the goal alive, and its status is reached under the lock.
        unsafe {
            let _locked = self.0.lock();
            self.0.status().aborted = true;
        }
    }

    pub fn abort(&self) {
        self.doom();
        self.wake_by_ref();
    }
}

/// The fast path is for an equal or lower goal of this node. It makes no call, and so saves no registers.
///
/// # Safety
/// The goal must be alive, and if `change` takes a reference away, that must not be used again.
#[inline(never)]
unsafe fn wake(job: Job, change: i32) {
    // SAFETY: the caller's promise.
    let header = unsafe { job.header() };
    if let Some(home) = context::home()
        && let Some(mut table) = home.lock_if_owner()
        && std::ptr::eq(header.home(), home)
        && table.status(job).state == State::Idle
        && header.priority <= context::priority()
        && table.queue.has_room_at(header.priority)
        && !sharing::may_offer_more(home, &table)
    {
        let status = table.status(job);
        (status.references, status.pulls) = (status.references + change, 0);
        return table.enqueue(job, header.priority);
    }
    // SAFETY: the caller's promise.
    unsafe { wake_in_general(job, change as isize) }
}

/// # Safety
/// As for `wake`.
#[inline(never)]
unsafe fn wake_in_general(job: Job, change: isize) {
    // SAFETY: the caller's promise. Neither is used once the lock is released.
    let ((home, mut table), priority, status) =
        unsafe { (job.lock(), job.header().priority, job.status()) };
    status.count(change);
    match status.state {
        State::Idle if context::is_running(home) => {
            status.pulls = 0;
            table.enqueue(job, priority);
            home.announce_here(table, priority, 2);
        }
        State::Idle => wake_from_afar(home, table, job, priority),
        State::Running => status.state = State::Rewoken,
        State::Ended if status.is_unreferenced() => {
            drop(table);
            // SAFETY: it has ended, and that was its last reference.
            unsafe { job.free() };
        }
        State::Queued | State::Rewoken | State::Ended => {}
    }
}

/// Goals that talk belong on one node, so a goal follows a sibling that keeps waking it.
#[inline(never)]
fn wake_from_afar(home: &Home, mut table: Guard<'_, Table>, job: Job, priority: u32) {
    let status = table.status(job);
    let puller = sharing::puller_of(home).filter(|_| status.movable);
    status.pulls = puller.map_or(0, |_| status.pulls + 1);
    if let Some(here) = puller.filter(|_| status.pulls >= PULLS_TO_MOVE) {
        let (goal, _siblings) = (table.release(job, here), table.take_needless_siblings());
        drop(table);
        let mut table = here.lock();
        table.admit(goal, false);
        return here.announce_here(table, priority, 2);
    }
    table.enqueue(job, priority);
    home.announce(table);
}

impl Deref for GoalRef {
    type Target = Header;

    #[inline]
    fn deref(&self) -> &Header {
        // SAFETY: the reference keeps the goal alive.
        unsafe { self.0.header() }
    }
}

impl Clone for GoalRef {
    #[inline(always)]
    fn clone(&self) -> Self {
        // SAFETY: the reference keeps the goal alive.
        unsafe { Self::new(self.0) }
    }
}

impl Drop for GoalRef {
    #[inline(always)]
    fn drop(&mut self) {
        if !self.0.count_own(-1) {
            // SAFETY: the reference is not used again.
            unsafe { Self::count(self.0, -1) };
        }
    }
}
