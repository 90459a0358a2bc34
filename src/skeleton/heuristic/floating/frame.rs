//! The smallest rectangle around a layout that has no place on the board yet.

use crate::skeleton::Size;
use crate::skeleton::bits::span;
use crate::skeleton::placement::{Cell, Placement};

/// The first and the last position that the layout takes on the lines of each direction.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    first: [u8; 2],
    last: [u8; 2],
}

impl Frame {
    pub(super) const EMPTY: Self = Self {
        first: [u8::MAX; 2],
        last: [0; 2],
    };

    #[inline(always)]
    pub(super) fn with(self, placement: Placement) -> Self {
        let (row, col) = placement.start.row_and_col();
        let (dir, rest) = (placement.start.dir, placement.len - 1);
        Self {
            first: [self.first[0].min(col), self.first[1].min(row)],
            last: [
                self.last[0].max(col + rest * (1 - dir)),
                self.last[1].max(row + rest * dir),
            ],
        }
    }

    /// Its first row and column.
    #[inline(always)]
    pub(super) fn corner(self) -> [u8; 2] {
        [self.first[1], self.first[0]]
    }

    /// Its columns and its rows.
    #[inline(always)]
    fn sides(self) -> [usize; 2] {
        [0, 1].map(|dir| usize::from(self.last[dir] - self.first[dir]) + 1)
    }

    #[inline(always)]
    pub(super) fn area(self) -> usize {
        self.sides()[0] * self.sides()[1]
    }

    /// Either way up.
    #[inline(always)]
    pub(super) fn fits(self, board: Size) -> bool {
        self.fits_upright(board) || self.fits_upright(board.turned())
    }

    #[inline(always)]
    fn fits_upright(self, board: Size) -> bool {
        self.sides()[0] <= board.cols() && self.sides()[1] <= board.rows()
    }

    /// For each direction, the positions that it can grow to and still fit.
    #[inline(always)]
    pub(super) fn reach(self, board: Size) -> [u64; 2] {
        let shorter = board.rows().min(board.cols());
        [0, 1].map(|dir| {
            let longest = if self.sides()[1 - dir] <= shorter {
                board.longer_side()
            } else {
                shorter
            };
            let first = (usize::from(self.last[dir]) + 1).saturating_sub(longest);
            span(first, usize::from(self.first[dir]) + longest - first)
        })
    }

    /// `cell`, counted from the frame's first corner.
    fn relative(self, cell: Cell) -> Cell {
        let dir = usize::from(cell.dir) % 2;
        Cell {
            line: cell.line - self.first[1 - dir],
            pos: cell.pos - self.first[dir],
            ..cell
        }
    }

    /// Moves `words` into the first corner of a board that their frame fits.
    pub(super) fn move_into_corner(words: &mut [Placement], board: Size) {
        let frame = words.iter().copied().fold(Self::EMPTY, Self::with);
        for word in words {
            word.start = frame.relative(word.start);
            if !frame.fits_upright(board) {
                *word = word.mirrored();
            }
        }
    }
}
