//! Tasks that are written as plain `async` code.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::{fmt, mem};

use super::{Slice, Solution, Step, Task};

/// The steps between two looks at the clock: enough to make the look free.
const STEPS_A_PAUSE: f64 = 20.0;

/// The steps of work that is expected to take so many nanoseconds.
#[inline]
pub(crate) fn steps_in(nanos: usize) -> f64 {
    nanos as f64 * 0.001
}

/// Makes a task of `async` code that pauses when its slice is spent.
///
/// A task must hand its thread back every millisecond, often from deep inside nested loops. If it
/// awaits [`Pace::spend`] there, the loops stay loops and the compiler makes them resumable. No
/// runtime is involved, so `body` should await nothing else.
///
/// ```
/// use klique::search::{self, Budget, Cost, Outcome, Solution, Step};
///
/// #[derive(Clone, Debug, PartialEq)]
/// struct Fraction(u32, u32);
///
/// impl Solution for Fraction {
///     type Score = Cost;
///     fn score(&self) -> Cost {
///         Cost((f64::from(self.0) / f64::from(self.1) - std::f64::consts::PI).abs())
///     }
/// }
///
/// let every_fraction = search::paced("every fraction", async |mut pace, slice| {
///     for denominator in 1..200 {
///         for numerator in 1..700 {
///             slice.offer(Fraction(numerator, denominator));
///             pace.spend(0.05).await;
///         }
///     }
///     Step::Proved
/// });
/// let report = search::start(Budget::unlimited(), every_fraction).blocking_finish();
/// assert_eq!(report.into_outcome(), Outcome::Optimal(Fraction(355, 113)));
/// ```
pub fn paced<S, Make, Body>(name: &'static str, body: Make) -> impl Task<S> + use<S, Make, Body>
where
    S: Solution,
    Make: FnOnce(Pace, CurrentSlice<S>) -> Body,
    Body: Future<Output = Step> + Send + 'static,
{
    let (pace, steps_due) = Pace::new();
    let current = CurrentSlice(Arc::default());
    Paced {
        name,
        steps_due,
        body: Box::pin(body(pace, CurrentSlice(Arc::clone(&current.0)))),
        current,
    }
}

/// A [`paced`] task's count of its work.
#[derive(Debug)]
pub struct Pace {
    steps_since_pause: f64,
    steps_due: Arc<AtomicU64>,
}

impl Pace {
    /// Counts work, and now and then pauses so that the pool may end the slice.
    ///
    /// As for [`Slice::spend`], a step is whatever takes about a microsecond, but here a fraction
    /// counts too. `steps` should come from the size of the work and not from the clock, so that a
    /// budget in steps is repeatable. Most calls cost one addition.
    #[inline]
    pub fn spend(&mut self, steps: f64) -> impl Future<Output = ()> {
        self.steps_since_pause += steps;
        poll_fn(|_| {
            if self.steps_since_pause < STEPS_A_PAUSE {
                return Poll::Ready(());
            }
            let steps = mem::take(&mut self.steps_since_pause).round();
            self.steps_due.store(steps as u64, Relaxed);
            Poll::Pending
        })
    }

    /// Runs paced code to its end on this thread, outside any search, as a test of it would.
    /// Returns its output and the steps that it spent.
    pub fn run<T>(work: impl AsyncFnOnce(&mut Self) -> T) -> (T, u64) {
        let (mut pace, steps_due) = Self::new();
        let mut work = pin!(work(&mut pace));
        let mut steps = 0;
        loop {
            match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(output) => return (output, steps),
                Poll::Pending => steps += steps_due.swap(0, Relaxed),
            }
        }
    }

    fn new() -> (Self, Arc<AtomicU64>) {
        let steps_due = Arc::default();
        let pace = Self {
            steps_since_pause: 0.0,
            steps_due: Arc::clone(&steps_due),
        };
        (pace, steps_due)
    }
}

/// A [`paced`] task's way to whichever [`Slice`] it is running in.
///
/// Its methods panic if they are called from outside the task's future, or from inside
/// [`with`](Self::with).
pub struct CurrentSlice<S: Solution>(Arc<Mutex<Option<Slice<'static, S>>>>);

impl<S: Solution> CurrentSlice<S> {
    /// Calls `action` with the slice: to spawn tasks, declare a bound or read the budget.
    pub fn with<T>(&self, action: impl FnOnce(&mut Slice<'_, S>) -> T) -> T {
        let taken = self.lock().take();
        let mut slice =
            taken.expect("a slice is used only by its running task, one call at a time");
        let result = action(&mut slice);
        *self.lock() = Some(slice);
        result
    }

    /// As [`Slice::offer`].
    pub fn offer(&self, solution: S) -> bool {
        self.with(|slice| slice.offer(solution))
    }

    /// As [`Slice::best_score`].
    pub fn best_score(&self) -> Option<S::Score> {
        self.with(|slice| slice.best_score())
    }

    fn lock(&self) -> MutexGuard<'_, Option<Slice<'static, S>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: Solution> fmt::Debug for CurrentSlice<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("CurrentSlice")
            .finish_non_exhaustive()
    }
}

struct Paced<S: Solution> {
    name: &'static str,
    steps_due: Arc<AtomicU64>,
    current: CurrentSlice<S>,
    body: Pin<Box<dyn Future<Output = Step> + Send>>,
}

impl<S: Solution> Task<S> for Paced<S> {
    fn run(&mut self, slice: &mut Slice<'_, S>) -> Step {
        let mut context = Context::from_waker(Waker::noop());
        *self.current.lock() = Some(slice.detach());
        let step = loop {
            match self.body.as_mut().poll(&mut context) {
                Poll::Ready(Step::Proved) => break Step::Proved,
                // A future that has returned cannot go on, whatever it asks.
                Poll::Ready(Step::Done | Step::Again) => break Step::Done,
                Poll::Pending => {}
            }
            // Every pause counts, so that awaiting something else cannot outlast a budget of steps.
            let steps = self.steps_due.swap(0, Relaxed).max(1);
            if !self.current.with(|slice| slice.spend(steps)) {
                break Step::Again;
            }
        };
        if let Some(used) = self.current.lock().take() {
            *slice = used;
        }
        step
    }

    fn name(&self) -> &'static str {
        self.name
    }
}
