//! A search inside a task, for a problem whose solutions are of another type.

use std::sync::Arc;

use crossbeam_channel::Receiver;

use super::pool::Turn;
use super::shared::Search;
use super::{Budget, Ending, Pool, Slice, Solution, Task};

/// A search that runs only on its owner's thread, a slice at a time. Dropping it ends it.
pub(crate) struct Nested<S: Solution> {
    search: Arc<Search<S>>,
    turns: Receiver<Arc<dyn Turn>>,
}

impl<S: Solution> Slice<'_, S> {
    /// The budget for a [`Nested`] search, which has its owner's share of the memory.
    pub(crate) fn nested_budget(&self, steps: u64, seed: u64) -> Budget {
        Budget::steps(steps).seed(seed).memory(self.memory())
    }
}

impl<S: Solution> Nested<S> {
    pub(crate) fn start(budget: Budget, root: impl Task<S>) -> Self {
        let (pool, turns) = Pool::threadless();
        let search = Search::new(budget.pool(&pool));
        search.add_root(Box::new(root));
        Self { search, turns }
    }

    /// Runs a slice and returns its steps, or `None` if the search is over.
    pub(crate) fn run_slice(&mut self) -> Option<u64> {
        let before = self.search.steps();
        self.turns.try_recv().ok()?.take();
        Some(self.search.steps() - before)
    }

    pub(crate) fn best(&self) -> Option<Arc<S>> {
        self.search.best()
    }

    pub(super) fn offer(&self, solution: &S) {
        if Some(solution.score()) > self.search.best_score() {
            self.search.offer(solution.clone());
        }
    }

    pub(super) fn steps(&self) -> u64 {
        self.search.steps()
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.search.ending()
    }
}
