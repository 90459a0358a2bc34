//! The best moves of a level, picked from many more as they come.

use crate::skeleton::placement::Placement;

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

/// Keeps the most promising moves, in the order in which they came.
#[derive(Default)]
pub(crate) struct Shortlist {
    moves: Vec<Move>,
    width: usize,
    /// A move must promise more than this to have a chance.
    pub(crate) bar: f32,
    scratch: Vec<f32>,
}

impl Shortlist {
    pub(crate) fn open(&mut self, width: usize) {
        self.moves.clear();
        self.moves.reserve_exact(2 * width);
        self.width = width;
        self.bar = f32::MIN;
    }

    #[inline]
    pub(crate) fn push(&mut self, candidate: Move) {
        self.moves.push(candidate);
        if self.moves.len() >= 2 * self.width {
            self.trim();
        }
    }

    /// Swaps the chosen moves into `chosen`.
    pub(crate) fn close(&mut self, chosen: &mut Vec<Move>) {
        if self.moves.len() > self.width {
            self.trim();
        }
        std::mem::swap(&mut self.moves, chosen);
    }

    fn trim(&mut self) {
        self.scratch.clear();
        self.scratch
            .extend(self.moves.iter().map(|candidate| candidate.promise));
        let (better, &mut bar, _) = self
            .scratch
            .select_nth_unstable_by(self.width - 1, |one, other| other.total_cmp(one));
        let mut ties_left = 1 + better.iter().filter(|&&promise| promise == bar).count();
        let mut kept = 0;
        // Half of the moves go, at random, so `retain` would mispredict every other branch.
        for index in 0..self.moves.len() {
            let candidate = self.moves[index];
            let is_kept_tie = (candidate.promise == bar) & (ties_left > 0);
            self.moves[kept] = candidate;
            kept += usize::from((candidate.promise > bar) | is_kept_tie);
            ties_left -= usize::from(is_kept_tie);
        }
        self.moves.truncate(kept);
        self.bar = bar;
    }
}

/// Tells the moves that would have made the shortlist if their true promise had been known.
/// The others are not worth the look at their own moves, which is half of the work.
pub(super) struct Cutoff {
    /// The least estimate that made it.
    bar: f32,
    /// By how much the promises have exceeded their estimates in all, and how many there were.
    excess: f32,
    count: f32,
}

impl Cutoff {
    /// So many moves pass before their mean excess is trusted.
    const SAMPLE: f32 = 16.0;

    pub(super) fn new(bar: f32) -> Self {
        Self {
            bar,
            excess: 0.0,
            count: 0.0,
        }
    }

    #[inline]
    pub(super) fn admits(&mut self, chosen: Move, promise: f32) -> bool {
        self.excess += promise - chosen.promise;
        self.count += 1.0;
        self.count < Self::SAMPLE || promise > self.bar + self.excess / self.count
    }
}
