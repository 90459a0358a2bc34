//! A search as a reply: the JSON lines of the matching command.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures::{FutureExt, StreamExt};
use serde::Serialize;

use super::Refusal;
use super::connection::Work;
use super::quota::Slot;
use super::request::Call;
use super::searches::{Line, Search};
use super::server::Server;
use crate::search::{Budget, Limit, Report, Solution, Solutions};

const DEFAULT_TIME: Duration = Duration::from_secs(2);
/// For the tables of one search, of which there may be dozens at once.
const SEARCH_BYTES: usize = 256 << 20;
/// Even a brief search may wait this long for others' lists to be read.
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

/// How a puzzle's search is written as lines.
pub(super) trait LineFormat<S: Solution>: Send + 'static {
    /// The line for a better solution. By default, solutions are left to the last line.
    fn better(&self, _solution: &S, _elapsed: Duration) -> Option<Line> {
        None
    }

    fn last(&self, report: &Report<S>) -> Line;
}

/// The format for a puzzle whose page shows nothing until the search has ended.
pub(super) struct LastLineOnly;

pub(super) fn to_line(value: impl Serialize) -> Line {
    let mut line = serde_json::to_vec(&value).expect("the lines' keys are all strings");
    line.push(b'\n');
    line
}

/// A request for a search that is within the server's limits.
pub(super) struct Admitted<'a> {
    server: &'a Server,
    slot: Slot,
    work: Work,
    time: Duration,
}

impl<'a> Admitted<'a> {
    /// Also gives the budget that the parameters `time` and `seed` ask for. Its clock is
    /// running already, so the last line comes on time however long the search takes to start.
    pub(super) fn new(server: &'a Server, call: &Call) -> Result<(Self, Budget), Refusal> {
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
        let admitted = Self {
            slot: server.searches.quota.try_take()?,
            work: call.client.start_work(),
            server,
            time,
        };
        let budget = Budget::time(time).since(Instant::now());
        Ok((admitted, budget.memory(SEARCH_BYTES).seed(call.seed()?)))
    }

    /// As [`new`](Self::new), but with no `time` the budget is `steps`, which only the server's
    /// limit on time cuts short.
    pub(super) fn repeatable(
        server: &'a Server,
        call: &Call,
        steps: u64,
    ) -> Result<(Self, Budget), Refusal> {
        let (admitted, mut budget) = Self::new(server, call)?;
        if call.get::<f64>("time")?.is_none() {
            (budget.limit, budget.cutoff) = (Limit::Steps(steps), Some(server.limits.time));
        }
        Ok((admitted, budget))
    }

    /// Reads the search's problem off the runtime's thread. It is refused if half of its time
    /// passes before its turn comes, since a poor answer is worse than being told to ask again.
    pub(super) async fn prepare<T: Send + 'static>(
        &self,
        read: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let longest_wait = LEAST_PATIENCE.max(self.time / 2);
        self.server.run_blocking_within(longest_wait, read).await
    }

    /// The reply that follows `solutions`. Its `Location` is where to stop them.
    pub(super) fn reply<S: Solution>(
        self,
        solutions: Solutions<S>,
        format: impl LineFormat<S>,
    ) -> Result<Response, Refusal> {
        let search = Box::new(Formatted {
            solutions,
            format,
            _work: self.work,
        });
        let (location, lines) = self.server.searches.relay(search, self.slot)?;
        let headers = [
            (CONTENT_TYPE, "application/x-ndjson".to_owned()),
            location.header(),
        ];
        Ok((headers, Body::from_stream(lines.map(Ok::<_, Infallible>))).into_response())
    }
}

struct Formatted<S: Solution, F> {
    solutions: Solutions<S>,
    format: F,
    _work: Work,
}

#[async_trait]
impl<S: Solution, F: LineFormat<S>> Search for Formatted<S, F> {
    async fn next_line(&mut self) -> Option<Line> {
        loop {
            let mut best = self.solutions.next().await?;
            while let Some(better) = self.solutions.next().now_or_never().flatten() {
                best = better;
            }
            if let Some(line) = self.format.better(&best, self.solutions.elapsed()) {
                return Some(line);
            }
        }
    }

    async fn last_line(self: Box<Self>) -> Line {
        let report = self.solutions.finish().await;
        self.format.last(&report)
    }

    fn stop(&mut self) {
        self.solutions.stop();
    }
}
