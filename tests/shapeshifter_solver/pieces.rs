//! The search in parts, as several machines run it.

use std::sync::{Arc, Mutex};

use klique::search::{self, Divisible, Ending, Handle, Outcome, Piece, PieceSource, Prover};
use klique::shapeshifter::lab::{self, Start};
use klique::shapeshifter::{self, Game, Solution};

use crate::{budget, outcome};

/// Keeps a worker's prover, and stops the worker.
struct Source {
    worker: Handle<Solution>,
    prover: Mutex<Option<Box<dyn Prover<Solution>>>>,
}

impl PieceSource<Solution> for Source {
    fn start(&self, prover: Box<dyn Prover<Solution>>) {
        *self.prover.lock().unwrap() = Some(prover);
        self.worker.end(Ending::Stopped);
    }

    fn threads(&self) -> usize {
        1
    }
}

/// `None` if a worker decides the game before it needs one.
fn prover(game: &Game) -> Option<Box<dyn Prover<Solution>>> {
    let (worker, solutions) = search::open(budget());
    let prover = Mutex::default();
    let source = Arc::new(Source { worker, prover });
    source.worker.spawn(game.worker(source.clone()));
    outcome(solutions);
    source.prover.lock().unwrap().take()
}

#[test]
fn pieces_together_decide_as_the_whole_search_does() {
    let (mut solvable, mut impossible) = (0, 0);
    for seed in 0..40 {
        // Without memory for meet-in-the-middle, the pieces are parts of the sweep.
        let memory = if seed % 4 < 2 { 1 << 24 } else { 0 };
        let start = if seed % 2 == 0 {
            Start::Won
        } else {
            Start::Random
        };
        let game = lab::random_game(5, 5, 6, seed, start)
            .unwrap()
            .with_memory_limit(memory);
        let Some(prover) = prover(&game) else {
            continue;
        };
        let mut found = false;
        for piece in Piece::all(4) {
            match outcome(search::start(budget(), prover.piece(piece))) {
                Outcome::Optimal(solution) => found |= game.accepts(&solution),
                other => assert_eq!(other, Outcome::Impossible),
            }
        }
        let whole = outcome(shapeshifter::solve(&game, budget()));
        assert_eq!(found, whole != Outcome::Impossible, "seed {seed}");
        *(if found {
            &mut solvable
        } else {
            &mut impossible
        }) += 1;
    }
    assert!(solvable >= 3 && impossible >= 3, "{solvable}, {impossible}");
}
