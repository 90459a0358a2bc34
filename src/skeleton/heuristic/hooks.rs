//! Hooks, and sets of them that fill one vector register.

use std::ops::{BitAnd, BitOr, Not};

use crate::skeleton::bits::span;
use crate::skeleton::placement::{Cell, Placement};

/// A [`window`] shows so many cells of a word on each side of its hook, and the corners near them.
const WINDOW_REACH: usize = 13;

/// The 32 positions of a line around `pos`. They wrap round, which only an estimate on the widest
/// boards can notice.
#[inline(always)]
pub(super) fn window(line: u64, pos: u8) -> u64 {
    let first = u32::from(pos).wrapping_sub(WINDOW_REACH as u32 + 1);
    u64::from(line.rotate_right(first) as u32)
}

/// One letter of one word, by which the word may hang on a letter of the board.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hook {
    pub(super) word: u16,
    /// The number of letters in front of this one.
    pub(super) before: u8,
    len: u8,
    /// The word's cells, in a [`window`] around this one.
    pub(super) cells: u32,
}

impl Hook {
    pub(crate) fn new(word: u16, before: usize, len: usize) -> Self {
        let [front, back] = [before, len - 1 - before].map(|cells| cells.min(WINDOW_REACH));
        Self {
            word,
            before: before as u8,
            len: len as u8,
            cells: span(WINDOW_REACH + 1 - front, front + 1 + back) as u32,
        }
    }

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
            bits: 0,
            first: 0,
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

/// Walks a set, and skips its empty parts without a branch for each.
pub(super) struct Slots {
    parts: [u64; 4],
    /// The parts that are still to come, as a set.
    occupied: u32,
    /// The rest of the current part, and its first slot.
    bits: u64,
    first: usize,
}

impl Iterator for Slots {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.bits == 0 {
            if self.occupied == 0 {
                return None;
            }
            let part = self.occupied.trailing_zeros() as usize % 4;
            self.occupied &= self.occupied - 1;
            (self.bits, self.first) = (self.parts[part], 64 * part);
        }
        let slot = self.first + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits.wrapping_sub(1);
        Some(slot % HookSet::CAPACITY)
    }
}
