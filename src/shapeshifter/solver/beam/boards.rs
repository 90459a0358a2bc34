//! The boards along one partial solution.

use super::lanes::{WORDS, load};
use crate::shapeshifter::solver::puzzle::Tile;
use crate::vector::Instructions;

/// What the cells lack before each tile of an order, and after the last.
pub(super) struct Boards {
    modulus: i16,
    /// The cells of a board, in whole vectors.
    len: usize,
    /// From one board to the next, with zeros after each for the windows that hang over its end.
    stride: usize,
    need: Vec<i16>,
    stencils: Vec<Stencil>,
}

/// A tile drawn on a long strip, of which a different stretch is the board for each position.
struct Stencil {
    strip: Vec<i16>,
    /// By choice: where the stretch starts.
    starts: Vec<u16>,
}

impl Boards {
    pub(super) fn new<'a>(
        modulus: u8,
        first_need: &[u8],
        order: impl ExactSizeIterator<Item = &'a Tile>,
    ) -> Self {
        let len = first_need.len().next_multiple_of(WORDS);
        let stride = len + WORDS;
        let mut need = vec![0; (order.len() + 1) * stride];
        for (cell, &hits) in need.iter_mut().zip(first_need) {
            *cell = hits.into();
        }
        Self {
            modulus: modulus.into(),
            len,
            stride,
            need,
            stencils: order.map(|tile| Stencil::new(tile, len)).collect(),
        }
    }

    /// The board after `path`, whose first `unchanged` choices are as in the last call.
    #[inline(always)]
    pub(super) fn follow(&mut self, path: &[u16], unchanged: usize, cpu: Instructions) -> &[i16] {
        for (depth, &choice) in path.iter().enumerate().skip(unchanged) {
            let stencil = &self.stencils[depth];
            let covered = &stencil.strip[stencil.starts[usize::from(choice)].into()..];
            let (before, after) = self.need[depth * self.stride..].split_at_mut(self.stride);
            for start in (0..self.len).step_by(WORDS) {
                let less = cpu.subtract(load(before, start), load(covered, start));
                // A cell that wraps is at -1 now, which is the largest of unsigned numbers.
                let cells = cpu.least(less, cpu.add(less, [self.modulus; WORDS]));
                after[start..start + WORDS].copy_from_slice(&cells);
            }
        }
        &self.need[path.len() * self.stride..][..self.stride]
    }
}

/// How many hits a board lacks in all.
#[inline(always)]
pub(super) fn total_need(need: &[i16], cpu: Instructions) -> usize {
    let mut sums = [0; WORDS];
    for &cells in need.as_chunks().0 {
        sums = cpu.add(sums, cells);
    }
    let mut total = 0u16;
    for sum in sums {
        total = total.wrapping_add(sum as u16);
    }
    total.into()
}

impl Stencil {
    fn new(tile: &Tile, board_len: usize) -> Self {
        let last = tile.last_position();
        let mut strip = vec![0; last + board_len];
        for cell in &tile.cells {
            strip[last + cell] = 1;
        }
        Self {
            strip,
            starts: tile
                .positions()
                .map(|position| (last - position) as u16)
                .collect(),
        }
    }
}
