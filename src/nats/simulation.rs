//! A network in memory and machines on virtual time, for tests of the protocols.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use tokio::time::{Instant, sleep};

use super::notices::Notices;
use super::transport::{Incoming, Subscription, Transport};
use super::{Cluster, Error, ErrorKind, lock};
use crate::Explorer;
use crate::random::Rng;
use crate::search::Pool;

const NETWORKS: u64 = 4;
const SCHEDULES_PER_NETWORK: usize = 2;
const LONGEST_DELAY_MILLIS: usize = 8;
/// The virtual time that a slice takes.
pub(super) const SLICE: Duration = Duration::from_millis(5);

/// Delays and reorders every message, and loses or repeats some. That is worse than NATS.
#[derive(Clone)]
pub(super) struct Network(Arc<Mutex<State>>);

struct State {
    chance: Rng,
    faults_in_1000: usize,
    max_payload: usize,
    names: u64,
    subscribers: Vec<(String, UnboundedSender<Incoming>)>,
    notices: Vec<String>,
}

impl Network {
    pub(super) fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(State {
            chance: Rng::new(seed),
            faults_in_1000: 0,
            max_payload: 1 << 20,
            names: 0,
            subscribers: Vec::new(),
            notices: Vec::new(),
        })))
    }

    /// So many messages in a thousand are lost, and as many of the rest come twice.
    pub(super) fn set_faults(&self, in_1000: usize) {
        lock(&self.0).faults_in_1000 = in_1000;
    }

    pub(super) fn set_max_payload(&self, bytes: usize) {
        lock(&self.0).max_payload = bytes;
    }

    pub(super) fn connect(&self) -> Cluster {
        let network = self.clone();
        let notices = Notices::new(move |notice| lock(&network.0).notices.push(notice.to_owned()));
        Cluster::new(Arc::new(self.clone()), "the simulation", notices)
    }

    /// What all machines have told their users.
    pub(super) fn notices(&self) -> Vec<String> {
        lock(&self.0).notices.clone()
    }

    /// Sleeps for a random time of up to `longest`.
    pub(super) async fn dawdle(&self, longest: Duration) {
        let part = lock(&self.0).chance.unit();
        sleep(longest.mul_f32(part)).await;
    }

    /// Says whether anyone listens.
    fn send(&self, subject: &str, payload: &Bytes, reply_to: Option<&str>) -> bool {
        let state = &mut *lock(&self.0);
        assert!(payload.len() <= state.max_payload, "{subject} overflows");
        state.subscribers.retain(|(_, inbox)| !inbox.is_closed());
        let mut is_heard = false;
        for (_, inbox) in state.subscribers.iter().filter(|(to, _)| to == subject) {
            is_heard = true;
            let mut is_faulty = || state.chance.below(1000) < state.faults_in_1000;
            let copies = if is_faulty() {
                0
            } else {
                1 + usize::from(is_faulty())
            };
            for _ in 0..copies {
                let delay = Duration::from_millis(state.chance.below(LONGEST_DELAY_MILLIS) as u64);
                let (inbox, payload) = (inbox.clone(), payload.clone());
                let reply_to = reply_to.map(str::to_owned);
                tokio::spawn(async move {
                    sleep(delay).await;
                    let _ = inbox.unbounded_send(Incoming { payload, reply_to });
                });
            }
        }
        is_heard
    }
}

#[async_trait]
impl Transport for Network {
    async fn request(&self, subject: &str, payload: Bytes) -> Result<Bytes, Error> {
        let inbox = self.unique_name();
        let mut replies = self.subscribe(inbox.clone(), None).await?;
        if !self.send(subject, &payload, Some(&inbox)) {
            return Err(Error::new(ErrorKind::NobodyThere, "nobody is listening"));
        }
        Ok(replies.next().await.expect("it stays open").payload)
    }

    async fn publish(&self, subject: &str, payload: Bytes) {
        self.send(subject, &payload, None);
    }

    async fn subscribe(&self, subject: String, _: Option<&str>) -> Result<Subscription, Error> {
        let (inbox, messages) = unbounded();
        lock(&self.0).subscribers.push((subject, inbox));
        Ok(messages.boxed())
    }

    async fn flush(&self) {}

    fn max_payload(&self) -> usize {
        lock(&self.0).max_payload
    }

    fn unique_name(&self) -> String {
        let names = &mut lock(&self.0).names;
        *names += 1;
        format!("{names:022}")
    }

    fn trouble(&self) -> Option<String> {
        None
    }
}

/// A pool of one thread that is really a goal, and runs a slice every [`SLICE`].
pub(super) fn pool() -> Pool {
    let (pool, mut run_slice) = Pool::by_hand();
    crate::spawn(async move {
        let mut last_slice = Instant::now();
        loop {
            if run_slice() {
                last_slice = Instant::now();
            }
            // Looking less often while there is no work keeps long waits cheap to simulate.
            sleep(SLICE.max(last_slice.elapsed() / 8)).await;
        }
    });
    pool
}

/// Runs `test` under several schedules, on each of several networks.
pub(super) fn explore<F: Future<Output = ()> + Send + 'static>(test: impl Fn(Network) -> F) {
    for seed in 0..NETWORKS {
        let explorer = Explorer::new().series(seed).runs(SCHEDULES_PER_NETWORK);
        explorer.run(|| test(Network::new(seed)));
    }
}
