//! Lending this machine's pool to a cluster.

use std::collections::HashMap;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::sleep;

use super::protocol::{CALLS, Call, SearchId};
use super::queue::sweep;
use super::{Portable, shift};
use crate::nats::cluster::connection_error;
use crate::nats::{Cluster, Error, wire};
use crate::search::{Budget, Pool};

/// Searches that one worker takes part in at once. Others wait until one ends.
const MOST_SEARCHES: usize = 64;
/// How often to look for the queues of callers that died unseen.
const SWEEP_INTERVAL: Duration = Duration::from_secs(30);
/// How long to stay out of a search that went wrong, rather than fail again at its every call.
const TIME_OUT_OF_FAULTY_SEARCH: Duration = Duration::from_secs(10);

type Shift = fn(Cluster, SearchId, Budget) -> BoxFuture<'static, Error>;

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
    kinds: HashMap<&'static str, Shift>,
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
        self.kinds.insert(P::KIND, |cluster, search, budget| {
            shift::work::<P>(cluster, search, budget).boxed()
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
        let mut calls = self.cluster.listen(CALLS.to_owned()).await?;
        let mut tasks = JoinSet::new();
        tasks.spawn(keep_sweeping(self.cluster.clone()));
        let mut shifts: HashMap<SearchId, AbortHandle> = HashMap::new();
        while let Some(call) = calls.next().await {
            while tasks.try_join_next().is_some() {}
            shifts.retain(|_, shift| !shift.is_finished());
            match wire::decode(&call.payload) {
                Ok(Call::Open { search, kind })
                    if !shifts.contains_key(&search) && shifts.len() < MOST_SEARCHES =>
                {
                    if let Some(shift) = self.shift(&search, &kind) {
                        shifts.insert(search, tasks.spawn(shift));
                    }
                }
                Ok(Call::Open { .. }) => {}
                Ok(Call::Closed { search }) => {
                    shifts.remove(&search).iter().for_each(AbortHandle::abort)
                }
                Err(error) => self.cluster.notices.tell(format_args!("skipped {error}")),
            }
        }
        Err(connection_error("the connection is closed"))
    }

    fn shift(&self, search: &SearchId, kind: &str) -> Option<impl Future<Output = ()> + use<>> {
        let cluster = self.cluster.clone();
        let Some(work) = self.kinds.get(kind) else {
            cluster.notices.tell(format_args!(
                "skipped a search for {kind:.60}, which this worker does not know"
            ));
            return None;
        };
        let work = work(cluster.clone(), search.clone(), self.budget.clone());
        Some(async move {
            let error = work.await;
            if error.may_pass() {
                sweep(&cluster).await;
            } else {
                cluster.notices.tell(format_args!("left a search: {error}"));
                sleep(TIME_OUT_OF_FAULTY_SEARCH).await;
            }
        })
    }
}

async fn keep_sweeping(cluster: Cluster) {
    loop {
        sweep(&cluster).await;
        sleep(SWEEP_INTERVAL).await;
    }
}
