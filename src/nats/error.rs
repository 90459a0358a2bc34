//! What can go wrong on a cluster.

use std::fmt;

/// A failure to use a cluster. Its message never holds a secret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An address, a name or a credentials file is not valid.
    Usage,
    /// The server could not be reached, or refused the connection.
    Connection,
    /// Nobody listens: there is no worker, or no process of that name.
    NobodyThere,
    /// A request got no answer in time.
    Timeout,
    /// A message is larger than the server or the protocol allows.
    TooLarge,
    /// A message is malformed or of another version, or the other side refused it.
    Protocol,
    /// A served process failed a reply slot, or dropped it.
    Process,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
        }
    }

    pub(super) fn protocol(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Protocol, message)
    }

    pub(super) fn connection(cause: impl fmt::Display) -> Self {
        Self::new(
            ErrorKind::Connection,
            format_args!("the NATS server failed: {cause}"),
        )
    }

    pub(super) fn too_large(max_payload: usize) -> Self {
        Self::new(
            ErrorKind::TooLarge,
            format_args!("a message over the server's max_payload of {max_payload} bytes"),
        )
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether the same request might succeed later, as after a restart of the server.
    pub(super) fn may_pass(&self) -> bool {
        matches!(
            self.kind,
            ErrorKind::Connection | ErrorKind::NobodyThere | ErrorKind::Timeout
        )
    }
}
