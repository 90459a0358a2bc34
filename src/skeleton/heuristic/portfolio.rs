//! The tasks: a quick constructor, then an improver for each thread.
//!
//! An improver works in rounds. A round is a sweep of the whole board, then a spell of rebuilding
//! parts of the best layout. One wide sweep beats many narrow ones, so rounds grow fast, and under
//! a deadline the last one takes all the time that is left.

use std::sync::Arc;

use super::builder::Builder;
use super::model::Model;
use crate::search::{Slice, Step, Task};
use crate::skeleton::Layout;
use crate::skeleton::instance::Instance;
use crate::vector::Instructions;

/// The width of the constructor's beam, and of a sweep that has run out of time.
const NARROWEST: usize = 4;
/// The steps of an improver's first sweep.
const FIRST_SWEEP: u64 = 1_500;
/// Each sweep gets this many times the steps of the one before.
const GROWTH: u64 = 8;
/// The part of a round that its sweep takes.
const SWEEP_SHARE: f32 = 0.87;
/// A caller's start layout is rebuilt first: for a third of the budget, or this many steps.
const START_SPELL: u64 = 1_000_000;
const REBUILDING_WIDTH: usize = 30;
/// Bounds the memory: the widths of all beams together, times the board's shorter side, on which
/// the number of a layout's anchors depends.
const TOTAL_BREADTH: usize = 1_000_000;
/// A wider beam would take too long between two looks at the clock.
const WIDEST: usize = 40_000;

/// A search of another kind, to run beside the improvers.
pub(super) struct Rival {
    pub(super) task: Box<dyn Task<Layout>>,
    /// How many levels of priority it starts above them.
    pub(super) head_start: u32,
}

/// The root task. It finds a first layout, then hands over to the improvers and to `exact`.
pub(super) struct Constructor {
    instance: Arc<Instance>,
    instructions: Instructions,
    exact: Option<Rival>,
    started: Option<(Arc<Model>, Builder)>,
}

impl Constructor {
    pub(super) fn new(
        instance: Arc<Instance>,
        instructions: Instructions,
        exact: Option<Rival>,
    ) -> Self {
        Self {
            instance,
            instructions,
            exact,
            started: None,
        }
    }
}

impl Task<Layout> for Constructor {
    fn run(&mut self, slice: &mut Slice<'_, Layout>) -> Step {
        let (model, builder) = self.started.get_or_insert_with(|| {
            let model = Arc::new(Model::new(Arc::clone(&self.instance)));
            let mut builder = Builder::new(Arc::clone(&model), self.instructions, slice.seed());
            builder.start_extending(NARROWEST);
            (model, builder)
        });
        while builder.advance(NARROWEST, slice) {
            if !slice.spend(builder.take_steps()) {
                // The search may end here, and some words are better than none.
                builder.offer(slice);
                return Step::Again;
            }
        }
        let mut levels = 0;
        if let Some(exact) = self.exact.take() {
            slice.spawn(exact.task);
            levels = exact.head_start;
        }
        let size = self.instance.size;
        let widest = TOTAL_BREADTH / slice.threads() / size.rows().min(size.cols());
        for thread in 1..=slice.threads() as u64 {
            slice.spawn_lower(
                levels,
                Improver {
                    builder: Builder::new(
                        Arc::clone(model),
                        self.instructions,
                        slice.seed().wrapping_add(thread),
                    ),
                    widest: widest.clamp(REBUILDING_WIDTH, WIDEST),
                    spent: 0,
                    next_sweep: FIRST_SWEEP,
                    job: Job::Idle,
                },
            );
        }
        Step::Done
    }
}

/// Times are those of [`Improver::now`].
#[derive(Clone, Copy)]
enum Job {
    Idle,
    Sweeping {
        began: u64,
        until: u64,
        tried_before: u64,
    },
    Rebuilding {
        until: u64,
    },
}

struct Improver {
    builder: Builder,
    widest: usize,
    spent: u64,
    /// The steps that the next sweep may take.
    next_sweep: u64,
    job: Job,
}

impl Improver {
    /// The time in steps. Under a budget it follows the budget, and so it also counts what other
    /// tasks take, and a machine that is faster or slower than a step a microsecond.
    fn now(&self, slice: &Slice<'_, Layout>) -> u64 {
        const END: u64 = 1 << 60;
        slice
            .steps_left()
            .map_or(self.spent, |left| END.saturating_sub(left).max(self.spent))
    }

    /// For a sweep, the width at which it will end on time.
    fn width(&self, now: u64) -> usize {
        /// Steadies the measured speed at first.
        const PRIOR_STEPS: u64 = 2_000;
        /// Allows for an error in the number of words left.
        const SPARE_LEVELS: f32 = 4.0;
        let Job::Sweeping {
            began,
            until,
            tried_before,
        } = self.job
        else {
            return REBUILDING_WIDTH;
        };
        let speed = (self.builder.layouts_tried() - tried_before + PRIOR_STEPS) as f32
            / (now.saturating_sub(began) + PRIOR_STEPS) as f32;
        let width =
            until.saturating_sub(now) as f32 * speed / (self.builder.words_left() + SPARE_LEVELS);
        (width as usize).clamp(NARROWEST, self.widest)
    }

    fn start_next_job(&mut self, now: u64, slice: &Slice<'_, Layout>) {
        let left = slice.steps_left().unwrap_or(u64::MAX);
        if matches!(self.job, Job::Idle) && self.builder.has_layout() {
            let until = now + (left / 3).min(START_SPELL);
            self.job = Job::Rebuilding { until };
        }
        if let Job::Sweeping { began, .. } = self.job {
            let took = now.saturating_sub(began);
            self.next_sweep = took.max(FIRST_SWEEP).saturating_mul(GROWTH);
            let spell = (took as f32 * (1.0 / SWEEP_SHARE - 1.0)) as u64;
            // A sweep much narrower than the last is unlikely to beat it.
            let until = if left < took { u64::MAX } else { now + spell };
            self.job = Job::Rebuilding { until };
        }
        if matches!(self.job, Job::Rebuilding { until } if now < until) {
            return self.builder.start_rebuilding(REBUILDING_WIDTH, slice);
        }
        let is_last = left / GROWTH < self.next_sweep;
        let steps = if is_last {
            (left as f32 * SWEEP_SHARE) as u64
        } else {
            self.next_sweep
        };
        self.job = Job::Sweeping {
            began: now,
            until: now.saturating_add(steps),
            tried_before: self.builder.layouts_tried(),
        };
        // First words are soon forgotten, so a few hundred are enough.
        self.builder
            .start_sweeping((steps as usize / 100).clamp(NARROWEST, 400));
    }
}

impl Task<Layout> for Improver {
    fn run(&mut self, slice: &mut Slice<'_, Layout>) -> Step {
        loop {
            let now = self.now(slice);
            if matches!(self.job, Job::Idle) || !self.builder.advance(self.width(now), slice) {
                self.start_next_job(now, slice);
            }
            let steps = self.builder.take_steps();
            self.spent += steps;
            if !slice.spend(steps) {
                return Step::Again;
            }
        }
    }
}
