//! A goal's result: the job that binds it, and the handle that waits for it.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use futures::future::FusedFuture;

use super::kernel::context;
use super::kernel::goal_id::GoalId;
use super::kernel::job::BoxedJob;
use super::stall::Site;
use super::var::result_of;
use super::{Error, Var, blocking};

/// A job that runs `future`, and the handle for its result. `place` is where the goal is about to
/// be put, if that is on this thread's own node.
#[inline]
pub(super) fn job_for<F>(
    future: F,
    site: Site,
    place: Option<GoalId>,
) -> (BoxedJob, JoinHandle<F::Output>)
where
    F: Future<Output: Send> + Send + 'static,
{
    let (writer, result) = result_of(place, site);
    let job = BoxedJob::computation(future, writer);
    (job, JoinHandle { result, place })
}

/// The result of a goal: its output, or an [`Error`] that says it panicked or was aborted. By then
/// the goal's future has been dropped.
///
/// Dropping the handle lets the goal run on.
pub struct JoinHandle<T> {
    /// With no `Option` round it, the handle fits in two registers.
    result: Var<T>,
    /// Where the goal was put, if on the spawner's own node.
    pub(super) place: Option<GoalId>,
}

impl<T> JoinHandle<T> {
    /// Drops the goal instead of polling it again, as soon as its priority lets it run. Its readers
    /// get [`ErrorKind::Aborted`](crate::ErrorKind::Aborted). That is no failure of its group, and
    /// the goals that it has spawned run on: to stop those too, use a [`Group`](crate::Group).
    ///
    /// ```
    /// # #[tokio::main] async fn main() {
    /// let endless = klique::spawn(std::future::pending::<()>());
    /// endless.abort();
    /// assert_eq!(endless.await.unwrap_err().kind(), klique::ErrorKind::Aborted);
    /// # }
    /// ```
    pub fn abort(&self) {
        self.result.abort_goal();
    }

    /// Whether the goal has ended, in whatever way.
    pub fn is_finished(&self) -> bool {
        self.result.is_settled()
    }

    /// Blocks a plain thread until the goal has ended. In async code, `await` the handle.
    pub fn blocking_wait(self) -> Result<T, Error> {
        blocking::wait(self)
    }

    /// Declares that the goal is outside the [closed scope](crate::closed_scope) that will wait for
    /// it, as [`Writer::outside`](crate::Writer::outside) does.
    #[must_use = "the declaration is for whoever awaits the handle"]
    pub fn outside(mut self) -> Self {
        self.result = self.result.take().outside();
        self
    }

    /// The result as a variable, which can have many readers and take part in a choice.
    pub fn into_var(mut self) -> Var<T> {
        self.result.take()
    }
}

impl<T> Future for JoinHandle<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.result).poll(cx)
    }
}

impl<T> FusedFuture for JoinHandle<T> {
    fn is_terminated(&self) -> bool {
        self.result.is_terminated()
    }
}

impl<T> Drop for JoinHandle<T> {
    /// Most handles are dropped at once, and the goal then need not keep a variable for its result.
    /// If the slot has another goal by now, or this is another node, asking is harmless.
    #[inline]
    fn drop(&mut self) {
        if let Some(place) = self.place {
            self.result.take().drop_with(|reader| {
                context::with_table(|table| table.forget_result(place, reader));
            });
        }
    }
}

impl<T> fmt::Debug for JoinHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinHandle").finish_non_exhaustive()
    }
}
