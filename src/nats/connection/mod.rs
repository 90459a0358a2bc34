//! The connection to a real NATS server. No other module names the client library.

mod discovery;
mod endpoint;
mod failover;
mod options;

use std::sync::Arc;

use async_nats::connection::State;
use async_nats::{Client, RequestErrorKind};
use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;

use self::failover::Failover;
pub use self::options::Options;
use super::transport::{Incoming, Subscription, Transport};
use super::{Error, ErrorKind};

struct Connection {
    client: Client,
    failover: Arc<Failover>,
}

impl Connection {
    /// What is sent while the server is away would be queued, and arrive stale.
    fn is_up(&self) -> bool {
        self.client.connection_state() == State::Connected
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.failover.close();
    }
}

#[async_trait]
impl Transport for Connection {
    async fn request(&self, subject: &str, payload: Bytes) -> Result<Bytes, Error> {
        if !self.is_up() {
            let why = self.trouble();
            return Err(Error::connection(
                why.as_deref().unwrap_or("it is out of reach"),
            ));
        }
        match self.client.request(subject.to_owned(), payload).await {
            Ok(reply) => Ok(reply.payload),
            Err(cause) => Err(match cause.kind() {
                RequestErrorKind::NoResponders => {
                    Error::new(ErrorKind::NobodyThere, "nobody is listening")
                }
                RequestErrorKind::MaxPayloadExceeded => Error::too_large(self.max_payload()),
                _ => Error::connection(cause),
            }),
        }
    }

    async fn publish(&self, subject: &str, payload: Bytes) {
        if self.is_up()
            && let Err(cause) = self.client.publish(subject.to_owned(), payload).await
        {
            self.failover
                .report(format!("cannot send to the NATS server: {cause}"));
        }
    }

    async fn subscribe(
        &self,
        subject: String,
        queue_group: Option<&str>,
    ) -> Result<Subscription, Error> {
        let subscriber = match queue_group {
            Some(group) => self.client.queue_subscribe(subject, group.to_owned()).await,
            None => self.client.subscribe(subject).await,
        };
        let incoming = |message: async_nats::Message| Incoming {
            payload: message.payload,
            reply_to: message.reply.map(|subject| subject.to_string()),
        };
        Ok(subscriber.map_err(Error::connection)?.map(incoming).boxed())
    }

    async fn flush(&self) {
        if self.is_up() {
            let _ = self.client.flush().await;
        }
    }

    fn max_payload(&self) -> usize {
        self.client.max_payload()
    }

    fn unique_name(&self) -> String {
        self.client.new_inbox().rsplit('.').take(1).collect()
    }

    fn trouble(&self) -> Option<String> {
        self.failover.trouble()
    }
}
