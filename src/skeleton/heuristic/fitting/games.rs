//! Self-play: single sweeps over generated problems.

use std::sync::Arc;

use super::examples::{self, Example};
use super::lists::Language;
use crate::random::Rng;
use crate::search::Pace;
use crate::skeleton::Problem;
use crate::skeleton::heuristic::beam::journal::Journal;
use crate::skeleton::heuristic::beam::{Beam, Style};
use crate::skeleton::heuristic::builder::{ANCHORS, HOPED_WASTE, NOISE, TOUCHES};
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::heuristic::prices::Aim;
use crate::skeleton::heuristic::sweep::Sweep;
use crate::skeleton::heuristic::weights::{Traits, Weights};
use crate::skeleton::instance::Instance;
use crate::vector::Instructions;

/// The width of the sweep that tells how much room stays free.
const SCOUTING_WIDTH: usize = 16;
/// The width of the sweep whose words become a tight list.
const PLANTING_WIDTH: usize = 200;

pub(super) struct Game {
    instance: Arc<Instance>,
    aim: Aim,
    left_free: f32,
    pub(super) traits: Traits,
}

impl Game {
    pub(super) fn generate(
        language: &Language,
        aim: Aim,
        weights: &Weights,
        rng: &mut Rng,
    ) -> Self {
        if aim == Aim::Points {
            return Self::new(&language.choice(rng), aim, weights, rng);
        }
        let seedbed = Self::new(&language.seedbed(rng), Aim::Points, weights, rng);
        let (beam, model) = seedbed.sweep(weights, PLANTING_WIDTH, None, rng);
        let laid = beam.best().placements;
        let words = laid
            .iter()
            .map(|placement| model.entry(placement.word).word.clone());
        let planted = Problem::new(model.instance.size, words).unwrap();
        Self::new(&planted, aim, weights, rng)
    }

    fn new(problem: &Problem, aim: Aim, weights: &Weights, rng: &mut Rng) -> Self {
        let mut game = Self {
            instance: Arc::new(Instance::new(problem)),
            aim,
            left_free: 0.0,
            traits: [0.0; _],
        };
        let (mut beam, model) = game.sweep(weights, SCOUTING_WIDTH, None, rng);
        let free = beam.free_corners(&beam.best().placements);
        game.left_free = (HOPED_WASTE * free).min(2.0 * model.prices.left_free);
        game.traits = model.prices.traits;
        game
    }

    pub(super) fn score(&self, weights: &Weights, width: usize, rng: &mut Rng) -> f32 {
        self.sweep(weights, width, None, rng).0.standing().points as f32
    }

    pub(super) fn examples(&self, weights: &Weights, width: usize, rng: &mut Rng) -> Vec<Example> {
        let (beam, model) = self.sweep(weights, width, Some(Journal::default()), rng);
        examples::draw(&beam.journal.unwrap(), model.prices.corner, rng)
    }

    fn sweep(
        &self,
        weights: &Weights,
        width: usize,
        journal: Option<Journal>,
        rng: &mut Rng,
    ) -> (Beam, Arc<Model>) {
        let instance = Arc::clone(&self.instance);
        let model = Arc::new(
            Pace::run(async |pace| Model::with_weights(instance, self.aim, weights, pace).await).0,
        );
        let mut beam = Beam::new(Arc::clone(&model), Instructions::fastest());
        beam.journal = journal;
        let style = Style {
            sweep: Sweep::mowing(self.instance.size, rng).suited_to(self.aim, rng),
            anchors: ANCHORS,
            touches: TOUCHES,
            left_free: self.left_free,
            ..Style::default()
        };
        let biases: Vec<f32> = self
            .instance
            .entries
            .iter()
            .map(|_| NOISE * rng.unit())
            .collect();
        beam.start(&[], style, &biases, width, rng);
        while beam.advance(width) > 0 {}
        (beam, model)
    }
}
