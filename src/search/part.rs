//! Tasks that share their search's best solution, but whose proof is their own.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::shared::failure;
use super::{Ending, Slice, Solution, Step, Task};

type OnEnd = Box<dyn FnOnce(Ending) + Send>;

/// A task and its descendants, which search a part of a problem. It comes from
/// [`Handle::spawn_part`](super::Handle::spawn_part), and dropping it ends them.
///
/// Among them, [`Step::Proved`] and [`Slice::bound`] speak of the part alone, and a panic ends the
/// part alone. Solutions, priorities and the budget are those of the whole search.
#[must_use = "dropping a part ends its tasks"]
pub struct Part<S: Solution>(Arc<Scope<S>>);

impl<S: Solution> Part<S> {
    /// The part, and its root for the pool to run.
    pub(super) fn new(
        task: Box<dyn Task<S>>,
        threads: usize,
        on_end: OnEnd,
    ) -> (Self, Box<dyn Task<S>>) {
        let scope = Arc::new(Scope {
            threads: threads.max(1),
            state: Mutex::new(State {
                tasks: 0,
                bound: None,
                on_end: Some(on_end),
            }),
        });
        let root = scope.adopt(task);
        (Self(scope), root)
    }
}

impl<S: Solution> Drop for Part<S> {
    fn drop(&mut self) {
        self.0.end();
    }
}

impl<S: Solution> fmt::Debug for Part<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Part").finish_non_exhaustive()
    }
}

/// What the tasks of a part share.
pub(super) struct Scope<S: Solution> {
    pub(super) threads: usize,
    state: Mutex<State<S::Score>>,
}

struct State<Score> {
    tasks: usize,
    bound: Option<Score>,
    /// Taken when the part ends.
    on_end: Option<OnEnd>,
}

impl<S: Solution> Scope<S> {
    pub(super) fn tighten(&self, bound: S::Score) {
        let known = &mut self.lock().bound;
        *known = known.take().into_iter().chain([bound]).min();
    }

    fn adopt(self: &Arc<Self>, task: Box<dyn Task<S>>) -> Box<dyn Task<S>> {
        self.lock().tasks += 1;
        Box::new(Member {
            name: task.name(),
            task: Some(task),
            scope: Arc::clone(self),
        })
    }

    fn has_reached_bound(&self, slice: &Slice<'_, S>) -> bool {
        let bound = self.lock().bound.clone();
        bound.is_some() && slice.best_score() >= bound
    }

    /// Counts a task out, and says whether it was the last.
    fn dismiss(&self) -> bool {
        let mut state = self.lock();
        state.tasks -= 1;
        state.tasks == 0
    }

    fn end(&self) -> Option<OnEnd> {
        self.lock().on_end.take()
    }

    fn lock(&self) -> MutexGuard<'_, State<S::Score>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Member<S: Solution> {
    name: &'static str,
    task: Option<Box<dyn Task<S>>>,
    scope: Arc<Scope<S>>,
}

impl<S: Solution> Task<S> for Member<S> {
    fn run(&mut self, slice: &mut Slice<'_, S>) -> Step {
        let scope = &self.scope;
        let is_wanted = scope.lock().on_end.is_some();
        let Some(task) = self.task.as_mut().filter(|_| is_wanted) else {
            return Step::Done;
        };
        slice.part = Some(Arc::clone(scope));
        let step = catch_unwind(AssertUnwindSafe(|| task.run(slice)));
        let children = std::mem::take(&mut slice.spawned).into_iter();
        slice.spawned = children
            .map(|(level, child)| (level, scope.adopt(child)))
            .collect();
        let ending = match step {
            Err(panic) => failure(self.name, panic.as_ref()),
            Ok(step) if step == Step::Proved || scope.has_reached_bound(slice) => Ending::Proof,
            Ok(Step::Done) if scope.dismiss() => Ending::TasksDone,
            Ok(step) => return step,
        };
        // What the task holds may be needed by whatever `on_end` starts.
        self.task = None;
        if let Some(on_end) = scope.end() {
            on_end(ending);
        }
        Step::Done
    }

    fn name(&self) -> &'static str {
        self.name
    }
}
