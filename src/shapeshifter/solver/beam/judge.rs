//! Scores every position of a tile on a board at once.
//!
//! What a window adds to the score of each position depends only on the window's state. So for
//! each window and state there are *rows* with a byte for each position, made when first needed,
//! and judging a board is adding up a row or two for each window.

use std::ops::Range;

use super::footprint::Footprint;
use super::lanes::{WORDS, Words, load};
use super::model::Model;
use super::outlook::{Outlook, Score};
use crate::search::{Pace, steps_in};
use crate::vector::Instructions;

/// A row serves a *group* of this many positions, and fills a cache line.
pub(super) const GROUP_LEN: usize = 2 * WORDS;
/// A row counts in units of this much score, so that a byte holds any change that matters.
pub(super) const SCORE_PER_CHANGE: Score = 4;
/// How many of an entry's bits hold the score.
const SCORE_BITS: u32 = 12;
/// As many rows as the other bits can number.
pub(super) const MAX_ROWS: usize = 1 << (u32::BITS - SCORE_BITS);

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([[i8; WORDS]; 2]);

/// A window's score in one state, and where its rows start.
#[derive(Clone, Copy, PartialEq)]
struct Entry(u32);

impl Entry {
    /// No rows start at 0.
    const MISSING: Self = Self(0);

    fn new(score: Score, first_row: usize) -> Self {
        let limit = (1 << (SCORE_BITS - 1)) - 1;
        Self((score.clamp(-limit, limit) as u32) << (u32::BITS - SCORE_BITS) | first_row as u32)
    }

    #[inline(always)]
    fn score(self) -> i32 {
        self.0 as i32 >> (u32::BITS - SCORE_BITS)
    }

    #[inline(always)]
    fn first_row(self) -> usize {
        self.0 as usize % MAX_ROWS
    }
}

/// One row in a group's sum: which of which window's rows it is.
#[derive(Clone, Copy)]
struct Summand {
    window: u16,
    row: u16,
}

/// How the positions of one tile touch the windows.
#[derive(Default)]
struct Layout {
    /// For each row that a board adds up, the pattern that each position shows in its window.
    patterns: Vec<[u16; GROUP_LEN]>,
    /// By window: its part of `patterns`.
    windows: Vec<Range<usize>>,
    groups: Vec<Vec<Summand>>,
}

impl Layout {
    fn new(model: &Model<'_>, tile: usize, sites: &[u16]) -> Self {
        let contacts = &model.footprints[tile][0].contacts;
        let tile = &model.puzzle.tiles[tile];
        let mut choice_at = vec![None; tile.last_position() + 1];
        for (choice, position) in (0u16..).zip(tile.positions()) {
            choice_at[position] = Some(choice);
        }
        let mut layout = Self {
            groups: vec![Vec::new(); tile.choices().div_ceil(GROUP_LEN)],
            ..Self::default()
        };
        for (window, &site) in (0..).zip(sites) {
            let first_row = layout.patterns.len();
            let mut last_group = None;
            for contact in contacts {
                let position = usize::from(site).wrapping_add_signed(-contact.shift);
                let Some(&Some(choice)) = choice_at.get(position) else {
                    continue;
                };
                let (group, lane) = (
                    usize::from(choice) / GROUP_LEN,
                    usize::from(choice) % GROUP_LEN,
                );
                if last_group.replace(group) != Some(group) {
                    let row = (layout.patterns.len() - first_row) as u16;
                    layout.groups[group].push(Summand { window, row });
                    layout.patterns.push([0; GROUP_LEN]);
                }
                let row = layout.patterns.len() - 1;
                layout.patterns[row][lane] = contact.pattern as u16;
            }
            layout.windows.push(first_row..layout.patterns.len());
        }
        layout
    }
}

pub(super) struct Judge<'a> {
    model: &'a Model<'a>,
    /// The cells of a window, the highest digit of its state first.
    offsets: Vec<usize>,
    /// By window: the cell at its top left.
    sites: Vec<u16>,
    footprint: &'a Footprint,
    layout: Layout,
    /// By window and state.
    directory: Vec<Entry>,
    rows: Vec<Row>,
    /// By cell: the state of the window there on the present board.
    states: Vec<Words>,
    /// By window, for the present board.
    entries: Vec<Entry>,
    /// By choice of position: the change in score that it makes on the present board.
    pub(super) changes: Vec<Words>,
    /// How many rows were made since the caller last took this.
    pub(super) rows_made: usize,
}

impl<'a> Judge<'a> {
    /// `max_rows` is more than one board needs, and at most [`MAX_ROWS`].
    pub(super) fn new(model: &'a Model<'a>, max_rows: usize) -> Self {
        let (puzzle, window) = (model.puzzle, model.window);
        let sites = (0..puzzle.need.len()).filter(|&site| window.fits_at(puzzle, site));
        let sites: Vec<u16> = sites.map(|site| site as u16).collect();
        Self {
            model,
            offsets: window.offsets(puzzle).rev().collect(),
            footprint: &model.footprints[0][0],
            layout: Layout::default(),
            directory: vec![Entry::MISSING; sites.len() * window.states(puzzle)],
            rows: Vec::with_capacity(max_rows),
            states: vec![[0; WORDS]; usize::from(sites[sites.len() - 1]) / WORDS + 1],
            entries: vec![Entry::MISSING; sites.len()],
            changes: Vec::new(),
            rows_made: 0,
            sites,
        }
    }

    /// Roughly how long it takes to judge a board.
    pub(super) fn board_nanos(&self) -> usize {
        40 + self.sites.len() / 2 + self.layout.patterns.len()
    }

    /// Makes `tile` the one whose positions are judged.
    pub(super) async fn turn_to(&mut self, tile: usize, pace: &mut Pace) {
        self.footprint = &self.model.footprints[tile][0];
        // The old layout goes first, so that two are never held at once.
        self.layout = Layout::default();
        self.layout = Layout::new(self.model, tile, &self.sites);
        self.changes
            .resize(2 * self.layout.groups.len(), [0; WORDS]);
        self.forget_rows();
        let contacts = self.sites.len() * self.footprint.contacts.len();
        pace.spend(steps_in(3 * contacts + self.directory.len() / 8))
            .await;
    }

    fn forget_rows(&mut self) {
        self.directory.fill(Entry::MISSING);
        self.rows.clear();
        self.rows.push(Row([[0; WORDS]; 2]));
    }

    /// Fills `changes` for a board that lacks `need`, and returns the score that they change.
    #[inline(always)]
    pub(super) fn judge(&mut self, outlook: &Outlook, need: &[i16], cpu: Instructions) -> i32 {
        self.read_states(need, cpu);
        self.find_entries(outlook);
        let (rows, entries) = (&self.rows[..], &self.entries[..]);
        for (changes, summands) in self
            .changes
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(&self.layout.groups)
        {
            let [mut low, mut high] = [[0; WORDS]; 2];
            for summand in summands {
                let first_row = entries[usize::from(summand.window)].first_row();
                let Row(halves) = &rows[first_row + usize::from(summand.row)];
                low = cpu.add(low, cpu.widen(&halves[0]));
                high = cpu.add(high, cpu.widen(&halves[1]));
            }
            *changes = [low, high];
        }
        entries.iter().map(|entry| entry.score()).sum()
    }

    #[inline(always)]
    fn read_states(&mut self, need: &[i16], cpu: Instructions) {
        let modulus = [self.model.puzzle.modulus.into(); WORDS];
        for (index, states) in self.states.iter_mut().enumerate() {
            let mut number = [0; WORDS];
            for offset in &self.offsets {
                number = cpu.add(
                    cpu.multiply(number, modulus),
                    load(need, index * WORDS + offset),
                );
            }
            *states = number;
        }
    }

    #[inline(always)]
    fn find_entries(&mut self, outlook: &Outlook) {
        if self.rows.len() + self.layout.patterns.len() > self.rows.capacity() {
            self.forget_rows();
        }
        let states = self.states.as_flattened();
        let pages = self.directory.chunks_exact(outlook.states);
        for ((entry, &site), page) in self.entries.iter_mut().zip(&self.sites).zip(pages) {
            *entry = page[states[usize::from(site)] as usize];
        }
        if self.entries.iter().map(|entry| entry.0).min() == Some(Entry::MISSING.0) {
            self.make_missing_rows(outlook);
        }
    }

    #[inline(never)]
    fn make_missing_rows(&mut self, outlook: &Outlook) {
        let mut changes = Vec::with_capacity(self.footprint.patterns);
        let entries = self.entries.iter_mut().enumerate();
        for (window, entry) in entries.filter(|(_, entry)| **entry == Entry::MISSING) {
            let site = usize::from(self.sites[window]);
            let state = self.states.as_flattened()[site] as usize;
            let score = outlook.score(site, state);
            changes.clear();
            changes.extend(self.footprint.successors(state).iter().map(|&successor| {
                let change = outlook.score(site, successor.into()) - score;
                let rounded = (change + SCORE_PER_CHANGE / 2).div_euclid(SCORE_PER_CHANGE);
                rounded.clamp(i8::MIN.into(), i8::MAX.into()) as i8
            }));
            *entry = Entry::new(score, self.rows.len());
            self.directory[window * outlook.states + state] = *entry;
            for patterns in &self.layout.patterns[self.layout.windows[window].clone()] {
                let mut row = Row([[0; WORDS]; 2]);
                for (change, &pattern) in row.0.as_flattened_mut().iter_mut().zip(patterns) {
                    *change = changes[usize::from(pattern)];
                }
                self.rows.push(row);
                self.rows_made += 1;
            }
        }
    }
}
