//! The threads that searches run on.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};
use std::{io, thread};

use crossbeam_channel::{Receiver, Sender};

/// A search's claim to its next slice. Each search has at most one in the pool's queue, which
/// makes that queue a round robin.
pub(super) trait Turn: Send + Sync {
    fn take(self: Arc<Self>);
}

/// Threads for searches. Clones share them, and they end when the last clone and the last search
/// on them are gone.
#[derive(Clone, Debug)]
pub struct Pool {
    turns: Sender<Arc<dyn Turn>>,
    threads: usize,
}

impl Pool {
    /// Starts `threads` threads, and at least one.
    ///
    /// # Errors
    ///
    /// If the system refuses a thread.
    pub fn new(threads: usize) -> io::Result<Self> {
        let threads = threads.max(1);
        let (turns, queue) = crossbeam_channel::unbounded();
        for number in 0..threads {
            let queue = queue.clone();
            thread::Builder::new()
                .name(format!("klique-search-{number}"))
                .spawn(move || work(&queue))?;
        }
        Ok(Self { turns, threads })
    }

    /// A pool whose turns are taken by whoever holds the receiver.
    pub(super) fn threadless() -> (Self, Receiver<Arc<dyn Turn>>) {
        let (turns, queue) = crossbeam_channel::unbounded();
        (Self { turns, threads: 1 }, queue)
    }

    /// A pool of one thread that is the test's own. The closure runs a slice if one is ready, and
    /// says whether one was.
    #[cfg(test)]
    #[allow(dead_code, reason = "not every set of features has such tests")]
    pub(crate) fn by_hand() -> (Self, impl FnMut() -> bool) {
        let (turns, queue) = crossbeam_channel::unbounded::<Arc<dyn Turn>>();
        let run_slice = move || queue.try_recv().map(Turn::take).is_ok();
        (Self { turns, threads: 1 }, run_slice)
    }

    /// How many threads the pool has.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The default pool, started on first use.
    pub(crate) fn shared() -> &'static Self {
        static SHARED: LazyLock<Pool> =
            LazyLock::new(|| Pool::new(cores()).expect("the system refused a thread for searches"));
        &SHARED
    }

    pub(super) fn enqueue(&self, turn: Arc<dyn Turn>) {
        // The threads outlive every sender, so this cannot fail.
        let _ = self.turns.send(turn);
    }
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

fn work(queue: &Receiver<Arc<dyn Turn>>) {
    for turn in queue {
        // A search reports its tasks' panics itself. This keeps the thread alive through the rest,
        // such as a panic in a task's destructor.
        let _ = catch_unwind(AssertUnwindSafe(|| turn.take()));
    }
}
