//! What the parts of a floating layout are worth, in corners.
//!
//! No one setting suits every list, so each run draws its own.

use crate::random::Rng;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::instance::Letter;

/// What a crossing is worth, and how much less for each factor e in the other uses of its letter.
const CROSSING: f32 = 4.5;
const COMMONNESS: f32 = 0.5;
/// The most that chance adds to the crossings of a letter, and to a word.
const LETTER_LUCK: f32 = 1.0;
const WORD_LUCK: f32 = 0.3;
/// Long words and words of rare letters go first.
const LENGTH: f32 = 0.7;
const EASE: f32 = 3.0;
const CELL_COST: f32 = 0.1;
/// Chance changes the cost of a cell by a factor of up to e to this power, and the rest by less.
const CELL_SPREAD: f32 = 0.8;
const SPREAD: f32 = 0.2;

pub(super) struct Worths {
    pub(super) words: Vec<f32>,
    /// For each letter.
    pub(super) crossings: Vec<f32>,
    /// The cost of each cell of the frame.
    pub(super) cell_cost: f32,
}

impl Worths {
    /// `bonuses` has one for each word.
    pub(super) fn draw(model: &Model, bonuses: &[f32], rng: &mut Rng) -> Self {
        let [crossing, commonness, length, ease] =
            [CROSSING, COMMONNESS, LENGTH, EASE].map(|usual| rng.vary(usual, SPREAD));
        let word_worth = |(word, bonus): (usize, &f32)| {
            let len = model.entry(word as u16).letters.len();
            length * len as f32 - ease * model.prices.words[word].ease
                + bonus
                + WORD_LUCK * rng.unit()
        };
        let words = bonuses.iter().enumerate().map(word_worth).collect();
        let crossing_worth = |letter: Letter| {
            let other_uses = model.lexicon.words_with(letter).count().max(2) - 1;
            crossing - commonness * (other_uses as f32).ln() + LETTER_LUCK * rng.unit()
        };
        let letters = 0..model.instance.alphabet as Letter;
        Self {
            words,
            crossings: letters.map(crossing_worth).collect(),
            cell_cost: rng.vary(CELL_COST, CELL_SPREAD),
        }
    }
}
