//! Why a size or a board was refused.

use std::fmt;

use super::Size;

/// A size or the text of a board was refused. The message names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    line: Option<usize>,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    NotASize,
    Empty,
    TooLarge,
    BadCell,
    NotALight { column: usize, found: char },
    Ragged { expected: usize, found: usize },
}

impl Cause {
    pub(super) fn at_line(self, line: usize) -> Error {
        Error {
            line: Some(line),
            cause: self,
        }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { line: None, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, &self.cause) {
            (Some(line), Cause::NotALight { column, .. }) => {
                write!(f, "line {line}, column {column}: ")?
            }
            (Some(line), _) => write!(f, "line {line}: ")?,
            (None, _) => {}
        }
        match self.cause {
            Cause::NotASize => f.write_str("a size is written like 5, or 4x7 for 4 rows of 7"),
            Cause::Empty => f.write_str("a board needs at least one row and one column"),
            Cause::TooLarge => write!(
                f,
                "a board may have at most {} lights, and {} on a side",
                Size::MAX_LIGHTS,
                Size::MAX_SIDE
            ),
            Cause::NotALight { found, .. } => {
                write!(f, "expected 0 (off) or 1 (on), found {found:?}")
            }
            Cause::BadCell => {
                f.write_str("each cell between commas, semicolons or tabs must hold one 0 or 1")
            }
            Cause::Ragged { expected, found } => {
                write!(
                    f,
                    "this row has a length of {found}, but the first row has {expected}"
                )
            }
        }
    }
}

impl std::error::Error for Error {}
