//! Lending this machine's pool to a cluster.
//!
//! One goal reads the calls. For each search it starts a supervised session, which it finds again by
//! name. They form a group, so the worker drains or ends as one.

use std::collections::HashMap;
use std::future::pending;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt};
use tokio::time::timeout;

use super::Portable;
use super::portable::dividing_code;
use super::protocol::{CALLS, Call, SearchId, VERSION};
use super::session::{self, Closed};
use crate::nats::cluster::REQUEST_TIMEOUT;
use crate::nats::transport::Subscription;
use crate::nats::{Cluster, Error};
use crate::search::{Budget, Pool};
use crate::{Address, Goal, Group, Receiver, Restart, lower_priority, supervise_with};

/// Searches that one worker takes part in at once. Others wait until one ends.
const MOST_SEARCHES: usize = 64;
/// A search that went wrong will probably do so again, so the worker stays out of it for a while.
const FIRST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// [`session::work`] for one kind of problem.
type Work = for<'a> fn(
    &'a Cluster,
    &'a SearchId,
    Budget,
    &'a mut Receiver<Closed>,
) -> BoxFuture<'a, Result<(), Error>>;

/// Takes part in every search on a cluster whose kind of problem it knows.
///
/// ```no_run
/// # use klique::nats::{Error, Options, Worker};
/// # async fn run() -> Result<(), Error> {
/// let cluster = Options::new("nats://127.0.0.1:4222").connect().await?;
/// Worker::new(&cluster).solving::<klique::skeleton::Problem>().run().await
/// # }
/// ```
#[derive(Debug)]
#[must_use = "a worker does nothing until it is run"]
pub struct Worker {
    cluster: Cluster,
    kinds: HashMap<&'static str, Work>,
    budget: Budget,
}

impl Worker {
    /// A worker that knows no kind of problem yet.
    pub fn new(cluster: &Cluster) -> Self {
        Self {
            cluster: cluster.clone(),
            kinds: HashMap::new(),
            budget: Budget::unlimited(),
        }
    }

    /// Adds a kind of problem.
    pub fn solving<P: Portable>(mut self) -> Self {
        // Now, before an upgrade can put another executable in this one's place.
        dividing_code::<P>();
        self.kinds
            .insert(P::KIND, |cluster, search, budget, inbox| {
                session::work::<P>(cluster, search, budget, inbox).boxed()
            });
        self
    }

    /// Lends `pool` instead of the default, which has a thread for each core.
    pub fn pool(mut self, pool: &Pool) -> Self {
        self.budget = self.budget.pool(pool);
        self
    }

    /// Works until the future is dropped, through restarts of the server. Dropping it ends this
    /// machine's part in every search; the pieces that it held go to other workers.
    ///
    /// # Errors
    ///
    /// If the connection is closed for good.
    pub async fn run(self) -> Result<(), Error> {
        self.run_until(pending()).await
    }

    /// Works until `stop` completes. Then it hands its best solutions and its pieces back, so that
    /// nothing is lost and nobody waits for it, and returns within two seconds.
    ///
    /// # Errors
    ///
    /// If the connection is closed for good.
    pub async fn run_until(self, stop: impl Future<Output = ()>) -> Result<(), Error> {
        let calls = (self.cluster.transport.subscribe(CALLS.to_owned(), None)).await?;
        let goals = AbortOnDrop(Group::new());
        let dispatcher = Goal::new().name("worker").group(&goals.0);
        let mut dispatcher = dispatcher.spawn(self.dispatch(calls));
        tokio::select! {
            biased;
            () = stop => dispatcher.abort(),
            _ = &mut dispatcher => return Err(Error::connection("the connection is closed")),
        }
        // Leases that are not handed back in time expire.
        let _ = timeout(REQUEST_TIMEOUT, goals.0.drain()).await;
        Ok(())
    }

    async fn dispatch(self, mut calls: Subscription) {
        let (sessions, worker) = (Group::new(), self.cluster.transport.unique_name());
        let name = |search: &SearchId| format!("klique worker {worker} in search {search}");
        while let Some(call) = calls.next().await {
            match VERSION.decode(&call.payload) {
                Ok(Call::Open { search, kind }) => match self.kinds.get(&*kind) {
                    Some(&work) => self.open_session(&sessions, name(&search), search, work),
                    None => self.cluster.notices.tell(format_args!(
                        "skipped a search for {kind:.60}, which this worker does not know"
                    )),
                },
                Ok(Call::Closed { search }) => {
                    if let Some(session) = Address::lookup(&name(&search)) {
                        let _ = session.try_send(Closed);
                    }
                }
                Err(error) => self.cluster.notices.tell(format_args!("skipped {error}")),
            }
        }
    }

    /// Does nothing if a session has the name, or if there are too many.
    fn open_session(&self, sessions: &Group, name: String, search: SearchId, work: Work) {
        let (address, inbox) = crate::address(1);
        if sessions.len() >= MOST_SEARCHES || address.register(&name).is_err() {
            return;
        }
        let (cluster, budget) = (self.cluster.clone(), self.budget.clone());
        let run = async move |inbox: &mut Receiver<Closed>| {
            match work(&cluster, &search, budget.clone(), inbox).await {
                Err(error) if !error.may_pass() => {
                    cluster.notices.tell(format_args!("left a search: {error}"));
                    Err(crate::Error::new(error))
                }
                // A caller that was only out of reach calls again.
                _ => Ok(()),
            }
        };
        let policy = Restart::at_most(usize::MAX).backoff(FIRST_PAUSE, LONGEST_PAUSE);
        let session = supervise_with(sessions.entrance(inbox), policy, run);
        // Calls come first: they are quick, and one that closes a search frees the pool.
        let goal = lower_priority(1).name(name).group(sessions);
        // A name does not keep its inbox open, so the session holds its own address.
        goal.spawn(session.map(|_| drop(address)));
    }
}

struct AbortOnDrop(Group);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}
