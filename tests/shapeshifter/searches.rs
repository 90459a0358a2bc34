use fastrand::Rng;
use klique::search::{Budget, Outcome};
use klique::shapeshifter::lab::{self, Start};
use klique::shapeshifter::{self, Game, Position, Shape, Solution};

use crate::oracle::{brute_force, game, small_game, solution};

async fn solve(game: &Game, budget: Budget) -> Outcome<Solution> {
    shapeshifter::solve(game, budget)
        .finish()
        .await
        .into_outcome()
}

#[tokio::test]
async fn the_solver_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    let mut impossible = 0;
    for _ in 0..400 {
        let game = small_game(rng.u8(2..=9), &mut rng);
        match (solve(&game, Budget::unlimited()).await, brute_force(&game)) {
            (Outcome::Optimal(found), Some(_)) => assert_eq!(game.check(&found), Ok(())),
            (Outcome::Impossible, None) => impossible += 1,
            (outcome, expected) => {
                panic!("{game:?}: {outcome:?}, but brute force has {expected:?}")
            }
        }
    }
    assert!(impossible > 20, "only {impossible} games were impossible");
}

#[tokio::test]
async fn games_that_leave_no_choice_are_settled() {
    for (game, expected) in [
        (game(3, 2, "22", &[]), Outcome::Optimal(solution(&[]))),
        (game(3, 2, "21", &[]), Outcome::Impossible),
        (game(2, 1, "00", &["1", "1 1"]), Outcome::Impossible),
    ] {
        assert_eq!(solve(&game, Budget::unlimited()).await, expected);
    }
}

#[tokio::test]
async fn a_spent_budget_is_not_a_proof() {
    let game = Game::level(100, 0).unwrap();
    assert_eq!(
        solve(&game, Budget::steps(1).threads(1)).await,
        Outcome::NothingYet
    );
}

#[test]
fn the_ordered_search_finds_the_same_solution_as_brute_force() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let game = small_game(2, &mut rng);
        let expected = brute_force(&game).map_or(Outcome::Impossible, Outcome::Optimal);
        assert_eq!(lab::first_solution(&game), expected, "{game:?}");
    }
}

/// The first solution of a two-symbol game of up to 16 cells, from every board that can be won.
fn first_by_listing_boards(game: &Game) -> Option<Solution> {
    let board = game.board();
    let bit = |row, col| 1_usize << (row * board.cols() + col);
    let flips = |shape: &Shape, at: Position| -> usize {
        shape
            .cells()
            .map(|cell| bit(at.row + cell.row, at.col + cell.col))
            .sum()
    };
    let all = 0..1_usize << board.cells().len();
    let mut winnable = vec![all.clone().map(|wrong| wrong == 0).collect::<Vec<_>>()];
    for shape in game.shapes()[1..].iter().rev() {
        let moves: Vec<_> = board.positions(shape).map(|at| flips(shape, at)).collect();
        let later = winnable.last().unwrap();
        winnable.push(
            all.clone()
                .map(|wrong| moves.iter().any(|flip| later[wrong ^ flip]))
                .collect(),
        );
    }
    let mut wrong = board
        .cells()
        .iter()
        .rev()
        .fold(0, |set, &cell| set << 1 | usize::from(cell == 0));
    let moves = game
        .shapes()
        .iter()
        .zip(winnable.iter().rev())
        .map(|(shape, later)| {
            let at = board
                .positions(shape)
                .find(|&at| later[wrong ^ flips(shape, at)])?;
            wrong ^= flips(shape, at);
            Some(at)
        });
    moves.collect::<Option<_>>().map(Solution::new)
}

#[test]
fn the_ordered_search_settles_crowded_small_boards() {
    for seed in 1..=16 {
        let game = lab::random_game(4, 4, 13, seed, Start::Random).unwrap();
        let expected = first_by_listing_boards(&game).map_or(Outcome::Impossible, Outcome::Optimal);
        assert_eq!(lab::first_solution(&game), expected, "{game:?}");
    }
}

#[test]
fn the_ordered_search_backtracks_when_its_tables_hold_only_the_last_shapes() {
    // Five dots on a row of 60: the first solution spends two on cell 0 and the rest in order.
    let mut row = ['1'; 60];
    (row[7], row[30], row[59]) = ('0', '0', '0');
    let game = game(2, 1, &String::from_iter(row), &["1"; 5]);
    let first = solution(&[(0, 0), (0, 0), (0, 7), (0, 30), (0, 59)]);
    assert_eq!(lab::first_solution(&game), Outcome::Optimal(first));
}

#[test]
fn the_ordered_search_gives_up_without_a_verdict() {
    let large = lab::random_game(20, 20, 30, 1, Start::Won).unwrap();
    assert_eq!(lab::first_solution(&large), Outcome::NothingYet);
    assert_eq!(
        lab::first_solution(&game(3, 0, "1", &["1", "1"])),
        Outcome::NothingYet
    );
}
