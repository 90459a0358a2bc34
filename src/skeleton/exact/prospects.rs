//! What may yet join a layout.

use super::bits;

/// Two sets of placements, numbered as in the catalogue or in a graph.
#[derive(Default)]
pub(super) struct Prospects {
    /// Those that clash with none on the board, and have not been tried at this node or above.
    pub(super) open: Vec<u64>,
    /// Those that cross one on the board. The open ones among them are the frontier.
    pub(super) touched: Vec<u64>,
}

impl Prospects {
    #[inline(always)]
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.open.clone_from(&other.open);
        self.touched.clone_from(&other.touched);
    }

    pub(super) fn list_frontier(&self, frontier: &mut Vec<usize>) {
        frontier.clear();
        for (at, (open, touched)) in self.open.iter().zip(&self.touched).enumerate() {
            frontier.extend(bits::members(at, open & touched));
        }
    }

    /// Numbers the open placements from 0, in sets of `blocks`. `kept` has their old numbers.
    pub(super) fn renumber(&mut self, kept: &[u16], blocks: usize) {
        let mut touched = vec![0; blocks];
        self.open.clone_from(&touched);
        for (new, &old) in kept.iter().enumerate() {
            bits::insert(&mut self.open, new);
            touched[new / 64] |= u64::from(bits::contains(&self.touched, old.into())) << (new % 64);
        }
        self.touched = touched;
    }
}
