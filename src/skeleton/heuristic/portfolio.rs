//! The tasks: a quick constructor, then an improver for each thread.
//!
//! An improver works in rounds, each longer than the one before. Where the board holds only a part
//! of the list, a round is one wide sweep and a spell of rebuilding. Where it holds nearly all, what
//! counts is the last few words, so rounds grow slowly, and add the annealer and two beams that
//! aim at every word.

use std::sync::Arc;

use super::annealer::Annealer;
use super::builder::{Builder, Manner};
use super::floating::FloatingSearch;
use super::model::Model;
use super::prices::Aim;
use crate::random::Rng;
use crate::search::{self, CurrentSlice, Pace, Step, Task};
use crate::skeleton::instance::Instance;
use crate::skeleton::{Layout, memory};
use crate::vector::Instructions;

/// The width of the constructor's beam, and of a sweep that has run out of time.
const NARROWEST: usize = 4;
/// The steps of an improver's first sweep.
const FIRST_SWEEP: u64 = 1_500;
/// Each sweep gets this many times the steps of the one before.
const GROWTH: u64 = 8;
/// The part of a round that its sweep takes.
const SWEEP_SHARE: f32 = 0.92;
/// A caller's start layout is rebuilt first: for a third of the budget, or this many steps.
const START_SPELL: u64 = 1_000_000;
const REBUILDING_WIDTH: usize = 30;
/// Bounds the memory: the widths of all beams together, times the board's shorter side, on which
/// the number of a layout's anchors depends.
const TOTAL_BREADTH: usize = 3_000_000;
/// A wider beam would take too long between two looks at the clock.
const WIDEST: usize = 120_000;
/// A floating beam is this many times narrower at most, since its layouts keep all their anchors.
const FLOATING_BULK: usize = 16;
/// A layout with this share of the words holds nearly all.
const NEARLY_ALL: f32 = 0.7;
/// With this share, the search mostly aims at every word, whatever their points.
const ALL_IN_REACH: f32 = 0.8;
/// On a tight board that aim gets this many times the steps of the round's sweep for points.
const EVERY_WORD_SPELL: u64 = 6;
/// A sweep for every word takes one step for so many that have been spent.
const SPENT_TO_SWEEP: u64 = 64;
/// And a run of the floating beam tries one layout for so many.
const SPENT_TO_FLOATING_RUN: u64 = 32;
/// The index of a list with more letters takes so long that a lone word is offered first.
const QUICKLY_INDEXED: usize = 50_000;

/// A search of another kind, to run beside the improvers.
pub(super) struct Rival {
    pub(super) task: Box<dyn Task<Layout>>,
    /// How many levels of priority it starts above them.
    pub(super) head_start: u32,
}

/// The root task. It finds a first layout, then hands over to the improvers and to `exact`.
pub(super) fn constructor(
    instance: Arc<Instance>,
    instructions: Instructions,
    exact: Option<Rival>,
) -> impl Task<Layout> {
    search::paced("skeleton constructor", async move |mut pace, slice| {
        let offer_best_word = || {
            let alone = instance.alone(|entry| (entry.required, entry.points.into()));
            instance
                .layout(alone)
                .map(|layout| slice.offer(layout))
                .ok()
        };
        if instance.letters() > QUICKLY_INDEXED {
            offer_best_word();
        }
        let model = Arc::new(Model::new(Arc::clone(&instance), Aim::Points, &mut pace).await);
        let (seed, threads) = slice.with(|slice| (slice.seed(), slice.threads()));
        let mut builder = Builder::new(Arc::clone(&model), instructions, seed);
        builder.start_extending(NARROWEST);
        let mut unoffered = 0;
        while slice.with(|slice| builder.advance(NARROWEST, slice)) {
            let steps = builder.take_steps();
            unoffered += steps;
            // The search may end here, and some words are better than none.
            slice.with(|slice| {
                if unoffered >= FIRST_SWEEP
                    || slice.steps_left().is_some_and(|left| left < FIRST_SWEEP)
                {
                    builder.offer(slice);
                    unoffered = 0;
                }
            });
            pace.spend(crate::search::steps_in(1000 * steps as usize))
                .await;
        }
        offer_best_word();

        let levels = exact.as_ref().map_or(0, |exact| exact.head_start);
        if let Some(exact) = exact {
            slice.with(|slice| slice.spawn(exact.task));
        }
        let widest = TOTAL_BREADTH / threads / instance.size.rows().min(instance.size.cols());
        let bytes = slice.with(|slice| slice.memory());
        let widest = widest.min(memory::widest_beam(&instance, bytes));
        for thread in 1..=threads as u64 {
            let (model, seed) = (Arc::clone(&model), seed.wrapping_add(thread));
            let improver = search::paced("skeleton improver", async move |pace, slice| {
                let improver = Improver {
                    builder: Builder::new(Arc::clone(&model), instructions, seed),
                    every_word: None,
                    floating: None,
                    instructions,
                    annealer: None,
                    rng: Rng::new(!seed),
                    widest: widest.clamp(REBUILDING_WIDTH, WIDEST),
                    spent: 0,
                    model,
                    pace,
                    slice,
                };
                improver.run().await
            });
            slice.with(|slice| slice.spawn_lower(levels, improver));
        }
        Step::Done
    })
}

struct Improver {
    model: Arc<Model>,
    builder: Builder,
    /// A builder that aims at every word, whatever their points.
    every_word: Option<Builder>,
    floating: Option<FloatingSearch>,
    instructions: Instructions,
    annealer: Option<Annealer>,
    rng: Rng,
    widest: usize,
    spent: u64,
    pace: Pace,
    slice: CurrentSlice<Layout>,
}

impl Improver {
    async fn run(mut self) -> Step {
        if self.builder.has_layout() && !self.holds_nearly_all() {
            self.rebuild((self.left() / 3).min(START_SPELL)).await;
        }
        let mut steps = FIRST_SWEEP;
        loop {
            if self.model.may_fill_the_board() {
                self.sweep(Manner::Solid, steps.min(self.left()) / 2).await;
            }
            if self.holds_nearly_all() {
                steps = self.round_for_the_last_words(steps).await;
            } else {
                steps = self.round_for_the_best_words(steps).await;
            }
        }
    }

    /// One wide sweep beats many narrow ones, so rounds grow fast, and under a deadline the last
    /// takes all the time that is left. Returns the steps for the next round.
    async fn round_for_the_best_words(&mut self, steps: u64) -> u64 {
        let is_last = self.left() / (2 * GROWTH) < steps;
        let steps = if is_last {
            (self.left() as f32 * SWEEP_SHARE) as u64
        } else {
            steps
        };
        let took = self.sweep(Manner::FromACorner, steps).await;
        // A sweep much narrower than the last is unlikely to beat it.
        let spell = if self.left() < took {
            u64::MAX
        } else {
            (took as f32 * (1.0 / SWEEP_SHARE - 1.0)) as u64
        };
        self.rebuild(spell).await;
        took.max(FIRST_SWEEP).saturating_mul(GROWTH)
    }

    async fn round_for_the_last_words(&mut self, steps: u64) -> u64 {
        let steps = steps.min(self.left() / 3).max(FIRST_SWEEP);
        let manner = self.random_manner();
        self.sweep(manner, steps).await;
        self.rebuild(steps / 4).await;
        self.anneal(steps / 2).await;
        if self.is_all_in_reach() {
            let spell = if self.model.is_roomy() {
                1
            } else {
                EVERY_WORD_SPELL
            };
            let mut steps = steps.saturating_mul(spell);
            if FloatingSearch::suits(&self.model) {
                steps /= 3;
                self.float(2 * steps).await;
            }
            self.seek_every_word(steps).await;
        }
        steps.saturating_add(steps / 4)
    }

    /// Many narrow sweeps beat a wide one here, since each learns from those before.
    async fn seek_every_word(&mut self, steps: u64) {
        let mut other = match self.every_word.take() {
            Some(builder) => builder,
            None => {
                let instance = Arc::clone(&self.model.instance);
                let model = Model::new(instance, Aim::EveryWord, &mut self.pace).await;
                Builder::new(Arc::new(model), self.instructions, self.rng.next_u64())
            }
        };
        std::mem::swap(&mut self.builder, &mut other);
        let until = self.now().saturating_add(steps);
        while self.now() < until {
            let manner = self.random_manner();
            self.sweep(manner, FIRST_SWEEP + self.spent / SPENT_TO_SWEEP)
                .await;
        }
        self.every_word = Some(std::mem::replace(&mut self.builder, other));
    }

    /// Like [`Self::seek_every_word`], with layouts that grow on all sides.
    async fn float(&mut self, steps: u64) {
        let (model, until) = (Arc::clone(&self.model), self.now().saturating_add(steps));
        while self.now() < until {
            let search = self.floating.get_or_insert_with(|| {
                FloatingSearch::new(Arc::clone(&model), self.instructions, self.rng.next_u64())
            });
            let layouts = FIRST_SWEEP + self.spent / SPENT_TO_FLOATING_RUN;
            let width = layouts as usize / model.instance.entries.len();
            let width = width.min(self.widest / FLOATING_BULK).max(NARROWEST);
            self.spent += search.attempt(width, &mut self.pace, &self.slice).await;
        }
    }

    fn random_manner(&mut self) -> Manner {
        if self.model.is_roomy() && self.rng.below(2) == 0 {
            Manner::FromTheCentre
        } else {
            Manner::FromACorner
        }
    }

    /// The share of the words that the best layout holds, or that the first will have to.
    fn share_placed(&self) -> f32 {
        let best = self.slice.with(|slice| slice.best());
        let words = best.map_or(self.model.required.into(), |best| best.places().len());
        words as f32 / self.model.instance.entries.len() as f32
    }

    fn holds_nearly_all(&self) -> bool {
        self.model.is_roomy() || self.share_placed() >= NEARLY_ALL
    }

    fn is_all_in_reach(&self) -> bool {
        self.share_placed() >= ALL_IN_REACH
    }

    fn left(&self) -> u64 {
        self.slice
            .with(|slice| slice.steps_left())
            .unwrap_or(u64::MAX)
    }

    /// The time in steps. Under a budget it follows the budget, and so it also counts what other
    /// tasks take, and a machine that is faster or slower than a step a microsecond.
    fn now(&self) -> u64 {
        const END: u64 = 1 << 60;
        END.saturating_sub(self.left()).max(self.spent)
    }

    /// Does a little of the builder's run, and says whether there is more.
    async fn advance(&mut self, width: usize) -> bool {
        let goes_on = self.slice.with(|slice| self.builder.advance(width, slice));
        let steps = self.builder.take_steps();
        self.spent += steps;
        self.pace
            .spend(crate::search::steps_in(1000 * steps as usize))
            .await;
        goes_on
    }

    /// Sweeps the board at the width at which that takes `steps`. Returns the steps that it took.
    async fn sweep(&mut self, manner: Manner, steps: u64) -> u64 {
        /// Steadies the measured speed at first.
        const PRIOR_STEPS: u64 = 2_000;
        /// Allows for an error in the number of words left.
        const SPARE_LEVELS: f32 = 4.0;
        const STEPS_A_FIRST_WORD: usize = 50;
        let (began, tried_before) = (self.now(), self.builder.layouts_tried());
        let first_words = (steps as usize / STEPS_A_FIRST_WORD).clamp(NARROWEST, self.widest);
        self.builder.start_sweeping(manner, first_words);
        loop {
            let took = self.now().saturating_sub(began);
            let tried = self.builder.layouts_tried() - tried_before;
            let speed = (tried + PRIOR_STEPS) as f32 / (took + PRIOR_STEPS) as f32;
            let width = steps.saturating_sub(took) as f32 * speed
                / (self.builder.words_left() + SPARE_LEVELS);
            if !self
                .advance((width as usize).clamp(NARROWEST, self.widest))
                .await
            {
                return took;
            }
        }
    }

    async fn rebuild(&mut self, steps: u64) {
        let until = self.now().saturating_add(steps);
        while self.now() < until {
            self.slice
                .with(|slice| self.builder.start_rebuilding(REBUILDING_WIDTH, slice));
            while self.advance(REBUILDING_WIDTH).await {}
        }
    }

    /// The annealer moves every word, so it is no use where some are pinned.
    async fn anneal(&mut self, steps: u64) {
        let (instance, is_all_in_reach) = (&self.model.instance, self.is_all_in_reach());
        if !instance.pins.is_empty() {
            return;
        }
        let annealer = self
            .annealer
            .get_or_insert_with(|| Annealer::new(instance, self.rng.next_u64()));
        let best = self.slice.with(|slice| slice.best());
        let start = best.map_or(Vec::new(), |best| instance.placements(best.places()));
        if is_all_in_reach && self.rng.below(4) > 0 {
            annealer.favour_long_words(true);
        } else {
            annealer.favour_points();
        }
        annealer.restart(instance.size, &start);
        let slice = &self.slice;
        let mut floor = slice.best_score().map_or(0, |best| best + 1);
        let mut harvest = |annealer: &mut Annealer| {
            let island = annealer.largest_island(floor);
            if let Some(Ok(layout)) = island.map(|island| instance.layout(island.placements)) {
                floor = layout.score() + 1;
                slice.offer(layout);
            }
            false
        };
        annealer.cool(steps, &mut harvest, &mut self.pace).await;
        self.spent += steps;
    }
}
