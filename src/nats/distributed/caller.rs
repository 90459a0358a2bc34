//! Starting a search on a cluster and seeing it through.

use std::sync::Arc;
use std::time::Duration;

use async_nats::Subscriber;
use futures::StreamExt;
use tokio::time::{sleep, timeout};

use super::Portable;
use super::crew::Crew;
use super::desk::Desk;
use super::protocol::{Allowance, CALLS, Call, SearchId};
use super::queue::{Queue, sweep};
use crate::nats::cluster::{PATIENCE, REQUEST_TIMEOUT};
use crate::nats::{Cluster, Error, ErrorKind};
use crate::search::{Budget, Ending, Handle, Solution, Solutions};

/// How often the search is announced and its queue is checked.
const CALL_INTERVAL: Duration = Duration::from_millis(500);
/// How often the caller looks whether its search has ended.
const WATCH_INTERVAL: Duration = Duration::from_millis(5);
/// Longer than the gap between reports from even a thousand workers.
const WORRYING_SILENCE: Duration = Duration::from_secs(2);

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
        let (hub, solutions) = Handle::without_tasks(budget.clone());
        if let Some(bound) = problem.bound() {
            hub.tighten(bound);
        }
        let desk = Arc::new(Desk::new(problem, hub, &budget)?);
        let search = SearchId::try_from(self.unique_name()).map_err(Error::protocol)?;
        let requests = self.listen(search.desk()).await?;
        let caller = Caller {
            cluster: self.clone(),
            search,
            desk: Arc::clone(&desk),
            budget,
        };
        let needs_workers = !caller.searches_too();
        let (unsettled, last_resort) = (self.unsettle().await, EndOnDrop(desk.hub.clone()));
        tokio::spawn(async move {
            caller.run(requests).await;
            drop((unsettled, last_resort));
        });
        if needs_workers && !first_worker_joins(&desk).await {
            return Err(Error::new(ErrorKind::NobodyThere, no_worker::<P>(self)));
        }
        Ok(solutions)
    }
}

struct Caller<P: Portable> {
    cluster: Cluster,
    search: SearchId,
    desk: Arc<Desk<P>>,
    budget: Budget,
}

impl<P: Portable> Caller<P> {
    async fn run(self, requests: Subscriber) {
        let queue = Queue::new(&self.cluster, self.search.clone());
        let work = async {
            tokio::join!(
                self.answer(requests),
                self.search_here(),
                self.call(),
                self.stock(&queue),
                sweep(&self.cluster)
            )
        };
        tokio::select! {
            biased;
            () = self.watch() => {}
            _ = work => {}
        }
        let ran_out = matches!(
            self.desk.allowance(),
            Allowance::Time(Duration::ZERO) | Allowance::Steps(0)
        );
        if ran_out && self.searches_too() && self.desk.last_heard().is_none() {
            self.cluster.notices.tell(no_worker::<P>(&self.cluster));
        }
        if self.cluster.is_connected() {
            self.cluster
                .broadcast(
                    CALLS,
                    &Call::Closed {
                        search: self.search.clone(),
                    },
                )
                .await;
            let _ = timeout(REQUEST_TIMEOUT, queue.delete()).await;
        }
    }

    async fn answer(&self, mut requests: Subscriber) {
        while let Some(request) = requests.next().await {
            self.desk.serve(&self.cluster, &request).await;
        }
    }

    fn searches_too(&self) -> bool {
        self.budget.threads != Some(0)
    }

    /// Keeps the budget on this machine, whatever becomes of the others.
    async fn watch(&self) {
        let hub = &self.desk.hub;
        // As on one machine, the search here gets a slice of the smallest budget.
        let may_end = || !self.searches_too() || hub.steps() > 0;
        while !hub.has_ended() {
            match self.desk.allowance() {
                Allowance::Time(Duration::ZERO) | Allowance::Steps(0) if may_end() => {
                    hub.end(Ending::Deadline)
                }
                Allowance::Time(left) if !left.is_zero() => sleep(left.min(WATCH_INTERVAL)).await,
                _ => sleep(WATCH_INTERVAL).await,
            }
        }
    }

    /// The caller's own threads search as they would alone, and so need nothing of the server.
    async fn search_here(&self) {
        if self.searches_too() {
            let Desk { problem, hub, .. } = &*self.desk;
            let crew = Crew {
                cluster: &self.cluster,
                search: &self.search,
                problem,
                hub,
                budget: self.budget.clone(),
            };
            hub.end(crew.run(P::whole).await);
        }
    }

    async fn call(&self) {
        let call = Call::Open {
            search: self.search.clone(),
            kind: P::KIND.to_owned(),
        };
        let mut was_silent = false;
        loop {
            self.cluster.broadcast(CALLS, &call).await;
            sleep(CALL_INTERVAL).await;
            let is_silent = self
                .desk
                .last_heard()
                .unwrap_or(self.desk.hub.started())
                .elapsed()
                > WORRYING_SILENCE;
            if is_silent && !was_silent {
                self.cluster.notices.tell(format_args!(
                    "{}; one may still join",
                    no_worker::<P>(&self.cluster)
                ));
            }
            was_silent = is_silent;
        }
    }

    async fn stock(&self, queue: &Queue) {
        let mut failures = 0;
        loop {
            if self.cluster.is_connected() {
                let stocked = queue.stock(|| self.desk.open_pieces()).await;
                failures = if stocked.is_ok() { 0 } else { failures + 1 };
                // One failure may be the server going down, which has its own notice.
                if let (Err(error), 2) = (stocked, failures) {
                    let hint = "workers need JetStream (nats-server -js) to share a proof";
                    self.cluster.notices.tell(format_args!("{error}; {hint}"));
                }
            }
            sleep(CALL_INTERVAL).await;
        }
    }
}

async fn first_worker_joins<P: Portable>(desk: &Desk<P>) -> bool {
    while desk.last_heard().is_none()
        && !desk.hub.has_ended()
        && desk.hub.started().elapsed() < PATIENCE
    {
        sleep(WATCH_INTERVAL).await;
    }
    desk.last_heard().is_some()
}

fn no_worker<P: Portable>(cluster: &Cluster) -> String {
    format!("no worker for {} answers at {}", P::KIND, cluster.address())
}

/// Spares the reader a hang if the caller's task panics or its runtime shuts down.
struct EndOnDrop<S: Solution>(Handle<S>);

impl<S: Solution> Drop for EndOnDrop<S> {
    fn drop(&mut self) {
        self.0.end(Ending::Failed(
            "the task that ran the search on the cluster is gone".to_owned(),
        ));
    }
}
