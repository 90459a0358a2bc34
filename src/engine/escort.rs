//! What only some goals have: a name, a group and spans.
//!
//! This is the one place where those meet the scheduler, which tells them of each poll and of the
//! end of their goal.

use std::mem;
use std::sync::OnceLock;
use std::task::{Context, Poll, Waker};

use super::kernel::{Mutex, traced::Trace, watch::Record};
use super::{Name, group::Membership};

#[derive(Default)]
pub(crate) struct Escort {
    pub name: Option<Name>,
    pub membership: Option<Membership>,
    /// Unset, it spares each poll the lock.
    pub trace: OnceLock<Box<Mutex<Trace>>>,
}

impl Escort {
    pub fn poll(&self, waker: &Waker, mut poll: impl FnMut(&mut Context) -> Poll<()>) -> Poll<()> {
        let watched = self.membership.as_ref().and_then(|it| it.watched.as_ref());
        let mut poll = || match watched {
            Some(watched) => watched.poll(&mut poll),
            None => poll(&mut Context::from_waker(waker)),
        };
        match self.trace.get() {
            Some(trace) => trace.lock().poll(&mut poll),
            None => poll(),
        }
    }

    /// The goal's future is gone. If it did not finish, `dropped` has the ends that went with it.
    pub fn end(&self, dropped: &Record) {
        drop(self.trace.get().map(|it| mem::take(&mut *it.lock())));
        self.membership.iter().for_each(|it| it.leave(dropped));
    }
}
