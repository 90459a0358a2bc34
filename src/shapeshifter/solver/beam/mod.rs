//! A beam search that is guided by probabilities.
//!
//! Tiles are placed one at a time, and of all partial solutions the beam keeps those whose boards
//! the remaining tiles are likeliest to clear. That chance is worked out exactly for small windows
//! of the board and pieced together ([`region`], [`outlook`]). The remaining tiles are not taken to
//! fall at random, but where [`belief`] propagation expects them. A run that fails is followed by
//! one with more effort: a wider beam, more rounds of propagation, and in time larger windows.

mod belief;
mod boards;
mod descent;
mod effort;
mod floats;
mod frontier;
mod judge;
mod outlook;
mod region;
mod shortlist;
#[cfg(test)]
mod tests;
mod vector;

use self::belief::Beliefs;
use self::descent::Descent;
use self::effort::{MIN_WIDTH, Rung};
use self::vector::Instructions;
use super::Progress;
use super::key::{Key, Keys};
use super::pace::Pace;
use super::puzzle::{Puzzle, Tile};
use crate::random::Rng;
use crate::shapeshifter::Solution;

/// The effort of the first run, in nanoseconds.
const FIRST_EFFORT: f32 = 1e5;
/// Each run gets this many times the effort of the one before.
const GROWTH: f32 = 2.0;
/// A window is used once a run's effort would pay for this many rounds of propagation with it.
const ROUNDS_TO_CLIMB: f32 = 6.0;
/// Beliefs change little after this many rounds.
const MAX_ROUNDS: usize = 20;
/// What a partial solution costs for each tile and cell.
const NANOS_PER_CELL: f32 = 1.2;
/// How much distinction a tile's place in the order loses for each unknown bit of its position.
const DOUBT_WEIGHT: f32 = 3.0;
/// Up to this much distinction is added at random, so that runs fail in different ways.
const ORDER_NOISE: f32 = 8.0;
/// Once this share of the tiles' area is placed, a solution stands out and the beam narrows.
const TAPER_AREA: f32 = 0.75;
const TAPER_FACTOR: f32 = 0.5;

/// One thread's series of runs.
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
        let arithmetic = Keys::new(puzzle.modulus);
        let cell_keys: Vec<Key> = puzzle
            .need
            .iter()
            .map(|_| arithmetic.random(&mut rng))
            .collect();
        let ladder = &self.ladders[number % 2];
        let mut effort = FIRST_EFFORT;
        loop {
            let rung = affordable(ladder, effort);
            let mut beliefs = Beliefs::new(puzzle, rung.window, self.instructions, pace).await;
            let mut rounds = 0;
            while affordable(ladder, effort).window == rung.window {
                while rounds < MAX_ROUNDS.min(effort as usize / rung.round_nanos) {
                    beliefs.refine(pace).await;
                    rounds += 1;
                }
                let size = (puzzle.tiles.len() * puzzle.need.len()) as f32;
                let width = ((effort / (size * NANOS_PER_CELL)) as usize)
                    .max(MIN_WIDTH)
                    .min(rung.max_width);
                progress.start_beam(width);
                let order = order(&beliefs, &mut rng);
                let descent = Descent {
                    beliefs: &beliefs,
                    widths: &widths(puzzle, &order, width),
                    order: &order,
                    cell_keys: &cell_keys,
                    max_rows: rung.max_rows,
                    instructions: self.instructions,
                };
                if let Some(solution) = descent.run(pace).await {
                    return solution;
                }
                effort *= GROWTH;
            }
        }
    }
}

fn affordable(ladder: &[Rung], effort: f32) -> &Rung {
    let is_affordable = |rung: &&Rung| rung.round_nanos as f32 * ROUNDS_TO_CLIMB <= effort;
    ladder.iter().rfind(is_affordable).unwrap_or(&ladder[0])
}

/// The tiles that are easiest to find come first.
fn order(beliefs: &Beliefs<'_>, rng: &mut Rng) -> Vec<usize> {
    let tiles = beliefs.puzzle.tiles.iter().zip(&beliefs.entropies);
    let ease: Vec<f32> = tiles
        .map(|(tile, entropy)| {
            tile.distinction as f32 - DOUBT_WEIGHT * entropy + ORDER_NOISE * rng.unit()
        })
        .collect();
    let mut order: Vec<usize> = (0..ease.len()).collect();
    order.sort_by(|&a, &b| ease[b].total_cmp(&ease[a]));
    order
}

fn widths(puzzle: &Puzzle, order: &[usize], widest: usize) -> Vec<usize> {
    let area: usize = puzzle.tiles.iter().map(Tile::area).sum();
    let (mut placed, mut width) = (0, widest as f32);
    let next_width = |&tile: &usize| {
        placed += puzzle.tiles[tile].area();
        if placed as f32 > area as f32 * TAPER_AREA {
            width *= TAPER_FACTOR;
        }
        (width as usize).max(MIN_WIDTH).min(widest)
    };
    order.iter().map(next_width).collect()
}
