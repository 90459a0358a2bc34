//! Tasks that are written as `async` code, and proofs that they share.

use std::future::pending;
use std::sync::Arc;

use klique::search::{Budget, Ending, Outcome, Pace, Piece, Pool, Proof, Step, paced, start};

use crate::{Points, task};

#[test]
fn a_paced_task_is_stopped_where_its_steps_run_out() {
    let count = paced("count", async |mut pace, slice| {
        for points in 1.. {
            slice.offer(Points(points));
            pace.spend(100.0).await;
        }
        Step::Done
    });
    let report = start(Budget::steps(5000), count).blocking_finish();
    assert_eq!(
        (report.outcome(), report.steps()),
        (&Outcome::BestSoFar(Points(50)), 5000)
    );
}

#[test]
fn paced_code_outside_a_search_counts_the_same_steps() {
    let counted = Pace::run(async |pace| {
        for _ in 0..50 {
            pace.spend(100.0).await;
        }
        "done"
    });
    assert_eq!(counted, ("done", 5000));
}

#[test]
fn a_task_that_awaits_something_else_still_ends_and_is_dropped() {
    let (alive, watcher) = std::sync::mpsc::channel::<()>();
    let stuck = paced::<Points, _, _>("stuck", async move |_, slice| {
        let _held = (alive, slice);
        pending().await
    });
    let report = start(Budget::steps(100), stuck).blocking_finish();
    assert_eq!(report.ending(), &Ending::Deadline);
    assert!(watcher.recv().is_err());
}

#[test]
fn a_panic_names_the_paced_task() {
    let doomed = paced::<Points, _, _>("doomed", async |_, slice| slice.with(|_| panic!("stuck")));
    let report = start(Budget::unlimited(), doomed).blocking_finish();
    let why = "the search task doomed panicked: stuck";
    assert_eq!(report.ending(), &Ending::Failed(why.to_owned()));
}

#[test]
fn pieces_prove_the_best_only_if_every_share_is_completed() {
    let scores: Arc<[u64]> = (0..1000).map(|branch| branch * 7919 % 1009).collect();
    let best = Points(*scores.iter().max().unwrap());
    for (gives_up, outcome) in [
        (None, Outcome::Optimal(best.clone())),
        (Some(3), Outcome::BestSoFar(best.clone())),
    ] {
        let scores = Arc::clone(&scores);
        let root = task(move |slice| {
            for (piece, proof) in Piece::all(5).zip(Proof::shares(5)) {
                let scores = Arc::clone(&scores);
                slice.spawn(paced("piece", async move |mut pace, slice| {
                    for branch in piece.branches(1000) {
                        slice.offer(Points(scores[branch as usize]));
                        pace.spend(30.0).await;
                    }
                    let share = proof.split();
                    if gives_up != Some(piece.index()) {
                        slice.with(|slice| {
                            slice.spawn(paced("rest", async |_, _| share.complete()))
                        });
                    }
                    proof.complete()
                }));
            }
            Step::Done
        });
        let budget = Budget::unlimited().pool(&Pool::new(3).unwrap());
        assert_eq!(
            start(budget, root).blocking_finish().into_outcome(),
            outcome
        );
    }
}
