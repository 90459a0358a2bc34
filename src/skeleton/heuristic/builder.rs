//! One thread's runs of the beam behind a front: over the whole board, and over cleared parts of it.

use std::sync::Arc;

use super::board::{Disc, TOUCHES};
use super::chains;
use super::difficulty::{Difficulties, Urgencies};
use super::front::islands::nearest_island;
use super::front::sweep::Sweep;
use super::front::{Beam, Front, Style};
use super::model::{Draft, Model};
use super::prices::Aim;
use super::ruin::clear;
use super::shift::{Shift, Width};
use crate::random::Rng;
use crate::skeleton::Size;
use crate::skeleton::instance::Entry;
use crate::skeleton::placement::{Cell, Placement};

/// The most corners by which chance changes a word's value for one run.
pub(crate) const NOISE: f32 = 0.1;
/// A run hopes to leave this share of the corners free that the best layout does.
pub(crate) const HOPED_WASTE: f32 = 0.8;
/// A long run offers what it has after so many steps, and all the time once so few are left.
const OFFERING_STEPS: u64 = 1_500;

const REBUILDING_WIDTH: usize = 30;
/// The radius of a clearing is this, and up to [`RADIUS_SPREAD`] more.
const LEAST_RADIUS: f32 = 2.0;
const RADIUS_SPREAD: f32 = 5.0;
/// The words that a clearing takes out free anchors up to about this far outside it.
const CLEARING_FRINGE: f32 = 10.0;
/// A rebuilt layout that is this many corners worse is kept one time in e.
const HEAT: f32 = 1.0;

/// A sweep that leaves this share of the board unused, beyond the usual waste, has sealed itself in.
const SEALED: f32 = 0.3;
/// Very short words leave no anchors. So it is tried again, with these bonuses for each letter.
const STRETCHES: [f32; 5] = [0.0, 0.5, 1.0, 1.5, 2.0];
/// A word of this length has anchors enough.
const STRETCHED_LENGTH: usize = 5;

/// How a sweep goes over the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// From a corner, around the current layout.
    Extending,
    FromACorner,
    /// From a corner, with words side by side wherever they can be.
    Solid,
}

pub(super) struct Builder {
    pub(super) model: Arc<Model>,
    beam: Beam,
    front: Front,
    rng: Rng,
    urgencies: Urgencies,
    /// A bonus for each word that leads to a valuable one.
    chain_bonuses: Vec<f32>,
    difficulties: Difficulties,
    /// Whether a sweep has ended without reaching every pin.
    has_missed_pins: bool,
    /// The layout that rebuilding works on.
    current: Draft,
    /// The most points that `current` has had with no word missing.
    high_mark: Option<u64>,
    /// The corners that the best layouts leave free.
    left_free: f32,
}

impl Builder {
    pub(super) fn new(model: Arc<Model>, shift: &mut Shift) -> Self {
        let instance = &model.instance;
        let start = instance.problem.start().map(|start| model.draft_of(start));
        Self {
            beam: Beam::new(Arc::clone(&model), instance.size, shift.instructions),
            front: Front::new(&model),
            rng: Rng::new(shift.rng.next_u64()),
            urgencies: Urgencies::new(instance),
            chain_bonuses: vec![0.0; instance.entries.len()],
            difficulties: Difficulties::new(instance.entries.len()),
            has_missed_pins: false,
            current: start
                .filter(|start| instance.demands.has_every_pin(&start.placements))
                .unwrap_or_default(),
            high_mark: None,
            left_free: model.prices.left_free,
            model,
        }
    }

    /// Sweeps the board at the width at which that takes `steps`.
    pub(super) async fn sweep(&mut self, manner: Manner, steps: u64, shift: &mut Shift) {
        let width = Width::for_steps(steps, self.beam.layouts_tried, shift);
        for stretch in STRETCHES {
            let kept = match manner {
                Manner::Extending if stretch == 0.0 => &self.current.placements[..],
                _ => &[],
            };
            let (kept, style) = (clear(&self.model, kept, Disc::NOWHERE), self.style(manner));
            let found = self.fill(kept, style, stretch, &width, shift).await;
            chains::reward(&self.model, &found.placements, &mut self.chain_bonuses);
            self.has_missed_pins |= !self.model.instance.demands.has_every_pin(&found.placements);
            let is_sealed = manner != Manner::Solid && self.is_sealed(&found);
            self.consider(found);
            if !is_sealed {
                break;
            }
        }
    }

    fn style(&mut self, manner: Manner) -> Style {
        let size = self.model.instance.size;
        let sweep = Sweep::mowing(size, &mut self.rng);
        let mut style = Style::new(sweep, self.left_free);
        if manner == Manner::Solid {
            (style.is_solid, style.touches) = (true, Size::MAX_SIDE as u32);
        }
        style
    }

    /// Adds words to `kept`, in several runs. If pins are hard to reach, the first runs link them.
    ///
    /// A run can be left without anchors with room to spare, so the next takes up those that it
    /// gave up. It can also lose all its layouts to blocks that cannot be finished, so the last
    /// ones try with fewer touches.
    async fn fill(
        &mut self,
        mut kept: Vec<Placement>,
        mut style: Style,
        stretch: f32,
        width: &Width,
        shift: &mut Shift,
    ) -> Draft {
        loop {
            let mut next = style;
            if self.has_missed_pins
                && let Some(goal) = nearest_island(&kept)
            {
                (next.sweep, next.is_linking) = (Sweep::spreading(goal), true);
            }
            let found = self.run(&kept, next, stretch, width, shift).await;
            if kept.is_empty() && self.model.prices.aim == Aim::EveryWord {
                self.difficulties.learn(&found.placements);
            }
            let grown = clear(&self.model, &found.placements, Disc::NOWHERE);
            style.touches = match style.touches {
                _ if style.is_solid => return found,
                _ if grown.len() > kept.len() => TOUCHES,
                0 => return found,
                touches => touches - 1,
            };
            kept = grown;
        }
    }

    /// Clears a part of the current layout, and fills it again.
    pub(super) async fn rebuild(&mut self, shift: &mut Shift) {
        let best = shift.slice.with(|slice| slice.best());
        if let Some(best) = best.filter(|best| Some(best.score()) > self.high_mark) {
            self.adopt(self.model.draft_of(&best));
        }
        let mut clearing = Disc {
            centre: self.random_cell(),
            radius: LEAST_RADIUS + RADIUS_SPREAD * self.rng.unit(),
        };
        let kept = clear(&self.model, &self.current.placements, clearing);
        clearing.radius += CLEARING_FRINGE;
        let mut style = Style::new(Sweep::spreading(self.random_cell()), self.left_free);
        style.focus = clearing;
        let width = Width::Fixed(REBUILDING_WIDTH);
        let found = self.run(&kept, style, 0.0, &width, shift).await;
        self.consider(found);
    }

    fn random_cell(&mut self) -> Cell {
        let size = self.model.instance.size;
        Cell::new(0, self.rng.below(size.rows()), self.rng.below(size.cols()))
    }

    /// One run of the beam. Offers what it finds, and returns it.
    async fn run(
        &mut self,
        kept: &[Placement],
        style: Style,
        stretch: f32,
        width: &Width,
        shift: &mut Shift,
    ) -> Draft {
        let (model, beam, front) = (&self.model, &mut self.beam, &mut self.front);
        let bias = |(word, entry): (usize, &Entry)| {
            self.urgencies.bonuses[word]
                + self.chain_bonuses[word]
                + self.difficulties.bonuses[word]
                + stretch * entry.letters.len().min(STRETCHED_LENGTH) as f32
                + NOISE * self.rng.unit()
        };
        let entries = model.instance.entries.iter();
        let biases: Vec<f32> = entries.enumerate().map(bias).collect();
        front.start(model, beam, kept, style, &biases);
        front.open(model, beam, width.at_first(shift), &mut self.rng);
        let (mut steps, mut offered) = (Some(model.steps_to_start(kept)), shift.spent);
        loop {
            let is_due = shift.spent >= offered + OFFERING_STEPS || shift.left() < OFFERING_STEPS;
            if (is_due || steps.is_none()) && shift.would_gain(model, beam.record.worth) {
                let is_legal = shift.offer(model, &front.best(beam));
                debug_assert!(is_legal || front.has_lumped_islands());
                offered = shift.spent;
            }
            let Some(taken) = steps else {
                return front.best(beam);
            };
            shift.spend(taken).await;
            let width = width.now(beam.layouts_tried, front.words_left(), shift);
            steps = match front.has_reached_goal() {
                true => None,
                false => beam.advance(front, width),
            };
        }
    }

    fn is_sealed(&mut self, found: &Draft) -> bool {
        let free = self.front.free_corners(&mut self.beam, &found.placements);
        free - self.model.prices.left_free > SEALED * self.model.instance.size.area() as f32
    }

    /// Learns from a run's result, and goes on from it if it is about as good as the current layout.
    fn consider(&mut self, found: Draft) {
        self.urgencies.learn(&self.model.instance, &found);
        let (new, old) = (found.worth, self.current.worth);
        let loss = old.0.saturating_sub(new.0) as f32 / self.model.prices.corner;
        if new >= old || self.rng.unit() < (-loss / HEAT).exp() {
            self.adopt(found);
        }
    }

    fn adopt(&mut self, draft: Draft) {
        let points = Some(draft.worth.points());
        if self.model.instance.demands.are_met_by(draft.worth) && points > self.high_mark {
            self.high_mark = points;
            if !self.is_sealed(&draft) {
                let free = self.front.free_corners(&mut self.beam, &draft.placements);
                self.left_free = free * HOPED_WASTE;
            }
        }
        self.current = draft;
    }
}
