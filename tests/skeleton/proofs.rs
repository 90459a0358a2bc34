//! The complete search, against naive enumeration.

use klique::search::{self, Divisible, Ending, Piece, Pool};

use super::*;

/// A small problem where blocks abound, and all its layouts.
fn small_case(rng: &mut fastrand::Rng) -> (Problem, Vec<Vec<Place>>) {
    let board = size(
        rng.choice(["2x2", "2x3", "3x2", "3x3", "3x3", "2x5", "3x4", "1x4"])
            .unwrap(),
    );
    let alphabet = if rng.bool() { "AB" } else { "ABC" };
    let (count, shortest) = (rng.usize(4..8), 1 + usize::from(rng.u8(..4) > 0));
    let list = random_words(rng, count, shortest..=3, alphabet);
    let layouts = oracle::all_layouts(board, &list);
    (Problem::new(board, list).unwrap(), layouts)
}

/// Requires and pins a few words at random, with no care for whether that can be met.
fn with_demands(rng: &mut fastrand::Rng, mut problem: Problem, layouts: &[Vec<Place>]) -> Problem {
    for _ in 0..rng.usize(..4) {
        let word = rng.choice(problem.words()).unwrap().clone();
        problem = problem.require(word.id()).unwrap();
    }
    let mut layout = rng.choice(layouts).unwrap();
    for _ in 0..rng.usize(..4) {
        if let Some(pin) = rng.choice(layout) {
            let pinned =
                problem
                    .clone()
                    .pin(pin.word().id(), pin.row(), pin.col(), pin.direction());
            problem = pinned.unwrap_or(problem);
        }
        if rng.u8(..4) == 0 {
            layout = rng.choice(layouts).unwrap();
        }
    }
    problem
}

fn naive_best(problem: &Problem, layouts: &[Vec<Place>]) -> Option<u64> {
    let meets_demands = |layout: &&Vec<Place>| {
        let is_placed = |word: &Word| layout.iter().any(|place| place.word() == word);
        problem.required().iter().all(is_placed)
            && problem.pins().iter().all(|pin| layout.contains(pin))
    };
    layouts
        .iter()
        .filter(meets_demands)
        .map(|layout| oracle::score(layout))
        .max()
}

/// The best of the pieces, each searched with no help from the heuristics or the others.
async fn best_of_pieces(problem: &Problem, count: usize, budget: &Budget) -> Option<u64> {
    let mut best = None;
    for piece in Piece::all(count) {
        best = best.max(proved_score(
            &search::start(budget.clone(), problem.piece(piece))
                .finish()
                .await,
        ));
    }
    best
}

async fn assert_optimum(problem: &Problem, expected: Option<u64>, pieces: usize) {
    let report = problem.solve(ample()).finish().await;
    assert_eq!(proved_score(&report), expected, "{problem:?}");
    assert!(
        report
            .outcome()
            .best()
            .is_none_or(|best| oracle::is_legal(best.size(), best.places()))
    );
    assert_eq!(
        best_of_pieces(problem, pieces, &ample()).await,
        expected,
        "{problem:?}"
    );
    assert!(problem.bound() >= expected, "{problem:?}");
    assert!(
        problem.obstacle().is_none() || expected.is_none(),
        "{problem:?}"
    );
}

#[tokio::test]
async fn optimal_and_impossible_agree_with_naive_enumeration() {
    let mut rng = fastrand::Rng::with_seed(2);
    let (mut need_a_block, mut impossible, mut possible) = (0, 0, 0);
    for case in 0..120 {
        let (problem, layouts) = small_case(&mut rng);
        let best = naive_best(&problem, &layouts);
        assert_optimum(&problem, best, 1 + case % 3).await;
        let mut optima = layouts
            .iter()
            .filter(|layout| Some(oracle::score(layout)) == best);
        need_a_block += usize::from(optima.all(|layout| oracle::has_block(layout)));
        for _ in 0..3 {
            let demanding = with_demands(&mut rng, problem.clone(), &layouts);
            let best = naive_best(&demanding, &layouts);
            assert_optimum(&demanding, best, 1 + case % 3).await;
            *(if best.is_some() {
                &mut possible
            } else {
                &mut impossible
            }) += 1;
        }
    }
    assert!(
        need_a_block >= 15 && impossible >= 40 && possible >= 100,
        "{need_a_block} {impossible} {possible}"
    );
}

#[tokio::test]
async fn the_contests_example_is_73_on_any_threads_and_in_any_pieces() {
    let contest = problem("9", CONTEST_WORDS);
    assert_eq!(prove(&contest).await.score(), 73);
    let four_threads = ample().pool(&Pool::new(4).unwrap());
    assert_eq!(best_of_pieces(&contest, 1, &four_threads).await, Some(73));
    assert_eq!(best_of_pieces(&contest, 7, &ample()).await, Some(73));
}

/// Too large for naive enumeration, but the heuristics share no code with the proof.
#[tokio::test]
async fn the_heuristics_never_beat_a_proof() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..12 {
        let board = Size::new(rng.usize(5..8), rng.usize(5..8)).unwrap();
        let problem = Problem::new(board, random_words(&mut rng, 12, 2..=6, ENGLISH)).unwrap();
        let proved = best_of_pieces(&problem, 1, &ample()).await;
        let found = search::start(Budget::steps(20_000), problem.island())
            .finish()
            .await;
        assert!(
            found.outcome().best().map(Layout::score) <= proved,
            "{problem:?}"
        );
    }
}

#[tokio::test]
async fn a_full_word_square_is_found() {
    let square = prove(&problem("3", "BAT ORE WED BOW ARE TED OWE")).await;
    assert_eq!((square.score(), square.crossings()), (6, 9));
}

#[tokio::test]
async fn a_few_words_on_the_largest_board_are_proved() {
    // Only two of the first three can cross at their A.
    assert_eq!(
        prove(&problem("64", "ABC:5 AXY:4 AZW:3 CDE:1 EFG:1"))
            .await
            .score(),
        11
    );
}

#[tokio::test]
async fn a_search_that_is_cut_short_has_a_bound_and_claims_no_proof() {
    let list = random_words(&mut fastrand::Rng::with_seed(4), 200, 3..=9, ENGLISH);
    let total: u64 = list.iter().map(|word| u64::from(word.points())).sum();
    let report = klique::skeleton::solve(20, list, Budget::steps(20_000))
        .unwrap()
        .finish()
        .await;
    let Outcome::BestSoFar(best) = report.outcome() else {
        panic!("{:?}", report.outcome());
    };
    assert_eq!(report.ending(), &Ending::Deadline);
    assert!((best.score() + 1..total).contains(report.bound().unwrap()));
}

#[tokio::test]
async fn a_piece_too_large_to_search_proves_nothing() {
    let list = random_words(&mut fastrand::Rng::with_seed(5), 500, 3..=9, ENGLISH);
    let problem = Problem::new(size("64"), list).unwrap();
    let report = search::start(ample(), problem.piece(Piece::WHOLE))
        .finish()
        .await;
    assert_eq!(report.outcome(), &Outcome::NothingYet);
}

#[test]
fn only_a_solution_of_the_same_problem_is_accepted() {
    let contest = problem("9", CONTEST_WORDS);
    let sample = contest.check(places(&contest, CONTEST_SAMPLE)).unwrap();
    assert!(contest.accepts(&sample));
    assert!(!problem("10", CONTEST_WORDS).accepts(&sample));
    assert!(!problem("9", &CONTEST_WORDS.replace("OR:1", "OR:2")).accepts(&sample));
    assert!(!contest.require("LOSER").unwrap().accepts(&sample));
}
