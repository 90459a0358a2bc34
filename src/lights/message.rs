//! Events and replies as plain data, to be carried as terms or as JSON.

use std::fmt;

use futures::future::BoxFuture;
use futures::{FutureExt, TryFutureExt};

use super::flips::write_list;
use super::{Board, Event, Flips, Hint, OffBoard, Progress};
use crate::term::{self, Kind, Term};
use crate::{Sender, Writer};

/// An [`Event`] without its reply slot. It prints as a term whose variable is `O`.
///
/// With the `serde` feature it is written like `"undo"`, `{"click":[0,4]}` or `{"scramble":7}`.
/// The numbers may also be named: `{"click":{"row":0,"col":4}}` and `{"scramble":{"seed":7}}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each stands for the event of its name")]
pub enum Request {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "named::cell"))]
    Click(i32, i32),
    Redraw,
    Undo,
    Restart,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "named::seed"))]
    Scramble(u64),
    Hint,
    Progress,
}

/// The reply to any [`Request`]. It prints as a term.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// What a click or an undo changed.
    Flips(Flips),
    /// The click missed the board.
    OffBoard(OffBoard),
    /// There was no click to take back.
    NothingToUndo,
    /// All the lights, after a redraw, a restart or a scramble.
    Board(Board),
    /// A good click.
    Hint(Hint),
    /// How the game stands.
    Progress(Progress),
}

/// Resolves once the game has taken the event.
type PendingReply = BoxFuture<'static, Result<Reply, crate::Error>>;

impl Request {
    /// Reads an event such as `click(0,4,Out)`, and returns it with the name of its variable.
    pub fn from_term(term: &Term) -> Result<(Self, &str), term::Error> {
        let unknown = || term.expected("an event such as click(Row,Column,Out) or redraw(Out)");
        let Kind::Functor(name, arguments) = term.kind() else {
            return Err(unknown());
        };
        let (request, out) = match (name.as_str(), arguments.as_slice()) {
            ("click", [row, col, out]) => (
                Self::Click(narrow(row.as_integer()?), narrow(col.as_integer()?)),
                out,
            ),
            ("redraw", [out]) => (Self::Redraw, out),
            ("undo", [out]) => (Self::Undo, out),
            ("restart", [out]) => (Self::Restart, out),
            ("scramble", [seed, out]) => (Self::Scramble(seed.as_integer()?.cast_unsigned()), out),
            ("hint", [out]) => (Self::Hint, out),
            ("progress", [out]) => (Self::Progress, out),
            _ => return Err(unknown()),
        };
        Ok((request, out.as_variable()?))
    }

    /// The event to send, and its reply.
    pub fn into_event(self) -> (Event, PendingReply) {
        match self {
            Self::Click(row, col) => with_slot(
                |out| Event::click(row, col, out),
                |clicked| clicked.map_or_else(Reply::OffBoard, Reply::Flips),
            ),
            Self::Redraw => with_slot(Event::redraw, Reply::Board),
            Self::Undo => with_slot(Event::undo, |undone| {
                undone.map_or(Reply::NothingToUndo, Reply::Flips)
            }),
            Self::Restart => with_slot(Event::restart, Reply::Board),
            Self::Scramble(seed) => with_slot(|out| Event::scramble(seed, out), Reply::Board),
            Self::Hint => with_slot(Event::hint, Reply::Hint),
            Self::Progress => with_slot(Event::progress, Reply::Progress),
        }
    }

    /// Sends the event now. If the game has ended, the reply is an error.
    pub fn ask(self, game: &Sender<Event>) -> PendingReply {
        let (event, reply) = self.into_event();
        // A refused event is dropped with its slot, which fails the reply.
        let _ = game.send(event);
        reply
    }
}

/// What does not fit is off every board, as is -1.
fn narrow(coordinate: i64) -> i32 {
    i32::try_from(coordinate).unwrap_or(-1)
}

/// Reads a request's numbers, with or without their names.
#[cfg(feature = "serde")]
mod named {
    use serde::{Deserialize, Deserializer};

    pub(super) fn cell<'de, D: Deserializer<'de>>(input: D) -> Result<(i32, i32), D::Error> {
        #[derive(Deserialize)]
        struct Cell {
            row: i64,
            col: i64,
        }
        Cell::deserialize(input).map(|cell| (super::narrow(cell.row), super::narrow(cell.col)))
    }

    pub(super) fn seed<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a seed is a whole number from 0")]
        enum Seed {
            Bare(u64),
            Named { seed: u64 },
        }
        Seed::deserialize(input).map(|(Seed::Bare(seed) | Seed::Named { seed })| seed)
    }
}

fn with_slot<T: Send + 'static>(
    event: impl FnOnce(Writer<T>) -> Event,
    wrap: fn(T) -> Reply,
) -> (Event, PendingReply) {
    let (out, reply) = crate::var();
    (event(out), reply.map_ok(wrap).boxed())
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Click(row, col) => write!(f, "click({row},{col},O)"),
            Self::Redraw => f.write_str("redraw(O)"),
            Self::Undo => f.write_str("undo(O)"),
            Self::Restart => f.write_str("restart(O)"),
            Self::Scramble(seed) => write!(f, "scramble({},O)", seed.cast_signed()),
            Self::Hint => f.write_str("hint(O)"),
            Self::Progress => f.write_str("progress(O)"),
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flips(flips) => flips.fmt(f),
            Self::OffBoard(_) => f.write_str("error(off_board)"),
            Self::NothingToUndo => f.write_str("[]"),
            Self::Board(board) => write_list(f, board.lights()),
            Self::Hint(Hint::Click { row, col, .. }) => write!(f, "click({row},{col})"),
            Self::Hint(Hint::Solved) => f.write_str("solved"),
            Self::Hint(Hint::Impossible) => f.write_str("impossible"),
            Self::Progress(Progress { moves, lit }) => write!(f, "progress({moves},{lit})"),
        }
    }
}
