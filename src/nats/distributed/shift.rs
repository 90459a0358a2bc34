//! A worker's part in one search, from joining it until its caller is gone.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use tokio::sync::watch;
use tokio::time::{Instant, sleep};

use super::Portable;
use super::crew::Crew;
use super::protocol::{
    Allowance, Found, MOST_PROBLEM_BYTES, News, Request, SearchId, Status, Terms,
};
use crate::nats::{Cluster, Error, wire};
use crate::search::{Budget, Ending, Handle, Solution, Solutions};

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
    let (ended, island_ending) = watch::channel(None);
    let island = async {
        let ending = crew.run(P::island).await;
        if let Ending::Failed(why) = &ending {
            cluster.notices.tell(why);
        }
        ended.send_replace(Some(ending));
        pending().await
    };
    tokio::select! {
        Err(error) = keep_in_touch(&crew, terms.worker, improvements, island_ending) => error,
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
    mut island_ending: watch::Receiver<Option<Ending>>,
) -> Result<std::convert::Infallible, Error> {
    let (desk, hub) = (crew.search.desk(), crew.hub);
    let (mut seen, mut desk_has) = (0, None);
    loop {
        let better = hub.best().filter(|best| Some(best.score()) > desk_has);
        let idle = island_ending
            .borrow()
            .as_ref()
            .is_some_and(|ending| *ending != Ending::Deadline);
        let status = Request::Status(Status {
            worker,
            steps: hub.steps(),
            seen,
            better: better.as_deref().map(Found::new),
            idle,
        });
        let news: News<P::Solution> = crew.cluster.insist(&desk, &status).await?;
        seen = news.edition;
        desk_has = desk_has.max(better.map(|sent| sent.score()));
        if let Some(Found { solution: best }) = news.best {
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
            _ = island_ending.changed() => {}
            () = sleep(news.interval) => {}
        }
    }
}
