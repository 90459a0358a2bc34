//! Splitting a complete search among machines and threads.

/// One of the parts into which a complete search is split.
///
/// The search numbers its branches, and they are dealt out to the pieces in turn.
///
/// ```
/// use klique::search::Piece;
///
/// let second = Piece::all(3).nth(1).unwrap();
/// assert!(second.branches(10).eq([1, 4, 7]));
/// let halves: Vec<Vec<u64>> = second.split(2).map(|half| half.branches(10).collect()).collect();
/// assert_eq!(halves, [vec![1, 7], vec![4]]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    index: usize,
    count: usize,
}

impl Piece {
    /// The whole search as one piece.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Every piece of a search that is split into `count`.
    pub fn all(count: usize) -> impl Iterator<Item = Self> {
        Self::WHOLE.split(count)
    }

    /// Which piece this is, from 0.
    pub fn index(self) -> usize {
        self.index
    }

    /// How many pieces there are.
    pub fn count(self) -> usize {
        self.count
    }

    /// Smaller pieces that together own the same branches as this one.
    ///
    /// # Panics
    ///
    /// If their count does not fit in a `usize`.
    pub fn split(self, ways: usize) -> impl ExactSizeIterator<Item = Self> {
        let count = self.count.checked_mul(ways).expect("too many pieces");
        (0..ways).map(move |way| Self {
            index: self.index + self.count * way,
            count,
        })
    }

    /// Whether the branch of this number is dealt to this piece.
    pub fn owns(self, branch: u64) -> bool {
        branch % self.count as u64 == self.index as u64
    }

    /// Those of the branches `0..total` that this piece owns.
    pub fn branches(self, total: u64) -> impl Iterator<Item = u64> {
        (self.index as u64..total).step_by(self.count)
    }
}
