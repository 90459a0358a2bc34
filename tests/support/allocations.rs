//! An allocator that counts what each thread holds.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::mpsc;

use klique::search::{self, Budget, Pool, Slice, Solution, Solutions, Step};

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(bytes: isize) {
    let (held, peak) = HELD.get();
    HELD.set((held + bytes, peak.max(held + bytes)));
}

// SAFETY: every request goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The most that a search holds at once, on a thread that does nothing else.
pub fn peak_bytes<S: Solution>(
    budget: Budget,
    start: impl FnOnce(Budget) -> Solutions<S>,
) -> usize {
    let budget = budget.pool(&Pool::new(1).unwrap());
    start(budget.clone()).blocking_finish();
    let (report, peak) = mpsc::channel();
    let read_count = move |_: &mut Slice<'_, S>| {
        report.send(HELD.get().1).unwrap();
        Step::Done
    };
    search::start(budget, read_count).blocking_finish();
    peak.recv().unwrap() as usize
}
