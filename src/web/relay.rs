//! A search as a reply: a stream of JSON lines, which ends the search if the client leaves.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_TYPE, LOCATION};
use axum::response::{IntoResponse, Response};
use futures::{FutureExt, StreamExt, stream};
use serde::Serialize;
use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};

use super::Refusal;
use super::request::Call;
use super::server::{Server, Shared};
use crate::search::{Budget, Report, Solution, Solutions};

const DEFAULT_TIME: Duration = Duration::from_secs(2);
/// No screen shows boards faster, and writing them all would hold up other requests.
const LINE_INTERVAL: Duration = Duration::from_millis(20);
/// A client that takes no line for this long is taken to have left.
const PATIENCE: Duration = Duration::from_secs(30);

/// Puts a search into lines.
pub(super) trait Narrator<S: Solution>: Send + Sync + 'static {
    /// The line for a better solution, unless it is left to the last line.
    fn better(&self, solution: &S, elapsed: Duration) -> Option<impl Serialize>;

    fn last(&self, report: &Report<S>) -> impl Serialize;
}

/// The budget that the parameters `time` and `seed` ask for.
pub(super) fn budget(server: &Server, call: &Call) -> Result<Budget, Refusal> {
    let limit = server.limits.time;
    let time = match call.get("time")? {
        None => DEFAULT_TIME.min(limit),
        Some(seconds) => Duration::try_from_secs_f64(seconds)
            .ok()
            .filter(|&time| time <= limit)
            .ok_or_else(|| {
                let most = limit.as_secs_f64();
                Refusal::bad_input(format_args!("time: a search may take from 0 to {most} s"))
            })?,
    };
    Ok(Budget::time(time).seed(call.get("seed")?.unwrap_or(0)))
}

/// One of the places among the running searches. Dropping it frees the place.
pub(super) struct Seat {
    server: Arc<Server>,
    id: String,
    stop: Arc<Notify>,
}

impl Seat {
    pub(super) fn take(server: &Arc<Server>) -> Result<Self, Refusal> {
        let stop = Arc::new(Notify::new());
        Ok(Self {
            id: server.searches.insert(Arc::clone(&stop))?,
            server: Arc::clone(server),
            stop,
        })
    }

    /// The reply that follows `solutions`. Its `Location` is where to stop them.
    pub(super) fn stream<S: Solution>(
        self,
        solutions: Solutions<S>,
        narrator: impl Narrator<S>,
    ) -> Response {
        let headers = [
            (CONTENT_TYPE, "application/x-ndjson".to_owned()),
            (LOCATION, format!("/api/searches/{}", self.id)),
        ];
        let (lines, mut body) = mpsc::channel(1);
        tokio::spawn(async move {
            tokio::select! {
                () = lines.closed() => {}
                _ = self.follow(solutions, narrator, &lines) => {}
            }
        });
        let body = stream::poll_fn(move |context| body.poll_recv(context));
        (headers, Body::from_stream(body.map(Ok::<_, Infallible>))).into_response()
    }

    /// Gives `None` if the client did not stay to the end.
    async fn follow<S: Solution>(
        self,
        mut solutions: Solutions<S>,
        narrator: impl Narrator<S>,
        lines: &mpsc::Sender<Vec<u8>>,
    ) -> Option<()> {
        while let Some(best) = self.newest(&mut solutions).await {
            if let Some(line) = narrator.better(&best, solutions.elapsed()).map(to_line) {
                send(lines, line).await?;
                sleep(LINE_INTERVAL).await;
            }
        }
        let report = solutions.finish().await;
        // Whoever has the last line can start another search at once.
        drop(self);
        let line = to_line(narrator.last(&report));
        send(lines, line).await
    }

    /// Waits for a better solution, and skips to the best of those that are ready.
    async fn newest<S: Solution>(&self, solutions: &mut Solutions<S>) -> Option<S> {
        let mut best = loop {
            tokio::select! {
                () = self.stop.notified() => solutions.stop(),
                next = solutions.next() => break next?,
            }
        };
        while let Some(better) = solutions.next().now_or_never().flatten() {
            best = better;
        }
        Some(best)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.server.searches.remove(&self.id);
    }
}

fn to_line(value: impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(&value).expect("the lines' keys are all strings");
    line.push(b'\n');
    line
}

async fn send(lines: &mpsc::Sender<Vec<u8>>, line: Vec<u8>) -> Option<()> {
    timeout(PATIENCE, lines.send(line)).await.ok()?.ok()
}

/// Ends a search with its best result. One that has just ended by itself is no error.
pub(super) async fn stop(State(server): Shared, Path(id): Path<String>) -> StatusCode {
    if let Ok(stop) = server.searches.get(&id) {
        stop.notify_one();
    }
    StatusCode::NO_CONTENT
}
