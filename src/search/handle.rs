//! Feeding a search from outside its tasks.

use std::fmt;
use std::sync::Arc;

use super::part::Part;
use super::shared::Search;
use super::{Budget, Ending, Solution, Solutions, Task};

/// Starts a search that has no tasks yet, and gives the [`Handle`] that feeds it.
///
/// ```
/// use klique::search::{self, Budget, Outcome, Slice, Solution, Step};
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct Bid(u32);
///
/// impl Solution for Bid {
///     type Score = u32;
///     fn score(&self) -> u32 {
///         self.0
///     }
/// }
///
/// let (auction, bids) = search::open(Budget::unlimited());
/// auction.offer(Bid(10));
/// auction.spawn(|slice: &mut Slice<'_, Bid>| {
///     slice.offer(Bid(slice.best_score().unwrap_or(0) + 1));
///     Step::Done
/// });
/// drop(auction);
/// assert_eq!(bids.blocking_finish().into_outcome(), Outcome::BestSoFar(Bid(11)));
/// ```
pub fn open<S: Solution>(budget: Budget) -> (Handle<S>, Solutions<S>) {
    let search = Search::new(budget);
    search.hold_open();
    let handle = Handle(Arc::new(Opening(Arc::clone(&search))));
    (handle, Solutions::new(search))
}

/// A way into a search for solutions and work that come from elsewhere: a person, another solver,
/// another machine.
///
/// While a clone lives, the search does not end for want of tasks. The pool looks at the clock only
/// when a task runs, so a search that may be idle at its deadline needs [`end`](Self::end).
#[derive(Clone)]
pub struct Handle<S: Solution>(Arc<Opening<S>>);

struct Opening<S: Solution>(Arc<Search<S>>);

impl<S: Solution> Drop for Opening<S> {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl<S: Solution> Handle<S> {
    /// Adds a task at the highest priority.
    pub fn spawn(&self, task: impl Task<S>) {
        self.search().add_root(Box::new(task));
    }

    /// Adds a task, at the highest priority, that searches only a [`Part`] of the problem.
    ///
    /// The part's tasks are told that they have `threads` threads. Unless the part is dropped or the
    /// search ends first, `on_end` is called on the pool with [`Ending::Proof`],
    /// [`Ending::TasksDone`] or [`Ending::Failed`].
    pub fn spawn_part(
        &self,
        task: impl Task<S>,
        threads: usize,
        on_end: impl FnOnce(Ending) + Send + 'static,
    ) -> Part<S> {
        let (part, root) = Part::new(Box::new(task), threads, Box::new(on_end));
        self.search().add_root(root);
        part
    }

    /// As [`Slice::offer`](super::Slice::offer).
    pub fn offer(&self, solution: S) -> bool {
        self.search().offer(solution)
    }

    /// As [`Slice::best`](super::Slice::best).
    pub fn best(&self) -> Option<Arc<S>> {
        self.search().best()
    }

    /// As [`Slice::bound`](super::Slice::bound).
    pub fn bound(&self, score: S::Score) {
        self.search().tighten(score);
    }

    /// Counts work that was done elsewhere, and ends the search if its budget is spent.
    pub fn spend(&self, steps: u64) {
        self.search().add_steps(steps);
        self.search().end_if_over_budget();
    }

    /// The steps spent so far.
    pub fn steps(&self) -> u64 {
        self.search().steps()
    }

    /// How many of the search's tasks can run at once.
    pub fn threads(&self) -> usize {
        self.search().threads
    }

    /// Whether the search has no tasks.
    pub fn is_idle(&self) -> bool {
        self.search().is_idle()
    }

    /// Ends the search, unless it has ended. [`Ending::Proof`] declares its best solution optimal.
    pub fn end(&self, ending: Ending) {
        self.search().stop(ending);
    }

    /// Why the search ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.search().ending()
    }

    /// Waits for the search to end. Dropping the future has no effect on it.
    pub async fn ended(&self) {
        // Made first, so that it hears of an end that comes just after the check.
        let end = self.search().on_end.notified();
        if !self.search().has_ended() {
            end.await;
        }
    }

    fn search(&self) -> &Arc<Search<S>> {
        &self.0.0
    }
}

impl<S: Solution> fmt::Debug for Handle<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Handle")
            .field("ending", &self.ending())
            .finish_non_exhaustive()
    }
}
