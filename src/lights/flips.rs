//! The reply to a click.

use std::fmt;

use super::Size;

/// One light as it now stands. It prints as the contest's `set(Row,Column)` or
/// `reset(Row,Column)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Light {
    /// Counted from 0 at the top.
    pub row: usize,
    /// Counted from 0 at the left.
    pub col: usize,
    /// True for `set`, false for `reset`.
    pub on: bool,
}

impl fmt::Display for Light {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = if self.on { "set" } else { "reset" };
        write!(f, "{message}({},{})", self.row, self.col)
    }
}

/// Writes lights as a KL1 list.
pub(super) fn write_list(
    f: &mut fmt::Formatter<'_>,
    lights: impl Iterator<Item = Light>,
) -> fmt::Result {
    f.write_str("[")?;
    for (index, light) in lights.enumerate() {
        let comma = if index == 0 { "" } else { "," };
        write!(f, "{comma}{light}")?;
    }
    f.write_str("]")
}

/// The places of a cross in row-major order, as steps down and right from its centre.
const CROSS: [(isize, isize); 5] = [(-1, 0), (0, -1), (0, 0), (0, 1), (1, 0)];

/// The lights that one click flipped. It prints as the contest's reply, such as
/// `[reset(0,3),reset(0,4),reset(1,4)]`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Unchecked")
)]
pub struct Flips {
    row: u32,
    col: u32,
    /// A bit for each place of [`CROSS`] that is on the board.
    flipped: u8,
    /// Those of them that are now on.
    on: u8,
}

impl Flips {
    #[inline]
    pub(super) fn new(row: usize, col: usize, flipped: u8, on: u8) -> Self {
        Self {
            row: row as u32,
            col: col as u32,
            flipped,
            on,
        }
    }

    /// The row and column that were clicked.
    #[inline]
    pub fn clicked(self) -> (usize, usize) {
        (self.row as usize, self.col as usize)
    }

    /// How many of the flipped lights are now on: the reply's `set` messages.
    #[inline]
    pub fn turned_on(self) -> usize {
        self.on.count_ones() as usize
    }

    /// The flipped lights, in row-major order.
    #[inline]
    pub fn lights(self) -> impl Iterator<Item = Light> {
        let (row, col) = self.clicked();
        (0..CROSS.len())
            .filter(move |place| self.flipped >> place & 1 == 1)
            .map(move |place| Light {
                row: row.wrapping_add_signed(CROSS[place].0),
                col: col.wrapping_add_signed(CROSS[place].1),
                on: self.on >> place & 1 == 1,
            })
    }
}

impl fmt::Display for Flips {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(f, self.lights())
    }
}

impl fmt::Debug for Flips {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked {
    row: usize,
    col: usize,
    flipped: u8,
    on: u8,
}

#[cfg(feature = "serde")]
impl TryFrom<Unchecked> for Flips {
    type Error = &'static str;

    fn try_from(
        Unchecked {
            row,
            col,
            flipped,
            on,
        }: Unchecked,
    ) -> Result<Self, Self::Error> {
        // Whether there are lights to the right and below depends on the board; the rest is known.
        let known = u8::from(row > 0) | u8::from(col > 0) << 1 | 1 << 2;
        let unknown = 1 << 3 | 1 << 4;
        if row.max(col) < Size::MAX_SIDE && flipped & !unknown == known && on & !flipped == 0 {
            Ok(Self::new(row, col, flipped, on))
        } else {
            Err("no click flips these lights")
        }
    }
}

/// A click missed the board, and changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[error("the click is off the {size} board")]
pub struct OffBoard {
    size: Size,
}

impl OffBoard {
    #[inline]
    pub(super) fn new(size: Size) -> Self {
        Self { size }
    }
}
