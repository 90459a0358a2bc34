//! Which board to pack next.
//!
//! The packer works in rounds, each cooling from hot to cold on one board. First it has room to
//! spare, and more after each failure, until all the words are on. From then on each round has a
//! smaller board than the best puzzle's, except for a few that add crossings to that puzzle.
//! It also starts the fitters and the prover.

use std::sync::Arc;

use super::draft::Run;
use super::fitter::Fitter;
use super::packer::Packer;
use super::prover::Prover;
use super::{Job, Merit, Puzzle, shape};
use crate::random::Rng;
use crate::search::{Slice, Solution, Step, Task};
use crate::skeleton::Size;

/// The temperatures at the start and the end of a round, in words of average length.
const HOT: f32 = 0.45;
const COLD: f32 = 0.2;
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
/// The levels of priority that the packer gives way by, once the fitters have the same aim.
const BESIDE_FITTERS: u32 = 3;
/// The most of the budget for which flawed puzzles are held back.
const HOLDING_SHARE: f64 = 0.25;
const HOLDING_SLICES: usize = 200;
/// The moves between two looks at the clock.
const MOVES_A_LOOK: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Words,
    Area,
    Crossings,
}

struct Round {
    aim: Aim,
    /// The best puzzle's merit when the round began.
    to_beat: Merit,
    steps: u64,
    spent: u64,
}

impl Round {
    fn temperature(&self) -> f32 {
        HOT + (COLD - HOT) * self.spent as f32 / self.steps as f32
    }
}

/// The task that runs a packer, round after round.
pub(super) struct Plan {
    job: Arc<Job>,
    packer: Packer,
    rng: Rng,
    round: Option<Round>,
    rounds: usize,
    slices: usize,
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
        let packer = Packer::new(&job.instance, rng.next_u64());
        let patience = packer.words() as u64 * FIRST_ROUND_STEPS;
        Self {
            job,
            packer,
            rng,
            round: None,
            rounds: 0,
            slices: 0,
            failures: 0,
            patience,
            has_company: false,
        }
    }

    /// The most words that the packer can hope to place.
    fn all_words(&self) -> usize {
        self.job.most_words.min(self.packer.words())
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

    fn begin_round(&mut self, slice: &mut Slice<'_, Puzzle>, best: &Puzzle) -> Round {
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
        self.packer
            .favour_long_words(aim != Aim::Words || !self.job.is_full(present));
        self.packer
            .favour_crossings(aim == Aim::Crossings && self.job.brief.size.is_some());
        self.packer.restart(size, &self.runs_of(best));
        let half_of_rest = slice.steps_left().map_or(u64::MAX, |left| left / 2);
        Round {
            aim,
            to_beat: best.score(),
            steps: self.patience.min(half_of_rest.max(FIRST_ROUND_STEPS)),
            spent: 0,
        }
    }

    /// The others need a puzzle to start from: the fitters take its words, and the prover would
    /// take any shape for one word more.
    fn call_company(&mut self, slice: &mut Slice<'_, Puzzle>) {
        self.has_company = true;
        self.job.referee.stop_holding(slice);
        Prover::spawn(&self.job, slice);
        for _ in 0..slice.threads() {
            slice.spawn(Fitter::new(Arc::clone(&self.job), self.rng.next_u64()));
        }
    }

    /// Whether `round` is over. One that ends without success makes the next longer.
    fn ends(&mut self, round: &Round, (words, area, _): Merit) -> bool {
        let is_won = match round.aim {
            Aim::Words => words >= self.all_words(),
            Aim::Area => (words, area) > (round.to_beat.0, round.to_beat.1),
            Aim::Crossings => false,
        };
        let is_lost = !is_won && round.spent >= round.steps;
        if is_lost && !self.job.referee.is_holding_more_words() {
            self.failures += usize::from(round.aim == Aim::Words && words == round.to_beat.0);
            self.patience = self.patience.saturating_add(self.patience / 3);
        }
        is_won || is_lost
    }

    /// The words of `puzzle` that the packer has.
    fn runs_of(&self, puzzle: &Puzzle) -> Vec<Run> {
        let spots = self.job.instance.spots(puzzle.layout().places());
        spots
            .into_iter()
            .map(|spot| Run::of(spot, self.job.len(spot.entry.into())))
            .filter(|run| self.packer.has(run.word))
            .collect()
    }

    /// The given board, or one that the letters fill less than half of, and larger after failures.
    fn roomy_board(&self) -> Size {
        let side = (2 * self.packer.letters()).isqrt().max(self.job.longest) + 1;
        let side = side + self.failures.min(GROWTH_FAILURES) * side / 3;
        self.job.brief.size.unwrap_or(Size::clamped(side, side))
    }

    /// Offers the packer's largest island if it is better than `best`.
    fn harvest(&mut self, slice: &mut Slice<'_, Puzzle>, best: &mut Merit) {
        let Some(island) = self.packer.largest_island(best.0) else {
            return;
        };
        let (merit, is_shapely) =
            self.job
                .judge(island.runs.len(), island.extent, island.crossings);
        // A long thin puzzle is a last resort for placing more words.
        let is_wanted = is_shapely || merit.0 > best.0 && self.failures > 0;
        if merit > *best && is_wanted {
            let spots: Vec<_> = island.runs.iter().map(|run| run.spot()).collect();
            if self.job.referee.submit(self.job.puzzle(&spots), 0, slice) {
                *best = merit;
            }
            slice.spend(spots.len() as u64 / 2);
        }
    }
}

impl Task<Puzzle> for Plan {
    fn run(&mut self, slice: &mut Slice<'_, Puzzle>) -> Step {
        self.slices += 1;
        if slice.progress() > Some(HOLDING_SHARE) || self.slices > HOLDING_SLICES {
            self.job.referee.stop_holding(slice);
        }
        let Some(puzzle) = slice.best() else {
            return Step::Done;
        };
        let mut best = puzzle.score();
        let mut round = match self.round.take() {
            Some(round) => round,
            None => self.begin_round(slice, &puzzle),
        };
        loop {
            for _ in 0..MOVES_A_LOOK {
                if self.packer.step(round.temperature()) {
                    self.harvest(slice, &mut best);
                }
            }
            let steps = self.packer.take_steps();
            round.spent += steps;
            let goes_on = slice.spend(steps);
            if self.ends(&round, best) {
                return Step::Again;
            }
            if !goes_on {
                self.round = Some(round);
                return Step::Again;
            }
        }
    }
}
