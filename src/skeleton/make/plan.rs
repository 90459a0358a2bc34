//! Which board to pack next.
//!
//! The annealer works in rounds, each cooling from hot to cold on one board. First it has room to
//! spare, and more after each failure, until all the words are on. From then on each round has a
//! smaller board than the best puzzle's, except for a few that add crossings to that puzzle.
//! It also starts the fitters and the prover.

use std::sync::Arc;

use super::fitter::fitter;
use super::{Job, Merit, Puzzle, prover, shape};
use crate::random::Rng;
use crate::search::{CurrentSlice, Pace, Slice, Solution};
use crate::skeleton::Size;
use crate::skeleton::heuristic::Annealer;

/// The steps of the first round, for each word. Each round that fails makes the next a third longer.
const FIRST_ROUND_STEPS: u64 = 200;
/// Rounds that place no more words, after which the rest are taken not to fit.
const GROWTH_FAILURES: usize = 3;
/// The last part of the budget goes to crossings.
const POLISH_FROM: f64 = 0.93;
/// With no end to the budget, one round in this many does.
const POLISH_EVERY: usize = 7;
/// One round in this many tries again for words that were taken not to fit.
const RETRY_EVERY: usize = 4;
/// The levels of priority that the annealer gives way by, once the fitters have the same aim.
const BESIDE_FITTERS: u32 = 3;
/// The most of the budget for which flawed puzzles are held back.
const HOLDING_SHARE: f64 = 0.25;
/// The most steps for which they are.
const HOLDING_STEPS: u64 = 200_000;
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Words,
    Area,
    Crossings,
}

/// Runs an annealer, round after round.
pub(super) struct Plan {
    job: Arc<Job>,
    annealer: Annealer,
    rng: Rng,
    rounds: usize,
    spent: u64,
    /// Rounds that aimed at more words and found none.
    failures: usize,
    /// The steps of the next round.
    patience: u64,
    /// Whether the other tasks have been started.
    has_company: bool,
}

impl Plan {
    pub(super) fn new(job: Arc<Job>, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let annealer = Annealer::new(&job.instance, rng.next_u64());
        let patience = annealer.words() as u64 * FIRST_ROUND_STEPS;
        Self {
            job,
            annealer,
            rng,
            rounds: 0,
            spent: 0,
            failures: 0,
            patience,
            has_company: false,
        }
    }

    /// The most words that the annealer can hope to place.
    fn all_words(&self) -> usize {
        self.job.most_words.min(self.annealer.words())
    }

    fn aim(&self, best: &Puzzle, progress: Option<f64>) -> Aim {
        let may_gain_words = best.score().0 < self.all_words()
            && (self.job.is_full(best.layout().size())
                || self.failures < GROWTH_FAILURES
                || self.rounds.is_multiple_of(RETRY_EVERY));
        let is_time_to_polish = match progress {
            Some(progress) => progress >= POLISH_FROM,
            None => self.rounds.is_multiple_of(POLISH_EVERY),
        };
        if may_gain_words {
            Aim::Words
        } else if is_time_to_polish || self.job.brief.size.is_some() {
            Aim::Crossings
        } else {
            Aim::Area
        }
    }

    fn begin_round(&mut self, slice: &mut Slice<'_, Puzzle>, best: &Puzzle) -> (Aim, u64) {
        self.rounds += 1;
        let aim = self.aim(best, slice.progress());
        let is_growing =
            aim == Aim::Words && self.failures == 0 && !self.job.is_full(best.layout().size());
        if !self.has_company && self.rounds > 1 && !is_growing {
            self.call_company(slice);
        }
        slice.set_lower_priority(if self.has_company && aim != Aim::Crossings {
            BESIDE_FITTERS
        } else {
            0
        });
        let present = best.layout().size();
        let size = match aim {
            Aim::Words => self.roomy_board(),
            Aim::Area => {
                shape::smaller(present, 0.0, self.job.longest, &mut self.rng).unwrap_or(present)
            }
            Aim::Crossings => present,
        };
        self.annealer
            .favour_long_words(aim != Aim::Words || !self.job.is_full(present));
        self.annealer
            .favour_crossings(aim == Aim::Crossings && self.job.brief.size.is_some());
        self.annealer
            .restart(size, &self.job.instance.placements(best.layout().places()));
        let half_of_rest = slice.steps_left().map_or(u64::MAX, |left| left / 2);
        (aim, self.patience.min(half_of_rest.max(FIRST_ROUND_STEPS)))
    }

    /// The others need a puzzle to start from: the fitters take its words, and the prover would
    /// take any shape for one word more.
    fn call_company(&mut self, slice: &mut Slice<'_, Puzzle>) {
        self.has_company = true;
        self.job.referee.stop_holding(slice);
        prover::spawn(&self.job, slice);
        for _ in 0..slice.threads() {
            slice.spawn(fitter(Arc::clone(&self.job), self.rng.next_u64()));
        }
    }

    /// The given board, or one that the letters fill less than half of, and larger after failures.
    fn roomy_board(&self) -> Size {
        let side = (2 * self.annealer.letters()).isqrt().max(self.job.longest) + 1;
        let side = side + self.failures.min(GROWTH_FAILURES) * side / 3;
        self.job.brief.size.unwrap_or(Size::clamped(side, side))
    }

    pub(super) async fn run(mut self, pace: &mut Pace, slice: &CurrentSlice<Puzzle>) {
        while let Some(puzzle) = slice.with(|slice| slice.best()) {
            let (aim, steps) = slice.with(|slice| self.begin_round(slice, &puzzle));
            let (to_beat, mut best) = (puzzle.score(), puzzle.score());
            let (job, all_words, has_failed) = (&*self.job, self.all_words(), self.failures > 0);
            let mut harvest = |annealer: &mut Annealer| {
                best = harvest(job, annealer, has_failed, best, slice);
                match aim {
                    Aim::Words => best.0 >= all_words,
                    Aim::Area => (best.0, best.1) > (to_beat.0, to_beat.1),
                    Aim::Crossings => false,
                }
            };
            let is_won = self.annealer.cool(steps, &mut harvest, pace).await;
            self.spent += steps;
            let is_early = !job.brief.unclued.is_empty() && self.spent < HOLDING_STEPS / 20;
            if !is_won && !is_early && !job.referee.is_holding_more_words() {
                self.failures += usize::from(aim == Aim::Words && best.0 == to_beat.0);
                self.patience = self.patience.saturating_add(self.patience / 3);
            }
            slice.with(|slice| {
                if slice.progress() > Some(HOLDING_SHARE) || self.spent > HOLDING_STEPS {
                    job.referee.stop_holding(slice);
                }
            });
        }
    }
}

/// Submits the largest island if it is better than `best`, and returns the better of the two.
fn harvest(
    job: &Job,
    annealer: &mut Annealer,
    has_failed: bool,
    best: Merit,
    slice: &CurrentSlice<Puzzle>,
) -> Merit {
    let Some(island) = annealer.largest_island(best.0 as u64) else {
        return best;
    };
    let (merit, is_shapely) = job.judge(island.placements.len(), island.extent, island.crossings);
    // A long thin puzzle is a last resort for placing more words.
    if merit <= best || !(is_shapely || merit.0 > best.0 && has_failed) {
        return best;
    }
    slice.with(|slice| {
        job.referee.submit(job.puzzle(&island.placements), 0, slice);
        slice.spend(island.placements.len() as u64 / 2);
        slice.best_score().unwrap_or(best)
    })
}
