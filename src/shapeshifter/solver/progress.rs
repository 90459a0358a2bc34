//! What a running search can tell of itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// A live view of a search. Clones show the same search.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    beam_width: AtomicUsize,
    parts: AtomicU64,
    parts_done: AtomicU64,
}

impl Progress {
    /// How many partial solutions the widest beam so far follows at once.
    pub fn beam_width(&self) -> usize {
        self.0.beam_width.load(Relaxed)
    }

    /// The share of all placements, from 0 to 1, that is known to hold no solution.
    pub fn searched(&self) -> f64 {
        self.0.parts_done.load(Relaxed) as f64 / self.0.parts.load(Relaxed).max(1) as f64
    }

    pub(super) fn start_beam(&self, width: usize) {
        self.0.beam_width.fetch_max(width, Relaxed);
    }

    pub(super) fn finish_part(&self, of_parts: u64) {
        self.0.parts.store(of_parts, Relaxed);
        self.0.parts_done.fetch_add(1, Relaxed);
    }
}
