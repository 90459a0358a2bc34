//! Fitting the words on one board after another with the search of `solve`.
//!
//! That search starts afresh on each board and forms blocks, so it packs tighter than the packer
//! does, but it takes longer to get going.

use std::sync::Arc;

use super::{Job, Puzzle, rescored, shape};
use crate::random::Rng;
use crate::search::{Divisible, Nested, Slice, Step, Task};
use crate::skeleton::{Layout, Problem};

/// The steps of the first attempt, for each word. A failure doubles them.
const FIRST_STEPS: u64 = 600;
/// The part of the area that the first attempt takes off. A failure halves it.
const FIRST_CUT: f32 = 0.08;

pub(super) struct Fitter {
    job: Arc<Job>,
    rng: Rng,
    attempt: Option<Nested<Layout>>,
    attempts: usize,
    /// The steps of the next attempt, for each word.
    patience: u64,
    cut: f32,
}

impl Fitter {
    pub(super) fn new(job: Arc<Job>, seed: u64) -> Self {
        Self {
            job,
            rng: Rng::new(seed),
            attempt: None,
            attempts: 0,
            patience: FIRST_STEPS,
            cut: FIRST_CUT,
        }
    }

    /// More words if the board is what limits them, and otherwise the words of `best` on a smaller
    /// board. `None` if neither can be had.
    fn next_problem(&mut self, best: &Layout) -> Option<Problem> {
        let job = &self.job;
        if job.is_full(best.size()) && best.places().len() < job.most_words {
            // Scoring by length places fewer words, unless it places them all.
            let by_length =
                self.attempts.is_multiple_of(2) && best.places().len() * 10 >= job.most_words * 9;
            let words = job
                .instance
                .entries
                .iter()
                .map(|entry| rescored(&entry.word, by_length));
            return Problem::new(job.instance.size, words).ok();
        }
        if job.brief.size.is_some() {
            return None;
        }
        let smaller = |cut| shape::smaller(best.size(), cut, job.longest, &mut self.rng);
        let board = [self.cut, 0.0].into_iter().find_map(smaller)?;
        Problem::new(
            board,
            best.places()
                .iter()
                .map(|place| rescored(place.word(), true)),
        )
        .ok()
    }

    /// Offers `layout` with the brief's own words, and says whether it was the best so far.
    fn offer(&self, layout: &Layout, slice: &mut Slice<'_, Puzzle>) -> bool {
        let puzzle = self.job.frame_rescored(layout);
        self.job.is_shapely(puzzle.layout().size()) && self.job.referee.submit(puzzle, 0, slice)
    }
}

impl Task<Puzzle> for Fitter {
    fn run(&mut self, slice: &mut Slice<'_, Puzzle>) -> Step {
        let Some(attempt) = &mut self.attempt else {
            self.attempts += 1;
            let best = slice.best();
            let Some(problem) = best.and_then(|best| self.next_problem(best.layout())) else {
                return Step::Done;
            };
            let words = problem.words().len() as u64;
            let half_of_rest = slice.steps_left().map_or(u64::MAX, |left| left / 2);
            let steps = self
                .patience
                .saturating_mul(words)
                .min(half_of_rest.max(FIRST_STEPS));
            self.attempt = Some(Nested::start(steps, self.rng.next_u64(), problem.island()));
            slice.spend(words);
            return Step::Again;
        };
        if let Some(steps) = attempt.run_slice() {
            slice.spend(steps);
            return Step::Again;
        }
        let found = self.attempt.take().and_then(|attempt| attempt.best());
        if !found.is_some_and(|layout| self.offer(&layout, slice)) {
            self.cut /= 2.0;
            self.patience = self.patience.saturating_mul(2);
        }
        Step::Again
    }
}
