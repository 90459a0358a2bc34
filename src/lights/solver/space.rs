//! The solutions of one board, as the search tasks share them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::top_row::{self, TopRows};
use super::{Solution, chase};
use crate::lights::{Board, bits};
use crate::search::{CurrentSlice, Pace};

pub(super) struct Space {
    /// Never wider than tall, since the algebra is quadratic in the width.
    pub(super) lights: Board,
    /// Whether the caller's board is the transpose of `lights`.
    transposed: bool,
    pub(super) tops: TopRows,
    /// The count of the best solution that has been offered to the pool.
    fewest: AtomicUsize,
}

impl Space {
    /// `None` if the board has no solution.
    pub(super) async fn of(board: Board, pace: &mut Pace) -> Option<Self> {
        let transposed = board.size().cols() > board.size().rows();
        let lights = if transposed {
            chase::transposed(&board, pace).await
        } else {
            board
        };
        let tops = top_row::solve(&lights, pace).await?;
        Some(Self {
            lights,
            transposed,
            tops,
            fewest: AtomicUsize::new(usize::MAX),
        })
    }

    /// The cells not clicked less the cells clicked, in a solution of `count` clicks.
    pub(super) fn balance(&self, count: usize) -> i32 {
        self.lights.size().area() as i32 - 2 * count as i32
    }

    /// Of the best solution so far, which must exist.
    pub(super) fn best_balance(&self) -> i32 {
        self.balance(self.fewest.load(Relaxed))
    }

    /// Chases `top` and offers the solution if it is the best so far.
    /// Returns its clicks, oriented like `lights`, and their number.
    pub(super) async fn visit(
        &self,
        top: &[u64],
        pace: &mut Pace,
        slice: &CurrentSlice<Solution>,
    ) -> (Arc<Board>, usize) {
        let (clicks, count) = chase::clicks(&self.lights, top, pace).await;
        let clicks = Arc::new(clicks);
        if count < self.fewest.load(Relaxed) {
            let clicks = if self.transposed {
                Arc::new(chase::transposed(&clicks, pace).await)
            } else {
                Arc::clone(&clicks)
            };
            slice.offer(Solution { clicks, count });
            self.fewest.fetch_min(count, Relaxed);
        }
        (clicks, count)
    }
}

/// Adds to `top` the patterns that have a bit in `combination`.
pub(super) fn add_patterns(top: &mut [u64], patterns: &[Vec<u64>], combination: u64) {
    for (index, pattern) in patterns.iter().enumerate() {
        if combination >> index & 1 == 1 {
            bits::xor(top, pattern);
        }
    }
}
