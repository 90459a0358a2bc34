//! The close look at a layout whose last word has just been laid.

use super::anchor::{Anchor, Survey};
use super::network::{FRONT, Inputs, PROSPECTS, Prospects, add, dot};
use super::stage::{STRAYS_INPUT, nearness_of_end};
use super::{Beam, Front, Notes};
use crate::skeleton::bits::ones;
use crate::skeleton::heuristic::beam::Move;
use crate::skeleton::heuristic::board::Board;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::placement::{Cell, Placement};

/// The most corners that joining an island counts for: enough to go out of one's way for it.
const ISLAND_REWARD: f32 = 12.0;
/// The work of the census and of the network.
const LOOKS_A_VERDICT: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    /// The two parts of the promise: words and room, and the network's correction.
    pub(super) base: f32,
    pub(crate) correction: f32,
    pub(crate) inputs: Inputs,
    /// Where the layout's anchors begin among the beam's.
    pub(crate) first: usize,
    /// Whether it has a letter in a pair that no word covers.
    pub(crate) has_strays: bool,
}

impl Verdict {
    #[inline]
    pub(crate) fn promise(&self) -> f32 {
        self.base + self.correction
    }
}

/// The new layout's anchors while they are gathered.
#[derive(Default)]
pub(super) struct Gathering {
    first: usize,
    /// The letters that have just lost their last chance to be crossed.
    unchecked: u16,
    /// No word can cover one of the strays.
    is_doomed: bool,
}

impl Front {
    /// Judges the layout that `chosen` has made, unless it leads nowhere new.
    #[inline(always)]
    pub(crate) fn judge(
        &mut self,
        model: &Model,
        beam: &mut Beam,
        chosen: Move,
        notes: &mut Notes,
    ) -> Option<Verdict> {
        beam.looks += LOOKS_A_VERDICT;
        let placement = chosen.placement;
        let merit = &self.merits[usize::from(placement.word)];
        let crossed = beam.board.cover.crossed(placement);
        notes.worth = notes.worth + merit.worth;
        notes.crossings += crossed.count_ones();
        notes.value += merit.value;
        notes.early += merit.early;

        let mut gathering = Gathering {
            first: beam.anchors.len(),
            unchecked: chosen.passed,
            is_doomed: false,
        };
        let inherited = beam.anchors_before(chosen);
        for index in inherited.start + usize::from(chosen.passed)..inherited.end {
            let anchor = &beam.old_anchors[index];
            if anchor.is_disturbed_by(placement) {
                let cell = anchor.cell;
                self.gather(model, beam, cell, &mut gathering);
            } else {
                beam.anchors.push(*anchor);
            }
        }
        for pos in ones(placement.mask() & !crossed) {
            let cell = placement.start.at(pos).turned();
            self.gather(model, beam, cell, &mut gathering);
        }
        if notes.adrift != 0 {
            let reached = self.islands_crossed(&beam.board, placement) & notes.adrift;
            self.join(model, beam, reached, notes, &mut gathering);
        }
        notes.value -= self.stage.unchecked_cost * f32::from(gathering.unchecked);
        let (verdict, signature) = self.appraise(beam, notes, &gathering)?;
        if !verdict.has_strays && beam.note_legal(notes.worth, notes.crossings, placement) {
            self.record_adrift = notes.adrift;
        }
        self.is_news(signature, verdict.promise())
            .then_some(verdict)
    }

    /// Adds `cell` to the new layout's anchors if a word fits on it.
    #[inline(always)]
    fn gather(&self, model: &Model, beam: &mut Beam, cell: Cell, gathering: &mut Gathering) {
        let (board, touches) = (&beam.board, self.style.touches);
        let Some(survey) = Survey::of(board, &model.lexicon, cell, touches, &mut beam.looks) else {
            gathering.is_doomed |= board.is_stray(cell);
            gathering.unchecked += u16::from(!board.is_along_a_word(cell));
            return;
        };
        let (turn, evaluator) = (self.style.sweep.turn(cell), &self.stage.evaluator);
        let anchor = Anchor::new(&survey, board, &self.space, turn, evaluator);
        beam.anchors.push(anchor);
        let anchors = &mut beam.anchors[gathering.first..];
        let mut place = anchors.len() - 1;
        while place > 0 && anchors[place - 1].turn > turn {
            anchors[place] = anchors[place - 1];
            place -= 1;
        }
        anchors[place] = anchor;
    }

    #[inline(always)]
    pub(super) fn islands_crossed(&self, board: &Board, placement: Placement) -> u64 {
        ones(board.cover.crossed(placement))
            .fold(0, |set, pos| set | self.islands.at(placement.start.at(pos)))
    }

    pub(super) fn reward_for(&self, model: &Model, islands: u64) -> f32 {
        let reward = |island: usize| match self.islands.all[island].worth {
            worth if worth.required_words() > 0 => 2.0 * ISLAND_REWARD,
            worth => (worth.points() as f32 / model.prices.corner).min(ISLAND_REWARD),
        };
        ones(islands).map(reward).sum()
    }

    /// Makes `islands` a part of the layout.
    pub(super) fn join(
        &self,
        model: &Model,
        beam: &mut Beam,
        islands: u64,
        notes: &mut Notes,
        gathering: &mut Gathering,
    ) {
        notes.adrift &= !islands;
        notes.value += self.reward_for(model, islands);
        for island in ones(islands).map(|island| &self.islands.all[island]) {
            notes.worth = notes.worth + island.worth;
            for &cell in &island.shore {
                self.gather(model, beam, cell, gathering);
            }
        }
    }

    /// The verdict on a layout that is not doomed, and a signature of its anchors.
    #[inline(always)]
    pub(super) fn appraise(
        &mut self,
        beam: &Beam,
        notes: &Notes,
        gathering: &Gathering,
    ) -> Option<(Verdict, u32)> {
        if gathering.is_doomed {
            return None;
        }
        let anchors = &beam.anchors[gathering.first..];
        let (mut signature, mut strays) = ((notes.adrift ^ notes.adrift >> 32) as u32, 0);
        for anchor in anchors {
            signature ^= anchor.signature;
            strays += i32::from(anchor.is_stray);
            self.space.mark(anchor.cell);
        }
        let [shapes, near] = self.space.census(&beam.board);
        self.free += (shapes[0] - self.free) / 4.0;

        let mut inputs = [0.0; _];
        inputs[..PROSPECTS].copy_from_slice(&total_prospects(anchors));
        inputs[PROSPECTS..2 * PROSPECTS]
            .copy_from_slice(&total_prospects(&anchors[..anchors.len().min(FRONT)]));
        let count = anchors.len() as i32 as f32;
        inputs[STRAYS_INPUT..].copy_from_slice(&[
            strays as f32 / 2.0,
            4.0 / (2.0 + count),
            count / 16.0,
            4.0 * nearness_of_end(self.room_in_words(shapes[0])),
            (near[0] - near[2]) / 16.0,
            (2.0 * near[0] - near[1]) / 16.0,
            (2.0 * near[2] - near[3]) / 16.0,
            near[2] / 32.0,
        ]);
        let stage = &self.stage;
        let verdict = Verdict {
            base: notes.value + stage.earliness * notes.early + dot(&stage.shapes, &shapes),
            correction: stage.evaluator.layout(&inputs),
            inputs,
            first: gathering.first,
            has_strays: strays > 0,
        };
        Some((verdict, signature))
    }

    /// Not if a layout with the same anchors promised as much: the two differ only behind the
    /// front, and would go on alike.
    #[inline(always)]
    fn is_news(&mut self, signature: u32, promise: f32) -> bool {
        let slot = signature as usize & (self.seen.len() - 1);
        let seen = &mut self.seen[slot];
        let is_news = seen.0 != signature || seen.1 < promise;
        if is_news {
            *seen = (signature, promise);
        }
        is_news
    }
}

#[inline(always)]
pub(crate) fn total_prospects(anchors: &[Anchor]) -> Prospects {
    let mut total = [0.0; _];
    for anchor in anchors {
        add(&mut total, &anchor.prospects);
    }
    total
}
