//! Why a file holds no game.

use std::fmt;

use super::MAX_SHAPES;
use crate::shapeshifter::{self, Position};
use crate::text::line_at;

/// A cause may quote the file, which may be huge.
const LONGEST_CAUSE: usize = 200;

/// Why a file holds no game, and on which line. Its message is safe to print on a terminal,
/// and counts rows and columns from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct Error {
    line: Option<usize>,
    cause: String,
}

impl Error {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        let cause = cause.to_string();
        let mut shown = cause.chars().map(|c| {
            if c.is_control() {
                char::REPLACEMENT_CHARACTER
            } else {
                c
            }
        });
        let mut cause: String = shown.by_ref().take(LONGEST_CAUSE).collect();
        if shown.next().is_some() {
            cause.push_str("...");
        }
        Self { line: None, cause }
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self {
            line: Some(line),
            ..self
        }
    }

    /// Places the error on the line that holds the byte `offset` of `text`.
    pub(super) fn at(self, text: &str, offset: usize) -> Self {
        self.on_line(line_at(text, offset))
    }

    /// A fault in the rows of `part`, which is a board or a shape.
    pub(super) fn in_rows(part: impl fmt::Display, mut error: shapeshifter::Error) -> Self {
        use shapeshifter::Error::{BadSymbol, EmptyRow, RaggedRow};
        match &mut error {
            BadSymbol { at, .. } => *at = from_1(*at),
            EmptyRow { row } | RaggedRow { row, .. } => *row += 1,
            _ => {}
        }
        Self::new(format_args!("in {part}, {error}"))
    }

    pub(super) fn two_games() -> Self {
        Self::new("a second game begins here, but a text may hold only one; remove the other")
    }

    pub(super) fn too_many_shapes() -> Self {
        Self::new(format_args!("there are more than {MAX_SHAPES} shapes"))
    }

    /// The line of the fault, from 1. Something that is missing altogether has none.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

/// A cell as people count it.
pub(super) fn from_1(at: Position) -> Position {
    Position::new(at.row.saturating_add(1), at.col.saturating_add(1))
}
