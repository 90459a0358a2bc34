//! Keeps the best of a stream of moves, in the order in which they came.

use super::outlook::{SCORE_PER_BIT, Score};
use crate::search::{Pace, steps_in};

/// A move that is this far behind the best is not worth a place, however much room there is.
const HOPELESS: usize = 40 * SCORE_PER_BIT as usize;
/// How many moves are handled between two chances to pause.
const BATCH: usize = 4096;

/// A way to extend a partial solution by one tile.
#[derive(Clone, Copy)]
pub(super) struct Move {
    /// The index of the partial solution in its frontier.
    pub(super) parent: u32,
    pub(super) choice: u16,
    /// Relative to the first board of the frontier.
    pub(super) score: Score,
}

pub(super) struct Shortlist {
    width: usize,
    moves: Vec<Move>,
    best: Score,
    /// A move must score more than this.
    bar: Score,
}

impl Shortlist {
    /// A list for up to `max_width` moves, which come up to `burst` at a time.
    pub(super) fn new(max_width: usize, burst: usize) -> Self {
        Self {
            width: max_width,
            moves: Vec::with_capacity(2 * max_width + burst),
            best: Score::MIN,
            bar: Score::MIN,
        }
    }

    /// Empties the list, to keep `width` moves from now on.
    pub(super) fn reset(&mut self, width: usize) {
        self.moves.clear();
        (self.width, self.best, self.bar) = (width, Score::MIN, Score::MIN);
    }

    #[inline(always)]
    pub(super) fn bar(&self) -> Score {
        self.bar
    }

    #[inline(always)]
    pub(super) fn push(&mut self, candidate: Move) {
        if candidate.score > self.best {
            self.best = candidate.score;
            self.bar = self.bar.max(self.best.saturating_sub(HOPELESS as Score));
        }
        self.moves.push(candidate);
    }

    /// Whether the list must be trimmed before it is given more moves.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.moves.len() >= 2 * self.width
    }

    /// Drops the moves that make one of these choices.
    pub(super) fn strike(&mut self, choices: &[usize]) {
        self.moves
            .retain(|candidate| !choices.contains(&candidate.choice.into()));
    }

    pub(super) fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Drops all but the best `width` moves, and raises the bar to the worst of those.
    pub(super) async fn trim(&mut self, pace: &mut Pace) {
        let lag = |candidate: &Move| usize::from(self.best.abs_diff(candidate.score)).min(HOPELESS);
        let mut counts = vec![0u32; HOPELESS + 1];
        for batch in self.moves.chunks(BATCH) {
            for candidate in batch {
                counts[lag(candidate)] += 1;
            }
            pace.spend(steps_in(batch.len())).await;
        }
        // Moves that lag less than `cut` all stay, and of those that lag just that much, `ties`.
        let (mut cut, mut ties) = (0, self.width);
        while cut < HOPELESS && ties > counts[cut] as usize {
            ties -= counts[cut] as usize;
            cut += 1;
        }
        let mut kept = 0;
        for start in (0..self.moves.len()).step_by(BATCH) {
            let end = self.moves.len().min(start + BATCH);
            for index in start..end {
                let candidate = self.moves[index];
                let is_kept_tie = (lag(&candidate) == cut) & (ties > 0) & (cut < HOPELESS);
                ties -= usize::from(is_kept_tie);
                self.moves[kept] = candidate;
                kept += usize::from((lag(&candidate) < cut) | is_kept_tie);
            }
            pace.spend(steps_in(2 * (end - start))).await;
        }
        self.moves.truncate(kept);
        self.bar = self.bar.max(self.best.saturating_sub(cut as Score));
    }
}
