//! What all requests share, and its upkeep.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::Json;
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::{Notify, Semaphore};

use super::request::MAX_BODY_BYTES;
use super::table::Table;
use super::{Refusal, memory};
use crate::{Merger, lights, shapeshifter, skeleton};

/// Of each puzzle. Several classes can play, and a game takes a megabyte at the very most.
const MAX_GAMES: usize = 256;
/// An open page touches its games far more often, so these were left by one that crashed.
const IDLE_GAME: Duration = Duration::from_secs(10 * 60);
/// Each may hold a body of the largest size while it waits.
const MAX_REQUESTS: usize = 128;
/// One slow file holds up nobody, and the searches keep most of the processor.
const MAX_CHORES: usize = 2;
const UPKEEP_INTERVAL: Duration = Duration::from_secs(1);
/// The pool frees a search's tables a little after its end, so one would be too few.
const TRIMS_AFTER_WORK: u32 = 4;

/// The limits that the server's owner chooses.
pub(crate) struct Limits {
    /// The longest search.
    pub(crate) time: Duration,
    /// The most searches at once.
    pub(crate) searches: usize,
}

pub(super) type Shared = State<Arc<Server>>;

pub(super) struct Server {
    pub(super) limits: Limits,
    /// One process starts everybody's Skeleton searches.
    pub(super) skeleton: Merger<skeleton::Request>,
    /// A game's process ends when its merger leaves the table.
    pub(super) lights: Table<Merger<lights::Event>>,
    pub(super) shapeshifter: Table<Merger<shapeshifter::Event>>,
    /// The signal that stops each running search.
    pub(super) searches: Table<Arc<Notify>>,
    requests: Semaphore,
    chores: Arc<Semaphore>,
    has_worked: AtomicBool,
}

impl Server {
    pub(super) fn new(limits: Limits) -> Self {
        let (requests, inbox) = crate::merger();
        crate::spawn(skeleton::solver(inbox));
        Self {
            skeleton: requests,
            lights: Table::new("games", MAX_GAMES),
            shapeshifter: Table::new("games", MAX_GAMES),
            searches: Table::new("searches", limits.searches),
            requests: Semaphore::new(MAX_REQUESTS),
            chores: Arc::new(Semaphore::new(MAX_CHORES)),
            has_worked: AtomicBool::new(false),
            limits,
        }
    }

    /// Reads or renders a file off the runtime's thread, when its turn comes.
    pub(super) async fn chore<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = Arc::clone(&self.chores).acquire_owned().await;
        // The turn goes with the work, which runs on if the client leaves.
        let work = move || {
            let _turn = turn;
            work()
        };
        tokio::task::spawn_blocking(work)
            .await
            .map_err(Refusal::fault)?
    }

    /// Ends abandoned games, and returns memory after work.
    pub(super) async fn keep_house(&self) -> Infallible {
        let mut trims_due = 0;
        loop {
            tokio::time::sleep(UPKEEP_INTERVAL).await;
            self.lights.remove_idle(IDLE_GAME);
            self.shapeshifter.remove_idle(IDLE_GAME);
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
            || self.searches.len() > 0
            || self.chores.available_permits() < MAX_CHORES
    }
}

/// Counts a request until its reply starts, and refuses it if there are too many.
pub(super) async fn admit(
    State(server): Shared,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let place = server.requests.try_acquire();
    let _place = place.map_err(|_| Refusal::busy(MAX_REQUESTS, "requests"))?;
    server.has_worked.store(true, Relaxed);
    Ok(next.run(request).await)
}

pub(super) async fn status(State(server): Shared) -> Json<Value> {
    Json(json!({
        "searches": server.searches.len(),
        "games": server.lights.len() + server.shapeshifter.len(),
        "max_seconds": server.limits.time.as_secs_f64(),
        "max_body_bytes": MAX_BODY_BYTES,
    }))
}
