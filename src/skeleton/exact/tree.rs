//! The depth-first walk through the layouts that grow from one root.
//!
//! A node is a connected set of placements, and the placements that are still open to it. It picks
//! an open one that crosses what is there, tries with it, and then goes on without it, so no
//! layout is met twice. Words that lie side by side leave pairs of letters that need a word across
//! them; while there is such a pair, the node picks among the words that would cover it.
//!
//! Once few placements are open, a node moves to a [`Graph`] of those alone, and again to a
//! smaller one whenever a review has closed enough of them.
//!
//! What is picked never depends on the floor, which only cuts branches off. That is what lets
//! threads and machines with different floors agree on who searches what.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::bits;
use super::catalogue::{Candidate, Catalogue, LEFT, TOP};
use super::graph::Graph;
use super::narrowing::Narrowing;
use super::need::Need;
use super::prospects::Prospects;
use super::reach::Reach;
use super::relations::Relations;
use super::review::Review;
use super::roots::Root;
use crate::search::{Pace, steps_in};
use crate::skeleton::bitboard::Bitboard;
use crate::skeleton::placement::{Cell, Placement};
use crate::vector::Instructions;

/// The fixed work of a step down or up the tree, in nanoseconds.
const NODE_WORK: u64 = 150;
/// The work of weighing one choice in a graph, in nanoseconds.
const CHOICE_WORK: u64 = 25;
/// The work of judging a solution, in nanoseconds.
const FOUND_WORK: u64 = 1_000;
/// The work between two looks at the floor, in nanoseconds.
const STRETCH_WORK: u64 = 20_000;
/// A node in a graph is reviewed again once its frontier is down to this percentage.
const REVIEW_AT_PERCENT: usize = 50;
/// It moves to a smaller graph once this percentage is open, unless that is few.
const NARROW_AT_PERCENT: usize = 85;
const FEW_OPEN: usize = 32;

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
    placed: Placement,
    points: u64,
    value: u64,
    /// The edges that the layout has yet to touch.
    edges_missing: u8,
    children: usize,
    /// In a graph, the node is reviewed once its frontier has shrunk below this.
    review_below: usize,
    /// The graph that numbers its placements, or `None` for the catalogue.
    graph: Option<usize>,
    prospects: Prospects,
}

/// What a step leaves to be done, since it would take too long.
#[derive(PartialEq, Eq)]
enum Next {
    Step,
    MoveToGraph,
}

pub(in crate::skeleton) struct Tree {
    catalogue: Arc<Catalogue>,
    relations: Relations,
    reach: Reach,
    /// Each is cut from the one before. Those that no node is in are kept for their memory.
    graphs: Vec<Graph>,
    uses_graphs: bool,
    narrowing: Narrowing,
    review: Review,
    instructions: Instructions,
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
    /// How many roots are closed on the empty board. With none, the pins are yet to be applied there.
    roots_closed: usize,
    /// The placements among which the deepest node picks.
    choices: Vec<usize>,
    /// Estimated nanoseconds, not yet reported.
    work: u64,
}

impl Tree {
    /// How many branches have words enough to reach `floor` points.
    pub(super) fn branches(catalogue: &Catalogue, floor: u64) -> usize {
        let has_enough = |root: &Root| catalogue.may_reach(root, floor);
        catalogue.roots.partition_point(has_enough) * catalogue.branches_per_root()
    }

    pub(in crate::skeleton) fn new(catalogue: Arc<Catalogue>) -> Self {
        Self::with_instructions(catalogue, Instructions::fastest())
    }

    fn with_instructions(catalogue: Arc<Catalogue>, instructions: Instructions) -> Self {
        let mut open = vec![0; catalogue.blocks()];
        let mut pin_of = vec![None; catalogue.instance.entries.len()];
        for pin in &catalogue.instance.demands.pins {
            pin_of[usize::from(pin.word)] = Some(*pin);
        }
        let mut pins_left = Vec::new();
        for (index, &Candidate { placement, .. }) in catalogue.placements.iter().enumerate() {
            bits::insert(&mut open, index);
            if pin_of[usize::from(placement.word)] == Some(placement) {
                pins_left.push(index);
            }
        }
        let empty_board = Node {
            edges_missing: if catalogue.can_slide() { TOP | LEFT } else { 0 },
            prospects: Prospects {
                open: open.clone(),
                touched: vec![0; catalogue.blocks()],
            },
            ..Node::default()
        };
        Self {
            relations: Relations::new(&catalogue),
            reach: Reach::new(&catalogue),
            graphs: Vec::new(),
            uses_graphs: catalogue.suits_graphs(),
            narrowing: Narrowing::new(instructions),
            review: Review::new(instructions, catalogue.instance.entries.len()),
            instructions,
            nodes: vec![empty_board],
            allowed: open,
            depth: 0,
            board: Box::new(Bitboard::EMPTY),
            stray_lines: 0,
            deal: 0,
            is_fresh: false,
            pins_left,
            roots_closed: 0,
            choices: Vec::new(),
            work: 3 * catalogue.placements.len() as u64,
            catalogue,
        }
    }

    /// Closes on the empty board what `pin` rules out.
    fn settle(&mut self, pin: usize) {
        let row = self.relations.of(&self.catalogue, pin, &mut self.work);
        for (allowed, clashes) in self.allowed.iter_mut().zip(row.clashes) {
            *allowed &= !clashes;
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
            pace.spend(steps_in(std::mem::take(&mut self.work) as usize))
                .await;
        }
        let mut floor = seeker.floor(0);
        if !self.enter(branch, floor) {
            return false;
        }
        while self.depth > 0 {
            let is_legal = std::mem::take(&mut self.is_fresh) && self.stray_lines == 0;
            if is_legal && self.nodes[self.depth].value >= self.catalogue.value_of(floor) {
                seeker.found(self);
                self.work += FOUND_WORK;
                floor = seeker.floor(0);
            }
            if self.step(floor) == Next::MoveToGraph {
                self.move_to_graph(seeker, pace).await;
            }
            if self.work >= STRETCH_WORK || self.depth == 0 {
                floor = self.report(seeker, pace).await;
            }
        }
        true
    }

    /// Reports the work done, and returns the floor.
    async fn report(&mut self, seeker: &mut dyn Seeker, pace: &mut Pace) -> u64 {
        let work = std::mem::take(&mut self.work);
        pace.spend(steps_in(work as usize)).await;
        seeker.floor(work)
    }

    fn enter(&mut self, branch: usize, floor: u64) -> bool {
        let catalogue = &*self.catalogue;
        let turn = branch / catalogue.branches_per_root();
        let root = catalogue.roots.get(turn);
        let Some(root) = root.filter(|root| catalogue.may_reach(root, floor)) else {
            return false;
        };
        let open = &mut self.nodes[0].prospects.open;
        if !(1..=turn + 1).contains(&self.roots_closed) {
            open.copy_from_slice(&self.allowed);
            self.roots_closed = 0;
        }
        for root in &catalogue.roots[self.roots_closed..=turn] {
            bits::remove(open, root.index);
            if let Some(image) = catalogue.mirror_image(root.index) {
                bits::remove(open, image);
            }
            self.work += 2;
        }
        self.roots_closed = turn + 1;
        self.deal = branch % catalogue.branches_per_root();
        if bits::contains(&self.allowed, root.index) {
            self.descend(root.index);
        }
        true
    }

    /// The words on the board.
    pub(in crate::skeleton) fn placements(&self) -> impl Iterator<Item = Placement> {
        self.nodes[1..=self.depth].iter().map(|node| node.placed)
    }

    /// The cells that belong to two words.
    pub(in crate::skeleton) fn crossings(&self) -> usize {
        let crossed = self
            .placements()
            .map(|placement| self.board.crossed(placement).count_ones());
        crossed.sum::<u32>() as usize / 2
    }

    /// Reviews the deepest node, or goes on from it.
    fn step(&mut self, floor: u64) -> Next {
        let frontier = self.list_choices();
        let node = &self.nodes[self.depth];
        self.work += NODE_WORK + (2 * node.prospects.open.len() + 4 * frontier) as u64;
        if self.choices.is_empty() {
            self.ascend();
        } else if frontier >= node.review_below {
            self.branch();
        } else if let Some(graph) = node.graph {
            self.review_in_graph(graph, frontier, floor);
        } else if self.uses_graphs && bits::count(&node.prospects.open) <= Graph::MOST_PLACEMENTS {
            return Next::MoveToGraph;
        } else if !self.takes_next_child() || self.may_reach(floor) {
            self.branch();
        } else {
            self.ascend();
        }
        Next::Step
    }

    fn need(&self, floor: u64) -> Need {
        let node = &self.nodes[self.depth];
        Need {
            points: floor.saturating_sub(node.points),
            value: self.catalogue.value_of(floor).saturating_sub(node.value),
            edges: node.edges_missing,
        }
    }

    /// Whether a layout below the deepest node, which has no graph, may reach the floor.
    fn may_reach(&mut self, floor: u64) -> bool {
        let (need, prospects) = (self.need(floor), &self.nodes[self.depth].prospects);
        let tables = (&*self.catalogue, &mut self.relations);
        self.reach.may_meet(need, prospects, tables, &mut self.work)
    }

    /// Leaves the deepest node if nothing below it can reach the floor.
    fn review_in_graph(&mut self, graph: usize, frontier: usize, floor: u64) {
        let need = self.need(floor);
        let node = &mut self.nodes[self.depth];
        node.review_below = frontier * REVIEW_AT_PERCENT / 100 + 1;
        let tables = (&self.graphs[graph], &*self.board);
        if !self
            .review
            .may_meet(need, &mut node.prospects, tables, &mut self.work)
        {
            return self.ascend();
        }
        let few_enough = self.graphs[graph].candidates.len() * NARROW_AT_PERCENT / 100;
        if (FEW_OPEN..=few_enough).contains(&bits::count(&node.prospects.open)) {
            self.move_to_smaller_graph(graph);
        }
    }

    /// Moves the deepest node from the catalogue to the first graph.
    async fn move_to_graph(&mut self, seeker: &mut dyn Seeker, pace: &mut Pace) {
        self.graphs
            .resize_with(self.graphs.len().max(1), Graph::default);
        let node = &mut self.nodes[self.depth];
        node.graph = Some(0);
        self.work += self.narrowing.begin(
            &mut self.graphs[0],
            &self.catalogue.placements,
            &mut node.prospects,
        );
        for new in 0..self.narrowing.kept().len() {
            let old = self.narrowing.kept()[new].into();
            let row = self.relations.of(&self.catalogue, old, &mut self.work);
            self.work += self.narrowing.take_row(&mut self.graphs[0], new, row);
            if self.work >= STRETCH_WORK {
                self.report(seeker, pace).await;
            }
        }
    }

    /// Moves the deepest node, just reviewed, to the graph after its own. That keeps what the
    /// review has found.
    fn move_to_smaller_graph(&mut self, graph: usize) {
        self.graphs
            .resize_with(self.graphs.len().max(graph + 2), Graph::default);
        let (above, below) = self.graphs.split_at_mut(graph + 1);
        let (larger, smaller) = (&above[graph], &mut below[0]);
        let node = &mut self.nodes[self.depth];
        node.graph = Some(graph + 1);
        self.work += self
            .narrowing
            .begin(smaller, &larger.candidates, &mut node.prospects);
        self.work += self
            .narrowing
            .take_graph(smaller, larger, self.review.ruled_out());
    }

    /// The placements in the numbering of the deepest node.
    fn candidates(&self) -> &[Candidate] {
        match self.nodes[self.depth].graph {
            Some(graph) => &self.graphs[graph].candidates,
            None => &self.catalogue.placements,
        }
    }

    /// Lists the frontier, or the covers of the stray pair that has fewest. Returns the size of
    /// the frontier.
    fn list_choices(&mut self) -> usize {
        let mut choices = std::mem::take(&mut self.choices);
        self.nodes[self.depth].prospects.list_frontier(&mut choices);
        let (frontier, candidates) = (choices.len(), self.candidates());
        let covers = |(line, cell): (usize, usize), index: usize| {
            let candidate = &candidates[index];
            usize::from(candidate.line) == line && candidate.span().contains(&cell)
        };
        let count_covers = |&pair: &_| choices.iter().filter(|&&index| covers(pair, index)).count();
        if let Some(pair) = self.stray_pairs().min_by_key(count_covers) {
            choices.retain(|&index| covers(pair, index));
        }
        self.choices = choices;
        frontier
    }

    /// The line and the first cell of each.
    fn stray_pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let halves = [self.stray_lines as u64, (self.stray_lines >> 64) as u64];
        let lines = bits::members(0, halves[0]).chain(bits::members(1, halves[1]));
        lines.flat_map(|line| {
            let cells = bits::members(0, self.board.stray_pairs(self.catalogue.head(line)));
            cells.map(move |cell| (line, cell))
        })
    }

    /// Whether the deepest node's next child is in this branch.
    fn takes_next_child(&self) -> bool {
        let children = self.nodes[self.depth].children;
        self.depth > 1 || children % self.catalogue.branches_per_root() == self.deal
    }

    /// Closes one of the choices, and goes down with it.
    fn branch(&mut self) {
        let (choice, is_taken) = (self.choose(), self.takes_next_child());
        let node = &mut self.nodes[self.depth];
        bits::remove(&mut node.prospects.open, choice);
        node.children += 1;
        if is_taken {
            self.descend(choice);
        }
    }

    fn choose(&mut self) -> usize {
        let node = &self.nodes[self.depth];
        let Some(graph) = node.graph else {
            let rank = |&index: &usize| self.catalogue.placements[index].rank;
            return self
                .choices
                .iter()
                .copied()
                .min_by_key(rank)
                .expect("there are choices");
        };
        self.work += CHOICE_WORK * self.choices.len() as u64;
        self.instructions.run_narrow(
            #[inline(always)]
            || self.graphs[graph].most_decisive(&self.choices, &node.prospects),
        )
    }

    fn descend(&mut self, index: usize) {
        let candidate = self.candidates()[index];
        self.depth += 1;
        if self.nodes.len() == self.depth {
            self.nodes.push(Node::default());
        }
        let (above, below) = self.nodes.split_at_mut(self.depth);
        let (parent, child) = (&above[self.depth - 1], &mut below[0]);
        child.prospects.copy_from(&parent.prospects);
        if let Some(graph) = parent.graph {
            self.graphs[graph].place(index, &mut child.prospects);
        } else {
            let row = self.relations.of(&self.catalogue, index, &mut self.work);
            row.place(&mut child.prospects);
        }
        child.graph = parent.graph;
        child.placed = candidate.placement;
        child.points = parent.points + u64::from(candidate.points);
        child.value = parent.value + candidate.value();
        child.edges_missing = parent.edges_missing & !candidate.edges;
        child.children = 0;
        child.review_below = usize::MAX;
        self.is_fresh = true;
        self.toggle();
    }

    fn ascend(&mut self) {
        self.toggle();
        self.depth -= 1;
    }

    /// Writes the deepest node's word on the board, or wipes it.
    fn toggle(&mut self) {
        let placed = self.nodes[self.depth].placed;
        self.board.toggle(placed);
        for cell in placed.cells().map(Cell::turned).chain([placed.start]) {
            let line = self.catalogue.line_of(cell);
            let has_strays = self.board.stray_pairs(cell) != 0;
            self.stray_lines = self.stray_lines & !(1 << line) | u128::from(has_strays) << line;
        }
    }
}
