//! Spreads one attempt's effort over assumptions about the first few tiles.
//!
//! Beliefs are much sharper once a few tiles are rightly placed, but a descent cannot refine them
//! for each of its partial solutions. So the effort is divided among the positions of the easiest
//! tile. Each position whose part would pay for refining is assumed in turn, and the same is done
//! again there; all other positions share one descent.

use super::belief::{Belief, Beliefs};
use super::descent::Descent;
use super::effort::{MAX_ASSUMPTIONS, Rung};
use super::floats::{exp2, log2};
use crate::random::Rng;
use crate::search::Pace;
use crate::shapeshifter::Solution;
use crate::shapeshifter::solver::Progress;

/// The rounds of propagation after an assumption.
const ROUNDS: usize = 5;
/// A position is assumed if its part of the effort would pay for this many rounds.
const ROUNDS_TO_ASSUME: f32 = 16.0;
/// Effort goes by chance raised to this power, because beliefs are too sure of themselves.
const HEDGE: f32 = 0.7;
/// If refining finds an assumption likelier or less likely than was foreseen, its effort is
/// multiplied by that ratio to this power.
const SURPRISE: f32 = 0.5;
/// The least and the most that this may do, in bits.
const SURPRISE_LIMITS: (f32, f32) = (-20.0, 1.0);
/// In the order of tiles, an unknown bit of position offsets this many cells of area.
const DOUBT_WEIGHT: f32 = 1.2;
/// Up to this much area is added at random, so that attempts fail in different ways.
const ORDER_NOISE: f32 = 3.5;
/// Floats do not sort, so the order goes by this many parts of a cell.
const ORDER_RESOLUTION: f32 = 256.0;

pub(super) struct Tree<'a> {
    pub(super) rung: &'a Rung,
    pub(super) rng: &'a mut Rng,
    pub(super) progress: &'a Progress,
}

impl Tree<'_> {
    /// Spends about `effort` nanoseconds on finding a solution with the assumptions of `beliefs`.
    pub(super) async fn explore(
        &mut self,
        beliefs: &mut Beliefs<'_>,
        effort: f32,
        pace: &mut Pace,
    ) -> Option<Solution> {
        self.put_in_order(beliefs);
        let may_assume = beliefs.assumed.len() < MAX_ASSUMPTIONS && beliefs.open.len() > 1;
        let least_part = self.rung.round_nanos as f32 * ROUNDS_TO_ASSUME;
        let (mut rest, mut assumed) = (effort, Vec::new());
        for (choice, part) in divide(effort, &beliefs.open[0]) {
            if !may_assume || part < least_part {
                break;
            }
            let mut next = beliefs.assuming(choice);
            next.refine(ROUNDS, pace).await;
            let foreseen = beliefs.evidence + log2(beliefs.open[0].chances[choice]);
            let surprise = SURPRISE * (next.evidence - foreseen);
            let factor = exp2(surprise.clamp(SURPRISE_LIMITS.0, SURPRISE_LIMITS.1));
            if let Some(solution) = Box::pin(self.explore(&mut next, part * factor, pace)).await {
                return Some(solution);
            }
            rest -= part;
            assumed.push(choice);
        }
        let width = self.rung.width(rest);
        self.progress.start_beam(width);
        Descent::new(beliefs, width, self.rung.max_rows)
            .run(&assumed, pace)
            .await
    }

    /// The tiles that are easiest to find come first: large ones, and those of which much is known.
    fn put_in_order(&mut self, beliefs: &mut Beliefs<'_>) {
        let tiles = &beliefs.model.puzzle.tiles;
        beliefs.open.sort_by_cached_key(|belief| {
            let size = tiles[belief.tile].area() as f32 + ORDER_NOISE * self.rng.unit();
            ((DOUBT_WEIGHT * belief.entropy - size) * ORDER_RESOLUTION) as i64
        });
    }
}

/// Each choice of position with its part of `effort`, the largest first.
fn divide(effort: f32, belief: &Belief) -> Vec<(usize, f32)> {
    let weights = belief
        .chances
        .iter()
        .map(|&chance| exp2(HEDGE * log2(chance)));
    let total: f32 = weights.clone().sum();
    let mut parts: Vec<_> = weights
        .map(|weight| effort * weight / total)
        .enumerate()
        .collect();
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    parts
}
