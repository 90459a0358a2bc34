//! Probabilistic concurrency testing: each goal gets a random rank, the highest that can run always
//! does, and at `depth - 1` random choices the one that would run drops below all others.

use std::collections::HashMap;

use crate::random::Rng;

/// A seed holds all that a schedule depends on. From the top: random bits, the depth, and the
/// number of choices that a run is expected to have.
const DEPTH_BITS: u32 = 4;
const CHOICE_BITS: u32 = 20;

pub(super) const MOST_DEPTH: usize = (1 << DEPTH_BITS) - 1;
const MOST_CHOICES: u64 = (1 << CHOICE_BITS) - 1;

/// The goal that would run also drops this often, or one that spins would starve what it waits for.
const FAIRNESS: u64 = 1000;

/// A goal, by the index of its node and its slot there.
type Candidate = (usize, u32);

pub(super) struct Schedule {
    pub rng: Rng,
    /// How often there was more than one goal to choose from.
    pub choices: u64,
    change_points: Vec<u64>,
    /// Fresh ranks are positive, and each drop goes further below zero.
    pub ranks: HashMap<Candidate, i64>,
}

impl Schedule {
    pub fn seed(rng: &mut Rng, depth: usize, choices: u64) -> u64 {
        let random = rng.next_u64() >> 32;
        (random << DEPTH_BITS | depth as u64) << CHOICE_BITS | choices.min(MOST_CHOICES)
    }

    pub fn new(seed: u64) -> Self {
        let depth = (seed >> CHOICE_BITS) as usize & MOST_DEPTH;
        let expected = seed & MOST_CHOICES;
        let mut rng = Rng::new(seed);
        let change_points = (1..depth).map(|_| 1 + rng.below(expected as usize) as u64);
        Self {
            change_points: change_points.collect(),
            rng,
            choices: 0,
            ranks: HashMap::new(),
        }
    }

    /// The index of the candidate that runs next. There must be one.
    pub fn choose(&mut self, candidates: &[Candidate]) -> usize {
        if candidates.len() == 1 {
            return 0;
        }
        self.choices += 1;
        let highest = self.highest(candidates);
        if !self.change_points.contains(&self.choices) && !self.choices.is_multiple_of(FAIRNESS) {
            return highest;
        }
        let lowest = -(self.choices as i64);
        self.ranks.insert(candidates[highest], lowest);
        self.highest(candidates)
    }

    fn highest(&mut self, candidates: &[Candidate]) -> usize {
        let Self { ranks, rng, .. } = self;
        let mut draw = || (rng.next_u64() >> 1) as i64;
        let mut rank = |goal| *ranks.entry(goal).or_insert_with(&mut draw);
        let highest = (0..candidates.len()).max_by_key(|index| rank(candidates[*index]));
        highest.expect("there is a candidate")
    }
}
