//! A complete depth-first search that sweeps the board in reading order. It needs no tables, so it
//! takes a game of any size.
//!
//! A tile's *anchor* is the first cell that it covers. Any solution can be played in order of
//! anchors, and then no tile touches a cell before its own anchor. So the next anchor lies no
//! later than the first cell that still lacks a hit, and if it lies earlier it wraps a cell, which
//! the wrap budget must pay for. Equal tiles are one kind, and are never tried in another order.

use super::puzzle::{Puzzle, Tile, hit};
use crate::search::{Pace, Piece, steps_in};
use crate::shapeshifter::Solution;

/// The branches at this depth are dealt out to the pieces: deep enough for there to be many.
const SPLIT_DEPTH: usize = 4;
/// The cost of trying a move, besides a nanosecond for each cell and kind looked at.
const MOVE_NANOS: usize = 8;

/// Finds a solution in `piece`, or returns `None` if it holds none.
pub(super) async fn search(puzzle: &Puzzle, piece: Piece, pace: &mut Pace) -> Option<Solution> {
    if puzzle.tiles.is_empty() {
        return puzzle.replay([]);
    }
    let split_depth = SPLIT_DEPTH.min(puzzle.tiles.len());
    let mut branches = 0;
    let mut sweep = Sweep::new(puzzle);
    let mut next = sweep.first_move();
    loop {
        pace.spend(steps_in(MOVE_NANOS + std::mem::take(&mut sweep.work)))
            .await;
        let Some(attempt) = next else {
            let undone = sweep.take_back()?;
            next = sweep.move_after(undone);
            continue;
        };
        if !sweep.play(attempt) {
            next = sweep.move_after(attempt);
            continue;
        }
        next = None;
        if sweep.played.len() == split_depth {
            branches += 1;
            if !piece.owns(branches) {
                continue;
            }
        }
        if sweep.played.len() < puzzle.tiles.len() {
            next = sweep.first_move();
        } else if let Some(solution) = sweep.solution() {
            return Some(solution);
        }
    }
}

/// A run of equal tiles.
struct Kind<'a> {
    tile: &'a Tile,
    first_tile: usize,
    last_anchor: usize,
    unplayed: usize,
}

#[derive(Clone, Copy, Default)]
struct Move {
    anchor: usize,
    kind: usize,
}

struct Sweep<'a> {
    puzzle: &'a Puzzle,
    kinds: Vec<Kind<'a>>,
    need: Vec<u8>,
    wraps_left: usize,
    played: Vec<Move>,
    /// Cells and kinds looked at since the last bill.
    work: usize,
}

impl<'a> Sweep<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let mut kinds = Vec::new();
        let mut first_tile = 0;
        for twins in puzzle.tiles.chunk_by(Tile::is_twin_of) {
            let tile = &twins[0];
            kinds.push(Kind {
                tile,
                first_tile,
                last_anchor: tile.last_position() + tile.cells[0],
                unplayed: twins.len(),
            });
            first_tile += twins.len();
        }
        Self {
            puzzle,
            kinds,
            need: puzzle.need.clone(),
            wraps_left: puzzle.wraps,
            played: Vec::new(),
            work: 0,
        }
    }

    fn last_move(&self) -> Move {
        self.played.last().copied().unwrap_or_default()
    }

    /// Moves are tried from the latest possible anchor backwards, so those that wrap come last.
    fn first_move(&mut self) -> Option<Move> {
        let unplayed = self.kinds.iter().filter(|kind| kind.unplayed > 0);
        let latest = unplayed.map(|kind| kind.last_anchor).min()?;
        let start = self.last_move().anchor;
        let ahead = self.need.get(start..=latest)?;
        let lacking = ahead.iter().position(|&hits| hits > 0);
        let skipped = lacking.unwrap_or(latest - start);
        self.work += self.kinds.len() + skipped;
        self.first_move_at(start + skipped)
    }

    fn first_move_at(&self, anchor: usize) -> Option<Move> {
        let last = self.last_move();
        let lacking = self.need[anchor];
        let hits = if lacking > 0 {
            lacking
        } else {
            self.puzzle.modulus
        };
        let enough_tiles = usize::from(hits) <= self.puzzle.tiles.len() - self.played.len();
        let kind = if anchor == last.anchor { last.kind } else { 0 };
        (enough_tiles && (lacking > 0 || self.wraps_left > 0)).then_some(Move { anchor, kind })
    }

    fn move_after(&self, Move { anchor, kind }: Move) -> Option<Move> {
        if kind + 1 < self.kinds.len() {
            let kind = kind + 1;
            Some(Move { anchor, kind })
        } else if anchor > self.last_move().anchor {
            self.first_move_at(anchor - 1)
        } else {
            None
        }
    }

    /// Plays the move if its tile is at hand, lies on the board and stays within the wrap budget.
    fn play(&mut self, attempt: Move) -> bool {
        let Kind { tile, unplayed, .. } = self.kinds[attempt.kind];
        let position = attempt.anchor.wrapping_sub(tile.cells[0]);
        if unplayed == 0 || attempt.anchor < tile.cells[0] || !tile.fits_at(position) {
            return false;
        }
        self.work += tile.area();
        let need = &mut self.need[position..];
        let wraps = tile.cells.iter().filter(|&&cell| need[cell] == 0).count();
        if wraps > self.wraps_left {
            return false;
        }
        for &cell in &tile.cells {
            need[cell] = hit(need[cell], self.puzzle.modulus);
        }
        self.wraps_left -= wraps;
        self.kinds[attempt.kind].unplayed -= 1;
        self.played.push(attempt);
        true
    }

    fn take_back(&mut self) -> Option<Move> {
        let undone = self.played.pop()?;
        let kind = &mut self.kinds[undone.kind];
        kind.unplayed += 1;
        self.work += 2 * kind.tile.area();
        let need = &mut self.need[undone.anchor - kind.tile.cells[0]..];
        for &cell in &kind.tile.cells {
            let wrapped = need[cell] + 1 == self.puzzle.modulus;
            need[cell] = if wrapped { 0 } else { need[cell] + 1 };
            self.wraps_left += usize::from(wrapped);
        }
        Some(undone)
    }

    fn solution(&self) -> Option<Solution> {
        let mut next_tiles: Vec<usize> = self.kinds.iter().map(|kind| kind.first_tile).collect();
        self.puzzle
            .replay(self.played.iter().map(|&Move { anchor, kind }| {
                let tile = next_tiles[kind];
                next_tiles[kind] += 1;
                (tile, anchor - self.kinds[kind].tile.cells[0])
            }))
    }
}
