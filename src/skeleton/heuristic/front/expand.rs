//! The quick look at every word that could come next.

use super::anchor::{Anchor, PLENTY};
use super::judge::{Verdict, total_prospects};
use super::network::{OPENING_TERMS, PROSPECTS, ROOM_TERMS, dot};
use super::space::Space;
use super::stage::{PASSED_TERM, STRAYS_INPUT};
use super::{Beam, Front, Notes};
use crate::skeleton::heuristic::board::{Board, Gap};
use crate::skeleton::heuristic::hooks::{Hook, window};
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::placement::{Cell, Placement};

/// On how many anchors a layout tries words.
const ANCHORS: u32 = 3;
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
    key: u32,
}

impl Front {
    /// Shortlists moves from the layout on the board. Says whether there were any.
    #[inline(always)]
    pub(crate) fn expand(
        &mut self,
        model: &Model,
        beam: &mut Beam,
        notes: &Notes,
        verdict: &Verdict,
    ) -> bool {
        let (mut any, mut anchors_left) = (false, ANCHORS);
        for index in verdict.first..beam.anchors.len() {
            let anchor = &beam.anchors[index];
            let passed = if !verdict.has_strays {
                anchors_left -= u32::from(anchor.is_clear);
                &beam.anchors[verdict.first..index]
            } else if anchor.is_stray {
                anchors_left = 0;
                &[]
            } else {
                continue;
            };
            let terms = opening_terms(verdict, passed, anchor);
            let opening = Opening {
                cell: anchor.cell,
                promise: verdict.base + dot(&self.stage.evaluator.opening, &terms),
                passed: passed.len() as u16,
                tried: in_line_with(anchor.cell, passed),
                adrift: notes.adrift,
                key: anchor.key() ^ notes.adrift as u32,
            };
            any |= self.try_words(model, beam, &opening);
            if anchors_left == 0 {
                break;
            }
        }
        any
    }

    #[inline(always)]
    fn try_words(&mut self, model: &Model, beam: &mut Beam, opening: &Opening) -> bool {
        let (lexicon, cell, touches) = (&model.lexicon, opening.cell, self.style.touches);
        if self
            .best_gains
            .rule_out(opening.key, beam.shortlist.bar - opening.promise)
        {
            return false;
        }
        let Some(gap) = beam.board.gap(cell, touches) else {
            return false;
        };
        let room = Room::around(&gap, &beam.board, &self.space);
        let (mut any, mut words_seen, mut top) = (false, 0, f32::MIN);
        for shelf in lexicon.shelves(beam.board.letter(cell)) {
            let hooks = &lexicon.pages[shelf.page].hooks;
            beam.looks += 1;
            for slot in beam.board.fitting(lexicon, &gap, shelf).slots() {
                words_seen += 1;
                let hook = &hooks[slot];
                let mut promise = opening.promise + self.stage.gain(hook.word, room.taken_by(hook));
                if opening.adrift != 0 {
                    promise += self.lure(model, &beam.board, hook.on(cell), opening.adrift);
                }
                top = if promise > top { promise } else { top };
                if promise > beam.shortlist.bar {
                    let placement = hook.on(cell);
                    if placement.mask() & opening.tried == 0
                        && beam.board.is_viable(lexicon, placement, &gap, touches)
                    {
                        beam.propose(placement, promise, opening.passed);
                        any = true;
                    }
                }
            }
            if words_seen >= PLENTY {
                break;
            }
        }
        self.best_gains.note(opening.key, top - opening.promise);
        any
    }

    /// What a word earns by reaching islands, or by nearing the one that the run heads for.
    fn lure(&self, model: &Model, board: &Board, placement: Placement, adrift: u64) -> f32 {
        let reached = self.islands_crossed(board, placement) & adrift;
        let reward = self.reward_for(model, reached);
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
pub(crate) fn opening_terms(
    verdict: &Verdict,
    passed: &[Anchor],
    anchor: &Anchor,
) -> [f32; OPENING_TERMS] {
    let mut terms = [0.0; _];
    terms[..PASSED_TERM].copy_from_slice(&[
        verdict.correction,
        verdict.inputs[STRAYS_INPUT],
        f32::from(u8::from(verdict.has_strays)),
    ]);
    terms[PASSED_TERM] = f32::from(passed.len().min(4) as u8);
    terms[4..8].copy_from_slice(&verdict.inputs[PROSPECTS..2 * PROSPECTS]);
    terms[8..12].copy_from_slice(&total_prospects(passed));
    terms[12..].copy_from_slice(&anchor.prospects);
    terms
}

/// What lies along a gap, in [`window`]s. A set of corners has one for each side of the line.
pub(crate) struct Room {
    /// The free corners of the line, those with a free one beside them, and those with just one.
    corners: [u64; 3],
    letters: u64,
    touching: u64,
}

impl Room {
    #[inline(always)]
    pub(crate) fn around(gap: &Gap, board: &Board, space: &Space) -> Self {
        let (free, pos) = (space.free_around(board, gap.cell), gap.cell.pos);
        let pair =
            |one: usize, other: usize| window(free[one], pos) | window(free[other], pos) << 32;
        let (own, flanked) = (pair(2, 3), pair(2, 3) & pair(1, 4));
        Self {
            corners: [own, flanked, flanked & !pair(0, 5)],
            letters: window(gap.letters, pos),
            touching: window(gap.touching, pos),
        }
    }

    /// What can be seen of a move without making it.
    #[inline(always)]
    pub(crate) fn taken_by(&self, hook: &Hook) -> [u32; ROOM_TERMS] {
        let cells = u64::from(hook.cells);
        let corners = (cells | cells << 1) * (1 | 1 << 32);
        let ends = (corners << 1 | corners >> 1) ^ corners;
        [
            (corners & self.corners[0]).count_ones(),
            (corners & self.corners[1]).count_ones(),
            (corners & self.corners[2]).count_ones(),
            (ends & self.corners[0]).count_ones(),
            (cells & self.letters).count_ones(),
            (cells & self.touching).count_ones(),
        ]
    }
}
