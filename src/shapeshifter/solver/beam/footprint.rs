//! How a tile meets the regions around it.

use std::collections::BTreeMap;

use super::floats::Floats;
use super::region::{Region, Window};
use crate::shapeshifter::solver::puzzle::{Puzzle, Tile};

/// The ways in which a tile can touch a region.
pub(super) struct Footprint {
    /// How many distinct patterns it shows. The empty one has the index 0.
    pub(super) patterns: usize,
    pub(super) contacts: Vec<Contact>,
    /// By state and pattern: the state that is left.
    successors: Vec<u16>,
}

/// With the tile at any position, the region at the site `shift` cells on shows one pattern.
pub(super) struct Contact {
    pub(super) shift: isize,
    pub(super) pattern: usize,
}

impl Footprint {
    pub(super) fn new(puzzle: &Puzzle, tile: &Tile, region: &Region) -> Self {
        let size = region.size;
        let mut touched = BTreeMap::<(isize, isize), u16>::new();
        for cell in &tile.cells {
            for bit in 0..size.cells() {
                let row = (cell / puzzle.cols) as isize - (bit / size.cols) as isize;
                let col = (cell % puzzle.cols) as isize - (bit % size.cols) as isize;
                *touched.entry((row, col)).or_default() |= 1 << bit;
            }
        }
        let mut patterns: Vec<u16> = touched.values().copied().chain([0]).collect();
        patterns.sort_unstable();
        patterns.dedup();
        let mut successors = Vec::with_capacity(region.states() * patterns.len());
        for state in 0..region.states() {
            successors.extend(patterns.iter().map(|&pattern| region.after(state, pattern)));
        }
        let contact = |((row, col), pattern)| Contact {
            shift: row * puzzle.cols as isize + col,
            pattern: patterns.partition_point(|&other| other < pattern),
        };
        Self {
            contacts: touched.into_iter().map(contact).collect(),
            patterns: patterns.len(),
            successors,
        }
    }

    /// By pattern: what is left of `state`.
    #[inline(always)]
    pub(super) fn successors(&self, state: usize) -> &[u16] {
        &self.successors[state * self.patterns..][..self.patterns]
    }

    /// From the chance that some tiles clear each state, finds the chance that they do so with
    /// this one too, if it shows its patterns with the given `odds`.
    #[inline(always)]
    pub(super) fn add_to(&self, odds: &[Floats], without: &[Floats], with: &mut [Floats]) {
        for (chance, successors) in with
            .iter_mut()
            .zip(self.successors.chunks_exact(self.patterns))
        {
            let mut sum = Floats::ZERO;
            for (&successor, &odds) in successors.iter().zip(odds) {
                sum += odds * without[usize::from(successor)];
            }
            *chance = sum;
        }
    }

    /// At most how many contacts `tile` has with a region of this size.
    pub(super) fn most_contacts(puzzle: &Puzzle, tile: &Tile, size: Window) -> usize {
        (puzzle.rows - tile.down + size.rows) * (puzzle.cols - tile.across + size.cols)
    }
}
