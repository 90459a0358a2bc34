//! Sorts the cells of a board by the quiet patterns that cover them.
//!
//! Cells that lie in the same patterns change together, whichever patterns are added to a solution.
//! Quiet patterns are periodic, so even a huge board tends to have few such classes.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::row_work;
use crate::lights::Board;
use crate::lights::bits::{self, WORD};
use crate::random::Rng;
use crate::search::{Pace, steps_in};

/// Up to this many patterns, an array of 4 MB has a place for every class.
pub(super) const ARRAY_PATTERNS: usize = 20;

/// Bounds the memory, and keeps one pass over the classes near a millisecond.
const MAX_CLASSES: usize = 1 << ARRAY_PATTERNS;

#[derive(Clone, Copy)]
pub(super) struct Class {
    /// Bit `i` is set if pattern `i` covers these cells.
    pub(super) patterns: u64,
    /// The cells that are not clicked, less those that are.
    pub(super) balance: i32,
}

/// The classes of unequal balance under at most 64 patterns, given by their top rows.
/// `None` if there are too many, which takes more than [`ARRAY_PATTERNS`] patterns.
pub(super) async fn tally(
    clicks: &Board,
    patterns: &[Vec<u64>],
    pace: &mut Pace,
) -> Option<Vec<Class>> {
    const WORK_A_LOOKUP: usize = 6;
    let (rows, cols) = clicks.size().into();
    let mut cover = Cover::top(patterns, cols);
    let class = |(patterns, balance)| (balance != 0).then_some(Class { patterns, balance });
    // On a small board, clearing and reading the array would cost more than hashing.
    if patterns.len() <= ARRAY_PATTERNS && 1 << patterns.len() <= WORK_A_LOOKUP * rows * cols {
        let mut balances = vec![0; 1 << patterns.len()];
        for row in 0..rows {
            cover.count_row(clicks.row(row), |patterns, vote| {
                balances[patterns as usize] += vote
            });
            pace.spend(steps_in(row_work(cols))).await;
        }
        pace.spend(steps_in(balances.len())).await;
        Some((0..).zip(balances).filter_map(class).collect())
    } else {
        let mut balances = HashMap::<u64, i32, BuildHasherDefault<Mixer>>::default();
        for row in 0..rows {
            cover.count_row(clicks.row(row), |patterns, vote| {
                *balances.entry(patterns).or_default() += vote
            });
            if balances.len() > MAX_CLASSES {
                return None;
            }
            pace.spend(steps_in(WORK_A_LOOKUP * cols)).await;
        }
        Some(balances.into_iter().filter_map(class).collect())
    }
}

/// Chases all the patterns at once. Each cell is a word with a bit for each pattern, and a row has
/// an empty cell at either end.
struct Cover {
    above: Vec<u64>,
    current: Vec<u64>,
}

impl Cover {
    fn top(patterns: &[Vec<u64>], cols: usize) -> Self {
        let mut current = vec![0; cols + 2];
        for (index, top) in patterns.iter().enumerate() {
            for (col, cell) in current[1..=cols].iter_mut().enumerate() {
                *cell |= u64::from(bits::get(top, col)) << index;
            }
        }
        Self {
            above: vec![0; cols + 2],
            current,
        }
    }

    /// Gives each cell's patterns and its share of the balance to `count`, then moves down a row.
    fn count_row(&mut self, clicks: &[u64], mut count: impl FnMut(u64, i32)) {
        let cells = &self.current[1..self.current.len() - 1];
        for (cells, word) in cells.chunks(WORD).zip(clicks) {
            for (bit, &patterns) in cells.iter().enumerate() {
                count(patterns, 1 - 2 * (word >> bit & 1) as i32);
            }
        }
        for (below, beside) in self.above[1..].iter_mut().zip(self.current.windows(3)) {
            *below ^= beside[0] ^ beside[1] ^ beside[2];
        }
        std::mem::swap(&mut self.above, &mut self.current);
    }
}

/// A quick hash. The keys follow from the board's size alone, so no input can choose them.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = Rng::new(self.0 ^ key).next_u64();
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
