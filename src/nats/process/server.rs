//! The side where the process runs.

use std::collections::VecDeque;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use serde::Serialize;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until};

use super::protocol::{
    self, Answer, MOST_SLOTS, Open, Packed, Request, VERSION, how_many_fit, room, size_in_list,
};
use super::{IncomingSlots, Message};
use crate::nats::cluster::REQUEST_TIMEOUT;
use crate::nats::transport::{Incoming, Subscription};
use crate::nats::{Cluster, Error, wire};
use crate::{BoundedMerger, BoundedSender, Receiver, TrySendError};

/// Unread messages from all clients together. Past this the clients wait.
const INBOX_CAPACITY: usize = 1024;
const MOST_SESSIONS: usize = 4096;
/// A live client is never silent for more than a second or two.
const SESSION_EXPIRY: Duration = Duration::from_secs(30);
/// How long a request for answers is held while there are none.
const LONGEST_HOLD: Duration = REQUEST_TIMEOUT.checked_div(2).unwrap();

impl Cluster {
    /// Offers a process under `name`, and returns its inbox: every client's messages, each client's
    /// in order. Dropping the inbox withdraws the offer and fails the unanswered slots.
    ///
    /// If several processes have one name, each new client gets one of them.
    ///
    /// # Errors
    ///
    /// If the name is not 1 to 64 letters, digits and `-_:`, or the connection is closed.
    pub async fn serve<M: Message>(&self, name: &str) -> Result<Receiver<M>, Error> {
        let subject = protocol::process(name)?;
        let clients = self.transport.subscribe(subject, Some("servers")).await?;
        let (merger, inbox) = crate::bounded_merger(INBOX_CAPACITY);
        tokio::spawn(admit(self.clone(), clients, merger));
        Ok(inbox.outside())
    }
}

async fn admit<M: Message>(cluster: Cluster, clients: Subscription, merger: BoundedMerger<M>) {
    let (process, permits) = (merger.input(), Arc::new(Semaphore::new(MOST_SESSIONS)));
    let mut clients = std::pin::pin!(clients.take_until(process.closed()));
    while let Some(request) = clients.next().await {
        let opened = open(&cluster, &request.payload, merger.input(), &permits).await;
        answer(&cluster, &request, opened).await;
    }
}

async fn open<M: Message>(
    cluster: &Cluster,
    request: &[u8],
    process: BoundedSender<M>,
    permits: &Arc<Semaphore>,
) -> Result<String, Error> {
    let Open { kind } = VERSION.decode(request)?;
    if kind != M::KIND {
        return Err(Error::protocol(format_args!(
            "a client of {kind:.60}, where {} is served",
            M::KIND
        )));
    }
    let permit = Arc::clone(permits).try_acquire_owned();
    let permit = permit
        .map_err(|_| Error::protocol(format_args!("a client past the limit of {MOST_SESSIONS}")))?;
    let name = cluster.transport.unique_name();
    let requests = cluster
        .transport
        .subscribe(protocol::session(&name), None)
        .await?;
    tokio::spawn(
        Session::new(cluster.clone(), process)
            .run(requests)
            .map(|()| drop(permit)),
    );
    Ok(name)
}

async fn answer(cluster: &Cluster, request: &Incoming, answer: Result<impl Serialize, Error>) {
    if let Ok(payload) = VERSION.encode(&answer.map_err(|error| cluster.refuse(&error))) {
        cluster.reply(request, payload).await;
    }
}

struct Session<M> {
    cluster: Cluster,
    process: BoundedSender<M>,
    taken: u64,
    unanswered: FuturesUnordered<BoxFuture<'static, Answer>>,
    /// Answers, with their sizes, that the client is not yet known to have.
    uncollected: VecDeque<(Answer, usize)>,
    collected: u64,
    /// A request for answers that is being held.
    collector: Option<Incoming>,
}

impl<M: Message> Session<M> {
    fn new(cluster: Cluster, process: BoundedSender<M>) -> Self {
        let (unanswered, uncollected) = Default::default();
        Self {
            cluster,
            process,
            taken: 0,
            unanswered,
            uncollected,
            collected: 0,
            collector: None,
        }
    }

    async fn run(mut self, mut requests: Subscription) {
        let (mut last_heard, mut hold_until) = (Instant::now(), Instant::now());
        loop {
            tokio::select! {
                biased;
                Some(request) = requests.next() => {
                    last_heard = Instant::now();
                    match VERSION.decode(&request.payload) {
                        Ok(Request::Send { first, messages }) => {
                            let taken = self.take(first, messages);
                            answer(&self.cluster, &request, taken).await;
                        }
                        Ok(Request::Collect { collected }) => {
                            self.forget(collected);
                            if self.is_over() {
                                let ended = Error::protocol("a client, because the process has ended");
                                return answer(&self.cluster, &request, Err::<(), _>(ended)).await;
                            }
                            (self.collector, hold_until) = (Some(request), last_heard + LONGEST_HOLD);
                        }
                        Ok(Request::Close) => return answer(&self.cluster, &request, Ok(())).await,
                        Err(error) => answer(&self.cluster, &request, Err::<(), _>(error)).await,
                    }
                }
                Some(answer) = self.unanswered.next() => self.store(answer),
                () = sleep_until(hold_until), if self.collector.is_some() => self.hand_over().await,
                () = sleep_until(last_heard + SESSION_EXPIRY) => return,
            }
            while let Some(Some(answer)) = self.unanswered.next().now_or_never() {
                self.store(answer);
            }
            if !self.uncollected.is_empty() {
                self.hand_over().await;
            }
        }
    }

    /// Passes on the messages that are new, as far as there is room, and returns the total taken.
    fn take(&mut self, first: u64, messages: Vec<Packed>) -> Result<u64, Error> {
        let repeats = self
            .taken
            .checked_sub(first)
            .ok_or_else(|| Error::protocol("a message out of turn"))?;
        for Packed { body, slots } in messages
            .into_iter()
            .skip(repeats.try_into().unwrap_or(usize::MAX))
        {
            let mut made = IncomingSlots(Vec::new());
            let sent = serde_json::from_value(body)
                .map(|body| self.process.try_send(M::unpack(body, &mut made)));
            let (made, fault) = match sent {
                Ok(Ok(())) => (made.0, "the process made no such reply slot".to_owned()),
                Ok(Err(TrySendError::Full(_))) => break,
                Ok(Err(_)) => (Vec::new(), "the process has ended".to_owned()),
                Err(cause) => (Vec::new(), self.cluster.refuse(&wire::malformed(cause))),
            };
            let faults = std::iter::repeat_with(|| ready(Err(fault.clone())).boxed());
            for (slot, value) in slots.take(MOST_SLOTS).zip(made.into_iter().chain(faults)) {
                self.unanswered
                    .push(value.map(move |value| Answer { slot, value }).boxed());
            }
            self.taken += 1;
        }
        Ok(self.taken)
    }

    /// Whether the process has ended and the client has every answer.
    fn is_over(&self) -> bool {
        self.process.is_closed() && self.unanswered.is_empty() && self.uncollected.is_empty()
    }

    fn store(&mut self, mut answer: Answer) {
        let mut size = size_in_list(&answer);
        if size > room(&self.cluster) {
            let too_large = Error::too_large(self.cluster.transport.max_payload());
            answer.value = Err(format!("the reply is {too_large}"));
            size = size_in_list(&answer);
        }
        self.uncollected.push_back((answer, size));
    }

    fn forget(&mut self, collected: u64) {
        while self.collected < collected && self.uncollected.pop_front().is_some() {
            self.collected += 1;
        }
    }

    async fn hand_over(&mut self) {
        if let Some(request) = self.collector.take() {
            let count = how_many_fit(
                self.uncollected.iter().map(|&(_, size)| size),
                room(&self.cluster),
            );
            let answers: Vec<_> = self
                .uncollected
                .iter()
                .take(count)
                .map(|(answer, _)| answer)
                .collect();
            answer(&self.cluster, &request, Ok(answers)).await;
        }
    }
}
