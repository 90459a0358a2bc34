//! Beam search: many layouts grow side by side, one word a level, and the most promising go on.
//!
//! A front sweeps the board. Each layout hangs its next word on one of the first few anchors that
//! the front meets, and gives up the anchors before that one. A word may run beside a parallel
//! word; the pairs of letters that this makes are then covered before anything else.

mod expand;
#[cfg(test)]
pub(super) mod journal;
mod judge;
mod shortlist;
mod stage;
mod start;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use self::shortlist::Cutoff;
pub(super) use self::shortlist::{Move, Shortlist};
use self::stage::Stage;
pub(super) use self::tree::Tree;
use super::anchor::Anchor;
use super::board::{Board, Disc};
use super::islands::{Islands, MAX_ISLANDS};
use super::model::{Draft, Model, Standing};
use super::space::Space;
use super::sweep::Sweep;
use crate::skeleton::bits::ones;
use crate::skeleton::placement::Placement;
use crate::vector::Instructions;

/// A move on a contest board looks at fewer shelves than this, and takes about a step.
const SHELVES_A_STEP: usize = 32;
/// The work of one call of [`Beam::advance`].
const BATCH_STEPS: usize = 64;

/// How one run of the beam goes about it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Style {
    pub(super) sweep: Sweep,
    /// Where the words that the run starts with have anchors.
    pub(super) focus: Disc,
    /// On how many anchors each layout tries words.
    pub(super) anchors: u32,
    /// Along how many cells on each side of its anchor a word may touch parallel words.
    pub(super) touches: u32,
    /// Whether words that lie side by side are sought.
    pub(super) is_solid: bool,
    /// The corners that are expected to stay free, from which the beam tells how far it has come.
    pub(super) left_free: f32,
    /// Whether the run only heads for the island at the sweep's origin, and ends there.
    pub(super) is_linking: bool,
}

/// A layout of the beam, but for its words, which the [`Tree`] holds.
#[derive(Clone, Debug)]
struct Node {
    standing: Standing,
    /// The sums of its words' [`Merit`]s.
    value: f32,
    early: f32,
    /// The islands that it has not reached. Their words do not count yet.
    adrift: u64,
    /// Its anchors, in the order of the sweep.
    anchors: Range<u32>,
}

#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    anchors: Vec<Anchor>,
}

/// What a word adds to a layout in this run.
#[derive(Clone, Copy, Default)]
struct Merit {
    value: f32,
    early: f32,
    /// How many common letters it brings.
    anchors: f32,
}

/// The best legal layout of a run so far.
struct Record {
    standing: Standing,
    adrift: u64,
    added: Vec<Placement>,
}

pub(super) struct Beam {
    model: Arc<Model>,
    instructions: Instructions,
    style: Style,
    board: Board,
    space: Space,
    islands: Islands,
    merits: Vec<Merit>,
    stage: Stage,
    /// The free corners of a layout of this level, smoothed.
    free: f32,
    /// The words that a layout of this level has not used.
    unused: usize,
    tree: Tree,
    parents: Level,
    children: Level,
    /// The moves that lead from `parents` to `children`, and how many of them have been made.
    moves: Vec<Move>,
    moves_made: usize,
    cutoff: Cutoff,
    /// The moves that will lead on from `children`.
    shortlist: Shortlist,
    /// The signature and promise of some children, by signature.
    fronts: Vec<(u32, f32)>,
    record: Record,
    /// The island that a linking run heads for, as a set.
    goal: u64,
    /// The shelves of the lexicon that the current move has looked at.
    shelves_seen: usize,
    batch_steps: usize,
    layouts_tried: u64,
    #[cfg(test)]
    pub(super) journal: Option<journal::Journal>,
}

impl Beam {
    /// Does a little of the run, with `width` layouts on any level that it begins. Returns the
    /// steps that this took, which are 0 once the run is over.
    pub(super) fn advance(&mut self, width: usize) -> usize {
        if self.goal & !self.record.adrift != 0 {
            return 0;
        }
        if self.moves_made == self.moves.len() {
            self.tree.descend();
            self.unused = self.unused.saturating_sub(1);
            self.begin_level(width);
        }
        self.batch_steps = 0;
        self.instructions.run_narrow(
            #[inline(always)]
            || self.make_batch(),
        );
        self.batch_steps
    }

    /// In all runs so far.
    pub(super) fn layouts_tried(&self) -> u64 {
        self.layouts_tried
    }

    fn begin_level(&mut self, width: usize) {
        std::mem::swap(&mut self.parents, &mut self.children);
        self.children.nodes.clear();
        self.children.anchors.clear();
        self.shortlist.close(&mut self.moves);
        self.cutoff = Cutoff::new(self.shortlist.bar);
        self.shortlist.open(width);
        self.moves_made = 0;
        self.fronts.clear();
        self.fronts
            .resize((2 * self.moves.len()).next_power_of_two(), (0, f32::MIN));
        let words_left = self.words_left();
        self.stage
            .enter(&self.model, words_left, self.unused, self.style.is_solid);
        #[cfg(test)]
        if let Some(journal) = &mut self.journal {
            journal.begin_level(self.stage.context);
        }
    }

    /// A guess at the number of levels to come.
    pub(super) fn words_left(&self) -> f32 {
        if self.style.is_solid {
            return self.unused as f32;
        }
        self.room_in_words(self.free)
    }

    /// How many more words a layout with `free` corners is likely to take.
    #[inline(always)]
    fn room_in_words(&self, free: f32) -> f32 {
        (free - self.style.left_free).max(0.0) / self.model.prices.word_size
    }

    pub(super) fn standing(&self) -> Standing {
        self.record.standing
    }

    /// The best layout of this run so far.
    pub(super) fn best(&self) -> Draft {
        let mut placements = self.record.added.clone();
        for island in ones(self.islands.set() & !self.record.adrift) {
            placements.extend(&self.islands.all[island].placements);
        }
        Draft {
            placements,
            standing: self.record.standing,
        }
    }

    /// Ends the run, and counts the corners that `placements` leave free.
    pub(super) fn free_corners(&mut self, placements: &[Placement]) -> f32 {
        self.lay_out(placements);
        self.space.census(&self.board)[0][0] as f32
    }

    pub(super) fn has_lumped_islands(&self) -> bool {
        self.islands.all.len() == MAX_ISLANDS
    }

    #[inline(always)]
    fn make(&mut self, model: &Model, chosen: Move) {
        self.tree
            .visit(chosen.parent, &mut self.board, &model.lexicon);
        #[cfg(test)]
        self.note_move(chosen);
        self.board.toggle(&model.lexicon, chosen.placement);
        let first_anchor = self.children.anchors.len();
        let judged = self.judge(model, chosen);
        #[cfg(test)]
        self.note_verdict(judged.as_ref());
        match judged {
            Some((child, verdict))
                if self.cutoff.admits(chosen, verdict.promise())
                    && self.expand(model, &child, &verdict) =>
            {
                self.children.nodes.push(child);
                self.tree.grow(chosen.placement);
            }
            _ => self.children.anchors.truncate(first_anchor),
        }
        self.board.toggle(&model.lexicon, chosen.placement);
    }

    /// Makes some of the moves of a level. This is the kernel that gets vector instructions.
    #[inline(always)]
    fn make_batch(&mut self) {
        let model = Arc::clone(&self.model);
        while self.batch_steps < BATCH_STEPS && self.moves_made < self.moves.len() {
            self.shelves_seen = 0;
            self.make(&model, self.moves[self.moves_made]);
            self.moves_made += 1;
            self.layouts_tried += 1;
            self.batch_steps += 1 + self.shelves_seen / SHELVES_A_STEP;
        }
    }
}
