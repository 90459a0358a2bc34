//! The pool, through its public interface. Nothing here measures time.

mod endings;
mod handles;
mod paced;
mod priorities;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use klique::search::{Slice, Solution, Step, Task};

#[derive(Clone, Debug, PartialEq, Eq)]
struct Points(u64);

impl Solution for Points {
    type Score = u64;

    fn score(&self) -> u64 {
        self.0
    }
}

/// Lets a closure's argument type be inferred.
fn task(run: impl FnMut(&mut Slice<'_, Points>) -> Step + Send + 'static) -> impl Task<Points> {
    run
}

/// Counts the slices of endless tasks.
#[derive(Clone, Default)]
struct Meter(Arc<AtomicU64>);

impl Meter {
    fn endless_task(&self) -> impl Task<Points> + use<> {
        let meter = self.clone();
        task(move |slice| meter.use_slice(slice))
    }

    fn use_slice(&self, slice: &mut Slice<'_, Points>) -> Step {
        while slice.spend(100) {}
        self.0.fetch_add(1, Ordering::Relaxed);
        Step::Again
    }

    fn slices(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}
