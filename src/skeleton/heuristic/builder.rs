//! One thread's runs of the beam: over the whole board, and over cleared parts of it.

use std::sync::Arc;

use super::beam::{Beam, Style};
use super::board::Disc;
use super::chains;
use super::difficulty::Difficulties;
use super::islands::nearest_island;
use super::model::{Draft, Model};
use super::prices::Aim;
use super::ruin::clear;
use super::sweep::Sweep;
use crate::random::Rng;
use crate::search::Slice;
use crate::skeleton::instance::Entry;
use crate::skeleton::placement::{Cell, Placement};
use crate::skeleton::{Layout, Size};
use crate::vector::Instructions;

/// The most corners by which chance changes a word's value for one run.
pub(super) const NOISE: f32 = 0.3;
/// The bonus that a required word starts with, and gains whenever a run leaves it out.
const URGENCY: f32 = 3.0;
/// The part of its bonus that a word keeps from one such run to the next.
const URGENCY_KEPT: f32 = 0.95;
/// On how many anchors a layout tries words.
pub(super) const ANCHORS: u32 = 3;
/// Enough for the blocks that natural words form.
pub(super) const TOUCHES: u32 = 2;
/// One rebuilding in so many has no limit on anchors or touches, to keep every layout in reach.
const UNBRIDLED_ONE_IN: usize = 16;
/// The radius of a clearing is this, and up to [`RADIUS_SPREAD`] more.
const LEAST_RADIUS: f32 = 2.0;
const RADIUS_SPREAD: f32 = 5.0;
/// The words that a clearing takes out free anchors up to about this far outside it.
const CLEARING_FRINGE: f32 = 10.0;
/// A rebuilt layout that is this many corners worse is kept one time in e.
const HEAT: f32 = 1.0;
/// A run hopes to leave this share of the corners free that the best layout does.
pub(super) const HOPED_WASTE: f32 = 0.8;

/// A sweep that leaves this share of the board unused, beyond the usual waste, has sealed itself in.
const SEALED: f32 = 0.3;
/// After such a sweep, each letter of a word earns this many corners more, up to a limit.
const STRETCH_STEP: f32 = 0.5;
const MOST_STRETCH: f32 = 2.0;
/// A word of this length has anchors enough.
const STRETCHED_LENGTH: usize = 5;

/// How a sweep goes over the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    FromACorner,
    /// Leaves room on all sides, for words that can join in one way only.
    FromTheCentre,
    /// From a corner, with words side by side wherever they can be.
    Solid,
}

pub(super) struct Builder {
    model: Arc<Model>,
    beam: Beam,
    rng: Rng,
    /// A bonus for each word, which grows for the required ones that runs fail to place.
    urgencies: Vec<f32>,
    /// A bonus for each word that leads to a valuable one.
    chain_bonuses: Vec<f32>,
    difficulties: Difficulties,
    manner: Manner,
    /// A bonus for each letter in a sweep, since very short words leave no anchors.
    stretch: f32,
    /// Whether a sweep has ended without reaching every pin.
    has_missed_pins: bool,
    /// The layout that rebuilding works on.
    current: Draft,
    /// The most points that `current` has had with no word missing.
    high_mark: Option<u64>,
    /// The corners that the best layouts leave free.
    left_free: f32,
    /// During a sweep of the whole board: its style, and the words that it had when it last began.
    sweeping: Option<(Style, usize)>,
    steps: u64,
}

impl Builder {
    pub(super) fn new(model: Arc<Model>, instructions: Instructions, seed: u64) -> Self {
        let instance = &model.instance;
        let urgency = |required| if required { URGENCY } else { 0.0 };
        let start = instance.problem.start().map(|start| model.draft_of(start));
        Self {
            beam: Beam::new(Arc::clone(&model), instructions),
            rng: Rng::new(seed),
            urgencies: instance
                .entries
                .iter()
                .map(|entry| urgency(entry.required))
                .collect(),
            current: start
                .filter(|start| model.has_all_pins(start))
                .unwrap_or_else(|| model.draft(Vec::new())),
            chain_bonuses: vec![0.0; instance.entries.len()],
            difficulties: Difficulties::new(instance.entries.len()),
            manner: Manner::FromACorner,
            stretch: 0.0,
            has_missed_pins: false,
            high_mark: None,
            left_free: model.prices.left_free,
            sweeping: None,
            steps: 0,
            model,
        }
    }

    /// Begins a run on a board with nothing but the pins.
    pub(super) fn start_sweeping(&mut self, manner: Manner, width: usize) {
        self.manner = manner;
        self.start_sweeping_around(&self.model.instance.pins.clone(), width);
    }

    /// Begins a run that adds words to the current layout.
    pub(super) fn start_extending(&mut self, width: usize) {
        self.start_sweeping_around(
            &clear(&self.model, &self.current.placements, Disc::NOWHERE),
            width,
        );
    }

    fn start_sweeping_around(&mut self, kept: &[Placement], width: usize) {
        let (size, is_solid) = (self.model.instance.size, self.manner == Manner::Solid);
        let sweep = match self.manner {
            Manner::FromTheCentre => {
                Sweep::spreading(Cell::new(0, size.rows() / 2, size.cols() / 2))
            }
            Manner::FromACorner | Manner::Solid => Sweep::mowing(size, &mut self.rng),
        };
        let style = Style {
            sweep: sweep.suited_to(self.model.prices.aim, &mut self.rng),
            focus: Disc::EVERYWHERE,
            anchors: ANCHORS,
            touches: if is_solid {
                Size::MAX_SIDE as u32
            } else {
                TOUCHES
            },
            is_solid,
            left_free: self.left_free,
            is_linking: false,
        };
        self.sweep_on(kept, style, width);
    }

    /// Begins the next run of a sweep. If pins are hard to reach, its first runs link them.
    fn sweep_on(&mut self, kept: &[Placement], mut style: Style, width: usize) {
        self.sweeping = Some((style, kept.len()));
        if self.has_missed_pins
            && let Some(goal) = nearest_island(kept)
        {
            (style.sweep, style.is_linking) = (Sweep::spreading(goal), true);
        }
        self.start(kept, style, width);
    }

    /// Begins a run that fills a cleared part of the current layout again.
    pub(super) fn start_rebuilding(&mut self, width: usize, slice: &Slice<'_, Layout>) {
        if let Some(best) = slice
            .best()
            .filter(|best| Some(best.score()) > self.high_mark)
        {
            self.adopt(self.model.draft_of(&best));
            self.high_mark = Some(best.score());
        }
        let radius = LEAST_RADIUS + RADIUS_SPREAD * self.rng.unit();
        let clearing = Disc {
            centre: self.random_cell(),
            radius,
        };
        let kept = clear(&self.model, &self.current.placements, clearing);
        let is_unbridled = self.rng.below(UNBRIDLED_ONE_IN) == 0;
        let (anchors, touches) = if is_unbridled {
            (u32::MAX, Size::MAX_SIDE as u32)
        } else {
            (ANCHORS, TOUCHES)
        };
        let style = Style {
            sweep: Sweep::spreading(self.random_cell()),
            focus: Disc {
                radius: radius + CLEARING_FRINGE,
                ..clearing
            },
            anchors,
            touches,
            is_solid: false,
            left_free: self.left_free,
            is_linking: false,
        };
        self.sweeping = None;
        self.start(&kept, style, width);
    }

    fn random_cell(&mut self) -> Cell {
        let size = self.model.instance.size;
        let (line, pos) = (
            self.rng.below(size.rows()) as u8,
            self.rng.below(size.cols()) as u8,
        );
        Cell { dir: 0, line, pos }
    }

    fn start(&mut self, kept: &[Placement], style: Style, width: usize) {
        let bias = |(word, entry): (usize, &Entry)| {
            self.urgencies[word]
                + self.chain_bonuses[word]
                + self.difficulties.bonuses[word]
                + self.stretch * entry.letters.len().min(STRETCHED_LENGTH) as f32
                + NOISE * self.rng.unit()
        };
        let entries = self.model.instance.entries.iter();
        let biases: Vec<f32> = entries.enumerate().map(bias).collect();
        self.beam.start(kept, style, &biases, width, &mut self.rng);
        self.steps += (5 + kept.len() / 2 + biases.len() / 100) as u64;
    }

    /// Does a little of the run. At its end, offers what it found and returns `false`.
    pub(super) fn advance(&mut self, width: usize, slice: &mut Slice<'_, Layout>) -> bool {
        let steps = self.beam.advance(width);
        self.steps += steps as u64;
        if steps > 0 {
            return true;
        }
        let found = self.beam.best();
        let is_first_run = self.sweeping.is_some_and(|(_, kept)| kept == 0);
        if is_first_run && self.model.prices.aim == Aim::EveryWord {
            self.difficulties.learn(&found.placements);
        }
        if self.resume(&found, width) {
            return true;
        }
        self.offer(slice);
        self.urge_missing_words(&found);
        if self.sweeping.is_some() {
            chains::reward(&self.model, &found.placements, &mut self.chain_bonuses);
            self.has_missed_pins |= !self.model.has_all_pins(&found);
        }
        let is_sealed =
            self.sweeping.is_some() && self.manner != Manner::Solid && self.is_sealed(&found);
        if self.is_acceptable(&found) {
            self.adopt(found);
        }
        self.sweeping.is_some() && self.retry(is_sealed, width)
    }

    fn is_sealed(&mut self, found: &Draft) -> bool {
        let unused = self.beam.free_corners(&found.placements) - self.model.prices.left_free;
        unused > SEALED * self.model.instance.size.area() as f32
    }

    /// Sweeps again with longer words after a sweep that sealed itself in.
    fn retry(&mut self, is_sealed: bool, width: usize) -> bool {
        if !is_sealed || self.stretch >= MOST_STRETCH {
            self.stretch = 0.0;
            return false;
        }
        self.stretch += STRETCH_STEP;
        self.start_sweeping(self.manner, width);
        true
    }

    /// A sweep can run out of anchors with room to spare. Then it takes up again those that it
    /// gave up, for as long as that adds words. It can also lose all its layouts to blocks that
    /// cannot be finished, so before it ends it tries with fewer touches.
    fn resume(&mut self, found: &Draft, width: usize) -> bool {
        let Some((mut style, words)) = self.sweeping.filter(|(style, _)| !style.is_solid) else {
            return false;
        };
        let kept = clear(&self.model, &found.placements, Disc::NOWHERE);
        style.touches = match style.touches {
            _ if kept.len() > words => TOUCHES,
            0 => return false,
            touches => touches - 1,
        };
        self.sweep_on(&kept, style, width);
        true
    }

    /// Offers the best layout of the run so far, if it is the best of all.
    pub(super) fn offer(&self, slice: &mut Slice<'_, Layout>) {
        let standing = self.beam.standing();
        if standing.is_complete() && Some(standing.points) > slice.best_score() {
            let placements = self.beam.best().placements;
            match self.model.instance.layout(placements) {
                Ok(layout) => _ = slice.offer(layout),
                // Only islands that were lumped together can be taken for joined when they are not.
                Err(violation) => debug_assert!(self.beam.has_lumped_islands(), "{violation}"),
            }
        }
    }

    /// A guess at the number of words that the run has still to place.
    pub(super) fn words_left(&self) -> f32 {
        self.beam.words_left()
    }

    pub(super) fn has_layout(&self) -> bool {
        !self.current.placements.is_empty()
    }

    pub(super) fn layouts_tried(&self) -> u64 {
        self.beam.layouts_tried()
    }

    /// The steps done since the last call.
    pub(super) fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.steps)
    }

    fn is_acceptable(&mut self, found: &Draft) -> bool {
        let (new, old) = (found.standing, self.current.standing);
        let loss = old.points.saturating_sub(new.points) as f32 / self.model.prices.corner;
        new >= old || new.missing == old.missing && self.rng.unit() < (-loss / HEAT).exp()
    }

    fn adopt(&mut self, draft: Draft) {
        let points = Some(draft.standing.points);
        if draft.standing.is_complete() && points > self.high_mark {
            self.high_mark = points;
            if !self.is_sealed(&draft) {
                self.left_free = self.beam.free_corners(&draft.placements) * HOPED_WASTE;
            }
        }
        self.current = draft;
    }

    fn urge_missing_words(&mut self, found: &Draft) {
        if found.standing.is_complete() {
            return;
        }
        let mut is_missing: Vec<bool> = self
            .model
            .instance
            .entries
            .iter()
            .map(|entry| entry.required)
            .collect();
        for placement in &found.placements {
            is_missing[usize::from(placement.word)] = false;
        }
        for (urgency, is_missing) in self.urgencies.iter_mut().zip(is_missing) {
            *urgency = *urgency * URGENCY_KEPT + if is_missing { URGENCY } else { 0.0 };
        }
    }
}
