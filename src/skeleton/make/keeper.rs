//! Bringing an earlier layout up to date with a changed list.
//!
//! The words that are still listed are pinned, and the search of `solve` adds the new ones. While
//! that leaves words out, more and more of the pins are let go. Then as many as can be are put back.

use std::sync::Arc;

use super::{Job, Puzzle, run_nested};
use crate::random::Rng;
use crate::search::{CurrentSlice, Pace};
use crate::skeleton::placement::{self, Placement};
use crate::skeleton::{Layout, Place, Problem, Size, keep};

/// The steps of one attempt, and those that it gets for each word that is not pinned.
const ATTEMPT_STEPS: u64 = 1_500;
const STEPS_A_FREE_WORD: u64 = 300;
/// Attempts to place every word with just one pin let go, which often makes room enough.
const SINGLE_MOVES: usize = 16;
/// Further attempts, with ever fewer pins.
const LOOSENINGS: usize = 24;
/// Attempts on a smaller board, once the pins are settled.
const TIGHTENINGS: usize = 96;

pub(super) struct Keeper {
    job: Arc<Job>,
    rng: Rng,
}

impl Keeper {
    pub(super) fn new(job: Arc<Job>, seed: u64) -> Self {
        Self {
            job,
            rng: Rng::new(seed),
        }
    }

    pub(super) async fn run(&mut self, pace: &mut Pace, slice: &CurrentSlice<Puzzle>) {
        let job = Arc::clone(&self.job);
        let (mut best, mut best_pins) = (None, Vec::new());
        let mut homes = job.homes.clone();
        self.rng.shuffle(&mut homes);
        let singles = homes.len().min(SINGLE_MOVES);
        let margins = [job.longest + job.instance.entries.len().isqrt(); 4];
        let words = |layout: &Option<Layout>| layout.as_ref().map(|layout| layout.places().len());
        for round in 0..singles + LOOSENINGS {
            let pins = match round {
                0 => self.loosened(0),
                _ if round <= singles => {
                    keep::without_strays([&homes[..round - 1], &homes[round..]].concat())
                }
                _ => self.loosened(round - singles),
            };

            let found = self.attempt(&pins, margins, pace, slice).await;
            if words(&found) > words(&best) {
                (best, best_pins) = (found, pins);
            }
            if words(&best) >= Some(job.most_words) || is_late(slice) {
                break;
            }
        }
        for home in &homes {
            if best_pins.contains(home) || words(&best) < Some(job.most_words) || is_late(slice) {
                continue;
            }
            let pins = keep::without_strays([&best_pins[..], &[*home]].concat());
            let found = self.attempt(&pins, margins, pace, slice).await;
            if words(&found) >= words(&best) && pins.len() > best_pins.len() {
                (best, best_pins) = (found, pins);
            }
        }
        let Some(mut best) = best.filter(|best| best.places().len() > best_pins.len()) else {
            return;
        };
        let (_, pinned) = extent(&self.places(&best_pins));
        let spare = (best.size().rows() - pinned.rows()).max(best.size().cols() - pinned.cols());
        for tightening in 0..TIGHTENINGS {
            let [rows, cols] =
                [(); 2].map(|()| self.rng.below(spare * tightening / TIGHTENINGS + 2));
            let area = (pinned.rows() + rows) * (pinned.cols() + cols);
            if job.brief.size.is_some() || area >= best.size().area() || is_late(slice) {
                continue;
            }
            let (above, left) = (self.rng.below(rows + 1), self.rng.below(cols + 1));
            let margins = [above, rows - above, left, cols - left];
            let found = self.attempt(&best_pins, margins, pace, slice).await;
            best = (found.filter(|it| it.places().len() >= best.places().len())).unwrap_or(best);
        }
    }

    /// All the earlier words at first. Then some are let go, and every other time so are those that
    /// are no longer joined to the most.
    fn loosened(&mut self, looseness: usize) -> Vec<Placement> {
        let mut pins = self.job.homes.clone();
        self.rng.shuffle(&mut pins);
        let let_go = (looseness / 2).max(pins.len() * looseness.pow(3) / LOOSENINGS.pow(3));
        pins.truncate(pins.len().saturating_sub(let_go));
        match looseness % 2 {
            0 => keep::without_strays(pins),
            _ => keep::largest_part(pins),
        }
    }

    fn places(&self, pins: &[Placement]) -> Vec<Place> {
        pins.iter()
            .map(|pin| self.job.instance.place(*pin))
            .collect()
    }

    /// Searches a board with `margins` above, below, left and right of the pins, or the given board.
    async fn attempt(
        &mut self,
        pins: &[Placement],
        margins: [usize; 4],
        pace: &mut Pace,
        slice: &CurrentSlice<Puzzle>,
    ) -> Option<Layout> {
        let problem = self.problem(&self.places(pins), margins)?;
        let free = (problem.words().len() - problem.pins().len()) as u64;
        let steps = ATTEMPT_STEPS + STEPS_A_FREE_WORD * free;
        let steps = steps.min(
            slice
                .with(|slice| slice.steps_left())
                .map_or(u64::MAX, |left| left / 4),
        );
        let pinned = problem
            .clone()
            .start_from(problem.pins().to_vec())
            .unwrap_or(problem);
        let budget = slice.with(|slice| slice.nested_budget(steps, self.rng.next_u64()));
        let mut found = None;
        let improved = |layout: &Layout| found = Some(layout.clone());
        run_nested(&pinned, pinned.island(), budget, pace, improved).await;
        let (layout, kept) = (self.job.frame_rescored(&found?), pinned.pins().len());
        slice.with(|slice| self.job.submit(layout.clone(), kept, true, slice));
        Some(layout)
    }

    fn problem(
        &mut self,
        pins: &[Place],
        [above, below, left, right]: [usize; 4],
    ) -> Option<Problem> {
        let (corner, pinned) = extent(pins);
        let wished = Size::clamped(pinned.rows() + above + below, pinned.cols() + left + right);
        let size = self.job.brief.size.unwrap_or(wished);
        let mut offset = |has: usize, room: usize, before: usize, after: usize| {
            let spare = room as isize - has as isize;
            match self.job.brief.size {
                Some(_) => self.rng.below(spare.unsigned_abs() + 1) as isize * spare.signum(),
                None => spare * before as isize / (before + after).max(1) as isize,
            }
        };
        let down = offset(pinned.rows(), size.rows(), above, below);
        let across = offset(pinned.cols(), size.cols(), left, right);
        let moved = |pin: &Place| {
            let row = (pin.row() - corner.0).checked_add_signed(down)?;
            let col = (pin.col() - corner.1).checked_add_signed(across)?;
            Some(Place::new(pin.word().clone(), row, col, pin.direction()))
                .filter(|pin| pin.is_within(size))
        };
        let pin = |problem: Problem, pin: Place| {
            problem.pin(pin.word().id(), pin.row(), pin.col(), pin.direction())
        };
        pins.iter()
            .filter_map(moved)
            .try_fold(self.job.counting_words(size)?, pin)
            .ok()
    }
}

fn extent(places: &[Place]) -> ((usize, usize), Size) {
    placement::extent(places.iter().map(|place| (place.start(), place.end())))
}

/// Whether it is time to leave the rest of the budget to a fresh search.
fn is_late(slice: &CurrentSlice<Puzzle>) -> bool {
    slice.with(|slice| slice.progress()) > Some(0.5)
}
