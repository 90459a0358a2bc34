//! What room is worth, and so what each word is worth in room.

use super::weights::{Setting, Settings, Traits, Weights};
use crate::skeleton::instance::{Entry, Instance};

/// A word adds two corners a letter, less this for the crossings that it usually makes.
const SHARED_CORNERS: f32 = 2.34;
/// The share of the corners that stays free, for each corner that the usual word adds.
const WASTE: f32 = 0.0073;
/// Further crossings and blocks shrink the words of a good layout to this share of their size.
const USUAL_SQUEEZE: f32 = 0.85;
/// Words that add so many corners each are short, and long.
const SHORT_SIZE: f32 = 3.0;
const LONG_SIZE: f32 = 12.0;
/// No word counts for more corners than this, so that sums of them keep their precision.
const PRICELESS: f32 = 2000.0;
/// Makes a required word one that is sure to pay for its room.
const REQUIRED_SURPLUS: f32 = 6.0;
/// A word that is expected to gain this many corners is as sure to be placed as any.
const SURE_GAIN: f32 = 4.0;

/// What a search is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Points,
    /// Every word is taken to be required, so the hard ones go first.
    EveryWord,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Price {
    /// The word's points, in corners.
    pub(super) value: f32,
    /// What laying it early is worth besides: a loss, if it would have been laid later anyway.
    pub(super) early: f32,
    /// How far its value exceeds the room that it takes.
    pub(super) surplus: f32,
    /// How much commoner its letters are than the usual letter, from -1 up.
    pub(super) ease: f32,
}

impl Price {
    /// What laying it gains in the middle of a sweep.
    fn urgency(self) -> f32 {
        self.surplus + 0.75 * self.early
    }
}

pub(crate) struct Prices {
    pub(super) words: Vec<Price>,
    pub(super) aim: Aim,
    /// The points that one corner is worth.
    pub(crate) corner: f32,
    /// The corners that a word of a good layout adds.
    pub(super) word_size: f32,
    /// The same on a scale from 0 for short words to 1 for long ones.
    pub(super) length: f32,
    /// How unequal the words of a good layout are in what they gain, from 0 to 1.
    pub(super) spread: f32,
    /// A guess at the corners that a good layout leaves free.
    pub(crate) left_free: f32,
    pub(crate) traits: Traits,
    /// The least surplus of a word that is worth its room.
    worthy: f32,
    /// The least urgency of a prime word.
    prime: f32,
}

impl Prices {
    pub(super) fn new(instance: &Instance, aim: Aim, weights: &Weights) -> Self {
        let corners = ((instance.size.rows() + 1) * (instance.size.cols() + 1)) as f32;
        let packed = best_packing(&instance.entries, corners);
        let taken: f32 = packed.iter().copied().map(size).sum();
        let usual_size = taken / packed.len() as f32;
        let word_size = (USUAL_SQUEEZE * usual_size).max(1.0);
        let length = (1.0 / word_size - 1.0 / SHORT_SIZE) / (1.0 / LONG_SIZE - 1.0 / SHORT_SIZE);
        let length = length.clamp(0.0, 1.0);
        let chosen = chosen_from(&packed);
        let share_packed = packed.len() as f32 / instance.entries.len() as f32;
        let traits = traits(aim, length, share_packed, chosen);
        let settings = weights.settings_for(&traits);
        let corner = match aim {
            Aim::Points => corner_price(chosen, &settings),
            Aim::EveryWord => packed.iter().copied().map(points).sum::<f32>() / taken,
        };

        let price = |(entry, ease): (&Entry, f32)| {
            // Every solution has the points of the required words, so they do not count.
            let value = match entry.required || aim == Aim::EveryWord {
                true => size(entry) + REQUIRED_SURPLUS,
                false => (points(entry) / corner).min(PRICELESS),
            };
            let surplus = value - size(entry);
            let likely =
                surplus + settings[Setting::Chance] + settings[Setting::ChanceByEase] * ease;
            let doubt = settings[Setting::Doubt];
            let expected = (likely + (likely * likely + doubt * doubt).sqrt()) / 2.0;
            let handiness = settings[Setting::EarlyEase] * ease
                + settings[Setting::EarlyLength] * (size(entry) / usual_size - 1.0);
            Price {
                value,
                early: settings[Setting::EarlySurplus] * expected
                    + handiness * expected.min(SURE_GAIN),
                surplus,
                ease,
            }
        };
        let words: Vec<Price> = instance
            .entries
            .iter()
            .zip(eases(instance))
            .map(price)
            .collect();
        let mut urgencies: Vec<f32> = words.iter().map(|price| price.urgency()).collect();
        urgencies.sort_by(|one, other| other.total_cmp(one));
        let prime = urgencies[packed.len() / 3];
        let spread = prime - urgencies[(packed.len() * 3 / 2).min(words.len() - 1)];
        Self {
            words,
            aim,
            corner,
            word_size,
            length,
            spread: spread / (spread + 3.0),
            left_free: (corners - taken).max(corners * (WASTE * word_size).min(0.5)),
            traits,
            worthy: -settings[Setting::WorthyShortfall],
            prime,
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
        self.words[word].surplus > self.worthy
    }

    pub(super) fn is_prime(&self, word: usize) -> bool {
        self.words[word].urgency() >= self.prime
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

/// Those of the `packed` words that the search may choose, or all if it has no choice.
fn chosen_from<'a>(packed: &'a [&'a Entry]) -> &'a [&'a Entry] {
    match packed.partition_point(|entry| entry.required) {
        required if required < packed.len() => &packed[required..],
        _ => packed,
    }
}

/// Beside one trait for each aim, three say how long the words are, how uneven their points, and
/// how few there are to choose from. Each is scaled to be near 0 for a usual list.
fn traits(aim: Aim, length: f32, share_packed: f32, chosen: &[&Entry]) -> Traits {
    if aim == Aim::EveryWord {
        return [0.0, 0.0, 0.0, 0.0, 1.0];
    }
    let evenness = density(chosen[chosen.len() - 1]) / density(chosen[chosen.len() / 4]);
    let scarcity = (4.0 * share_packed - 1.4).min(1.0);
    [1.0, 3.0 * length - 1.8, 1.5 - 3.0 * evenness, scarcity, 0.0]
}

fn corner_price(chosen: &[&Entry], settings: &Settings) -> f32 {
    let (middle, last) = (
        density(chosen[chosen.len() / 2]),
        density(chosen[chosen.len() - 1]),
    );
    let lead = 1.0 - last / middle;
    last * (settings[Setting::Price] + settings[Setting::PriceByLead] * lead).max(0.1)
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
