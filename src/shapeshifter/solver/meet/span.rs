//! Gaussian elimination over GF(2), for games of two symbols.

use crate::search::{Pace, steps_in};
use crate::shapeshifter::solver::key::Key;
use crate::shapeshifter::solver::puzzle::Tile;

const WORD_BITS: usize = u64::BITS as usize;

/// Every change to the board that moving some tiles about can make, and every sum of such changes.
pub(super) struct Span {
    cells: usize,
    /// In echelon form: no vector holds the pivot of an earlier one, so any prefix is a basis too.
    basis: Vec<Vector>,
}

struct Vector {
    /// The lowest cell in `bits`.
    pivot: usize,
    bits: Vec<u64>,
}

impl Span {
    pub(super) fn new(cells: usize) -> Self {
        let basis = Vec::new();
        Self { cells, basis }
    }

    pub(super) fn rank(&self) -> usize {
        self.basis.len()
    }

    /// Moving a tile changes an even number of cells, so one dimension is always out of reach.
    pub(super) fn is_full(&self) -> bool {
        self.rank() + 1 == self.cells
    }

    /// At most what the span holds once `tile` is added.
    pub(super) fn bytes_with(&self, tile: &Tile) -> usize {
        let vector = 2 * size_of::<Vector>() + self.words() * size_of::<u64>();
        self.rank_with(tile).saturating_mul(vector)
    }

    /// Roughly how long adding `tile` takes.
    pub(super) fn nanos_to_add(&self, tile: &Tile) -> f64 {
        tile.choices() as f64 * self.nanos_to_reduce(self.rank_with(tile)) as f64
    }

    /// Adds the changes that moving `tile` can make.
    pub(super) async fn add(&mut self, tile: &Tile, pace: &mut Pace) {
        for position in tile.positions().skip(1) {
            let mut bits = vec![0; self.words()];
            for cell in tile.cells.iter().flat_map(|&cell| [cell, position + cell]) {
                bits[cell / WORD_BITS] ^= 1 << (cell % WORD_BITS);
            }
            self.reduce(&mut bits);
            let pivot = ones(&bits).next();
            self.basis.extend(pivot.map(|pivot| Vector { pivot, bits }));
            pace.spend(steps_in(tile.area() + self.nanos_to_reduce(self.rank())))
                .await;
        }
    }

    /// Changes the keys of the pivot cells so that the first `rank` basis vectors have the key 0.
    pub(super) async fn blind(&self, keys: &mut [Key], rank: usize, pace: &mut Pace) {
        for Vector { pivot, bits } in self.basis[..rank].iter().rev() {
            keys[*pivot] = ones(bits).skip(1).fold(0, |sum, cell| sum ^ keys[cell]);
            pace.spend(steps_in(self.cells / 2)).await;
        }
    }

    fn reduce(&self, bits: &mut [u64]) {
        for vector in &self.basis {
            let first = vector.pivot / WORD_BITS;
            if bits[first] >> (vector.pivot % WORD_BITS) & 1 == 1 {
                for (word, other) in bits[first..].iter_mut().zip(&vector.bits[first..]) {
                    *word ^= other;
                }
            }
        }
    }

    fn words(&self) -> usize {
        self.cells.div_ceil(WORD_BITS)
    }

    fn rank_with(&self, tile: &Tile) -> usize {
        (self.rank() + tile.choices()).min(self.cells)
    }

    fn nanos_to_reduce(&self, rank: usize) -> usize {
        rank.saturating_mul(3 + self.words() / 12)
    }
}

fn ones(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(index, &word)| {
        std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
            .take_while(|&rest| rest != 0)
            .map(move |rest| index * WORD_BITS + rest.trailing_zeros() as usize)
    })
}
