//! The way into the solver.

use std::sync::Arc;

use super::{Game, Progress, Solution, solver};
use crate::search::{self, Budget, Divisible, PieceSource, Solutions, Task};

/// Starts a search for a way to win `game`, and returns at once.
///
/// The stream yields one solution or none. The outcome is `Optimal` for a solution, `Impossible`
/// only on a proof, and `NothingYet` if the budget ran out first.
///
/// ```
/// use klique::search::Budget;
/// use klique::shapeshifter::{self, Game};
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let game = Game::level(30, 1)?;
/// let report = shapeshifter::solve(&game, Budget::unlimited()).finish().await;
/// game.check(report.outcome().best().ok_or("every level has a solution")?)?;
/// # Ok(()) }
/// ```
pub fn solve(game: &Game, budget: Budget) -> Solutions<Solution> {
    with_progress(game, budget, Progress::default())
}

pub(super) fn with_progress(
    game: &Game,
    budget: Budget,
    progress: Progress,
) -> Solutions<Solution> {
    let memory = game.memory_limit().min(budget.memory);
    search::start(budget, solver::portfolio(game, memory, progress))
}

impl Divisible for Game {
    type Solution = Solution;

    fn accepts(&self, solution: &Solution) -> bool {
        self.check(solution).is_ok()
    }

    fn worker(&self, pieces: Arc<dyn PieceSource<Solution>>) -> Box<dyn Task<Solution>> {
        solver::worker(self, pieces)
    }

    fn bound(&self) -> Option<()> {
        Some(())
    }
}
