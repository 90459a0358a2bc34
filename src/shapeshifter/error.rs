//! What can be wrong with a game, a move or an answer.

use std::fmt;

use super::level::LEVELS;
use super::{Board, Position};

/// Why a game, a move or an answer was refused. Rows and columns count from 0, in messages too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's sentence explains its fields")]
pub enum Error {
    /// The number of symbols is not 2 to 9.
    BadModulus { modulus: u8 },
    /// The goal is not below the modulus.
    BadGoal { goal: u8, modulus: u8 },
    /// A board or shape has no rows.
    NoRows,
    /// A row of a board or shape has no cells.
    EmptyRow { row: usize },
    /// A row has `found` cells, but the first has `expected`.
    RaggedRow {
        row: usize,
        found: usize,
        expected: usize,
    },
    /// The character `found` is not a digit below `base`.
    BadSymbol { at: Position, found: char, base: u8 },
    /// A shape placed `at` would pass the bottom edge.
    PastBottom { at: Position },
    /// A shape placed `at` would pass the right edge.
    PastRight { at: Position },
    /// An answer has `found` moves for a game of `expected` shapes.
    WrongMoveCount { found: usize, expected: usize },
    /// After the last move, the cell `at` does not show the goal.
    NotAtGoal { at: Position },
    /// The real game has no such level.
    BadLevel { level: u32 },
    /// The shape to apply is not among those left to play.
    NoSuchShape,
    /// There is no move to undo.
    NothingToUndo,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BadModulus { modulus } => {
                let (least, most) = Board::MODULI.into_inner();
                write!(f, "the modulus is {modulus}, but must be {least} to {most}")
            }
            Self::BadGoal { goal, modulus } => {
                write!(
                    f,
                    "the goal is {goal}, but must be below the modulus, {modulus}"
                )
            }
            Self::NoRows => write!(f, "there are no rows"),
            Self::EmptyRow { row } => write!(f, "row {row} is empty"),
            Self::RaggedRow {
                row,
                found,
                expected,
            } => {
                write!(
                    f,
                    "row {row} is {found} wide, but the first row is {expected} wide"
                )
            }
            Self::BadSymbol { at, found, base } => {
                let last = base.saturating_sub(1);
                write!(
                    f,
                    "{at} holds {found:?}, which is not a digit from 0 to {last}"
                )
            }
            Self::PastBottom { at } => write!(f, "at {at} the shape passes the bottom edge"),
            Self::PastRight { at } => write!(f, "at {at} the shape passes the right edge"),
            Self::WrongMoveCount { found, expected } => {
                write!(
                    f,
                    "the number of moves is {found}, but the number of shapes is {expected}"
                )
            }
            Self::NotAtGoal { at } => write!(f, "{at} does not end at the goal"),
            Self::BadLevel { level } => {
                let (first, last) = LEVELS.into_inner();
                write!(
                    f,
                    "there is no level {level}: the levels are {first} to {last}"
                )
            }
            Self::NoSuchShape => write!(f, "that shape is not among those left to play"),
            Self::NothingToUndo => write!(f, "there is no move to undo"),
        }
    }
}

impl std::error::Error for Error {}
