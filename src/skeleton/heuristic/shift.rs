//! What a task's strategies share: its clock, its limits, and its way to offer a layout.

use super::model::{Draft, Model};
use crate::random::Rng;
use crate::search::{CurrentSlice, Pace};
use crate::skeleton::demands::Worth;
use crate::skeleton::instance::Instance;
use crate::skeleton::{Layout, memory};
use crate::vector::Instructions;

/// The width of a first sweep, and of one that has run out of time.
pub(super) const NARROWEST: usize = 4;
/// Bounds the memory: the widths of all beams together, times the board's shorter side, on which
/// the number of a layout's anchors depends.
const TOTAL_BREADTH: usize = 3_000_000;
/// A wider beam would take too long between two looks at the clock.
const WIDEST: usize = 150_000;
/// However little memory there is.
const LEAST_WIDEST: usize = 30;

pub(super) struct Shift {
    pub(super) pace: Pace,
    pub(super) slice: CurrentSlice<Layout>,
    pub(super) instructions: Instructions,
    pub(super) rng: Rng,
    /// The most layouts that a beam may hold.
    pub(super) widest: usize,
    /// The steps of this task so far.
    pub(super) spent: u64,
}

impl Shift {
    pub(super) fn new(
        instance: &Instance,
        instructions: Instructions,
        pace: Pace,
        slice: CurrentSlice<Layout>,
    ) -> Self {
        let (seed, threads, bytes) =
            slice.with(|slice| (slice.seed(), slice.threads(), slice.memory()));
        let widest = TOTAL_BREADTH / threads / instance.size.rows().min(instance.size.cols());
        let widest = widest.min(memory::widest_beam(instance, bytes));
        Self {
            pace,
            slice,
            instructions,
            rng: Rng::new(seed),
            widest: widest.clamp(LEAST_WIDEST, WIDEST),
            spent: 0,
        }
    }

    pub(super) async fn spend(&mut self, steps: u64) {
        self.spent += steps;
        self.pace.spend(steps as f64).await;
    }

    pub(super) fn left(&self) -> u64 {
        let left = self.slice.with(|slice| slice.steps_left());
        left.unwrap_or(u64::MAX)
    }

    /// The time in steps. Under a budget it follows the budget, and so it also counts what other
    /// tasks take, and a machine that is faster or slower than a step a microsecond.
    pub(super) fn now(&self) -> u64 {
        const END: u64 = 1 << 60;
        END.saturating_sub(self.left()).max(self.spent)
    }

    /// Whether a layout of this worth is a solution, and the best so far.
    pub(super) fn would_gain(&self, model: &Model, worth: Worth) -> bool {
        let points = self.slice.best_score().map_or(0, |best| best + 1);
        worth >= model.instance.demands.floor(points)
    }

    /// Offers `draft` if it passes the checker, and says whether it did.
    pub(super) fn offer(&self, model: &Model, draft: &Draft) -> bool {
        if draft.placements.is_empty() {
            return true;
        }
        let layout = model.instance.layout(draft.placements.iter().copied());
        layout.map(|layout| self.slice.offer(layout)).is_ok()
    }
}

/// How many layouts a beam keeps on each level.
pub(super) enum Width {
    Fixed(usize),
    /// As many as make it end after `steps`, by its speed since it `began` with so many `tried`.
    Timed {
        steps: u64,
        began: u64,
        tried: u64,
    },
}

impl Width {
    pub(super) fn for_steps(steps: u64, tried: u64, shift: &Shift) -> Self {
        let began = shift.now();
        Self::Timed {
            steps,
            began,
            tried,
        }
    }

    /// Before anything is known of the number of levels.
    pub(super) fn at_first(&self, shift: &Shift) -> usize {
        const USUAL_LEVELS: f32 = 50.0;
        match *self {
            Self::Fixed(width) => width,
            Self::Timed { tried, .. } => self.now(tried, USUAL_LEVELS, shift),
        }
    }

    pub(super) fn now(&self, tried_now: u64, levels_left: f32, shift: &Shift) -> usize {
        /// Steadies the measured speed at first.
        const PRIOR_STEPS: u64 = 2_000;
        /// Allows for an error in the number of levels left.
        const SPARE_LEVELS: f32 = 4.0;
        match *self {
            Self::Fixed(width) => width,
            Self::Timed {
                steps,
                began,
                tried,
            } => {
                let took = shift.now().saturating_sub(began);
                let speed = (tried_now - tried + PRIOR_STEPS) as f32 / (took + PRIOR_STEPS) as f32;
                let layouts = steps.saturating_sub(took) as f32 * speed;
                ((layouts / (levels_left + SPARE_LEVELS)) as usize).clamp(NARROWEST, shift.widest)
            }
        }
    }
}
