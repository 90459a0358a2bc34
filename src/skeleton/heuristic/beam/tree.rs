//! The layouts of a level, stored as a tree of their words.
//!
//! Layouts in a beam share all but their last few words. So one board walks the tree, taking
//! words off and putting words on, and no board is ever copied. The walk writes the tree of the
//! next level as it goes, which leaves the dead branches behind.

use crate::skeleton::heuristic::board::Board;
use crate::skeleton::heuristic::lexicon::Lexicon;
use crate::skeleton::placement::Placement;

#[derive(Clone, Copy)]
struct Branch {
    depth: u16,
    placement: Placement,
}

#[derive(Default)]
pub(crate) struct Tree {
    /// In preorder. Every leaf has `height` words.
    branches: Vec<Branch>,
    grown: Vec<Branch>,
    height: usize,
    branches_read: usize,
    leaves_read: u32,
    /// The words of the current leaf.
    path: Vec<Placement>,
    /// The words that are on the board.
    laid: Vec<Placement>,
    /// How much of `path` is the start of `laid`.
    shared_with_board: usize,
    /// How much of `path` is already in `grown`.
    shared_with_grown: usize,
}

impl Tree {
    /// Leaves a single leaf without words.
    pub(crate) fn clear(&mut self) {
        self.grown.clear();
        self.laid.clear();
        self.path.clear();
        self.descend();
        self.height = 0;
        self.leaves_read = 1;
    }

    /// Makes the leaves that were added the current level.
    pub(crate) fn descend(&mut self) {
        std::mem::swap(&mut self.branches, &mut self.grown);
        self.grown.clear();
        self.height += 1;
        (self.branches_read, self.leaves_read) = (0, 0);
        // The trunk is the same as before, and stays on the board.
        let trunk = self.branches.iter().zip(&self.laid).zip(0..);
        let is_laid = |((branch, laid), depth): &((&Branch, &Placement), u16)| {
            branch.depth == *depth && branch.placement == **laid
        };
        self.branches_read = trunk.take_while(is_laid).count();
        self.path.clear();
        self.path.extend(&self.laid[..self.branches_read]);
        (self.shared_with_board, self.shared_with_grown) = (self.branches_read, 0);
    }

    /// Lays out `leaf` on the board. Leaves must be visited in rising order.
    #[inline(always)]
    pub(crate) fn visit(&mut self, leaf: u32, board: &mut Board, lexicon: &Lexicon) {
        while self.leaves_read <= leaf {
            let branch = self.branches[self.branches_read];
            let depth = usize::from(branch.depth);
            self.branches_read += 1;
            self.leaves_read += u32::from(depth + 1 == self.height);
            self.path.truncate(depth);
            self.path.push(branch.placement);
            self.shared_with_board = self.shared_with_board.min(depth);
            self.shared_with_grown = self.shared_with_grown.min(depth);
        }
        for placement in self.laid.drain(self.shared_with_board..) {
            board.toggle(lexicon, placement);
        }
        for &placement in &self.path[self.shared_with_board..] {
            board.toggle(lexicon, placement);
            self.laid.push(placement);
        }
        self.shared_with_board = self.path.len();
    }

    /// Adds the current leaf with one more word to the next level.
    #[inline(always)]
    pub(crate) fn grow(&mut self, placement: Placement) {
        for depth in self.shared_with_grown..self.path.len() {
            self.grown.push(Branch {
                depth: depth as u16,
                placement: self.path[depth],
            });
        }
        self.shared_with_grown = self.path.len();
        self.grown.push(Branch {
            depth: self.path.len() as u16,
            placement,
        });
    }

    pub(crate) fn path(&self) -> &[Placement] {
        &self.path
    }
}
