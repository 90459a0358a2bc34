//! The Skeleton heuristics on their own, without the exact search to cover for them.

mod demands;
mod limits;
mod quality;

use std::ops::RangeInclusive;

use klique::search::{self, Budget, Divisible, Report, Task};
use klique::skeleton::{Layout, Problem, Size, Word};

use crate::ENGLISH;

/// `count` distinct words of random letters, with 1 to 9 points.
fn random_words(
    seed: u64,
    count: usize,
    lengths: RangeInclusive<usize>,
    letters: &str,
) -> Vec<Word> {
    let words = crate::random_words(&mut fastrand::Rng::with_seed(seed), count, lengths, letters);
    words
        .iter()
        .map(|old| word(old.spelling(), old.points().max(1)))
        .collect()
}

fn word(spelling: &str, points: u32) -> Word {
    Word::new(spelling, spelling, points)
}

fn problem(rows: usize, cols: usize, words: impl IntoIterator<Item = Word>) -> Problem {
    Problem::new(Size::new(rows, cols).unwrap(), words).unwrap()
}

async fn run(task: Box<dyn Task<Layout>>, steps: u64) -> Report<Layout> {
    search::start(Budget::steps(steps).threads(1), task)
        .finish()
        .await
}

/// The best layout that the heuristics find in `steps`.
async fn best(problem: &Problem, steps: u64) -> Layout {
    let report = run(problem.island(), steps).await;
    let layout = report
        .outcome()
        .best()
        .unwrap_or_else(|| panic!("no layout: {:?}", report.ending()));
    assert!(problem.accepts(layout));
    assert!(
        !matches!(report.ending(), search::Ending::Failed(_)),
        "{:?}",
        report.ending()
    );
    layout.clone()
}
