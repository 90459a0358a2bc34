//! Memory that a burst took is given back.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use futures::StreamExt;
use klique::{Var, Writer, spawn, stream};

use crate::support::{as_goal, settle};

/// Counts the bytes that each thread has allocated and not freed.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: it only passes the calls on.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        // SAFETY: the caller's promises hold for this call too.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[tokio::test]
async fn a_flood_keeps_its_order_and_is_freed_once_read() {
    const COUNT: u64 = 500_000;
    let (numbers, mut inbox) = stream();
    let before = HELD.get();
    (0..COUNT).for_each(|n| numbers.send(n).unwrap());
    for n in 0..COUNT {
        assert_eq!(
            (inbox.len() as u64, inbox.try_recv().unwrap()),
            (COUNT - n, n)
        );
    }
    assert!(inbox.try_recv().is_err());
    let kept = HELD.get() - before;
    assert!(kept < 10_000, "{kept} bytes were kept");
}

#[test]
fn the_survivors_of_a_burst_keep_their_values_while_its_pages_are_reused() {
    let burst = || (0..400_000_u64).map(|n| (n, Var::bound(n)));
    let mut survivors = Vec::new();
    for _ in 0..2 {
        let all = Vec::from_iter(burst());
        survivors.extend(all.into_iter().step_by(50_001));
    }
    for (n, value) in survivors {
        assert_eq!(value.blocking_wait().unwrap(), n);
    }
}

#[tokio::test]
async fn a_burst_of_requests_is_freed_once_read_while_its_stream_lives_on() {
    let (requests, inbox) = stream::<Writer<u64>>();
    spawn(inbox.for_each(async |reply| reply.bind(1)));
    settle().await;
    let before = HELD.get();
    let (_requests, peak) = as_goal(async move {
        let mut replies = Vec::from_iter((0..200_000).map(|_| requests.ask(|reply| reply)));
        let peak = HELD.get() - before;
        fastrand::Rng::with_seed(4).shuffle(&mut replies);
        for reply in replies {
            reply.await.unwrap();
        }
        (requests, peak)
    })
    .await;
    // The last blocks go back when the node falls asleep, which may take it another turn.
    for _ in 0..3 {
        tokio::task::yield_now().await;
    }
    let kept = HELD.get() - before;
    assert!(kept < peak / 50, "{kept} of {peak} bytes were kept");
}

#[tokio::test]
async fn wakes_from_outside_are_merged() {
    let (handed, waker) = klique::var();
    let mut handed = Some(handed);
    spawn(std::future::poll_fn(move |cx| {
        handed
            .take()
            .into_iter()
            .for_each(|it| it.bind(cx.waker().clone()));
        std::task::Poll::<()>::Pending
    }));
    let (waker, before) = (waker.await.unwrap(), HELD.get());
    (0..100_000).for_each(|_| waker.wake_by_ref());
    assert!(HELD.get() - before < 10_000);
}

#[test]
fn a_future_that_tokio_can_spawn_does_not_overflow_the_stack() {
    async fn large() -> u8 {
        let buffer = [1; 256 * 1024];
        klique::yield_now().await;
        std::hint::black_box(&buffer)[7]
    }

    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .build()
        .unwrap();
    let spawner = runtime.spawn(async { spawn(large()).await });
    assert_eq!(runtime.block_on(spawner).unwrap().unwrap(), 1);
}
