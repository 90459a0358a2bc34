//! The depth-first walk through the layouts that grow from one root.
//!
//! A node is a connected set of placements, and the placements that are still open to it. It picks
//! an open one that crosses what is there, tries with it, and then goes on without it, so no
//! layout is met twice. Words that lie side by side leave pairs of letters that need a word across
//! them; while there is such a pair, the node picks among the words that would cover it.
//!
//! What is picked never depends on the floor, which only cuts branches off. That is what lets
//! threads and machines with different floors agree on who searches what.

use std::sync::Arc;

use super::bits;
use super::catalogue::{Candidate, Catalogue, LEFT, TOP};
use super::reach::{Need, Reach};
use super::relations::Relations;
use crate::search::Pace;
use crate::skeleton::bitboard::Bitboard;
use crate::skeleton::placement::Placement;

/// A root's children are dealt into this many branches, so that even one root can be shared out.
const BRANCHES_PER_ROOT: usize = 8;
/// The fixed work of a step down or up the tree, in nanoseconds.
const NODE_WORK: u64 = 150;
/// The work of judging a solution, in nanoseconds.
const FOUND_WORK: u64 = 1_000;
/// The work between two looks at the floor, in nanoseconds.
const STRETCH_WORK: u64 = 20_000;

/// Who a [`Tree`] searches for.
pub(in crate::skeleton) trait Seeker: Send {
    /// The least points that are of interest, after `work` more nanoseconds.
    fn floor(&mut self, work: u64) -> u64;

    /// The words on the board of `tree` are a solution that reaches the floor.
    fn found(&mut self, tree: &Tree);
}

#[derive(Default)]
struct Node {
    /// The placement that made this node from its parent.
    placed: usize,
    value: u64,
    /// The edges that the layout has yet to touch.
    edges_missing: u8,
    children: usize,
    /// The placements that clash with none on the board, and have not been tried here or above.
    open: Vec<u64>,
    /// The placements that cross one on the board.
    touched: Vec<u64>,
}

pub(in crate::skeleton) struct Tree {
    catalogue: Arc<Catalogue>,
    relations: Relations,
    reach: Reach,
    /// The first is the empty board. Those past `depth` are kept for their memory.
    nodes: Vec<Node>,
    depth: usize,
    board: Box<Bitboard>,
    /// The placements that the pins leave open.
    allowed: Vec<u64>,
    /// The lines with a stray pair, a bit for each.
    stray_lines: u128,
    /// Which of the root's children this walk takes.
    deal: usize,
    /// Whether the deepest node has yet to be considered as a solution.
    is_fresh: bool,
    /// Pins whose clashes are yet to be closed on the empty board.
    pins_left: Vec<usize>,
    /// The rank below which words are closed on the empty board.
    first_rank: Option<u16>,
    /// Estimated nanoseconds, not yet reported.
    work: u64,
}

impl Tree {
    /// How many branches have words enough to reach `floor` points.
    pub(super) fn branches(catalogue: &Catalogue, floor: u64) -> usize {
        let has_enough = |&root: &usize| catalogue.may_reach(root, floor);
        catalogue.roots.partition_point(has_enough) * BRANCHES_PER_ROOT
    }

    pub(in crate::skeleton) fn new(catalogue: Arc<Catalogue>) -> Self {
        let mut open = vec![0; catalogue.blocks()];
        let mut pin_of = vec![None; catalogue.order.len()];
        for pin in &catalogue.instance.pins {
            pin_of[usize::from(pin.word)] = Some(*pin);
        }
        let mut pins_left = Vec::new();
        for (index, placement) in catalogue.placements.iter().enumerate() {
            bits::insert(&mut open, index);
            if pin_of[usize::from(placement.entry)]
                .is_some_and(|pin| pin == catalogue.placement(placement))
            {
                pins_left.push(index);
            }
        }
        let empty_board = Node {
            edges_missing: if catalogue.can_slide() { TOP | LEFT } else { 0 },
            open: open.clone(),
            touched: vec![0; catalogue.blocks()],
            ..Node::default()
        };
        Self {
            relations: Relations::new(&catalogue),
            reach: Reach::new(&catalogue),
            nodes: vec![empty_board],
            allowed: open,
            depth: 0,
            board: Box::new(Bitboard::EMPTY),
            stray_lines: 0,
            deal: 0,
            is_fresh: false,
            pins_left,
            first_rank: None,
            work: 3 * catalogue.placements.len() as u64,
            catalogue,
        }
    }

    /// Closes on the empty board what `pin` rules out.
    fn settle(&mut self, pin: usize) {
        let open = &mut self.allowed;
        let was_open = bits::contains(open, pin);
        let row = self.relations.of(&self.catalogue, pin, &mut self.work);
        open.iter_mut()
            .zip(row.clashes)
            .for_each(|(open, clashes)| *open &= !clashes);
        if was_open {
            bits::insert(open, pin);
        }
    }

    /// Searches `branch`. Returns `false` if neither it nor any later branch can reach the floor.
    pub(in crate::skeleton) async fn search(
        &mut self,
        branch: usize,
        seeker: &mut dyn Seeker,
        pace: &mut Pace,
    ) -> bool {
        while let Some(pin) = self.pins_left.pop() {
            self.settle(pin);
            pace.work(std::mem::take(&mut self.work) as usize).await;
        }
        let mut floor = seeker.floor(0);
        if !self.enter(branch, floor) {
            return false;
        }
        while self.depth > 0 {
            if self.advance(floor) {
                seeker.found(self);
                self.work += FOUND_WORK;
            }
            let work = std::mem::take(&mut self.work);
            pace.work(work as usize).await;
            floor = seeker.floor(work);
        }
        true
    }

    fn enter(&mut self, branch: usize, floor: u64) -> bool {
        let catalogue = &*self.catalogue;
        let root = catalogue.roots.get(branch / BRANCHES_PER_ROOT);
        let Some(&root) = root.filter(|&&root| catalogue.may_reach(root, floor)) else {
            return false;
        };
        let rank = catalogue.placements[root].rank;
        // A layout grows from its first word in the order, so earlier ones are out.
        let open = &mut self.nodes[0].open;
        if self.first_rank.replace(rank) != Some(rank) {
            open.copy_from_slice(&self.allowed);
            let earlier = catalogue
                .placements
                .iter()
                .enumerate()
                .filter(|(_, other)| other.rank < rank);
            earlier.for_each(|(index, _)| bits::remove(open, index));
            self.work += catalogue.placements.len() as u64;
        }
        self.deal = branch % BRANCHES_PER_ROOT;
        if bits::contains(open, root) {
            self.descend(root);
        }
        true
    }

    /// Searches on for a while, and says whether it stopped at a solution of `floor` points or more.
    fn advance(&mut self, floor: u64) -> bool {
        let goal = self.catalogue.bonus + floor;
        while self.depth > 0 && self.work < STRETCH_WORK {
            let is_legal = std::mem::take(&mut self.is_fresh) && self.stray_lines == 0;
            if is_legal && self.nodes[self.depth].value >= goal {
                return true;
            }
            self.step(goal);
        }
        false
    }

    /// The words on the board.
    pub(in crate::skeleton) fn placements(&self) -> impl Iterator<Item = Placement> {
        let placement = |node: &Node| {
            self.catalogue
                .placement(&self.catalogue.placements[node.placed])
        };
        self.nodes[1..=self.depth].iter().map(placement)
    }

    /// The cells that belong to two words.
    pub(in crate::skeleton) fn crossings(&self) -> usize {
        let crossed = self
            .placements()
            .map(|placement| self.board.crossed(placement).count_ones());
        crossed.sum::<u32>() as usize / 2
    }

    fn step(&mut self, goal: u64) {
        self.work += NODE_WORK + 2 * self.catalogue.blocks() as u64;
        let Some(choice) = self.choose() else {
            return self.ascend();
        };
        let node = &mut self.nodes[self.depth];
        node.children += 1;
        if self.depth == 1 && node.children % BRANCHES_PER_ROOT != self.deal {
            return bits::remove(&mut node.open, choice);
        }
        let need = Need {
            value: goal.saturating_sub(node.value),
            edges: node.edges_missing,
        };
        let tables = (&*self.catalogue, &mut self.relations);
        if self
            .reach
            .may_meet(need, (&node.open, &node.touched), tables, &mut self.work)
        {
            bits::remove(&mut node.open, choice);
            self.descend(choice);
        } else {
            self.ascend();
        }
    }

    /// The placement to try next, or `None` if the node has no more children.
    fn choose(&self) -> Option<usize> {
        if self.stray_lines != 0 {
            return self.choose_cover();
        }
        let node = &self.nodes[self.depth];
        let blocks = node.open.iter().zip(&node.touched).enumerate();
        blocks
            .flat_map(|(at, (open, touched))| bits::members(at, open & touched))
            .min_by_key(|&index| self.catalogue.placements[index].rank)
    }

    /// A word that covers a stray pair, if every pair still has one.
    fn choose_cover(&self) -> Option<usize> {
        let open = &self.nodes[self.depth].open;
        let halves = [self.stray_lines as u64, (self.stray_lines >> 64) as u64];
        let mut choice = None;
        for line in bits::members(0, halves[0]).chain(bits::members(1, halves[1])) {
            for cell in bits::members(0, self.board.stray_pairs(self.catalogue.head(line))) {
                let covers = |&index: &usize| {
                    let placement = &self.catalogue.placements[index];
                    usize::from(placement.line) == line && placement.span().contains(&cell)
                };
                let blocks = bits::blocks_of(self.catalogue.on(line..line + 1));
                choice = Some(
                    blocks
                        .flat_map(|at| bits::members(at, open[at]))
                        .find(covers)?,
                );
            }
        }
        choice
    }

    fn descend(&mut self, index: usize) {
        self.depth += 1;
        if self.nodes.len() == self.depth {
            let empty = vec![0; self.catalogue.blocks()];
            self.nodes.push(Node {
                open: empty.clone(),
                touched: empty,
                ..Node::default()
            });
        }
        let (above, below) = self.nodes.split_at_mut(self.depth);
        let (parent, child) = (&above[self.depth - 1], &mut below[0]);
        let placement = self.catalogue.placements[index];
        let row = self.relations.of(&self.catalogue, index, &mut self.work);
        for ((open, was_open), clashes) in child.open.iter_mut().zip(&parent.open).zip(row.clashes)
        {
            *open = was_open & !clashes;
        }
        for ((touched, was_touched), crosses) in child
            .touched
            .iter_mut()
            .zip(&parent.touched)
            .zip(row.crosses)
        {
            *touched = was_touched | crosses;
        }
        child.placed = index;
        child.value = parent.value + placement.value;
        child.edges_missing = parent.edges_missing & !placement.edges;
        child.children = 0;
        self.is_fresh = true;
        self.toggle(&placement);
    }

    fn ascend(&mut self) {
        let placement = self.catalogue.placements[self.nodes[self.depth].placed];
        self.toggle(&placement);
        self.depth -= 1;
    }

    /// Writes a word on the board, or wipes it.
    fn toggle(&mut self, placement: &Candidate) {
        self.board.toggle(self.catalogue.placement(placement));
        self.note_strays(placement.line.into());
        for line in self.catalogue.crossed_lines(placement).0 {
            self.note_strays(line);
        }
    }

    fn note_strays(&mut self, line: usize) {
        let has_strays = self.board.stray_pairs(self.catalogue.head(line)) != 0;
        self.stray_lines = self.stray_lines & !(1 << line) | u128::from(has_strays) << line;
    }
}
