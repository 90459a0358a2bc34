//! Memory that a burst took is given back.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use futures::StreamExt;
use klique::{Writer, spawn, stream};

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
