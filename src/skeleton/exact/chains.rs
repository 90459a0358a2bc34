//! What a placement rules out, together with the words that must link it to the layout.
//!
//! A placement that crosses nothing on the board needs a chain of crossings that leads to it. If
//! every such chain clashes with some other placement, the two can never share a layout. And a
//! chain cannot go on to a placement that it rules out, so many have no chain at all.
//!
//! A walk starts from the guess that chains rule out everything, and passes along the crossings
//! what they do not, until nothing changes. Its sweeps go from the rows to the columns and back.

use std::mem;
use std::ops::Range;

use super::bits;
use super::graph::Graph;
use super::matrix::{Lane, Matrix};
use super::prospects::Prospects;
use super::sieve::Sieve;
use crate::skeleton::bitboard::Bitboard;
use crate::skeleton::bits::ones;
use crate::skeleton::placement::Placement;

/// One walk may take this many nanoseconds. After that it gives up and learns nothing.
pub(super) const MOST_WORK: u64 = 1_000_000;
/// The fixed work of a sweep, and of going through one placement's crossings, in nanoseconds.
const SWEEP_WORK: u64 = 40;
const VISIT_WORK: u64 = 10;
/// The work of combining two lanes, in nanoseconds.
const LANE_WORK: u64 = 3;

#[derive(Default)]
pub(super) struct Chains {
    /// After a walk, for each placement left open: its own clashes and those of its chains.
    pub(super) ruled_out: Matrix,
    /// What all the chains found so far clash with, short of the placement itself.
    by_chains: Matrix,
    /// Where chains begin: the open placements that cross a word on the board, or lie beside one.
    starts: Vec<u16>,
    marks: Vec<Mark>,
    /// For each reached placement, those that it crosses and that need a chain.
    links: Sieve<u16>,
    link_ranges: Vec<Range<u32>>,
    /// The placements that the last sweep led to, and those of them that it changed.
    targets: Sieve<u16>,
    changed: Sieve<u16>,
    /// The crossings that a sweep follows.
    hops: Sieve<[u16; 2]>,
    covers: Sieve<u16>,
    /// The work of this walk, in nanoseconds.
    work: u64,
}

#[derive(Clone, Copy, Default)]
struct Mark {
    needs_chain: bool,
    is_reached: bool,
    is_target: bool,
    has_changed: bool,
}

impl Chains {
    /// Closes the placements that no chain can link to `board`. Returns the work that it took,
    /// which is little more than `most_work` at worst.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        graph: &Graph,
        board: &Bitboard,
        prospects: &mut Prospects,
        most_work: u64,
    ) -> u64 {
        self.reset(graph, &prospects.open);
        self.list_starts(graph, board, prospects);
        let is_across = |&index: &u16| graph.placement(index.into()).start.dir == 0;
        let across = self.starts.partition_point(is_across);
        let mut sides = [0..across, across..self.starts.len()].into_iter();
        loop {
            match sides.next() {
                Some(side) => self.targets.sift(&self.starts[side], |index| (index, true)),
                None if self.targets.is_empty() => break,
                None => {}
            }
            self.note_changes(graph);
            self.list_hops(graph, most_work);
            if self.work > most_work {
                self.ruled_out.clone_from(&graph.clashes);
                return self.work;
            }
            self.follow_hops();
        }
        for (at, block) in prospects.open.iter_mut().enumerate() {
            for index in bits::members(at, *block) {
                *block ^= u64::from(!self.marks[index].is_reached) << (index % 64);
            }
        }
        self.work
    }

    #[inline(always)]
    fn reset(&mut self, graph: &Graph, open: &[u64]) {
        let count = graph.candidates.len();
        self.ruled_out.reshape(count, count);
        self.by_chains.reshape(count, count);
        for (strip, open) in Lane::all_of(open).enumerate() {
            self.by_chains.strip_mut(strip).fill(open);
        }
        self.marks.clear();
        self.marks.resize(count, Mark::default());
        self.link_ranges.resize(count, 0..0);
        self.starts.clear();
        self.links.clear();
        self.targets.clear();
        self.work = (count * graph.clashes.strips()) as u64;
    }

    #[inline(always)]
    fn list_starts(&mut self, graph: &Graph, board: &Bitboard, prospects: &Prospects) {
        for (at, &open) in prospects.open.iter().enumerate() {
            self.work += VISIT_WORK / 2 * u64::from(open.count_ones());
            for index in bits::members(at, open) {
                let strays = stray_cells(board, graph.placement(index));
                if strays == 0 && !bits::contains(&prospects.touched, index) {
                    self.marks[index].needs_chain = true;
                } else if self.start_at(graph, index, strays, &prospects.open) {
                    self.starts.push(index as u16);
                }
            }
        }
    }

    /// A placement needs a cover across each of its `strays`, and so rules out what all the covers
    /// of one do. Returns `false` if one has none.
    #[inline(always)]
    fn start_at(&mut self, graph: &Graph, index: usize, strays: u64, open: &[u64]) -> bool {
        for strip in 0..graph.clashes.strips() {
            self.by_chains.strip_mut(strip)[index] = Lane::default();
        }
        for cell in ones(strays) {
            self.work += VISIT_WORK + 2 * graph.crosses(index).len() as u64;
            self.covers.clear();
            self.covers.sift(graph.crosses(index), |cover| {
                let other = usize::from(cover);
                let is_there = usize::from(graph.placement(other).start.line) == cell;
                (
                    cover,
                    is_there
                        && bits::contains(open, other)
                        && !graph.clashes.contains(index, other),
                )
            });
            if self.covers.is_empty() {
                return false;
            }
            for (strip, mut by_all) in Lane::all_of(open).enumerate() {
                for &cover in &*self.covers {
                    by_all = by_all & graph.clashes.strip(strip)[usize::from(cover)];
                }
                let by_chains = &mut self.by_chains.strip_mut(strip)[index];
                *by_chains = *by_chains | by_all;
            }
        }
        true
    }

    /// Brings up to date what the targets rule out, and lists those that have news to pass on.
    #[inline(always)]
    fn note_changes(&mut self, graph: &Graph) {
        let (marks, targets) = (&mut self.marks[..], &*self.targets);
        let strips = graph.clashes.strips();
        for strip in 0..strips {
            let (by_chains, clashes) = (self.by_chains.strip(strip), graph.clashes.strip(strip));
            let ruled_out = self.ruled_out.strip_mut(strip);
            for &index in targets {
                let index = usize::from(index);
                let now = by_chains[index] | clashes[index];
                marks[index].has_changed |= now.differs_from(ruled_out[index]);
                ruled_out[index] = now;
            }
        }
        self.changed.clear();
        self.changed.sift(targets, |index| {
            let mark = &mut marks[usize::from(index)];
            mark.is_target = false;
            (index, mem::take(&mut mark.has_changed) | !mark.is_reached)
        });
        self.work += SWEEP_WORK + 2 * LANE_WORK * (targets.len() * strips) as u64;
    }

    /// Lists where the changed placements lead, until the work passes `most_work`.
    #[inline(always)]
    fn list_hops(&mut self, graph: &Graph, most_work: u64) {
        self.hops.clear();
        let (marks, strips) = (&mut self.marks[..], graph.clashes.strips());
        let mut row = [0; Graph::MOST_PLACEMENTS / 64];
        for &from in &*self.changed {
            let index = usize::from(from);
            if !mem::replace(&mut marks[index].is_reached, true) {
                let (crosses, first) = (graph.crosses(index), self.links.len());
                self.links
                    .sift(crosses, |to| (to, marks[usize::from(to)].needs_chain));
                self.link_ranges[index] = first as u32..self.links.len() as u32;
                self.work += VISIT_WORK + crosses.len() as u64;
            }
            let Range { start, end } = self.link_ranges[index];
            let (links, before) = (&self.links[start as usize..end as usize], self.hops.len());
            self.ruled_out.copy_row(index, &mut row);
            self.hops.sift(links, |to| {
                // The remainder spares a check of the index.
                let is_ruled_out = bits::contains(&row, usize::from(to) % Graph::MOST_PLACEMENTS);
                ([from, to], !is_ruled_out)
            });
            let lanes = (self.hops.len() - before) * strips;
            self.work += VISIT_WORK + links.len() as u64 + LANE_WORK * lanes as u64;
            if self.work > most_work {
                return;
            }
        }
    }

    #[inline(always)]
    fn follow_hops(&mut self) {
        let (marks, hops) = (&mut self.marks[..], &*self.hops);
        for strip in 0..self.ruled_out.strips() {
            let ruled_out = self.ruled_out.strip(strip);
            let by_chains = self.by_chains.strip_mut(strip);
            for &[from, to] in hops {
                let to = &mut by_chains[usize::from(to)];
                *to = *to & ruled_out[usize::from(from)];
            }
        }
        self.targets.clear();
        self.targets.sift(hops, |[_, to]| {
            let was_target = mem::replace(&mut marks[usize::from(to)].is_target, true);
            (to, !was_target)
        });
    }
}

/// The positions at which `placement` would lie beside a word, with no word across the two.
#[inline(always)]
fn stray_cells(board: &Bitboard, placement: Placement) -> u64 {
    let beside = board.line(placement.start, -1).0 | board.line(placement.start, 1).0;
    beside & placement.mask() & !board.crossed(placement)
}
