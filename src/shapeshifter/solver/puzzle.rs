//! A game in the form that the searches want.
//!
//! Cells are numbered in reading order, and a shape's position is the number of the cell under its
//! top-left corner, so that moving a shape is adding to its cell numbers.

use std::cmp::Reverse;

use crate::shapeshifter::{Game, Position, Shape, Solution};

/// What is left of a game once the shapes that offer no choice are placed.
pub(super) struct Puzzle {
    game: Game,
    pub(super) modulus: u8,
    pub(super) rows: usize,
    pub(super) cols: usize,
    /// How many hits each cell lacks, modulo `modulus`.
    pub(super) need: Vec<u8>,
    /// The shapes that offer a choice: the largest first, and equal ones side by side.
    pub(super) tiles: Vec<Tile>,
    /// The wrap budget: how often a cell that lacks nothing is hit in any solution. Each such hit
    /// costs `modulus` cells of the area that the tiles have to spare.
    pub(super) wraps: usize,
}

/// A shape that covers something and has several positions.
pub(super) struct Tile {
    /// Its index in the game.
    shape: usize,
    /// The cells that it covers at position 0, in rising order.
    pub(super) cells: Vec<usize>,
    /// How many rows its corner can lie in.
    pub(super) down: usize,
    /// How many columns its corner can lie in.
    pub(super) across: usize,
    board_cols: usize,
}

impl Puzzle {
    /// `None` if a shape does not fit, or if counting cells shows that there is no solution.
    pub(super) fn new(game: &Game) -> Option<Self> {
        let board = game.board();
        let (modulus, rows, cols) = (board.modulus(), board.rows(), board.cols());
        let lack = |&symbol: &u8| (game.goal() + modulus - symbol) % modulus;
        let mut need: Vec<u8> = board.cells().iter().map(lack).collect();
        let mut tiles = Vec::new();
        for (index, shape) in game.shapes().iter().enumerate() {
            let tile = Tile::new(index, shape, rows, cols)?;
            if tile.choices() > 1 && !tile.cells.is_empty() {
                tiles.push(tile);
            } else {
                for &cell in &tile.cells {
                    need[cell] = hit(need[cell], modulus);
                }
            }
        }
        tiles.sort_by(|a, b| a.rank().cmp(&b.rank()));

        let area: usize = tiles.iter().map(Tile::area).sum();
        let spare = area.checked_sub(need.iter().map(|&hits| usize::from(hits)).sum())?;
        spare.is_multiple_of(modulus.into()).then(|| Self {
            game: game.clone(),
            modulus,
            rows,
            cols,
            need,
            tiles,
            wraps: spare / usize::from(modulus),
        })
    }

    /// The solution that puts each tile, given by its index, at a position, if the rules accept it.
    pub(super) fn replay(
        &self,
        positions: impl IntoIterator<Item = (usize, usize)>,
    ) -> Option<Solution> {
        let mut moves = vec![Position::new(0, 0); self.game.shapes().len()];
        for (tile, position) in positions {
            moves[self.tiles[tile].shape] =
                Position::new(position / self.cols, position % self.cols);
        }
        let solution = Solution::new(moves);
        self.game.check(&solution).is_ok().then_some(solution)
    }
}

/// What a cell lacks after one more hit.
#[inline]
pub(super) fn hit(need: u8, modulus: u8) -> u8 {
    if need == 0 { modulus - 1 } else { need - 1 }
}

impl Tile {
    fn new(index: usize, shape: &Shape, board_rows: usize, board_cols: usize) -> Option<Self> {
        let down = board_rows.checked_sub(shape.rows())? + 1;
        let across = board_cols.checked_sub(shape.cols())? + 1;
        Some(Self {
            shape: index,
            cells: shape
                .cells()
                .map(|cell| cell.row * board_cols + cell.col)
                .collect(),
            down,
            across,
            board_cols,
        })
    }

    fn rank(&self) -> impl Ord {
        (Reverse(self.area()), &self.cells, self.down, self.across)
    }

    /// Whether the two can swap places in any solution.
    pub(super) fn is_twin_of(&self, other: &Self) -> bool {
        (&self.cells, self.down, self.across) == (&other.cells, other.down, other.across)
    }

    pub(super) fn area(&self) -> usize {
        self.cells.len()
    }

    /// How many positions it has.
    pub(super) fn choices(&self) -> usize {
        self.down * self.across
    }

    /// Its position number `choice`, in reading order.
    pub(super) fn position(&self, choice: usize) -> usize {
        choice / self.across * self.board_cols + choice % self.across
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.down).flat_map(|row| {
            let first = row * self.board_cols;
            first..first + self.across
        })
    }

    pub(super) fn last_position(&self) -> usize {
        self.position(self.choices() - 1)
    }

    pub(super) fn fits_at(&self, position: usize) -> bool {
        position / self.board_cols < self.down && position % self.board_cols < self.across
    }
}
