//! Polynomials over GF(2).

use crate::lights::bits::{self, WORD};

/// Bit `i` is the coefficient of `x^i`. The last word is never zero.
#[derive(Clone, Default)]
pub(super) struct Polynomial(Vec<u64>);

impl Polynomial {
    pub(super) fn one() -> Self {
        Self(vec![1])
    }

    /// `None` for the zero polynomial.
    pub(super) fn degree(&self) -> Option<usize> {
        let top = self.0.last()?;
        Some((self.0.len() - 1) * WORD + top.ilog2() as usize)
    }

    pub(super) fn words(&self) -> usize {
        self.0.len()
    }

    /// The coefficients from the highest down.
    pub(super) fn coefficients(&self) -> impl Iterator<Item = bool> {
        let length = self.degree().map_or(0, |degree| degree + 1);
        (0..length).rev().map(|power| bits::get(&self.0, power))
    }

    /// Adds `other` times `x^power`.
    pub(super) fn add_shifted(&mut self, other: &Self, power: usize) {
        let (skipped, shift) = (power / WORD, power % WORD);
        self.0
            .resize(self.words().max(skipped + other.words() + 1), 0);
        for (word, other) in self.0[skipped..].iter_mut().zip(&other.0) {
            *word ^= other << shift;
        }
        if shift > 0 {
            for (word, other) in self.0[skipped + 1..].iter_mut().zip(&other.0) {
                *word ^= other >> (WORD - shift);
            }
        }
        while self.0.last() == Some(&0) {
            self.0.pop();
        }
    }
}
