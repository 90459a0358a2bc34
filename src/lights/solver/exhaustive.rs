//! Weighs every solution, which proves the best one the shortest.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Solution;
use super::classes::Class;
use super::space::{Space, add_patterns};
use super::walsh::{self, Table};
use crate::search::{CurrentSlice, Pace, steps_in};

/// Enough that threads seldom meet at the counter, and few enough that they finish together.
const BLOCKS_A_CLAIM: u64 = 64;

/// The blocks of the null space, shared out among any number of tasks.
pub(super) struct Exhaustive {
    space: Arc<Space>,
    /// Of the particular solution, under all the quiet patterns.
    classes: Vec<Class>,
    blocks: u64,
    claimed: AtomicU64,
}

impl Exhaustive {
    pub(super) fn new(space: Arc<Space>, classes: Vec<Class>) -> Self {
        let blocks = walsh::blocks(space.tops.quiet.len());
        Self {
            space,
            classes,
            blocks,
            claimed: AtomicU64::new(0),
        }
    }

    /// How many tasks could have work at the same time.
    pub(super) fn claims(&self) -> usize {
        self.blocks.div_ceil(BLOCKS_A_CLAIM) as usize
    }

    /// Weighs blocks until none is left to claim.
    pub(super) async fn work(&self, pace: &mut Pace, slice: &CurrentSlice<Solution>) {
        let mut table = Table::new();
        while let Some(claim) = self.claim() {
            for block in claim {
                if let Some((combination, _)) =
                    table.best(&self.classes, block, self.space.best_balance())
                {
                    let mut top = self.space.tops.particular.clone();
                    add_patterns(&mut top, &self.space.tops.quiet, combination);
                    self.space.visit(&top, pace, slice).await;
                }
                pace.spend(steps_in(walsh::work_a_block(&self.classes)))
                    .await;
            }
        }
    }

    fn claim(&self) -> Option<Range<u64>> {
        let start = self.claimed.fetch_add(BLOCKS_A_CLAIM, Ordering::Relaxed);
        (start < self.blocks).then(|| start..self.blocks.min(start + BLOCKS_A_CLAIM))
    }
}
