//! The caller's side of the protocol: it trusts no solution, and accounts for every piece.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tokio::time::Instant;

use super::Portable;
use super::ledger::Ledger;
use super::protocol::{
    Activity, Assignment, Division, Found, News, Progress, Request, Status, Terms, WorkerId,
};
use super::transfer;
use crate::nats::notices::Notices;
use crate::nats::{Error, wire};
use crate::random::Rng;
use crate::search::{Budget, Ending, Handle, Limit};

/// The worker that stands for the caller's own threads.
const OWN_THREADS: WorkerId = 0;
/// Workers report every so large a part of the search's age, so their best is never staler.
const INTERVAL_DIVISOR: u32 = 50;
const SHORTEST_INTERVAL: Duration = Duration::from_millis(10);
const LONGEST_INTERVAL: Duration = Duration::from_millis(200);
/// Many workers must take turns, to spare the caller.
const INTERVAL_PER_WORKER: Duration = Duration::from_millis(2);
/// A worker that is this late with its report is taken for dead.
const LEASE_TIME: Duration = Duration::from_secs(3);
const LONGEST_REASON: usize = 500;

pub(crate) struct Coordinator<P: Portable> {
    problem: Arc<P>,
    problem_json: Bytes,
    search: Handle<P::Solution>,
    notices: Notices,
    limit: Limit,
    started: Instant,
    seeds: Rng,
    /// The steps counted so far for each worker that has joined.
    steps: Vec<u64>,
    present: BTreeMap<WorkerId, Presence>,
    last_heard: Option<Instant>,
    last_declined: Option<String>,
    ledgers: BTreeMap<Division, Ledger>,
    edition: u64,
    published: Option<Arc<P::Solution>>,
}

struct Presence {
    expires: Instant,
    is_idle: bool,
}

impl<P: Portable> Coordinator<P> {
    pub(crate) fn new(
        problem: Arc<P>,
        search: Handle<P::Solution>,
        budget: &Budget,
        notices: Notices,
    ) -> Result<Self, Error> {
        let started = Instant::now();
        let problem_json = wire::to_json(&*problem)?;
        transfer::check_size("the problem", problem_json.len())?;
        if let Some(bound) = problem.bound() {
            search.bound(bound);
        }
        Ok(Self {
            problem,
            problem_json,
            search,
            notices,
            limit: budget.limit,
            started,
            seeds: Rng::new(budget.seed),
            steps: vec![0; OWN_THREADS + 1],
            present: BTreeMap::new(),
            last_heard: None,
            last_declined: None,
            ledgers: BTreeMap::new(),
            edition: 0,
            published: None,
        })
    }

    /// Answers a worker's [`Request`].
    pub(crate) fn answer(&mut self, request: &[u8]) -> Result<Bytes, Error> {
        match wire::from_json(request)? {
            Request::Problem => Ok(self.problem_json.clone()),
            Request::Decline(why) => {
                let why = format!("a worker cannot read the problem: {why:.LONGEST_REASON$}");
                self.notices.tell(&why);
                self.last_declined = Some(why);
                wire::to_json(&())
            }
            Request::Join => wire::to_json(&self.join()),
            Request::Status(status) => wire::to_json(&self.exchange(status)?),
        }
    }

    /// Answers the caller's own threads, which search in the coordinator's own search.
    pub(super) fn assign_own_threads(&mut self, progress: Progress) -> Result<Assignment, Error> {
        self.assign(OWN_THREADS, progress)
    }

    /// When a worker on another machine last got in touch, if any has.
    pub(super) fn last_heard(&self) -> Option<Instant> {
        self.last_heard
    }

    pub(super) fn last_declined(&self) -> Option<&str> {
        self.last_declined.as_deref()
    }

    pub(super) fn left(&self) -> Limit {
        match self.limit {
            Limit::Time(time) => Limit::Time(time.saturating_sub(self.started.elapsed())),
            Limit::Steps(steps) => Limit::Steps(steps.saturating_sub(self.search.steps())),
            Limit::Unlimited => Limit::Unlimited,
        }
    }

    /// The longest that a worker should leave between its reports.
    pub(super) fn interval(&self) -> Duration {
        let workers = u32::try_from(self.present.len()).unwrap_or(u32::MAX);
        (self.started.elapsed() / INTERVAL_DIVISOR)
            .clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL)
            .max(INTERVAL_PER_WORKER * workers)
    }

    fn join(&mut self) -> Terms {
        self.last_heard = Some(Instant::now());
        self.steps.push(0);
        Terms {
            worker: self.steps.len() - 1,
            seed: self.seeds.next_u64(),
            left: self.left(),
        }
    }

    fn exchange(&mut self, status: Status<P::Solution>) -> Result<News<Arc<P::Solution>>, Error> {
        let worker = status.worker;
        let counted = (self.steps.get_mut(worker))
            .filter(|_| worker != OWN_THREADS)
            .ok_or_else(|| Error::protocol("a worker that never joined"))?;
        let new_steps = status.steps.saturating_sub(*counted);
        *counted += new_steps;
        self.last_heard = Some(Instant::now());

        // The worker's proofs pruned against this solution, so they count only if it does.
        let worker_leads = match status.better {
            Some(Found { solution }) if self.problem.accepts(&solution) => {
                self.search.offer(solution)
            }
            Some(_) => {
                self.dismiss(worker);
                return Err(Error::protocol("a solution that breaks the rules"));
            }
            None => false,
        };
        self.search.spend(new_steps);
        let assignment = self.assign(worker, status.progress)?;

        let best = self.search.best();
        if best.as_ref().map(Arc::as_ptr) != self.published.as_ref().map(Arc::as_ptr) {
            self.edition += 1;
            self.published.clone_from(&best);
        }
        let is_news = !worker_leads && status.seen != self.edition;
        Ok(News {
            edition: self.edition,
            best: best.filter(|_| is_news).map(|solution| Found { solution }),
            interval: self.interval(),
            assignment,
        })
    }

    fn assign(&mut self, worker: WorkerId, progress: Progress) -> Result<Assignment, Error> {
        let Progress { activity, proving } = progress;
        let now = Instant::now();
        let expires = now + self.interval() + LEASE_TIME;
        let mut assignment = Assignment::default();
        if let Some(report) = &proving {
            let ledger = self.ledger(report.division);
            ledger.record(worker, report)?;
            if ledger.has_proof() {
                self.search.end(Ending::Proof);
            } else if matches!(activity, Activity::Searching | Activity::Idle) {
                assignment = ledger.lease(worker, report, now, expires);
            }
        }
        self.present.retain(|_, other| other.expires > now);
        match activity {
            Activity::Searching | Activity::Idle => {
                let is_idle = activity == Activity::Idle && assignment.pieces.is_empty();
                self.present.insert(worker, Presence { expires, is_idle });
                if self.present.values().all(|other| other.is_idle) {
                    self.search.end(Ending::TasksDone);
                }
            }
            Activity::Proved => self.search.end(Ending::Proof),
            Activity::Leaving => self.dismiss(worker),
            Activity::Failed(why) => {
                self.dismiss(worker);
                let why = format!("on a worker, {why:.LONGEST_REASON$}");
                if self.present.is_empty() && self.search.is_idle() {
                    self.search.end(Ending::Failed(why));
                } else {
                    self.notices.tell(why);
                }
            }
        }
        Ok(assignment)
    }

    fn ledger(&mut self, division: Division) -> &mut Ledger {
        if !self.ledgers.is_empty() && !self.ledgers.contains_key(&division) {
            self.notices.tell(
                "some machines run another build, which may divide the search differently; \
                 they share their solutions, but work on a proof of their own",
            );
        }
        (self.ledgers.entry(division)).or_insert_with(|| Ledger::new(Instant::now()))
    }

    fn dismiss(&mut self, worker: WorkerId) {
        self.present.remove(&worker);
        (self.ledgers.values_mut()).for_each(|ledger| ledger.release(worker));
    }
}

/// Spares the reader a hang if the caller's task panics or its runtime shuts down.
impl<P: Portable> Drop for Coordinator<P> {
    fn drop(&mut self) {
        let why = "the task that ran the search on the cluster is gone";
        self.search.end(Ending::Failed(why.to_owned()));
    }
}
