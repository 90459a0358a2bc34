//! Starting a search on a cluster and seeing it through.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use futures::StreamExt;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};

use super::coordinator::Coordinator;
use super::participant::Participant;
use super::protocol::{CALLS, Call, SearchId, VERSION};
use super::{Portable, transfer};
use crate::nats::cluster::PATIENCE;
use crate::nats::transport::Subscription;
use crate::nats::{Cluster, Error, ErrorKind, lock};
use crate::search::{self, Budget, Ending, Handle, Limit, Solutions};

/// How often the search is announced.
const CALL_INTERVAL: Duration = Duration::from_millis(500);
/// Longer than the gap between reports from even a thousand workers.
const WORRYING_SILENCE: Duration = Duration::from_secs(2);
/// A server that works has passed on one of our own messages more recently than this.
const SERVER_SILENCE: Duration = CALL_INTERVAL.saturating_mul(3);
/// How long the end of a search may wait for a server that takes no more bytes.
const FAREWELL_TIME: Duration = Duration::from_millis(200);

impl Cluster {
    /// Searches with every [`Worker`](super::Worker) of this kind of problem, and with this
    /// machine's threads unless the budget gives it 0. The stream and the outcomes are those of a
    /// search on one machine, but a budget of steps is shared by all and is not repeatable.
    ///
    /// Dropping the future, or the stream that it gives, ends the search everywhere.
    ///
    /// # Errors
    ///
    /// If the problem cannot be sent, or if there are no local threads and no worker joins within
    /// five seconds.
    pub async fn solve<P: Portable>(
        &self,
        problem: P,
        budget: Budget,
    ) -> Result<Solutions<P::Solution>, Error> {
        let (problem, (search, solutions)) = (Arc::new(problem), search::open(budget.clone()));
        let notices = self.notices.clone();
        let coordinator = Coordinator::new(problem.clone(), search.clone(), &budget, notices)?;
        let id = SearchId::try_from(self.transport.unique_name()).map_err(Error::protocol)?;
        let requests = self.transport.subscribe(id.subject(), None).await?;
        let unsettled = self.unsettle().await;
        let own_threads = (budget.threads != Some(0))
            .then(|| Participant::start(problem, search.clone(), self.notices.clone()));
        let caller = Arc::new(Caller {
            cluster: self.clone(),
            id,
            search,
            own_threads,
            coordinator: Mutex::new(coordinator),
            server_heard: Mutex::default(),
            on_request: Notify::new(),
        });
        let running = Arc::clone(&caller);
        tokio::spawn(async move {
            running.run(requests).await;
            drop(unsettled);
        });
        if caller.own_threads.is_none() {
            caller.first_worker().await?;
        }
        Ok(solutions)
    }
}

struct Caller<P: Portable> {
    cluster: Cluster,
    id: SearchId,
    search: Handle<P::Solution>,
    own_threads: Option<Arc<Participant<P::Solution>>>,
    coordinator: Mutex<Coordinator<P>>,
    server_heard: Mutex<Option<Instant>>,
    on_request: Notify,
}

impl<P: Portable> Caller<P> {
    async fn run(&self, requests: Subscription) {
        // Each goes on by itself, so a server that hangs holds up neither the deadline nor the
        // caller's own threads.
        let work = futures::future::join4(
            self.keep_deadline(),
            self.direct_own_threads(),
            self.announce(),
            self.answer(requests),
        );
        tokio::select! {
            biased;
            () = self.search.ended() => {}
            _ = work => {}
        }
        let ran_out = self.search.ending() == Some(Ending::Deadline);
        if ran_out && self.own_threads.is_some() && self.last_heard().is_none() {
            self.cluster.notices.tell(self.why_no_worker());
        }
        let farewell = async {
            let search = self.id.clone();
            self.call(&Call::Closed { search }).await;
            self.cluster.transport.flush().await;
        };
        let _ = timeout(FAREWELL_TIME, farewell).await;
    }

    async fn keep_deadline(&self) {
        let left = lock(&self.coordinator).left();
        match left {
            Limit::Time(left) => sleep(left).await,
            Limit::Steps(0) => {}
            Limit::Steps(_) | Limit::Unlimited => return,
        }
        // As on one machine, a search here gets one slice, after which the pool ends it.
        if self.own_threads.is_none() || self.search.steps() > 0 {
            self.search.end(Ending::Deadline);
        }
    }

    async fn direct_own_threads(&self) {
        let Some(participant) = &self.own_threads else {
            return;
        };
        loop {
            let progress = participant.progress();
            let told = progress.proving.clone();
            let assigned = lock(&self.coordinator).assign_own_threads(progress);
            match assigned {
                Ok(assignment) => participant.follow(told.as_ref(), assignment),
                Err(error) => self.search.end(Ending::Failed(error.to_string())),
            }
            let interval = lock(&self.coordinator).interval();
            let _ = timeout(interval, participant.news()).await;
        }
    }

    async fn announce(&self) {
        let call = Call::Open {
            search: self.id.clone(),
            kind: P::KIND.to_owned(),
        };
        let (began, mut was_silent) = (Instant::now(), false);
        loop {
            self.call(&call).await;
            // An empty message to ourselves tells a silent server from missing workers.
            let transport = &self.cluster.transport;
            transport.publish(&self.id.subject(), Bytes::new()).await;
            sleep(CALL_INTERVAL).await;
            let is_silent = self.last_heard().unwrap_or(began).elapsed() > WORRYING_SILENCE;
            if is_silent && !was_silent {
                let why = self.why_no_worker();
                (self.cluster.notices).tell(format_args!("{why}; workers may still join"));
            }
            was_silent = is_silent;
        }
    }

    async fn call(&self, call: &Call) {
        if let Ok(payload) = VERSION.encode(call) {
            self.cluster.transport.publish(CALLS, payload).await;
        }
    }

    async fn answer(&self, mut requests: Subscription) {
        let mut transfers = transfer::Server::default();
        while let Some(request) = requests.next().await {
            *lock(&self.server_heard) = Some(Instant::now());
            if request.payload.is_empty() {
                continue;
            }
            let max_payload = self.cluster.transport.max_payload();
            let answer = |whole: &[u8]| lock(&self.coordinator).answer(whole);
            let reply = (transfers.reply(&request.payload, max_payload, answer))
                .or_else(|error| transfer::refusal(&self.cluster.refuse(&error)));
            self.on_request.notify_one();
            if let Ok(reply) = reply {
                self.cluster.reply(&request, reply).await;
            }
        }
    }

    async fn first_worker(&self) -> Result<(), Error> {
        let joined = async {
            while self.last_heard().is_none() {
                self.on_request.notified().await;
            }
        };
        tokio::select! {
            biased;
            () = joined => Ok(()),
            _ = timeout(PATIENCE, self.search.ended()) => Err(self.why_no_worker()),
        }
    }

    fn last_heard(&self) -> Option<Instant> {
        lock(&self.coordinator).last_heard()
    }

    fn why_no_worker(&self) -> Error {
        let address = self.cluster.address();
        if let Some(why) = lock(&self.coordinator).last_declined() {
            return Error::protocol(why);
        }
        if lock(&self.server_heard).is_some_and(|heard| heard.elapsed() < SERVER_SILENCE) {
            let nobody = format_args!("no worker for {} answers at {address}", P::KIND);
            return Error::new(ErrorKind::NobodyThere, nobody);
        }
        let trouble = self.cluster.transport.trouble();
        let trouble = trouble.map_or(String::new(), |trouble| format!(" ({trouble})"));
        Error::new(
            ErrorKind::Connection,
            format_args!("no message gets through the NATS server at {address}{trouble}"),
        )
    }
}
