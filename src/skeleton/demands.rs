//! The caller's demands and the objective, in the form that every search uses.

use std::iter::Sum;
use std::ops::Add;

use super::placement::Placement;

/// What a required word is worth besides its points: more than any list has in all.
const REQUIRED_BONUS: u64 = 1 << 45;

/// The objective: more required words first, then more points. It is one number that adds up, so
/// a layout that lacks a required word falls short of every other, and bounds need no second case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Worth(pub(super) u64);

impl Worth {
    #[inline]
    pub(super) fn of_word(points: u32, is_required: bool) -> Self {
        Self(u64::from(points) + u64::from(is_required) * REQUIRED_BONUS)
    }

    pub(super) fn points(self) -> u64 {
        self.0 % REQUIRED_BONUS
    }

    pub(super) fn required_words(self) -> usize {
        (self.0 / REQUIRED_BONUS) as usize
    }
}

impl Add for Worth {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sum for Worth {
    fn sum<I: Iterator<Item = Self>>(worths: I) -> Self {
        worths.fold(Self::default(), Add::add)
    }
}

/// What every solution holds.
#[derive(Debug, Default)]
pub(super) struct Demands {
    /// Pinned words are required too.
    pub(super) required_words: usize,
    /// Each lies on the board. They need not touch one another.
    pub(super) pins: Vec<Placement>,
}

impl Demands {
    /// The worth of a solution with so many `points`.
    #[inline]
    pub(super) fn floor(&self, points: u64) -> Worth {
        Worth(self.required_words as u64 * REQUIRED_BONUS + points)
    }

    /// For a layout that uses no pinned word elsewhere.
    pub(super) fn are_met_by(&self, worth: Worth) -> bool {
        worth >= self.floor(0)
    }

    pub(super) fn has_every_pin(&self, layout: &[Placement]) -> bool {
        self.pins.iter().all(|pin| layout.contains(pin))
    }

    /// Whether a layout may be moved about the board.
    pub(super) fn let_layouts_slide(&self) -> bool {
        self.pins.is_empty()
    }
}
