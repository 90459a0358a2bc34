use futures::StreamExt;
use klique::lights::{self, Board, Solution};
use klique::search::{Budget, Outcome};

use crate::model::{Model, any_board, assert_solves, size};

/// The proved answer, replayed.
async fn fewest(board: &Board) -> Option<usize> {
    match lights::solve(board.clone(), Budget::unlimited())
        .finish()
        .await
        .into_outcome()
    {
        Outcome::Optimal(best) => {
            assert_solves(board, &best);
            Some(best.count())
        }
        Outcome::Impossible => None,
        other => panic!("no proof for {}: {other:?}", board.size()),
    }
}

async fn stream(board: &Board, steps: u64, seed: u64) -> Vec<Solution> {
    lights::solve(board.clone(), Budget::steps(steps).threads(1).seed(seed))
        .collect()
        .await
}

fn transposed(board: &Board) -> Board {
    let mut turned = Board::all_off(size(board.size().cols(), board.size().rows()));
    board
        .lights()
        .for_each(|light| turned.set(light.col, light.row, light.on));
    turned
}

#[tokio::test]
async fn all_on_squares_need_the_counts_of_oeis_a075464() {
    let counts = [
        1, 4, 5, 4, 15, 28, 33, 40, 25, 44, 55, 72, 105, 56, 117, 104, 147, 188, 141, 224,
    ];
    for (side, count) in (1..).zip(counts) {
        assert_eq!(
            fewest(&Board::all_on(size(side, side))).await,
            Some(count),
            "{side}"
        );
    }
}

#[tokio::test]
async fn every_small_board_agrees_with_trying_every_set_of_clicks() {
    for (rows, cols) in [(1, 2), (1, 5), (2, 3), (3, 2), (3, 3), (5, 2)] {
        let board_of = |cells: u32| {
            let mut board = Board::all_off(size(rows, cols));
            (0..rows * cols)
                .for_each(|cell| board.set(cell / cols, cell % cols, cells >> cell & 1 == 1));
            board
        };
        let effect = |clicks: u32| {
            let mut model = Model::of(&board_of(0));
            for click in board_of(clicks).lights().filter(|light| light.on) {
                model.click(click.row, click.col);
            }
            (model, clicks.count_ones() as usize)
        };
        let effects: Vec<_> = (0..1 << (rows * cols)).map(effect).collect();
        for board in (0..1 << (rows * cols)).map(board_of) {
            let model = Model::of(&board);
            let counts = effects
                .iter()
                .filter(|(lit, _)| *lit == model)
                .map(|&(_, count)| count);
            assert_eq!(fewest(&board).await, counts.min(), "{board:?}");
        }
    }
}

#[tokio::test]
async fn rectangles_either_way_up_agree_with_trying_every_top_row() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut impossible = 0;
    for rows in (1..=20).chain([63, 64, 65, 119, 131]) {
        for cols in 1..=7 {
            let size = size(rows, cols);
            for board in [any_board(size, &mut rng), Board::random(size, rng.u64(..))] {
                let expected = Model::of(&board).fewest_clicks();
                assert_eq!(fewest(&board).await, expected, "{board:?}");
                assert_eq!(
                    fewest(&transposed(&board)).await,
                    expected,
                    "{board:?}, transposed"
                );
                impossible += usize::from(expected.is_none());
            }
        }
    }
    assert!(impossible > 20);
}

#[tokio::test]
async fn a_few_scattered_clicks_are_found_again_in_null_spaces_of_many_blocks() {
    // These have 14, 16, 20, 22 and 24 dimensions, and no quiet pattern of so few clicks.
    let mut rng = fastrand::Rng::with_seed(4);
    for side in [23, 19, 30, 59, 62] {
        let mut board = Board::all_off(size(side, side));
        let mut clicks = board.clone();
        for row in [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 9, side - 1] {
            clicks.set(row, rng.usize(..side), true);
        }
        for click in clicks.lights().filter(|light| light.on) {
            board.click(click.row, click.col).unwrap();
        }
        assert_eq!(fewest(&board).await, Some(clicks.lit()), "{side}");
    }
}

#[tokio::test]
async fn wide_and_long_boards_are_solved_or_refuted() {
    for (rows, cols) in [
        (64, 65),
        (127, 128),
        (129, 200),
        (300, 191),
        (500, 500),
        (3, 20_003),
        (20_000, 1),
    ] {
        let board = Board::random(size(rows, cols), 5);
        assert_solves(&board, stream(&board, 20_000, 0).await.last().unwrap());
    }
    // Quiet patterns cover the corner of these, so a lone light there cannot be put out.
    for side in [79, 128, 319] {
        let mut board = Board::all_off(size(side, side));
        board.set(0, 0, true);
        assert_eq!(fewest(&board).await, None, "{side}");
    }
}

#[tokio::test]
async fn a_huge_null_space_keeps_improving_and_is_repeatable() {
    let board = Board::random(size(159, 159), 6);
    let solutions = stream(&board, 60_000, 1).await;
    solutions
        .iter()
        .for_each(|solution| assert_solves(&board, solution));
    assert!(solutions.is_sorted_by(|earlier, later| earlier.count() > later.count()));
    let early = stream(&board, 1000, 1).await;
    assert!(solutions.last().unwrap().count() < early.last().unwrap().count());
    assert_eq!(stream(&board, 60_000, 1).await.last(), solutions.last());
}

#[tokio::test]
async fn an_easy_board_is_proved_even_in_a_huge_null_space() {
    let mut board = Board::all_off(size(79, 79));
    assert_eq!(fewest(&board).await, Some(0));
    for (row, col) in [(5, 70), (40, 40), (77, 3)] {
        board.click(row, col).unwrap();
    }
    assert_eq!(fewest(&board).await, Some(3));
}

#[tokio::test]
async fn the_budget_holds_before_the_first_solution() {
    let budget = Budget::steps(100).threads(1);
    let report = lights::solve(Board::all_on(size(5000, 6000)), budget)
        .finish()
        .await;
    assert_eq!(report.outcome(), &Outcome::NothingYet);
    assert!(report.steps() < 200);
}
