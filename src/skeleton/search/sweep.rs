//! The order in which a beam works its way over the board.

use super::board::Cell;
use crate::random::Rng;
use crate::skeleton::Size;

/// A front that spreads from one cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    pub(super) origin: Cell,
}

impl Sweep {
    pub(super) fn from_a_corner(size: Size, rng: &mut Rng) -> Self {
        let mut end = |side: usize| (rng.below(2) * (side - 1)) as u8;
        Self {
            origin: Cell {
                dir: 0,
                line: end(size.rows()),
                pos: end(size.cols()),
            },
        }
    }

    pub(super) fn from_anywhere(size: Size, rng: &mut Rng) -> Self {
        let (line, pos) = (rng.below(size.rows()) as u8, rng.below(size.cols()) as u8);
        Self {
            origin: Cell { dir: 0, line, pos },
        }
    }

    /// When the front reaches `cell`.
    #[inline(always)]
    pub(super) fn turn(&self, cell: Cell) -> u16 {
        let (row, col) = cell.row_and_col();
        let down = u16::from(row.abs_diff(self.origin.line));
        let across = u16::from(col.abs_diff(self.origin.pos));
        (down + across) * 64 + down
    }
}
