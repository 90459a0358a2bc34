//! Self-play: single sweeps over generated problems.

use std::sync::Arc;

use super::examples::{self, Example};
use super::journal::Journal;
use super::lists::Language;
use crate::random::Rng;
use crate::search::Pace;
use crate::skeleton::Problem;
use crate::skeleton::heuristic::builder::{HOPED_WASTE, NOISE};
use crate::skeleton::heuristic::front::sweep::Sweep;
use crate::skeleton::heuristic::front::{Beam, Front, Style};
use crate::skeleton::heuristic::model::{Draft, Model};
use crate::skeleton::heuristic::prices::Aim;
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
        let laid = seedbed.play(weights, PLANTING_WIDTH, rng);
        let (entries, size) = (&seedbed.instance.entries, seedbed.instance.size);
        let words = laid
            .placements
            .iter()
            .map(|laid| &entries[usize::from(laid.word)]);
        let planted = Problem::new(size, words.map(|entry| entry.word.clone()));
        let planted = planted.expect("the words come from a problem");
        Self::new(&planted, aim, weights, rng)
    }

    fn new(problem: &Problem, aim: Aim, weights: &Weights, rng: &mut Rng) -> Self {
        let mut game = Self {
            instance: Arc::new(Instance::new(problem)),
            aim,
            left_free: 0.0,
            traits: [0.0; _],
        };
        let (model, mut beam, mut front) = game.start(weights, SCOUTING_WIDTH, rng);
        while beam.advance(&mut front, SCOUTING_WIDTH).is_some() {}
        let best = front.best(&beam);
        let free = front.free_corners(&mut beam, &best.placements);
        game.left_free = (HOPED_WASTE * free).min(2.0 * model.prices.left_free);
        game.traits = model.prices.traits;
        game
    }

    pub(super) fn play(&self, weights: &Weights, width: usize, rng: &mut Rng) -> Draft {
        let (_, mut beam, mut front) = self.start(weights, width, rng);
        while beam.advance(&mut front, width).is_some() {}
        front.best(&beam)
    }

    pub(super) fn examples(&self, weights: &Weights, width: usize, rng: &mut Rng) -> Vec<Example> {
        let (model, mut beam, front) = self.start(weights, width, rng);
        let levels = Vec::new();
        let mut journal = Journal { front, levels };
        while beam.advance(&mut journal, width).is_some() {}
        examples::draw(&journal.levels, model.prices.corner, rng)
    }

    /// Begins a sweep of the empty board.
    fn start(&self, weights: &Weights, width: usize, rng: &mut Rng) -> (Arc<Model>, Beam, Front) {
        let (instance, size) = (Arc::clone(&self.instance), self.instance.size);
        let (model, _) =
            Pace::run(async |pace| Model::with_weights(instance, self.aim, weights, pace).await);
        let model = Arc::new(model);
        let mut beam = Beam::new(Arc::clone(&model), size, Instructions::fastest());
        let mut front = Front::new(&model);
        let sweep = Sweep::mowing(size, rng);
        let entries = self.instance.entries.iter();
        let biases: Vec<f32> = entries.map(|_| NOISE * rng.unit()).collect();
        let style = Style::new(sweep, self.left_free);
        front.start(&model, &mut beam, &[], style, &biases);
        front.open(&model, &mut beam, width, rng);
        (model, beam, front)
    }
}
