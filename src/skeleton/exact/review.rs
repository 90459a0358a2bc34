//! The bounds at a node that has a graph.

use std::mem;

use super::bits;
use super::chains::{self, Chains};
use super::cliques::Cliques;
use super::graph::Graph;
use super::matrix::Matrix;
use super::need::Need;
use super::prospects::Prospects;
use crate::skeleton::bitboard::Bitboard;
use crate::vector::Instructions;

/// The work of counting a placement in, in nanoseconds.
const PLACEMENT_WORK: u64 = 5;

/// Its methods add what they cost to `work`.
pub(super) struct Review {
    instructions: Instructions,
    /// The most work for one walk along the chains, in nanoseconds.
    pub(super) patience: u64,
    chains: Chains,
    cliques: Cliques,
    /// Scratch space, by entry.
    is_counted: Vec<bool>,
}

impl Review {
    pub(super) fn new(instructions: Instructions, entries: usize) -> Self {
        Self {
            instructions,
            patience: chains::MOST_WORK,
            chains: Chains::default(),
            cliques: Cliques::default(),
            is_counted: vec![false; entries],
        }
    }

    /// Closes the placements that no chain reaches, whatever the `need`, and says whether the
    /// rest may meet it.
    pub(super) fn may_meet(
        &mut self,
        need: Need,
        prospects: &mut Prospects,
        (graph, board): (&Graph, &Bitboard),
        work: &mut u64,
    ) -> bool {
        *work += self.instructions.run_narrow(
            #[inline(always)]
            || self.chains.walk(graph, board, prospects, self.patience),
        );
        self.has_words_for(need, &prospects.open, graph, work) && {
            let points_of = |index: usize| graph.candidates[index].points;
            let tables = (points_of, &self.chains.ruled_out);
            self.cliques.may_bring(
                need.points,
                &prospects.open,
                tables,
                self.instructions,
                work,
            )
        }
    }

    /// For each placement that [`may_meet`](Self::may_meet) last left open, all that it rules out.
    pub(super) fn ruled_out(&self) -> &Matrix {
        &self.chains.ruled_out
    }

    /// Whether `need` is met if each `open` word is placed.
    fn has_words_for(&mut self, need: Need, open: &[u64], graph: &Graph, work: &mut u64) -> bool {
        self.is_counted.fill(false);
        let (mut value, mut edges) = (0, 0);
        for (at, &block) in open.iter().enumerate() {
            for index in bits::members(at, block) {
                let candidate = &graph.candidates[index];
                let is_counted = &mut self.is_counted[usize::from(candidate.placement.word)];
                value += candidate.value() * u64::from(!mem::replace(is_counted, true));
                edges |= candidate.edges;
                *work += PLACEMENT_WORK;
            }
            if need.is_met_by(value, edges) {
                return true;
            }
        }
        false
    }
}
