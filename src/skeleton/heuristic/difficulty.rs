//! Learning which words are hard to place, by squeaky-wheel optimisation.

use super::model::Draft;
use crate::skeleton::instance::{Entry, Instance};
use crate::skeleton::placement::Placement;

/// The bonus that a required word starts with, and gains whenever a run leaves it out.
const URGENCY: f32 = 3.0;
/// The part of its bonus that a word keeps from one such run to the next.
const URGENCY_KEPT: f32 = 0.95;

/// The lateness of a word that is left out, where the first word has 0 and the last 1.
const LEFT_OUT: f32 = 1.2;
/// The corners that a bonus gains for each unit of lateness: at first, and in the long run.
const FIRST_RATE: f32 = 1.5;
const LAST_RATE: f32 = 0.5;
/// The rate comes this much nearer to the last with each sweep.
const SETTLING: f32 = 0.1;

/// When every word must go on, a word that runs lay late or leave out gains a bonus for the next
/// run, and one that they lay early loses as much.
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

/// A bonus for the required words, which grows for those that runs fail to place.
pub(super) struct Urgencies {
    pub(super) bonuses: Vec<f32>,
}

impl Urgencies {
    pub(super) fn new(instance: &Instance) -> Self {
        let urgency = |entry: &Entry| if entry.required { URGENCY } else { 0.0 };
        let bonuses = instance.entries.iter().map(urgency).collect();
        Self { bonuses }
    }

    pub(super) fn learn(&mut self, instance: &Instance, found: &Draft) {
        if instance.demands.are_met_by(found.worth) {
            return;
        }
        let mut gains = Self::new(instance).bonuses;
        for placement in &found.placements {
            gains[usize::from(placement.word)] = 0.0;
        }
        for (bonus, gain) in self.bonuses.iter_mut().zip(gains) {
            *bonus = *bonus * URGENCY_KEPT + gain;
        }
    }
}
