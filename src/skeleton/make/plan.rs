//! Which board to pack next.
//!
//! The annealer works in rounds, each cooling from hot to cold on one board. First it has room to
//! spare, and more after each failure, until all the words are on. From then on each round has a
//! smaller board than the best puzzle's, except for a few that add crossings to that puzzle.
//! A puzzle with several fills first gets some roomy rounds, to find one that has a single fill.
//! It also starts the fitters and the prover.

use std::sync::Arc;

use super::fitter::fitter;
use super::{Job, Puzzle, Rank, prover, shape};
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
/// After this part of the budget, a looser puzzle with one fill could not be tightened in time.
const ONE_FILL_UNTIL: f64 = 0.25;
/// The most steps that go to rounds that look for one.
const ONE_FILL_STEPS: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Words,
    OneFill,
    Area,
    Crossings,
}

/// Runs an annealer, round after round.
pub(super) struct Plan {
    job: Arc<Job>,
    annealer: Annealer,
    rng: Rng,
    rounds: usize,
    /// The steps left for rounds that aim at one fill.
    for_one_fill: u64,
    /// Rounds that aimed at more words and found none.
    failures: usize,
    /// The steps of the next round.
    patience: u64,
    /// Whether the other tasks have been started.
    has_company: bool,
    may_prove: bool,
}

impl Plan {
    pub(super) fn new(job: Arc<Job>, seed: u64, may_prove: bool) -> Self {
        let mut rng = Rng::new(seed);
        let annealer = Annealer::new(&job.instance, rng.next_u64());
        let patience = annealer.words() as u64 * FIRST_ROUND_STEPS;
        Self {
            job,
            annealer,
            rng,
            rounds: 0,
            for_one_fill: ONE_FILL_STEPS,
            failures: 0,
            patience,
            has_company: false,
            may_prove,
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
        } else if best.is_ambiguous() && self.for_one_fill > 0 && progress < Some(ONE_FILL_UNTIL) {
            Aim::OneFill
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
        if !self.has_company && self.rounds > 1 && !is_growing && aim != Aim::OneFill {
            self.call_company(slice);
        }
        slice.set_lower_priority(if self.has_company && aim != Aim::Crossings {
            BESIDE_FITTERS
        } else {
            0
        });
        let present = best.layout().size();
        let size = match aim {
            Aim::Words | Aim::OneFill => self.roomy_board(),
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
        if self.may_prove {
            prover::spawn(&self.job, slice);
        }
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
            let (to_beat, all_words) = (puzzle.score(), self.all_words());
            let mut harvest = Harvest {
                job: &self.job,
                slice,
                takes_looser: aim == Aim::OneFill,
                takes_misshapen: self.failures > 0,
                all_words,
                best: puzzle,
                rest: 0,
            };
            let mut is_won = |annealer: &mut Annealer| {
                let best = harvest.look(annealer);
                match aim {
                    Aim::Words => best.0 >= all_words,
                    Aim::OneFill | Aim::Area => (best.0, best.1) > (to_beat.0, to_beat.1),
                    Aim::Crossings => false,
                }
            };
            let is_won = self.annealer.cool(steps, &mut is_won, pace).await;
            if aim == Aim::OneFill {
                self.for_one_fill = self.for_one_fill.saturating_sub(steps);
            } else if !is_won {
                let is_stuck = aim == Aim::Words && harvest.best.score().0 == to_beat.0;
                self.failures += usize::from(is_stuck);
                self.patience = self.patience.saturating_add(self.patience / 3);
            }
        }
    }
}

/// Takes the puzzles of one round off the annealer's board.
struct Harvest<'a> {
    job: &'a Job,
    slice: &'a CurrentSlice<Puzzle>,
    /// Whether a looser layout is worth a look, since it may have one fill.
    takes_looser: bool,
    /// A long thin puzzle is a last resort for placing more words.
    takes_misshapen: bool,
    all_words: usize,
    best: Arc<Puzzle>,
    /// The moves to make before fills are counted again, so that counting cannot starve the search.
    rest: u64,
}

impl Harvest<'_> {
    /// Submits the largest island if it may be the best puzzle. Returns the rank of the best.
    fn look(&mut self, annealer: &mut Annealer) -> Rank {
        self.rest = self.rest.saturating_sub(1);
        let (job, best) = (self.job, self.best.score());
        let Some(island) = annealer.largest_island(best.0 as u64) else {
            return best;
        };
        let words = island.placements.len();
        let hope = job.hope(words, island.extent, island.crossings);
        let has_grown = words > best.0;
        let may_count = self.rest == 0 || has_grown && words >= self.all_words;
        let is_tighter = hope > self.best.rank_with_one_fill();
        let may_win = match may_count {
            true => is_tighter || self.takes_looser && hope > best,
            false => is_tighter && (has_grown || self.best.is_ambiguous()),
        };
        if !may_win || !(job.is_shapely(island.extent) || has_grown && self.takes_misshapen) {
            return best;
        }
        self.slice.with(|slice| {
            let verdict = job.submit(job.layout(&island.placements), 0, may_count, slice);
            slice.spend(words as u64 / 2);
            if let Some(best) = slice.best() {
                self.best = best;
            }
            if has_grown || !verdict.is_best || self.best.is_ambiguous() {
                self.rest += verdict.counting;
            }
        });
        self.best.score()
    }
}
