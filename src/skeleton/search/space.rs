//! How much room is left, and in what shape.
//!
//! Room is counted in *corners*, the points where cells meet. A word of n letters takes the
//! 2n + 2 corners of its cells, words that keep their distance share none, and each crossing
//! shares four. So a dense layout is a tight packing of corners, and a free corner that lies in no
//! free strip two corners wide is wasted.

use super::bits::span;
use super::board::{Board, Cell, LINES, MARGIN};
use crate::skeleton::Size;

/// The rows that one pass of the widest vector unit takes.
const LANES: usize = 8;
/// The number of shapes that [`Space::census`] counts.
pub(super) const SHAPES: usize = 8;

/// The corners of a board. Line n of them runs in front of line n of the cells. A side of 64 cells
/// loses its last corner, which only a heuristic misses.
#[derive(Clone)]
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

    /// The free corners on six lines: the two of the line of `cell`, and two more on each side.
    #[inline(always)]
    pub(super) fn free_around(&self, board: &Board, cell: Cell) -> [u64; 6] {
        let corners = &self.corners[usize::from(cell.dir) % 2];
        let mut free = [0; 6];
        for (index, free) in free.iter_mut().enumerate() {
            let offset = index as isize - 2;
            let (before, after) = (board.line(cell, offset - 1), board.line(cell, offset));
            let filled = before.0 | before.1 | after.0 | after.1;
            let line = usize::from(cell.line % 64) + MARGIN + index - 2;
            *free = corners[line] & !(filled | filled << 1);
        }
        free
    }

    /// Counts the places where rectangles of free corners lie, either way up:
    /// 1x1, 1x2, 2x2, 2x3, 2x4, 2x6, 3x3 and 4x4.
    #[inline(always)]
    pub(super) fn census(&mut self, board: &Board) -> [f32; SHAPES] {
        let (along, crossing) = board.rows();
        let rows = self.passes.min((Size::MAX_SIDE + 1).div_ceil(LANES)) * LANES;
        for row in MARGIN..MARGIN + rows {
            let filled = along[row - 1] | crossing[row - 1] | along[row] | crossing[row];
            self.free_rows[row] = self.corners[0][row] & !(filled | filled << 1);
        }
        let mut packed = [0; 2];
        for row in MARGIN..MARGIN + rows {
            let counts = shapes_from(std::array::from_fn(|down| self.free_rows[row + down]));
            packed = [packed[0] + counts[0], packed[1] + counts[1]];
        }
        std::array::from_fn(|shape| f32::from((packed[shape / 4] >> (shape % 4 * 16)) as u16))
    }
}

/// Counts the shapes whose top lies in the first of these rows, 16 bits for each.
#[inline(always)]
fn shapes_from(free: [u64; 6]) -> [u64; 2] {
    let count = |bits: u64| u64::from(bits.count_ones());
    let widen = |bits: u64| bits & bits >> 1;
    let tall2 = free[0] & free[1];
    let tall3 = tall2 & free[2];
    let tall4 = tall3 & free[3];
    let tall6 = tall4 & free[4] & free[5];
    let square = widen(tall2);
    let wide4 = square & square >> 2;
    let small = count(free[0])
        | (count(widen(free[0])) + count(tall2)) << 16
        | count(square) << 32
        | (count(widen(square)) + count(widen(tall3))) << 48;
    let large = (count(wide4) + count(widen(tall4)))
        | (count(wide4 & wide4 >> 2) + count(widen(tall6))) << 16
        | count(widen(widen(tall3))) << 32
        | count(widen(tall4) & widen(tall4) >> 2) << 48;
    [small, large]
}
