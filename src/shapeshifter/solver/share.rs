//! Splitting a complete search among machines and threads.

use crate::search::Piece;

/// Of a search's numbered parts, those that leave `index` when divided by `count`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Share {
    pub(super) const WHOLE: Self = Self { index: 0, count: 1 };

    pub(super) fn holds(self, part: u64) -> bool {
        part % self.count == self.index
    }

    /// Smaller shares that together hold the same parts.
    pub(super) fn split(self, ways: usize) -> impl ExactSizeIterator<Item = Self> {
        (0..ways).map(move |way| Self {
            index: self.index + self.count * way as u64,
            count: self.count * ways as u64,
        })
    }
}

impl From<Piece> for Share {
    fn from(piece: Piece) -> Self {
        Self {
            index: piece.index() as u64,
            count: piece.count() as u64,
        }
    }
}
