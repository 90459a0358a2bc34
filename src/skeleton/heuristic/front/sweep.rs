//! The order in which a beam works its way over the board.

use crate::random::Rng;
use crate::skeleton::Size;
use crate::skeleton::placement::Cell;

/// A beam can keep its options open along a front of about this many cells, so a larger board is
/// mown in lanes of this width.
const LANE: usize = 16;
/// A board up to this high is a single lane.
const ONE_LANE: usize = 24;

/// A diagonal front that sets out from one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sweep {
    pub(super) origin: Cell,
    /// The front runs up one lane of so many rows, and down the next.
    lane_width: u8,
    lane_length: u8,
}

impl Sweep {
    /// Covers the whole board from one of its corners.
    pub(crate) fn mowing(size: Size, rng: &mut Rng) -> Self {
        let mut end = |side: usize| (rng.below(2) * (side - 1)) as u8;
        let origin = Cell {
            dir: 0,
            line: end(size.rows()),
            pos: end(size.cols()),
        };
        if size.rows().min(size.cols()) <= ONE_LANE {
            return Self::spreading(origin);
        }
        let lane_width = size.rows().div_ceil(size.rows().div_ceil(LANE)) as u8;
        Self {
            origin,
            lane_width,
            lane_length: size.cols() as u8,
        }
    }

    /// Spreads from `origin` in all directions.
    pub(crate) fn spreading(origin: Cell) -> Self {
        Self {
            origin,
            lane_width: u8::MAX,
            lane_length: 0,
        }
    }

    /// When the front reaches `cell`.
    #[inline]
    pub(super) fn turn(&self, cell: Cell) -> u16 {
        let (row, col) = cell.row_and_col();
        let (mut down, mut along) = (
            row.abs_diff(self.origin.line),
            u16::from(col.abs_diff(self.origin.pos)),
        );
        if down >= self.lane_width {
            let (lane, length) = (
                u16::from(down / self.lane_width),
                u16::from(self.lane_length),
            );
            down %= self.lane_width;
            along = lane * (length + u16::from(self.lane_width))
                + if lane % 2 == 0 {
                    along
                } else {
                    length - 1 - along
                };
        }
        let down = u16::from(down);
        (down + along) * 64 + down
    }
}
