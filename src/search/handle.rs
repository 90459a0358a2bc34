//! Feeding a search from outside the pool, as a cluster does.

use std::sync::Arc;
use std::time::Instant;

use super::shared::Search;
use super::{Budget, Ending, Solution, Solutions};

/// A way into a search that, unlike [`Solutions`], does not keep it going.
#[derive(Clone)]
pub(crate) struct Handle<S: Solution>(Arc<Search<S>>);

impl<S: Solution> Handle<S> {
    /// A search with no tasks. Only its handles feed it, and they must end it when its budget is
    /// spent.
    pub(crate) fn without_tasks(budget: Budget) -> (Self, Solutions<S>) {
        let solutions = Solutions::new(Search::new(budget));
        (Self::of(&solutions), solutions)
    }

    pub(crate) fn of(solutions: &Solutions<S>) -> Self {
        Self(Arc::clone(&solutions.search))
    }

    pub(crate) fn offer(&self, solution: S) -> bool {
        self.0.offer(solution)
    }

    pub(crate) fn best(&self) -> Option<Arc<S>> {
        self.0.best()
    }

    pub(crate) fn best_score(&self) -> Option<S::Score> {
        self.0.best_score()
    }

    pub(crate) fn tighten(&self, bound: S::Score) {
        self.0.tighten(bound);
    }

    pub(crate) fn steps(&self) -> u64 {
        self.0.steps()
    }

    pub(crate) fn add_steps(&self, steps: u64) {
        self.0.add_steps(steps);
    }

    pub(crate) fn started(&self) -> Instant {
        self.0.started
    }

    pub(crate) fn end(&self, ending: Ending) {
        self.0.stop(ending);
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.0.has_ended()
    }
}
