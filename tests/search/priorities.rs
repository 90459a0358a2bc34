//! Who gets the time.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, mpsc};

use klique::search::{Budget, Pool, Slice, Step, start};

use crate::{Meter, Points, task};

/// Runs a search on one thread for about this many slices after `set_up`.
async fn run_slices(slices: u64, mut set_up: impl FnMut(&mut Slice<'_, Points>) + Send + 'static) {
    let root = task(move |slice| {
        set_up(slice);
        Step::Done
    });
    start(Budget::steps(slices * 1000).threads(1), root)
        .finish()
        .await;
}

fn assert_slices<const N: usize>(meters: &[Meter; N], expected: [u64; N]) {
    let slices = meters.each_ref().map(Meter::slices);
    let is_close = slices
        .iter()
        .zip(expected)
        .all(|(got, expected)| got.abs_diff(expected) <= 2);
    assert!(is_close, "{slices:?} is not about {expected:?}");
}

#[tokio::test]
async fn first_slices_go_by_rank_and_then_by_arrival() {
    let (ran, order) = mpsc::channel();
    run_slices(10, move |slice| {
        for (name, levels) in [("low", 5), ("first", 0), ("middle", 2), ("second", 0)] {
            let ran = ran.clone();
            slice.spawn_lower(
                levels,
                task(move |_| ran.send(name).map_or(Step::Again, |()| Step::Done)),
            );
        }
    })
    .await;
    assert_eq!(
        order.try_iter().collect::<Vec<_>>(),
        ["first", "second", "middle", "low"]
    );
}

#[tokio::test]
async fn each_level_halves_the_share() {
    let meters: [Meter; 3] = Default::default();
    let tasks = meters.clone();
    run_slices(1300, move |slice| {
        for (meter, levels) in tasks.iter().zip([0, 1, 3]) {
            slice.spawn_lower(levels, meter.endless_task());
        }
    })
    .await;
    assert_slices(&meters, [800, 400, 100]);
}

#[tokio::test]
async fn priority_is_relative_to_the_parent() {
    let meters: [Meter; 2] = Default::default();
    let [top, grandchild] = meters.clone();
    run_slices(500, move |slice| {
        slice.spawn(top.endless_task());
        let grandchild = grandchild.clone();
        let child = task(move |slice| {
            slice.spawn_lower(1, grandchild.endless_task());
            Step::Done
        });
        slice.spawn_lower(1, child);
    })
    .await;
    assert_slices(&meters, [400, 100]);
}

#[tokio::test]
async fn a_task_can_lower_itself() {
    let meters: [Meter; 2] = Default::default();
    let [steady, modest] = meters.clone();
    run_slices(500, move |slice| {
        slice.spawn(steady.endless_task());
        let modest = modest.clone();
        slice.spawn(task(move |slice| {
            slice.set_lower_priority(2);
            modest.use_slice(slice)
        }));
    })
    .await;
    assert_slices(&meters, [400, 100]);
}

#[tokio::test]
async fn respawning_buys_no_extra_share() {
    fn hand_on(meter: Meter, slice: &mut Slice<'_, Points>, levels: u32) {
        let heir = task(move |slice| {
            meter.use_slice(slice);
            hand_on(meter.clone(), slice, 0);
            Step::Done
        });
        slice.spawn_lower(levels, heir);
    }
    let meters: [Meter; 2] = Default::default();
    let [steady, chain] = meters.clone();
    run_slices(500, move |slice| {
        slice.spawn(steady.endless_task());
        hand_on(chain.clone(), slice, 2);
    })
    .await;
    assert_slices(&meters, [400, 100]);
}

#[tokio::test]
async fn searches_share_a_pool_equally_however_many_tasks_they_have() {
    let budget = Budget::steps(300_000).pool(&Pool::new(1).unwrap());
    let meters: [Meter; 2] = Default::default();
    let (crowd, both_started) = (meters[0].clone(), Arc::new(Barrier::new(2)));
    let gate = Arc::clone(&both_started);
    let crowded = task(move |slice| {
        gate.wait();
        (0..10).for_each(|_| slice.spawn(crowd.endless_task()));
        Step::Done
    });
    let _crowded = start(budget.clone(), crowded);
    let [crowd, loner] = meters.clone();
    let (snapshot, crowd_slices) = mpsc::channel();
    let lone = task(move |slice| {
        snapshot.send(crowd.slices()).unwrap();
        loner.use_slice(slice)
    });
    let lone = start(budget, lone);
    both_started.wait();
    lone.finish().await;
    assert!(crowd_slices.try_iter().eq(0..300));
}

#[tokio::test]
async fn a_search_uses_exactly_the_threads_that_it_may() {
    let (running, most) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let (pair, seen) = (Arc::new(Barrier::new(2)), Arc::clone(&most));
    let root = task(move |slice| {
        for _ in 0..50 {
            let (running, most, pair) =
                (Arc::clone(&running), Arc::clone(&most), Arc::clone(&pair));
            slice.spawn(task(move |_| {
                most.fetch_max(running.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
                pair.wait();
                running.fetch_sub(1, Ordering::SeqCst);
                Step::Done
            }));
        }
        Step::Done
    });
    start(
        Budget::unlimited().pool(&Pool::new(4).unwrap()).threads(2),
        root,
    )
    .finish()
    .await;
    assert_eq!(seen.load(Ordering::SeqCst), 2);
}

#[tokio::test]
async fn seeds_differ_between_tasks_and_repeat_between_runs() {
    async fn seeds(seed: u64) -> Vec<u64> {
        let (tell, told) = mpsc::channel();
        let root = task(move |slice| {
            for _ in 0..5 {
                let tell = tell.clone();
                slice.spawn(task(move |slice| {
                    tell.send(slice.seed()).map_or(Step::Again, |()| Step::Done)
                }));
            }
            Step::Done
        });
        start(Budget::unlimited().threads(1).seed(seed), root)
            .finish()
            .await;
        told.try_iter().collect()
    }
    assert_eq!(seeds(1).await, seeds(1).await);
    assert_eq!(
        seeds(1)
            .await
            .into_iter()
            .chain(seeds(2).await)
            .collect::<HashSet<_>>()
            .len(),
        10
    );
}
