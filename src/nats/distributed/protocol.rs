//! The subjects and messages of a search.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::search::Limit;

/// Where callers make their [`Call`]s. Every worker listens.
pub(super) const CALLS: &str = "klique.calls";
/// The largest problem, as JSON. It travels in parts that fit the server's payload limit.
pub(super) const MOST_PROBLEM_BYTES: usize = 64 << 20;
/// How many pieces a complete search is split into.
pub(super) const PIECES: usize = 128;

const QUEUE_PREFIX: &str = "klique-pieces-";

/// Names a search. It becomes part of subjects, so it holds only letters and digits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct SearchId(String);

impl SearchId {
    /// The subject of the caller's desk, which takes [`Request`]s.
    pub(super) fn desk(&self) -> String {
        format!("klique.search.{self}.desk")
    }

    /// The subject that feeds the queue with the numbers of pieces.
    pub(super) fn pieces(&self) -> String {
        format!("klique.search.{self}.pieces")
    }

    /// The name of the JetStream stream that is the queue.
    pub(super) fn queue(&self) -> String {
        format!("{QUEUE_PREFIX}{self}")
    }

    /// The search whose queue has this name, if it is one of ours.
    pub(super) fn of_queue(name: &str) -> Option<Self> {
        name.strip_prefix(QUEUE_PREFIX)?.to_owned().try_into().ok()
    }
}

impl TryFrom<String> for SearchId {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_valid = (16..=32).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_valid
            .then_some(Self(name))
            .ok_or("a search's name is 16 to 32 letters and digits")
    }
}

impl fmt::Display for SearchId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Call {
    /// Repeated while the search runs, for workers that come late.
    Open { search: SearchId, kind: String },
    /// If this is lost, workers find the desk gone.
    Closed { search: SearchId },
}

/// What a worker asks of the desk. Each may be repeated safely.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Request<S> {
    /// Answered with nothing, which shows that the caller lives.
    Ping,
    /// Answered with the problem's JSON from this byte on, as much as fits; at the end, with none.
    Problem { from: usize },
    /// Answered with [`Terms`].
    Join,
    /// Answered with [`News`].
    Status(Status<S>),
    /// Answered with nothing. A proof says that the piece holds nothing better than `best`.
    Piece {
        index: usize,
        proved: bool,
        best: Option<Found<S>>,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Status<S> {
    pub(super) worker: usize,
    /// The worker's total.
    pub(super) steps: u64,
    /// The last edition of the news that it got.
    pub(super) seen: u64,
    pub(super) better: Option<Found<S>>,
    /// Its island has run out of work before the end of the budget.
    pub(super) idle: bool,
}

/// A solution in a wrapper, because one that is written as `null` would read back as none.
#[derive(Serialize, Deserialize)]
pub(super) struct Found<S> {
    pub(super) solution: S,
}

impl<S> Found<S> {
    pub(super) fn new(solution: S) -> Self {
        Self { solution }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Terms {
    pub(super) worker: usize,
    pub(super) seed: u64,
    pub(super) left: Allowance,
}

/// What is left of the budget. Time is a duration, because the machines' clocks differ.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Allowance {
    Time(Duration),
    Steps(u64),
    Unlimited,
}

impl From<Allowance> for Limit {
    fn from(allowance: Allowance) -> Self {
        match allowance {
            Allowance::Time(time) => Self::Time(time),
            Allowance::Steps(steps) => Self::Steps(steps),
            Allowance::Unlimited => Self::Unlimited,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct News<S> {
    /// Counts the changes of the caller's best solution.
    pub(super) edition: u64,
    /// That solution, unless the worker has it.
    pub(super) best: Option<Found<S>>,
    /// When to ask again. It grows with the number of workers, to spare the caller.
    pub(super) interval: Duration,
}
