//! Required words, pinned words and a layout to start from.

use futures::StreamExt;
use klique::skeleton::{Error, Rule};

use super::*;

fn pinned(mut problem: Problem, pins: &str) -> Problem {
    for pin in places(&problem, pins) {
        problem = problem
            .pin(pin.word().id(), pin.row(), pin.col(), pin.direction())
            .unwrap();
    }
    problem
}

fn all_required(board: &str, list: &str) -> Problem {
    let require = |problem: Problem, word: Word| problem.require(word.id()).unwrap();
    words(list).into_iter().fold(problem(board, list), require)
}

#[tokio::test]
async fn an_evident_obstacle_is_named_and_takes_no_search() {
    let animals = || problem("7", "CAT COW TEN");
    for (problem, why) in [
        (
            all_required("2", "AT NO AN TO ON"),
            "the 5 required words have more letters than",
        ),
        (
            all_required("9", "ABC XYZ"),
            "ABC and XYZ are both required, but share no letter",
        ),
        (
            all_required("3", "CAT HORSE"),
            "HORSE is required, but is longer than the 3x3 board",
        ),
        (
            pinned(animals(), "CAT 5 0 tb"),
            "CAT is pinned where it leaves the 7x7 board",
        ),
        (
            pinned(animals(), "CAT 0 0 lr, COW 0 1 tb"),
            "CAT and COW clash at (0,1)",
        ),
        (
            pinned(animals(), "CAT 0 0 lr, COW 0 3 tb"),
            "CAT and COW need a blank between them at (0,3)",
        ),
        (
            pinned(animals(), "CAT 0 0 lr, COW 1 0 lr"),
            "touch with letters that no word joins at (1,0)",
        ),
    ] {
        let obstacle = problem.obstacle().expect(why).to_string();
        assert!(obstacle.contains(why), "{obstacle}");
        let report = problem.solve(Budget::steps(1)).finish().await;
        assert_eq!(report.outcome(), &Outcome::Impossible, "{why}");
    }
}

#[tokio::test]
async fn a_hidden_obstacle_is_proved_by_search() {
    for problem in [
        all_required("20", "ABC AXY AZW"),
        pinned(problem("7", "CAT COW TEN"), "CAT 0 0 lr, TEN 6 0 lr"),
    ] {
        assert_eq!(problem.obstacle(), None);
        assert_eq!(
            problem.solve(ample()).finish().await.outcome(),
            &Outcome::Impossible
        );
    }
}

#[tokio::test]
async fn running_out_of_steps_is_never_impossible() {
    let list = "FIFTH KLIC SPEED CONTEST SOLUTION YOURS WINNER OR LOSER";
    let report = all_required("9", list)
        .solve(Budget::steps(1))
        .finish()
        .await;
    assert_ne!(report.outcome(), &Outcome::Impossible);
    assert_eq!(prove(&all_required("9", list)).await.score(), 9);
}

#[tokio::test]
async fn a_required_word_wins_over_points() {
    let problem = problem("9", "CAT TAB MOON:5 NOUN:5")
        .require("TAB")
        .unwrap();
    assert_eq!(spellings(&prove(&problem).await), ["CAT", "TAB"]);
}

#[tokio::test]
async fn every_solution_keeps_pins_that_lie_apart() {
    let problem = pinned(problem("9", CONTEST_WORDS), "KLIC 1 1 lr, FIFTH 7 1 lr");
    let layouts: Vec<Layout> = problem.solve(ample()).collect().await;
    assert!(layouts.last().unwrap().score() >= 56);
    assert!(layouts.iter().all(|layout| {
        problem
            .pins()
            .iter()
            .all(|pin| layout.places().contains(pin))
    }));
}

#[tokio::test]
async fn the_start_is_the_first_solution_if_it_meets_the_demands() {
    let contest = problem("9", CONTEST_WORDS);
    let sample = places(&contest, CONTEST_SAMPLE);
    let started = contest.start_from(sample).unwrap();
    assert_eq!(
        started.solve(Budget::steps(1)).next().await.as_ref(),
        started.start()
    );

    let first = started
        .require("LOSER")
        .unwrap()
        .solve(ample())
        .next()
        .await
        .unwrap();
    assert!(spellings(&first).contains(&"LOSER"));
}

#[test]
fn a_demand_that_makes_no_sense_is_an_error() {
    let problem = pinned(problem("5", "CAT COW"), "CAT 0 0 lr, CAT 0 0 lr");
    assert_eq!(
        problem.clone().require("DOG").unwrap_err(),
        Error::UnknownId("DOG".into())
    );
    assert_eq!(
        problem
            .clone()
            .pin("CAT", 1, 0, Direction::Across)
            .unwrap_err(),
        Error::PinnedTwice("CAT".into())
    );
    let islands = places(&problem, "CAT 0 0 lr, COW 2 0 lr");
    assert!(matches!(
        problem.clone().start_from(islands),
        Err(Error::IllegalStart(_))
    ));
    assert_eq!(
        problem
            .check(places(&problem, "CAT 1 0 lr"))
            .unwrap_err()
            .rule(),
        Rule::Demanded
    );
}
