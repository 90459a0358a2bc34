//! The close look at a layout whose last word has just been laid.

use super::shortlist::Move;
use super::{Beam, Node};
use crate::skeleton::bits::{ones, scramble};
use crate::skeleton::heuristic::anchor::Anchor;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::heuristic::weights::dot;
use crate::skeleton::placement::{Cell, Placement};

/// The most corners that joining an island counts for: enough to go out of one's way for it.
const ISLAND_REWARD: f32 = 12.0;

#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub(super) promise: f32,
    /// A letter in a pair that no word covers.
    pub(super) stray: Option<Cell>,
}

/// The new layout's anchors while they are gathered.
pub(super) struct Gathering {
    first: usize,
    stray: Option<Cell>,
    strays: u32,
    /// No word can cover one of the strays.
    pub(super) is_doomed: bool,
}

impl Beam {
    /// Makes the node for a move that is on the board, unless it leads nowhere new.
    #[inline(always)]
    pub(super) fn judge(&mut self, model: &Model, chosen: Move) -> Option<(Node, Verdict)> {
        let placement = chosen.placement;
        let mut node = self.parents.nodes[chosen.parent as usize].clone();
        let (entry, merit) = (
            model.entry(placement.word),
            self.merits[usize::from(placement.word)],
        );
        node.standing.points += u64::from(entry.points);
        node.standing.missing.0 -= u16::from(entry.required);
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
            is_doomed: false,
        }
    }

    /// Adds `cell` to the new layout's anchors if a word fits on it.
    #[inline(always)]
    fn gather(&mut self, model: &Model, cell: Cell, gathering: &mut Gathering) {
        self.shelves_seen += model.lexicon.shelves(self.board.letter(cell)).len();
        let is_stray = self.board.is_stray(cell);
        let Some(survey) = Anchor::survey(&self.board, &model.lexicon, cell, self.style.touches)
        else {
            gathering.is_doomed |= is_stray;
            return;
        };
        gathering.note(cell, is_stray);
        let anchor = Anchor::new(cell, self.style.sweep.turn(cell), survey, &self.weights);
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
        let (mut worth, mut signature) = (0.0, node.adrift);
        for anchor in anchors {
            worth += anchor.worth;
            let place = u64::from(anchor.turn) << 1 | u64::from(anchor.cell.dir);
            signature ^= scramble(place << 32 | u64::from(self.board.letter(anchor.cell)));
        }
        let shapes = self.space.census(&self.board);
        self.free = shapes[0] as f32;
        let promise = node.value
            + self.earliness * node.early
            + worth
            + dot(self.weights.shapes, shapes)
            + self.weights.risk(gathering.strays, anchors.len());

        let slot = signature as usize & (self.fronts.len() - 1);
        let (signature, seen) = ((signature >> 32) as u32, &mut self.fronts[slot]);
        if seen.0 == signature && seen.1 >= promise {
            return None;
        }
        *seen = (signature, promise);
        Some(Verdict {
            promise,
            stray: gathering.stray,
        })
    }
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
