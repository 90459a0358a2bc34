//! A hash of a layout that is the same wherever it lies, and for its mirror image.

use super::frame::Frame;
use crate::skeleton::bits::scramble;
use crate::skeleton::placement::{Cell, Placement};

/// Each word adds a random linear function of its line and its position. So one more word takes
/// a few additions, and so does moving them all.
#[derive(Clone, Copy, Default)]
pub(super) struct Signature {
    sum: u32,
    /// What the sum gains when the layout moves by a row, and by a column.
    slopes: [u32; 2],
}

impl Signature {
    #[inline(always)]
    pub(super) fn with(self, placement: Placement) -> Self {
        let Cell { dir, line, pos } = placement.start;
        let random = scramble(placement.word.into());
        let (by_line, by_pos) = (random as u32, (random >> 32) as u32);
        let own = (by_line.wrapping_mul(u32::from(line) + 64))
            .wrapping_add(by_pos.wrapping_mul(pos.into()));
        let slopes = if dir == 0 {
            [by_line, by_pos]
        } else {
            [by_pos, by_line]
        };
        Self {
            sum: self.sum.wrapping_add(own),
            slopes: [0, 1].map(|axis| self.slopes[axis].wrapping_add(slopes[axis])),
        }
    }

    /// The sum that the layout would have with its `frame` in the first corner.
    #[inline(always)]
    pub(super) fn within(self, frame: Frame) -> u32 {
        let [rows, cols] =
            [0, 1].map(|axis| self.slopes[axis].wrapping_mul(frame.corner()[axis].into()));
        self.sum.wrapping_sub(rows).wrapping_sub(cols)
    }
}
