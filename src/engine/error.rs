//! What a waiter learns when its value will never come, and what a sender gets back.

use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::stall::{Deadlock, Suspended};

/// Any error or text, as a stated reason for a failure.
pub(super) type Reason = Box<dyn StdError + Send + Sync>;

/// Why a variable will never be bound, a stream broke off, or a goal gave no result.
///
/// It is one pointer wide and cheap to clone, for every reader of a failed variable gets a copy.
#[derive(Clone)]
pub struct Error(Arc<Cause>);

enum Cause {
    Plain(ErrorKind, &'static str),
    Described(ErrorKind, String),
    /// The request went down with its inbox, for this reason.
    Unread(Error),
    Failed(Reason),
    Deadlock(Deadlock),
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The writer was dropped without binding its variable.
    Abandoned,
    /// The message was refused: the receiver was closed or dropped.
    Closed,
    /// The goal or thread that held the writer panicked.
    Panicked,
    /// The goal that held the writer was aborted, or its runtime shut down.
    Aborted,
    /// The writer or process gave up, and stated a [reason](Error::reason).
    Failed,
    /// Goals wait for one another. See [`Error::cycle`] and [`Error::suspended`].
    Deadlock,
    /// Every clause of a choice failed.
    NoMatch,
    /// No reply came within the time allowed.
    TimedOut,
    /// Another address is [registered](crate::Address::register) under that name.
    NameTaken,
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
        match &*self.0 {
            Cause::Plain(kind, _) | Cause::Described(kind, _) => *kind,
            Cause::Unread(reason) => reason.kind(),
            Cause::Failed(_) => ErrorKind::Failed,
            Cause::Deadlock(_) => ErrorKind::Deadlock,
        }
    }

    /// Whether the request that this answers is sure never to have been read, so that it is safe to
    /// send it again. The inbox refused it, or went down with it still queued, or had no room for it
    /// within the time allowed.
    ///
    /// ```
    /// # #[tokio::main] async fn main() {
    /// let (till, mut inbox) = klique::stream::<klique::Writer<()>>();
    /// let (first, second) = (till.ask(|reply| reply), till.ask(|reply| reply));
    /// drop((inbox.try_recv(), inbox));
    /// assert!(!first.await.unwrap_err().is_unread());
    /// assert!(second.await.unwrap_err().is_unread());
    /// # }
    /// ```
    pub fn is_unread(&self) -> bool {
        matches!(
            *self.0,
            Cause::Unread(_) | Cause::Plain(ErrorKind::Closed, _)
        )
    }

    /// The reason that was stated for an [`ErrorKind::Failed`], ready to be downcast.
    pub fn reason(&self) -> Option<&(dyn StdError + Send + Sync + 'static)> {
        match &*self.0 {
            Cause::Failed(reason) => Some(&**reason),
            Cause::Unread(reason) => reason.reason(),
            _ => None,
        }
    }

    /// The waiting goals of an [`ErrorKind::Deadlock`], in the order they were spawned. Otherwise
    /// empty.
    pub fn suspended(&self) -> &[Suspended] {
        self.report().map_or(&[], |report| &report.goals)
    }

    /// Goals of an [`ErrorKind::Deadlock`] that each wait for an end which the next one held, and
    /// the last for the first. Otherwise empty, as it is if the end was leaked.
    pub fn cycle(&self) -> &[Suspended] {
        self.report().map_or(&[], |report| &report.cycle)
    }

    /// Whether this is an [`ErrorKind::Deadlock`] that could not be proved, because a goal also
    /// waited for something that the engine cannot see. Only the explorer gives those.
    pub fn is_probable(&self) -> bool {
        self.report().is_some_and(|report| !report.certain)
    }

    /// What the clients of a process are told when it fails with this error. It says nothing of
    /// their own requests, so a refusal or a timeout that the process met is a reason like any other.
    pub(super) fn passed_on(&self) -> Self {
        match (&*self.0, self.kind()) {
            (Cause::Unread(reason), _) => reason.passed_on(),
            (_, ErrorKind::Failed | ErrorKind::Panicked | ErrorKind::Deadlock) => self.clone(),
            _ => Self(Arc::new(Cause::Failed(Box::new(self.clone())))),
        }
    }

    /// What readers are told when their writer hands them this error: the same, unless that would
    /// say that their own request was never read.
    pub(super) fn relayed(self) -> Self {
        if self.is_unread() {
            self.passed_on()
        } else {
            self
        }
    }

    pub(super) fn unread(self) -> Self {
        Self(Arc::new(Cause::Unread(self)))
    }

    fn report(&self) -> Option<&Deadlock> {
        match &*self.0 {
            Cause::Deadlock(report) => Some(report),
            Cause::Unread(reason) => reason.report(),
            _ => None,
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

    pub(super) fn deadlock(report: Deadlock) -> Self {
        Self(Arc::new(Cause::Deadlock(report)))
    }

    pub(super) fn panicked() -> Self {
        Self::plain(ErrorKind::Panicked, "the writer's owner panicked")
    }

    pub(super) fn panic_of(culprit: &str, message: &str) -> Self {
        Self::described(
            ErrorKind::Panicked,
            format!("{culprit} panicked: {message}"),
        )
    }

    pub(super) fn timed_out(limit: Duration) -> Self {
        Self::described(
            ErrorKind::TimedOut,
            format!("no reply came within {limit:?}"),
        )
    }

    pub(super) fn name_taken(name: &str) -> Self {
        Self::described(
            ErrorKind::NameTaken,
            format!("another address is registered as `{name}`"),
        )
    }

    pub(super) fn described(kind: ErrorKind, text: String) -> Self {
        Self(Arc::new(Cause::Described(kind, text)))
    }
}

const CLOSED: &str = "the receiver was closed or dropped";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Plain(_, text) => f.write_str(text),
            Cause::Described(_, text) => f.write_str(text),
            Cause::Unread(reason) => reason.fmt(f),
            Cause::Failed(reason) => reason.fmt(f),
            Cause::Deadlock(report) => report.fmt(f),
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

/// Why [`Receiver::try_recv`](crate::Receiver::try_recv) has no message to give.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TryRecvError {
    /// None is queued, and more may come.
    #[error("the stream is empty")]
    Empty,
    /// The stream has ended.
    #[error("the stream has ended")]
    Ended,
    /// The stream broke off.
    #[error(transparent)]
    Failed(Error),
}
