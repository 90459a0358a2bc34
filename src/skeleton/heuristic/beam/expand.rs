//! The quick look at every word that could come next.

use super::judge::Verdict;
use super::shortlist::Move;
use super::{Beam, Node};
use crate::skeleton::bits::ones;
use crate::skeleton::heuristic::anchor::{Anchor, PLENTY};
use crate::skeleton::heuristic::board::Gap;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::heuristic::weights::dot;
use crate::skeleton::placement::{Cell, Placement};

/// The corners that a linking run pays for each cell that it comes nearer to its goal.
const PULL: f32 = 3.0;

/// The moves on one anchor.
struct Opening {
    cell: Cell,
    /// The promise of the layout, less the anchors that are passed over or used.
    promise: f32,
    passed: u16,
    /// Anchors of this line that were tried just before, so that a word over them is no new move.
    tried: u64,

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
            let mut opening = Opening {
                cell: anchor.cell,
                promise: promise - anchor.worth,
                passed: 0,
                tried: 0,
                adrift: node.adrift,
            };
            match verdict.stray {
                Some(stray) if stray != anchor.cell => continue,
                Some(_) => anchors_left = 0,
                None => {
                    opening.passed = (index - first) as u16;
                    opening.tried = in_line_with(anchor.cell, &self.children.anchors[first..index]);
                    promise = opening.promise;
                    anchors_left -= u32::from(anchor.is_clear);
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
            self.shelves_seen += 1;
            for slot in self.board.fitting(lexicon, &gap, shelf).slots() {
                words_seen += 1;
                let placement = hooks[slot].on(cell);
                let merit = self.merits[usize::from(placement.word)];
                let mut promise = (opening.promise
                    + self.weights.allure * f32::from(placement.len))
                    + (merit.value + self.earliness * merit.early)
                    + dot(self.weights.glance, glance(placement, &gap, &free));
                if opening.adrift != 0 {
                    promise += self.lure_of_islands(model, placement, opening.adrift);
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

    /// What a word earns by reaching islands, or by nearing the one that the run heads for.
    #[inline(always)]
    fn lure_of_islands(&self, model: &Model, placement: Placement, adrift: u64) -> f32 {
        let reached = self.islands_crossed(placement) & adrift;
        let reward = if reached == 0 {
            0.0
        } else {
            self.reward_for(model, reached)
        };
        if self.goal & adrift & !reached == 0 {
            return reward;
        }
        let distances = placement
            .cells()
            .map(|cell| cell.distance(self.style.sweep.origin));
        reward - PULL * f32::from(distances.min().unwrap_or(0))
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

/// The positions of those `anchors` that lie on the line of `cell`.
#[inline(always)]
fn in_line_with(cell: Cell, anchors: &[Anchor]) -> u64 {
    let mut positions = 0;
    for anchor in anchors {
        let is_in_line = (anchor.cell.dir == cell.dir) & (anchor.cell.line == cell.line);
        positions |= u64::from(is_in_line) << (anchor.cell.pos % 64);
    }
    positions
}

/// What can be seen of a move without making it, in the order of `Weights::glance`.
#[inline(always)]
fn glance(placement: Placement, gap: &Gap, free: &[u64; 4]) -> [u32; 4] {
    let cells = placement.mask();
    let corners = cells | cells << 1;
    let with_ends = corners | corners << 1 | corners >> 1;
    let count = u64::count_ones;
    let taken = count(corners & free[1]) + count(corners & free[2]);
    let flanks = count(corners & free[0] & free[1]) + count(corners & free[2] & free[3]);
    let ends = count(with_ends & free[1]) + count(with_ends & free[2]) - taken;
    [
        taken,
        flanks + ends,
        count(cells & gap.letters),
        count(cells & gap.touching),
    ]
}
