//! Several waiters for one thing, in the order in which they first came.

use std::collections::BTreeMap;
use std::mem;
use std::task::Waker;

/// A waiter's place in the line.
pub(crate) type Ticket = u64;

/// Methods return wakers rather than waking or dropping them, for the caller holds a lock.
#[derive(Default)]
pub(crate) struct Waiters {
    line: BTreeMap<Ticket, Waker>,
    issued: Ticket,
}

impl Waiters {
    pub fn ticket(&mut self) -> Ticket {
        self.issued += 1;
        self.issued
    }

    /// Joins the line, or keeps the place that `ticket` already has. Returns the waker replaced.
    pub fn wait(&mut self, ticket: &mut Option<Ticket>, waker: Waker) -> Option<Waker> {
        let ticket = *ticket.get_or_insert_with(|| self.ticket());
        self.line.insert(ticket, waker)
    }

    pub fn leave(&mut self, ticket: Option<Ticket>) -> Option<Waker> {
        self.line.remove(&ticket?)
    }

    pub fn pop_first(&mut self) -> Option<(Ticket, Waker)> {
        self.line.pop_first()
    }

    /// Everyone's waker, while they keep their places.
    pub fn clone_all(&self) -> Vec<Waker> {
        self.line.values().cloned().collect()
    }

    pub fn take_all(&mut self) -> impl Iterator<Item = Waker> + use<> {
        mem::take(&mut self.line).into_values()
    }
}
