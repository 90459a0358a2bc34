//! The search in parts, as several machines run it.

use klique::search::{self, Divisible, Outcome, Piece};
use klique::shapeshifter::lab::{self, Start};
use klique::shapeshifter::{self, Game};

use crate::{budget, outcome};

#[test]
fn pieces_together_decide_as_the_whole_search_does() {
    let (mut solvable, mut impossible) = (0, 0);
    for seed in 0..20 {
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
        let mut found = false;
        for piece in Piece::all(5) {
            match outcome(search::start(budget(), game.piece(piece))) {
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
    assert!(solvable >= 10 && impossible >= 4);
}

#[test]
fn an_island_solves_a_late_level() {
    let game = Game::level(96, 1).unwrap();
    let found = outcome(search::start(budget(), game.island())).into_best();
    assert!(game.accepts(&found.unwrap()));
}
