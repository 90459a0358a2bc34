//! How much room is left, and in what shape.
//!
//! Room is counted in *corners*, the points where cells meet. A word of n letters takes the
//! 2n + 2 corners of its cells, words that keep their distance share none, and each crossing
//! shares four. So a dense layout is a tight packing of corners, and a free corner that lies in no
//! free strip two corners wide is wasted.

use crate::skeleton::Size;
use crate::skeleton::bitboard::{LINES, MARGIN};
use crate::skeleton::bits::span;
use crate::skeleton::heuristic::board::Board;
use crate::skeleton::placement::Cell;

/// The rows that one pass of the vector unit takes.
const LANES: usize = 4;
/// Two rows of a board up to this wide fit in one number, with a gap that no shape spans.
const FOLDABLE: usize = 28;
/// The number of shapes that [`Space::census`] counts.
pub(super) const SHAPES: usize = 4;
/// So many corners on each side of a cell are near it.
const NEAR: usize = 3;

/// The corners of a board. Line n of them runs in front of line n of the cells. A side of 64 cells
/// loses its last corner, which only a heuristic misses.
#[repr(align(64))]
pub(crate) struct Space {
    corners: [[u64; LINES]; 2],
    free_rows: [u64; LINES],
    /// For each row of cells, the columns of corners near its marked cells.
    marks: [u64; LINES],
    /// The census takes `rows` rows, and beside each the one `fold` further down, if it is `upper`.
    rows: usize,
    fold: usize,
    upper: u64,
}

impl Space {
    pub(crate) fn new(size: Size) -> Self {
        let mut corners = [[0; LINES]; 2];
        corners[0][MARGIN..=MARGIN + size.rows()].fill(span(0, (size.cols() + 1).min(64)));
        corners[1][MARGIN..=MARGIN + size.cols()].fill(span(0, (size.rows() + 1).min(64)));
        let is_folded = size.cols() <= FOLDABLE;
        let rows = (size.rows() + 1).div_ceil(1 + usize::from(is_folded));
        let rows = rows.next_multiple_of(LANES);
        Self {
            corners,
            free_rows: [0; LINES],
            marks: [0; LINES],
            rows,
            fold: if is_folded { rows } else { 0 },
            upper: if is_folded { u64::MAX } else { 0 },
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
    pub(crate) fn mark(&mut self, cell: Cell) {
        let (row, col) = cell.row_and_col();
        let near = (1_u128 << (2 * NEAR)) - 1;
        let near = (near << (col % 64) >> (NEAR - 1)) as u64;
        let row = usize::from(row % 64) + MARGIN;
        self.marks[row] |= near;
        self.marks[row.wrapping_sub(self.fold) % LINES] |= near << 32 & self.upper;
    }

    /// Counts the places where rectangles of free corners lie, either way up: 1x1, 1x2, 2x2, 2x4.
    /// Returns the counts for the whole board, and for the parts near the marks.
    #[inline(always)]
    pub(crate) fn census(&mut self, board: &Board) -> [[f32; SHAPES]; 2] {
        let (along, crossing) = board.cover.lines(0);
        // The bounds let the compiler drop the checks on indices, and so use vectors.
        let rows = (self.rows / LANES).min(Size::MAX_SIDE / LANES + 1) * LANES;
        let fold = self.fold.min(Size::MAX_SIDE / 2 + LANES);
        for row in MARGIN..MARGIN + rows + LANES {
            let free = |row: usize| {
                let filled = along[row - 1] | crossing[row - 1] | along[row] | crossing[row];
                self.corners[0][row] & !(filled | filled << 1)
            };
            self.free_rows[row] = free(row) | free(row + fold) << 32 & self.upper;
        }
        let mut packed = [0; 2];
        for row in MARGIN..MARGIN + rows {
            let free = std::array::from_fn(|down| self.free_rows[row + down]);
            let near = (0..2 * NEAR).fold(0, |near, up| near | self.marks[row + NEAR - 1 - up]);
            packed[0] += shapes_from(free, u64::MAX);
            packed[1] += shapes_from(free, near);
        }
        self.marks[..MARGIN + rows + LANES].fill(0);
        let unpack = |packed: u64, shape| f32::from((packed >> (16 * shape)) as u16);
        packed.map(|packed| std::array::from_fn(|shape| unpack(packed, shape)))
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
