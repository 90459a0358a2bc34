//! Which cells the words of a layout cover, as a bitboard in each direction.

use super::bits::ones;
use super::placement::{Cell, Placement};

/// Empty lines in front of the first, so that every line has neighbours.
pub(super) const MARGIN: usize = 8;
/// The lines of a bitboard, margins included. A power of two, so that indexing needs no check.
pub(super) const LINES: usize = 128;

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Bitboard {
    /// The cells of each line that a word of that line covers.
    along: [[u64; LINES]; 2],
    /// The cells of each line that a word of the other direction covers.
    crossing: [[u64; LINES]; 2],
}

impl Bitboard {
    pub(super) const EMPTY: Self = Self {
        along: [[0; LINES]; 2],
        crossing: [[0; LINES]; 2],
    };

    /// Puts a word on the board, or takes it off again.
    #[inline]
    pub(super) fn toggle(&mut self, placement: Placement) {
        let (start, mask) = (placement.start, placement.mask());
        let dir = usize::from(start.dir) % 2;
        self.along[dir][(usize::from(start.line) + MARGIN) % LINES] ^= mask;
        for pos in ones(mask) {
            self.crossing[1 - dir][pos + MARGIN] ^= 1 << (start.line % 64);
        }
    }

    /// What words of its own direction, and of the other, cover of the line `offset` from `cell`.
    #[inline]
    pub(super) fn line(&self, cell: Cell, offset: isize) -> (u64, u64) {
        let dir = usize::from(cell.dir) % 2;
        let line = (usize::from(cell.line % 64) + MARGIN).wrapping_add_signed(offset);
        (self.along[dir][line], self.crossing[dir][line])
    }

    /// Both halves of [`line`](Self::line) for all lines of a direction, margins included.
    #[inline]
    pub(super) fn lines(&self, dir: usize) -> (&[u64; LINES], &[u64; LINES]) {
        (&self.along[dir], &self.crossing[dir])
    }

    /// The positions at which `placement` crosses other words, or would.
    #[inline]
    pub(super) fn crossed(&self, placement: Placement) -> u64 {
        self.line(placement.start, 0).1 & placement.mask()
    }

    /// On the line of `cell`, the first of each two neighbouring letters that no word joins.
    #[inline]
    pub(super) fn stray_pairs(&self, cell: Cell) -> u64 {
        let (along, crossing) = self.line(cell, 0);
        let loose = crossing & !along;
        loose & loose >> 1
    }
}
