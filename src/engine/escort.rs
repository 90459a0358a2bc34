//! What only some goals have: a name, a group and spans.
//!
//! This is the one place where those meet the scheduler, which tells the escort of each poll, abort,
//! failure and end of its goal.

use std::borrow::Cow;
use std::task::{Context, Poll, Waker};

use super::Error;
use super::group::Membership;
use super::kernel::traced::Trace;
use super::kernel::watch::Record;

#[derive(Default)]
pub(crate) struct Escort {
    pub(super) name: Option<Cow<'static, str>>,
    pub(super) membership: Option<Membership>,
    pub trace: Trace,
}

impl Escort {
    pub fn name(&self) -> Option<Cow<'static, str>> {
        self.name.clone()
    }

    #[inline]
    pub fn poll(
        &self,
        waker: &Waker,
        mut poll: impl FnMut(&mut Context<'_>) -> Poll<()>,
    ) -> Poll<()> {
        let watched = self.membership.as_ref().and_then(Membership::watched);
        let mut poll = || match watched {
            Some(watched) => watched.poll(&mut poll),
            None => poll(&mut Context::from_waker(waker)),
        };
        if self.trace.is_on() {
            self.trace.poll(&mut poll)
        } else {
            poll()
        }
    }

    /// The goal is about to be aborted.
    pub fn doom(&self) {
        if let Some(watched) = self.membership.as_ref().and_then(Membership::watched) {
            watched.doom();
        }
    }

    /// The goal is about to be dropped for an abort. Gives the reason, if the abort was a group's.
    pub fn accept_abort(&self) -> Option<Error> {
        self.membership.as_ref()?.accept_abort()
    }

    pub fn fail(&self, failure: &Error, panicked: bool) {
        if let Some(membership) = &self.membership {
            membership.fail(failure, panicked);
        }
    }

    /// The goal's handle was dropped without its result.
    pub fn disclaim(&self) {
        self.membership.iter().for_each(Membership::disclaim);
    }

    /// The goal's future is gone. If it did not finish, `dropped` has the ends that went with it.
    pub fn end(&self, dropped: Record) {
        self.trace.end();
        if let Some(membership) = &self.membership {
            membership.leave(dropped);
        }
    }
}
