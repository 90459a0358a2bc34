//! A connection, and the requests and replies that everything else is built on.
//!
//! Core NATS delivers at most once. So whatever matters travels as a request that is safe to
//! repeat, and is repeated until it is answered.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_nats::connection::State;
use async_nats::{Client, Message, RequestErrorKind, Subscriber};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::{OwnedRwLockReadGuard, RwLock};
use tokio::time::{Instant, sleep, timeout};

use super::{Error, ErrorKind, wire};

/// How long one attempt at a request may take.
pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a peer may be out of reach before it counts as gone. A server restarts within it.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
pub(super) const RETRY_DELAY: Duration = Duration::from_millis(100);
/// Room in a payload for the envelope and a message's small fields.
const ENVELOPE_BYTES: usize = 512;

/// A connection to a NATS server, made by [`Options::connect`](super::Options::connect). Clones
/// share it.
#[derive(Clone)]
pub struct Cluster {
    pub(super) client: Client,
    pub(super) notices: Notices,
    address: Arc<str>,
    /// Read-locked by each search, and each stream to a process, until it has cleaned up.
    unsettled: Arc<RwLock<()>>,
}

impl Cluster {
    pub(super) fn new(client: Client, address: String, notices: Notices) -> Self {
        Self {
            client,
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

    pub(super) fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// The most bytes that a message's body may hold.
    pub(super) fn room(&self) -> usize {
        self.client.max_payload().saturating_sub(ENVELOPE_BYTES)
    }

    /// A name that no other machine will pick, of letters and digits.
    pub(super) fn unique_name(&self) -> String {
        self.client.new_inbox().rsplit('.').take(1).collect()
    }

    pub(super) async fn listen(&self, subject: String) -> Result<Subscriber, Error> {
        self.client
            .subscribe(subject)
            .await
            .map_err(connection_error)
    }

    /// Sends a message that may be lost.
    pub(super) async fn broadcast(&self, subject: &'static str, body: &impl Serialize) {
        // What is sent while the server is away would arrive stale.
        if let (true, Ok(payload)) = (self.is_connected(), wire::encode(body)) {
            let _ = self.client.publish(subject, payload.into()).await;
        }
    }

    /// Makes one attempt at a request.
    pub(super) async fn ask<A: DeserializeOwned>(
        &self,
        subject: &str,
        body: &impl Serialize,
    ) -> Result<A, Error> {
        if !self.is_connected() {
            return Err(connection_error("it is out of reach"));
        }
        let request = self
            .client
            .request(subject.to_owned(), wire::encode(body)?.into());
        let reply = timeout(REQUEST_TIMEOUT, request)
            .await
            .map_err(|_| Error::new(ErrorKind::Timeout, "no answer came in time"))?
            .map_err(|cause| match cause.kind() {
                RequestErrorKind::NoResponders => {
                    Error::new(ErrorKind::NobodyThere, "nobody is listening")
                }
                RequestErrorKind::MaxPayloadExceeded => self.too_large(),
                _ => connection_error(cause),
            })?;
        wire::decode::<Result<A, String>>(&reply.payload)?
            .map_err(|why| Error::protocol(format_args!("the other side refused {why}")))
    }

    /// Repeats a request until it is answered or refused, or [`PATIENCE`] runs out.
    pub(super) async fn insist<A: DeserializeOwned>(
        &self,
        subject: &str,
        body: &impl Serialize,
    ) -> Result<A, Error> {
        let give_up = Instant::now() + PATIENCE;
        loop {
            match self.ask(subject, body).await {
                Err(error) if error.may_pass() && Instant::now() < give_up => {
                    sleep(RETRY_DELAY).await
                }
                result => return result,
            }
        }
    }

    /// Replies to `request`. An error, which should name a message, is also reported on this side.
    pub(super) async fn answer(&self, request: &Message, answer: Result<impl Serialize, Error>) {
        let payload = answer
            .and_then(|answer| wire::encode(&Ok::<_, ()>(answer)))
            .and_then(|payload| {
                if payload.len() > self.client.max_payload() {
                    Err(self.too_large())
                } else {
                    Ok(payload)
                }
            });
        let payload = payload.or_else(|error| {
            self.notices.tell(format_args!("skipped {error}"));
            wire::encode(&Err::<(), _>(error.to_string()))
        });
        if let (Some(subject), Ok(payload)) = (&request.reply, payload) {
            // If this is lost, the other side asks again.
            let _ = self.client.publish(subject.clone(), payload.into()).await;
        }
    }

    pub(super) fn too_large(&self) -> Error {
        let limit = self.client.max_payload();
        Error::new(
            ErrorKind::TooLarge,
            format_args!("a message over the server's max_payload of {limit} bytes"),
        )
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

pub(super) fn connection_error(cause: impl Display) -> Error {
    Error::new(
        ErrorKind::Connection,
        format_args!("the NATS server failed: {cause}"),
    )
}

/// Passes trouble on to the user, without letting a faulty peer flood them.
#[derive(Clone)]
pub(super) struct Notices {
    hear: Arc<dyn Fn(&str) + Send + Sync>,
    recent: Arc<Mutex<HashMap<String, Instant>>>,
}

impl Notices {
    const REPEAT_AFTER: Duration = Duration::from_secs(10);
    const MOST_AT_ONCE: usize = 50;

    pub(super) fn new(hear: Arc<dyn Fn(&str) + Send + Sync>) -> Self {
        Self {
            hear,
            recent: Arc::default(),
        }
    }

    pub(super) fn tell(&self, notice: impl Display) {
        let notice = notice.to_string();
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.retain(|_, told| told.elapsed() < Self::REPEAT_AFTER);
        if recent.len() < Self::MOST_AT_ONCE && !recent.contains_key(&notice) {
            recent.insert(notice.clone(), Instant::now());
            drop(recent);
            (self.hear)(&notice);
        }
    }
}
