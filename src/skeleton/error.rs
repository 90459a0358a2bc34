//! What can be wrong with a problem, and with a layout.

use std::fmt;

use super::{Problem, Size};

/// Why a problem cannot be posed. A demand that cannot be met is no error: the search reports
/// it as impossible.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This is not a size, or a side is 0 or more than [`Size::MAX_SIDE`].
    #[error("`{0}` is not a board size: give N or ROWSxCOLS, each from 1 to {most}", most = Size::MAX_SIDE)]
    BadSize(String),
    /// This is not a direction.
    #[error("`{0}` is not a direction: give lr or tb")]
    BadDirection(String),
    /// The list has more than [`Problem::MAX_WORDS`] words.
    #[error("the list has more than {} words", Problem::MAX_WORDS)]
    TooManyWords,
    /// The word with this id has no letters.
    #[error("the word `{0}` has no letters")]
    EmptyWord(String),
    /// Two words have this id.
    #[error("two words have the id `{0}`")]
    RepeatedId(String),
    /// Two words have this spelling.
    #[error("two words are spelled {0}")]
    RepeatedSpelling(String),
    /// No word of the list has this id.
    #[error("`{0}` is not in the word list")]
    UnknownId(String),
    /// The word with this id is pinned to two places.
    #[error("`{0}` is pinned to two places")]
    PinnedTwice(String),
    /// The layout to start from breaks a rule.
    #[error("the layout to start from is illegal: {0}")]
    IllegalStart(Violation),
}

/// The first thing that the checker found wrong with a layout.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
