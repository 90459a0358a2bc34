//! Hashes of boards that add as the boards do.
//!
//! A key is a short vector of digits modulo the number of symbols. Each cell has one, and a
//! board's key is the sum of its cells' keys, each taken as often as the cell is hit. Equal boards
//! therefore have equal keys. The converse is only likely, so a proof may rest on keys that
//! differ, but never on keys that agree.

use super::puzzle::Tile;
use crate::random::Rng;

pub(super) type Key = u64;

/// The arithmetic of keys, on all digits at once.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    modulus: u64,
    /// Bits for each digit. The top one is clear between additions, except that binary digits add
    /// by exclusive or and need no such room.
    width: u32,
    /// A one in every digit.
    ones: Key,
    /// What to add to every digit so that one that has reached the modulus sets its top bit.
    bias: Key,
}

impl Keys {
    pub(super) fn new(modulus: u8) -> Self {
        let modulus = u64::from(modulus);
        let room = modulus.next_power_of_two();
        let width = if modulus == 2 { 1 } else { room.ilog2() + 1 };
        let ones: Key = (0..Key::BITS / width)
            .map(|digit| 1 << (digit * width))
            .sum();
        Self {
            modulus,
            width,
            ones,
            bias: ones * (room - modulus),
        }
    }

    pub(super) fn random(self, rng: &mut Rng) -> Key {
        (0..Key::BITS / self.width).fold(0, |key, _| {
            key << self.width | rng.below(self.modulus as usize) as Key
        })
    }

    #[inline]
    pub(super) fn add(self, left: Key, right: Key) -> Key {
        if self.modulus == 2 {
            return left ^ right;
        }
        let sum = left + right;
        let reached = ((sum + self.bias) >> (self.width - 1)) & self.ones;
        sum - reached * self.modulus
    }

    #[inline]
    pub(super) fn subtract(self, left: Key, right: Key) -> Key {
        if self.modulus == 2 {
            return left ^ right;
        }
        self.add(left, self.ones * self.modulus - right)
    }

    /// The key of a board on which each cell has the given number of hits.
    pub(super) fn of_board(self, cell_keys: &[Key], hits: &[u8]) -> Key {
        let cells = cell_keys.iter().zip(hits);
        cells
            .flat_map(|(&key, &hits)| std::iter::repeat_n(key, hits.into()))
            .fold(0, |sum, key| self.add(sum, key))
    }

    /// The key of a board that only `tile` has hit.
    pub(super) fn of_tile(self, cell_keys: &[Key], tile: &Tile, position: usize) -> Key {
        let cells = tile.cells.iter();
        cells.fold(0, |sum, cell| self.add(sum, cell_keys[position + cell]))
    }

    /// The lowest `digits` digits of `key` as one number, below `modulus.pow(digits)`.
    #[inline]
    pub(super) fn low_number(self, key: Key, digits: u32) -> usize {
        if self.modulus == 2 {
            return (key & ((1 << digits) - 1)) as usize;
        }
        let digit = |place| (key >> (place * self.width)) & ((1 << self.width) - 1);
        (0..digits).fold(0, |number, place| number * self.modulus + digit(place)) as usize
    }

    /// A key whose [`low_number`](Self::low_number) is `number`.
    pub(super) fn with_low_number(self, mut number: u64, digits: u32) -> Key {
        if self.modulus == 2 {
            return number;
        }
        (0..digits).fold(0, |key, _| {
            let digit = number % self.modulus;
            number /= self.modulus;
            key << self.width | digit
        })
    }
}

/// Spreads keys, whose bits are far from uniform, over `0..1 << bits`.
#[inline]
pub(super) fn scatter(key: Key, bits: u32) -> usize {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    (key.wrapping_mul(GOLDEN_RATIO) >> (Key::BITS - bits)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_add_digit_by_digit() {
        let mut rng = Rng::new(1);
        for modulus in 2..=9 {
            let keys = Keys::new(modulus);
            let digit = |key: Key, place| keys.low_number(key >> (place * keys.width), 1);
            for _ in 0..200 {
                let (left, right) = (keys.random(&mut rng), keys.random(&mut rng));
                let sum = keys.add(left, right);
                for place in 0..Key::BITS / keys.width {
                    let expected = (digit(left, place) + digit(right, place)) % modulus as usize;
                    assert_eq!(digit(sum, place), expected);
                }
                assert_eq!(keys.subtract(sum, right), left);
                let number = rng.below(usize::from(modulus).pow(4));
                let key = keys.with_low_number(number as u64, 4);
                assert_eq!(keys.low_number(key, 4), number);
            }
        }
    }
}
