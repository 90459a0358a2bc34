//! Why a file holds no game.

use std::fmt;

/// A cause may quote the file, which may be huge.
const LONGEST_CAUSE: usize = 200;

/// Why a file holds no game, and on which line. Its message is safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        self.on_line(
            1 + text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count(),
        )
    }

    /// The line of the fault, from 1. Something that is missing altogether has none.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
