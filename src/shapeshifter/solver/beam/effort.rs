//! What a window size costs in time and memory, and so which to use.

use super::frontier::{Frontier, SPARE_RECORDS};
use super::judge::{GROUP_LEN, MAX_ROWS};
use super::region::{Contact, Footprint, Window};
use super::shortlist::Move;
use crate::shapeshifter::solver::puzzle::{Puzzle, Tile};

/// Window sizes, from the cheapest to the best informed.
const LADDER: [(usize, usize); 6] = [(1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4)];
/// A state must fit a signed word, and a step over all states must not outlast a slice.
const MAX_STATES: usize = 20_000;
/// Cells and tiles are numbered in 16 bits, and the hits that a board lacks are summed in 16.
const MAX_CELLS: usize = 8000;
const MAX_TILES: usize = 60_000;
/// A step over all contacts of a tile at all cells must not outlast a slice.
const MAX_CONTACTS_TIMES_CELLS: usize = 1 << 20;
/// The beam is never narrower than this.
pub(super) const MIN_WIDTH: usize = 8;

const VECTOR_BYTES: usize = 64;
/// What a partial solution costs, with its two places on the shortlist.
const BYTES_PER_WIDTH: usize = Frontier::ENTRY_BYTES + 2 * size_of::<Move>();

/// A window size, and how a beam that uses it divides its memory.
#[derive(Clone, Copy)]
pub(super) struct Rung {
    pub(super) window: Window,
    /// Roughly how long a round of belief propagation takes.
    pub(super) round_nanos: usize,
    pub(super) max_rows: usize,
    pub(super) max_width: usize,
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
    fn new(puzzle: &Puzzle, window: Window, memory: usize) -> Option<Self> {
        let (states, blocks, cells) = (
            window.states(puzzle),
            window.blocks(puzzle),
            puzzle.need.len(),
        );
        let contacts = |tile: &Tile| Footprint::most_contacts(puzzle, tile, window);
        let most_contacts = puzzle.tiles.iter().map(contacts).max()?;
        if states > MAX_STATES || most_contacts * cells > MAX_CONTACTS_TIMES_CELLS {
            return None;
        }
        let tile_nanos = |tile| {
            let patterns = patterns(window, contacts(tile));
            blocks * (states * patterns * 3 / 2 + 20 * contacts(tile)) + 4 * cells
        };
        let tile_bytes = |tile| tile_bytes(puzzle, window, contacts(tile));
        let board_rows = cells * most_contacts.min(cells.div_ceil(GROUP_LEN)) + 1;
        // Distributions over states, the judge's directory, a board's rows with their layout, and
        // some arrays by cell.
        let shared_bytes = states * (10 * VECTOR_BYTES + 4 * cells)
            + board_rows * 6 * VECTOR_BYTES
            + (cells + GROUP_LEN) * 256
            + (1 << 14);
        let spare = (memory - memory / 2).checked_sub(shared_bytes)?;
        let spare = puzzle
            .tiles
            .iter()
            .map(tile_bytes)
            .try_fold(spare, usize::checked_sub)?
            + memory / 2;
        let row_bytes = spare / 8;
        Some(Self {
            window,
            round_nanos: puzzle
                .tiles
                .iter()
                .map(tile_nanos)
                .fold(0, usize::saturating_add),
            max_rows: (board_rows + row_bytes / VECTOR_BYTES).min(MAX_ROWS),
            max_width: ((spare - row_bytes) / BYTES_PER_WIDTH).min(i32::MAX as usize),
        })
    }
}

fn patterns(window: Window, contacts: usize) -> usize {
    (contacts + 1).min(1 << window.cells())
}

/// At most what a beam holds for one tile.
fn tile_bytes(puzzle: &Puzzle, window: Window, contacts: usize) -> usize {
    /// The window has three overlaps. They have at most as many patterns and contacts each as the
    /// window has, and at most twice as many states together.
    const REGIONS: usize = 4;
    let (states, blocks) = (window.states(puzzle), window.blocks(puzzle));
    let patterns = patterns(window, contacts);
    let links =
        REGIONS * (2 * patterns * blocks * VECTOR_BYTES + contacts * size_of::<Contact>() + 256);
    let successors = 3 * states * patterns * size_of::<u16>();
    // The backward pass and the outlooks are not held at the same time.
    let chances = states * (blocks * VECTOR_BYTES / 2).max(VECTOR_BYTES);
    let boards_and_keys = (puzzle.need.len() + GROUP_LEN) * 16;
    let records = 2 * SPARE_RECORDS * size_of::<u16>();
    links + successors + chances + boards_and_keys + records + 256
}
