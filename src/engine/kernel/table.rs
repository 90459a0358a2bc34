//! The goals of one node, and the states that they pass through.
//!
//! ```text
//! Vacant --insert--> Queued --start--> Running --suspend--> Idle --wake--> Queued
//!                                      Running --wake, then suspend--> Queued
//!                                      Running --remove--> Vacant
//! ```
//!
//! Only the thread that runs the node sees its table, so none of this is atomic.

use std::collections::VecDeque;
use std::mem;
use std::panic::Location;
use std::sync::Arc;

use super::context::{self, Deferred, QUANTUM};
use super::job::BoxedJob;
use super::mailbox::Mailbox;
use super::run_queue::RunQueue;
use super::waker::MAX_SLOT;
use crate::engine::Error;
use crate::random::Rng;

/// A table with more slots than this gives its memory back when its last goal ends.
const SLOTS_KEPT: usize = 1024;

const NO_SLOT: u32 = u32::MAX;

pub(crate) struct NewGoal {
    pub job: BoxedJob,
    pub site: &'static Location<'static>,
    pub priority: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Vacant,
    Idle,
    Queued,
    Running,
}

struct Slot {
    /// Absent while the goal runs.
    job: Option<BoxedJob>,
    site: &'static Location<'static>,
    /// In a vacant slot, the next vacant one.
    priority: u32,
    state: State,
}

pub(crate) struct Table {
    slots: Vec<Slot>,
    /// The first of a list of vacant slots, or `NO_SLOT`.
    vacant: u32,
    goals: usize,
    /// Whether the running goal has been woken since its poll began.
    rewoken: bool,
    runnable: RunQueue,
    /// Whether goals of one priority run in a random order, with random quanta.
    shuffled: bool,
    rng: Rng,
    pub mailbox: Arc<Mailbox>,
    /// The priority of the goal that is running.
    pub priority: u32,
    /// Counts polls, so that a stream can tell a burst from single messages.
    pub polls: u32,
    /// How often the running goal has been told to yield during this poll.
    pub(super) refusals: u32,
    pub(super) deferred: VecDeque<Arc<dyn Deferred>>,
    /// The error given out during a panic that has not been caught yet.
    pub(super) unwinding: Option<Error>,
}

impl Table {
    pub(super) fn new(mailbox: Arc<Mailbox>, seed: Option<u64>) -> Self {
        Self {
            slots: Vec::new(),
            vacant: NO_SLOT,
            goals: 0,
            rewoken: false,
            runnable: RunQueue::default(),
            shuffled: seed.is_some(),
            rng: Rng::new(seed.unwrap_or(0)),
            mailbox,
            priority: 0,
            polls: 0,
            refusals: 0,
            deferred: VecDeque::new(),
            unwinding: None,
        }
    }

    pub fn node(&self) -> usize {
        self.mailbox.node()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.goals == 0
    }

    /// A number below `count`, from a sequence that repeats from run to run.
    pub(super) fn pick(&mut self, count: usize) -> usize {
        self.rng.below(count)
    }

    #[inline(always)]
    pub fn insert(
        &mut self,
        NewGoal {
            job,
            site,
            priority,
        }: NewGoal,
    ) -> u32 {
        if self.vacant == NO_SLOT {
            self.grow(site);
        }
        let slot = self.vacant;
        let goal = &mut self.slots[slot as usize];
        self.vacant = mem::replace(&mut goal.priority, priority);
        goal.job.get_or_insert(job);
        (goal.site, goal.state) = (site, State::Queued);
        self.goals += 1;
        self.enqueue(slot, priority);
        slot
    }

    /// Adds one vacant slot.
    #[inline]
    fn grow(&mut self, site: &'static Location<'static>) {
        let slot = self.slots.len();
        assert!(slot < MAX_SLOT, "too many goals on one node");
        if slot == self.slots.capacity() {
            // Doubling would leave up to 32 unused bytes for each goal.
            self.slots.reserve_exact(slot / 8 + 16);
        }
        self.slots.push(Slot {
            job: None,
            site,
            priority: NO_SLOT,
            state: State::Vacant,
        });
        self.vacant = slot as u32;
    }

    #[inline]
    pub(super) fn wake(&mut self, slot: u32) {
        let Some(goal) = self.slots.get_mut(slot as usize) else {
            return;
        };
        if goal.state == State::Idle {
            goal.state = State::Queued;
            self.enqueue(slot, self.slots[slot as usize].priority);
        } else {
            self.rewoken |= goal.state == State::Running;
        }
    }

    /// A goal that makes a superior runnable loses the rest of its quantum.
    #[inline(always)]
    fn enqueue(&mut self, slot: u32, priority: u32) {
        self.runnable.push(slot, priority);
        if priority > self.priority {
            context::set_fuel(0);
        }
    }

    /// Takes the goal that is to run next.
    #[inline(always)]
    pub(super) fn start_next(&mut self) -> Option<(u32, BoxedJob)> {
        let level = self.runnable.highest()?;
        let mut fuel = QUANTUM;
        if self.shuffled {
            level.swap(0, self.rng.below(level.len()));
            fuel >>= self.rng.below(QUANTUM.ilog2() as usize + 1);
        }
        let slot = level.pop_front()?;
        Some((slot, self.start(slot, fuel)))
    }

    /// Takes a goal that nothing has woken, to poll it all the same.
    pub(super) fn start_idle(&mut self, slot: u32) -> Option<BoxedJob> {
        self.is_idle(slot).then(|| self.start(slot, QUANTUM))
    }

    #[inline]
    fn start(&mut self, slot: u32, fuel: u32) -> BoxedJob {
        let goal = &mut self.slots[slot as usize];
        goal.state = State::Running;
        (self.rewoken, self.refusals) = (false, 0);
        self.priority = goal.priority;
        self.polls = self.polls.wrapping_add(1);
        context::set_fuel(fuel);
        goal.job
            .take()
            .expect("a goal that is not running has its job")
    }

    #[inline(always)]
    pub(super) fn suspend(&mut self, slot: u32, job: BoxedJob) {
        let goal = &mut self.slots[slot as usize];
        goal.job.get_or_insert(job);
        if self.rewoken {
            goal.state = State::Queued;
            self.runnable.push(slot, goal.priority);
        } else {
            goal.state = State::Idle;
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, slot: u32) {
        let goal = &mut self.slots[slot as usize];
        (goal.state, goal.priority) = (State::Vacant, mem::replace(&mut self.vacant, slot));
        self.goals -= 1;
        if self.is_empty() && self.slots.len() > SLOTS_KEPT {
            (self.slots, self.runnable) = Default::default();
            self.vacant = NO_SLOT;
        }
    }

    pub(super) fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    pub(super) fn is_idle(&self, slot: u32) -> bool {
        self.slots
            .get(slot as usize)
            .is_some_and(|goal| goal.state == State::Idle)
    }

    pub(super) fn site(&self, slot: u32) -> &'static Location<'static> {
        self.slots[slot as usize].site
    }

    pub fn job(&mut self, slot: u32) -> Option<&mut BoxedJob> {
        self.slots.get_mut(slot as usize)?.job.as_mut()
    }

    pub(super) fn into_jobs(self) -> impl Iterator<Item = BoxedJob> {
        self.slots.into_iter().filter_map(|goal| goal.job)
    }
}
