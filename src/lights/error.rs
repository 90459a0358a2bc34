//! Why a size or a board was refused.

use super::Size;

/// A size or the text of a board was refused. The message names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", self.place())]
pub struct Error {
    line: Option<usize>,
    /// The rows are not the lines of the text, so `line` counts rows.
    counts_rows: bool,
    cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("a size is written like 5, or 4x7 for 4 rows of 7")]
    NotASize,
    #[error("a board needs at least one row and one column")]
    Empty,
    #[error(
        "a board may have at most {} lights, and {} on a side",
        Size::MAX_LIGHTS,
        Size::MAX_SIDE
    )]
    TooLarge,
    #[error("each cell between commas, semicolons or tabs must hold one 0 or 1")]
    BadCell,
    #[error("expected 0 (off) or 1 (on), found {found:?}")]
    NotALight { column: usize, found: char },
    #[error("this row has a length of {found}, but the first row has {expected}")]
    Ragged { expected: usize, found: usize },
    #[error("{0:?} may be a light that is on or one that is off; write 1 for on and 0 for off")]
    Symbols(char),
    #[error(
        "the groups on this line may be several rows or one; give each row a line of its own, or \
         take out the spaces"
    )]
    Groups,
    #[error("expected a whole array of rows, such as [\"011\",\"100\"] or [[0,1,1],[1,0,0]]")]
    NotRows,
}

impl Cause {
    pub(super) fn at_line(self, line: usize) -> Error {
        Error {
            line: Some(line),
            ..self.into()
        }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self {
            line: None,
            counts_rows: false,
            cause,
        }
    }
}

impl Error {
    pub(super) fn in_rows(self) -> Self {
        Self {
            counts_rows: true,
            ..self
        }
    }

    fn place(&self) -> String {
        match (self.line, &self.cause) {
            (None, _) => String::new(),
            (Some(row), _) if self.counts_rows => format!("row {row}: "),
            (Some(line), Cause::NotALight { column, .. }) => {
                format!("line {line}, column {column}: ")
            }
            (Some(line), _) => format!("line {line}: "),
        }
    }
}
