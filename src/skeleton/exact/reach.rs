//! The bound at a node that has no graph: what the placements that can still be connected may add.

use super::bits;
use super::catalogue::{ANCHORS_PER_LINE, Candidate, Catalogue};
use super::need::Need;
use super::prospects::Prospects;
use super::relations::Relations;

/// One bound may take this many nanoseconds. After that it gives up and prunes nothing.
const MOST_WORK: u64 = 200_000;
/// The work of counting a placement in and following its crossings, in nanoseconds.
const VISIT_WORK: u64 = 30;

/// Scratch space for a walk along crossings.
pub(super) struct Reach {
    unseen: Vec<u64>,
    queue: Vec<u32>,
    tally: Tally,
}

/// Two upper bounds on what a set of placements can add to a layout.
struct Tally {
    /// Each word counts once.
    by_word: u64,
    /// Each anchor counts once, with its best placement.
    by_anchor: u64,
    edges: u8,
    word_values: Vec<u64>,
    anchor_values: Vec<u64>,
}

impl Tally {
    #[inline]
    fn add(&mut self, candidate: &Candidate) {
        let counted = &mut self.word_values[usize::from(candidate.placement.word)];
        self.by_word += candidate.value() - std::mem::replace(counted, candidate.value());
        let best = &mut self.anchor_values[usize::from(candidate.anchor)];
        let gain = candidate.value().saturating_sub(*best);
        *best += gain;
        self.by_anchor += gain;
        self.edges |= candidate.edges;
    }

    fn meets(&self, need: Need) -> bool {
        need.is_met_by(self.by_word.min(self.by_anchor), self.edges)
    }

    fn clear<'a>(&mut self, added: impl Iterator<Item = &'a Candidate>) {
        (self.by_word, self.by_anchor, self.edges) = (0, 0, 0);
        for candidate in added {
            self.word_values[usize::from(candidate.placement.word)] = 0;
            self.anchor_values[usize::from(candidate.anchor)] = 0;
        }
    }
}

impl Reach {
    pub(super) fn new(catalogue: &Catalogue) -> Self {
        let tally = Tally {
            by_word: 0,
            by_anchor: 0,
            edges: 0,
            word_values: vec![0; catalogue.instance.entries.len()],
            anchor_values: vec![0; catalogue.lines() * ANCHORS_PER_LINE],
        };
        Self {
            unseen: vec![0; catalogue.blocks()],
            queue: Vec::new(),
            tally,
        }
    }

    /// Whether `need` may be met by the `open` placements that a chain of crossings links to a
    /// `touched` one. Adds what it costs to `work`.
    pub(super) fn may_meet(
        &mut self,
        need: Need,
        Prospects { open, touched }: &Prospects,
        (catalogue, relations): (&Catalogue, &mut Relations),
        work: &mut u64,
    ) -> bool {
        let placements = &catalogue.placements;
        self.tally.clear(
            self.queue
                .drain(..)
                .map(|index| &placements[index as usize]),
        );
        self.unseen.copy_from_slice(open);
        self.take_in(placements, 0, touched);
        let give_up_at = *work + MOST_WORK;
        let mut visited = 0;
        while !self.tally.meets(need) && *work < give_up_at {
            let Some(&index) = self.queue.get(visited) else {
                return false;
            };
            visited += 1;
            let (lines, _) = catalogue.crossed_lines(&placements[index as usize]);
            let blocks = bits::blocks_of(catalogue.on(lines));
            *work += VISIT_WORK + blocks.len() as u64;
            let crosses = relations.of(catalogue, index as usize, work).crosses;
            self.take_in(placements, blocks.start, &crosses[blocks]);
        }
        true
    }

    /// Queues and counts the unseen members of `set`, whose first block has the index `first`.
    #[inline]
    fn take_in(&mut self, placements: &[Candidate], first: usize, set: &[u64]) {
        for ((unseen, block), at) in self.unseen[first..].iter_mut().zip(set).zip(first..) {
            let new = *unseen & block;
            *unseen &= !block;
            for index in bits::members(at, new) {
                self.queue.push(index as u32);
                self.tally.add(&placements[index]);
            }
        }
    }
}
