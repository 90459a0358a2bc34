//! The checker.

use klique::skeleton::{Direction, Layout, Place, Rule, Size, Word};

use super::*;

#[test]
fn the_contests_sample_scores_56() {
    let contest = problem("9", CONTEST_WORDS);
    let layout = contest.check(places(&contest, CONTEST_SAMPLE)).unwrap();
    assert_eq!((layout.score(), layout.crossings()), (56, 6));
}

#[test]
fn a_violation_names_its_rule_and_cell() {
    let problem = problem("5x7", "CAT COW TEN AT ON A");
    for (layout, rule, cell) in [
        ("CAT 0 5 lr", Rule::Reads, (0, 5)),
        ("CAT 3 0 tb", Rule::Reads, (3, 0)),
        ("CAT 0 0 lr, COW 0 1 tb", Rule::Reads, (0, 1)),
        ("CAT 0 0 lr, CAT 0 0 tb", Rule::UsedOnce, (0, 0)),
        ("CAT 0 0 lr, COW 2 0 lr", Rule::Connected, (2, 0)),
        ("CAT 0 0 lr, COW 1 3 lr", Rule::Connected, (1, 3)),
        ("CAT 0 0 lr, COW 0 3 lr", Rule::BlankBetween, (0, 3)),
        ("CAT 0 0 lr, AT 0 1 lr", Rule::BlankBetween, (0, 1)),
        ("CAT 0 0 lr, A 0 1 lr", Rule::BlankBetween, (0, 1)),
        ("CAT 0 0 lr, COW 0 3 tb", Rule::NoStrayPair, (0, 3)),
        (
            "CAT 0 0 lr, COW 0 0 tb, ON 1 0 lr",
            Rule::NoStrayPair,
            (1, 1),
        ),
    ] {
        let violation = problem.check(places(&problem, layout)).unwrap_err();
        assert_eq!(
            (violation.rule(), violation.cell()),
            (rule, Some(cell)),
            "{layout}"
        );
        let start = format!(
            "rule {} is broken at ({},{}): ",
            rule.number().unwrap(),
            cell.0,
            cell.1
        );
        assert!(violation.to_string().starts_with(&start), "{violation}");
    }
}

#[test]
fn a_word_must_be_the_lists_own() {
    let problem = problem("5", "CAT:2");
    for word in [Word::new("DOG", "DOG", 2), Word::new("CAT", "CAT", 99)] {
        let violation = problem
            .check([Place::new(word, 0, 0, Direction::Down)])
            .unwrap_err();
        assert_eq!(violation.rule(), Rule::Listed);
    }
}

#[test]
fn the_farthest_place_is_just_off_the_board() {
    let place = Place::new(
        Word::new("cat", "CAT", 1),
        usize::MAX,
        usize::MAX,
        Direction::Down,
    );
    assert_eq!(
        Layout::new(size("64"), [place]).unwrap_err().rule(),
        Rule::Reads
    );
}

#[test]
fn the_checker_agrees_with_the_oracle() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut legal = 0;
    for _ in 0..40_000 {
        let size = Size::new(rng.usize(2..5), rng.usize(2..5)).unwrap();
        let list = random_words(&mut rng, 5, 1..=3, "AB");
        let count = rng.usize(2..5);
        let place = |_| {
            let direction = if rng.bool() {
                Direction::Across
            } else {
                Direction::Down
            };
            Place::new(
                list[rng.usize(..5)].clone(),
                rng.usize(..2),
                rng.usize(..3),
                direction,
            )
        };
        let places: Vec<Place> = (0..count).map(place).collect();
        let verdict = Layout::new(size, places.clone());
        assert_eq!(
            verdict.is_ok(),
            oracle::is_legal(size, &places),
            "{size} {places:?}"
        );
        legal += usize::from(verdict.is_ok());
    }
    assert!(legal > 200, "only {legal} layouts were legal");
}
