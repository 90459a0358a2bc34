//! How much room is left, and in what shape.
//!
//! Room is counted in *corners*, the points where cells meet. A word of n letters takes the
//! 2n + 2 corners of its cells, words that keep their distance share none, and each crossing
//! shares four. So a dense layout is a tight packing of corners, and a free corner that lies in no
//! free strip two corners wide is wasted.

use super::board::Board;
use crate::skeleton::Size;
use crate::skeleton::bitboard::{LINES, MARGIN};
use crate::skeleton::bits::span;
use crate::skeleton::placement::Cell;

/// The rows that one pass of the widest vector unit takes.
const LANES: usize = 8;
/// The number of shapes that [`Space::census`] counts.
pub(super) const SHAPES: usize = 4;

/// The corners of a board. Line n of them runs in front of line n of the cells. A side of 64 cells
/// loses its last corner, which only a heuristic misses.
#[repr(align(64))]
pub(super) struct Space {
    corners: [[u64; LINES]; 2],
    free_rows: [u64; LINES],
    passes: usize,
}

impl Space {
    pub(super) fn new(size: Size) -> Self {
        let mut corners = [[0; LINES]; 2];
        corners[0][MARGIN..=MARGIN + size.rows()].fill(span(0, (size.cols() + 1).min(64)));
        corners[1][MARGIN..=MARGIN + size.cols()].fill(span(0, (size.rows() + 1).min(64)));
        Self {
            corners,
            free_rows: [0; LINES],
            passes: (size.rows() + 1).div_ceil(LANES),
        }
    }

    /// The free corners on four lines: the two of the line of `cell`, and one more on each side.
    #[inline(always)]
    pub(super) fn free_around(&self, board: &Board, cell: Cell) -> [u64; 4] {
        let corners = &self.corners[usize::from(cell.dir) % 2];
        let mut free = [0; 4];
        for (index, free) in free.iter_mut().enumerate() {
            let offset = index as isize - 1;
            let (before, after) = (
                board.cover.line(cell, offset - 1),
                board.cover.line(cell, offset),
            );
            let filled = before.0 | before.1 | after.0 | after.1;
            let line = usize::from(cell.line % 64) + MARGIN + index - 1;
            *free = corners[line] & !(filled | filled << 1);
        }
        free
    }

    /// Counts the places where rectangles of free corners lie, either way up: 1x1, 1x2, 2x2, 2x4.
    #[inline(always)]
    pub(super) fn census(&mut self, board: &Board) -> [u32; SHAPES] {
        let (along, crossing) = board.cover.lines(0);
        // The bound lets the compiler drop the checks on indices, and so use vectors.
        let rows = self.passes.min((Size::MAX_SIDE + 1).div_ceil(LANES)) * LANES;
        for row in MARGIN..MARGIN + rows {
            let filled = along[row - 1] | crossing[row - 1] | along[row] | crossing[row];
            self.free_rows[row] = self.corners[0][row] & !(filled | filled << 1);
        }
        let mut packed = 0;
        for row in MARGIN..MARGIN + rows {
            packed += shapes_from(std::array::from_fn(|down| self.free_rows[row + down]));
        }
        std::array::from_fn(|shape| u32::from((packed >> (16 * shape)) as u16))
    }
}

/// Counts the shapes whose top lies in the first of these rows, 16 bits for each.
#[inline(always)]
fn shapes_from(free: [u64; 4]) -> u64 {
    let count = |bits: u64| u64::from(bits.count_ones());
    let widen = |bits: u64| bits & bits >> 1;
    let upright = free[0] & free[1];
    let square = widen(upright);
    count(free[0])
        | (count(widen(free[0])) + count(upright)) << 16
        | count(square) << 32
        | (count(square & square >> 2) + count(square & widen(free[2] & free[3]))) << 48
}
