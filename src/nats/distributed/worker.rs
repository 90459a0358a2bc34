//! Lending this machine's pool to a cluster.

use std::collections::HashMap;
use std::future::pending;
use std::pin::pin;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::sleep;

use super::portable::dividing_code;
use super::protocol::{CALLS, Call, SearchId, VERSION};
use super::{Portable, session};
use crate::nats::{Cluster, Error};
use crate::search::{Budget, Pool};

/// Searches that one worker takes part in at once. Others wait until one ends.
const MOST_SEARCHES: usize = 64;
/// How long to stay out of a search that went wrong, rather than fail again at its every call.
const TIME_OUT_OF_FAULTY_SEARCH: Duration = Duration::from_secs(10);

type Leave = BoxFuture<'static, ()>;
type Work = fn(Cluster, SearchId, Budget, Leave) -> BoxFuture<'static, Result<(), Error>>;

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
            .insert(P::KIND, |cluster, search, budget, leave| {
                async move { session::work::<P>(&cluster, &search, budget, leave).await }.boxed()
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
        let stop = pin!(stop);
        let mut calls = calls.take_until(stop);
        let (drain, draining) = crate::var::<()>();
        let mut tasks = JoinSet::new();
        let mut sessions: HashMap<SearchId, AbortHandle> = HashMap::new();
        while let Some(call) = calls.next().await {
            while tasks.try_join_next().is_some() {}
            sessions.retain(|_, session| !session.is_finished());
            match VERSION.decode(&call.payload) {
                Ok(Call::Open { search, kind })
                    if !sessions.contains_key(&search) && sessions.len() < MOST_SEARCHES =>
                {
                    let leave = draining.clone().map(drop).boxed();
                    if let Some(session) = self.session(&search, &kind, leave) {
                        sessions.insert(search, tasks.spawn(session));
                    }
                }
                Ok(Call::Open { .. }) => {}
                Ok(Call::Closed { search }) => {
                    sessions.remove(&search).iter().for_each(AbortHandle::abort)
                }
                Err(error) => _ = self.cluster.refuse(&error),
            }
        }
        drain.bind(());
        let drained = async { while tasks.join_next().await.is_some() {} };
        let _ = tokio::time::timeout(crate::nats::cluster::REQUEST_TIMEOUT, drained).await;
        if calls.take_result().is_some() {
            Ok(())
        } else {
            Err(Error::connection("the connection is closed"))
        }
    }

    fn session(
        &self,
        search: &SearchId,
        kind: &str,
        leave: Leave,
    ) -> Option<impl Future<Output = ()> + use<>> {
        let cluster = self.cluster.clone();
        let Some(work) = self.kinds.get(kind) else {
            cluster.notices.tell(format_args!(
                "skipped a search for {kind:.60}, which this worker does not know"
            ));
            return None;
        };
        let work = work(cluster.clone(), search.clone(), self.budget.clone(), leave);
        Some(async move {
            if let Err(error) = work.await
                && !error.may_pass()
            {
                cluster.notices.tell(format_args!("left a search: {error}"));
                sleep(TIME_OUT_OF_FAULTY_SEARCH).await;
            }
        })
    }
}
