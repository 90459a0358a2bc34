//! Required words, pins and start layouts.

use klique::search::Outcome;
use klique::skeleton::{Direction, Layout, Problem, Word};

use super::{ENGLISH, best, problem, random_words, run, word};

fn list() -> Vec<Word> {
    random_words(4, 150, 3..=8, ENGLISH)
}

fn holds(layout: &Layout, id: &str) -> bool {
    layout.places().iter().any(|place| place.word().id() == id)
}

#[tokio::test]
async fn a_required_word_is_placed_though_it_is_worthless() {
    let problem = problem(15, 15, list().into_iter().chain([word("QQQQQQEQQQQQQ", 0)]));
    assert!(!holds(&best(&problem, 5_000).await, "QQQQQQEQQQQQQ"));
    let problem = problem.require("QQQQQQEQQQQQQ").unwrap();
    assert!(holds(&best(&problem, 5_000).await, "QQQQQQEQQQQQQ"));
}

#[tokio::test]
async fn a_whole_list_can_be_required() {
    let words = random_words(5, 30, 4..=8, ENGLISH);
    let require = |problem: Problem, word: &Word| problem.require(word.id()).unwrap();
    let problem = words.iter().fold(problem(18, 18, words.clone()), require);
    assert_eq!(best(&problem, 100_000).await.places().len(), 30);
}

#[tokio::test]
async fn pins_in_far_corners_are_joined() {
    let pins = [
        ("TOASTER", 0, 0, Direction::Across),
        ("ISLAND", 14, 19, Direction::Down),
        ("NEAR", 19, 1, Direction::Across),
    ];
    let mut problem = problem(
        20,
        20,
        list().into_iter().chain(pins.map(|pin| word(pin.0, 1))),
    );
    for (id, row, col, direction) in pins {
        problem = problem.pin(id, row, col, direction).unwrap();
    }
    let layout = best(&problem, 20_000).await;
    assert!(
        problem
            .pins()
            .iter()
            .all(|pin| layout.places().contains(pin))
    );
}

#[tokio::test]
async fn pins_that_touch_get_words_across_them() {
    let words = ["CAT", "DOG", "AD", "TO", "GUM"].map(|spelling| word(spelling, 1));
    let problem = problem(4, 4, words)
        .pin("CAT", 0, 0, Direction::Across)
        .unwrap();
    let problem = problem.pin("DOG", 1, 1, Direction::Across).unwrap();
    assert_eq!(best(&problem, 1_000).await.score(), 5);
}

#[tokio::test]
async fn a_start_layout_is_built_on() {
    let problem = problem(30, 30, random_words(6, 400, 3..=8, ENGLISH));
    let good = best(&problem, 150_000).await;
    let damaged = (0..good.places().len()).rev().find_map(|left_out| {
        let mut places = good.places().to_vec();
        places.remove(left_out);
        problem.check(places).ok()
    });
    let damaged = damaged.unwrap();
    assert!(best(&problem, 25_000).await.score() < damaged.score());
    let resumed = problem.start_from(damaged.places().to_vec()).unwrap();
    assert!(best(&resumed, 25_000).await.score() > damaged.score());
}

#[tokio::test]
async fn a_demand_that_cannot_be_met_gives_nothing_and_proves_nothing() {
    let words = ["ABC", "ADE", "AFG"].map(|spelling| word(spelling, 1));
    let problem = problem(3, 3, words).require("ABC").unwrap();
    let problem = problem.require("ADE").unwrap().require("AFG").unwrap();
    let report = run(problem.island(), 5_000).await;
    assert!(matches!(report.outcome(), Outcome::NothingYet));
}

#[tokio::test]
async fn a_short_list_is_spent_on_linking_far_pins() {
    let words = random_words(13, 60, 4..=9, ENGLISH);
    let pins = [word("TOASTER", 1), word("ISLAND", 1)];
    let problem = problem(64, 64, words.into_iter().chain(pins));
    let problem = problem.pin("TOASTER", 0, 0, Direction::Across).unwrap();
    let problem = problem.pin("ISLAND", 63, 50, Direction::Across).unwrap();
    assert!(best(&problem, 30_000).await.places().len() > 50);
}
