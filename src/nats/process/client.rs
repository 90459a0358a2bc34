//! The side that uses the process.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Mutex;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::Notify;
use tokio::time::sleep;

use super::message::Waiting;
use super::protocol::{
    self, Answer, MOST_SLOTS, Open, Packed, Request, VERSION, how_many_fit, room, size_in_list,
};
use super::{Message, OutgoingSlots};
use crate::nats::{Cluster, Error, ErrorKind, lock, wire};
use crate::{Receiver, Sender};

/// The most messages that are packed ahead of what the process has taken.
const BATCH: usize = 512;
const FULL_INBOX_DELAY: Duration = Duration::from_millis(20);

impl Cluster {
    /// A stream to the process that is served under `name`.
    ///
    /// The stream is unbounded. Messages arrive in order and at most once, through a restart of the
    /// NATS server too. Each reply slot gets its answer or an error. Once the process has been out
    /// of reach for five seconds, the waiting slots fail and the stream closes; their messages may
    /// have had effect.
    ///
    /// # Errors
    ///
    /// If no process of this name and kind answers within five seconds.
    pub async fn reach<M: Message>(&self, name: &str) -> Result<Sender<M>, Error> {
        let kind = M::KIND.to_owned();
        let session: String = ask(self, &protocol::process(name)?, &Open { kind })
            .await
            .map_err(|error| out_of_reach(name, &error))?;
        let link = Link {
            cluster: self.clone(),
            name: name.to_owned(),
            subject: protocol::session(&session),
            slots: Mutex::default(),
            answered: Notify::new(),
        };
        let (sender, messages) = crate::stream();
        let unsettled = self.unsettle().await;
        tokio::spawn(link.run(messages).map(|()| drop(unsettled)));
        Ok(sender.outside())
    }
}

struct Link {
    cluster: Cluster,
    name: String,
    subject: String,
    slots: Mutex<Slots>,
    answered: Notify,
}

#[derive(Default)]
struct Slots {
    waiting: HashMap<u64, Waiting>,
    numbered: u64,
}

impl Link {
    async fn run<M: Message>(self, mut messages: Receiver<M>) {
        let error = tokio::select! {
            biased;
            Err(error) = self.collect() => error,
            sent = self.send_and_close(&mut messages) => match sent {
                Ok(()) => return,
                Err(error) => error,
            },
        };
        let error = out_of_reach(&self.name, &error);
        messages.close();
        let mut unanswered = OutgoingSlots(
            lock(&self.slots)
                .waiting
                .drain()
                .map(|(_, slot)| slot)
                .collect(),
        );
        while let Some(unsent) = messages.next().await {
            unsent.pack(&mut unanswered);
        }
        unanswered
            .0
            .into_iter()
            .for_each(|slot| slot(Err(error.clone())));
    }

    async fn send_and_close<M: Message>(&self, messages: &mut Receiver<M>) -> Result<(), Error> {
        let mut batches = messages.ready_chunks(BATCH);
        let (mut first, mut window) = (0, BATCH);
        while let Some(batch) = batches.next().await {
            let (mut packed, mut sizes): (Vec<_>, Vec<_>) =
                batch.into_iter().filter_map(|m| self.pack(m)).unzip();
            while !packed.is_empty() {
                let offered =
                    how_many_fit(sizes.iter().copied().take(window), room(&self.cluster)).max(1);
                let request = Request::Send {
                    first,
                    messages: &packed[..offered],
                };
                let total: u64 = ask(&self.cluster, &self.subject, &request).await?;
                let taken = total.saturating_sub(first).min(offered as u64);
                first += taken;
                packed.drain(..taken as usize);
                sizes.drain(..taken as usize);
                if taken < offered as u64 {
                    // The inbox is full, so whatever is offered beyond the process's pace is wasted.
                    window = taken as usize + 1;
                    sleep(FULL_INBOX_DELAY).await;
                } else {
                    window = BATCH.min(2 * window);
                }
            }
        }
        while !lock(&self.slots).waiting.is_empty() {
            self.answered.notified().await;
        }
        // If this is lost, the session expires.
        let close = VERSION.encode(&Request::<()>::Close)?;
        let _ = self.cluster.request(&self.subject, close).await;
        Ok(())
    }

    /// The message and its size. One that cannot be sent fails by itself, and the stream goes on.
    fn pack<M: Message>(&self, message: M) -> Option<(Packed, usize)> {
        let mut kept = OutgoingSlots(Vec::new());
        let body = serde_json::to_value(message.pack(&mut kept)).map_err(wire::unwritable);
        let mut slots = lock(&self.slots);
        let numbers = slots.numbered..slots.numbered + kept.0.len() as u64;
        let packed = body.and_then(|body| {
            let packed = Packed {
                body,
                slots: numbers.clone(),
            };
            let size = size_in_list(&packed);
            if kept.0.len() > MOST_SLOTS {
                Err(Error::new(
                    ErrorKind::TooLarge,
                    format_args!("a message with over {MOST_SLOTS} reply slots"),
                ))
            } else if size > room(&self.cluster) {
                Err(Error::too_large(self.cluster.transport.max_payload()))
            } else {
                Ok((packed, size))
            }
        });
        match packed {
            Ok(packed) => {
                slots.numbered = numbers.end;
                slots.waiting.extend(numbers.zip(kept.0));
                Some(packed)
            }
            Err(error) => {
                drop(slots);
                self.cluster.notices.tell(format_args!("skipped {error}"));
                kept.0.into_iter().for_each(|slot| slot(Err(error.clone())));
                None
            }
        }
    }

    /// Binds the slots as their answers come. Its steady requests also keep the session alive.
    async fn collect(&self) -> Result<Infallible, Error> {
        let mut collected = 0;
        loop {
            let request = Request::<()>::Collect { collected };
            let answers: Vec<Answer> = ask(&self.cluster, &self.subject, &request).await?;
            collected += answers.len() as u64;
            for Answer { slot, value } in answers {
                let waiting = lock(&self.slots).waiting.remove(&slot);
                if let Some(bind) = waiting {
                    bind(value.map_err(|why| Error::new(ErrorKind::Process, why)));
                }
            }
            self.answered.notify_one();
        }
    }
}

async fn ask<A: DeserializeOwned>(
    cluster: &Cluster,
    subject: &str,
    request: &impl Serialize,
) -> Result<A, Error> {
    VERSION.decode_answer(&cluster.insist(subject, VERSION.encode(request)?).await?)
}

fn out_of_reach(name: &str, cause: &Error) -> Error {
    Error::new(
        cause.kind(),
        format_args!("cannot reach the process {name}: {cause}"),
    )
}
