//! How the layouts of one level are judged, which changes as the board fills.

use std::sync::Arc;

use super::Merit;
use super::network::{Context, Evaluator, Network, OPENING_TERMS, PROSPECTS, ROOM_TERMS};
use super::space::SHAPES;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::heuristic::prices::Aim;
use crate::skeleton::heuristic::weights::{Setting, Settings};

/// The input of the network that counts the letters in pairs that no word covers.
pub(super) const STRAYS_INPUT: usize = 2 * PROSPECTS;

/// The term of a move's estimate that counts the anchors that it gives up.
pub(super) const PASSED_TERM: usize = 3;
/// In a solid grid, a letter that stays uncrossed all but proves a layout wrong.
const UNCHECKED_COST: f32 = 30.0;
/// The room that a move takes is added up in integers, in so many parts of a corner.
const ROOM_PARTS: f32 = 1024.0;

pub(crate) struct Stage {
    network: Arc<Network>,
    settings: Settings,
    /// The corners that a word of a good layout adds.
    pub(super) word_size: f32,
    pub(crate) context: Context,
    pub(crate) evaluator: Box<Evaluator>,
    /// The worth of each shape of the census.
    pub(super) shapes: [f32; SHAPES],
    /// How much of a word's `early` price applies.
    pub(super) earliness: f32,
    /// For each letter that no word will cross.
    pub(super) unchecked_cost: f32,
    /// What each word adds to the estimate of a move, and each term of the room that it takes.
    word_gains: Vec<f32>,
    room_gains: [i64; ROOM_TERMS],
}

impl Stage {
    pub(super) fn new(model: &Model) -> Self {
        let prices = &model.prices;
        let mut context = [0.0; _];
        context[..2].copy_from_slice(&[1.0, prices.length - 0.5]);
        context[4] = prices.spread;
        context[7] = f32::from(u8::from(prices.aim == Aim::EveryWord));
        Self {
            network: Arc::clone(&model.weights.network),
            settings: model.weights.settings_for(&prices.traits),
            word_size: prices.word_size,
            context,
            evaluator: Evaluator::new(&model.weights.network),
            shapes: [0.0; _],
            earliness: 0.0,
            unchecked_cost: 0.0,
            word_gains: Vec::new(),
            room_gains: [0; _],
        }
    }

    /// For layouts with room for `words_left` more of the `unused` words.
    pub(super) fn enter(&mut self, words_left: f32, unused: usize, is_solid: bool) {
        let (settings, end) = (&self.settings, nearness_of_end(words_left));
        self.earliness = words_left / (words_left + settings[Setting::SecondChance].max(0.1));
        if is_solid {
            return self.seek_solid_blocks();
        }
        self.unchecked_cost = 0.0;
        self.context[2] = end;
        self.context[3] = self.context[1] * end;
        self.context[5] = (words_left / (unused + 1) as f32).min(1.0);
        self.context[6] = 20.0 / (20 + unused) as f32;
        self.evaluator.enter(&self.network, &self.context);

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

    /// Works out once for the level what [`gain`](Self::gain) needs.
    pub(super) fn price_words(&mut self, merits: &[Merit]) {
        let [room @ .., by_length, by_ease] = self.evaluator.moving;
        self.room_gains = room.map(|weight| (weight * ROOM_PARTS) as i64);
        let gain = |merit: &Merit| {
            let [length, ease] = merit.terms;
            merit.value + self.earliness * merit.early + by_length * length + by_ease * ease
        };
        self.word_gains.clear();
        self.word_gains.extend(merits.iter().map(gain));
    }

    /// What a move adds to the promise of its opening, by a linear estimate.
    #[inline(always)]
    pub(super) fn gain(&self, word: u16, room: [u32; ROOM_TERMS]) -> f32 {
        let mut parts = 0;
        for (count, gain) in room.into_iter().zip(self.room_gains) {
            parts += i64::from(count) * gain;
        }
        self.word_gains[usize::from(word)] + parts as f32 / ROOM_PARTS
    }
}

/// From 0 on an endless board to 1 on a full one.
#[inline]
pub(super) fn nearness_of_end(words_left: f32) -> f32 {
    4.0 / (4.0 + words_left)
}
