//! The ranges that games keep to.

use std::ops::RangeInclusive;

/// One symbol would be no puzzle, and a symbol is written as one digit.
pub(super) const MODULI: RangeInclusive<u8> = 2..=9;

/// The levels of the real game.
pub(super) const LEVELS: RangeInclusive<u32> = 1..=100;
