//! What the beam believes a half-finished layout to be worth, in corners of room.
//!
//! The numbers come from stochastic gradient ascent on the scores that the beam reaches on random
//! English lists, with many ranges of word length and many ways of giving points.

use super::anchor::Prospects;
use super::space::SHAPES;

#[derive(Clone, Debug)]
pub(super) struct Weights {
    /// For each shape that [`Space::census`](super::space::Space::census) counts.
    pub(super) shapes: [f32; SHAPES],
    /// For each kind and grade of an anchor's prospects.
    pub(super) prospects: [[f32; Prospects::GRADES]; Prospects::KINDS],
    /// For a letter that the next word must cover, and for being short of anchors.
    pub(super) risks: [f32; 2],
    /// The most such letters that count.
    safe_strays: u32,
    /// For what using a word up costs the rest of the layout: its surplus, and common letters.
    pub(super) early: [f32; 2],
    /// For a first estimate of a move: the corners that it takes, the free corners next to them,
    /// its further crossings, and the cells where it touches a parallel word.
    pub(super) glance: [f32; 4],
    /// For the same estimate: each letter of the word.
    pub(super) allure: f32,
}

/// For layouts whose words add [`SHORT_SIZE`] corners each.
const SHORT_WORDS: Weights = Weights {
    shapes: [-0.35, 0.74, -0.09, 0.14],
    prospects: [
        [0.22, 0.53, 0.55, 0.63, 0.76, 0.84],
        [-0.31, -0.11, 0.05, 0.21, 0.41, 0.57],
        [0.0, 0.87, 0.97, 0.92, 0.87, 0.87],
        [-0.05, 0.16, 0.32, 0.58, 0.84, 1.0],
    ],
    safe_strays: SAFE_STRAYS,
    risks: [1.85, -0.05],
    early: [-1.04, -0.86],
    glance: [-1.07, -0.56, 0.53, 0.69],
    allure: 0.51,
};

/// For layouts whose words add [`LONG_SIZE`] corners each.
const LONG_WORDS: Weights = Weights {
    shapes: [-0.23, 0.33, 0.33, 0.13],
    prospects: [
        [0.32, 0.27, 0.4, 0.48, 0.61, 0.73],
        [-0.19, -0.07, 0.0, 0.12, 0.19, 0.21],
        [0.0, 0.4, 0.35, 0.35, 0.35, 0.35],
        [0.0, 0.16, 0.32, 0.48, 0.64, 0.9],
    ],
    safe_strays: SAFE_STRAYS,
    risks: [-0.27, -1.1],
    early: [-1.14, -0.51],
    glance: [-0.83, -0.62, 0.53, -1.46],
    allure: 0.76,
};

/// Between these two sizes, the weights are blended.
const SHORT_SIZE: f32 = 3.0;
const LONG_SIZE: f32 = 12.0;
/// Stray letters foretell crossings, but more than this many are seldom all covered.
const SAFE_STRAYS: u32 = 4;
/// Room keeps this much of its price when the board is all but full.
const LAST_ROOM: f32 = 0.78;
/// With room for this many more words, its price is halfway there.
const ENDGAME_WORDS: f32 = 4.0;
/// With room for this many more words, half of what a word could earn later is still to be had.
const SECOND_CHANCE_WORDS: f32 = 7.35;

impl Weights {
    /// For layouts whose words add `size` corners each.
    pub(super) fn for_word_size(size: f32) -> Self {
        let share = (1.0 / size - 1.0 / SHORT_SIZE) / (1.0 / LONG_SIZE - 1.0 / SHORT_SIZE);
        let (short, long, share) = (&SHORT_WORDS, &LONG_WORDS, share.clamp(0.0, 1.0));
        Self {
            shapes: blend(short.shapes, long.shapes, share),
            prospects: std::array::from_fn(|kind| {
                blend(short.prospects[kind], long.prospects[kind], share)
            }),
            safe_strays: SAFE_STRAYS,
            risks: blend(short.risks, long.risks, share),
            early: blend(short.early, long.early, share),
            glance: blend(short.glance, long.glance, share),
            allure: short.allure + (long.allure - short.allure) * share,
        }
    }

    /// The weights for a board with room for only `words_left` more words.
    pub(super) fn towards_the_end(&self, words_left: f32) -> Self {
        let room = LAST_ROOM + (1.0 - LAST_ROOM) * words_left / (words_left + ENDGAME_WORDS);
        Self {
            shapes: self.shapes.map(|weight| weight * room),
            glance: self.glance.map(|weight| weight * room),
            ..*self
        }
    }

    /// The weights for a grid in which every letter is crossed.
    pub(super) fn solid(&self) -> Self {
        Self {
            glance: [-1.0, -0.3, 2.0, 2.0],
            risks: [0.5, 0.0],
            safe_strays: u32::MAX,
            prospects: [[0.0; Prospects::GRADES]; Prospects::KINDS],
            shapes: [0.0, 0.25, 0.5, 0.0],
            allure: 0.0,
            ..*self
        }
    }

    /// `strays` counts the letters in pairs that no word covers.
    #[inline]
    pub(super) fn risk(&self, strays: u32, anchors: usize) -> f32 {
        self.risks[0] * strays.min(self.safe_strays) as f32
            + self.risks[1] * 4.0 / (2 + anchors) as f32
    }

    #[inline]
    pub(super) fn anchor(&self, prospects: Prospects) -> f32 {
        let weight = |kind: usize| self.prospects[kind][prospects.grade(kind)];
        (weight(0) + weight(1)) + (weight(2) + weight(3))
    }
}

/// How much of [`Weights::early`] applies on a board with room for `words_left` more words.
pub(super) fn earliness(words_left: f32) -> f32 {
    words_left / (words_left + SECOND_CHANCE_WORDS)
}

fn blend<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    std::array::from_fn(|index| from[index] + (to[index] - from[index]) * share)
}

/// Adds in pairs, which is shorter work than one long chain and the same on every processor.
#[inline]
pub(super) fn dot(weights: [f32; 4], counts: [u32; 4]) -> f32 {
    let term = |index: usize| weights[index] * counts[index] as i32 as f32;
    (term(0) + term(2)) + (term(1) + term(3))
}
