//! Hooks, and sets of them that fill one vector register.

use std::ops::{BitAnd, BitOr, Not};

use crate::skeleton::placement::{Cell, Placement};

/// One letter of one word, by which the word may hang on a letter of the board.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hook {
    pub(super) word: u16,
    /// The number of letters in front of this one.
    pub(super) before: u8,
    pub(super) len: u8,
}

impl Hook {
    /// The word, hanging on the letter in `cell`.
    #[inline]
    pub(super) fn on(self, cell: Cell) -> Placement {
        let start = Cell {
            pos: cell.pos - self.before,
            ..cell
        };
        Placement {
            word: self.word,
            start,
            len: self.len,
        }
    }
}

/// A set of the hooks of one page of the lexicon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct HookSet([u64; 4]);

impl HookSet {
    pub(super) const CAPACITY: usize = 256;
    pub(super) const EMPTY: Self = Self([0; 4]);

    /// Adds or removes the hook `slot % CAPACITY`.
    #[inline]
    pub(super) fn toggle(&mut self, slot: usize) {
        self.0[slot / 64 % 4] ^= 1 << (slot % 64);
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    /// The sizes of four sets, 16 bits each, for the price of one sum across a register.
    #[inline(always)]
    pub(super) fn sizes(sets: [Self; 4]) -> u64 {
        let mut sizes = 0;
        for part in 0..4 {
            let count = |set: usize| u64::from(sets[set].0[part].count_ones()) << (16 * set);
            sizes += count(0) | count(1) | count(2) | count(3);
        }
        sizes
    }

    /// The slots in the set, in rising order.
    #[inline]
    pub(super) fn slots(self) -> Slots {
        let occupied = |part: usize| u32::from(self.0[part] != 0) << part;
        Slots {
            parts: self.0,
            occupied: occupied(0) | occupied(1) | occupied(2) | occupied(3),
        }
    }
}

impl BitAnd for HookSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|part| self.0[part] & other.0[part]))
    }
}

impl BitOr for HookSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|part| self.0[part] | other.0[part]))
    }
}

impl Not for HookSet {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(std::array::from_fn(|part| !self.0[part]))
    }
}

/// Walks a set in one loop, where four nested ones would each mispredict their end.
pub(super) struct Slots {
    parts: [u64; 4],
    occupied: u32,
}

impl Iterator for Slots {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.occupied == 0 {
            return None;
        }
        let part = self.occupied.trailing_zeros() as usize % 4;
        let bits = self.parts[part];
        let rest = bits & bits.wrapping_sub(1);
        self.parts[part] = rest;
        self.occupied ^= u32::from(rest == 0) << part;
        Some(part * 64 + bits.trailing_zeros() as usize % 64)
    }
}
