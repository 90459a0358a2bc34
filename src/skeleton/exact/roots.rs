//! The placements that a layout may grow from, and their order.
//!
//! A layout grows from the first root that it holds, so each root is searched without those
//! before it.

use std::cmp::Reverse;
use std::ops::Range;

use super::catalogue::{Candidate, Catalogue, widen};
use crate::skeleton::Size;

/// With this many letters for each cell, a good layout leaves out any word as soon as another.
const CROWDED: f32 = 1.1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// Where most words fit or some are required, the search ends once a few words have had their
    /// turn.
    ByWord,
    /// On a crowded board nearly all roots get a turn. Those that are in the way of most go first:
    /// they leave little to search, and without them the rest falls apart.
    ByTraffic,
}

impl Order {
    pub(super) fn of(catalogue: &Catalogue) -> Self {
        let is_crowded = catalogue.letters_per_cell() >= CROWDED;
        if is_crowded && catalogue.suits_graphs() && catalogue.value_of(0) == 0 {
            Self::ByTraffic
        } else {
            Self::ByWord
        }
    }

    /// Later roots have less to choose from, so the first ones overstate the whole by this factor.
    pub(super) fn overstatement(self) -> u64 {
        match self {
            Self::ByWord => 16,
            Self::ByTraffic => 4,
        }
    }
}

pub(super) struct Root {
    pub(super) index: usize,
    /// The value of the words that have this root or a later one.
    pub(super) value_left: u64,
}

pub(super) fn list(catalogue: &Catalogue) -> Vec<Root> {
    let instance = &catalogue.instance;
    let lines = if catalogue.has_mirror_images() {
        catalogue.rows
    } else {
        catalogue.lines()
    };
    let mut by_rank = vec![Vec::new(); instance.entries.len()];
    for index in catalogue.on(0..lines) {
        by_rank[usize::from(catalogue.placements[index].rank)].push(index);
    }
    let mut indices = by_rank.concat();
    if Order::of(catalogue) == Order::ByTraffic {
        let traffic = Traffic::new(catalogue);
        indices.sort_by_cached_key(|&index| Reverse(traffic.around(&catalogue.placements[index])));
    }
    let mut roots = with_values_left(catalogue, &indices);
    if let Some(&pin) = instance.demands.pins.first() {
        roots.retain(|root| catalogue.placements[root.index].placement == pin);
    }
    roots
}

fn with_values_left(catalogue: &Catalogue, indices: &[usize]) -> Vec<Root> {
    let mut is_counted = vec![false; catalogue.instance.entries.len()];
    let mut value_left = 0;
    let root = |&index: &usize| {
        let candidate = &catalogue.placements[index];
        if !std::mem::replace(&mut is_counted[usize::from(candidate.placement.word)], true) {
            value_left += candidate.value();
        }
        Root { index, value_left }
    };
    let mut roots: Vec<Root> = indices.iter().rev().map(root).collect();
    roots.reverse();
    roots
}

/// How the placements are spread along a row, and along a column.
struct Traffic<'a> {
    catalogue: &'a Catalogue,
    row: Spread,
    column: Spread,
}

impl<'a> Traffic<'a> {
    fn new(catalogue: &'a Catalogue) -> Self {
        let spread = |line: usize| Spread::new(&catalogue.placements[catalogue.on(line..line + 1)]);
        Self {
            catalogue,
            row: spread(0),
            column: spread(catalogue.rows),
        }
    }

    /// How many placements meet or touch `placement`. Nearly all of them clash with it.
    fn around(&self, placement: &Candidate) -> usize {
        let (along, athwart) = if usize::from(placement.line) < self.catalogue.rows {
            (&self.row, &self.column)
        } else {
            (&self.column, &self.row)
        };
        let (parallel, crossing) = self.catalogue.sides(placement.line.into());
        let (span, (_, at)) = (placement.span(), self.catalogue.crossed_lines(placement));
        let beside = widen(at..at + 1, 0..parallel.len());
        let ends = widen(span.clone(), 0..crossing.len()).len() - span.len();
        ends * athwart.overlapping(at..at + 1)
            + span.len() * athwart.overlapping(beside.clone())
            + beside.len() * along.overlapping(span)
    }
}

/// For each position on a line, how many placements start before it, and how many end before it.
struct Spread {
    started: [usize; Size::MAX_SIDE + 1],
    ended: [usize; Size::MAX_SIDE + 1],
}

impl Spread {
    fn new(placements: &[Candidate]) -> Self {
        let count = |is_before: fn(Range<usize>, usize) -> bool| {
            std::array::from_fn(|position| {
                let spans = placements.iter().map(Candidate::span);
                spans
                    .filter(|span| is_before(span.clone(), position))
                    .count()
            })
        };
        Self {
            started: count(|span, position| span.start < position),
            ended: count(|span, position| span.end <= position),
        }
    }

    fn overlapping(&self, positions: Range<usize>) -> usize {
        self.started[positions.end] - self.ended[positions.start]
    }
}
