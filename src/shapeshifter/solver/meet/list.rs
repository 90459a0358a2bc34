//! Every way to place a few tiles, sorted by key.

use super::sieve::Sieve;
use crate::search::{Pace, steps_in};
use crate::shapeshifter::solver::key::{Key, Keys};

/// One way to place a list's tiles.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub(super) key: Key,
    /// The tiles' choices, as the digits of one number.
    pub(super) choices: u32,
}

/// Entries in buckets, by the low digits of their keys.
#[derive(Default)]
pub(super) struct List {
    /// Each tile with its number of choices, the lowest digit of [`Entry::choices`] first.
    tiles: Vec<(usize, u32)>,
    entries: Vec<Entry>,
    bucket_starts: Vec<u32>,
}

impl List {
    /// What an entry costs, counting the unsorted copy and its part of the bucket index.
    pub(super) const ENTRY_BYTES: usize = size_of::<Entry>() + size_of::<Key>() + size_of::<u32>();

    pub(super) async fn new(
        tiles: &[usize],
        sieve: &Sieve,
        modulus: u8,
        digits: u32,
        pace: &mut Pace,
    ) -> Self {
        let arithmetic = Keys::new(modulus);
        let keys = all_sums(tiles, sieve, arithmetic, pace).await;
        let mut bucket_starts = vec![0; usize::from(modulus).pow(digits) + 1];
        for &key in &keys {
            bucket_starts[arithmetic.low_number(key, digits)] += 1;
            pace.spend(0.003).await;
        }
        for bucket in 1..bucket_starts.len() {
            bucket_starts[bucket] += bucket_starts[bucket - 1];
        }
        let mut entries = vec![Entry::default(); keys.len()];
        for (choices, &key) in (0..).zip(&keys) {
            let start = &mut bucket_starts[arithmetic.low_number(key, digits)];
            *start -= 1;
            entries[*start as usize] = Entry { key, choices };
            pace.spend(0.01).await;
        }
        let with_choices = |&tile: &usize| (tile, sieve.keys[tile].len() as u32);
        Self {
            tiles: tiles.iter().map(with_choices).collect(),
            entries,
            bucket_starts,
        }
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    #[inline]
    pub(super) fn bucket(&self, number: usize) -> &[Entry] {
        &self.entries[self.bucket_starts[number] as usize..self.bucket_starts[number + 1] as usize]
    }

    /// Writes the choices that are packed in an entry into `choices`, by tile.
    pub(super) fn unpack(&self, mut packed: u32, choices: &mut [usize]) {
        for &(tile, count) in &self.tiles {
            choices[tile] = (packed % count) as usize;
            packed /= count;
        }
    }
}

async fn all_sums(tiles: &[usize], sieve: &Sieve, arithmetic: Keys, pace: &mut Pace) -> Vec<Key> {
    let count = tiles.iter().map(|&tile| sieve.keys[tile].len()).product();
    let mut sums = Vec::with_capacity(count);
    sums.push(0);
    for &tile in tiles {
        // The first choice has the key 0, so its sums are there already.
        let earlier = sums.len();
        for &key in &sieve.keys[tile][1..] {
            for index in 0..earlier {
                sums.push(arithmetic.add(sums[index], key));
            }
            pace.spend(steps_in(2 * earlier)).await;
        }
    }
    sums
}
