//! How a command ends.

use std::fmt::Display;
use std::process::ExitCode;

use super::{output, signals};
use crate::search::Outcome;

/// The exit status of a command that did its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Answer = 0,
    /// Illegal, or proved impossible.
    No = 1,
    /// Stopped before there was an answer.
    NoAnswer = 3,
}

impl Status {
    pub(super) fn of<S>(outcome: &Outcome<S>) -> Self {
        match outcome {
            Outcome::Optimal(_) | Outcome::BestSoFar(_) => Self::Answer,
            Outcome::Impossible => Self::No,
            Outcome::NothingYet => Self::NoAnswer,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Why a command could not do its job.
#[derive(Debug)]
pub(super) enum Failure {
    /// Bad usage or input: status 2.
    Message(String),
    /// Nobody reads the output any more, which needs no message.
    ClosedPipe,
}

impl Failure {
    pub(super) fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }

    /// A failure at `place`, which is usually a file's name.
    pub(super) fn about(place: impl Display, cause: impl Display) -> Self {
        Self::Message(format!("{place}: {cause}"))
    }
}

/// Ends a program. `complain` reports a failure and gives its status. If any output was lost the
/// program dies of SIGPIPE, as other Unix tools do, so that status 0 always means a whole answer.
pub(super) fn exit(
    ended: Result<impl Into<ExitCode>, Failure>,
    complain: impl FnOnce(String) -> ExitCode,
) -> ExitCode {
    match ended {
        Ok(status) if !output::pipe_closed() => status.into(),
        Ok(_) | Err(Failure::ClosedPipe) => signals::die_of_closed_pipe(),
        Err(Failure::Message(message)) => complain(message),
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}
