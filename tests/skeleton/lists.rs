//! Odd word lists and boards, and what users of other generators trip over.

use futures::StreamExt;
use klique::skeleton::{self, Error, Reason};

use super::*;

fn reasons(problem: &Problem, layout: &Layout) -> Vec<(String, Reason)> {
    let left_out = problem.left_out(layout);
    left_out
        .iter()
        .map(|absent| (absent.word().id().to_owned(), absent.reason()))
        .collect()
}

#[tokio::test]
async fn with_no_word_that_fits_the_one_solution_is_empty() {
    for list in ["", "GENERATION"] {
        let mut solutions = skeleton::solve(9, words(list), ample()).unwrap();
        assert_eq!(solutions.next().await.unwrap().places(), []);
        assert_eq!(solutions.next().await, None);
        assert_eq!(proved_score(&solutions.finish().await), Some(0));
    }
}

#[test]
fn a_side_is_from_1_to_64() {
    for side in [0, 65, usize::MAX] {
        assert!(matches!(
            skeleton::solve(side, words("CAT"), ample()),
            Err(Error::BadSize(_))
        ));
    }
    for text in ["", "0x5", "5x", "5x5x5", "-1", "nine"] {
        assert!(text.parse::<Size>().is_err(), "{text}");
    }
    assert_eq!((size("1x64").rows(), size("1x64").cols()), (1, 64));
}

#[test]
fn repeated_and_empty_words_and_long_lists_are_refused() {
    let refusal = |list: Vec<Word>| Problem::new(size("9"), list).unwrap_err();
    let cat = Word::new("a", "CAT", 1);
    assert_eq!(
        refusal(vec![cat.clone(), Word::new("a", "DOG", 1)]),
        Error::RepeatedId("a".into())
    );
    assert_eq!(
        refusal(vec![cat, Word::from_cells("b", ["CA", "T"], 1)]),
        Error::RepeatedSpelling("CAT".into())
    );
    assert_eq!(
        refusal(vec![Word::from_cells("c", [""], 1)]),
        Error::EmptyWord("c".into())
    );
    let endless = (0..).map(|number: u64| Word::new(number.to_string(), &number.to_string(), 1));
    assert_eq!(
        Problem::new(size("9"), endless).unwrap_err(),
        Error::TooManyWords
    );
}

#[tokio::test]
async fn a_one_letter_word_sits_on_a_letter_that_is_not_crossed() {
    assert_eq!(
        spellings(&prove(&problem("3", "CAT A")).await),
        ["A", "CAT"]
    );
    assert_eq!(
        spellings(&prove(&problem("1x3", "CAT A T")).await),
        ["A", "CAT", "T"]
    );
    assert_eq!(
        spellings(&prove(&problem("3", "CAT:5 BAD:5 A")).await),
        ["BAD", "CAT"]
    );
    assert_eq!(spellings(&prove(&problem("1", "A I:2")).await), ["I"]);
}

#[tokio::test]
async fn a_word_worth_nothing_may_serve_as_a_bridge() {
    assert_eq!(
        spellings(&prove(&problem("5", "ABC:3 CUX:0 XYZ:4")).await),
        ["ABC", "CUX", "XYZ"]
    );
    assert_eq!(prove(&problem("5", "ABC:0 CUX:0")).await.score(), 0);
}

#[tokio::test]
async fn the_largest_points_do_not_overflow() {
    let list = ["CAT", "COW", "TEN", "WIN", "WET"].map(|word| Word::new(word, word, u32::MAX));
    let problem = Problem::new(size("3"), list)
        .unwrap()
        .require("WIN")
        .unwrap();
    assert_eq!(prove(&problem).await.score(), 4 * u64::from(u32::MAX));
}

#[tokio::test]
async fn words_cross_at_whole_cells() {
    let namaste = Word::from_cells("namaste", ["न", "म", "स्ते"], 1);
    let fish = Word::from_cells("fish", ["म", "छ", "ली"], 1);
    let only_a_part = Word::from_cells("part", ["स", "ल"], 1);
    let best = prove(&Problem::new(size("5"), [namaste, fish, only_a_part]).unwrap()).await;
    assert_eq!(spellings(&best), ["नमस्ते", "मछली"]);
}

#[tokio::test]
async fn a_word_may_span_the_largest_board() {
    let list = format!("{}B {}B DC", "A".repeat(63), "C".repeat(63));
    assert_eq!(prove(&problem("64", &list)).await.score(), 3);
}

#[tokio::test]
async fn the_largest_problem_streams_ever_better_legal_layouts() {
    let list = random_words(
        &mut fastrand::Rng::with_seed(6),
        Problem::MAX_WORDS,
        3..=12,
        ENGLISH,
    );
    let solutions = skeleton::solve(64, list, Budget::steps(100_000).threads(1)).unwrap();
    let layouts: Vec<Layout> = solutions.collect().await;
    assert!(layouts.is_sorted_by(|earlier, later| earlier.score() < later.score()));
    let best = layouts.last().unwrap();
    assert!(best.places().len() > 1 && oracle::is_legal(best.size(), best.places()));
}

#[tokio::test]
async fn a_word_inside_another_is_not_placed_there() {
    let problem = problem("9", "PLAN PLANET NET TULIP");
    assert!(
        problem
            .check(places(&problem, "PLANET 0 0 lr, PLAN 0 0 lr"))
            .is_err()
    );
    let best = prove(&problem).await;
    assert!(best.score() == 4 && oracle::is_legal(best.size(), best.places()));
}

#[tokio::test]
async fn tiny_boards_hold_one_word_or_a_block() {
    assert_eq!(prove(&problem("3", "CAT DOG")).await.score(), 1);
    assert_eq!(prove(&problem("2", "AT NO AN TO")).await.score(), 4);
}

#[tokio::test]
async fn islands_do_not_count() {
    let problem = problem("9", "CAT TAB MOON:5 NOUN:5");
    let best = prove(&problem).await;
    assert_eq!(best.score(), 10);
    assert_eq!(
        reasons(&problem, &best),
        ["CAT", "TAB"].map(|id| (id.to_owned(), Reason::NoLetterOnBoard))
    );
}

#[tokio::test]
async fn each_word_left_out_has_its_reason() {
    let problem = problem("5", "APPLE PEAR FUZZ PINEAPPLE");
    let expected = [
        ("FUZZ".to_owned(), Reason::NoSharedLetter),
        ("PINEAPPLE".to_owned(), Reason::TooLong),
    ];
    assert_eq!(reasons(&problem, &prove(&problem).await), expected);
}

#[tokio::test]
async fn the_order_of_the_list_does_not_matter() {
    for list in [
        "ELEPHANT MURKY TRIM",
        "ELEPHANT TRIM MURKY",
        "MURKY ELEPHANT TRIM",
    ] {
        let reversed = list.rsplit(' ').collect::<Vec<_>>().join(" ");
        assert_eq!(prove(&problem("12", list)).await.score(), 3);
        assert_eq!(prove(&problem("12", &reversed)).await.score(), 3);
    }
}
