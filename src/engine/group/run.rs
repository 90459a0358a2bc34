//! The group of a supervised run, which owns what the run starts.

use std::future::poll_fn;
use std::panic::Location;
use std::pin::pin;
use std::task::{Context, Poll};

use super::{Group, Role};
use crate::engine::Error;
use crate::engine::kernel::{cause, watch};

/// Dropping it aborts the goals.
pub(in crate::engine) struct Run(Group);

impl Run {
    pub fn begin() -> Self {
        let site = Location::caller();
        Self(Group::within(Group::current(), None, Role::Run, site))
    }

    /// Names the run that the caller is.
    pub fn name_current(name: &'static str) {
        Group::current().inspect(|run| run.0.state.lock().name = Some(name));
    }

    pub fn name(&self) -> Option<&'static str> {
        self.0.0.state.lock().name
    }

    /// Polls `future` as the run, until it ends or a goal fails that nobody else deals with.
    pub async fn drive(
        &self,
        future: impl Future<Output = Result<(), Error>>,
    ) -> Result<(), Error> {
        let (mut future, Self(group)) = (pin!(Some(future)), self);
        let mut failed = pin!(group.0.failure.wait());
        poll_fn(|cx| {
            let private = watch::private_waker(cx.waker());
            let own = &mut Context::from_waker(private.as_ref().unwrap_or(cx.waker()));
            let poll = match (failed.as_mut().poll(own), future.as_mut().as_pin_mut()) {
                (Poll::Pending, Some(future)) => group.enter(|| future.poll(cx)),
                _ => Poll::Pending,
            };
            match group.failure() {
                Some(failure) if !matches!(poll, Poll::Ready(Err(_))) => {
                    cause::because(&failure.passed_on(), || future.set(None));
                    Poll::Ready(Err(failure))
                }
                _ => poll,
            }
        })
        .await
    }

    /// Aborts the goals, and waits until they are gone.
    pub async fn end(self) {
        self.0.abort();
        let _aborted = self.0.join().await;
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.0.abort();
    }
}
