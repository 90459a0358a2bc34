//! The bound by cliques: sets of placements of which a layout holds one at most.
//!
//! Each clique has a price, and the cliques that a placement is in must pay for its points
//! between them. No layout then scores more than the sum of the prices.

use super::bits;
use super::matrix::{Lane, Matrix};
use crate::vector::Instructions;

/// The work of adding a placement to a clique, in nanoseconds.
const MEMBER_WORK: u64 = 14;
/// One bound may take this many nanoseconds. After that it gives up and prunes nothing.
const MOST_WORK: u64 = 200_000;

#[derive(Default)]
pub(super) struct Cliques {
    /// For each placement, the points that no clique has paid for.
    unpaid: Vec<u32>,
    /// The placements that have unpaid points, or are in no clique yet.
    owed: Vec<u64>,
    clique: Vec<usize>,
}

impl Cliques {
    /// Whether the `open` placements may bring `points`. Adds what it costs to `work`.
    ///
    /// Cliques are filled in the order of the catalogue, where neighbours mostly clash.
    pub(super) fn may_bring(
        &mut self,
        points: u64,
        open: &[u64],
        tables: (impl Fn(usize) -> u32, &Matrix),
        instructions: Instructions,
        work: &mut u64,
    ) -> bool {
        instructions.run_narrow(
            #[inline(always)]
            || self.prices_reach(points, open, tables, work),
        )
    }

    #[inline(always)]
    fn prices_reach(
        &mut self,
        points: u64,
        open: &[u64],
        (points_of, clashes): (impl Fn(usize) -> u32, &Matrix),
        work: &mut u64,
    ) -> bool {
        self.unpaid.resize(64 * open.len(), 0);
        for (at, &block) in open.iter().enumerate() {
            for index in bits::members(at, block) {
                self.unpaid[index] = points_of(index);
            }
        }
        open.clone_into(&mut self.owed);
        let (mut bound, give_up_at) = (0, *work + MOST_WORK);
        for at in 0..open.len() {
            while let Some(first) = bits::members(at, self.owed[at]).next() {
                let price = self.unpaid[first];
                bound += u64::from(price);
                if bound >= points || *work > give_up_at {
                    return true;
                }
                self.pay_clique(first, price, clashes);
                *work += MEMBER_WORK * self.clique.len() as u64;
            }
        }
        bound >= points
    }

    /// Pays `price` to `first`, and to each later placement that clashes with all paid so far.
    #[inline(always)]
    fn pay_clique(&mut self, first: usize, price: u32, clashes: &Matrix) {
        self.clique.clear();
        let unpaid = &mut self.unpaid[..];
        let owed = self.owed.as_chunks_mut().0.iter_mut().enumerate();
        for (strip, owed) in owed.skip(first / Lane::BITS) {
            let clashes = clashes.strip(strip);
            let mut eligible = Lane(*owed);
            for &member in &self.clique {
                eligible = eligible & clashes[member];
            }
            for (at, owed) in owed.iter_mut().enumerate() {
                let (mut block, from) = (eligible.0[at], strip * Lane::BLOCKS + at);
                while let Some(index) = bits::members(from, block).next() {
                    unpaid[index] = unpaid[index].saturating_sub(price);
                    *owed ^= u64::from(unpaid[index] == 0) << (index % 64);
                    block &= clashes[index].0[at];
                    eligible = eligible & clashes[index];
                    self.clique.push(index);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;
    use crate::skeleton::bits::{ones, scramble};

    #[test]
    fn no_set_without_a_clash_beats_the_bound() {
        const PLACEMENTS: usize = 3 * Lane::BITS;
        let mut rng = Rng::new(1);
        let (mut cliques, mut clashes) = (Cliques::default(), Matrix::default());
        clashes.reshape(PLACEMENTS, PLACEMENTS);
        let clash = |one: usize, other: usize| {
            one != other && !scramble((one * other) as u64).is_multiple_of(3)
        };
        let points_of = |index: usize| index as u32 % 7;
        let mut exact = 0;
        for _ in 0..200 {
            let members: Vec<usize> = (0..8)
                .map(|eighth| (eighth * PLACEMENTS + rng.below(PLACEMENTS)) / 8)
                .collect();
            let mut open = [0; PLACEMENTS / 64];
            for &member in &members {
                bits::insert(&mut open, member);
                let mut row = [0; PLACEMENTS / 64];
                for &other in members.iter().filter(|&&other| clash(member, other)) {
                    bits::insert(&mut row, other);
                }
                clashes.set_row(member, &row);
            }
            let subset = |chosen: u64| ones(chosen).map(|at| members[at]);
            let best = (0..1 << members.len())
                .filter(|&chosen| {
                    subset(chosen).all(|one| subset(chosen).all(|other| !clash(one, other)))
                })
                .map(|chosen| u64::from(subset(chosen).map(points_of).sum::<u32>()))
                .fold(0, u64::max);
            let mut may_bring = |points| {
                let tables = (points_of, &clashes);
                cliques.may_bring(points, &open, tables, Instructions::fastest(), &mut 0)
            };
            assert!(may_bring(best), "{members:?}");
            exact += usize::from(!may_bring(best + 1));
        }
        assert!(exact > 50, "{exact}");
    }
}
