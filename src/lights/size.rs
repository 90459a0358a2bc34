//! The dimensions of a board, and their limits.

use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use super::error::{Cause, Error};
use crate::dimensions;

/// How many rows and columns a board has. Its text is `5` for a square, or `4x7` for 4 rows of 7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "(usize, usize)", into = "(usize, usize)")
)]
pub struct Size {
    rows: u32,
    cols: u32,
}

impl Size {
    /// The contest's board, 5x5.
    pub const CONTEST: Self = Self { rows: 5, cols: 5 };

    /// A row takes at least one word, so the thinnest board of this length takes 80 MB.
    pub(super) const MAX_SIDE: usize = 10_000_000;

    /// Keeps a square board to 125 MB, and any count of lights within an `i32`.
    pub(super) const MAX_LIGHTS: usize = 1_000_000_000;

    /// # Errors
    ///
    /// If a side is 0 or over ten million, or there would be over a billion lights.
    pub fn new(rows: usize, cols: usize) -> Result<Self, Error> {
        Ok(Self::checked(rows, cols)?)
    }

    pub(super) fn checked(rows: usize, cols: usize) -> Result<Self, Cause> {
        if rows == 0 || cols == 0 {
            Err(Cause::Empty)
        } else if rows.max(cols) > Self::MAX_SIDE || rows.saturating_mul(cols) > Self::MAX_LIGHTS {
            Err(Cause::TooLarge)
        } else {
            Ok(Self {
                rows: rows as u32,
                cols: cols as u32,
            })
        }
    }

    /// The height.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows as usize
    }

    /// The width.
    #[inline]
    pub fn cols(self) -> usize {
        self.cols as usize
    }

    pub(crate) fn area(self) -> usize {
        self.rows() * self.cols()
    }

    pub(super) fn transposed(self) -> Self {
        Self {
            rows: self.cols,
            cols: self.rows,
        }
    }
}

impl TryFrom<(usize, usize)> for Size {
    type Error = Error;

    fn try_from((rows, cols): (usize, usize)) -> Result<Self, Error> {
        Self::new(rows, cols)
    }
}

impl From<Size> for (usize, usize) {
    fn from(size: Size) -> Self {
        (size.rows(), size.cols())
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (rows, cols) = dimensions::parse(text).map_err(|error| match error.kind() {
            IntErrorKind::PosOverflow => Cause::TooLarge,
            _ => Cause::NotASize,
        })?;
        Self::new(rows, cols)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}
