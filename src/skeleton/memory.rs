//! How a search keeps within its budget's memory: by using fewer threads, and narrower beams.

use super::instance::Instance;
use super::{Problem, Size};
use crate::search::Budget;

/// The index of the words, with the lists that it is made from.
const BYTES_A_LETTER: usize = 200;
/// The complete search's placements, and what one thread remembers of their relations.
const PROOF_BYTES: usize = 20 << 20;
/// A thread whose beams would get less is not worth having.
const LEAST_BEAM_BYTES: usize = 4 << 20;
/// A layout in a beam, for each cell of the board's shorter side, on which the number of its
/// anchors depends.
const BYTES_A_CELL: usize = 100;

/// What a thread may need besides its beams. While making a puzzle, each has an index of its own.
fn fixed_bytes(letters: usize) -> usize {
    letters * BYTES_A_LETTER + PROOF_BYTES
}

/// The threads that `budget`'s memory has room for.
pub(super) fn affordable_threads(budget: &Budget, problem: &Problem) -> usize {
    let lengths = problem.words().iter().map(|word| word.len());
    let letters = lengths.filter(|&length| length <= Size::MAX_SIDE).sum();
    budget.memory / (fixed_bytes(letters) + LEAST_BEAM_BYTES)
}

/// `budget`, with no more threads than that.
pub(super) fn with_affordable_threads(budget: Budget, problem: &Problem) -> Budget {
    let affordable = affordable_threads(&budget, problem);
    let threads = budget.threads.unwrap_or(usize::MAX).min(affordable);
    budget.threads(threads)
}

/// The most layouts that a beam may hold, on a thread that has `bytes` in all.
pub(super) fn widest_beam(instance: &Instance, bytes: usize) -> usize {
    let side = instance.size.rows().min(instance.size.cols());
    bytes.saturating_sub(fixed_bytes(instance.letters())) / (side * BYTES_A_CELL)
}
