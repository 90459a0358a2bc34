//! Rectangles of digits, which boards and shapes both are, and places in them.

use std::fmt;

use super::Error;

/// A cell, counted from 0 at the top left. A shape's position is that of its top-left corner.
///
/// With the `serde` feature it is written `[row, col]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(from = "(usize, usize)", into = "(usize, usize)")
)]
pub struct Position {
    /// Rows from the top.
    pub row: usize,
    /// Columns from the left.
    pub col: usize,
}

impl Position {
    /// The cell in this row and column.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

impl From<(usize, usize)> for Position {
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

impl From<Position> for (usize, usize) {
    fn from(position: Position) -> Self {
        (position.row, position.col)
    }
}

/// At least one row and one column of digits, in reading order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Grid {
    pub(super) cols: usize,
    pub(super) cells: Vec<u8>,
}

impl Grid {
    /// Reads rows of digits below `base`, and reports the first fault from the top.
    pub(super) fn parse(
        base: u8,
        rows: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        let mut grid = Self {
            cols: 0,
            cells: Vec::new(),
        };
        for (row, text) in rows.into_iter().enumerate() {
            let text = text.as_ref();
            for (col, found) in text.chars().enumerate() {
                let at = Position { row, col };
                let digit =
                    found
                        .to_digit(base.into())
                        .ok_or(Error::BadSymbol { at, found, base })?;
                grid.cells.push(digit as u8);
            }
            match text.len() {
                0 => return Err(Error::EmptyRow { row }),
                found if row == 0 => grid.cols = found,
                found if found == grid.cols => {}
                found => {
                    return Err(Error::RaggedRow {
                        row,
                        found,
                        expected: grid.cols,
                    });
                }
            }
        }
        if grid.cells.is_empty() {
            Err(Error::NoRows)
        } else {
            Ok(grid)
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.cells.len() / self.cols
    }

    pub(super) fn get(&self, at: Position) -> Option<u8> {
        (at.row < self.rows() && at.col < self.cols)
            .then(|| self.cells[at.row * self.cols + at.col])
    }

    pub(super) fn row_texts(&self) -> impl Iterator<Item = String> {
        self.cells
            .chunks(self.cols)
            .map(|row| row.iter().map(|&cell| char::from(b'0' + cell)).collect())
    }

    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, between_rows: &str) -> fmt::Result {
        for (index, row) in self.row_texts().enumerate() {
            write!(f, "{}{row}", if index == 0 { "" } else { between_rows })?;
        }
        Ok(())
    }
}
