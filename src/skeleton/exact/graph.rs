//! The placements that are open at a node, numbered afresh for the nodes below it.
//!
//! With few placements a set is a few vector registers, and all the relations fit in the
//! processor's cache. That makes bounds affordable which the whole catalogue is too large for.

use super::bits;
use super::catalogue::Candidate;
use super::matrix::{Lane, Matrix};
use super::prospects::Prospects;
use super::sieve::Sieve;
use crate::skeleton::placement::Placement;

#[derive(Default)]
pub(super) struct Graph {
    /// In the order of the catalogue.
    pub(super) candidates: Vec<Candidate>,
    /// Symmetric. No placement clashes with itself.
    pub(super) clashes: Matrix,
    crosses: Sieve<u16>,
    /// Where each placement's crossings begin, and last where they all end.
    cross_starts: Vec<u32>,
}

impl Graph {
    /// A matrix of this many takes 512 KiB.
    pub(super) const MOST_PLACEMENTS: usize = 2048;

    /// Starts afresh with the `kept` ones of `candidates`, whose relations are to come.
    pub(super) fn reset(&mut self, candidates: &[Candidate], kept: &[u16]) {
        self.candidates.clear();
        self.candidates
            .extend(kept.iter().map(|&old| candidates[usize::from(old)]));
        self.clashes.reshape(kept.len(), kept.len());
        self.clashes.clear();
        self.crosses.clear();
        self.cross_starts.clear();
        self.cross_starts.push(0);
    }

    /// Gives the next placement its crossings: those of `others` that `renumber` keeps.
    #[inline(always)]
    pub(super) fn push_crosses(
        &mut self,
        others: &[u16],
        renumber: impl FnMut(u16) -> (u16, bool),
    ) {
        self.crosses.sift(others, renumber);
        self.cross_starts.push(self.crosses.len() as u32);
    }

    /// The blocks in a set of its placements.
    pub(super) fn blocks(&self) -> usize {
        self.clashes.strips() * Lane::BLOCKS
    }

    #[inline(always)]
    pub(super) fn placement(&self, index: usize) -> Placement {
        self.candidates[index].placement
    }

    #[inline(always)]
    pub(super) fn crosses(&self, index: usize) -> &[u16] {
        &self.crosses[self.cross_starts[index] as usize..self.cross_starts[index + 1] as usize]
    }

    /// Changes `prospects` as putting down the placement at `index` does.
    pub(super) fn place(&self, index: usize, prospects: &mut Prospects) {
        for (open, clashes) in prospects.open.iter_mut().zip(self.clashes.row(index)) {
            *open &= !clashes;
        }
        for &other in self.crosses(index) {
            bits::insert(&mut prospects.touched, other.into());
        }
    }

    /// The choice that does most to settle a node: with it many placements clash, and without it
    /// many lose a link to the layout.
    #[inline(always)]
    pub(super) fn most_decisive(&self, choices: &[usize], prospects: &Prospects) -> usize {
        let Prospects { open, touched } = prospects;
        let (mut best, mut most) = (0, 0);
        for &index in choices {
            let (mut clashes, mut links) = (1, 1);
            for (strip, open) in Lane::all_of(open).enumerate() {
                clashes += bits::count(&(self.clashes.strip(strip)[index] & open).0);
            }
            for &other in self.crosses(index) {
                let other = usize::from(other);
                links += usize::from(bits::contains(open, other) & !bits::contains(touched, other));
            }
            if clashes * links > most {
                (best, most) = (index, clashes * links);
            }
        }
        best
    }
}
