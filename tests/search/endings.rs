//! What the reader gets, and each way that a search ends.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use futures::StreamExt;
use klique::search::{Budget, Ending, Outcome, Pool, Report, Step, start};

use crate::{Meter, Points, task};

async fn offer_then(points: &'static [u64], step: Step, budget: Budget) -> Report<Points> {
    let root = task(move |slice| {
        for &points in points {
            slice.offer(Points(points));
        }
        step
    });
    start(budget, root).finish().await
}

#[tokio::test]
async fn the_four_outcomes_stay_apart() {
    for (points, step, outcome, ending) in [
        (
            &[3][..],
            Step::Proved,
            Outcome::Optimal(Points(3)),
            Ending::Proof,
        ),
        (&[], Step::Proved, Outcome::Impossible, Ending::Proof),
        (
            &[3],
            Step::Again,
            Outcome::BestSoFar(Points(3)),
            Ending::Deadline,
        ),
        (&[], Step::Again, Outcome::NothingYet, Ending::Deadline),
        (
            &[3],
            Step::Done,
            Outcome::BestSoFar(Points(3)),
            Ending::TasksDone,
        ),
        (&[], Step::Done, Outcome::NothingYet, Ending::TasksDone),
    ] {
        let report = offer_then(points, step, Budget::steps(50)).await;
        assert_eq!((report.outcome(), report.ending()), (&outcome, &ending));
    }
}

#[tokio::test]
async fn the_root_gets_a_slice_of_an_empty_budget() {
    for budget in [Budget::time(Duration::ZERO), Budget::steps(0)] {
        let report = offer_then(&[1], Step::Again, budget).await;
        assert_eq!(report.outcome(), &Outcome::BestSoFar(Points(1)));
    }
}

#[tokio::test]
async fn the_deadline_ends_an_endless_search_and_not_early() {
    let time = Duration::from_millis(20);
    let report = start(Budget::time(time), Meter::default().endless_task())
        .finish()
        .await;
    assert_eq!(report.ending(), &Ending::Deadline);
    assert!(report.elapsed() >= time);
}

#[tokio::test]
async fn the_longest_duration_is_a_valid_budget() {
    let report = offer_then(&[1], Step::Proved, Budget::time(Duration::MAX)).await;
    assert_eq!(report.ending(), &Ending::Proof);
}

#[tokio::test]
async fn only_strict_improvements_are_streamed() {
    let root = task(|slice| {
        let taken = [2, 2, 1, 5, 4, 6].map(|points| slice.offer(Points(points)));
        assert_eq!(taken, [true, false, false, true, false, true]);
        Step::Done
    });
    let streamed: Vec<_> = start(Budget::unlimited(), root).collect().await;
    assert_eq!(streamed, [Points(2), Points(5), Points(6)]);
}

#[tokio::test]
async fn a_reader_that_sleeps_through_the_search_gets_the_best_last() {
    let (finished, has_finished) = mpsc::channel();
    let root = task(move |slice| {
        (1..=10_000).for_each(|points| _ = slice.offer(Points(points)));
        finished.send(()).unwrap();
        Step::Done
    });
    let solutions = start(Budget::unlimited(), root);
    has_finished.recv().unwrap();
    let streamed: Vec<_> = solutions.collect().await;
    assert_eq!(streamed, (9969..=10_000).map(Points).collect::<Vec<_>>());
}

#[tokio::test(flavor = "multi_thread")]
async fn racing_tasks_still_stream_rising_scores_that_end_with_the_best() {
    let root = task(|slice| {
        for lane in 0..4 {
            let mut offers = (lane..40_000).step_by(4);
            slice.spawn(task(move |slice| {
                let offered = offers
                    .by_ref()
                    .take(100)
                    .map(|points| slice.offer(Points(points)))
                    .count();
                if offered == 0 {
                    Step::Done
                } else {
                    Step::Again
                }
            }));
        }
        Step::Done
    });
    let budget = Budget::unlimited().pool(&Pool::new(4).unwrap());
    let scores: Vec<_> = start(budget, root).map(|points| points.0).collect().await;
    assert!(scores.is_sorted_by(|earlier, later| earlier < later));
    assert_eq!(scores.last(), Some(&39_999));
}

#[tokio::test]
async fn reaching_the_lowest_bound_is_a_proof() {
    for (reached, outcome) in [
        (6, Outcome::BestSoFar(Points(6))),
        (7, Outcome::Optimal(Points(7))),
    ] {
        let root = task(move |slice| {
            [9, 7, 8].into_iter().for_each(|bound| slice.bound(bound));
            slice.offer(Points(reached));
            Step::Again
        });
        let report = start(Budget::steps(10), root).finish().await;
        assert_eq!((report.outcome(), report.bound()), (&outcome, Some(&7)));
    }
}

#[test]
fn dropping_the_stream_drops_the_tasks() {
    let (alive, watcher) = mpsc::channel();
    let root = task(move |slice| {
        alive.send(()).unwrap();
        while slice.spend(1) {}
        Step::Again
    });
    let solutions = start(Budget::unlimited(), root);
    watcher.recv().unwrap();
    drop(solutions);
    let end = std::iter::repeat_with(|| watcher.recv_timeout(Duration::from_secs(60)))
        .take(1000)
        .find(Result::is_err);
    assert_eq!(end, Some(Err(mpsc::RecvTimeoutError::Disconnected)));
}

#[tokio::test]
async fn stopping_keeps_the_best() {
    let root = task(|slice| {
        slice.offer(Points(1));
        Step::Again
    });
    let mut solutions = start(Budget::unlimited(), root);
    assert_eq!(solutions.next().await, Some(Points(1)));
    solutions.stop();
    assert_eq!(solutions.next().await, None);
    let report = solutions.finish().await;
    assert_eq!(
        (report.outcome(), report.ending()),
        (&Outcome::BestSoFar(Points(1)), &Ending::Stopped)
    );
}

#[tokio::test]
async fn a_panic_ends_its_search_and_spares_the_pool() {
    let budget = Budget::unlimited().pool(&Pool::new(1).unwrap());
    let root = task(|slice| {
        slice.offer(Points(4));
        panic!("out of ideas")
    });
    let report = start(budget.clone(), root).finish().await;
    assert_eq!(report.outcome(), &Outcome::BestSoFar(Points(4)));
    assert!(
        matches!(report.ending(), Ending::Failed(why) if why.ends_with("panicked: out of ideas"))
    );
    assert_eq!(
        offer_then(&[], Step::Proved, budget).await.ending(),
        &Ending::Proof
    );
}

#[test]
fn a_solution_that_beats_the_bound_is_a_failure_in_either_order() {
    for bound_first in [true, false] {
        let root = task(move |slice| {
            if !bound_first {
                slice.offer(Points(8));
            }
            slice.bound(7);
            slice.offer(Points(8));
            Step::Proved
        });
        let report = start(Budget::unlimited(), root).blocking_finish();
        assert_eq!(
            (report.outcome(), report.bound()),
            (&Outcome::BestSoFar(Points(8)), None)
        );
        assert!(matches!(report.ending(), Ending::Failed(why) if why.contains("beats the bound")));
    }
}

#[test]
fn a_plain_thread_reads_the_solutions_and_then_the_report() {
    let root = task(|slice| {
        [2, 1, 5]
            .into_iter()
            .for_each(|points| _ = slice.offer(Points(points)));
        Step::Proved
    });
    let mut solutions = start(Budget::unlimited(), root);
    assert!(solutions.blocking_iter().eq([Points(2), Points(5)]));
    assert_eq!(
        solutions.blocking_finish().into_outcome(),
        Outcome::Optimal(Points(5))
    );
}

#[test]
fn a_clock_that_started_earlier_leaves_less_time() {
    let (arrival, time) = (Instant::now(), Duration::from_millis(30));
    std::thread::sleep(time);
    let meter = Meter::default();
    let report = start(Budget::time(time).since(arrival), meter.endless_task()).blocking_finish();
    assert_eq!((report.ending(), meter.slices()), (&Ending::Deadline, 1));
}

#[test]
fn the_threads_share_the_memory() {
    let budget = Budget::unlimited().pool(&Pool::new(4).unwrap());
    for (threads, share) in [(1, 1200), (3, 400), (9, 300)] {
        let root = task(|slice| {
            slice.offer(Points(slice.memory() as u64));
            Step::Proved
        });
        let report = start(budget.clone().threads(threads).memory(1200), root).blocking_finish();
        assert_eq!(report.into_outcome(), Outcome::Optimal(Points(share)));
    }
}
