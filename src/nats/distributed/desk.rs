//! The caller's side of the protocol: it trusts no solution, and accounts for every piece.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use async_nats::Message;

use super::Portable;
use super::protocol::{Allowance, Found, MOST_PROBLEM_BYTES, News, PIECES, Request, Status, Terms};
use crate::nats::{Cluster, Error, ErrorKind, wire};
use crate::random::Rng;
use crate::search::{Budget, Ending, Handle, Limit};

/// Workers ask for news this often, until there are so many that they must take turns.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(200);
const INTERVAL_PER_WORKER: Duration = Duration::from_millis(2);

pub(super) struct Desk<P: Portable> {
    pub(super) problem: Arc<P>,
    pub(super) hub: Handle<P::Solution>,
    problem_json: String,
    limit: Limit,
    ledger: Mutex<Ledger<P::Solution>>,
}

struct Ledger<S> {
    seeds: Rng,
    /// The steps counted so far for each worker that has joined.
    steps: Vec<u64>,
    last_heard: Option<Instant>,
    pieces: [PieceState; PIECES],
    edition: u64,
    published: Option<Arc<S>>,
}

#[derive(Clone, Copy, PartialEq)]
enum PieceState {
    Open,
    Proved,
    /// Its search ended without a proof, and would again.
    GivenUp,
}

impl<P: Portable> Desk<P> {
    pub(super) fn new(
        problem: P,
        hub: Handle<P::Solution>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let problem_json = serde_json::to_string(&problem).map_err(wire::unwritable)?;
        if problem_json.len() > MOST_PROBLEM_BYTES {
            let limit = MOST_PROBLEM_BYTES >> 20;
            return Err(Error::new(
                ErrorKind::TooLarge,
                format_args!("the problem is over {limit} MiB as JSON"),
            ));
        }
        let ledger = Mutex::new(Ledger {
            seeds: Rng::new(budget.seed),
            steps: Vec::new(),
            last_heard: None,
            pieces: [PieceState::Open; PIECES],
            edition: 0,
            published: None,
        });
        Ok(Self {
            problem: Arc::new(problem),
            hub,
            problem_json,
            limit: budget.limit,
            ledger,
        })
    }

    pub(super) async fn serve(&self, cluster: &Cluster, message: &Message) {
        match wire::decode(&message.payload) {
            Ok(Request::Ping) => cluster.answer(message, Ok(())).await,
            Ok(Request::Problem { from }) => {
                cluster
                    .answer(message, self.problem_part(from, cluster.room()))
                    .await
            }
            Ok(Request::Join) => cluster.answer(message, Ok(self.join())).await,
            Ok(Request::Status(status)) => cluster.answer(message, self.exchange(status)).await,
            Ok(Request::Piece {
                index,
                proved,
                best,
            }) => {
                cluster
                    .answer(message, self.close_piece(index, proved, best))
                    .await;
            }
            Err(error) => cluster.answer(message, Err::<(), _>(error)).await,
        }
    }

    /// When a worker last got in touch, if any has.
    pub(super) fn last_heard(&self) -> Option<Instant> {
        self.ledger().last_heard
    }

    pub(super) fn open_pieces(&self) -> Vec<usize> {
        let pieces = self.ledger().pieces;
        (0..PIECES)
            .filter(|&index| pieces[index] == PieceState::Open)
            .collect()
    }

    pub(super) fn allowance(&self) -> Allowance {
        match self.limit {
            Limit::Time(time) => Allowance::Time(time.saturating_sub(self.hub.started().elapsed())),
            Limit::Steps(steps) => Allowance::Steps(steps.saturating_sub(self.hub.steps())),
            Limit::Unlimited => Allowance::Unlimited,
        }
    }

    fn problem_part(&self, from: usize, room: usize) -> Result<&str, Error> {
        let rest = self
            .problem_json
            .get(from..)
            .ok_or_else(|| Error::protocol("a request past the problem's end"))?;
        // Quoting JSON as a string at most doubles it.
        Ok(&rest[..rest.floor_char_boundary((room / 2).max(char::MAX.len_utf8()))])
    }

    fn join(&self) -> Terms {
        let mut ledger = self.ledger();
        ledger.last_heard = Some(Instant::now());
        ledger.steps.push(0);
        Terms {
            worker: ledger.steps.len() - 1,
            seed: ledger.seeds.next_u64(),
            left: self.allowance(),
        }
    }

    fn exchange(&self, status: Status<P::Solution>) -> Result<News<Arc<P::Solution>>, Error> {
        let Status {
            worker,
            steps,
            seen,
            better,
            idle,
        } = status;
        let mut ledger = self.ledger();
        let counted = ledger
            .steps
            .get_mut(worker)
            .ok_or_else(|| Error::protocol("a worker that never joined"))?;
        self.hub.add_steps(steps.saturating_sub(*counted));
        *counted = steps.max(*counted);
        ledger.last_heard = Some(Instant::now());

        let worker_leads = self.take(better)?;
        if idle && !ledger.pieces.contains(&PieceState::Open) {
            self.hub.end(Ending::TasksDone);
        }
        let best = self.hub.best();
        if best.as_ref().map(Arc::as_ptr) != ledger.published.as_ref().map(Arc::as_ptr) {
            ledger.edition += 1;
            ledger.published.clone_from(&best);
        }
        let workers = u32::try_from(ledger.steps.len()).unwrap_or(u32::MAX);
        Ok(News {
            edition: ledger.edition,
            best: best
                .filter(|_| !worker_leads && seen != ledger.edition)
                .map(Found::new),
            interval: SHORTEST_INTERVAL.max(INTERVAL_PER_WORKER * workers),
        })
    }

    fn close_piece(
        &self,
        index: usize,
        proved: bool,
        best: Option<Found<P::Solution>>,
    ) -> Result<(), Error> {
        // The proof pruned against this solution, so it counts only if we have one as good.
        self.take(best)?;
        let mut ledger = self.ledger();
        let piece = ledger
            .pieces
            .get_mut(index)
            .ok_or_else(|| Error::protocol("a piece that does not exist"))?;
        if *piece != PieceState::Proved {
            *piece = if proved {
                PieceState::Proved
            } else {
                PieceState::GivenUp
            };
        }
        if ledger.pieces == [PieceState::Proved; PIECES] {
            self.hub.end(Ending::Proof);
        }
        Ok(())
    }

    /// Checks a solution from elsewhere, and says whether it is the new best.
    fn take(&self, found: Option<Found<P::Solution>>) -> Result<bool, Error> {
        match found.map(|found| found.solution) {
            Some(solution) if self.problem.accepts(&solution) => Ok(self.hub.offer(solution)),
            Some(_) => Err(Error::protocol("a solution that breaks the rules")),
            None => Ok(false),
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger<P::Solution>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
