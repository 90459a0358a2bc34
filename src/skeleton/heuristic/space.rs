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
/// So many corners on each side of a cell are near it.
const NEAR: usize = 3;

/// The corners of a board. Line n of them runs in front of line n of the cells. A side of 64 cells
/// loses its last corner, which only a heuristic misses.
#[repr(align(64))]
pub(super) struct Space {
    corners: [[u64; LINES]; 2],
    free_rows: [u64; LINES],
    /// For each row of cells, the columns of corners near its marked cells.
    marks: [u64; LINES],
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
            marks: [0; LINES],
            passes: (size.rows() + 1).div_ceil(LANES),
        }
    }

    /// The free corners on six lines: the two of the line of `cell`, and two more on each side.
    #[inline(always)]
    pub(super) fn free_around(&self, board: &Board, cell: Cell) -> [u64; 6] {
        let dir = usize::from(cell.dir) % 2;
        let (along, crossing) = board.cover.lines(dir);
        let first = usize::from(cell.line % 64) + MARGIN - 2;
        let mut free = [0; 6];
        for (free, line) in free.iter_mut().zip(first..) {
            let filled = along[line - 1] | crossing[line - 1] | along[line] | crossing[line];
            *free = self.corners[dir][line] & !(filled | filled << 1);
        }
        free
    }

    /// Makes the next census count the corners near `cell` a second time.
    #[inline(always)]
    pub(super) fn mark(&mut self, cell: Cell) {
        let (row, col) = cell.row_and_col();
        let near = (1_u128 << (2 * NEAR)) - 1;
        self.marks[usize::from(row % 64) + MARGIN] |= (near << (col % 64) >> (NEAR - 1)) as u64;
    }

    /// Counts the places where rectangles of free corners lie, either way up: 1x1, 1x2, 2x2, 2x4.
    /// Returns the counts for the whole board, and for the parts near the marks.
    #[inline(always)]
    pub(super) fn census(&mut self, board: &Board) -> [[u32; SHAPES]; 2] {
        let (along, crossing) = board.cover.lines(0);
        // The bound lets the compiler drop the checks on indices, and so use vectors.
        let rows = self.passes.min((Size::MAX_SIDE + 1).div_ceil(LANES)) * LANES;
        for row in MARGIN..MARGIN + rows {
            let filled = along[row - 1] | crossing[row - 1] | along[row] | crossing[row];
            self.free_rows[row] = self.corners[0][row] & !(filled | filled << 1);
        }
        let mut packed = [0; 2];
        for row in MARGIN..MARGIN + rows {
            let free = std::array::from_fn(|down| self.free_rows[row + down]);
            let near = (0..2 * NEAR).fold(0, |near, up| near | self.marks[row + NEAR - 1 - up]);
            packed[0] += shapes_from(free, u64::MAX);
            packed[1] += shapes_from(free, near);
        }
        self.marks[MARGIN..MARGIN + rows].fill(0);
        packed.map(|packed| std::array::from_fn(|shape| u32::from((packed >> (16 * shape)) as u16)))
    }
}

/// Counts the shapes whose top left corner lies `within` the first of these rows, 16 bits for each.
#[inline(always)]
fn shapes_from(free: [u64; 4], within: u64) -> u64 {
    let count = |bits: u64| u64::from((bits & within).count_ones());
    let widen = |bits: u64| bits & bits >> 1;
    let upright = free[0] & free[1];
    let square = widen(upright);
    count(free[0])
        | (count(widen(free[0])) + count(upright)) << 16
        | count(square) << 32
        | (count(square & square >> 2) + count(square & widen(free[2] & free[3]))) << 48
}
