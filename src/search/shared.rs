//! The state of one search, which its tasks, the pool's threads and its reader share.
//!
//! Everything that changes is behind one lock, which is never held while a task runs or is dropped.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use futures::task::AtomicWaker;
use tokio::sync::Notify;

use super::pool::Turn;
use super::queue::{Pass, Queue};
use super::slice::SLICE_TIME;
use super::{Budget, Ending, Limit, Outcome, Pool, Report, Slice, Solution, Step, Task};
use crate::random::Rng;

/// Solutions kept for a reader that lags. Past this the oldest gives way to the newest.
const BACKLOG: usize = 32;
/// A slice this long is traced as a warning.
const OVERRUN: Duration = SLICE_TIME.saturating_mul(50);

pub(super) struct Search<S: Solution> {
    pub(super) limit: Limit,
    pub(super) threads: usize,
    pub(super) memory: usize,
    pub(super) started: Instant,
    pub(super) unread: Receiver<Arc<S>>,
    pub(super) reader: AtomicWaker,
    pub(super) on_end: Notify,
    improvements: Sender<Arc<S>>,
    pool: Pool,
    span: tracing::Span,
    steps: AtomicU64,
    /// Mirrors `State::ended` for those who do not hold the lock. Nothing is sent once it is set.
    ended: AtomicBool,
    state: Mutex<State<S>>,
}

struct State<S: Solution> {
    ready: Queue<Entry<S>>,
    running: usize,
    turn_queued: bool,
    /// Whether a handle may still add tasks.
    is_open: bool,
    seeds: Rng,
    best: Option<(S::Score, Arc<S>)>,
    bound: Option<S::Score>,
    ended: Option<(Ending, Duration)>,
}

/// A task and what the pool knows of it. Levels count down from the root's 0.
pub(super) struct Entry<S: Solution> {
    task: Box<dyn Task<S>>,
    pub(super) seed: u64,
    pub(super) ceiling: u32,
    pub(super) level: u32,
}

impl<S: Solution> State<S> {
    fn add(&mut self, start: Pass, level: u32, task: Box<dyn Task<S>>) {
        let seed = self.seeds.next_u64();
        self.ready.push(
            start,
            level,
            Entry {
                task,
                seed,
                ceiling: level,
                level,
            },
        );
    }

    fn is_idle(&self) -> bool {
        self.running == 0 && self.ready.is_empty()
    }
}

impl<S: Solution> Search<S> {
    pub(super) fn new(budget: Budget) -> Arc<Self> {
        let pool = budget.pool.unwrap_or_else(|| Pool::shared().clone());
        let (improvements, unread) = crossbeam_channel::bounded(BACKLOG);
        Arc::new(Self {
            limit: budget.limit,
            threads: budget
                .threads
                .unwrap_or(usize::MAX)
                .clamp(1, pool.threads()),
            memory: budget.memory,
            started: budget.since.unwrap_or_else(Instant::now),
            unread,
            reader: AtomicWaker::new(),
            on_end: Notify::new(),
            improvements,
            pool,
            span: tracing::debug_span!("search", seed = budget.seed),
            steps: AtomicU64::new(0),
            ended: AtomicBool::new(false),
            state: Mutex::new(State {
                ready: Queue::default(),
                running: 0,
                turn_queued: false,
                is_open: false,
                seeds: Rng::new(budget.seed),
                best: None,
                bound: None,
                ended: None,
            }),
        })
    }

    pub(super) fn add_root(self: &Arc<Self>, task: Box<dyn Task<S>>) {
        let mut state = self.lock();
        let now = state.ready.now();
        state.add(now, 0, task);
        self.ask_for_turn(&mut state);
    }

    pub(super) fn hold_open(&self) {
        self.lock().is_open = true;
    }

    pub(super) fn close(&self) {
        let mut state = self.lock();
        state.is_open = false;
        if state.is_idle() {
            self.end(&mut state, Ending::TasksDone);
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.lock().is_idle()
    }

    pub(super) fn end_if_over_budget(&self) {
        if self.is_over_budget() {
            self.stop(Ending::Deadline);
        }
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.lock().ended.as_ref().map(|(ending, _)| ending.clone())
    }

    pub(super) fn offer(&self, solution: S) -> bool {
        let score = solution.score();
        let mut state = self.lock();
        if state.ended.is_some() || state.best.as_ref().is_some_and(|(best, _)| *best >= score) {
            return false;
        }
        let solution = Arc::new(solution);
        state.best = Some((score, Arc::clone(&solution)));
        if self.improvements.is_full() {
            let _ = self.unread.try_recv();
        }
        // Only the holder of the lock sends, so there is room now.
        let _ = self.improvements.try_send(solution);
        self.compare_with_bound(&mut state);
        drop(state);
        tracing::debug!(parent: &self.span, elapsed = ?self.started.elapsed(), "improvement");
        self.reader.wake();
        true
    }

    pub(super) fn tighten(&self, bound: S::Score) {
        let mut state = self.lock();
        if state.ended.is_none() && state.bound.as_ref().is_none_or(|known| bound < *known) {
            state.bound = Some(bound);
            self.compare_with_bound(&mut state);
        }
    }

    pub(super) fn stop(&self, ending: Ending) {
        self.end(&mut self.lock(), ending);
    }

    pub(super) fn best(&self) -> Option<Arc<S>> {
        self.lock().best.as_ref().map(|(_, best)| Arc::clone(best))
    }

    pub(super) fn best_score(&self) -> Option<S::Score> {
        self.lock().best.as_ref().map(|(score, _)| score.clone())
    }

    pub(super) fn bound(&self) -> Option<S::Score> {
        self.lock().bound.clone()
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.lock()
            .ended
            .as_ref()
            .map_or_else(|| self.started.elapsed(), |&(_, elapsed)| elapsed)
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps.load(Ordering::Relaxed)
    }

    pub(super) fn add_steps(&self, steps: u64) {
        let add = |so_far: u64| Some(so_far.saturating_add(steps));
        let _ = self
            .steps
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
    }

    #[inline]
    pub(super) fn has_ended(&self) -> bool {
        self.ended.load(Ordering::Acquire)
    }

    /// The report, once the search has ended.
    pub(super) fn report(&self) -> Option<Report<S>> {
        let (ended, best, bound) = {
            let state = self.lock();
            (state.ended.clone(), state.best.clone(), state.bound.clone())
        };
        let (ending, elapsed) = ended?;
        let (outcome, bound) = match (best, ending == Ending::Proof) {
            (Some((score, best)), true) => (Outcome::Optimal(S::clone(&best)), Some(score)),
            (Some((_, best)), false) => (Outcome::BestSoFar(S::clone(&best)), bound),
            (None, true) => (Outcome::Impossible, None),
            (None, false) => (Outcome::NothingYet, bound),
        };
        Some(Report {
            outcome,
            ending,
            bound,
            steps: self.steps(),
            elapsed,
        })
    }

    fn lock(&self) -> MutexGuard<'_, State<S>> {
        // Only a score's comparison can panic under the lock, and that leaves the state whole.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn compare_with_bound(&self, state: &mut State<S>) {
        let (Some((score, _)), Some(bound)) = (&state.best, &state.bound) else {
            return;
        };
        if score == bound {
            self.end(state, Ending::Proof);
        } else if score > bound {
            state.bound = None;
            let why = "a solution beats the bound that was declared for all solutions";
            self.end(state, Ending::Failed(why.to_owned()));
        }
    }

    /// The first ending stands.
    fn end(&self, state: &mut State<S>, ending: Ending) {
        if state.ended.is_none() {
            tracing::debug!(parent: &self.span, ?ending, "end");
            state.ended = Some((ending, self.started.elapsed()));
            self.ended.store(true, Ordering::Release);
            self.reader.wake();
            self.on_end.notify_waiters();
        }
    }

    fn is_over_budget(&self) -> bool {
        match self.limit {
            Limit::Time(time) => self.started.elapsed() >= time,
            Limit::Steps(steps) => self.steps() >= steps,
            Limit::Unlimited => false,
        }
    }

    /// While a task is ready, a turn is queued or a slice is running that will queue one. So the
    /// tasks of an ended search are dropped on the pool too, never on the reader's thread.
    fn ask_for_turn(self: &Arc<Self>, state: &mut State<S>) {
        if !state.turn_queued && state.running < self.threads && !state.ready.is_empty() {
            state.turn_queued = true;
            self.pool.enqueue(Arc::clone(self) as Arc<dyn Turn>);
        }
    }

    fn next_task(self: &Arc<Self>) -> Option<(Pass, Entry<S>)> {
        let mut state = self.lock();
        state.turn_queued = false;
        let root_has_run = self.steps() > 0;
        if root_has_run && self.is_over_budget() {
            self.end(&mut state, Ending::Deadline);
        }
        if state.ended.is_some() {
            let leftovers = std::mem::take(&mut state.ready);
            drop(state);
            drop(leftovers);
            return None;
        }
        let next = state.ready.pop()?;
        state.running += 1;
        self.ask_for_turn(&mut state);
        Some(next)
    }

    /// What a slice costs its task: steps if the clock must play no part, else nanoseconds.
    fn cost(&self, steps: u64, time: Duration) -> u64 {
        match self.limit {
            Limit::Steps(_) => steps,
            Limit::Time(_) | Limit::Unlimited => time.as_nanos().try_into().unwrap_or(u64::MAX),
        }
    }
}

impl<S: Solution> Turn for Search<S> {
    fn take(self: Arc<Self>) {
        let Some((start, mut entry)) = self.next_task() else {
            return;
        };
        let _in_span = self.span.enter();
        let name = entry.task.name();
        let began = Instant::now();
        let mut slice = Slice::new(Arc::clone(&self), &entry, began);
        let step = catch_unwind(AssertUnwindSafe(|| entry.task.run(&mut slice)));
        let time = began.elapsed();
        if time > OVERRUN {
            tracing::warn!(task = name, ?time, "a search task overran its slice");
        }
        // Every slice counts, so that a task that never spends cannot outlast a budget of steps.
        self.add_steps(slice.spent.max(1));
        let next_start = start.after(self.cost(slice.spent, time), entry.level);
        entry.level = slice.level;

        let mut state = self.lock();
        state.running -= 1;
        for (level, task) in slice.spawned {
            state.add(next_start, level, task);
        }
        match &step {
            Ok(Step::Again) => state.ready.push(next_start, entry.level, entry),
            Ok(Step::Done) => {}
            Ok(Step::Proved) => self.end(&mut state, Ending::Proof),
            Err(panic) => self.end(&mut state, failure(name, panic.as_ref())),
        }
        if self.is_over_budget() {
            self.end(&mut state, Ending::Deadline);
        } else if state.is_idle() && !state.is_open {
            self.end(&mut state, Ending::TasksDone);
        }
        self.ask_for_turn(&mut state);
    }
}

pub(super) fn failure(task: &str, panic: &(dyn Any + Send)) -> Ending {
    let message = crate::panics::message(panic);
    Ending::Failed(format!("the search task {task} panicked: {message}"))
}
