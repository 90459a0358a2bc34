//! The reader's end of a search.

use std::fmt;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use futures::{Stream, executor};

use super::shared::Search;
use super::{Ending, Report, Solution};

/// A running search, as a [`Stream`] of strictly better solutions. Dropping it ends the search.
///
/// The search never waits for its reader. One that lags by more than 32 solutions misses the
/// oldest, and the last that it gets is always the best. Dropping a pending `next()` loses nothing.
#[must_use = "dropping the stream ends the search"]
pub struct Solutions<S: Solution> {
    pub(super) search: Arc<Search<S>>,
}

impl<S: Solution> Solutions<S> {
    pub(super) fn new(search: Arc<Search<S>>) -> Self {
        Self { search }
    }

    /// Ends the search now. The stream still yields what was found before.
    pub fn stop(&self) {
        self.search.stop(Ending::Stopped);
    }

    /// Waits for the search to end, passing over unread solutions. Dropping the future ends the
    /// search.
    pub async fn finish(self) -> Report<S> {
        poll_fn(|context| {
            self.search.reader.register(context.waker());
            self.search.report().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    /// The same solutions for a plain thread, which waits for each. Not for `async` code, whose
    /// thread it would block.
    pub fn blocking_iter(&mut self) -> impl Iterator<Item = S> {
        executor::block_on_stream(self)
    }

    /// As [`finish`](Self::finish), for a plain thread.
    pub fn blocking_finish(self) -> Report<S> {
        executor::block_on(self.finish())
    }

    /// The lowest known score that no solution exceeds.
    pub fn bound(&self) -> Option<S::Score> {
        self.search.bound()
    }

    /// The steps spent so far.
    pub fn steps(&self) -> u64 {
        self.search.steps()
    }

    /// The time from the start of the search until now, or until its end.
    pub fn elapsed(&self) -> Duration {
        self.search.elapsed()
    }
}

impl<S: Solution> Stream for Solutions<S> {
    type Item = S;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<S>> {
        self.search.reader.register(context.waker());
        // Read first: if the search had ended by now, all its solutions are in the channel.
        let ended = self.search.has_ended();
        match self.search.unread.try_recv() {
            Ok(solution) => Poll::Ready(Some(Arc::unwrap_or_clone(solution))),
            Err(_) if ended => Poll::Ready(None),
            Err(_) => Poll::Pending,
        }
    }
}

impl<S: Solution> Drop for Solutions<S> {
    fn drop(&mut self) {
        self.stop();
    }
}

impl<S: Solution> fmt::Debug for Solutions<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Solutions")
            .field("steps", &self.steps())
            .field("ended", &self.search.has_ended())
            .finish_non_exhaustive()
    }
}
