//! A worker's part in one search, from joining it until its caller is gone.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

use super::Portable;
use super::crew::Crew;
use super::protocol::{Allowance, MOST_PROBLEM_BYTES, News, Request, SearchId, Terms};
use crate::nats::{Cluster, Error, wire};
use crate::search::{Budget, Handle, Solution, Solutions};

/// An island ends this much early, and a round trip more, so that its best arrives in time.
const HEAD_START: Duration = Duration::from_millis(15);
/// Improvements are reported at once, but no more than this many times between regular reports.
const REPORTS_PER_INTERVAL: u32 = 10;

/// Works for `search` until its caller can no longer be reached or understood.
pub(super) async fn work<P: Portable>(cluster: Cluster, search: SearchId, budget: Budget) -> Error {
    let desk = search.desk();
    let (problem, terms) = match join::<P>(&cluster, &desk).await {
        Ok(joined) => joined,
        Err(error) => return error,
    };
    let budget = Budget {
        limit: terms.left.into(),
        seed: terms.seed,
        ..budget
    };
    let (hub, improvements) = Handle::without_tasks(budget.clone());
    let crew = Crew {
        cluster: &cluster,
        search: &search,
        problem: &problem,
        hub: &hub,
        budget,
    };
    let island_ended = Notify::new();
    let island = async {
        crew.run_island().await;
        island_ended.notify_one();
        pending().await
    };
    tokio::select! {
        Err(error) = keep_in_touch(&crew, terms.worker, improvements, &island_ended) => error,
        never = crew.run_pieces() => match never {},
        error = island => error,
    }
}

async fn join<P: Portable>(cluster: &Cluster, desk: &str) -> Result<(Arc<P>, Terms), Error> {
    let mut json = String::new();
    loop {
        let part: String = cluster
            .ask(desk, &Request::<()>::Problem { from: json.len() })
            .await?;
        if part.is_empty() {
            break;
        }
        json += &part;
        if json.len() > MOST_PROBLEM_BYTES {
            return Err(Error::protocol("a problem that is over the size limit"));
        }
    }
    let problem = serde_json::from_str(&json).map_err(wire::malformed)?;
    let asked = Instant::now();
    let mut terms: Terms = cluster.ask(desk, &Request::<()>::Join).await?;
    if let Allowance::Time(left) = &mut terms.left {
        *left = left.saturating_sub(HEAD_START + 2 * asked.elapsed());
    }
    Ok((Arc::new(problem), terms))
}

/// Sends the desk our steps and improvements, and takes in the best of the others.
async fn keep_in_touch<P: Portable>(
    crew: &Crew<'_, P>,
    worker: usize,
    mut improvements: Solutions<P::Solution>,
    island_ended: &Notify,
) -> Result<std::convert::Infallible, Error> {
    let (desk, hub) = (crew.search.desk(), crew.hub);
    let (mut seen, mut desk_has) = (0, None);
    loop {
        let better = hub.best().filter(|best| Some(best.score()) > desk_has);
        let status = Request::Status {
            worker,
            steps: hub.steps(),
            seen,
            better: better.as_deref(),
        };
        let news: News<P::Solution> = crew.cluster.insist(&desk, &status).await?;
        seen = news.edition;
        desk_has = desk_has.max(better.map(|sent| sent.score()));
        if let Some(best) = news.best {
            if !crew.problem.accepts(&best) {
                return Err(Error::protocol("a solution that breaks the rules"));
            }
            desk_has = desk_has.max(Some(best.score()));
            hub.offer(best);
        }
        let improved = async {
            sleep(news.interval / REPORTS_PER_INTERVAL).await;
            while improvements
                .next()
                .await
                .is_some_and(|solution| Some(solution.score()) <= desk_has)
            {}
        };
        tokio::select! {
            () = improved => {}
            () = island_ended.notified() => {}
            () = sleep(news.interval) => {}
        }
    }
}
