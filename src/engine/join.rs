//! The handle that waits for a goal's result.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures::future::FusedFuture;

use super::kernel::coop;
use super::kernel::job::Claim;
use super::{Error, Var, blocking, var};

/// The result of a goal: its output, or an [`Error`] that says it panicked or was aborted. By then
/// the goal's future has been dropped.
///
/// Dropping the handle lets the goal run on.
pub struct JoinHandle<T> {
    claim: Claim<T>,
    /// Most handles are dropped at once, or find their goal ended. The others get a variable.
    result: Option<Var<T>>,
}

impl<T> JoinHandle<T> {
    #[inline]
    pub(super) fn new(claim: Claim<T>) -> Self {
        Self {
            claim,
            result: None,
        }
    }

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
        self.claim.goal().abort();
    }

    /// Whether the goal has ended, in whatever way.
    pub fn is_finished(&self) -> bool {
        self.claim.is_settled()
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
        self.result = Some(self.variable().take().outside());
        self
    }

    /// The result as a variable, which can have many readers and take part in a choice.
    pub fn into_var(mut self) -> Var<T> {
        self.variable().take()
    }

    fn variable(&mut self) -> &mut Var<T> {
        if let Some(result) = self
            .result
            .is_none()
            .then(|| self.take_or_forward())
            .flatten()
        {
            self.result = Some(Var::of(result, self.claim.goal().site));
        }
        self.result.get_or_insert_with(Var::spent)
    }

    /// Takes the result if it is there, and otherwise makes the variable for it.
    #[inline]
    fn take_or_forward(&mut self) -> Option<Result<T, Error>> {
        let (goal, result) = (self.claim.goal(), self.result.insert(Var::spent()));
        let (id, site) = (goal.id(), goal.site);
        self.claim.take(|| {
            let (writer, reader) = var::result_of(id, site);
            *result = reader;
            writer
        })
    }
}

impl<T> Future for JoinHandle<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        if self.result.is_none() {
            ready!(coop::poll_read(cx.waker()));
            if let Some(result) = self.take_or_forward() {
                coop::spend(1);
                return Poll::Ready(result);
            }
        }
        Pin::new(self.variable()).poll(cx)
    }
}

impl<T> FusedFuture for JoinHandle<T> {
    fn is_terminated(&self) -> bool {
        self.result.as_ref().is_some_and(Var::is_terminated)
    }
}

impl<T> Drop for JoinHandle<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(escort) = self.claim.goal().escort()
            && !self.is_terminated()
        {
            escort.disclaim();
        }
    }
}

impl<T> Unpin for JoinHandle<T> {}

impl<T> fmt::Debug for JoinHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinHandle").finish_non_exhaustive()
    }
}
