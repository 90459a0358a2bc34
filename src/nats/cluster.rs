//! A connection, and the requests and replies that everything else is built on.
//!
//! NATS delivers at most once. So whatever matters travels as a request that is safe to repeat, and
//! is repeated until it is answered.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tokio::sync::{OwnedRwLockReadGuard, RwLock};
use tokio::time::{Instant, sleep, timeout};

use super::notices::Notices;
use super::transport::{Incoming, Transport};
use super::{Error, ErrorKind};

/// How long one attempt at a request may take.
pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a peer may be out of reach before it counts as gone. A server restarts within it.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// A connection to a NATS server, made by [`Options::connect`](super::Options::connect). Clones
/// share it.
#[derive(Clone)]
pub struct Cluster {
    pub(super) transport: Arc<dyn Transport>,
    pub(super) notices: Notices,
    address: Arc<str>,
    /// Read-locked by each search, and each stream to a process, until it has cleaned up.
    unsettled: Arc<RwLock<()>>,
}

impl Cluster {
    pub(super) fn new(transport: Arc<dyn Transport>, address: &str, notices: Notices) -> Self {
        Self {
            transport,
            notices,
            address: address.into(),
            unsettled: Arc::default(),
        }
    }

    /// The server's address, without any secret that it was given with.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Waits, for two seconds at most, until this connection's searches have ended and cleaned up,
    /// and its streams to processes are dropped and delivered. Call it before the program exits.
    pub async fn settle(&self) {
        let _ = timeout(REQUEST_TIMEOUT, self.unsettled.write()).await;
    }

    pub(super) async fn unsettle(&self) -> OwnedRwLockReadGuard<()> {
        Arc::clone(&self.unsettled).read_owned().await
    }

    /// Makes one attempt at a request.
    pub(super) async fn request(&self, subject: &str, payload: Bytes) -> Result<Bytes, Error> {
        timeout(REQUEST_TIMEOUT, self.transport.request(subject, payload))
            .await
            .map_err(|_| Error::new(ErrorKind::Timeout, "no answer came in time"))?
    }

    /// Repeats a request until it is answered, or [`PATIENCE`] runs out.
    pub(super) async fn insist(&self, subject: &str, payload: Bytes) -> Result<Bytes, Error> {
        let give_up = Instant::now() + PATIENCE;
        loop {
            match self.request(subject, payload.clone()).await {
                Err(error) if error.may_pass() && Instant::now() < give_up => {
                    sleep(RETRY_DELAY).await
                }
                result => return result,
            }
        }
    }

    /// If the reply is lost, the other side asks again.
    pub(super) async fn reply(&self, request: &Incoming, payload: Bytes) {
        if let Some(subject) = &request.reply_to {
            self.transport.publish(subject, payload).await;
        }
    }

    /// Tells the user of a message that cannot be taken, and gives the reason to send back.
    pub(super) fn refuse(&self, message: &Error) -> String {
        self.notices.tell(format_args!("skipped {message}"));
        message.to_string()
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Cluster")
            .field("address", &self.address)
            .finish_non_exhaustive()
    }
}
