//! Fitting the words on one board after another with the search of `solve`.
//!
//! While words are missing it searches the largest board for them, and otherwise ever smaller ones.

use std::sync::Arc;

use super::{Job, Puzzle, rescored, run_island, shape};
use crate::random::Rng;
use crate::search::{self, CurrentSlice, Pace, Step, Task};
use crate::skeleton::{Layout, Place, Problem};

/// The steps of the first attempt, for each word. A failure doubles them.
const FIRST_STEPS: u64 = 600;
/// The part of the area that the first attempt takes off. A failure halves it.
const FIRST_CUT: f32 = 0.08;
/// While words are missing, they get this many steps for each that goes to a smaller board.
const WORDS_TO_AREA: u64 = 8;
/// From this part of the budget on, the missing words are taken not to fit.
const SETTLED_FROM: f64 = 0.8;
/// The fills of a puzzle with more words than this are not counted while it is still growing.
const QUICKLY_COUNTED: usize = 60;

pub(super) fn fitter(job: Arc<Job>, seed: u64) -> impl Task<Puzzle> {
    search::paced("puzzle fitter", async move |pace, slice| {
        let mut fitter = Fitter {
            job,
            rng: Rng::new(seed),
            pace,
            slice,
        };
        fitter.run().await;
        Step::Done
    })
}

struct Fitter {
    job: Arc<Job>,
    rng: Rng,
    pace: Pace,
    slice: CurrentSlice<Puzzle>,
}

impl Fitter {
    async fn run(&mut self) -> Option<()> {
        let (mut for_words, mut for_area, mut cut) = (4 * FIRST_STEPS, FIRST_STEPS, FIRST_CUT);
        loop {
            let (best, progress) = self.slice.with(|slice| (slice.best(), slice.progress()));
            let best = best?.layout().clone();
            let is_short = best.places().len() < self.job.most_words;
            let may_shrink =
                !(is_short && self.job.is_full(best.size())) && self.job.brief.size.is_none();
            let is_due = for_words <= WORDS_TO_AREA * for_area
                && progress.is_none_or(|used| used < SETTLED_FROM);
            let smaller = |cut| shape::smaller(best.size(), cut, self.job.longest, &mut self.rng);
            let board = [cut, 0.0].into_iter().find_map(smaller);
            match board.filter(|_| may_shrink && !(is_short && is_due)) {
                Some(board) => {
                    let words = best
                        .places()
                        .iter()
                        .map(|place| rescored(place.word(), true));
                    let problem = Problem::new(board, words).ok()?;
                    if !self.attempt(&problem, for_area, &best).await {
                        cut /= 2.0;
                        for_area = for_area.saturating_mul(2).min(u64::MAX / WORDS_TO_AREA);
                    } else if is_short {
                        // The words have moved, so there may now be room for one that was left out.
                        self.seek_words(FIRST_STEPS / 10).await?;
                    }
                }
                None if is_short => {
                    // With nothing else to do, one long search beats several that each start afresh.
                    self.seek_words(for_words).await?;
                    for_words = for_words.saturating_mul(if may_shrink { 2 } else { 16 });
                }
                None => return Some(()),
            }
        }
    }

    /// Searches the largest board, starting with the best puzzle in its middle.
    async fn seek_words(&mut self, steps_a_word: u64) -> Option<()> {
        let (best, board) = (
            self.slice.with(|slice| slice.best())?,
            self.job.instance.size,
        );
        let size = best.layout().size();
        let (down, across) = (
            (board.rows() - size.rows()) / 2,
            (board.cols() - size.cols()) / 2,
        );
        let centred = |place: &Place| {
            Place::new(
                rescored(place.word(), false),
                place.row() + down,
                place.col() + across,
                place.direction(),
            )
        };
        let mut problem = self.job.counting_words(board)?;
        if !self.job.is_full(size) {
            problem = problem
                .start_from(best.layout().places().iter().map(centred))
                .ok()?;
        }
        self.attempt(&problem, steps_a_word, best.layout()).await;
        Some(())
    }

    /// Says whether it found the best puzzle so far. A long thin one needs more words than `best`.
    async fn attempt(&mut self, problem: &Problem, steps_a_word: u64, best: &Layout) -> bool {
        let (job, slice, mut is_won) = (&self.job, &self.slice, false);
        let left = slice.with(|slice| slice.steps_left());
        let steps = steps_a_word.saturating_mul(problem.words().len() as u64);
        let steps = steps.min(left.map_or(u64::MAX, |left| (left / 4 * 3).max(FIRST_STEPS)));
        let submit = |found: &Layout| {
            let words = found.places().len();
            if words < best.places().len() {
                return;
            }
            let (layout, has_grown) = (job.frame_rescored(found), words > best.places().len());
            let hope = job.hope(words, layout.size(), layout.crossings());
            let may_count = !has_grown || words <= QUICKLY_COUNTED || words >= job.most_words;
            is_won |= (has_grown || job.is_shapely(layout.size()))
                && slice.with(|slice| {
                    Some(hope) > slice.best().map(|best| best.rank_with_one_fill())
                        && job.submit(layout, 0, may_count, slice).is_best
                });
        };
        let budget = slice.with(|slice| slice.nested_budget(steps, self.rng.next_u64()));
        run_island(problem, budget, &mut self.pace, submit).await;
        is_won
    }
}
