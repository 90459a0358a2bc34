//! What counts in a puzzle besides its score: the words that stay in place, and having one fill.
//!
//! The stream of puzzles rises by score alone, so a puzzle that is flawed in these ways would shut
//! out a larger one that is not. Such puzzles are therefore held back for a while.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Brief, Merit, Puzzle};
use crate::search::{Slice, Solution};
use crate::skeleton::Fills;

/// Candidate words that the count of fills looks at in a step.
const CANDIDATES_A_STEP: usize = 250;

/// Greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    words: usize,
    kept: usize,
    has_one_fill: bool,
    merit: Merit,
}

#[derive(Default)]
struct State {
    offered: Option<Rank>,
    held: Option<(Rank, Puzzle)>,
    has_stopped_holding: bool,
}

/// Decides which puzzles are offered.
pub(super) struct Referee {
    brief: Brief,
    /// The words of an earlier layout that are still in the list.
    keepable: usize,
    state: Mutex<State>,
}

impl Referee {
    pub(super) fn new(brief: Brief, keepable: usize) -> Self {
        Self {
            brief,
            keepable,
            state: Mutex::default(),
        }
    }

    /// Judges a puzzle that has `kept` words in their earlier places. Says whether it is offered.
    pub(super) fn submit(
        &self,
        puzzle: Puzzle,
        kept: usize,
        slice: &mut Slice<'_, Puzzle>,
    ) -> bool {
        let merit = puzzle.score();
        let mut rank = Rank {
            words: merit.0,
            kept,
            has_one_fill: true,
            merit,
        };
        if !self.lock().is_beaten_by(rank) || self.brief.rivals.rule_out(puzzle.layout()) {
            return false;
        }
        if !self.brief.unclued.is_empty() {
            let has_no_clue = |word: &_| self.brief.unclued.contains(word);
            let (has_one_fill, work) = Fills::new(puzzle.layout(), has_no_clue, []).decide();
            rank.has_one_fill = has_one_fill;
            slice.spend((2 * rank.words + work / CANDIDATES_A_STEP) as u64);
        }
        let mut state = self.lock();
        let is_flawless = rank.has_one_fill && kept == self.keepable;
        if is_flawless || state.has_stopped_holding || state.offered.is_none() {
            return state.offer(rank, puzzle, slice);
        }
        if state.held.as_ref().is_none_or(|(held, _)| rank > *held) {
            state.held = Some((rank, puzzle));
        }
        false
    }

    /// Offers the best puzzle that was held back, and holds no more.
    pub(super) fn stop_holding(&self, slice: &mut Slice<'_, Puzzle>) {
        let mut state = self.lock();
        state.has_stopped_holding = true;
        if let Some((rank, puzzle)) = state.held.take() {
            state.offer(rank, puzzle, slice);
        }
    }

    /// Whether a puzzle with more words than the one on offer is being held back.
    pub(super) fn is_holding_more_words(&self) -> bool {
        let state = self.lock();
        state.held.as_ref().map(|(rank, _)| rank.words) > state.offered.map(|rank| rank.words)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn is_beaten_by(&self, rank: Rank) -> bool {
        self.offered
            .is_none_or(|offered| rank > offered && rank.merit > offered.merit)
    }

    fn offer(&mut self, rank: Rank, puzzle: Puzzle, slice: &mut Slice<'_, Puzzle>) -> bool {
        let is_offered = self.is_beaten_by(rank) && slice.offer(puzzle);
        if is_offered {
            self.offered = Some(rank);
        }
        is_offered
    }
}
