//! The board, and what a shape does to it.

use std::fmt;
use std::ops::RangeInclusive;

use super::grid::Grid;
use super::{Error, Position, Shape};

/// A rectangle of symbols, each below the board's modulus. It displays as one line for each row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) modulus: u8,
    pub(super) grid: Grid,
}

impl Board {
    pub(crate) const MODULI: RangeInclusive<u8> = super::limits::MODULI;

    /// Reads rows of digits, all of one length. `modulus`, the number of symbols, is 2 to 9.
    pub fn from_rows(
        modulus: u8,
        rows: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        if !Self::MODULI.contains(&modulus) {
            return Err(Error::BadModulus { modulus });
        }
        Ok(Self {
            modulus,
            grid: Grid::parse(modulus, rows)?,
        })
    }

    /// The number of symbols.
    pub fn modulus(&self) -> u8 {
        self.modulus
    }

    /// The height.
    pub fn rows(&self) -> usize {
        self.grid.rows()
    }

    /// The width.
    pub fn cols(&self) -> usize {
        self.grid.cols
    }

    /// Every symbol, in reading order.
    pub fn cells(&self) -> &[u8] {
        &self.grid.cells
    }

    /// Whether every cell shows `symbol`.
    pub fn is_all(&self, symbol: u8) -> bool {
        self.cells().iter().all(|&cell| cell == symbol)
    }

    /// Every position at which `shape` lies on the board, in reading order.
    pub fn positions(&self, shape: &Shape) -> impl Iterator<Item = Position> + use<> {
        let (rows, cols) = self.room_for(shape);
        (0..rows).flat_map(move |row| (0..cols).map(move |col| Position { row, col }))
    }

    pub(super) fn position_count(&self, shape: &Shape) -> usize {
        let (rows, cols) = self.room_for(shape);
        rows * cols
    }

    /// How many rows, and how many columns, the corner of `shape` may be in.
    fn room_for(&self, shape: &Shape) -> (usize, usize) {
        let room = |board: usize, shape| (board + 1).saturating_sub(shape);
        (
            room(self.rows(), shape.rows()),
            room(self.cols(), shape.cols()),
        )
    }

    /// Moves the cells under `shape` on to their next symbol. An error leaves the board as it was.
    pub fn apply(&mut self, shape: &Shape, at: Position) -> Result<(), Error> {
        self.add(shape, at, 1)
    }

    /// The opposite of [`apply`](Self::apply).
    pub(super) fn take_back(&mut self, shape: &Shape, at: Position) -> Result<(), Error> {
        self.add(shape, at, self.modulus - 1)
    }

    fn add(&mut self, shape: &Shape, at: Position, amount: u8) -> Result<(), Error> {
        if at.row.saturating_add(shape.rows()) > self.rows() {
            return Err(Error::PastBottom { at });
        }
        if at.col.saturating_add(shape.cols()) > self.cols() {
            return Err(Error::PastRight { at });
        }
        let cols = self.cols();
        let board_rows = self.grid.cells[at.row * cols..].chunks_mut(cols);
        for (board_row, shape_row) in board_rows.zip(shape.0.cells.chunks(shape.cols())) {
            for (cell, covered) in board_row[at.col..].iter_mut().zip(shape_row) {
                let sum = *cell + covered * amount;
                *cell = if sum >= self.modulus {
                    sum - self.modulus
                } else {
                    sum
                };
            }
        }
        Ok(())
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid.write(f, "\n")
    }
}
