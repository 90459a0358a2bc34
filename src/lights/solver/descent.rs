//! Local search, for a null space that is too large to weigh in full.
//!
//! A round draws a few quiet patterns and adds their best combination to the solution in hand.
//! When rounds stop paying, the descent starts again near the first solution. That one leaves as
//! many cells unclicked as there are patterns, which is a head start over a random solution.

use std::sync::Arc;

use super::Solution;
use super::classes::{self, ARRAY_PATTERNS};
use super::space::{Space, add_patterns};
use super::walsh::{self, Table};
use crate::lights::Board;
use crate::random::Rng;
use crate::search::{CurrentSlice, Pace, Step, steps_in};

/// With more, rounds get slower by more than they get better.
const PATTERNS_A_ROUND: usize = 16;
const _: () = assert!(PATTERNS_A_ROUND <= ARRAY_PATTERNS);

/// How often each pattern is drawn in vain, on average, before the descent counts as stuck.
const PATIENCE: usize = 2;

/// Enough that a restart seldom leads to the same local optimum.
const RESTART_PATTERNS: usize = 3;

/// Runs until the search ends.
pub(super) async fn descend(
    space: Arc<Space>,
    seed: u64,
    mut pace: Pace,
    slice: CurrentSlice<Solution>,
) -> Step {
    let mut rng = Rng::new(seed);
    let mut table = Table::new();
    let mut top = space.tops.particular.clone();
    let rounds_until_stuck = PATIENCE * space.tops.quiet.len() / PATTERNS_A_ROUND;
    loop {
        let (clicks, count) = space.visit(&top, &mut pace, &slice).await;
        let mut step = None;
        for _ in 0..rounds_until_stuck {
            let patterns = draw(&space, PATTERNS_A_ROUND, &mut rng);
            let better = improve(
                &clicks,
                space.balance(count),
                &patterns,
                &mut table,
                &mut pace,
            )
            .await;
            if let Some(combination) = better {
                step = Some((patterns, combination));
                break;
            }
        }
        let (patterns, combination) = step.unwrap_or_else(|| {
            top.clone_from(&space.tops.particular);
            (draw(&space, RESTART_PATTERNS, &mut rng), u64::MAX)
        });
        add_patterns(&mut top, &patterns, combination);
    }
}

/// The top rows of `count` different quiet patterns.
fn draw(space: &Space, count: usize, rng: &mut Rng) -> Vec<Vec<u64>> {
    let mut basis: Vec<_> = space.tops.quiet.iter().collect();
    rng.shuffle(&mut basis);
    basis.into_iter().take(count).cloned().collect()
}

/// The best combination of `patterns` to add to `clicks`, if any raises the balance.
async fn improve(
    clicks: &Board,
    mut balance: i32,
    patterns: &[Vec<u64>],
    table: &mut Table,
    pace: &mut Pace,
) -> Option<u64> {
    let classes = classes::tally(clicks, patterns, pace).await?;
    let mut best = None;
    for block in 0..walsh::blocks(patterns.len()) {
        if let Some((combination, higher)) = table.best(&classes, block, balance) {
            (best, balance) = (Some(combination), higher);
        }
        pace.spend(steps_in(walsh::work_a_block(&classes))).await;
    }
    best
}
