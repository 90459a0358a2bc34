//! The budget's memory, against a count of what the search's thread allocates.

use klique::search::{Budget, Pool};
use klique::skeleton::{Problem, Word};

use crate::allocations::peak_bytes;
use crate::size;

fn random_problem(board: &str, words: usize, lengths: std::ops::Range<usize>) -> Problem {
    const LETTERS: &[u8] = b"eeeeetttaaaooiinnsshrdlcumwfgypbvk";
    let mut rng = fastrand::Rng::with_seed(1);
    let mut spellings = std::collections::BTreeSet::<String>::new();
    while spellings.len() < words {
        let length = rng.usize(lengths.clone());
        let letters = (0..length).map(|_| char::from(LETTERS[rng.usize(..LETTERS.len())]));
        spellings.insert(letters.collect());
    }
    let words = spellings.iter().map(|word| Word::new(word, word, 1));
    Problem::new(size(board), words).unwrap()
}

#[test]
fn less_memory_makes_for_smaller_tables() {
    let problem = random_problem("8", 60, 3..8);
    let peak = |bytes| peak_bytes(Budget::steps(30_000).memory(bytes), |b| problem.solve(b));
    let (least, unlimited) = (peak(0), peak(usize::MAX));
    assert!(least < unlimited, "{least} against {unlimited}");
}

#[test]
fn a_search_takes_only_the_threads_that_it_has_memory_for() {
    let (problem, pool) = (random_problem("8", 60, 3..8), Pool::new(8).unwrap());
    let result = |budget: Budget| {
        let report = problem.solve(budget.pool(&pool)).blocking_finish();
        (report.steps(), report.into_outcome())
    };
    // Only one thread gives the same result every time.
    let budget = Budget::steps(8000);
    assert_eq!(
        result(budget.clone().memory(40 << 20)),
        result(budget.threads(1))
    );
}
