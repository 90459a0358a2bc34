//! How a search ended.

use std::time::Duration;

use super::Solution;

/// What a search established. Running out of time never reads as "there is no solution".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<S> {
    /// This solution is proved best.
    Optimal(S),
    /// This is the best solution found; a better one may exist.
    BestSoFar(S),
    /// There is proved to be no solution.
    Impossible,
    /// No solution was found; one may exist.
    NothingYet,
}

impl<S> Outcome<S> {
    /// The best solution, if there is one.
    pub fn best(&self) -> Option<&S> {
        match self {
            Self::Optimal(best) | Self::BestSoFar(best) => Some(best),
            Self::Impossible | Self::NothingYet => None,
        }
    }

    /// Takes the best solution, if there is one.
    pub fn into_best(self) -> Option<S> {
        match self {
            Self::Optimal(best) | Self::BestSoFar(best) => Some(best),
            Self::Impossible | Self::NothingYet => None,
        }
    }
}

/// Why a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// A task had a proof, or the best solution reached the bound.
    Proof,
    /// The budget's time or steps ran out.
    Deadline,
    /// The caller stopped it.
    Stopped,
    /// Every task finished, and none had a proof.
    TasksDone,
    /// It could not go on, for the reason given: a task panicked, or a solution beat the bound.
    /// The best solution until then still stands.
    Failed(String),
}

/// The last word on a search.
#[derive(Clone, Debug)]
pub struct Report<S: Solution> {
    pub(super) outcome: Outcome<S>,
    pub(super) ending: Ending,
    pub(super) bound: Option<S::Score>,
    pub(super) steps: u64,
    pub(super) elapsed: Duration,
}

impl<S: Solution> Report<S> {
    /// What the search established.
    pub fn outcome(&self) -> &Outcome<S> {
        &self.outcome
    }

    /// Takes the outcome, and with it the best solution.
    pub fn into_outcome(self) -> Outcome<S> {
        self.outcome
    }

    /// Why the search ended.
    pub fn ending(&self) -> &Ending {
        &self.ending
    }

    /// A score that no solution exceeds, if one is known. For a proved solution it is its score.
    pub fn bound(&self) -> Option<&S::Score> {
        self.bound.as_ref()
    }

    /// The steps that all the tasks spent.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The time from the start to the end.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}
