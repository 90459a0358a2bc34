//! Rectangles of digits, which boards and shapes both are.

use std::fmt;

use super::{Error, Position};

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
