//! What a window size costs in time and memory, and so which to use.

use super::belief::CONTACT_NANOS;
use super::footprint::{Contact, Footprint};
use super::frontier::{Frontier, SPARE_RECORDS};
use super::judge::{GROUP_LEN, MAX_ROWS};
use super::region::Window;
use super::shortlist::Move;
use crate::shapeshifter::solver::puzzle::{Puzzle, Tile};

/// Each assumption holds a copy of the beliefs.
pub(super) const MAX_ASSUMPTIONS: usize = 8;
/// Window sizes, from the cheapest to the best informed.
const LADDER: [(usize, usize); 6] = [(1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4)];
/// A state must fit a signed word, and a step over all states must not outlast a slice.
const MAX_STATES: usize = 7000;
/// Cells and tiles are numbered in 16 bits, and the hits that a board lacks are summed in 16.
const MAX_CELLS: usize = 8000;
const MAX_TILES: usize = 60_000;
/// A step over all contacts of a tile at all cells must not outlast a slice.
const MAX_CONTACTS_TIMES_CELLS: usize = 1 << 20;
/// The beam is never narrower than this.
pub(super) const MIN_WIDTH: usize = 8;

/// A partial solution costs about a nanosecond for each tile and cell, and for this many more cells.
const CELLS_OF_OVERHEAD: usize = 40;

const VECTOR_BYTES: usize = 64;
/// The window and its three overlaps, which have no more patterns or contacts than it has.
const REGIONS: usize = 4;
/// Covers the fixed part of a structure and of its vectors.
const HEADER_BYTES: usize = 256;
/// The judge's rows get one part in this many of what the tables leave, and the beam the rest.
const ROW_MEMORY_DIVISOR: usize = 8;
/// What a partial solution costs, with its two places on the shortlist.
const BYTES_PER_WIDTH: usize = Frontier::ENTRY_BYTES + 2 * size_of::<Move>();

/// A window size, and how a beam that uses it divides its memory.
#[derive(Clone, Copy)]
pub(super) struct Rung {
    pub(super) window: Window,
    /// Roughly how long a round of belief propagation takes.
    pub(super) round_nanos: usize,
    pub(super) max_rows: usize,
    max_width: usize,
    /// Roughly what a descent costs for each partial solution of its width.
    width_nanos: f32,
}

/// The rungs that fit in `memory` bytes, cheapest first, with oblong windows lying or `upright`.
pub(super) fn ladder(puzzle: &Puzzle, memory: usize, upright: bool) -> Vec<Rung> {
    if !(1..=MAX_TILES).contains(&puzzle.tiles.len()) || puzzle.need.len() > MAX_CELLS {
        return Vec::new();
    }
    let windows = LADDER.into_iter().map(|(short, long)| {
        let (rows, cols) = if upright {
            (long, short)
        } else {
            (short, long)
        };
        Window {
            rows: rows.min(puzzle.rows),
            cols: cols.min(puzzle.cols),
        }
    });
    let mut rungs: Vec<Rung> = windows
        .map_while(|window| Rung::new(puzzle, window, memory))
        .collect();
    rungs.dedup_by_key(|rung| rung.window);
    rungs
}

impl Rung {
    /// The width of a descent that takes about `effort` nanoseconds.
    pub(super) fn width(&self, effort: f32) -> usize {
        ((effort / self.width_nanos) as usize)
            .max(MIN_WIDTH)
            .min(self.max_width)
    }

    fn new(puzzle: &Puzzle, window: Window, memory: usize) -> Option<Self> {
        let sizes = Sizes {
            puzzle,
            window,
            cells: puzzle.need.len(),
            states: window.states(puzzle),
            blocks: window.blocks(puzzle),
        };
        let tiles = || puzzle.tiles.iter();
        let most_contacts = tiles().map(|tile| sizes.contacts(tile)).max()?;
        if sizes.states > MAX_STATES || most_contacts * sizes.cells > MAX_CONTACTS_TIMES_CELLS {
            return None;
        }
        let board_rows = sizes.cells * most_contacts.min(sizes.cells.div_ceil(GROUP_LEN)) + 1;
        let table_bytes = tiles()
            .map(|tile| sizes.tile_bytes(tile))
            .fold(sizes.shared_bytes(board_rows), usize::saturating_add);
        let spare = memory
            .checked_sub(table_bytes)
            .filter(|&spare| spare >= table_bytes / 2)?;
        let row_bytes = spare / ROW_MEMORY_DIVISOR;
        Some(Self {
            window,
            round_nanos: tiles()
                .map(|tile| sizes.round_nanos(tile))
                .fold(0, usize::saturating_add),
            width_nanos: (puzzle.tiles.len() * (sizes.cells + CELLS_OF_OVERHEAD)) as f32,
            max_rows: (board_rows + row_bytes / VECTOR_BYTES).min(MAX_ROWS),
            max_width: ((spare - row_bytes) / BYTES_PER_WIDTH).min(i32::MAX as usize),
        })
    }
}

/// Upper bounds on the tables for one window size.
struct Sizes<'a> {
    puzzle: &'a Puzzle,
    window: Window,
    cells: usize,
    states: usize,
    blocks: usize,
}

impl Sizes<'_> {
    fn contacts(&self, tile: &Tile) -> usize {
        Footprint::most_contacts(self.puzzle, tile, self.window)
    }

    fn patterns(&self, tile: &Tile) -> usize {
        (self.contacts(tile) + 1).min(1 << self.window.cells())
    }

    fn round_nanos(&self, tile: &Tile) -> usize {
        let passes = self.states * self.patterns(tile) * 3 / 2;
        self.blocks * (passes + CONTACT_NANOS * self.contacts(tile)) + 4 * self.cells
    }

    /// The states of a window and of its overlaps together.
    fn all_states(&self) -> usize {
        self.states + self.states * 2 / usize::from(self.puzzle.modulus) + self.states / 8 + 1
    }

    fn shared_bytes(&self, board_rows: usize) -> usize {
        let distributions = self.all_states() * 3 * VECTOR_BYTES;
        let directory = self.states * self.cells * size_of::<u32>();
        // A row's layout is twice its size, and sits in a vector that grows by doubling.
        let rows_and_layout = board_rows * 8 * VECTOR_BYTES;
        let arrays_by_cell = (self.cells + GROUP_LEN) * 256;
        distributions + directory + rows_and_layout + arrays_by_cell
    }

    fn tile_bytes(&self, tile: &Tile) -> usize {
        let patterns = self.patterns(tile);
        let link = 2 * patterns * self.blocks * VECTOR_BYTES + HEADER_BYTES;
        let belief = REGIONS * link + self.cells * size_of::<f32>();
        let contacts = REGIONS * (self.contacts(tile) * size_of::<Contact>() + HEADER_BYTES);
        let successors = self.all_states() * patterns * size_of::<u16>();
        // The backward passes and the outlooks are not held at the same time.
        let chances = self.all_states().max(self.states * self.blocks.div_ceil(2)) * VECTOR_BYTES;
        let boards_and_keys = (self.cells + GROUP_LEN) * 16;
        let records = 2 * SPARE_RECORDS * size_of::<u16>();
        (1 + MAX_ASSUMPTIONS) * belief + contacts + successors + chances + boards_and_keys + records
    }
}
