//! What the beam believes a half-finished layout to be worth, in corners of room.
//!
//! The numbers are least-squares fits: half-finished layouts of many random lists were completed
//! by a narrow beam, and their features were regressed on the scores reached.

use super::anchor::Prospects;
use super::space::SHAPES;

/// The number of features that [`Weights::word`] weighs.
pub(super) const WORD_FEATURES: usize = 6;
/// The number of features that [`Weights::glance`] weighs.
pub(super) const GLANCE_FEATURES: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Weights {
    /// For each shape that [`Space::census`](super::space::Space::census) counts.
    pub(super) shapes: [f32; SHAPES],
    /// For each kind and grade of an anchor's prospects.
    pub(super) prospects: [[f32; Prospects::GRADES]; Prospects::KINDS],
    /// For a pair of letters that the next word must cover.
    pub(super) stray: f32,
    /// For a first estimate of a move, made before the word is laid.
    pub(super) glance: [f32; GLANCE_FEATURES],
}

/// While there is room for many more words.
const MIDGAME: Weights = Weights {
    shapes: [-0.6, 0.8, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    prospects: [
        [0.1, 0.7, 0.7, 0.7, 0.7, 0.7],
        [0.0; 6],
        [0.0, 0.5, 0.5, 0.5, 0.5, 0.5],
        [0.0; 6],
    ],
    stray: 0.0,
    glance: [-1.0, -0.4, 0.0, -0.4, 0.0, 0.0, 0.5, -1.0],
};

/// When the board is full.
const ENDGAME: Weights = Weights {
    shapes: [-0.3, 0.4, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    prospects: [
        [0.1, 0.7, 0.7, 0.7, 0.7, 0.7],
        [0.0; 6],
        [0.0, 0.5, 0.5, 0.5, 0.5, 0.5],
        [0.0; 6],
    ],
    stray: 0.0,
    glance: [-0.5, -0.2, 0.0, -0.2, 0.0, 0.0, 0.3, -1.0],
};

/// What using a word up costs the rest of the layout, when nearly all of it is still to come.
pub(super) const WORD: [f32; WORD_FEATURES] = [-1.0, 0.0, 0.0, 0.0, 0.0, 0.0];

/// With room for this many more words, the weights are halfway to the endgame.
const ENDGAME_WORDS: f32 = 4.0;

impl Weights {
    pub(super) fn midgame_share(words_left: f32) -> f32 {
        words_left / (words_left + ENDGAME_WORDS)
    }

    pub(super) fn with_room_for(words_left: f32) -> Self {
        let share = Self::midgame_share(words_left);
        let (late, early) = (&ENDGAME, &MIDGAME);
        Self {
            shapes: blend(late.shapes, early.shapes, share),
            prospects: std::array::from_fn(|kind| {
                blend(late.prospects[kind], early.prospects[kind], share)
            }),
            stray: blend([late.stray], [early.stray], share)[0],
            glance: blend(late.glance, early.glance, share),
        }
    }

    #[inline(always)]
    pub(super) fn anchor(&self, prospects: Prospects) -> f32 {
        let weight = |kind: usize| self.prospects[kind][prospects.grade(kind)];
        (weight(0) + weight(1)) + (weight(2) + weight(3))
    }
}

fn blend<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    std::array::from_fn(|index| from[index] + (to[index] - from[index]) * share)
}

#[inline(always)]
pub(super) fn dot<const N: usize>(weights: &[f32; N], features: &[f32; N]) -> f32 {
    weights
        .iter()
        .zip(features)
        .map(|(weight, feature)| weight * feature)
        .sum()
}
