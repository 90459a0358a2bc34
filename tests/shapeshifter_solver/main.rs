//! The ShapeShifter solver, as a user of the library meets it.

#[path = "../support/allocations.rs"]
mod allocations;
mod games;
mod memory;
mod pieces;

use klique::search::{Budget, Outcome, Solutions};
use klique::shapeshifter::{self, Board, Game, Shape, Solution};

/// Far more than any game here needs.
const STEPS: u64 = 20_000_000;

fn budget() -> Budget {
    Budget::steps(STEPS).threads(1)
}

fn outcome(search: Solutions<Solution>) -> Outcome<Solution> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    runtime.block_on(search.finish()).into_outcome()
}

#[track_caller]
fn assert_solved(game: &Game, budget: Budget) {
    match outcome(shapeshifter::solve(game, budget)) {
        Outcome::Optimal(solution) => game.check(&solution).unwrap(),
        other => panic!("{other:?} for {game:?}"),
    }
}

/// The game with the goal 0 that is won by putting `shapes` at random places.
fn planted(modulus: u8, rows: usize, cols: usize, shapes: Vec<Shape>, seed: u64) -> Game {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut board = Board::from_rows(modulus, vec!["0".repeat(cols); rows]).unwrap();
    for shape in &shapes {
        let position = rng
            .choice(board.positions(shape).collect::<Vec<_>>())
            .unwrap();
        for _ in 1..modulus {
            board.apply(shape, position).unwrap();
        }
    }
    Game::new(board, 0, shapes).unwrap()
}

/// Shapes like those of the real game's late levels.
fn shapes(count: usize) -> Vec<Shape> {
    let of_level = |seed| Game::level(100, seed).unwrap().shapes().to_vec();
    (0..).flat_map(of_level).take(count).collect()
}
