//! Skeleton: the rules, the searches, the process and the commands.

#[path = "../support/allocations.rs"]
mod allocations;
#[cfg(feature = "cli")]
mod commands;
mod demands;
mod fills;
mod heuristics;
mod lists;
mod make;
mod memory;
mod oracle;
mod process;
mod proofs;
mod rules;
#[cfg(feature = "serde")]
mod wire;

use klique::search::{Budget, Outcome, Report};
use klique::skeleton::{Direction, Layout, Place, Problem, Size, Word};

/// Far more than any proof here takes, so that a search that would never end fails instead.
fn ample() -> Budget {
    Budget::steps(20_000_000)
}

/// Words from text like `CAT:2 DOG`, each with its spelling as its id, and 1 point unless given.
fn words(list: &str) -> Vec<Word> {
    let word = |item: &str| {
        let (spelling, points) = item.split_once(':').unwrap_or((item, "1"));
        Word::new(spelling, spelling, points.parse().unwrap())
    };
    list.split_whitespace().map(word).collect()
}

fn size(text: &str) -> Size {
    text.parse().unwrap()
}

fn problem(board: &str, list: &str) -> Problem {
    Problem::new(size(board), words(list)).unwrap()
}

/// Places from text like `CAT 0 0 lr, COW 0 0 tb`.
fn places(problem: &Problem, text: &str) -> Vec<Place> {
    let place = |item: &str| {
        let [id, row, col, direction] = item.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("not a place: {item}");
        };
        let direction: Direction = direction.parse().unwrap();
        Place::new(
            problem.word(id).unwrap().clone(),
            row.parse().unwrap(),
            col.parse().unwrap(),
            direction,
        )
    };
    text.split(',').map(place).collect()
}

fn spellings(layout: &Layout) -> Vec<&str> {
    let mut spellings: Vec<&str> = layout
        .places()
        .iter()
        .map(|place| place.word().spelling())
        .collect();
    spellings.sort_unstable();
    spellings
}

async fn prove(problem: &Problem) -> Layout {
    match problem.solve(ample()).finish().await.into_outcome() {
        Outcome::Optimal(best) => best,
        other => panic!("no proof: {other:?}"),
    }
}

/// The best score, or `None` for a problem that has no solution.
fn proved_score(report: &Report<Layout>) -> Option<u64> {
    match report.outcome() {
        Outcome::Optimal(best) => Some(best.score()),
        Outcome::Impossible => None,
        other => panic!("no proof: {other:?}"),
    }
}

const CONTEST_WORDS: &str = "FIFTH:5 GENERATION:17 KLIC:13 SPEED:4 CONTEST:9 PROBLEM:4 SOLUTION:15 \
                             YOURS:3 WINNER:21 OR:1 LOSER:2";
const CONTEST_SAMPLE: &str = "KLIC 1 1 lr, WINNER 3 2 lr, SPEED 5 2 lr, FIFTH 7 1 lr, CONTEST 1 4 tb, \
                              YOURS 0 7 tb, OR 1 7 lr";

/// `count` distinct words of `lengths` over `alphabet`, worth 0 to 9 points.
fn random_words(
    rng: &mut fastrand::Rng,
    count: usize,
    lengths: std::ops::RangeInclusive<usize>,
    alphabet: &str,
) -> Vec<Word> {
    let letters: Vec<char> = alphabet.chars().collect();
    let mut spellings = std::collections::BTreeSet::new();
    while spellings.len() < count {
        let len = rng.usize(lengths.clone());
        spellings.insert(
            (0..len)
                .map(|_| letters[rng.usize(..letters.len())])
                .collect::<String>(),
        );
    }
    spellings
        .iter()
        .map(|spelling| Word::new(spelling, spelling, rng.u32(..10)))
        .collect()
}

/// Letters about as often as English has them.
const ENGLISH: &str = "EEEEETTTTAAAOOOIIINNNSSSRRRHHLLDDCUMFPGWYB";
