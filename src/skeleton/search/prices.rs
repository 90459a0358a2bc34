//! What room is worth, and so what each word is worth in room.

use super::weights::{WORD, WORD_FEATURES, dot};
use crate::skeleton::instance::{Entry, Instance};

/// A word adds two corners a letter, less this for the crossings that it usually makes.
const SHARED_CORNERS: f32 = 2.5;
/// The part of the corners that a good layout takes.
const USUAL_COVER: f32 = 0.85;
/// No word counts for more corners than this, so that sums of them keep their precision.
const PRICELESS: f32 = 2000.0;
/// A word that falls this many corners short of paying for its room is rarely placed.
const WORTHY_SHORTFALL: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Price {
    /// The word's points, in corners.
    pub(super) value: f32,
    /// How far its value exceeds the room that it takes.
    pub(super) surplus: f32,
    /// What laying it early is worth besides: mostly a loss, since it could have been laid later.
    pub(super) early: f32,
    /// How much commoner its letters are than the usual letter, from -1 up.
    pub(super) ease: f32,
}

pub(super) struct Prices {
    pub(super) words: Vec<Price>,
    /// Every word, the greatest surplus first.
    pub(super) ranking: Vec<u16>,
    /// The points that one corner is worth.
    pub(super) corner: f32,
    /// The corners that a word of a good layout adds.
    pub(super) word_size: f32,
    /// A guess at the corners that a good layout leaves free.
    pub(super) left_free: f32,
}

impl Prices {
    pub(super) fn new(instance: &Instance) -> Self {
        let corners = ((instance.size.rows() + 1) * (instance.size.cols() + 1)) as f32;
        let packed = best_packing(&instance.entries, corners);
        let taken: f32 = packed.iter().copied().map(size).sum();
        let corner = corner_price(&packed);
        let price = |(entry, ease): (&Entry, f32)| {
            let value = (points(entry) / corner).min(PRICELESS);
            let surplus = value - size(entry);
            let surplus = if entry.required {
                surplus.max(0.0)
            } else {
                surplus
            };
            let early = dot(&WORD, &word_features(entry, surplus, ease));
            Price {
                value,
                surplus,
                early,
                ease,
            }
        };
        let words: Vec<Price> = instance
            .entries
            .iter()
            .zip(eases(instance))
            .map(price)
            .collect();
        let mut ranking: Vec<u16> = (0..words.len() as u16).collect();
        let surplus = |word: &u16| words[usize::from(*word)].surplus;
        ranking.sort_by(|one, other| surplus(other).total_cmp(&surplus(one)));
        Self {
            words,
            ranking,
            corner,
            word_size: (taken / packed.len() as f32).max(2.0) * USUAL_COVER,
            left_free: corners - taken.min(corners * USUAL_COVER),
        }
    }

    pub(super) fn is_worthy(&self, word: usize) -> bool {
        self.words[word].surplus > -WORTHY_SHORTFALL
    }
}

/// A word without points is still a way to reach others, and it must not divide by zero.
fn points(entry: &Entry) -> f32 {
    (entry.points as f32).max(0.01)
}

fn size(entry: &Entry) -> f32 {
    (2.0 * entry.letters.len() as f32 - SHARED_CORNERS).max(0.5)
}

fn density(entry: &Entry) -> f32 {
    points(entry) / size(entry)
}

/// The words that would fill `corners` best if any word fitted anywhere, the densest first.
fn best_packing(entries: &[Entry], mut corners: f32) -> Vec<&Entry> {
    let mut packed: Vec<&Entry> = entries.iter().collect();
    packed.sort_by(|one, other| {
        (other.required.cmp(&one.required)).then(density(other).total_cmp(&density(one)))
    });
    packed.retain(|entry| {
        let has_room = corners > 0.0;
        corners -= size(entry);
        has_room
    });
    packed.sort_by(|one, other| density(other).total_cmp(&density(one)));
    packed
}

/// One more corner would go to a word somewhat better than the last that is packed.
fn corner_price(packed: &[&Entry]) -> f32 {
    let (middle, last) = (packed[packed.len() / 2], packed[packed.len() - 1]);
    0.2 * density(middle) + 1.0 * density(last)
}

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

pub(super) fn word_features(entry: &Entry, surplus: f32, ease: f32) -> [f32; WORD_FEATURES] {
    let soft_positive = |number: f32| (number + (number * number + 4.0).sqrt()) / 2.0;
    let wanted = soft_positive(surplus + 2.0) - soft_positive(surplus - 2.0);
    let len = entry.letters.len() as f32;
    [
        soft_positive(surplus),
        wanted,
        wanted * ease,
        wanted / len,
        surplus.clamp(0.0, 12.0),
        len,
    ]
}
