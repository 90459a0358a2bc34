//! The quick look at every word that could come next.

use super::judge::{Verdict, total_prospects};
use super::shortlist::Move;
use super::stage::{PASSED_TERM, STRAYS_INPUT};
use super::{Beam, Merit, Node};
use crate::skeleton::heuristic::anchor::{Anchor, PLENTY};
use crate::skeleton::heuristic::board::Gap;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::heuristic::network::{MOVE_TERMS, OPENING_TERMS, PROSPECTS, dot};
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
    pub(super) fn expand(&mut self, model: &Model, node: &Node, verdict: &Verdict) -> bool {
        let (first, end) = (node.anchors.start as usize, node.anchors.end as usize);
        let (mut any, mut anchors_left) = (false, self.style.anchors);
        for index in first..end {
            let anchor = self.children.anchors[index];
            let passed = match verdict.stray {
                Some(stray) if stray != anchor.cell => continue,
                Some(_) => {
                    anchors_left = 0;
                    &[]
                }
                None => {
                    anchors_left -= u32::from(anchor.is_clear);
                    &self.children.anchors[first..index]
                }
            };
            let terms = opening_terms(verdict, passed, anchor);
            let opening = Opening {
                cell: anchor.cell,
                promise: verdict.base + dot(&self.stage.evaluator.opening, &terms),
                passed: passed.len() as u16,
                tried: in_line_with(anchor.cell, passed),
                adrift: node.adrift,
            };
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
                let terms = move_terms(placement, merit, &gap, &free);
                let mut promise = opening.promise
                    + (merit.value + self.stage.earliness * merit.early)
                    + dot(&self.stage.evaluator.moving, &terms);
                if opening.adrift != 0 {
                    promise += self.lure_of_islands(model, placement, opening.adrift);
                }
                if promise > self.shortlist.bar
                    && placement.mask() & opening.tried == 0
                    && self
                        .board
                        .is_viable(lexicon, placement, &gap, self.style.touches)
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

/// What is known of all moves on `anchor` that give up the anchors `passed`.
#[inline(always)]
pub(super) fn opening_terms(
    verdict: &Verdict,
    passed: &[Anchor],
    anchor: Anchor,
) -> [f32; OPENING_TERMS] {
    let mut terms = [0.0; _];
    terms[..PASSED_TERM].copy_from_slice(&[
        verdict.correction,
        verdict.inputs[STRAYS_INPUT],
        f32::from(u8::from(verdict.stray.is_some())),
    ]);
    terms[PASSED_TERM] = passed.len().min(4) as f32;
    terms[4..8].copy_from_slice(&verdict.inputs[PROSPECTS..2 * PROSPECTS]);
    terms[8..12].copy_from_slice(&total_prospects(passed));
    terms[12..].copy_from_slice(&total_prospects(&[anchor]));
    terms
}

/// What can be seen of a move without making it.
#[inline(always)]
pub(super) fn move_terms(
    placement: Placement,
    merit: Merit,
    gap: &Gap,
    free: &[u64; 6],
) -> [f32; MOVE_TERMS] {
    let cells = placement.mask();
    let corners = cells | cells << 1;
    let ends = (corners << 1 | corners >> 1) & !corners;
    let on_both_sides =
        |bits: u64, one: u64, other: u64| (bits & one).count_ones() + (bits & other).count_ones();
    let flanks = [free[1] & free[2], free[3] & free[4]];
    let counts = [
        on_both_sides(corners, free[2], free[3]),
        on_both_sides(corners, flanks[0], flanks[1]),
        on_both_sides(corners, flanks[0] & !free[0], flanks[1] & !free[5]),
        on_both_sides(ends, free[2], free[3]),
        (cells & gap.letters).count_ones(),
        (cells & gap.touching).count_ones(),
        placement.len.into(),
        0,
    ];
    let mut terms = counts.map(|count| count as i32 as f32);
    terms[MOVE_TERMS - 1] = merit.anchors;
    terms
}
