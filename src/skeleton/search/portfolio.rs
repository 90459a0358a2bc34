//! The tasks: a quick constructor, then an improver for each thread.

use std::sync::Arc;

use super::builder::Builder;
use super::model::Model;
use super::simd::Simd;
use crate::search::{Slice, Step, Task};
use crate::skeleton::Layout;
use crate::skeleton::instance::Instance;

const FIRST_WIDTH: usize = 4;
const FIRST_ROUND: u64 = 2_000;
const GROWTH: u64 = 6;
const WIDEST: usize = 30_000;
const REBUILD_WIDTH: usize = 30;

/// The root task. It finds a first layout, then hands over to the improvers and to `exact`.
pub(super) struct Constructor {
    instance: Arc<Instance>,
    simd: Simd,
    exact: Option<Box<dyn Task<Layout>>>,
    started: Option<(Arc<Model>, Builder)>,
}

impl Constructor {
    pub(super) fn new(
        instance: Arc<Instance>,
        simd: Simd,
        exact: Option<Box<dyn Task<Layout>>>,
    ) -> Self {
        Self {
            instance,
            simd,
            exact,
            started: None,
        }
    }
}

impl Task<Layout> for Constructor {
    fn run(&mut self, slice: &mut Slice<'_, Layout>) -> Step {
        let (model, builder) = self.started.get_or_insert_with(|| {
            let model = Arc::new(Model::new(Arc::clone(&self.instance)));
            let mut builder = Builder::new(Arc::clone(&model), self.simd, slice.seed());
            builder.start_afresh(FIRST_WIDTH);
            (model, builder)
        });
        while builder.advance(FIRST_WIDTH, slice) {
            if !slice.spend(std::mem::take(&mut builder.steps)) {
                if slice.best_score().is_none() {
                    builder.offer(slice);
                }
                return Step::Again;
            }
        }
        if let Some(exact) = self.exact.take() {
            slice.spawn(exact);
        }
        for thread in 0..slice.threads() as u64 {
            let builder = Builder::new(
                Arc::clone(model),
                self.simd,
                slice.seed().wrapping_add(1 + thread),
            );
            slice.spawn(Improver {
                builder,
                spent: 0,
                round: FIRST_ROUND / GROWTH,
                job: Job::Idle,
                round_ends: 0,
            });
        }
        Step::Done
    }
}

#[derive(Clone, Copy)]
enum Job {
    Idle,
    Sweeping {
        ends: u64,
        began: u64,
        spent_before: u64,
    },
    Rebuilding,
}

struct Improver {
    builder: Builder,
    spent: u64,
    round: u64,
    round_ends: u64,
    job: Job,
}

impl Improver {
    fn now(&self, slice: &Slice<'_, Layout>) -> u64 {
        slice
            .steps_left()
            .map_or(self.spent, |left| u64::MAX / 2 - left.min(u64::MAX / 4))
    }

    fn width(&self, now: u64) -> usize {
        match self.job {
            Job::Sweeping {
                ends,
                began,
                spent_before,
            } => {
                let speed = (self.spent - spent_before + 2000) as f32 / (now - began + 2000) as f32;
                let width =
                    ends.saturating_sub(now) as f32 * speed / (self.builder.words_left() + 4.0);
                (width as usize).clamp(FIRST_WIDTH, WIDEST)
            }
            _ => REBUILD_WIDTH,
        }
    }

    fn start_job(&mut self, now: u64, slice: &Slice<'_, Layout>) {
        if now < self.round_ends {
            self.job = Job::Rebuilding;
            return self.builder.start_rebuilding(REBUILD_WIDTH, slice);
        }
        self.round = (self.round * GROWTH).min(4_000_000);
        if let Some(left) = slice
            .steps_left()
            .filter(|&left| left < self.round * GROWTH)
        {
            self.round = left.max(1);
        }
        self.round_ends = now + self.round;
        self.job = Job::Sweeping {
            ends: now + self.round * 3 / 4,
            began: now,
            spent_before: self.spent,
        };
        self.builder.start_afresh(400);
    }
}

impl Task<Layout> for Improver {
    fn run(&mut self, slice: &mut Slice<'_, Layout>) -> Step {
        loop {
            let now = self.now(slice);
            if matches!(self.job, Job::Idle) {
                self.start_job(now, slice);
            } else if !self.builder.advance(self.width(now), slice) {
                self.job = Job::Idle;
            }
            let steps = std::mem::take(&mut self.builder.steps);
            self.spent += steps;
            if !slice.spend(steps) {
                return Step::Again;
            }
        }
    }
}
