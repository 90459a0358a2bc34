//! The one order of puzzles, and the one way to offer a puzzle.

use std::cmp::Reverse;

use super::Job;
use crate::search::{Slice, Solution};
use crate::skeleton::{Fills, Layout, Size};

/// One flaw costs more than the largest board.
const FLAW_COST: usize = Size::MAX_SIDE * Size::MAX_SIDE;
/// Candidate words that the count of fills looks at in a step.
const CANDIDATES_A_STEP: usize = 250;

/// A layout, judged as a puzzle to print.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct Puzzle {
    layout: Layout,
    #[cfg_attr(feature = "serde", serde(skip))]
    flaws: Flaws,
}

/// How a puzzle falls short of its brief.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Flaws {
    /// The words of an earlier layout that were not held in their places.
    moved: usize,
    /// Whether it has words with no clue, and is not known to have just one fill.
    is_ambiguous: bool,
}

pub(super) type Rank = <Puzzle as Solution>::Score;

impl Flaws {
    fn rank(self, words: usize, size: Size, crossings: usize) -> Rank {
        let flaws = 2 * self.moved + usize::from(self.is_ambiguous);
        (words, Reverse(flaws * FLAW_COST + size.area()), crossings)
    }

    fn rank_of(self, layout: &Layout) -> Rank {
        self.rank(layout.places().len(), layout.size(), layout.crossings())
    }
}

impl Puzzle {
    /// The words on their board: the one that the brief gave, or else one with no blank margin.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(super) fn is_ambiguous(&self) -> bool {
        self.flaws.is_ambiguous
    }
}

impl From<Layout> for Puzzle {
    fn from(layout: Layout) -> Self {
        let flaws = Flaws::default();
        Self { layout, flaws }
    }
}

impl Solution for Puzzle {
    /// Words, cost and crossings. The cost is the area, plus more than any area for a word that
    /// was not [kept](super::Brief::keep) in place, or for fills that are in
    /// [doubt](super::Brief::unclued).
    type Score = (usize, Reverse<usize>, usize);

    fn score(&self) -> Self::Score {
        self.flaws.rank_of(&self.layout)
    }
}

impl Job {
    /// The rank of a fresh layout of this extent, if it turns out to have one fill.
    pub(super) fn hope(&self, words: usize, extent: Size, crossings: usize) -> Rank {
        self.flaws(0)
            .rank(words, self.brief.size.unwrap_or(extent), crossings)
    }

    /// Offers a layout that has `kept` words in their earlier places, and says whether it is the
    /// best. Unless it `may_count` the fills, which can take longer than finding the layout did,
    /// they stay in doubt.
    pub(super) fn submit(
        &self,
        layout: Layout,
        kept: usize,
        may_count: bool,
        slice: &mut Slice<'_, Puzzle>,
    ) -> bool {
        let mut flaws = self.flaws(kept);
        if Some(flaws.rank_of(&layout)) <= slice.best_score() || self.brief.rivals.rule_out(&layout)
        {
            return false;
        }
        let unclued = &self.brief.unclued;
        flaws.is_ambiguous = !unclued.is_empty();
        if flaws.is_ambiguous && may_count {
            let (is_unique, work) = Fills::new(&layout, |word| unclued.contains(word), []).decide();
            flaws.is_ambiguous = !is_unique;
            slice.spend((2 * layout.places().len() + work / CANDIDATES_A_STEP) as u64);
        }
        slice.offer(Puzzle { layout, flaws })
    }

    fn flaws(&self, kept: usize) -> Flaws {
        Flaws {
            moved: self.homes.len().saturating_sub(kept),
            is_ambiguous: false,
        }
    }
}
