//! The goals of one node, and the states that they pass through.
//!
//! ```text
//! Vacant --insert--> Queued --start--> Running --suspend--> Idle --wake--> Queued
//!                                      Running --wake--> Rewoken --suspend--> Queued
//!                                      Running --remove--> Vacant
//! ```
//!
//! Only the thread that runs the node sees its table, so none of this is atomic. A slot owns its
//! job while it is `Idle` or `Queued`.

#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::mem::{self, ManuallyDrop};
use std::ptr;

use super::fuel::{self, QUANTUM};
use super::goal_id::{GoalId, MAX_SLOT};
use super::job::{BoxedJob, JobData, Methods};
use super::mailbox::{NewGoal, Siblings};
use super::pages;
use super::pair::Borrowed;
use super::run_queue::{Level, RunQueue};
use crate::engine::stall::Site;
use crate::random::Rng;

/// A table with more slots than this gives its memory back when its last goal ends.
const SLOTS_KEPT: usize = 1024;

const NO_SLOT: u32 = u32::MAX;

/// The goal may be moved to a sibling of its node.
const MOVABLE: u8 = 1;
/// The job is to be asked whether it was aborted before it is polled again.
const MAYBE_ABORTED: u8 = 2;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Vacant,
    Idle,
    Queued,
    Running,
    Rewoken,
}

struct Slot {
    job: JobData,
    /// In a vacant slot, the next vacant one.
    priority: u32,
    kind: u16,
    state: State,
    flags: u8,
}

/// What the goals from one `spawn` in the source have in common.
#[derive(Clone, Copy)]
struct Kind {
    methods: &'static Methods,
    site: Site,
}

#[derive(Default)]
struct Kinds {
    all: Vec<Kind>,
    by_key: BTreeMap<(usize, usize), u16>,
    latest: u16,
}

/// A goal that has been taken out to be polled.
pub(super) struct Running {
    pub slot: u32,
    pub job: BoxedJob,
    pub maybe_aborted: bool,
}

pub(crate) struct Table {
    pub(super) node: usize,
    slots: Vec<Slot>,
    kinds: Kinds,
    /// The first of a list of vacant slots, or `NO_SLOT`.
    vacant: u32,
    goals: usize,
    runnable: RunQueue,
    /// Kept while any goal here is movable.
    pub(super) siblings: Option<Siblings>,
    movable: usize,
    /// Whether goals of one priority run in a random order, with random quanta.
    pub shuffled: bool,
    pub rng: Rng,
    /// The priority of the goal that is running.
    pub priority: u32,
}

impl Kind {
    #[inline]
    fn key(self) -> (usize, usize) {
        let methods = ptr::from_ref(self.methods).addr();
        (methods, ptr::from_ref(self.site).addr())
    }
}

impl Kinds {
    #[inline]
    fn index_of(&mut self, kind: Kind) -> u16 {
        let latest = self.all.get(usize::from(self.latest));
        if latest.is_none_or(|latest| latest.key() != kind.key()) {
            self.look_up(kind);
        }
        self.latest
    }

    fn look_up(&mut self, kind: Kind) {
        self.latest = *self.by_key.entry(kind.key()).or_insert_with(|| {
            self.all.push(kind);
            u16::try_from(self.all.len() - 1).expect("too many places that spawn on one node")
        });
    }
}

impl Table {
    pub(super) fn new(node: usize, seed: Option<u64>) -> Self {
        Self {
            node,
            slots: Vec::new(),
            kinds: Kinds::default(),
            vacant: NO_SLOT,
            goals: 0,
            runnable: RunQueue::default(),
            siblings: None,
            movable: 0,
            shuffled: seed.is_some(),
            rng: Rng::new(seed.unwrap_or(0)),
            priority: 0,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.goals == 0
    }

    /// Where the next goal to be inserted will be.
    #[inline]
    pub fn next_id(&self) -> GoalId {
        GoalId::new(self.node, self.vacant.min(self.slots.len() as u32))
    }

    /// Adds a goal whose result already knows its [place](Self::next_id).
    #[inline]
    pub fn insert(&mut self, job: BoxedJob, site: Site, priority: u32) -> u32 {
        let (job, methods) = job.into_parts();
        let goal = Slot {
            job,
            priority,
            kind: self.kinds.index_of(Kind { methods, site }),
            state: State::Queued,
            flags: 0,
        };
        let slot = self.next_id().slot();
        match self.slots.get_mut(slot as usize) {
            Some(vacant) => self.vacant = mem::replace(vacant, goal).priority,
            None => {
                if self.slots.len() == self.slots.capacity() {
                    self.grow();
                }
                self.slots.push(goal);
            }
        }
        self.goals += 1;
        self.enqueue(slot, priority);
        slot
    }

    #[cold]
    fn grow(&mut self) {
        let count = self.slots.len();
        assert!(count < MAX_SLOT, "too many goals on one node");
        self.slots.reserve_exact(count.max(4).min(MAX_SLOT - count));
        let bytes = self.slots.capacity() * size_of::<Slot>();
        pages::advise_huge(self.slots.as_ptr().cast(), bytes);
    }

    /// Adds a goal that came by mail. Its handle may have aborted it on the way.
    pub(super) fn admit(&mut self, goal: NewGoal) {
        let slot = self.insert(goal.job, goal.site, goal.priority);
        let flags = &mut self.slots[slot as usize].flags;
        *flags = MAYBE_ABORTED;
        if let Some(siblings) = goal.siblings {
            *flags |= MOVABLE;
            self.movable += 1;
            self.siblings.get_or_insert(siblings);
        }
    }

    /// The usual case of [`wake`](Self::wake), which makes no call and so saves no registers.
    #[inline(always)]
    pub(super) fn try_wake(&mut self, goal: GoalId) -> bool {
        if let Some(slot) = self.slots.get_mut(goal.slot() as usize)
            && goal.node() == self.node
            && slot.state == State::Idle
            && slot.priority <= self.priority
            && self.runnable.try_push(goal.slot(), slot.priority)
        {
            slot.state = State::Queued;
            return true;
        }
        false
    }

    pub(super) fn wake(&mut self, slot: u32) {
        let Some(goal) = self.slots.get_mut(slot as usize) else {
            return;
        };
        if goal.state == State::Idle {
            goal.state = State::Queued;
            let priority = goal.priority;
            self.enqueue(slot, priority);
        } else if goal.state == State::Running {
            goal.state = State::Rewoken;
        }
    }

    pub(super) fn abort(&mut self, slot: u32) {
        if let Some(goal) = self.slots.get_mut(slot as usize) {
            goal.flags |= MAYBE_ABORTED;
            self.wake(slot);
        }
    }

    /// A goal that makes a superior runnable loses the rest of its quantum.
    #[inline(always)]
    fn enqueue(&mut self, slot: u32, priority: u32) {
        self.runnable.push(slot, priority);
        if priority > self.priority {
            fuel::set(0);
        }
    }

    /// Whether a goal above the running one is runnable.
    pub(super) fn is_outranked(&mut self) -> bool {
        let first = self.candidates().map(|level| level[0]);
        first.is_some_and(|slot| self.slots[slot as usize].priority > self.priority)
    }

    /// The runnable goals of the highest priority, in their order.
    #[inline]
    pub(super) fn candidates(&mut self) -> Option<&mut [u32]> {
        self.runnable.highest().map(Level::as_mut_slice)
    }

    /// Takes the goal that is first in line, unless that means going to another priority.
    #[inline(always)]
    pub(super) fn start_on_same_level(&mut self) -> Option<Running> {
        let slot = self.runnable.pop_from_top()?;
        self.start(slot, State::Queued, QUANTUM)
    }

    /// Takes the goal that is to run next, which on a shuffled node is any of the candidates.
    pub(super) fn start_next(&mut self) -> Option<Running> {
        let level = self.runnable.highest()?.as_mut_slice();
        if !self.shuffled {
            return self.start_on_same_level();
        }
        level.swap(0, self.rng.below(level.len()));
        let fuel = QUANTUM >> self.rng.below(QUANTUM.ilog2() as usize + 1);
        let slot = self.runnable.pop_from_top()?;
        self.start(slot, State::Queued, fuel)
    }

    /// Takes a goal that nothing has woken, to poll it all the same.
    pub(super) fn start_idle(&mut self, slot: u32) -> Option<Running> {
        self.start(slot, State::Idle, QUANTUM)
    }

    /// Takes one of the [`candidates`](Self::candidates).
    #[cfg(feature = "test-util")]
    pub(super) fn start_candidate(&mut self, index: usize, fuel: u32) -> Option<Running> {
        self.candidates()?.get_mut(..=index)?.rotate_right(1);
        let slot = self.runnable.pop_from_top()?;
        self.start(slot, State::Queued, fuel)
    }

    #[inline(always)]
    fn start(&mut self, slot: u32, from: State, fuel: u32) -> Option<Running> {
        let goal = self.slots.get_mut(slot as usize)?;
        if goal.state != from {
            return None;
        }
        let methods = self.kinds.all.get(usize::from(goal.kind))?.methods;
        goal.state = State::Running;
        let maybe_aborted = goal.flags & MAYBE_ABORTED != 0;
        if maybe_aborted {
            goal.flags &= !MAYBE_ABORTED;
        }
        self.priority = goal.priority;
        fuel::set(fuel);
        // SAFETY: the slot owned the job, as it was idle or queued, and is running now.
        let job = unsafe { BoxedJob::from_parts(goal.job, methods) };
        Some(Running {
            slot,
            job,
            maybe_aborted,
        })
    }

    /// Takes back a job that wraps the one that the running goal had.
    pub(super) fn suspend_wrapped(&mut self, slot: u32, job: BoxedJob) {
        let ((data, methods), site) = (job.into_parts(), self.site(slot));
        let goal = &mut self.slots[slot as usize];
        (goal.job, goal.kind) = (data, self.kinds.index_of(Kind { methods, site }));
        self.end_poll(slot);
    }

    /// Takes back the running goal's own job, unless the goal was woken during its poll.
    #[inline(always)]
    pub(super) fn try_suspend(&mut self, slot: u32, job: BoxedJob) -> Result<(), BoxedJob> {
        match self.slots.get_mut(slot as usize) {
            Some(goal) if goal.state == State::Running => goal.state = State::Idle,
            _ => return Err(job),
        }
        // The slot still has its parts.
        mem::forget(job);
        Ok(())
    }

    /// Takes back the running goal's own job.
    pub(super) fn suspend(&mut self, slot: u32, job: BoxedJob) {
        mem::forget(job);
        self.end_poll(slot);
    }

    fn end_poll(&mut self, slot: u32) {
        let goal = &mut self.slots[slot as usize];
        if goal.state == State::Rewoken {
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
        goal.job = JobData::NONE;
        self.movable -= usize::from(goal.flags & MOVABLE);
        self.goals -= 1;
        if self.is_empty() && self.slots.len() > SLOTS_KEPT {
            (self.slots, self.runnable) = Default::default();
            self.vacant = NO_SLOT;
        }
    }

    /// Takes out every second goal of those that would run next, if it is movable.
    pub(super) fn split_off(&mut self) -> Vec<NewGoal> {
        let (mut leaving, mut odd) = (Vec::new(), true);
        if let Some(level) = self.runnable.highest() {
            level.retain(|slot| {
                odd = !odd;
                let leaves = odd && self.slots[*slot as usize].flags & MOVABLE != 0;
                leaving.extend(leaves.then_some(*slot));
                !leaves
            });
        }
        let take = |slot| {
            let (job, site) = (self.start(slot, State::Queued, 0)?.job, self.site(slot));
            self.remove(slot);
            Some(NewGoal {
                job,
                site,
                priority: self.priority,
                siblings: self.siblings.clone(),
            })
        };
        leaving.into_iter().filter_map(take).collect()
    }

    /// The siblings, once there is no goal left to share with them.
    pub(super) fn take_needless_siblings(&mut self) -> Option<Siblings> {
        self.siblings.take_if(|_| self.movable == 0)
    }

    pub(super) fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    pub(super) fn is_idle(&self, slot: u32) -> bool {
        let goal = self.slots.get(slot as usize);
        goal.is_some_and(|goal| goal.state == State::Idle)
    }

    pub(super) fn site(&self, slot: u32) -> Site {
        self.kinds.all[usize::from(self.slots[slot as usize].kind)].site
    }

    /// Tells a goal that `reader` is the reader of its result, and leaves. That is harmless if it
    /// is another goal's.
    #[inline]
    pub fn forget_result(&mut self, goal: GoalId, reader: Borrowed<'_>) {
        if let Some(goal) = self.slots.get(goal.slot() as usize)
            && matches!(goal.state, State::Idle | State::Queued)
        {
            let methods = self.kinds.all[usize::from(goal.kind)].methods;
            // SAFETY: the slot owns the job, and this second owner never drops it.
            let mut job = ManuallyDrop::new(unsafe { BoxedJob::from_parts(goal.job, methods) });
            if let Some(result) = job.result() {
                result.forget(reader);
            }
        }
    }

    /// Takes out every job. A table that is dropped without this leaks them.
    pub(super) fn into_jobs(mut self) -> impl Iterator<Item = BoxedJob> {
        (0..self.slot_count()).filter_map(move |slot| {
            let idle = self.start(slot, State::Idle, 0);
            let running = idle.or_else(|| self.start(slot, State::Queued, 0))?;
            Some(running.job)
        })
    }
}
