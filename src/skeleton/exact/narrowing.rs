//! Cutting the catalogue, or a graph, down to the placements that are still open.

use std::array;

use super::bits;
use super::catalogue::Candidate;
use super::graph::Graph;
use super::matrix::Matrix;
use super::prospects::Prospects;
use super::relations::Row;
use crate::vector::Instructions;

/// The work of listing a placement, and of transposing a band's part of a strip, in nanoseconds.
const PLACEMENT_WORK: u64 = 20;
const TILE_WORK: u64 = 700;
/// The new number of a placement that is not kept.
const DROPPED: u16 = u16::MAX;

/// Its methods return the work that they took.
pub(super) struct Narrowing {
    instructions: Instructions,
    /// The old number of each placement that is kept, and the same as a set.
    kept: Vec<u16>,
    kept_set: Vec<u64>,
    new_numbers: Vec<u16>,
    /// The rows of the catalogue that wait to be transposed.
    band: Matrix,
    crosses: Vec<u16>,
}

impl Narrowing {
    pub(super) fn new(instructions: Instructions) -> Self {
        Self {
            instructions,
            kept: Vec::new(),
            kept_set: Vec::new(),
            new_numbers: Vec::new(),
            band: Matrix::default(),
            crosses: Vec::new(),
        }
    }

    pub(super) fn kept(&self) -> &[u16] {
        &self.kept
    }

    /// Gives `graph` the open ones of `candidates`, and renumbers `prospects` to match.
    pub(super) fn begin(
        &mut self,
        graph: &mut Graph,
        candidates: &[Candidate],
        prospects: &mut Prospects,
    ) -> u64 {
        self.kept_set.clone_from(&prospects.open);
        self.kept.clear();
        self.new_numbers.clear();
        self.new_numbers.resize(candidates.len(), DROPPED);
        for (at, &block) in self.kept_set.iter().enumerate() {
            for old in bits::members(at, block) {
                self.new_numbers[old] = self.kept.len() as u16;
                self.kept.push(old as u16);
            }
        }
        graph.reset(candidates, &self.kept);
        prospects.renumber(&self.kept, graph.blocks());
        PLACEMENT_WORK * self.kept.len() as u64
    }

    /// Gives `graph` the relations of its placement `new`, from the catalogue. They come in order.
    pub(super) fn take_row(&mut self, graph: &mut Graph, new: usize, row: Row<'_>) -> u64 {
        self.crosses.clear();
        for (at, (crosses, kept)) in row.crosses.iter().zip(&self.kept_set).enumerate() {
            self.crosses
                .extend(bits::members(at, crosses & kept).map(|old| old as u16));
        }
        graph.push_crosses(&self.crosses, |old| {
            (self.new_numbers[usize::from(old)], true)
        });
        let mut work = 4 * (row.crosses.len() + self.crosses.len()) as u64;

        let (block, at) = (new / Matrix::BAND, new % Matrix::BAND);
        self.band.reshape(Matrix::BAND, self.new_numbers.len());
        self.band.set_row(at, row.clashes);
        if at + 1 == Matrix::BAND || new + 1 == self.kept.len() {
            let rows: [u16; Matrix::BAND] = array::from_fn(|row| row as u16);
            work += self.take_band(graph, block, &self.band, &rows[..=at]);
        }
        work
    }

    /// Gives `graph` the crossings of `larger`, and as clashes all that is `ruled_out` there.
    pub(super) fn take_graph(&self, graph: &mut Graph, larger: &Graph, ruled_out: &Matrix) -> u64 {
        let mut work = 0;
        let new_numbers = &self.new_numbers[..];
        for &old in &self.kept {
            let crosses = larger.crosses(old.into());
            graph.push_crosses(crosses, |other| {
                let new = new_numbers[usize::from(other)];
                (new, new != DROPPED)
            });
            work += crosses.len() as u64;
        }
        for (block, rows) in self.kept.chunks(Matrix::BAND).enumerate() {
            work += self.take_band(graph, block, ruled_out, rows);
            work += TILE_WORK * graph.clashes.strips() as u64;
        }
        // A walk finds some clashes from one side only.
        self.instructions.run_narrow(
            #[inline(always)]
            || graph.clashes.make_symmetric(),
        );
        work
    }

    fn take_band(&self, graph: &mut Graph, block: usize, from: &Matrix, rows: &[u16]) -> u64 {
        self.instructions.run_narrow(
            #[inline(always)]
            || graph.clashes.take_columns(block, from, rows, &self.kept),
        );
        TILE_WORK * from.strips() as u64 + 2 * self.kept.len() as u64
    }
}
