//! What a game can be asked, and the answers that are not lights.

use super::{Board, Flips, OffBoard};
use crate::Writer;

/// A message to a game, with the slot for its reply. Replies are bound in the order of the events.
#[derive(Debug)]
pub struct Event(pub(crate) Kind);

#[derive(Debug)]
pub(crate) enum Kind {
    Click(i32, i32, Writer<Result<Flips, OffBoard>>),
    Redraw(Writer<Board>),
    Undo(Writer<Option<Flips>>),
    Restart(Writer<Board>),
    Scramble(u64, Writer<Board>),
    Hint(Writer<Hint>),
    Progress(Writer<Progress>),
}

impl Event {
    /// Flips a light and its neighbours. A click off the board changes nothing and is no move.
    #[inline]
    pub fn click(row: i32, col: i32, out: Writer<Result<Flips, OffBoard>>) -> Self {
        Self(Kind::Click(row, col, out))
    }

    /// Asks for all the lights. See [`Redraw`](super::Redraw) for what it does to the game.
    pub fn redraw(out: Writer<Board>) -> Self {
        Self(Kind::Redraw(out))
    }

    /// Takes back the last click, or replies `None` if there is none. A game remembers 65,536.
    pub fn undo(out: Writer<Option<Flips>>) -> Self {
        Self(Kind::Undo(out))
    }

    /// Goes back to the start position, with no moves made.
    pub fn restart(out: Writer<Board>) -> Self {
        Self(Kind::Restart(out))
    }

    /// Starts a new game on the [`Board::random`] of this seed and of the same size.
    pub fn scramble(seed: u64, out: Writer<Board>) -> Self {
        Self(Kind::Scramble(seed, out))
    }

    /// Asks for a good click, without making it. Following the hints always solves the board, and
    /// in the fewest clicks if a brief search can find those. Later events wait for that search.
    pub fn hint(out: Writer<Hint>) -> Self {
        Self(Kind::Hint(out))
    }

    /// Asks how the game stands.
    pub fn progress(out: Writer<Progress>) -> Self {
        Self(Kind::Progress(out))
    }
}

/// The reply to [`Event::hint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Hint {
    /// A click that belongs to a solution.
    Click {
        /// The row to click.
        row: usize,
        /// The column to click.
        col: usize,
        /// The clicks in that solution, this one included.
        remaining: usize,
    },
    /// Every light is off.
    Solved,
    /// No clicks put out this board.
    Impossible,
}

/// The reply to [`Event::progress`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Progress {
    /// The clicks since the start, less those undone.
    pub moves: u64,
    /// The lights that are on. The game is won at 0.
    pub lit: usize,
}
