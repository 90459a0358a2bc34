//! Runs an `async` block as a search task.
//!
//! Every stage of the solver is a nest of loops over a board that may hold a billion lights, and
//! must be able to stop within a millisecond. Written as `async` code that reports its work to a
//! [`Pace`], the loops stay loops and the compiler makes them resumable.

use std::future::poll_fn;
use std::task::{Context, Poll, Waker};

use super::Solution;
use crate::search::{Slice, Step, Task};

/// The pool's steps, of about a microsecond each, between two pauses.
const STEPS_A_PAUSE: u64 = 32;
const WORK_A_PAUSE: usize = 1000 * STEPS_A_PAUSE as usize;

type Errand = Box<dyn FnOnce(&mut Slice<'_, Solution>) + Send>;

/// A paced task's line to the pool.
pub(super) struct Pace {
    work_since_pause: usize,
    errands: crossbeam_channel::Sender<Errand>,
}

impl Pace {
    /// Counts work in units of about a nanosecond, and now and then lets the pool take over.
    #[inline]
    pub(super) fn work(&mut self, units: usize) -> impl Future<Output = ()> {
        self.work_since_pause += units;
        poll_fn(|_| match self.work_since_pause.checked_sub(WORK_A_PAUSE) {
            None => Poll::Ready(()),
            Some(rest) => {
                self.work_since_pause = rest;
                Poll::Pending
            }
        })
    }

    /// Counts a few passes over a row of this many words.
    #[inline]
    pub(super) fn row(&mut self, words: usize) -> impl Future<Output = ()> {
        const LOOP_OVERHEAD: usize = 12;
        self.work(LOOP_OVERHEAD + 2 * words)
    }

    /// Returns once `errand` has run.
    pub(super) async fn with_slice(
        &mut self,
        errand: impl FnOnce(&mut Slice<'_, Solution>) + Send + 'static,
    ) {
        self.errands
            .send(Box::new(errand))
            .expect("the task that polls us holds the receiver");
        self.work(WORK_A_PAUSE).await;
    }
}

/// Makes a task of `body`, which may await nothing but its [`Pace`].
pub(super) fn task<F>(body: impl FnOnce(Pace) -> F) -> impl Task<Solution>
where
    F: Future<Output = Step> + Send + 'static,
{
    let (errands, waiting) = crossbeam_channel::unbounded::<Errand>();
    let mut body = Box::pin(body(Pace {
        work_since_pause: 0,
        errands,
    }));
    move |slice: &mut Slice<'_, Solution>| loop {
        if let Poll::Ready(step) = body.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return step;
        }
        waiting.try_iter().for_each(|errand| errand(slice));
        if !slice.spend(STEPS_A_PAUSE) {
            return Step::Again;
        }
    }
}
