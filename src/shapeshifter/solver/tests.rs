//! Each complete search against brute force.

use std::collections::HashSet;

use super::meet::{self, NoPlan, Plan};
use super::puzzle::Puzzle;
use super::{Progress, sweep};
use crate::random::Rng;
use crate::search::{Pace, Piece};
use crate::shapeshifter::lab::{Start, random_game};
use crate::shapeshifter::{Board, Game, Shape, Solution};

const AMPLE_MEMORY: usize = 1 << 24;

/// Collects every board that can be reached, using nothing but the rules.
fn is_solvable(game: &Game) -> bool {
    let mut boards = HashSet::from([game.board().clone()]);
    for shape in game.shapes() {
        let played = |board: &Board| {
            let board = board.clone();
            board.positions(shape).map(move |position| {
                let mut next = board.clone();
                next.apply(shape, position).unwrap();
                next
            })
        };
        boards = boards.iter().flat_map(played).collect();
    }
    boards.iter().any(|board| board.is_all(game.goal()))
}

fn digit_rows(rows: usize, cols: usize, mut digit: impl FnMut(usize) -> u8) -> Vec<String> {
    let mut row = |row: usize| {
        (0..cols)
            .map(|col| char::from(b'0' + digit(row * cols + col)))
            .collect()
    };
    (0..rows).map(&mut row).collect()
}

/// A small game whose shapes may be equal, empty or padded. It is made solvable, and then half the
/// time a hit is moved to another cell, which counting the cells does not notice.
fn small_game(rng: &mut Rng) -> Game {
    let modulus = [2, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9][rng.below(11)];
    let (rows, cols, goal) = (
        1 + rng.below(4),
        1 + rng.below(4),
        rng.below(modulus.into()) as u8,
    );
    let mut hits = Board::from_rows(modulus, digit_rows(rows, cols, |_| 0)).unwrap();
    let mut shapes: Vec<Shape> = Vec::new();
    for _ in 0..rng.below(8) {
        let (height, width) = (1 + rng.below(rows), 1 + rng.below(cols));
        let fresh =
            Shape::from_rows(digit_rows(height, width, |_| u8::from(rng.below(3) > 0))).unwrap();
        let shape = shapes
            .last()
            .filter(|_| rng.below(4) == 0)
            .cloned()
            .unwrap_or(fresh);
        let positions: Vec<_> = hits.positions(&shape).collect();
        hits.apply(&shape, positions[rng.below(positions.len())])
            .unwrap();
        shapes.push(shape);
    }
    let mut hits = hits.cells().to_vec();
    if rng.below(2) == 0 {
        hits[rng.below(rows * cols)] += 1;
        hits[rng.below(rows * cols)] += modulus - 1;
    }
    let symbols = digit_rows(rows, cols, |cell| {
        (goal + 2 * modulus - hits[cell]) % modulus
    });
    Game::new(Board::from_rows(modulus, symbols).unwrap(), goal, shapes).unwrap()
}

fn by_sweep(puzzle: &Puzzle, pieces: usize) -> Option<Solution> {
    let search = |piece| Pace::run(async |pace| sweep::search(puzzle, piece, pace).await).0;
    Piece::WHOLE.split(pieces).find_map(search)
}

fn plan(puzzle: &Puzzle, memory: usize) -> Result<Plan, NoPlan> {
    Pace::run(async |pace| Plan::new(puzzle, memory, pace).await).0
}

fn by_meet_in_the_middle(puzzle: &Puzzle, memory: usize, pieces: usize) -> Option<Solution> {
    let plan = match plan(puzzle, memory) {
        Ok(plan) => plan,
        Err(NoPlan::Impossible) => return None,
        Err(NoPlan::TooLarge) => return by_meet_in_the_middle(puzzle, memory + memory / 4, pieces),
    };
    let progress = Progress::default();
    let search =
        |piece| Pace::run(async |pace| meet::search(puzzle, &plan, piece, &progress, pace).await).0;
    let found = Piece::WHOLE.split(pieces).find_map(search);
    assert!(found.is_some() || progress.searched() == 1.0);
    found
}

#[test]
fn complete_searches_agree_with_brute_force() {
    let mut rng = Rng::new(1);
    let (mut solved, mut refuted) = (0, 0);
    for _ in 0..2000 {
        let game = small_game(&mut rng);
        let expected = is_solvable(&game);
        let Some(puzzle) = Puzzle::new(&game) else {
            assert!(!expected, "{game:?}");
            continue;
        };
        let pieces = 2 + rng.below(6);
        let answers = [
            by_sweep(&puzzle, 1),
            by_sweep(&puzzle, pieces),
            by_meet_in_the_middle(&puzzle, AMPLE_MEMORY, 1),
            by_meet_in_the_middle(&puzzle, AMPLE_MEMORY, pieces),
            by_meet_in_the_middle(&puzzle, 100, pieces),
        ];
        for (search, answer) in answers.iter().enumerate() {
            let verdict = answer.as_ref().map(|solution| game.check(solution).is_ok());
            assert_eq!(
                verdict,
                expected.then_some(true),
                "search {search}: {game:?}"
            );
        }
        *(if expected { &mut solved } else { &mut refuted }) += 1;
    }
    assert!(solved > 500 && refuted > 100, "{solved} and {refuted}");
}

/// These are too large for brute force, but large enough for elimination to pay.
#[test]
fn meet_in_the_middle_agrees_with_the_sweep_on_lab_games() {
    let (mut solved, mut refuted) = (0, 0);
    for seed in 0..150 {
        let start = if seed % 3 == 0 {
            Start::Won
        } else {
            Start::Random
        };
        let game = random_game(5, 5, 7, seed, start).unwrap();
        let Some(puzzle) = Puzzle::new(&game) else {
            continue;
        };
        let expected = by_sweep(&puzzle, 1).is_some();
        for memory in [100, 20_000, AMPLE_MEMORY] {
            assert_eq!(
                by_meet_in_the_middle(&puzzle, memory, 3).is_some(),
                expected,
                "seed {seed}"
            );
        }
        *(if expected { &mut solved } else { &mut refuted }) += 1;
    }
    assert!(solved >= 50 && refuted >= 20, "{solved} and {refuted}");
}

#[test]
fn meet_in_the_middle_misses_no_planted_solution() {
    for seed in 0..28 {
        let size = 6 + seed as usize % 7;
        let game = random_game(size, size, 10, seed, Start::Won).unwrap();
        let puzzle = Puzzle::new(&game).unwrap();
        assert!(
            by_meet_in_the_middle(&puzzle, AMPLE_MEMORY, 2).is_some(),
            "seed {seed}"
        );
    }
    for level in [26, 28, 30, 36] {
        let puzzle = Puzzle::new(&Game::level(level, 3).unwrap()).unwrap();
        assert!(
            by_meet_in_the_middle(&puzzle, AMPLE_MEMORY, 2).is_some(),
            "level {level}"
        );
    }
}

/// A lying domino keeps the parity of every row, and here two rows are odd.
#[test]
fn elimination_alone_refutes_a_game_with_too_many_placements_to_try() {
    let board = Board::from_rows(
        2,
        digit_rows(8, 8, |cell| u8::from(cell == 0 || cell == 63)),
    )
    .unwrap();
    let game = Game::new(board, 0, vec!["11".parse().unwrap(); 40]).unwrap();
    let puzzle = Puzzle::new(&game).unwrap();
    assert!(matches!(
        plan(&puzzle, AMPLE_MEMORY),
        Err(NoPlan::Impossible)
    ));
}
