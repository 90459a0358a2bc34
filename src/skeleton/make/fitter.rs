//! Fitting the words on one board after another with the search of `solve`.
//!
//! The first boards have room to spare. Then, while words are missing, a fitter searches the largest
//! board for them, and otherwise ever smaller ones. The end of the budget goes to crossings.

use std::sync::Arc;

use super::{Job, Puzzle, prover, rescored, run_nested, shape};
use crate::random::Rng;
use crate::search::{self, CurrentSlice, Pace, Step, Task};
use crate::skeleton::{Layout, Place, Problem, Size, heuristic};

/// The steps of the first attempt, for each word. A failure doubles them.
const FIRST_STEPS: u64 = 600;
/// The roomy boards that are tried for every word, each a third longer than the first.
const ROOMY_BOARDS: usize = 4;
/// The most steps that go to roomy boards for a puzzle with one fill.
const ONE_FILL_STEPS: u64 = 100_000;
/// After this part of the budget, a looser puzzle with one fill could not be tightened in time.
const ONE_FILL_UNTIL: f64 = 0.25;
/// The part of the area that the first attempt takes off. A failure halves it.
const FIRST_CUT: f32 = 0.08;
/// While words are missing, they get this many steps for each that goes to a smaller board.
const WORDS_TO_AREA: u64 = 8;
/// From this part of the budget on, the missing words are taken not to fit.
const SETTLED_FROM: f64 = 0.8;
/// And from this part on, the board is taken to be the smallest.
const POLISH_FROM: f64 = 0.93;
/// The fills of a puzzle with more words than this are not counted while it is still growing.
const QUICKLY_COUNTED: usize = 60;

/// Makes a first puzzle, and then goes on as a fitter on each thread.
pub(super) async fn begin(job: Arc<Job>, may_prove: bool, pace: Pace, slice: CurrentSlice<Puzzle>) {
    let mut first = Fitter::new(Arc::clone(&job), pace, slice);
    first.try_roomy_boards().await;
    first.slice.with(|slice| {
        for _ in 1..slice.threads() {
            let job = Arc::clone(&job);
            slice.spawn(search::paced("puzzle fitter", async move |pace, slice| {
                Fitter::new(job, pace, slice).run(false).await;
                Step::Done
            }));
        }
    });
    first.takes_misshapen = true;
    first.run(may_prove).await;
}

struct Fitter {
    job: Arc<Job>,
    rng: Rng,
    pace: Pace,
    slice: CurrentSlice<Puzzle>,
    /// A long thin puzzle is a last resort for placing more words.
    takes_misshapen: bool,
    spent: u64,
}

impl Fitter {
    fn new(job: Arc<Job>, pace: Pace, slice: CurrentSlice<Puzzle>) -> Self {
        Self {
            job,
            rng: Rng::new(slice.with(|slice| slice.seed())),
            pace,
            slice,
            takes_misshapen: true,
            spent: 0,
        }
    }

    fn best(&self) -> Option<Arc<Puzzle>> {
        self.slice.with(|slice| slice.best())
    }

    fn is_past(&self, part_of_budget: f64) -> bool {
        self.slice.with(|slice| slice.progress()) >= Some(part_of_budget)
    }

    /// Searches the given board, or ones that the letters fill less than half of.
    async fn try_roomy_boards(&mut self) -> Option<()> {
        let job = Arc::clone(&self.job);
        let side = (2 * job.instance.letters()).isqrt().max(job.longest) + 1;
        for failures in 0..ROOMY_BOARDS {
            let side = side + failures * side / 3;
            let board = job.brief.size.unwrap_or(Size::clamped(side, side));
            let problem = job.counting_words(board)?;
            self.takes_misshapen = failures > 0;
            self.attempt(&problem, problem.island(), FIRST_STEPS).await;
            if self.best()?.layout().places().len() >= job.most_words {
                let until = self.spent + ONE_FILL_STEPS;
                while self.best()?.is_ambiguous()
                    && self.spent < until
                    && !self.is_past(ONE_FILL_UNTIL)
                {
                    self.attempt(&problem, problem.island(), FIRST_STEPS).await;
                }
                break;
            }
            if job.is_full(board) {
                break;
            }
        }
        Some(())
    }

    async fn run(&mut self, mut may_prove: bool) -> Option<()> {
        let (mut for_words, mut for_area, mut cut) = (4 * FIRST_STEPS, FIRST_STEPS, FIRST_CUT);
        let (mut for_crossings, mut last_score) = (FIRST_STEPS / 4, None);
        loop {
            let best = self.best()?.layout().clone();
            // The prover has least to do once the quick gains are over.
            if self.slice.best_score() == last_score && std::mem::take(&mut may_prove) {
                self.slice.with(|slice| prover::spawn(&self.job, slice));
            }
            last_score = self.slice.best_score();
            let is_short = best.places().len() < self.job.most_words;
            let may_shrink = !(is_short && self.job.is_full(best.size()))
                && self.job.brief.size.is_none()
                && !self.is_past(POLISH_FROM);
            let is_due = for_words <= WORDS_TO_AREA * for_area && !self.is_past(SETTLED_FROM);
            let smaller = |cut| shape::smaller(best.size(), cut, self.job.longest, &mut self.rng);
            let board = [cut, 0.0].into_iter().find_map(smaller);
            let on = |board| {
                let words = best.places().iter().map(|place| place.word());
                Problem::new(board, words.map(|word| rescored(word, true))).ok()
            };
            match board.filter(|_| may_shrink && !(is_short && is_due)) {
                Some(board) => {
                    let problem = on(board)?;
                    if !self.attempt(&problem, problem.island(), for_area).await {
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
                None => {
                    let problem = on(best.size())?;
                    let task = Box::new(heuristic::interlocking(&problem));
                    self.attempt(&problem, task, for_crossings).await;
                    for_crossings = for_crossings.saturating_add(for_crossings / 2);
                }
            }
        }
    }

    /// Searches the largest board, starting with the best puzzle in its middle.
    async fn seek_words(&mut self, steps_a_word: u64) -> Option<()> {
        let (best, board) = (self.best()?, self.job.instance.size);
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
        self.attempt(&problem, problem.island(), steps_a_word).await;
        Some(())
    }

    /// Runs `task`, and says whether it found the best puzzle so far.
    async fn attempt(
        &mut self,
        problem: &Problem,
        task: Box<dyn Task<Layout>>,
        steps_a_word: u64,
    ) -> bool {
        let placed = self.slice.best_score().map_or(0, |best| best.0);
        let (job, slice, mut is_won) = (&self.job, &self.slice, false);
        let left = slice.with(|slice| slice.steps_left());
        let steps = steps_a_word.saturating_mul(problem.words().len() as u64);
        let steps = steps.min(left.map_or(u64::MAX, |left| (left / 4 * 3).max(FIRST_STEPS)));
        let submit = |found: &Layout| {
            let words = found.places().len();
            if words < placed {
                return;
            }
            let (layout, has_grown) = (job.frame_rescored(found), words > placed);
            let may_count = !has_grown || words <= QUICKLY_COUNTED || words >= job.most_words;
            is_won |= (job.is_shapely(layout.size()) || has_grown && self.takes_misshapen)
                && slice.with(|slice| job.submit(layout, 0, may_count, slice));
        };
        let budget = slice.with(|slice| slice.nested_budget(steps, self.rng.next_u64()));
        self.spent += run_nested(problem, task, budget, &mut self.pace, submit).await;
        is_won
    }
}
