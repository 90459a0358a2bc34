//! Whole searches, on a simulated network and under many schedules.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use super::{Portable, Worker};
use crate::nats::simulation::{Network, SLICE, explore, pool};
use crate::nats::{Error, ErrorKind};
use crate::search::{
    Budget, Divisible, Ending, Outcome, Piece, PieceSource, Pool, Prover, Slice, Solution,
    Solutions, Step, Task,
};
use crate::{JoinHandle, spawn};

const SECOND: Duration = Duration::from_secs(1);
/// In steps, so that the real clock plays no part.
const NO_LIMIT: u64 = u64::MAX / 2;
const STRAWS: u64 = 256;
/// The build that panics as it prepares.
const BROKEN: u64 = 3;

/// Find the longest straw, which takes a slice for each. Every `BUILD` numbers them differently:
/// 1 says so by its division, and 2 by its fingerprint.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Haystack<const BUILD: u64 = 0> {
    /// Makes the problem and its solutions large.
    ballast: String,
    /// Makes every piece endless, once it has found what it holds.
    is_endless: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Straw(u64, String);

impl Solution for Straw {
    type Score = u64;

    fn score(&self) -> u64 {
        self.0
    }
}

impl<const BUILD: u64> Prover<Straw> for Haystack<BUILD> {
    fn piece(&self, piece: Piece) -> Box<dyn Task<Straw>> {
        let (hay, mut branches) = (self.clone(), piece.branches(STRAWS));
        Box::new(move |slice: &mut Slice<'_, Straw>| match branches.next() {
            Some(branch) => {
                slice.spend(1000);
                slice.offer(Straw((branch + 77 * BUILD) % STRAWS, hay.ballast.clone()));
                Step::Again
            }
            None if hay.is_endless => Step::Again,
            None => Step::Proved,
        })
    }

    fn fingerprint(&self) -> u64 {
        u64::from(BUILD == 2)
    }
}

impl<const BUILD: u64> Divisible for Haystack<BUILD> {
    type Solution = Straw;

    fn accepts(&self, straw: &Straw) -> bool {
        straw.0 < STRAWS && straw.1 == self.ballast
    }

    fn worker(&self, pieces: Arc<dyn PieceSource<Straw>>) -> Box<dyn Task<Straw>> {
        let hay = self.clone();
        Box::new(move |_: &mut Slice<'_, Straw>| {
            assert!(BUILD != BROKEN, "no hay today");
            pieces.start(Box::new(hay.clone()));
            Step::Done
        })
    }
}

impl<const BUILD: u64> Portable for Haystack<BUILD> {
    const KIND: &'static str = "haystack";
    const DIVISION: Option<&'static str> = Some(if BUILD == 1 { "other" } else { "usual" });
}

fn worker<P: Portable>(
    network: &Network,
    stop: impl Future<Output = ()> + Send + 'static,
) -> JoinHandle<Result<(), Error>> {
    let worker = Worker::new(&network.connect()).solving::<P>().pool(&pool());
    spawn(worker.run_until(stop))
}

async fn solve(network: &Network, hay: Haystack, threads: usize) -> Solutions<Straw> {
    let budget = Budget::steps(NO_LIMIT).pool(&pool()).threads(threads);
    network.connect().solve(hay, budget).await.unwrap()
}

async fn assert_proves_the_longest(solutions: Solutions<Straw>) {
    let outcome = solutions.finish().await.into_outcome();
    assert!(
        matches!(outcome, Outcome::Optimal(Straw(longest, _)) if longest == STRAWS - 1),
        "{outcome:?}"
    );
}

#[test]
fn a_proof_survives_lost_messages_an_outage_and_workers_that_come_and_go() {
    explore(|network| async move {
        let doomed = Worker::new(&network.connect()).solving::<Haystack>();
        let doomed = tokio::spawn(doomed.pool(&pool()).run());
        let (stop, stopped) = crate::var();
        let leaver = worker::<Haystack>(&network, async { stopped.await.unwrap() });
        let solutions = solve(&network, Haystack::default(), 0).await;
        network.set_faults(30);
        network.dawdle(SECOND / 2).await;
        doomed.abort();
        worker::<Haystack>(&network, pending());
        network.dawdle(SECOND / 2).await;
        stop.bind(());
        network.set_faults(1000);
        network.dawdle(8 * SECOND).await;
        network.set_faults(30);
        assert_proves_the_longest(solutions).await;
        leaver.await.unwrap().unwrap();
    });
}

#[test]
fn builds_that_divide_differently_never_add_up() {
    async fn with_a_worker_of<P: Portable>(network: Network) {
        worker::<Haystack>(&network, pending());
        worker::<P>(&network, pending());
        let solutions = solve(&network, Haystack::default(), 0).await;
        assert_proves_the_longest(solutions).await;
        assert!(network.notices()[0].contains("another build"));
    }
    explore(with_a_worker_of::<Haystack<1>>);
    explore(with_a_worker_of::<Haystack<2>>);
}

#[test]
fn the_callers_threads_and_the_workers_share_one_proof() {
    explore(|network| async move {
        worker::<Haystack>(&network, pending());
        worker::<Haystack>(&network, pending());
        sleep(SLICE).await;
        let began = Instant::now();
        assert_proves_the_longest(solve(&network, Haystack::default(), 1).await).await;
        let alone = SLICE * (STRAWS as u32 + 128);
        assert!(began.elapsed() < alone / 2, "{:?}", began.elapsed());
    });
}

#[test]
fn the_callers_threads_need_no_network() {
    explore(|network| async move {
        worker::<Haystack>(&network, pending());
        let solutions = solve(&network, Haystack::default(), 1).await;
        network.dawdle(SECOND).await;
        network.set_faults(1000);
        assert_proves_the_longest(solutions).await;
    });
}

#[test]
fn problems_and_solutions_travel_in_parts() {
    explore(|network| async move {
        network.set_max_payload(600);
        worker::<Haystack>(&network, pending());
        worker::<Haystack>(&network, pending());
        let hay = Haystack {
            ballast: "\"é\\\n".repeat(200),
            ..Haystack::default()
        };
        let solutions = solve(&network, hay, 0).await;
        network.set_faults(10);
        assert_proves_the_longest(solutions).await;
        let notices = network.notices();
        assert!(
            notices.iter().all(|n| n.contains("may still")),
            "{notices:?}"
        );
    });
}

#[test]
fn a_worker_that_is_stopped_hands_in_everything() {
    explore(|network| async move {
        let (stop, stopped) = crate::var();
        let worker = worker::<Haystack>(&network, async { stopped.await.unwrap() });
        let hay = Haystack {
            is_endless: true,
            ..Haystack::default()
        };
        let mut solutions = solve(&network, hay, 0).await;
        // By now reports are 200 ms apart, so the last steps are known only if it says farewell.
        sleep(10 * SECOND).await;
        let steps = solutions.steps();
        while solutions.steps() == steps {
            sleep(SLICE).await;
        }
        let steps = solutions.steps();
        sleep(10 * SLICE).await;
        stop.bind(());
        worker.await.unwrap().unwrap();
        assert!(solutions.steps() > steps);
        solutions.stop();
        let found: Vec<_> = solutions.by_ref().map(|straw| straw.0).collect().await;
        assert_eq!(found.last(), Some(&128));
    });
}

#[test]
fn a_worker_that_failed_comes_back_after_a_pause() {
    explore(|network| async move {
        worker::<Haystack<BROKEN>>(&network, pending());
        // A thread of the caller's own, which never runs, keeps the search going.
        let (stalled, _run_slice) = Pool::by_hand();
        let (caller, budget) = (network.connect(), Budget::unlimited().pool(&stalled));
        let _solutions = caller.solve(<Haystack>::default(), budget).await.unwrap();
        let began = Instant::now();
        sleep(2 * SECOND).await;
        let failures = || network.notices().concat().matches("left a search").count();
        assert_eq!(failures(), 1);
        // A notice is repeated only after 10 s, and the third pause ends within 36.
        while failures() == 1 {
            assert!(began.elapsed() < 40 * SECOND);
            sleep(SECOND).await;
        }
    });
}

#[test]
fn a_failure_on_every_worker_reaches_the_caller() {
    explore(|network| async move {
        worker::<Haystack<BROKEN>>(&network, pending());
        let solutions = solve(&network, Haystack::default(), 0).await;
        let report = solutions.finish().await;
        assert!(
            matches!(report.ending(), Ending::Failed(why) if why.contains("no hay today")),
            "{report:?}"
        );
    });
}

#[test]
fn a_silent_network_is_not_blamed_on_the_workers() {
    explore(|network| async move {
        worker::<Haystack>(&network, pending());
        network.set_faults(1000);
        let (hay, budget) = (<Haystack>::default(), Budget::unlimited().pool(&pool()));
        let refused = network.connect().solve(hay, budget.threads(0)).await;
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Connection);
    });
}
