//! A worker's part in one search, from joining it until it leaves.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, timeout};

use super::Portable;
use super::participant::Participant;
use super::protocol::{Activity, Found, News, Request, SearchId, Status, Terms, WorkerId};
use super::transfer::Client;
use crate::Receiver;
use crate::nats::{Cluster, Error, wire};
use crate::search::{self, Budget, Ending, Handle, Limit, Solution, Solutions};

/// A worker ends this much early, and two round trips more, so that its best arrives in time.
const HEAD_START: Duration = Duration::from_millis(15);
/// News is reported at once, but no more than this many times between regular reports.
const REPORTS_PER_INTERVAL: u32 = 10;

/// Tells a session that its search is over.
pub(super) struct Closed;

/// Works for `search` until it is over. If `inbox` ends first, the worker is draining, and hands in
/// its best solution and its pieces.
pub(super) async fn work<P: Portable>(
    cluster: &Cluster,
    search: &SearchId,
    budget: Budget,
    inbox: &mut Receiver<Closed>,
) -> Result<(), Error> {
    let mut session = tokio::select! {
        biased;
        _ = inbox.next() => return Ok(()),
        joined = Session::<P>::join(cluster, search, budget) => joined?,
    };
    let closed = tokio::select! {
        biased;
        closed = inbox.next() => closed,
        ended = session.keep_in_touch() => return ended,
    };
    if closed.is_none() {
        session.search.end(Ending::Stopped);
        session.report().await?;
    }
    Ok(())
}

struct Session<P: Portable> {
    coordinator: Client,
    worker: WorkerId,
    problem: Arc<P>,
    search: Handle<P::Solution>,
    improvements: Solutions<P::Solution>,
    participant: Arc<Participant<P::Solution>>,
    edition_seen: u64,
    coordinator_has: Option<<P::Solution as Solution>::Score>,
}

impl<P: Portable> Session<P> {
    async fn join(cluster: &Cluster, search: &SearchId, budget: Budget) -> Result<Self, Error> {
        let mut coordinator = Client::new(cluster, search.subject());
        let json = (coordinator.ask(&wire::to_json(&Request::<()>::Problem)?)).await?;
        let problem = match wire::from_json::<P>(&json) {
            Ok(problem) => Arc::new(problem),
            Err(error) => {
                ask::<()>(&mut coordinator, &Request::<()>::Decline(error.to_string())).await?;
                return Err(error);
            }
        };
        let asked = Instant::now();
        let Terms {
            worker,
            seed,
            left: mut limit,
        } = ask(&mut coordinator, &Request::<()>::Join).await?;
        if let Limit::Time(left) = &mut limit {
            *left = left.saturating_sub(HEAD_START + 2 * asked.elapsed());
        }
        let (search, improvements) = search::open(Budget {
            limit,
            seed,
            ..budget
        });
        let participant = Participant::start(
            Arc::clone(&problem),
            search.clone(),
            cluster.notices.clone(),
        );
        Ok(Self {
            coordinator,
            worker,
            problem,
            search,
            improvements,
            participant,
            edition_seen: 0,
            coordinator_has: None,
        })
    }

    async fn keep_in_touch(&mut self) -> Result<(), Error> {
        while let Some(interval) = self.report().await? {
            let pause = interval / REPORTS_PER_INTERVAL;
            let _ = timeout(pause, self.search.ended()).await;
            let _ = timeout(interval - pause, self.news()).await;
        }
        Ok(())
    }

    /// Waits for an improvement, the end of a piece or the end of the search.
    async fn news(&mut self) {
        let improved = async {
            while (self.improvements.next().await)
                .is_some_and(|solution| Some(solution.score()) <= self.coordinator_has)
            {
            }
        };
        tokio::select! {
            biased;
            () = self.participant.news() => {}
            () = improved => {}
        }
    }

    /// Exchanges news with the coordinator. Returns when to do so again, unless that was the last.
    async fn report(&mut self) -> Result<Option<Duration>, Error> {
        let progress = self.participant.progress();
        let (activity, told) = (progress.activity.clone(), progress.proving.clone());
        let better = (self.search.best()).filter(|best| Some(best.score()) > self.coordinator_has);
        let status = Request::Status(Status {
            worker: self.worker,
            steps: self.search.steps(),
            seen: self.edition_seen,
            better: better.as_deref().map(|solution| Found { solution }),
            progress,
        });
        let news: News<P::Solution> = ask(&mut self.coordinator, &status).await?;
        self.edition_seen = news.edition;
        if let Some(sent) = better {
            self.coordinator_has = Some(sent.score());
        }
        if let Some(Found { solution }) = news.best {
            if !self.problem.accepts(&solution) {
                return Err(Error::protocol("a solution that breaks the rules"));
            }
            self.coordinator_has = self.coordinator_has.take().max(Some(solution.score()));
            self.search.offer(solution);
        }
        self.participant.follow(told.as_ref(), news.assignment);
        match activity {
            Activity::Searching | Activity::Idle => Ok(Some(news.interval)),
            Activity::Proved | Activity::Leaving => Ok(None),
            Activity::Failed(why) => Err(Error::protocol(why)),
        }
    }
}

async fn ask<A: DeserializeOwned>(
    coordinator: &mut Client,
    request: &Request<impl serde::Serialize>,
) -> Result<A, Error> {
    wire::from_json(&coordinator.ask(&wire::to_json(request)?).await?)
}
