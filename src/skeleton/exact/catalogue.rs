//! Every way to put one word on the empty board.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::bits;
use super::roots::{self, Root};
use crate::skeleton::bits::scramble;
use crate::skeleton::demands::Worth;
use crate::skeleton::instance::{Entry, Instance, Letter};
use crate::skeleton::placement::{Cell, Placement};

/// A set of this many placements takes 32 KiB, and a node of the search most of a slice.
const MOST_PLACEMENTS: usize = 1 << 18;
/// See [`Catalogue::branches_per_root`].
const MANY_PLACEMENTS: usize = 4_000;
const DEALS: usize = 8;
/// See [`Catalogue::suits_graphs`].
const MOST_FOR_GRAPHS: usize = 1 << 14;
const ROOMY: f32 = 0.33;

/// A placement touches the top row.
pub(super) const TOP: u8 = 1;
/// A placement touches the left column.
pub(super) const LEFT: u8 = 2;

/// A placement, with what the bounds ask of it. Lines are numbered through the rows and then the columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) placement: Placement,
    pub(super) points: u32,
    is_required: bool,
    /// The word's position in [`decision_order`].
    pub(super) rank: u16,
    /// Placements with the same anchor claim the same cell of a line, so a layout has one at most.
    pub(super) anchor: u16,
    pub(super) line: u8,
    pub(super) edges: u8,
}

impl Candidate {
    /// The word's [`Worth`].
    #[inline]
    pub(super) fn value(&self) -> u64 {
        Worth::of_word(self.points, self.is_required).0
    }

    pub(super) fn word_key(&self) -> (u8, u32, u16) {
        word_key(self.placement.len, self.points, self.placement.word)
    }

    /// Its positions along its line.
    pub(super) fn span(&self) -> Range<usize> {
        let start = usize::from(self.placement.start.pos);
        start..start + usize::from(self.placement.len)
    }
}

/// The order of the words on a line. Short words first make the best cliques.
fn word_key(len: u8, points: u32, entry: u16) -> (u8, u32, u16) {
    (len, points, entry)
}

/// Two letters that follow each other in a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bigram {
    pub(super) second: Letter,
    /// How many letters of the word come before the two, and how many after.
    pub(super) before: u8,
    pub(super) after: u8,
    pub(super) entry: u16,
}

/// The placements of an instance, line by line.
pub(in crate::skeleton) struct Catalogue {
    pub(super) instance: Arc<Instance>,
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) placements: Vec<Candidate>,
    /// Where each line's placements begin, and last where they all end.
    line_starts: Vec<usize>,
    pub(super) roots: Vec<Root>,
    /// By first letter, and sorted.
    pub(super) bigrams: Vec<Vec<Bigram>>,
}

impl Catalogue {
    /// How many placements `instance` has.
    pub(in crate::skeleton) fn count(instance: &Instance) -> usize {
        let (rows, cols) = useful_size(instance);
        let count = |entry: &Entry| {
            let starts = |side: usize| (side + 1).saturating_sub(entry.letters.len());
            rows * starts(cols) + cols * starts(rows)
        };
        instance.entries.iter().map(count).sum()
    }

    /// `None` if there are too many placements to list.
    pub(in crate::skeleton) fn new(instance: Arc<Instance>) -> Option<Self> {
        let count = Self::count(&instance);
        if count > MOST_PLACEMENTS {
            return None;
        }
        let (rows, cols) = useful_size(&instance);
        let mut catalogue = Self {
            rows,
            cols,
            placements: Vec::with_capacity(count),
            line_starts: vec![0],
            roots: Vec::new(),
            bigrams: bigrams(&instance),
            instance,
        };
        catalogue.list_placements();
        catalogue.roots = roots::list(&catalogue);
        Some(catalogue)
    }

    /// The value of a solution with so many `points`.
    #[inline]
    pub(super) fn value_of(&self, points: u64) -> u64 {
        self.instance.demands.floor(points).0
    }

    /// The blocks in a set of placements.
    pub(super) fn blocks(&self) -> usize {
        bits::blocks_for(self.placements.len())
    }

    pub(super) fn lines(&self) -> usize {
        self.rows + self.cols
    }

    /// The placements on `lines`.
    pub(super) fn on(&self, lines: Range<usize>) -> Range<usize> {
        self.line_starts[lines.start]..self.line_starts[lines.end]
    }

    /// The lines that run the same way as `line`, and those that cross it.
    pub(super) fn sides(&self, line: usize) -> (Range<usize>, Range<usize>) {
        let (rows, cols) = (0..self.rows, self.rows..self.lines());
        if line < self.rows {
            (rows, cols)
        } else {
            (cols, rows)
        }
    }

    /// The lines that cross `placement`, and the position along them at which they do.
    pub(super) fn crossed_lines(&self, placement: &Candidate) -> (Range<usize>, usize) {
        let line = usize::from(placement.line);
        let (parallel, crossing) = self.sides(line);
        let span = placement.span();
        (
            crossing.start + span.start..crossing.start + span.end,
            line - parallel.start,
        )
    }

    pub(super) fn letters(&self, candidate: &Candidate) -> &[Letter] {
        &self.instance.entries[usize::from(candidate.placement.word)].letters
    }

    /// The first cell of `line`.
    pub(super) fn head(&self, line: usize) -> Cell {
        match line.checked_sub(self.rows) {
            None => Cell::new(0, line, 0),
            Some(col) => Cell::new(1, col, 0),
        }
    }

    /// The line that `cell` is seen along.
    pub(super) fn line_of(&self, cell: Cell) -> usize {
        usize::from(cell.dir) * self.rows + usize::from(cell.line)
    }

    pub(super) fn letters_per_cell(&self) -> f32 {
        self.instance.letters() as f32 / (self.rows * self.cols) as f32
    }

    /// Whether nodes should move to graphs. With too many placements a graph takes too long to
    /// fill, and on a roomy board its bounds say no more than a count of the words.
    pub(super) fn suits_graphs(&self) -> bool {
        self.placements.len() <= MOST_FOR_GRAPHS && self.letters_per_cell() >= ROOMY
    }

    /// Into how many branches a root's children are dealt. Each branch reviews the root afresh,
    /// which pays only where it is the one root, or has much below it.
    pub(super) fn branches_per_root(&self) -> usize {
        if self.roots.len() == 1 || self.placements.len() > MANY_PLACEMENTS {
            DEALS
        } else {
            1
        }
    }

    /// A hash of what the numbers of the branches depend on.
    pub(super) fn fingerprint(&self) -> u64 {
        let roots = self.roots.iter().map(|root| root.index);
        let numbers = roots.chain([self.branches_per_root(), self.suits_graphs().into()]);
        numbers.fold(0, |hash, number| scramble(hash ^ number as u64))
    }

    /// Whether the words that are left at `root` have `floor` points, and every required word
    /// among them.
    pub(super) fn may_reach(&self, root: &Root, floor: u64) -> bool {
        root.value_left >= self.value_of(floor)
    }

    /// On a square board, a layout and its mirror image in the diagonal are equally good.
    pub(super) fn has_mirror_images(&self) -> bool {
        self.can_slide() && self.rows == self.cols
    }

    /// The image of a placement on a row, if mirror images are equally good.
    pub(super) fn mirror_image(&self, index: usize) -> Option<usize> {
        self.has_mirror_images()
            .then(|| index + self.line_starts[self.rows])
    }

    /// Without pins, any layout can be slid until it touches the top row and the left column.
    pub(super) fn can_slide(&self) -> bool {
        self.instance.demands.let_layouts_slide()
    }

    fn list_placements(&mut self) {
        let mut words: Vec<(u16, u16)> = decision_order(&self.instance)
            .into_iter()
            .zip(0..)
            .collect();
        words.sort_by_key(|&(entry, _)| {
            let word = &self.instance.entries[usize::from(entry)];
            word_key(word.letters.len() as u8, word.points, entry)
        });
        for line in 0..self.lines() {
            let (parallel, crossing) = self.sides(line);
            let (along, beside) = if line < self.rows {
                (LEFT, TOP)
            } else {
                (TOP, LEFT)
            };
            let line_edge = if line == parallel.start { beside } else { 0 };
            for &(entry, rank) in &words {
                let word = &self.instance.entries[usize::from(entry)];
                let len = word.letters.len();
                for start in 0..(crossing.len() + 1).saturating_sub(len) {
                    self.placements.push(Candidate {
                        points: word.points,
                        is_required: word.required,
                        placement: Placement::new(entry.into(), self.head(line).at(start), len),
                        rank,
                        anchor: (line * ANCHORS_PER_LINE
                            + anchor(start..start + len + 1, crossing.len() + 1))
                            as u16,
                        line: line as u8,
                        edges: line_edge | if start == 0 { along } else { 0 },
                    });
                }
            }
            self.line_starts.push(self.placements.len());
        }
    }
}

/// `lines` and the line on either side, as far as `limits` go.
pub(super) fn widen(lines: Range<usize>, limits: Range<usize>) -> Range<usize> {
    lines.start.saturating_sub(1).max(limits.start)..(lines.end + 1).min(limits.end)
}

/// A line's cells and the blank after its last.
pub(super) const ANCHORS_PER_LINE: usize = 65;

/// The first cell of `claimed` that a bisection of `0..cells` meets. Neighbours mostly get the same.
fn anchor(claimed: Range<usize>, cells: usize) -> usize {
    let mut range = 0..cells;
    loop {
        let middle = range.start.midpoint(range.end - 1);
        if middle < claimed.start {
            range.start = middle + 1;
        } else if middle >= claimed.end {
            range.end = middle;
        } else {
            return middle;
        }
    }
}

/// The board, less what even a chain of all the words could not reach.
fn useful_size(instance: &Instance) -> (usize, usize) {
    let (rows, cols) = (instance.size.rows(), instance.size.cols());
    if !instance.demands.let_layouts_slide() {
        return (rows, cols);
    }
    let reach = 1 + instance
        .entries
        .iter()
        .map(|entry| entry.letters.len() - 1)
        .sum::<usize>();
    (rows.min(reach), cols.min(reach))
}

/// The first pin, then the required words, then those that matter most: leaving out a valuable
/// word lowers the bound most, and placing a long one rules out most.
fn decision_order(instance: &Instance) -> Vec<u16> {
    let first_pin = instance.demands.pins.first().map(|pin| pin.word);
    let mut order: Vec<u16> = (0..instance.entries.len() as u16).collect();
    order.sort_by_key(|&index| {
        let entry = &instance.entries[usize::from(index)];
        let len = entry.letters.len() as u64;
        Reverse((
            first_pin == Some(index),
            entry.required,
            u64::from(entry.points) * len,
            len,
        ))
    });
    order
}

fn bigrams(instance: &Instance) -> Vec<Vec<Bigram>> {
    let mut bigrams = vec![Vec::new(); instance.crossable];
    for (word, entry) in instance.entries.iter().zip(0..) {
        for (pair, before) in word.letters.windows(2).zip(0..) {
            let after = word.letters.len() as u8 - before - 2;
            if let Some(list) = bigrams.get_mut(pair[0] as usize) {
                list.push(Bigram {
                    second: pair[1],
                    entry,
                    before,
                    after,
                });
            }
        }
    }
    bigrams.into_iter().map(without_needless).collect()
}

/// Sorts the bigrams of one first letter, and drops each that three words have with no more letters
/// around it: two placements use up only two of those. So even a small alphabet leaves few.
fn without_needless(mut bigrams: Vec<Bigram>) -> Vec<Bigram> {
    bigrams.sort_unstable();
    let mut kept: Vec<Bigram> = Vec::new();
    for bigram in bigrams {
        let same = kept
            .iter()
            .rev()
            .take_while(|other| other.second == bigram.second);
        let as_good = same.filter(|other| other.after <= bigram.after);
        let words: BTreeSet<u16> = as_good.map(|other| other.entry).collect();
        if words.len() < 3 {
            kept.push(bigram);
        }
    }
    kept
}
