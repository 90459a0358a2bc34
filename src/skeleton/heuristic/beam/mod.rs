//! Beam search: many layouts grow side by side, one word a level, and the most promising go on.
//!
//! This is the driver. It keeps the layouts and lays each out in turn, and a [`Judge`] says what a
//! layout promises and which words may come next.

mod shortlist;
mod tree;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::shortlist::Move;
use self::shortlist::Shortlist;
use self::tree::Tree;
use super::board::Board;
use super::model::{Draft, Model};
use crate::skeleton::Size;
use crate::skeleton::demands::Worth;
use crate::skeleton::placement::Placement;
use crate::vector::Instructions;

/// Work is counted in looks at a shelf of the lexicon.
const LOOKS_A_STEP: usize = 20;
/// What a layout takes besides.
const LOOKS_A_LAYOUT: usize = 10;
/// The work of one call of [`Beam::advance`].
const BATCH_STEPS: usize = 64;

pub(crate) trait Judge {
    /// What it keeps of a layout, and of each letter of it on which a word can hang.
    type Notes: Copy;
    type Anchor;

    /// Called before the first move of each level.
    fn begin_level(&mut self, beam: &Beam<Self::Notes, Self::Anchor>);

    /// The board holds the layout that `chosen` makes, and `notes` are still its parent's. This
    /// adds its anchors to the beam's, brings `notes` up to date, and shortlists the moves that
    /// lead on. It says whether there were any.
    fn take(
        &mut self,
        model: &Model,
        beam: &mut Beam<Self::Notes, Self::Anchor>,
        chosen: Move,
        notes: &mut Self::Notes,
    ) -> bool;
}

/// A layout, but for its words, which the [`Tree`] holds.
struct Node<Notes> {
    notes: Notes,
    anchors: Range<u32>,
}

pub(crate) struct Beam<Notes, Anchor> {
    model: Arc<Model>,
    instructions: Instructions,
    pub(crate) board: Board,
    tree: Tree,
    /// The layouts of the last level and their anchors, and those of this one so far.
    parents: Vec<Node<Notes>>,
    pub(crate) old_anchors: Vec<Anchor>,
    children: Vec<Node<Notes>>,
    pub(crate) anchors: Vec<Anchor>,
    /// The moves that lead from `parents` to `children`, and how many of them have been made.
    moves: Vec<Move>,
    moves_made: usize,
    /// The least estimate that made it into `moves`.
    pub(super) last_bar: f32,
    /// The moves that will lead on from `children`.
    pub(super) shortlist: Shortlist,
    /// The best legal layout of the run: the words that the run added, and its worth.
    pub(super) record: Draft,
    /// Which break a tie between records.
    record_crossings: u32,
    pub(super) looks: usize,
    /// In all runs so far.
    pub(super) layouts_tried: u64,
}

impl<Notes: Copy, Anchor> Beam<Notes, Anchor> {
    /// A beam with no run under way.
    pub(crate) fn new(model: Arc<Model>, size: Size, instructions: Instructions) -> Self {
        Self {
            board: Board::new(size, &model.lexicon),
            model,
            instructions,
            tree: Tree::default(),
            parents: Vec::new(),
            old_anchors: Vec::new(),
            children: Vec::new(),
            anchors: Vec::new(),
            moves: Vec::new(),
            moves_made: 0,
            last_bar: f32::MIN,
            shortlist: Shortlist::default(),
            record: Draft::default(),
            record_crossings: 0,
            looks: 0,
            layouts_tried: 0,
        }
    }

    /// Ends any run, and lays out the words that the next one adds to. The judge then shortlists
    /// up to `width` first moves, and calls [`set_out`](Self::set_out).
    pub(super) fn lay_out(&mut self, placements: &[Placement], width: usize) {
        self.tree.clear();
        self.children.clear();
        self.anchors.clear();
        self.moves.clear();
        self.moves_made = 0;
        self.shortlist.open(width);
        (self.record, self.record_crossings) = Default::default();
        self.board.clear();
        for &placement in placements {
            self.board.toggle(&self.model.lexicon, placement);
        }
    }

    /// Makes the words that were laid out the root of a run.
    pub(super) fn set_out(&mut self, notes: Notes) {
        let anchors = 0..self.anchors.len() as u32;
        self.children.push(Node { notes, anchors });
    }

    /// Does a little of the run, with `width` layouts on any level that it begins. Returns the
    /// steps that this took, or `None` once the run is over.
    pub(crate) fn advance(
        &mut self,
        judge: &mut impl Judge<Notes = Notes, Anchor = Anchor>,
        width: usize,
    ) -> Option<u64> {
        if self.moves_made == self.moves.len() {
            if self.children.is_empty() {
                return None;
            }
            self.descend(width);
            judge.begin_level(self);
        }
        let share = (self.moves_made + BATCH_STEPS) as f32 / self.moves.len() as f32;
        self.shortlist.expect(share.min(1.0));
        let model = Arc::clone(&self.model);
        self.instructions.run_narrow(
            #[inline(always)]
            || {
                while self.looks < BATCH_STEPS * LOOKS_A_STEP && self.moves_made < self.moves.len()
                {
                    self.make_move(&model, judge);
                }
            },
        );
        Some(std::mem::take(&mut self.looks).div_ceil(LOOKS_A_STEP) as u64)
    }

    fn descend(&mut self, width: usize) {
        // The root is a leaf already.
        if !self.moves.is_empty() {
            self.tree.descend();
        }
        std::mem::swap(&mut self.parents, &mut self.children);
        std::mem::swap(&mut self.old_anchors, &mut self.anchors);
        self.children.clear();
        self.anchors.clear();
        self.last_bar = self.shortlist.close(&mut self.moves);
        self.shortlist.open(width);
        self.moves_made = 0;
    }

    #[inline(always)]
    fn make_move(&mut self, model: &Model, judge: &mut impl Judge<Notes = Notes, Anchor = Anchor>) {
        let (chosen, first_anchor) = (self.moves[self.moves_made], self.anchors.len());
        self.moves_made += 1;
        self.layouts_tried += 1;
        self.looks += LOOKS_A_LAYOUT;
        let lexicon = &model.lexicon;
        self.tree.visit(chosen.parent, &mut self.board, lexicon);
        self.board.toggle(lexicon, chosen.placement);
        let mut notes = self.parents[chosen.parent as usize].notes;
        if judge.take(model, self, chosen, &mut notes) {
            let anchors = first_anchor as u32..self.anchors.len() as u32;
            self.children.push(Node { notes, anchors });
            self.tree.grow(chosen.placement);
        } else {
            self.anchors.truncate(first_anchor);
        }
        self.board.toggle(lexicon, chosen.placement);
    }

    /// Where in `old_anchors` those of the parent of `chosen` lie.
    #[inline(always)]
    pub(crate) fn anchors_before(&self, chosen: Move) -> Range<usize> {
        let anchors = &self.parents[chosen.parent as usize].anchors;
        anchors.start as usize..anchors.end as usize
    }

    /// The words that the run has added to the layout on the board, but for the last.
    #[inline(always)]
    pub(super) fn path(&self) -> &[Placement] {
        self.tree.path()
    }

    /// The moves of this level.
    pub(super) fn breadth(&self) -> usize {
        self.moves.len()
    }

    /// Shortlists a move from the layout on the board.
    #[inline(always)]
    pub(super) fn propose(&mut self, placement: Placement, promise: f32, passed: u16) {
        self.shortlist.push(Move {
            promise,
            parent: self.children.len() as u32,
            placement,
            passed,
        });
    }

    /// Says whether the layout on the board, which is legal, is the new record.
    #[inline(always)]
    pub(super) fn note_legal(&mut self, worth: Worth, crossings: u32, last: Placement) -> bool {
        let is_best = (worth, crossings) > (self.record.worth, self.record_crossings)
            || self.record.placements.is_empty() && worth == self.record.worth;
        if is_best {
            (self.record.worth, self.record_crossings) = (worth, crossings);
            self.record.placements.clear();
            self.record.placements.extend(self.tree.path());
            self.record.placements.push(last);
        }
        is_best
    }
}
