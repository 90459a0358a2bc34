//! What can be wrong with a game, a move or an answer.

use super::Position;
use super::limits::{LEVELS, MODULI};

/// Why a game, a move or an answer was refused. Rows and columns count from 0, in messages too.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's sentence explains its fields")]
pub enum Error {
    /// The number of symbols is not 2 to 9.
    #[error("the modulus is {modulus}, but must be {} to {}", MODULI.start(), MODULI.end())]
    BadModulus { modulus: u8 },
    /// The goal is not below the modulus.
    #[error("the goal is {goal}, but must be below the modulus, {modulus}")]
    BadGoal { goal: u8, modulus: u8 },
    /// A board or shape has no rows.
    #[error("there are no rows")]
    NoRows,
    /// A row of a board or shape has no cells.
    #[error("row {row} is empty")]
    EmptyRow { row: usize },
    /// A row has `found` cells, but the first has `expected`.
    #[error("row {row} is {found} wide, but the first row is {expected} wide")]
    RaggedRow {
        row: usize,
        found: usize,
        expected: usize,
    },
    /// The character `found` is not a digit below `base`.
    #[error("{at} holds {found:?}, which is not a digit from 0 to {}", .base.saturating_sub(1))]
    BadSymbol { at: Position, found: char, base: u8 },
    /// A shape placed `at` would pass the bottom edge.
    #[error("at {at} the shape passes the bottom edge")]
    PastBottom { at: Position },
    /// A shape placed `at` would pass the right edge.
    #[error("at {at} the shape passes the right edge")]
    PastRight { at: Position },
    /// An answer has `found` moves for a game of `expected` shapes.
    #[error("the number of moves is {found}, but the number of shapes is {expected}")]
    WrongMoveCount { found: usize, expected: usize },
    /// After the last move, the cell `at` does not show the goal.
    #[error("{at} does not end at the goal")]
    NotAtGoal { at: Position },
    /// The real game has no such level.
    #[error("there is no level {level}: the levels are {} to {}", LEVELS.start(), LEVELS.end())]
    BadLevel { level: u32 },
    /// The shape to apply is not among those left to play.
    #[error("that shape is not among those left to play")]
    NoSuchShape,
    /// There is no move to undo.
    #[error("there is no move to undo")]
    NothingToUndo,
}
