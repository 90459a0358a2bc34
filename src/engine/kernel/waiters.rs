//! Several waiters for one thing, in the order in which they first came.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::num::NonZeroU64;
use std::ops::DerefMut;
use std::task::{Poll, Waker};

/// A waiter's place in the line.
pub(crate) type Ticket = NonZeroU64;

/// Methods return wakers rather than waking or dropping them, for the caller holds a lock.
#[derive(Default)]
pub(crate) struct Waiters {
    pub line: BTreeMap<Ticket, Waker>,
    issued: u64,
}

impl Waiters {
    /// Joins the line, or keeps the place that `ticket` still has. Returns the waker replaced.
    pub fn wait(&mut self, ticket: &mut Option<Ticket>, waker: Waker) -> Option<Waker> {
        self.issued += 1;
        let kept = ticket.filter(|ticket| self.line.contains_key(ticket));
        *ticket = kept.or(Ticket::new(self.issued));
        self.line.insert((*ticket)?, waker)
    }

    pub fn leave(&mut self, ticket: Option<Ticket>) -> Option<Waker> {
        self.line.remove(&ticket?)
    }

    pub fn pop_first(&mut self) -> Option<Waker> {
        self.line.pop_first().map(|(_, waker)| waker)
    }

    pub fn take_all(&mut self) -> Vec<Waker> {
        std::iter::from_fn(|| self.pop_first()).collect()
    }
}

/// Waits in a `line` until a locked state meets a condition. `park` gives the waker to leave there.
pub(crate) async fn wait_until<S, G: DerefMut<Target = S>>(
    lock: impl Fn() -> G,
    line: fn(&mut S) -> &mut Waiters,
    condition: fn(&S) -> bool,
    park: impl Fn(&Waker) -> Waker,
) {
    let leave = |ticket| line(&mut lock()).leave(ticket);
    let mut ticket = scopeguard::guard(None, |ticket| drop(leave(ticket)));
    poll_fn(|cx| {
        let mut state = lock();
        if condition(&state) {
            return Poll::Ready(());
        }
        let _stale = line(&mut state).wait(&mut ticket, park(cx.waker()));
        drop(state);
        Poll::Pending
    })
    .await;
}

/// Drops the stale entries of a list just before it would grow, which costs a constant for each.
pub(crate) fn sweep<T>(list: &mut Vec<T>, is_kept: impl FnMut(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(is_kept);
        list.reserve(list.len());
    }
}
