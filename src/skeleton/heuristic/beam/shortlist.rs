//! The best moves of a level, picked from many more as they come.

use crate::skeleton::placement::Placement;

/// The bar of a long shortlist is found from about so many of its moves.
const SAMPLE: usize = 128;
/// The moves from a share of a level may take this many times that share of the places, and then
/// another part of all places, and a few more.
const LEEWAY: f32 = 1.3;
const HEAD_START: f32 = 0.1;
const LEAST_KEPT: usize = 16;

/// One more word on one of the layouts of a level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    /// An estimate of the promise of the new layout.
    pub(crate) promise: f32,
    /// The number of the layout within its level.
    pub(crate) parent: u32,
    pub(crate) placement: Placement,
    /// How many of the parent's first anchors the move gives up for good.
    pub(crate) passed: u16,
}

/// Keeps about `width` of the most promising moves, in the order in which they came.
#[derive(Default)]
pub(crate) struct Shortlist {
    moves: Vec<Move>,
    pub(crate) width: usize,
    /// A move must promise more than this to have a chance.
    pub(crate) bar: f32,
    /// How many moves a trim leaves: fewer than `width` early in a level.
    keep: usize,
    scratch: Vec<f32>,
}

impl Shortlist {
    pub(crate) fn open(&mut self, width: usize) {
        self.moves.clear();
        self.moves.reserve_exact(2 * width);
        (self.width, self.keep) = (width, width);
        self.bar = f32::MIN;
    }

    /// Says what `share` of the level will have been seen by the next call, so that the bar can
    /// rise early and spare the judge many moves that would be dropped.
    pub(super) fn expect(&mut self, share: f32) {
        let places = (LEEWAY * share + HEAD_START) * self.width as f32;
        self.keep = (places as usize + LEAST_KEPT).min(self.width);
    }

    #[inline]
    pub(crate) fn push(&mut self, candidate: Move) {
        self.moves.push(candidate);
        if self.moves.len() >= 2 * self.keep {
            self.trim();
        }
    }

    /// Swaps the chosen moves into `chosen`, and returns the bar that they passed.
    pub(crate) fn close(&mut self, chosen: &mut Vec<Move>) -> f32 {
        self.keep = self.width;
        if self.moves.len() > self.width {
            self.trim();
        }
        std::mem::swap(&mut self.moves, chosen);
        self.bar
    }

    fn trim(&mut self) {
        let sample = self
            .moves
            .iter()
            .step_by(1 + self.moves.len() / (2 * SAMPLE));
        self.scratch.clear();
        self.scratch.extend(sample.map(|sampled| sampled.promise));
        let rank = (self.keep - 1) * self.scratch.len() / self.moves.len();
        let (_, &mut bar, _) = self
            .scratch
            .select_nth_unstable_by(rank, |one, other| other.total_cmp(one));
        let mut kept = 0;
        // Half of the moves go, at random, so `retain` would mispredict every other branch.
        for index in 0..self.moves.len() {
            let candidate = self.moves[index];
            let is_kept_tie = (candidate.promise == bar) & (kept < self.keep);
            self.moves[kept] = candidate;
            kept += usize::from((candidate.promise > bar) | is_kept_tie);
        }
        self.moves.truncate(kept);
        self.bar = bar;
    }
}
