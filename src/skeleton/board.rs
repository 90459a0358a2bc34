//! Board sizes, directions and the places of words.

use std::fmt;
use std::str::FromStr;

use super::{Error, Word};

/// The rows and columns of a board, each from 1 to [`Size::MAX_SIDE`].
///
/// ```
/// use klique::skeleton::Size;
///
/// assert_eq!("5x7".parse(), Size::new(5, 7));
/// assert_eq!("9".parse(), Size::square(9));
/// assert!(Size::square(0).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    rows: u8,
    cols: u8,
}

impl Size {
    /// The longest side of a board: a line of it is one 64-bit mask.
    pub const MAX_SIDE: usize = 64;

    pub(crate) const LARGEST: Self = Self {
        rows: Self::MAX_SIDE as u8,
        cols: Self::MAX_SIDE as u8,
    };

    /// A board of `rows` by `cols` cells.
    pub fn new(rows: usize, cols: usize) -> Result<Self, Error> {
        let allowed = 1..=Self::MAX_SIDE;
        if allowed.contains(&rows) && allowed.contains(&cols) {
            Ok(Self {
                rows: rows as u8,
                cols: cols as u8,
            })
        } else {
            Err(Error::BadSize(format!("{rows}x{cols}")))
        }
    }

    /// A board of `side` by `side` cells.
    pub fn square(side: usize) -> Result<Self, Error> {
        Self::new(side, side)
    }

    /// The height.
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The width.
    pub fn cols(self) -> usize {
        self.cols.into()
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.rows() * self.cols()
    }

    /// The nearest size to `rows` by `cols`.
    pub(crate) fn clamped(rows: usize, cols: usize) -> Self {
        let side = |cells: usize| cells.clamp(1, Self::MAX_SIDE) as u8;
        Self {
            rows: side(rows),
            cols: side(cols),
        }
    }

    /// With rows and columns exchanged.
    pub(crate) fn turned(self) -> Self {
        Self {
            rows: self.cols,
            cols: self.rows,
        }
    }

    /// The length of the longest word that fits.
    pub(crate) fn longer_side(self) -> usize {
        self.rows().max(self.cols())
    }
}

/// Reads `9` or `5x7`, rows first.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (rows, cols) =
            crate::dimensions::parse(text).map_err(|_| Error::BadSize(text.to_owned()))?;
        Self::new(rows, cols)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// The way a word reads. Written `lr` and `tb`, as in the contest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// Left to right.
    #[cfg_attr(feature = "serde", serde(rename = "lr"))]
    Across,
    /// Top to bottom.
    #[cfg_attr(feature = "serde", serde(rename = "tb"))]
    Down,
}

impl Direction {
    pub(crate) const BOTH: [Self; 2] = [Self::Across, Self::Down];

    /// The cell `steps` further along from `(row, col)`.
    pub(crate) fn advance(self, (row, col): (usize, usize), steps: usize) -> (usize, usize) {
        match self {
            Self::Across => (row, col.saturating_add(steps)),
            Self::Down => (row.saturating_add(steps), col),
        }
    }
}

/// Reads `lr` or `across`, and `tb` or `down`.
impl FromStr for Direction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "lr" | "across" => Ok(Self::Across),
            "tb" | "down" => Ok(Self::Down),
            _ => Err(Error::BadDirection(text.to_owned())),
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Across => "lr",
            Self::Down => "tb",
        })
    }
}

/// A word, the cell of its first letter (counted from 0) and its direction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Place {
    word: Word,
    row: usize,
    col: usize,
    #[cfg_attr(feature = "serde", serde(rename = "dir"))]
    direction: Direction,
}

impl Place {
    /// `word`, starting at `(row, col)`.
    pub fn new(word: Word, row: usize, col: usize, direction: Direction) -> Self {
        Self {
            word,
            row,
            col,
            direction,
        }
    }

    /// The word that is placed.
    pub fn word(&self) -> &Word {
        &self.word
    }

    /// The row of the first letter.
    pub fn row(&self) -> usize {
        self.row
    }

    /// The column of the first letter.
    pub fn col(&self) -> usize {
        self.col
    }

    /// The way the word reads.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// Each letter with its `(row, col)`.
    pub fn cells(&self) -> impl Iterator<Item = ((usize, usize), &str)> {
        let letters = self.word.cells().enumerate();
        letters.map(|(steps, letter)| (self.direction.advance(self.start(), steps), letter))
    }

    pub(crate) fn start(&self) -> (usize, usize) {
        (self.row, self.col)
    }

    /// The cell of the last letter.
    pub(crate) fn end(&self) -> (usize, usize) {
        self.direction
            .advance(self.start(), self.word.len().saturating_sub(1))
    }

    pub(crate) fn is_within(&self, size: Size) -> bool {
        let (row, col) = self.end();
        row < size.rows() && col < size.cols()
    }
}
