//! What all requests share.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use serde::Serialize;

use super::games::Games;
use super::quota::{Quota, Slot};
use super::request::MAX_BODY_BYTES;
use super::searches::Searches;
use super::{Refusal, memory};
use crate::{
    Address, Goal, Group, Restart, address, lights, shapeshifter, skeleton, supervise_with,
};

/// Each may hold a body of the largest size while it waits.
const MAX_REQUESTS: usize = 128;
/// One slow file holds up nobody, and the searches keep most of the processor.
const MAX_FILE_JOBS: usize = 2;
const TRIM_INTERVAL: Duration = Duration::from_secs(1);
/// The pool frees a search's tables a little after its end, so one would be too few.
const TRIMS_AFTER_WORK: u32 = 4;

/// The limits that the server's owner chooses.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The longest search.
    pub(crate) time: Duration,
    /// The most searches at once.
    pub(crate) searches: usize,
    /// The most connections at once.
    pub(crate) connections: usize,
    /// How long a client may keep the server waiting.
    pub(crate) client_timeout: Duration,
}

pub(super) type Shared = State<Arc<Server>>;

pub(super) struct Server {
    pub(super) limits: Limits,
    /// One process starts everybody's Skeleton searches.
    pub(super) skeleton: Address<skeleton::Request>,
    pub(super) lights: Games<lights::Event>,
    pub(super) shapeshifter: Games<shapeshifter::Event>,
    pub(super) searches: Searches,
    solvers: Group,
    requests: Quota,
    file_jobs: Quota,
    has_worked: AtomicBool,
}

impl Server {
    pub(super) fn new(limits: Limits) -> Self {
        let solvers = Group::new();
        let (skeleton, inbox) = address(MAX_REQUESTS);
        // It holds no state, so a restart loses only the request that caused it. No flood of such
        // requests may end it for good.
        let policy = Restart::at_most(usize::MAX).within(Duration::from_secs(1));
        let solver = supervise_with(solvers.entrance(inbox), policy, async |inbox| {
            skeleton::solver(inbox).await;
            Ok(())
        });
        Goal::new().name("skeleton").group(&solvers).spawn(solver);
        Self {
            skeleton,
            lights: Games::new("/api/lights"),
            shapeshifter: Games::new("/api/shapeshifter"),
            searches: Searches::new(limits.searches),
            solvers,
            requests: Quota::new("requests", MAX_REQUESTS),
            file_jobs: Quota::new("files", MAX_FILE_JOBS),
            has_worked: AtomicBool::new(false),
            limits,
        }
    }

    /// Reads or renders a file off the runtime's thread, when its turn comes.
    pub(super) async fn run_blocking<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        run_in_slot(self.file_jobs.take().await, job).await
    }

    /// Like [`run_blocking`](Self::run_blocking), but refused if its turn takes too long to come.
    pub(super) async fn run_blocking_within<T: Send + 'static>(
        &self,
        longest_wait: Duration,
        job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let slot = tokio::time::timeout(longest_wait, self.file_jobs.take()).await;
        let slot = slot.map_err(|_| Refusal::busy("too busy to start this search in time"))?;
        run_in_slot(slot, job).await
    }

    /// Stops the searches, and ends the other processes once `requests` no longer need them. A
    /// goal that failed earlier has been reported to its client, and is no failure to stop.
    pub(super) async fn drain(&self, requests: impl Future) {
        let _ = tokio::join!(self.searches.group.drain(), requests);
        for group in [&self.lights.group, &self.shapeshifter.group, &self.solvers] {
            let _ = group.drain().await;
        }
    }

    pub(super) async fn trim_memory_after_work(&self) -> Infallible {
        let mut trims_due = 0;
        loop {
            tokio::time::sleep(TRIM_INTERVAL).await;
            if self.was_busy() {
                trims_due = TRIMS_AFTER_WORK;
            }
            if trims_due > 0 {
                trims_due -= 1;
                tokio::task::spawn_blocking(memory::trim);
            }
        }
    }

    /// Whether there has been work since the last call.
    fn was_busy(&self) -> bool {
        self.has_worked.swap(false, Relaxed)
            || self.searches.quota.in_use() > 0
            || self.file_jobs.in_use() > 0
    }
}

/// The slot goes with the job, which runs on if the client leaves.
async fn run_in_slot<T: Send + 'static>(
    slot: Slot,
    job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    let job = move || {
        let _slot = slot;
        job()
    };
    tokio::task::spawn_blocking(job)
        .await
        .map_err(Refusal::fault)?
}

/// Counts a request until its reply starts, and refuses it if there are too many.
pub(super) async fn limit_requests(
    State(server): Shared,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let _slot = server.requests.try_take()?;
    server.has_worked.store(true, Relaxed);
    Ok(next.run(request).await)
}

#[derive(Serialize)]
pub(super) struct Status {
    searches: usize,
    games: usize,
    max_seconds: f64,
    max_body_bytes: usize,
}

pub(super) async fn status(State(server): Shared) -> Json<Status> {
    Json(Status {
        searches: server.searches.quota.in_use(),
        games: server.lights.len() + server.shapeshifter.len(),
        max_seconds: server.limits.time.as_secs_f64(),
        max_body_bytes: MAX_BODY_BYTES,
    })
}

pub(super) async fn stop_search(Path(id): Path<String>) -> StatusCode {
    Searches::stop(&id);
    StatusCode::NO_CONTENT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_job_whose_turn_does_not_come_in_time_is_refused_as_busy() {
        let server = Server::new(Limits {
            time: Duration::MAX,
            searches: 1,
            connections: 1,
            client_timeout: Duration::MAX,
        });
        let mut others: Vec<_> = std::iter::from_fn(|| server.file_jobs.try_take().ok()).collect();
        let job = || server.run_blocking_within(Duration::from_millis(1), || Ok(7));
        let refusal = job().await.unwrap_err();
        assert_eq!(refusal.status, StatusCode::SERVICE_UNAVAILABLE);
        others.pop();
        assert_eq!(job().await.unwrap(), 7);
    }
}
