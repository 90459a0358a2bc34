//! One thread's heuristic search: runs of the beam, over the whole board and over parts of it.

use std::sync::Arc;

use super::beam::{Beam, Style};
use super::model::{Draft, Model};
use super::ruin::clear_around;
use super::simd::Simd;
use super::sweep::Sweep;
use crate::random::Rng;
use crate::search::Slice;
use crate::skeleton::Layout;

/// The most corners by which chance changes a word's value for one run.
const NOISE: f32 = 0.3;
/// The bonus that a required word starts with, and gains whenever a run leaves it out.
const URGENCY: f32 = 3.0;
/// What setting up a run costs, in steps.
const SETUP_STEPS: u64 = 20;

pub(super) struct Builder {
    model: Arc<Model>,
    beam: Beam,
    rng: Rng,
    /// A bonus for each word, which grows for those that runs fail to place.
    urgencies: Vec<f32>,
    /// The layout that rebuilding works on.
    current: Draft,
    left_free: f32,
    pub(super) steps: u64,
}

impl Builder {
    pub(super) fn new(model: Arc<Model>, simd: Simd, seed: u64) -> Self {
        let instance = &model.instance;
        let urgency = |required| if required { URGENCY } else { 0.0 };
        let start = instance.problem.start().map(|start| model.draft_of(start));
        let keeps_pins =
            |start: &Draft| model.pins.iter().all(|pin| start.placements.contains(pin));
        Self {
            beam: Beam::new(Arc::clone(&model), simd),
            rng: Rng::new(seed),
            urgencies: instance
                .entries
                .iter()
                .map(|entry| urgency(entry.required))
                .collect(),
            current: start
                .filter(keeps_pins)
                .unwrap_or_else(|| model.draft(Vec::new())),
            left_free: model.prices.left_free,
            steps: 0,
            model,
        }
    }

    /// Begins a run on a board with nothing but the pins.
    pub(super) fn start_afresh(&mut self, width: usize) {
        let sweep = Sweep::from_a_corner(self.model.instance.size, &mut self.rng);
        self.start(&self.model.pins.clone(), sweep, width);
    }

    /// Begins a run that fills a cleared part of the best layout again.
    pub(super) fn start_rebuilding(&mut self, width: usize, slice: &Slice<'_, Layout>) {
        let standing = self.current.standing;
        if let Some(best) = slice
            .best()
            .filter(|best| standing.missing.0 > 0 || best.score() > standing.points)
        {
            self.adopt(self.model.draft_of(&best));
        }
        let size = self.model.instance.size;
        let centre = Sweep::from_anywhere(size, &mut self.rng).origin;
        let radius = 2.0 + 6.0 * self.rng.unit();
        let kept = clear_around(&self.model, &self.current.placements, centre, radius);
        let sweep = Sweep::from_anywhere(size, &mut self.rng);
        self.start(&kept, sweep, width);
    }

    fn start(&mut self, kept: &[super::board::Placement], sweep: Sweep, width: usize) {
        let style = Style {
            sweep,
            anchors: 3,
            touches: 2,
            left_free: self.left_free,
        };
        let biases: Vec<f32> = self
            .urgencies
            .iter()
            .map(|urgency| urgency + NOISE * self.rng.unit())
            .collect();
        self.beam.start(kept, style, &biases, width, &mut self.rng);
        self.steps += SETUP_STEPS;
    }

    /// Does a little of the run. At its end, offers what it found and returns `false`.
    pub(super) fn advance(&mut self, width: usize, slice: &mut Slice<'_, Layout>) -> bool {
        let tried = self.beam.advance(width);
        self.steps += tried as u64;
        if tried > 0 {
            return true;
        }
        self.offer(slice);
        let found = self.beam.best();
        self.urge_missing_words(&found);
        if found.standing >= self.current.standing {
            self.adopt(found);
        }
        false
    }

    /// Offers the best layout of the run so far, if it is the best of all.
    pub(super) fn offer(&self, slice: &mut Slice<'_, Layout>) {
        let standing = self.beam.standing();
        if standing.missing.0 == 0 && Some(standing.points) > slice.best_score() {
            let spots = self
                .beam
                .best()
                .placements
                .into_iter()
                .map(|placement| placement.spot());
            match self.model.instance.layout(spots) {
                Ok(layout) => drop(slice.offer(layout)),
                Err(violation) => debug_assert!(self.model.pins.len() > 64, "{violation}"),
            }
        }
    }

    pub(super) fn words_left(&self) -> f32 {
        self.beam.words_left()
    }

    fn adopt(&mut self, draft: Draft) {
        let free = self.beam.free_corners(&draft.placements);
        self.left_free = free.min(self.model.prices.left_free * 2.0);
        self.current = draft;
    }

    fn urge_missing_words(&mut self, found: &Draft) {
        if found.standing.missing.0 == 0 {
            return;
        }
        for (urgency, entry) in self.urgencies.iter_mut().zip(&self.model.instance.entries) {
            if entry.required {
                *urgency = *urgency * 0.9 + URGENCY;
            }
        }
        for placement in &found.placements {
            if self.model.entry(placement.word).required {
                self.urgencies[usize::from(placement.word)] -= URGENCY * 0.8;
            }
        }
    }
}
