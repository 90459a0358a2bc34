//! The pieces.

use std::fmt;
use std::str::FromStr;

use super::grid::Grid;
use super::{Error, Position};

/// A rectangle in which some cells are covered.
///
/// The covered cells need not touch, and a row or column may have none: the whole rectangle must
/// still lie on the board. As text a shape is its rows of `0` and `1` with spaces between them.
///
/// ```
/// let shape: klique::shapeshifter::Shape = "110 011".parse()?;
/// assert_eq!((shape.rows(), shape.cols(), shape.area()), (2, 3, 4));
/// # Ok::<(), klique::shapeshifter::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(pub(super) Grid);

impl Shape {
    /// Reads rows of `0` and `1`, all of one length.
    pub fn from_rows(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        Grid::parse(2, rows).map(Self)
    }

    /// The height of the rectangle.
    pub fn rows(&self) -> usize {
        self.0.rows()
    }

    /// The width of the rectangle.
    pub fn cols(&self) -> usize {
        self.0.cols
    }

    /// How many cells are covered.
    pub fn area(&self) -> usize {
        self.0.cells.iter().filter(|&&cell| cell == 1).count()
    }

    /// Whether the shape covers this cell, counted from its own top-left corner.
    pub fn covers(&self, cell: Position) -> bool {
        self.0.get(cell) == Some(1)
    }

    /// The covered cells in reading order, counted from the shape's own top-left corner.
    pub fn cells(&self) -> impl Iterator<Item = Position> {
        let cols = self.cols();
        let covered = self
            .0
            .cells
            .iter()
            .enumerate()
            .filter(|&(_, &cell)| cell == 1);
        covered.map(move |(index, _)| Position::new(index / cols, index % cols))
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_rows(text.split_whitespace())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(f, " ")
    }
}
