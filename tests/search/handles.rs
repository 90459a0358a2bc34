//! Searches that are fed from outside, and their parts.

use std::sync::mpsc;

use futures::FutureExt;
use futures::executor::block_on;
use klique::search::{self, Budget, Ending, Handle, Outcome, Part, Step, Task};

use crate::{Meter, Points, task};

fn part(
    search: &Handle<Points>,
    root: impl Task<Points>,
) -> (Part<Points>, mpsc::Receiver<Ending>) {
    let (tell, ending) = mpsc::channel();
    let part = search.spawn_part(root, 7, move |ending| tell.send(ending).unwrap());
    (part, ending)
}

#[test]
fn a_search_stays_open_until_its_last_handle_goes() {
    let (search, solutions) = search::open(Budget::unlimited());
    search.spawn(task(|_| Step::Done));
    while !search.is_idle() {
        std::thread::yield_now();
    }
    let other = search.clone();
    drop(search);
    assert!(other.offer(Points(3)) && other.ended().now_or_never().is_none());
    drop(other);
    let report = solutions.blocking_finish();
    assert_eq!(
        (report.outcome(), report.ending()),
        (&Outcome::BestSoFar(Points(3)), &Ending::TasksDone)
    );
}

#[test]
fn a_handle_does_not_keep_a_dropped_search_going() {
    let (search, solutions) = search::open(Budget::unlimited());
    search.spawn(Meter::default().endless_task());
    std::thread::spawn(move || drop(solutions));
    block_on(search.ended());
    assert_eq!(search.ending(), Some(Ending::Stopped));
}

#[test]
fn steps_from_elsewhere_count_against_the_budget() {
    let (search, _solutions) = search::open::<Points>(Budget::steps(10));
    search.spend(9);
    assert_eq!(search.ending(), None);
    search.spend(1);
    assert_eq!(search.ending(), Some(Ending::Deadline));
}

#[test]
fn whatever_ends_a_part_leaves_the_search_going() {
    let (search, _solutions) = search::open(Budget::unlimited());
    let ending_of = |child: Box<dyn Task<Points>>| {
        let mut child = Some(child);
        let root = task(move |slice| {
            assert_eq!(slice.threads(), 7);
            slice.spawn(child.take().unwrap());
            Step::Done
        });
        let (_part, ending) = part(&search, root);
        ending.recv().unwrap()
    };
    assert_eq!(ending_of(Box::new(task(|_| Step::Proved))), Ending::Proof);
    assert_eq!(ending_of(Box::new(task(|_| Step::Done))), Ending::TasksDone);
    let failed = ending_of(Box::new(task(|_| panic!("oops"))));
    assert!(matches!(failed, Ending::Failed(why) if why.contains("oops")));
    let bounded = search::paced("bounded", async |mut pace, slice| {
        slice.with(|slice| slice.bound(5));
        for points in 0.. {
            slice.offer(Points(points));
            pace.spend(1000.0).await;
        }
        Step::Done
    });
    assert_eq!(ending_of(Box::new(bounded)), Ending::Proof);
    assert!(search.best().is_some_and(|best| best.0 >= 5));
    assert!(search.offer(Points(u64::MAX)) && search.ending().is_none());
}

#[test]
fn a_dropped_part_ends_its_tasks_and_reports_nothing() {
    let (search, _solutions) = search::open(Budget::unlimited());
    let meter = Meter::default();
    let (part, ending) = part(&search, meter.endless_task());
    while meter.slices() == 0 {
        std::thread::yield_now();
    }
    drop(part);
    while !search.is_idle() {
        std::thread::yield_now();
    }
    assert!(ending.recv().is_err() && search.ending().is_none());
}
