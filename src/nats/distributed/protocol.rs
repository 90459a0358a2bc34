//! The subjects and messages of a search.

use std::fmt;
use std::num::NonZero;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::nats::wire::Version;
use crate::search::{Limit, Piece};

pub(crate) const VERSION: Version = Version(2);
/// Where callers make their [`Call`]s. Every worker listens.
pub(crate) const CALLS: &str = "klique.calls";
/// The most pieces that one machine searches at once.
pub(crate) const MOST_AT_ONCE: u16 = 1024;

/// Names a search. It becomes part of a subject, so it holds only letters and digits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct SearchId(String);

impl SearchId {
    /// Where the search's coordinator takes [`Request`]s.
    pub(crate) fn subject(&self) -> String {
        format!("klique.search.{self}")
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
pub(crate) enum Call {
    /// Repeated while the search runs, for workers that come late.
    Open { search: SearchId, kind: String },
    /// If this is lost, workers find the coordinator gone.
    Closed { search: SearchId },
}

/// What a worker asks of the coordinator. Each may be repeated safely.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request<S> {
    /// Answered with the problem.
    Problem,
    /// Says why the worker cannot take the problem on. Answered with nothing.
    Decline(String),
    /// Answered with [`Terms`].
    Join,
    /// Answered with [`News`].
    Status(Status<S>),
}

pub(crate) type WorkerId = usize;

#[derive(Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) worker: WorkerId,
    pub(crate) seed: u64,
    /// What is left of the budget. Time is a duration, because the machines' clocks differ.
    #[serde(with = "LimitFields")]
    pub(crate) left: Limit,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Limit", rename_all = "snake_case")]
enum LimitFields {
    Time(Duration),
    Steps(u64),
    Unlimited,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Status<S> {
    pub(crate) worker: WorkerId,
    /// The worker's total.
    pub(crate) steps: u64,
    /// The last edition of the news that it got.
    pub(crate) seen: u64,
    /// Its best solution, unless the coordinator is known to have one as good. Whatever `progress`
    /// calls proved holds nothing better.
    pub(crate) better: Option<Found<S>>,
    pub(crate) progress: Progress,
}

/// A solution in a wrapper, because one that is written as `null` would read back as none.
#[derive(Serialize, Deserialize)]
pub(crate) struct Found<S> {
    pub(crate) solution: S,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(crate) activity: Activity,
    /// None until the complete search is prepared.
    pub(crate) proving: Option<Proving>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Activity {
    Searching,
    /// It has no task left.
    Idle,
    /// It has a proof of the whole problem.
    Proved,
    Leaving,
    Failed(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Proving {
    pub(crate) division: Division,
    /// How many pieces it searches at once.
    pub(crate) at_once: NonZero<u16>,
    /// Pieces that have ended since its last status that was answered.
    pub(crate) proved: Vec<PieceId>,
    pub(crate) given_up: Vec<PieceId>,
}

/// How a machine divides the search. A piece means nothing outside its division.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Division {
    pub(crate) code: u64,
    /// That of the problem's prover.
    pub(crate) fingerprint: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct News<S> {
    /// Counts the changes of the coordinator's best solution.
    pub(crate) edition: u64,
    /// That solution, unless the worker has it.
    pub(crate) best: Option<Found<S>>,
    /// When to report again at the latest.
    pub(crate) interval: Duration,
    pub(crate) assignment: Assignment,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Assignment {
    /// Every piece that is leased to the worker, in the order to begin them. It drops any other.
    pub(crate) pieces: Vec<PieceId>,
    /// How many threads work in its division.
    pub(crate) threads: usize,
}

/// A [`Piece`] whose count is a power of two, as the sum of that count and its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct PieceId(NonZero<u32>);

impl PieceId {
    pub(crate) const WHOLE: Self = Self(NonZero::<u32>::MIN);

    pub(crate) fn count(self) -> u32 {
        1 << self.0.ilog2()
    }

    fn index(self) -> u32 {
        self.0.get() - self.count()
    }

    /// As [`Piece::split`]. `ways` must be a power of two that leaves the count within a `u32`.
    pub(crate) fn split(self, ways: u32) -> impl Iterator<Item = Self> {
        (0..ways).filter_map(move |way| {
            let index = self.index() + self.count() * way;
            NonZero::new(self.count() * ways + index).map(Self)
        })
    }

    /// The piece that this is a half of.
    pub(crate) fn parent(self) -> Option<Self> {
        let count = self.count() / 2;
        NonZero::new(count + self.index().checked_rem(count)?).map(Self)
    }

    pub(crate) fn piece(self) -> Piece {
        (0..self.0.ilog2()).fold(Piece::WHOLE, |piece, bit| {
            let half = (self.index() >> bit & 1) as usize;
            piece.split(2).nth(half).expect("there are two halves")
        })
    }
}
