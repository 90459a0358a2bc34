//! A beam search that is guided by probabilities.
//!
//! Tiles are placed one at a time, and of all partial solutions the beam keeps those whose boards
//! the remaining tiles are likeliest to clear. That chance is worked out exactly for small windows
//! of the board and pieced together ([`region`], [`outlook`]). The remaining tiles are not taken to
//! fall at random, but where [`belief`] propagation expects them. An attempt that fails is
//! followed by one with another order of tiles and more effort: a wider beam ([`descent`]), more
//! rounds of propagation, larger windows, and in time assumptions ([`tree`]).

mod belief;
mod boards;
mod descent;
mod effort;
mod floats;
mod footprint;
mod frontier;
mod judge;
mod lanes;
mod model;
mod outlook;
mod pass;
mod region;
mod shortlist;
#[cfg(test)]
mod tests;
mod tree;

use self::belief::Beliefs;
use self::effort::Rung;
use self::model::Model;
use self::tree::Tree;
use super::Progress;
use super::puzzle::Puzzle;
use crate::random::Rng;
use crate::search::Pace;
use crate::shapeshifter::Solution;
use crate::vector::Instructions;

/// The effort of the first attempt, in nanoseconds.
const FIRST_EFFORT: f32 = 1e5;
/// Each attempt gets this many times the effort of the one before.
const GROWTH: f32 = 1.5;
/// About a day. An impossible game may fail attempts quickly, and for ever.
const MAX_EFFORT: f32 = 1e14;
/// A window is used once an attempt's effort would pay for this many rounds of propagation with it.
const ROUNDS_TO_CLIMB: f32 = 3.0;
/// Beliefs change little after this many rounds.
const MAX_ROUNDS: usize = 20;

/// One thread's series of attempts.
#[derive(Clone)]
pub(super) struct Beam {
    /// With oblong windows lying, and upright.
    ladders: [Vec<Rung>; 2],
    instructions: Instructions,
}

impl Beam {
    /// `None` if the puzzle is too large for a beam, or for one in `memory` bytes.
    pub(super) fn new(puzzle: &Puzzle, memory: usize) -> Option<Self> {
        let ladders = [false, true].map(|upright| effort::ladder(puzzle, memory, upright));
        ladders
            .iter()
            .all(|ladder| !ladder.is_empty())
            .then(|| Self {
                ladders,
                instructions: Instructions::fastest(),
            })
    }

    /// Searches until it finds a solution. Beams with neighbouring numbers use different windows.
    pub(super) async fn search(
        &self,
        puzzle: &Puzzle,
        number: usize,
        seed: u64,
        progress: &Progress,
        pace: &mut Pace,
    ) -> Solution {
        let mut rng = Rng::new(seed);
        let ladder = &self.ladders[number % 2];
        let mut effort = FIRST_EFFORT;
        loop {
            let rung = affordable(ladder, effort);
            let model = Model::new(puzzle, rung.window, self.instructions, pace).await;
            let mut beliefs = Beliefs::new(&model, pace).await;
            let mut tree = Tree {
                rung,
                rng: &mut rng,
                progress,
            };
            let mut rounds = 0;
            while affordable(ladder, effort).window == rung.window {
                let more_rounds = MAX_ROUNDS.min(effort as usize / rung.round_nanos) - rounds;
                beliefs.refine(more_rounds, pace).await;
                rounds += more_rounds;
                if let Some(solution) = tree.explore(&mut beliefs, effort, pace).await {
                    return solution;
                }
                effort = MAX_EFFORT.min(effort * GROWTH);
            }
        }
    }
}

fn affordable(ladder: &[Rung], effort: f32) -> &Rung {
    let is_affordable = |rung: &&Rung| rung.round_nanos as f32 * ROUNDS_TO_CLIMB <= effort;
    ladder.iter().rfind(is_affordable).unwrap_or(&ladder[0])
}
