//! Games of every kind and size get the right verdict.

use klique::search::{Budget, Outcome};
use klique::shapeshifter::lab::{self, Start};
use klique::shapeshifter::{self, Board, Game};

use crate::{STEPS, assert_solved, budget, outcome, planted, shapes};

fn game(modulus: u8, board: &str, shapes: &[&str]) -> Game {
    let board = Board::from_rows(modulus, board.split(' ')).unwrap();
    let shapes = shapes.iter().map(|shape| shape.parse().unwrap()).collect();
    Game::new(board, 0, shapes).unwrap()
}

#[test]
fn levels_of_every_size_are_solved() {
    for level in [1, 20, 30, 35, 42, 56, 66, 71, 87, 96] {
        assert_solved(&Game::level(level, 1).unwrap(), budget());
    }
}

#[test]
fn several_threads_solve_and_refute() {
    let budget = Budget::steps(STEPS).threads(4);
    assert_solved(&Game::level(56, 2).unwrap(), budget.clone());
    let game = game(2, "1100 0000 0011", &["1 1", "1 1", "10 01"]);
    assert_eq!(
        outcome(shapeshifter::solve(&game, budget)),
        Outcome::Impossible
    );
}

#[test]
fn the_largest_boards_are_solved_with_many_symbols() {
    for modulus in [6, 9] {
        assert_solved(&planted(modulus, 16, 16, shapes(16), 1), budget());
    }
}

#[test]
fn hundreds_of_shapes_on_a_small_board_are_solved() {
    assert_solved(
        &lab::random_game(6, 6, 300, 1, Start::Won).unwrap(),
        budget(),
    );
}

#[test]
fn boards_too_large_for_a_beam_are_solved() {
    assert_solved(&planted(3, 200, 300, shapes(40), 1), budget());
    assert_solved(
        &lab::random_game(120, 120, 4, 1, Start::Won).unwrap(),
        budget(),
    );
}

#[test]
fn boards_of_one_row_or_column_are_solved() {
    for (rows, cols) in [(1, 60), (60, 1), (1, 1)] {
        assert_solved(
            &lab::random_game(rows, cols, 12, 1, Start::Won).unwrap(),
            budget(),
        );
    }
}

#[test]
fn empty_rows_of_a_shape_must_lie_on_the_board_too() {
    assert_solved(&game(2, "00 01", &["00 01", "0", "00"]), budget());
    let game = game(2, "10 00 00", &["0 1"]);
    assert_eq!(
        outcome(shapeshifter::solve(&game, budget())),
        Outcome::Impossible
    );
}

#[test]
fn spare_single_cells_wrap_a_cell() {
    assert_solved(&game(3, "20 00", &["1"; 4]), budget());
}

#[test]
fn lab_games_are_decided_as_by_the_plain_search() {
    let mut impossible = 0;
    for seed in 0..20 {
        let game = lab::random_game(4, 4, 5, seed, Start::Random).unwrap();
        if lab::first_solution(&game) == Outcome::Impossible {
            assert_eq!(
                outcome(shapeshifter::solve(&game, budget())),
                Outcome::Impossible
            );
            impossible += 1;
        } else {
            assert_solved(&game, budget());
        }
    }
    assert!((5..20).contains(&impossible));
}

#[test]
fn a_search_that_runs_out_of_steps_does_not_say_impossible() {
    let game = planted(3, 10, 10, shapes(30), 1);
    let search = shapeshifter::solve(&game, Budget::steps(3000).threads(1));
    assert_eq!(outcome(search), Outcome::NothingYet);
}

#[test]
fn a_seed_and_steps_give_the_same_solution_again() {
    let game = Game::level(33, 1).unwrap();
    let solve = || {
        outcome(shapeshifter::solve(&game, budget().seed(5)))
            .into_best()
            .unwrap()
    };
    assert_eq!(solve(), solve());
}
