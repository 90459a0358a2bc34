//! What a waiter learns when its value will never come, and what a sender gets back.

use std::error::Error as StdError;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::Suspended;

/// Any error or text, as a stated reason for a failure.
pub(super) type Reason = Box<dyn StdError + Send + Sync>;

/// Why a variable will never be bound, a stream broke off, or a goal gave no result.
///
/// It is one pointer wide and cheap to clone, for every reader of a failed variable gets a copy.
#[derive(Clone)]
pub struct Error(Arc<Cause>);

enum Cause {
    Plain(ErrorKind, &'static str),
    Panicked(OnceLock<String>),
    Failed(Reason),
    Deadlock(Vec<Suspended>),
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The writer was dropped without binding its variable.
    Abandoned,
    /// The stream takes no more messages: its receiver was closed or dropped.
    Closed,
    /// The goal or thread that held the writer panicked.
    Panicked,
    /// The goal that held the writer was aborted, or its runtime shut down.
    Aborted,
    /// The writer or process gave up, and stated a [reason](Error::reason).
    Failed,
    /// Every goal of a closed scope waits for another. See [`Error::suspended`].
    Deadlock,
    /// Every clause of a choice failed.
    NoMatch,
}

impl Error {
    /// A failure with a stated reason: text, or any error. An engine error is kept as it is.
    pub fn new(reason: impl Into<Reason>) -> Self {
        match reason.into().downcast::<Self>() {
            Ok(error) => *error,
            Err(reason) => Self(Arc::new(Cause::Failed(reason))),
        }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        match *self.0 {
            Cause::Plain(kind, _) => kind,
            Cause::Panicked(_) => ErrorKind::Panicked,
            Cause::Failed(_) => ErrorKind::Failed,
            Cause::Deadlock(_) => ErrorKind::Deadlock,
        }
    }

    /// The reason that was stated for an [`ErrorKind::Failed`], ready to be downcast.
    pub fn reason(&self) -> Option<&(dyn StdError + Send + Sync + 'static)> {
        match &*self.0 {
            Cause::Failed(reason) => Some(&**reason),
            _ => None,
        }
    }

    /// The goals of an [`ErrorKind::Deadlock`], in the order they were spawned. Otherwise empty.
    pub fn suspended(&self) -> &[Suspended] {
        match &*self.0 {
            Cause::Deadlock(goals) => goals,
            _ => &[],
        }
    }

    fn plain(kind: ErrorKind, text: &'static str) -> Self {
        Self(Arc::new(Cause::Plain(kind, text)))
    }

    pub(super) fn abandoned() -> Self {
        Self::plain(
            ErrorKind::Abandoned,
            "the writer was dropped without binding its variable",
        )
    }

    pub(super) fn circular() -> Self {
        Self::plain(ErrorKind::Abandoned, "the variable was forwarded to itself")
    }

    pub(super) fn closed() -> Self {
        Self::plain(ErrorKind::Closed, CLOSED)
    }

    pub(super) fn aborted() -> Self {
        Self::plain(ErrorKind::Aborted, "the goal was aborted")
    }

    pub(super) fn shut_down() -> Self {
        Self::plain(ErrorKind::Aborted, "the goal's runtime shut down")
    }

    pub(super) fn no_match() -> Self {
        Self::plain(ErrorKind::NoMatch, "every clause of the choice failed")
    }

    pub(super) fn deadlock(goals: Vec<Suspended>) -> Self {
        Self(Arc::new(Cause::Deadlock(goals)))
    }

    pub(super) fn panicked() -> Self {
        Self(Arc::new(Cause::Panicked(OnceLock::new())))
    }

    pub(super) fn describe_panic(&self, description: String) {
        if let Cause::Panicked(blank) = &*self.0 {
            blank.get_or_init(|| description);
        }
    }
}

const CLOSED: &str = "nobody takes messages or values here any more";

/// A deadlock's message lists this many goals. [`Error::suspended`] has them all.
const GOALS_SHOWN: usize = 20;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Plain(_, text) => f.write_str(text),
            Cause::Panicked(description) => f.write_str(
                description
                    .get()
                    .map_or("the writer's owner panicked", String::as_str),
            ),
            Cause::Failed(reason) => reason.fmt(f),
            Cause::Deadlock(goals) => {
                f.write_str("deadlock: every goal in the scope is suspended")?;
                goals
                    .iter()
                    .take(GOALS_SHOWN)
                    .try_for_each(|goal| write!(f, "\n  {goal}"))?;
                match goals.len().saturating_sub(GOALS_SHOWN) {
                    0 => Ok(()),
                    hidden => write!(f, "\n  and {hidden} more"),
                }
            }
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl StdError for Error {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.reason()?.source()
    }
}

/// A message or value that nobody will read, given back to its sender.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SendError<T>(pub T);

impl<T> fmt::Debug for SendError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SendError(..)")
    }
}

impl<T> fmt::Display for SendError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(CLOSED)
    }
}

impl<T> StdError for SendError<T> {}

impl<T> From<SendError<T>> for Error {
    fn from(_: SendError<T>) -> Self {
        Self::closed()
    }
}

/// A message that a bounded stream could not take at once, given back to its sender.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TrySendError<T> {
    /// There is no room now.
    Full(T),
    /// The receiver was closed or dropped.
    Closed(T),
}

impl<T> fmt::Debug for TrySendError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full(_) => "Full(..)",
            Self::Closed(_) => "Closed(..)",
        })
    }
}

impl<T> fmt::Display for TrySendError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full(_) => "the stream is full",
            Self::Closed(_) => CLOSED,
        })
    }
}

impl<T> StdError for TrySendError<T> {}
