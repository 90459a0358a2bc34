//! A search's pieces, on a JetStream work queue of their own.
//!
//! The queue only deals pieces out. The desk keeps the account, so a queue that is lost with its
//! server is simply made again from the pieces still open.

use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::stream::{Config, DiscardPolicy, RetentionPolicy, StorageType};
use async_nats::jetstream::{self, AckKind};
use futures::StreamExt;
use tokio::time::{sleep, timeout};

use super::protocol::{PIECES, Request, SearchId};
use crate::nats::cluster::{REQUEST_TIMEOUT, RETRY_DELAY, connection_error};
use crate::nats::{Cluster, Error, ErrorKind, wire};
use crate::search::Piece;

const CONSUMER: &str = "workers";
/// A piece whose worker is silent for this long goes to another.
const ACK_WAIT: Duration = Duration::from_secs(3);
/// How long the server holds a request for a piece while there is none.
const PULL_WAIT: Duration = Duration::from_secs(1);
/// Workers that may wait for a piece at once. The server's default turns away all but 512.
const MOST_IDLE_WORKERS: i64 = 100_000;

pub(super) struct Queue {
    cluster: Cluster,
    jetstream: jetstream::Context,
    search: SearchId,
}

impl Queue {
    pub(super) fn new(cluster: &Cluster, search: SearchId) -> Self {
        Self {
            cluster: cluster.clone(),
            jetstream: jetstream(cluster),
            search,
        }
    }

    /// Makes the queue if it is missing. If it is empty, fills it with the `open` pieces.
    pub(super) async fn stock(&self, open: impl FnOnce() -> Vec<usize>) -> Result<(), Error> {
        let stream = Config {
            name: self.search.queue(),
            subjects: vec![self.search.pieces()],
            retention: RetentionPolicy::WorkQueue,
            storage: StorageType::Memory,
            max_messages: PIECES as i64,
            // When full, refuse a new piece. The default would drop an old one.
            discard: DiscardPolicy::New,
            ..Config::default()
        };
        let stream = self
            .jetstream
            .get_or_create_stream(stream)
            .await
            .map_err(connection_error)?;
        let state = &stream.cached_info().state;
        if state.consumer_count == 0 {
            let consumer = pull::Config {
                durable_name: Some(CONSUMER.to_owned()),
                ack_policy: AckPolicy::Explicit,
                ack_wait: ACK_WAIT,
                max_waiting: MOST_IDLE_WORKERS,
                ..pull::Config::default()
            };
            stream
                .create_consumer(consumer)
                .await
                .map_err(connection_error)?;
        }
        if state.messages == 0 {
            let mut receipts = Vec::new();
            for index in open() {
                let published = self
                    .jetstream
                    .publish(self.search.pieces(), wire::encode(&index)?.into());
                receipts.push(published.await.map_err(connection_error)?);
            }
            for receipt in receipts {
                receipt.await.map_err(connection_error)?;
            }
        }
        Ok(())
    }

    /// Waits for a piece, through any outage.
    pub(super) async fn take(&self) -> Job {
        loop {
            let Ok(Some(message)) = timeout(PULL_WAIT + REQUEST_TIMEOUT, self.pull()).await else {
                sleep(RETRY_DELAY).await;
                continue;
            };
            let piece = wire::decode(&message.payload).and_then(|index| {
                Piece::all(PIECES)
                    .nth(index)
                    .ok_or_else(|| Error::protocol("a piece that does not exist"))
            });
            match piece {
                Ok(piece) => return Job { piece, message },
                Err(error) => {
                    self.cluster.notices.tell(format_args!("skipped {error}"));
                    let _ = message.ack().await;
                }
            }
        }
    }

    async fn pull(&self) -> Option<jetstream::Message> {
        let consumer: PullConsumer = self
            .jetstream
            .get_consumer_from_stream(CONSUMER, self.search.queue())
            .await
            .ok()?;
        let mut batch = consumer
            .batch()
            .max_messages(1)
            .expires(PULL_WAIT)
            .messages()
            .await
            .ok()?;
        batch.next().await?.ok()
    }

    pub(super) async fn delete(&self) {
        // It may never have been made, and one that is missed is swept up later.
        let _ = self.jetstream.delete_stream(self.search.queue()).await;
    }
}

/// A piece that the queue has lent.
pub(super) struct Job {
    pub(super) piece: Piece,
    message: jetstream::Message,
}

impl Job {
    /// Keeps the piece from going to another worker for as long as this is polled.
    pub(super) async fn hold(&self) -> std::convert::Infallible {
        loop {
            sleep(ACK_WAIT / 3).await;
            let _ = self.message.ack_with(AckKind::Progress).await;
        }
    }

    /// Takes the piece off the queue. If that is lost, the piece is done twice and counted once.
    pub(super) async fn remove(self) {
        let _ = self.message.ack().await;
    }
}

/// Deletes the queues of callers that died. A stream cannot be told to expire by itself.
pub(super) async fn sweep(cluster: &Cluster) {
    let mut names = jetstream(cluster).stream_names();
    while let Some(Ok(name)) = names.next().await {
        let Some(search) = SearchId::of_queue(&name) else {
            continue;
        };
        let answer = cluster
            .ask::<()>(&search.desk(), &Request::<()>::Ping)
            .await;
        if answer.is_err_and(|error| error.kind() == ErrorKind::NobodyThere) {
            Queue::new(cluster, search).delete().await;
        }
    }
}

fn jetstream(cluster: &Cluster) -> jetstream::Context {
    let mut context = jetstream::new(cluster.client.clone());
    context.set_timeout(REQUEST_TIMEOUT);
    context
}
