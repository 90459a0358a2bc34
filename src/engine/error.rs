//! What a waiter learns when its value will never come, and what a sender gets back.

use std::borrow::Cow;
use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;

use derive_where::derive_where;

use super::stall::{Deadlock, Suspended};

/// Any error or text, as a stated reason for a failure.
pub(super) type Reason = Box<dyn StdError + Send + Sync>;

/// Why a variable will never be bound, a stream broke off, or a goal gave no result.
///
/// It is one pointer wide and cheap to clone, for every reader of a failed variable gets a copy.
#[derive(Clone, thiserror::Error)]
#[error(transparent)]
pub struct Error(Arc<Cause>);

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{1}")]
    Described(ErrorKind, Cow<'static, str>),
    /// The request went down with its inbox, for this reason.
    #[error(transparent)]
    Unread(Error),
    #[error(transparent)]
    Failed(Reason),
    #[error("{0}")]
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
            Cause::Described(kind, _) => *kind,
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
        matches!(*self.0, Cause::Unread(_)) || self.kind() == ErrorKind::Closed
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
        match self.is_unread() {
            true => self.passed_on(),
            false => self,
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

    pub(super) fn closed() -> Self {
        Self::described(ErrorKind::Closed, CLOSED)
    }

    pub(super) fn aborted() -> Self {
        Self::described(ErrorKind::Aborted, "the goal was aborted")
    }

    pub(super) fn shut_down() -> Self {
        Self::described(ErrorKind::Aborted, "the goal's runtime shut down")
    }

    pub(super) fn deadlock(report: Deadlock) -> Self {
        Self(Arc::new(Cause::Deadlock(report)))
    }

    pub(super) fn described(kind: ErrorKind, text: impl Into<Cow<'static, str>>) -> Self {
        Self(Arc::new(Cause::Described(kind, text.into())))
    }
}

const CLOSED: &str = "the receiver was closed or dropped";

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

/// A message or value that nobody will read, given back to its sender.
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[derive_where(Debug)]
#[error("{CLOSED}")]
pub struct SendError<T>(#[derive_where(skip)] pub T);

impl<T> From<SendError<T>> for Error {
    fn from(_: SendError<T>) -> Self {
        Self::closed()
    }
}

/// A message that a bounded stream could not take at once, given back to its sender.
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[derive_where(Debug)]
pub enum TrySendError<T> {
    /// There is no room now.
    #[error("the stream is full")]
    Full(#[derive_where(skip)] T),
    /// The receiver was closed or dropped.
    #[error("{CLOSED}")]
    Closed(#[derive_where(skip)] T),
}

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
