//! Errors, with their line and column.

/// Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) line: usize,
    pub(super) column: usize,
}

/// Text that is not a term, or a term that is not what was expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", .at.map(|at| format!("line {}, column {}: ", at.line, at.column)).unwrap_or_default())]
pub struct Error {
    at: Option<Position>,
    cause: String,
    incomplete: bool,
}

impl Error {
    pub(super) fn new(at: impl Into<Option<Position>>, cause: impl Into<String>) -> Self {
        Self {
            at: at.into(),
            cause: cause.into(),
            incomplete: false,
        }
    }

    pub(super) fn incomplete(at: Position, cause: impl Into<String>) -> Self {
        Self {
            incomplete: true,
            ..Self::new(at, cause)
        }
    }

    /// The line, from 1. A term that was built rather than read has none.
    pub fn line(&self) -> Option<usize> {
        self.at.map(|at| at.line)
    }

    /// The column, from 1, in characters.
    pub fn column(&self) -> Option<usize> {
        self.at.map(|at| at.column)
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Whether the text ended too soon, so that more of it might make a term.
    pub fn is_incomplete(&self) -> bool {
        self.incomplete
    }
}
