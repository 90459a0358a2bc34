//! The quick look at every word that could come next.

use super::judge::Verdict;
use super::shortlist::Move;
use super::{Beam, Node};
use crate::skeleton::search::anchor::PLENTY;
use crate::skeleton::search::bits::ones;
use crate::skeleton::search::board::{Cell, Gap, Placement};
use crate::skeleton::search::model::Model;
use crate::skeleton::search::weights::{GLANCE_FEATURES, dot};

/// The moves on one anchor.
struct Opening {
    cell: Cell,
    /// The promise of the layout without the anchors that are passed over or used.
    promise: f32,
    passed: u16,
    /// Anchors of this line that were tried just before, so that a word over them is no new move.
    tried: u64,
    is_stray: bool,
    adrift: u64,
}

impl Beam {
    /// Shortlists moves from `node`, the next of the children. Says whether there were any.
    #[inline(always)]
    pub(super) fn expand(&mut self, model: &Model, node: &Node, verdict: Verdict) -> bool {
        let (first, end) = (node.anchors.start as usize, node.anchors.end as usize);
        let (mut promise, mut any, mut anchors_left) = (verdict.promise, false, self.style.anchors);
        for index in first..end {
            let anchor = self.children.anchors[index];
            let (cell, adrift) = (anchor.cell, node.adrift);
            let mut opening = Opening {
                cell,
                promise: promise - anchor.worth,
                passed: 0,
                tried: 0,
                is_stray: true,
                adrift,
            };
            match verdict.stray {
                Some(stray) if stray == cell => anchors_left = 0,
                Some(_) => continue,
                None => {
                    promise -= anchor.worth;
                    anchors_left -= u32::from(anchor.is_clear);
                    opening.is_stray = false;
                    opening.passed = (index - first) as u16;
                    for earlier in &self.children.anchors[first..index] {
                        let is_in_line =
                            (earlier.cell.dir == cell.dir) & (earlier.cell.line == cell.line);
                        opening.tried |= u64::from(is_in_line) << (earlier.cell.pos % 64);
                    }
                }
            }
            any |= self.try_words(model, &opening);
            if anchors_left == 0 {
                break;
            }
        }
        any
    }

    #[inline(always)]
    fn try_words(&mut self, model: &Model, opening: &Opening) -> bool {
        let (lexicon, cell) = (&model.lexicon, opening.cell);
        let Some(gap) = self.board.gap(cell, self.style.touches) else {
            return false;
        };
        let free = self.space.free_around(&self.board, cell);
        let (mut any, mut words_seen) = (false, 0);
        for shelf in lexicon.shelves(self.board.letter(cell)) {
            let hooks = &lexicon.pages[shelf.page].hooks;
            for slot in self.board.fitting(lexicon, &gap, shelf).slots() {
                words_seen += 1;
                let placement = Placement::hanging(hooks[slot], cell);
                let merit = self.merits[usize::from(placement.word)];
                let features = glance(placement, merit.ease, &gap, &free, opening.is_stray);
                let mut promise = opening.promise
                    + merit.value
                    + self.earliness * merit.early
                    + dot(&self.weights.glance, &features);
                if opening.adrift != 0 && placement.mask() & gap.letters != 0 {
                    promise +=
                        self.reward_for(model, self.islands_crossed(placement) & opening.adrift);
                }
                if promise > self.shortlist.bar
                    && placement.mask() & opening.tried == 0
                    && self.is_viable(model, placement, &gap)
                {
                    let parent = self.children.nodes.len() as u32;
                    self.shortlist.push(Move {
                        promise,
                        parent,
                        placement,
                        passed: opening.passed,
                    });
                    any = true;
                }
            }
            if words_seen >= PLENTY {
                break;
            }
        }
        any
    }

    /// Whether the word really fits, and each pair of letters that it makes can be covered.
    #[inline(always)]
    fn is_viable(&self, model: &Model, placement: Placement, gap: &Gap) -> bool {
        let (lexicon, start) = (&model.lexicon, placement.start);
        for pos in ones(placement.mask() & gap.touching) {
            let letter = lexicon.spelling(placement.word)[pos - usize::from(start.pos)].letter;
            if !self.board.could_cover(
                lexicon,
                start.at(pos).turned(),
                letter,
                self.style.touches - 1,
            ) {
                return false;
            }
        }
        lexicon.is_exact || self.board.agrees_with(lexicon, placement)
    }
}

/// What can be seen of a move without making it.
#[inline(always)]
pub(super) fn glance(
    placement: Placement,
    ease: f32,
    gap: &Gap,
    free: &[u64; 6],
    covers_stray: bool,
) -> [f32; GLANCE_FEATURES] {
    let cells = placement.mask();
    let corners = cells | cells << 1;
    let ends = (corners << 1 | corners >> 1) & !corners;
    let count = |bits: u64| bits.count_ones();
    [
        count(corners & free[2]) + count(corners & free[3]),
        count(corners & free[1] & free[2]) + count(corners & free[3] & free[4]),
        count(corners & free[0] & free[1] & free[2]) + count(corners & free[3] & free[4] & free[5]),
        count(ends & free[2]) + count(ends & free[3]),
        count(cells & gap.letters),
        count(cells & gap.touching),
        u32::from(placement.len),
        u32::from(covers_stray),
    ]
    .map(|count| count as f32 + 0.0 * ease)
}
