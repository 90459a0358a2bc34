//! The way into the solver.

use std::sync::Arc;

use super::{Game, Progress, Solution, solver};
use crate::search::{self, Budget, Divisible, Piece, PieceSource, Solutions, Task};

/// A proof of up to two to this power of work takes seconds, and gets as much time as the beams.
const QUICK_PROOF_LOG2: f64 = 32.0;
/// A hopeless proof still gets a 64th of the time, since a tight game may be refuted early.
const MOST_PIECE_LEVELS: u32 = 6;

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

    fn island(&self) -> Box<dyn Task<Solution>> {
        solver::island(self)
    }

    fn piece(&self, piece: Piece) -> Box<dyn Task<Solution>> {
        solver::piece(self, piece)
    }

    fn whole(&self) -> Box<dyn Task<Solution>> {
        Box::new(solver::portfolio(
            self,
            self.memory_limit(),
            Progress::default(),
        ))
    }

    fn worker(&self, pieces: Arc<dyn PieceSource<Solution>>) -> Option<Box<dyn Task<Solution>>> {
        Some(solver::worker(self, pieces))
    }

    fn bound(&self) -> Option<()> {
        Some(())
    }

    fn piece_levels(&self) -> u32 {
        let positions = self
            .shapes()
            .iter()
            .map(|shape| self.board().position_count(shape));
        let ways_log2: f64 = positions.map(|count| (count as f64).log2()).sum();
        // Meeting in the middle costs about the square root of the ways to place the shapes.
        let doublings = (ways_log2 / 2.0 - QUICK_PROOF_LOG2) as u32;
        doublings.min(MOST_PIECE_LEVELS)
    }
}
