//! The group of a supervised run, which owns what the run starts.

use std::panic::Location;
use std::sync::atomic::Ordering::Acquire;
use std::task::Waker;

use super::{Group, Role};
use crate::engine::Error;
use crate::engine::kernel::waiters::Ticket;
use crate::engine::kernel::watch;

/// Dropping it aborts the goals.
pub(in crate::engine) struct Run {
    pub group: Group,
    /// The waker that a failure of one of the goals will wake.
    waiting: Option<Waker>,
    ticket: Option<Ticket>,
}

impl Run {
    #[track_caller]
    pub fn begin() -> Self {
        Self {
            group: Group::child_of(Group::current(), Role::Run, Location::caller()),
            waiting: None,
            ticket: None,
        }
    }

    /// The failure of a goal that nobody else deals with. `waker` is woken if one comes later.
    #[inline]
    pub fn failure(&mut self, waker: &Waker) -> Option<Error> {
        let shared = &self.group.0;
        if !shared.has_failed.load(Acquire)
            && self.waiting.as_ref().is_some_and(|it| it.will_wake(waker))
        {
            return None;
        }
        let (waker, mut state) = (watch::park_unlisted(waker), shared.state.lock());
        let _stale = state.failure_waiters.wait(&mut self.ticket, waker.clone());
        self.waiting = Some(waker);
        state.failure.clone()
    }

    /// Aborts the goals, and waits until they are gone.
    pub async fn end(self) {
        self.group.abort();
        let _aborted = self.group.join().await;
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.group.abort();
        let _stale = self.group.0.state.lock().failure_waiters.leave(self.ticket);
    }
}
