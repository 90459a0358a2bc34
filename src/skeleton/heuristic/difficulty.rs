//! Learning which words are hard to place, by squeaky-wheel optimisation.
//!
//! When every word must go on, a word that sweeps lay late or leave out gains a bonus for the next
//! sweep, and one that they lay early loses as much.

use crate::skeleton::placement::Placement;

/// The lateness of a word that is left out, where the first word has 0 and the last 1.
const LEFT_OUT: f32 = 1.2;
/// The corners that a bonus gains for each unit of lateness: at first, and in the long run.
const FIRST_RATE: f32 = 1.5;
const LAST_RATE: f32 = 0.5;
/// The rate comes this much nearer to the last with each sweep.
const SETTLING: f32 = 0.1;

pub(super) struct Difficulties {
    /// For each word, in corners.
    pub(super) bonuses: Vec<f32>,
    rate: f32,
}

impl Difficulties {
    pub(super) fn new(words: usize) -> Self {
        Self {
            bonuses: vec![0.0; words],
            rate: FIRST_RATE,
        }
    }

    /// `laid` has the words of a sweep in their order.
    pub(super) fn learn(&mut self, laid: &[Placement]) {
        let words = self.bonuses.len() as f32;
        let mut lateness = vec![LEFT_OUT; self.bonuses.len()];
        for (rank, placement) in laid.iter().enumerate() {
            lateness[usize::from(placement.word)] = rank as f32 / words;
        }
        let mean = lateness.iter().sum::<f32>() / words;
        for (bonus, lateness) in self.bonuses.iter_mut().zip(lateness) {
            *bonus += self.rate * (lateness - mean);
        }
        self.rate += SETTLING * (LAST_RATE - self.rate);
    }
}
