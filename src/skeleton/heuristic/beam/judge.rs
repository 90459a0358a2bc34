//! The close look at a layout whose last word has just been laid.

use super::shortlist::Move;
use super::stage::{STRAYS_INPUT, nearness_of_end};
use super::{Beam, Node};
use crate::skeleton::bits::{ones, scramble};
use crate::skeleton::heuristic::anchor::{Anchor, Survey};
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::heuristic::network::{FIXED_ONE, FRONT, Inputs, PROSPECTS, dot};
use crate::skeleton::placement::{Cell, Placement};

/// The most corners that joining an island counts for: enough to go out of one's way for it.
const ISLAND_REWARD: f32 = 12.0;

#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// The two parts of the promise: words and room, and the network's correction.
    pub(super) base: f32,
    pub(super) correction: f32,
    pub(super) inputs: Inputs,
    /// A letter in a pair that no word covers.
    pub(super) stray: Option<Cell>,
}

impl Verdict {
    #[inline]
    pub(super) fn promise(&self) -> f32 {
        self.base + self.correction
    }
}

/// The new layout's anchors while they are gathered.
pub(super) struct Gathering {
    first: usize,
    stray: Option<Cell>,
    strays: u32,
    /// The letters that have just lost their last chance to be crossed.
    unchecked: u16,
    /// No word can cover one of the strays.
    pub(super) is_doomed: bool,
}

impl Beam {
    /// Makes the node for a move that is on the board, unless it leads nowhere new.
    #[inline(always)]
    pub(super) fn judge(&mut self, model: &Model, chosen: Move) -> Option<(Node, Verdict)> {
        let placement = chosen.placement;
        let mut node = self.parents.nodes[chosen.parent as usize].clone();
        let merit = self.merits[usize::from(placement.word)];
        node.standing = node.standing.with(model.entry(placement.word));
        node.value += merit.value;
        node.early += merit.early;

        let mut gathering = self.begin_gathering();
        for index in
            node.anchors.start as usize + usize::from(chosen.passed)..node.anchors.end as usize
        {
            let anchor = self.parents.anchors[index];
            if anchor.is_disturbed_by(placement) {
                self.gather(model, anchor.cell, &mut gathering);
            } else {
                gathering.note(anchor.cell, self.board.is_stray(anchor.cell));
                self.children.anchors.push(anchor);
            }
        }
        let (_, crossed) = self.board.cover.line(placement.start, 0);
        for pos in ones(placement.mask() & !crossed) {
            self.gather(model, placement.start.at(pos).turned(), &mut gathering);
        }
        if node.adrift != 0 {
            let reached = self.islands_crossed(placement) & node.adrift;
            self.join(model, reached, &mut node, &mut gathering);
        }
        if gathering.is_doomed {
            return None;
        }
        node.value -= self.stage.unchecked_cost * f32::from(gathering.unchecked + chosen.passed);
        if gathering.stray.is_none() && node.standing > self.record.standing {
            self.set_record(&node, placement);
        }
        let verdict = self.appraise(&mut node, &gathering)?;
        Some((node, verdict))
    }

    #[inline(always)]
    pub(super) fn begin_gathering(&self) -> Gathering {
        Gathering {
            first: self.children.anchors.len(),
            stray: None,
            strays: 0,
            unchecked: 0,
            is_doomed: false,
        }
    }

    /// Adds `cell` to the new layout's anchors if a word fits on it.
    #[inline(always)]
    fn gather(&mut self, model: &Model, cell: Cell, gathering: &mut Gathering) {
        self.shelves_seen += model.lexicon.shelves(self.board.letter(cell)).len();
        let is_stray = self.board.is_stray(cell);
        let Some(survey) = Survey::of(
            &self.board,
            &self.space,
            &model.lexicon,
            cell,
            self.style.touches,
        ) else {
            gathering.is_doomed |= is_stray;
            gathering.unchecked += u16::from(!self.board.is_along_a_word(cell));
            return;
        };
        gathering.note(cell, is_stray);
        let anchor = Anchor::new(
            cell,
            self.style.sweep.turn(cell),
            &survey,
            &self.stage.evaluator,
        );
        let anchors = &mut self.children.anchors;
        let mut place = anchors.len();
        anchors.push(anchor);
        while place > gathering.first && anchors[place - 1].turn > anchor.turn {
            anchors[place] = anchors[place - 1];
            place -= 1;
        }
        anchors[place] = anchor;
    }

    #[inline(always)]
    pub(super) fn islands_crossed(&self, placement: Placement) -> u64 {
        let (_, crossed) = self.board.cover.line(placement.start, 0);
        ones(placement.mask() & crossed)
            .fold(0, |set, pos| set | self.islands.at(placement.start.at(pos)))
    }

    pub(super) fn reward_for(&self, model: &Model, islands: u64) -> f32 {
        let reward = |island: usize| match &self.islands.all[island] {
            island if island.required > 0 => 2.0 * ISLAND_REWARD,
            island => (island.points as f32 / model.prices.corner).min(ISLAND_REWARD),
        };
        ones(islands).map(reward).sum()
    }

    /// Makes `islands` a part of `node`.
    pub(super) fn join(
        &mut self,
        model: &Model,
        islands: u64,
        node: &mut Node,
        gathering: &mut Gathering,
    ) {
        node.adrift &= !islands;
        node.value += self.reward_for(model, islands);
        for island in ones(islands) {
            node.standing.points += self.islands.all[island].points;
            node.standing.missing.0 -= self.islands.all[island].required;
            for index in 0..self.islands.all[island].shore.len() {
                self.gather(model, self.islands.all[island].shore[index], gathering);
            }
        }
    }

    #[cold]
    fn set_record(&mut self, node: &Node, last: Placement) {
        self.record.standing = node.standing;
        self.record.adrift = node.adrift;
        self.record.added.clear();
        self.record.added.extend(self.tree.path());
        self.record.added.push(last);
    }

    /// `None` if a layout with the same anchors promised as much: the two differ only behind the
    /// front, and would go on alike.
    #[inline(always)]
    pub(super) fn appraise(&mut self, node: &mut Node, gathering: &Gathering) -> Option<Verdict> {
        let anchors = &self.children.anchors[gathering.first..];
        node.anchors = gathering.first as u32..self.children.anchors.len() as u32;
        let mut signature = node.adrift;
        for anchor in anchors {
            let place = u64::from(anchor.turn) << 1 | u64::from(anchor.cell.dir);
            signature ^= scramble(place << 32 | u64::from(self.board.letter(anchor.cell)));
            self.space.mark(anchor.cell);
        }
        let [shapes, near] = self
            .space
            .census(&self.board)
            .map(|counts| counts.map(|count| count as i32 as f32));
        self.free += (shapes[0] - self.free) / 4.0;
        let base =
            node.value + self.stage.earliness * node.early + dot(&self.stage.shapes, &shapes);

        let mut inputs = [0.0; _];
        inputs[..PROSPECTS].copy_from_slice(&total_prospects(anchors));
        inputs[PROSPECTS..2 * PROSPECTS]
            .copy_from_slice(&total_prospects(&anchors[..anchors.len().min(FRONT)]));
        inputs[STRAYS_INPUT..].copy_from_slice(&[
            gathering.strays as f32 / 2.0,
            4.0 / (2 + anchors.len()) as f32,
            anchors.len() as f32 / 16.0,
            4.0 * nearness_of_end(self.room_in_words(shapes[0])),
            (near[0] - near[2]) / 16.0,
            (2.0 * near[0] - near[1]) / 16.0,
            (2.0 * near[2] - near[3]) / 16.0,
            near[2] / 32.0,
        ]);
        let correction = self.stage.evaluator.layout(&inputs);
        let promise = base + correction;

        let slot = signature as usize & (self.fronts.len() - 1);
        let (signature, seen) = ((signature >> 32) as u32, &mut self.fronts[slot]);
        if seen.0 == signature && seen.1 >= promise {
            return None;
        }
        *seen = (signature, promise);
        Some(Verdict {
            base,
            correction,
            inputs,
            stray: gathering.stray,
        })
    }
}

#[inline(always)]
pub(super) fn total_prospects(anchors: &[Anchor]) -> [f32; PROSPECTS] {
    let mut total = [0_i32; PROSPECTS];
    for anchor in anchors {
        for (total, prospect) in total.iter_mut().zip(anchor.prospects) {
            *total += i32::from(prospect);
        }
    }
    total.map(|total| total as f32 / FIXED_ONE)
}

impl Gathering {
    #[inline(always)]
    fn note(&mut self, cell: Cell, is_stray: bool) {
        if is_stray {
            self.stray = self.stray.or(Some(cell));
            self.strays += 1;
        }
    }
}
