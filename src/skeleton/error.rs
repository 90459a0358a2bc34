//! What can be wrong with a problem, and with a layout.

use std::fmt;

use super::{Problem, Size};

/// Why a problem cannot be posed. A demand that cannot be met is no error: the search reports
/// it as impossible.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// This is not a size, or a side is 0 or more than [`Size::MAX_SIDE`].
    BadSize(String),
    /// This is not a direction.
    BadDirection(String),
    /// The list has more than [`Problem::MAX_WORDS`] words.
    TooManyWords,
    /// The word with this id has no letters.
    EmptyWord(String),
    /// Two words have this id.
    RepeatedId(String),
    /// Two words have this spelling.
    RepeatedSpelling(String),
    /// No word of the list has this id.
    UnknownId(String),
    /// The word with this id is pinned to two places.
    PinnedTwice(String),
    /// The layout to start from breaks a rule.
    IllegalStart(Violation),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadSize(text) => write!(
                f,
                "`{text}` is not a board size: give N or ROWSxCOLS, each from 1 to {}",
                Size::MAX_SIDE
            ),
            Self::BadDirection(text) => write!(f, "`{text}` is not a direction: give lr or tb"),
            Self::TooManyWords => write!(f, "the list has more than {} words", Problem::MAX_WORDS),
            Self::EmptyWord(id) => write!(f, "the word `{id}` has no letters"),
            Self::RepeatedId(id) => write!(f, "two words have the id `{id}`"),
            Self::RepeatedSpelling(spelling) => write!(f, "two words are spelled {spelling}"),
            Self::UnknownId(id) => write!(f, "`{id}` is not in the word list"),
            Self::PinnedTwice(id) => write!(f, "`{id}` is pinned to two places"),
            Self::IllegalStart(violation) => {
                write!(f, "the layout to start from is illegal: {violation}")
            }
        }
    }
}

impl std::error::Error for Error {}

/// The first thing that the checker found wrong with a layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    rule: Rule,
    cell: Option<(usize, usize)>,
    detail: String,
}

impl Violation {
    pub(super) fn new(rule: Rule, cell: Option<(usize, usize)>, detail: String) -> Self {
        Self { rule, cell, detail }
    }

    /// The rule that is broken.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The `(row, col)` where it is broken. A missing word has none.
    pub fn cell(&self) -> Option<(usize, usize)> {
        self.cell
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(number) = self.rule.number() {
            write!(f, "rule {number} is broken ")?;
        }
        if let Some((row, col)) = self.cell {
            write!(f, "at ({row},{col}): ")?;
        }
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Violation {}

/// What a layout must keep to: the contest's five rules, and the terms of its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Rule 1: a word reads left to right or top to bottom, on the board, one letter a cell.
    Reads,
    /// Rule 2: a word is used at most once.
    UsedOnce,
    /// Rule 3: the words form one connected group.
    Connected,
    /// Rule 4: two words on one row or column have a blank between them.
    BlankBetween,
    /// Rule 5: two letters are adjacent only as neighbours within a placed word.
    NoStrayPair,
    /// Every placed word is in the problem's list.
    Listed,
    /// Every required word is placed, and every pinned word is at its pin.
    Demanded,
}

impl Rule {
    /// The contest's number for the rule, if it is one of the five.
    pub fn number(self) -> Option<u8> {
        match self {
            Self::Reads => Some(1),
            Self::UsedOnce => Some(2),
            Self::Connected => Some(3),
            Self::BlankBetween => Some(4),
            Self::NoStrayPair => Some(5),
            Self::Listed | Self::Demanded => None,
        }
    }
}
