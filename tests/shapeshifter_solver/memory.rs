//! The memory limit, against a count of what the search's thread allocates.

use klique::search::{Budget, Outcome};
use klique::shapeshifter::lab::{self, Start};
use klique::shapeshifter::{self, Game};

use crate::{allocations, assert_solved, budget, outcome, planted, shapes};

/// What the limit does not cover: copies of the game, and the tasks themselves.
const OVERHEAD: usize = 64 << 10;

fn peak_bytes(game: &Game, budget: Budget) -> usize {
    allocations::peak_bytes(budget, |budget| shapeshifter::solve(game, budget))
}

fn assert_within(limits: &[usize], steps: u64) {
    let games = [
        planted(3, 8, 8, shapes(26), 1),
        planted(9, 16, 16, shapes(64), 1),
        lab::random_game(24, 24, 30, 1, Start::Won).unwrap(),
    ];
    for game in games {
        for &limit in limits {
            let peak = peak_bytes(&game.clone().with_memory_limit(limit), Budget::steps(steps));
            assert!(peak <= limit + OVERHEAD, "{peak} of {limit}: {game:?}");
        }
    }
}

#[test]
fn searches_stay_within_small_limits() {
    assert_within(&[0, 300 << 10, 2 << 20], 12_000);
}

#[test]
#[ignore = "slow: it fills large tables"]
fn searches_stay_within_large_limits() {
    assert_within(&[2 << 20, 8 << 20, 64 << 20], 1_000_000);
}

#[test]
fn the_limit_is_what_holds_a_search_back() {
    let game = planted(3, 8, 8, shapes(26), 1);
    let (budget, limit) = (Budget::steps(3000), 2 << 20);
    assert!(peak_bytes(&game, budget.clone()) > limit + OVERHEAD);
    assert!(peak_bytes(&game, budget.memory(limit)) <= limit + OVERHEAD);
}

#[test]
fn no_memory_is_slow_but_right() {
    assert_solved(&Game::level(20, 1).unwrap().with_memory_limit(0), budget());
    let game = lab::random_game(5, 5, 4, 2, Start::Random).unwrap();
    assert_eq!(lab::first_solution(&game), Outcome::Impossible);
    let search = shapeshifter::solve(&game.with_memory_limit(0), budget());
    assert_eq!(outcome(search), Outcome::Impossible);
}
