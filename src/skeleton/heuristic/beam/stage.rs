//! How the layouts of one level are judged, which changes as the board fills.

use crate::skeleton::heuristic::model::Model;
use crate::skeleton::heuristic::network::{Context, Evaluator, OPENING_TERMS, PROSPECTS};
use crate::skeleton::heuristic::prices::Aim;
use crate::skeleton::heuristic::space::SHAPES;
use crate::skeleton::heuristic::weights::Setting;

/// The input of the network that counts the letters in pairs that no word covers.
pub(super) const STRAYS_INPUT: usize = 2 * PROSPECTS;

/// The term of a move's estimate that counts the anchors that it gives up.
pub(super) const PASSED_TERM: usize = 3;
/// In a solid grid, a letter that stays uncrossed all but proves a layout wrong.
const UNCHECKED_COST: f32 = 30.0;

pub(super) struct Stage {
    pub(super) context: Context,
    pub(super) evaluator: Box<Evaluator>,
    /// The worth of each shape of the census.
    pub(super) shapes: [f32; SHAPES],
    /// How much of a word's `early` price applies.
    pub(super) earliness: f32,
    /// For each letter that no word will cross.
    pub(super) unchecked_cost: f32,
}

impl Stage {
    pub(super) fn new(model: &Model) -> Self {
        Self {
            context: [0.0; _],
            evaluator: Evaluator::new(&model.network),
            shapes: [0.0; _],
            earliness: 0.0,
            unchecked_cost: 0.0,
        }
    }

    /// For layouts with room for `words_left` more of the `unused` words.
    pub(super) fn enter(&mut self, model: &Model, words_left: f32, unused: usize, is_solid: bool) {
        let (prices, end) = (&model.prices, nearness_of_end(words_left));
        let settings = &prices.settings;
        self.earliness = words_left / (words_left + settings[Setting::SecondChance].max(0.1));
        if is_solid {
            return self.seek_solid_blocks();
        }
        self.unchecked_cost = 0.0;
        self.context = [
            1.0,
            prices.length - 0.5,
            end,
            (prices.length - 0.5) * end,
            prices.spread,
            (words_left / (unused + 1) as f32).min(1.0),
            20.0 / (20 + unused) as f32,
            f32::from(u8::from(prices.aim == Aim::EveryWord)),
        ];
        self.evaluator.enter(&model.network, &self.context);

        let [narrow, outline, short] =
            [Setting::Narrow, Setting::Outline, Setting::Short].map(|setting| settings[setting]);
        let shapes = [
            narrow + 2.0 * outline,
            -outline,
            settings[Setting::Room] - narrow + 2.0 * short,
            -short,
        ];
        let discount = 1.0 + (settings[Setting::LastRoom] - 1.0) * end;
        self.shapes = shapes.map(|worth| worth * discount);
    }

    /// A grid in which every letter is crossed is nothing like the layouts that the network knows.
    fn seek_solid_blocks(&mut self) {
        self.unchecked_cost = UNCHECKED_COST;
        self.shapes = [0.0, 0.25, 0.5, 0.0];
        let mut opening = [0.0; OPENING_TERMS];
        opening[PASSED_TERM] = -UNCHECKED_COST;
        let moving = [-1.0, -0.3, 0.0, -0.3, 2.0, 0.0, 0.0, 0.0];
        self.evaluator.bypass(opening, moving);
    }
}

/// From 0 on an endless board to 1 on a full one.
#[inline]
pub(super) fn nearness_of_end(words_left: f32) -> f32 {
    4.0 / (4.0 + words_left)
}
