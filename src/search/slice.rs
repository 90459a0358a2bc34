//! A task's view of its search while it runs.

use std::marker::PhantomData;
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::part::Scope;
use super::shared::{Entry, Search};
use super::{Ending, Limit, Solution, Task};

/// Long enough to make scheduling free, short enough to keep a deadline.
pub(super) const SLICE_TIME: Duration = Duration::from_millis(1);
/// The length of a slice when the budget is in steps, of which one is about a microsecond.
const SLICE_STEPS: u64 = 1000;

/// One turn of a task on a thread, and its access to the search.
pub struct Slice<'a, S: Solution> {
    search: Arc<Search<S>>,
    /// A slice is good for one turn only.
    turn: PhantomData<&'a ()>,
    end: End,
    seed: u64,
    /// The level that the task was spawned at, above which it cannot rise.
    ceiling: u32,
    pub(super) level: u32,
    pub(super) part: Option<Arc<Scope<S>>>,
    pub(super) spent: u64,
    pub(super) spawned: Vec<(u32, Box<dyn Task<S>>)>,
}

#[derive(Clone, Copy)]
enum End {
    At(Instant),
    AfterSteps(u64),
}

impl<'a, S: Solution> Slice<'a, S> {
    pub(super) fn new(search: Arc<Search<S>>, entry: &Entry<S>, now: Instant) -> Self {
        let end = match search.limit {
            Limit::Steps(steps) => {
                End::AfterSteps(SLICE_STEPS.min(steps.saturating_sub(search.steps())))
            }
            Limit::Time(time) => {
                End::At(now + SLICE_TIME.min(time.saturating_sub(now - search.started)))
            }
            Limit::Unlimited => End::At(now + SLICE_TIME),
        };
        let &Entry {
            seed,
            ceiling,
            level,
            ..
        } = entry;
        Self {
            search,
            turn: PhantomData,
            end,
            seed,
            ceiling,
            level,
            part: None,
            spent: 0,
            spawned: Vec::new(),
        }
    }

    /// Moves the slice to where a task's future can reach it. The task must put it back.
    pub(super) fn detach(&mut self) -> Slice<'static, S> {
        Slice {
            search: Arc::clone(&self.search),
            turn: PhantomData,
            end: self.end,
            seed: self.seed,
            ceiling: self.ceiling,
            level: self.level,
            part: self.part.clone(),
            spent: self.spent,
            spawned: mem::take(&mut self.spawned),
        }
    }

    /// Counts work, and says whether the task may go on. On `false` it should return.
    ///
    /// A step is whatever takes the task about a microsecond. This may read the clock, so call it
    /// every few microseconds rather than in the innermost loop.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> bool {
        self.spent = self.spent.saturating_add(steps);
        !self.search.has_ended()
            && match self.end {
                End::At(end) => Instant::now() < end,
                End::AfterSteps(end) => self.spent < end,
            }
    }

    /// Streams `solution` if it is strictly better than the best so far, and says whether it was.
    pub fn offer(&mut self, solution: S) -> bool {
        self.search.offer(solution)
    }

    /// The best solution that any task has offered.
    pub fn best(&self) -> Option<Arc<S>> {
        self.search.best()
    }

    /// The score of [`best`](Self::best).
    pub fn best_score(&self) -> Option<S::Score> {
        self.search.best_score()
    }

    /// Declares that no solution scores more than `score`. The search keeps the lowest such bound,
    /// and ends with a proof once a solution reaches it. A solution that beats it is a fault of the
    /// tasks, and ends the search as [`Ending::Failed`](super::Ending::Failed).
    pub fn bound(&mut self, score: S::Score) {
        match &self.part {
            Some(part) => part.tighten(score),
            None => self.search.tighten(score),
        }
    }

    /// Adds a task at this one's priority. It is queued when this slice ends.
    pub fn spawn(&mut self, task: impl Task<S>) {
        self.spawn_lower(0, task);
    }

    /// Adds a task `levels` below this one. Each level halves its share of the time.
    pub fn spawn_lower(&mut self, levels: u32, task: impl Task<S>) {
        self.spawned
            .push((self.level.saturating_add(levels), Box::new(task)));
    }

    /// Moves this task to `levels` below the priority that it was spawned at; 0 moves it back.
    pub fn set_lower_priority(&mut self, levels: u32) {
        self.level = self.ceiling.saturating_add(levels);
    }

    /// How much of the budget is used, from 0 to 1, or `None` if it is unlimited.
    pub fn progress(&self) -> Option<f64> {
        let (used, whole) = match self.search.limit {
            Limit::Time(time) => (
                self.search.started.elapsed().as_secs_f64(),
                time.as_secs_f64(),
            ),
            Limit::Steps(steps) => (self.steps_so_far() as f64, steps as f64),
            Limit::Unlimited => return None,
        };
        Some(if used < whole { used / whole } else { 1.0 })
    }

    /// Roughly how many more steps one thread will get, or `None` if the budget is unlimited.
    /// Time counts as a step a microsecond.
    pub fn steps_left(&self) -> Option<u64> {
        match self.search.limit {
            Limit::Time(time) => {
                let left = time.saturating_sub(self.search.started.elapsed());
                Some(left.as_micros().try_into().unwrap_or(u64::MAX))
            }
            Limit::Steps(steps) => {
                Some(steps.saturating_sub(self.steps_so_far()) / self.search.threads as u64)
            }
            Limit::Unlimited => None,
        }
    }

    /// How many of the search's tasks can run at once.
    pub fn threads(&self) -> usize {
        self.part
            .as_ref()
            .map_or(self.search.threads, |part| part.threads)
    }

    /// One thread's share of the budget's [memory](super::Budget::memory), in bytes.
    pub fn memory(&self) -> usize {
        self.search.memory / self.search.threads
    }

    /// This task's own seed, derived from the budget's. It is the same in every slice.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub(super) fn end_search(&self, ending: Ending) {
        self.search.stop(ending);
    }

    fn steps_so_far(&self) -> u64 {
        self.search.steps().saturating_add(self.spent)
    }
}
