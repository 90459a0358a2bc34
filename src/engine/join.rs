//! The handle that waits for a goal's result.

use std::pin::Pin;
use std::task::{Context, Poll};

use derive_where::derive_where;
use futures::future::FusedFuture;

use super::{Error, Var, blocking, kernel::GoalRef};

/// The result of a goal: its output, or an [`Error`] that says it panicked or was aborted. By then
/// the goal's future has been dropped.
///
/// Dropping the handle lets the goal run on.
#[derive_where(Debug)]
#[derive_where(skip_inner)]
pub struct JoinHandle<T> {
    pub(super) goal: GoalRef,
    pub(super) result: Var<T>,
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
        self.goal.abort();
    }

    /// Whether the goal has ended, in whatever way.
    pub fn is_finished(&self) -> bool {
        self.result.is_settled()
    }

    /// Blocks a plain thread until the goal has ended.
    ///
    /// # Panics
    /// In async code. There, `await` the handle.
    #[track_caller]
    pub fn blocking_wait(self) -> Result<T, Error> {
        blocking::wait("JoinHandle::blocking_wait", self)
    }

    /// Declares that the goal is outside the [closed scope](crate::closed_scope) that will wait for
    /// it, as [`Writer::outside`](crate::Writer::outside) does.
    #[must_use = "the declaration is for whoever awaits the handle"]
    pub fn outside(mut self) -> Self {
        self.result = self.result.take().outside();
        self
    }

    /// The result as a variable, which can have many readers and take part in a choice. Nobody then
    /// holds the handle, so in a [supervised](crate::supervise_with) run the goal's failure is the run's.
    pub fn into_var(mut self) -> Var<T> {
        self.goal.member().inspect(|member| member.disclaim());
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
    fn drop(&mut self) {
        if !self.is_terminated() {
            self.goal.member().inspect(|member| member.disclaim());
            self.withdraw_writer();
        }
    }
}
