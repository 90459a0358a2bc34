//! What a problem supplies to the pool.

use super::Slice;

/// A whole answer to a problem.
pub trait Solution: Clone + Send + Sync + 'static {
    /// Greater is better. To minimise, wrap an integer in [`std::cmp::Reverse`] and a float in
    /// [`Cost`](super::Cost).
    type Score: Ord + Clone + Send + Sync;

    /// How good this solution is.
    fn score(&self) -> Self::Score;
}

/// A resumable piece of CPU-bound work. [`paced`](super::paced()) makes one of `async` code, and
/// closures of the shape of [`Task::run`] are tasks too.
pub trait Task<S: Solution>: Send + 'static {
    /// Works until [`Slice::spend`] says to stop. Nothing pre-empts a task, so one that runs on
    /// delays its own search's deadline and every other search's turn.
    fn run(&mut self, slice: &mut Slice<'_, S>) -> Step;

    /// What to call the task in traces and when it panics.
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// What a task has to say at the end of a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// It has more to do.
    Again,
    /// It has finished, and proves nothing by that.
    Done,
    /// Nothing beats the best solution offered so far, or, if none was, no solution exists. This
    /// ends the whole search.
    Proved,
}

impl<S, F> Task<S> for F
where
    S: Solution,
    F: FnMut(&mut Slice<'_, S>) -> Step + Send + 'static,
{
    fn run(&mut self, slice: &mut Slice<'_, S>) -> Step {
        self(slice)
    }
}

impl<S: Solution> Task<S> for Box<dyn Task<S>> {
    fn run(&mut self, slice: &mut Slice<'_, S>) -> Step {
        (**self).run(slice)
    }

    fn name(&self) -> &'static str {
        (**self).name()
    }
}
