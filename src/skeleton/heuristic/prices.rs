//! What room is worth, and so what each word is worth in room.

use super::weights::Weights;
use crate::skeleton::instance::{Entry, Instance};

/// A word adds two corners a letter, less this for the crossings that it usually makes.
const SHARED_CORNERS: f32 = 2.34;
/// A corner is worth these shares of what it earns in the middle and in the last of the words
/// that would fill the board best.
const MIDDLE_SHARE: f32 = 0.09;
const LAST_SHARE: f32 = 1.02;
/// The share of the corners that stays free, for each corner that the usual word adds.
const WASTE: f32 = 0.0073;
/// Further crossings and blocks shrink the words of a good layout to this share of their size.
const USUAL_SQUEEZE: f32 = 0.85;
/// No word counts for more corners than this, so that sums of them keep their precision.
const PRICELESS: f32 = 2000.0;
/// A word that falls this many corners short of paying for its room is rarely placed.
const WORTHY_SHORTFALL: f32 = 1.64;
/// Within this many corners of paying for its room, a word may or may not be placed.
const DOUBT: f32 = 1.51;
/// Makes a required word one that is sure to pay for its room.
const REQUIRED_SURPLUS: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Price {
    /// The word's points, in corners.
    pub(super) value: f32,
    /// What laying it early is worth besides: a loss, if it would have been laid later anyway.
    pub(super) early: f32,
    /// How far its value exceeds the room that it takes.
    pub(super) surplus: f32,
}

pub(super) struct Prices {
    pub(super) words: Vec<Price>,
    /// The points that one corner is worth.
    pub(super) corner: f32,
    /// The corners that a word of a good layout adds.
    pub(super) word_size: f32,
    /// A guess at the corners that a good layout leaves free.
    pub(super) left_free: f32,
    pub(super) weights: Weights,
}

impl Prices {
    pub(super) fn new(instance: &Instance) -> Self {
        Self::of(&instance.entries, instance)
    }

    /// `entries` are those of `instance`, perhaps with other points.
    pub(super) fn of(entries: &[Entry], instance: &Instance) -> Self {
        let corners = ((instance.size.rows() + 1) * (instance.size.cols() + 1)) as f32;
        let packed = best_packing(entries, corners);
        let taken: f32 = packed.iter().copied().map(size).sum();
        let word_size = (USUAL_SQUEEZE * taken / packed.len() as f32).max(1.0);
        let weights = Weights::for_word_size(word_size);
        let corner = corner_price(&packed);

        let price = |(entry, ease): (&Entry, f32)| {
            // Every solution has the points of the required words, so they do not count.
            let value = match entry.required {
                true => size(entry) + REQUIRED_SURPLUS,
                false => (points(entry) / corner).min(PRICELESS),
            };
            let surplus = value - size(entry);
            let expected = (surplus + (surplus * surplus + DOUBT * DOUBT).sqrt()) / 2.0;
            let early = weights.early[0] * expected + weights.early[1] * ease * expected.min(4.0);
            Price {
                value,
                early,
                surplus,
            }
        };
        Self {
            words: entries.iter().zip(eases(instance)).map(price).collect(),
            corner,
            word_size,
            left_free: (corners - taken).max(corners * (WASTE * word_size).min(0.5)),
            weights,
        }
    }

    /// Every word, the greatest surplus first.
    pub(super) fn ranking(&self) -> Vec<u16> {
        let mut ranking: Vec<u16> = (0..self.words.len() as u16).collect();
        let surplus = |word: &u16| self.words[usize::from(*word)].surplus;
        ranking.sort_by(|one, other| surplus(other).total_cmp(&surplus(one)));
        ranking
    }

    pub(super) fn is_worthy(&self, word: usize) -> bool {
        self.words[word].surplus > -WORTHY_SHORTFALL
    }
}

/// Never zero, so that there is a price to divide by.
fn points(entry: &Entry) -> f32 {
    (entry.points as f32).max(0.01)
}

fn size(entry: &Entry) -> f32 {
    (2.0 * entry.letters.len() as f32 - SHARED_CORNERS).max(0.5)
}

fn density(entry: &Entry) -> f32 {
    points(entry) / size(entry)
}

/// The required words, then those that would best fill the rest of `corners` if any word fitted
/// anywhere, the densest first.
fn best_packing(entries: &[Entry], mut corners: f32) -> Vec<&Entry> {
    let mut packed: Vec<&Entry> = entries.iter().collect();
    packed.sort_by(|one, other| {
        other
            .required
            .cmp(&one.required)
            .then(density(other).total_cmp(&density(one)))
    });
    packed.retain(|entry| {
        let has_room = corners > 0.0;
        corners -= size(entry);
        has_room
    });
    packed
}

fn corner_price(packed: &[&Entry]) -> f32 {
    let required = packed.partition_point(|entry| entry.required);
    let chosen = if required < packed.len() {
        &packed[required..]
    } else {
        packed
    };
    MIDDLE_SHARE * density(chosen[chosen.len() / 2])
        + LAST_SHARE * density(chosen[chosen.len() - 1])
}

/// For each word, how much commoner its letters are than the usual letter, from -1 up.
fn eases(instance: &Instance) -> impl Iterator<Item = f32> {
    let letters = || instance.entries.iter().flat_map(|entry| &entry.letters);
    let mut counts = vec![0.0; instance.alphabet];
    letters().for_each(|&letter| counts[letter as usize] += 1.0);
    let usual = counts.iter().map(|count| count * count).sum::<f32>() / letters().count() as f32;
    instance.entries.iter().map(move |entry| {
        let total: f32 = entry
            .letters
            .iter()
            .map(|&letter| counts[letter as usize])
            .sum();
        total / (usual * entry.letters.len() as f32) - 1.0
    })
}
