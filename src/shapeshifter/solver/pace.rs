//! Turns straight-line `async` code into a pool task.
//!
//! A search must hand its thread back every millisecond, from deep inside nested loops. Written
//! as a future that awaits [`Pace::spend`], it gets the state machine for that from the compiler.
//! No runtime is involved: the task polls the future itself.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::task::{Context, Poll, Waker};

use crate::search::{Slice, Step, Task};
use crate::shapeshifter::Solution;

const NANOS_PER_STEP: usize = 1000;
/// Work between two looks at the clock: long enough to make the look free.
const NANOS_PER_PAUSE: usize = 20 * NANOS_PER_STEP;

/// A search's account of the work that it has done.
#[derive(Default)]
pub(super) struct Pace {
    unbilled_nanos: usize,
    billed_steps: Arc<AtomicUsize>,
}

impl Pace {
    /// Counts work by an estimate of its duration, never by the clock, and may pause.
    #[inline]
    pub(super) fn spend(&mut self, nanos: usize) -> impl Future<Output = ()> {
        self.unbilled_nanos = self.unbilled_nanos.saturating_add(nanos);
        poll_fn(|_| {
            if self.unbilled_nanos < NANOS_PER_PAUSE {
                return Poll::Ready(());
            }
            let steps = std::mem::take(&mut self.unbilled_nanos) / NANOS_PER_STEP;
            self.billed_steps.store(steps, Relaxed);
            Poll::Pending
        })
    }
}

/// A task that drives the future made by `work`, and hands its output to `finish`.
pub(super) fn task<Work, Finish>(
    name: &'static str,
    work: impl FnOnce(Pace) -> Work,
    finish: Finish,
) -> Box<dyn Task<Solution>>
where
    Work: Future + Send + 'static,
    Finish: FnMut(Work::Output, &mut Slice<'_, Solution>) -> Step + Send + 'static,
{
    let pace = Pace::default();
    Box::new(Paced {
        name,
        billed_steps: Arc::clone(&pace.billed_steps),
        work: Box::pin(work(pace)),
        finish,
    })
}

struct Paced<Work, Finish> {
    name: &'static str,
    billed_steps: Arc<AtomicUsize>,
    work: Pin<Box<Work>>,
    finish: Finish,
}

impl<Work, Finish> Task<Solution> for Paced<Work, Finish>
where
    Work: Future + Send + 'static,
    Finish: FnMut(Work::Output, &mut Slice<'_, Solution>) -> Step + Send + 'static,
{
    fn run(&mut self, slice: &mut Slice<'_, Solution>) -> Step {
        let mut context = Context::from_waker(Waker::noop());
        loop {
            if let Poll::Ready(output) = self.work.as_mut().poll(&mut context) {
                return (self.finish)(output, slice);
            }
            if !slice.spend(self.billed_steps.load(Relaxed) as u64) {
                return Step::Again;
            }
        }
    }

    fn name(&self) -> &'static str {
        self.name
    }
}

/// Runs `work` to its end, and returns its output with the steps that it spent.
#[cfg(test)]
pub(super) fn run<T>(work: impl AsyncFnOnce(&mut Pace) -> T) -> (T, usize) {
    let mut pace = Pace::default();
    let billed_steps = Arc::clone(&pace.billed_steps);
    let mut work = std::pin::pin!(work(&mut pace));
    let mut steps = 0;
    loop {
        match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => return (output, steps),
            Poll::Pending => steps += billed_steps.load(Relaxed),
        }
    }
}
