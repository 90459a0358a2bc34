//! The count of places in a bounded stream, and the line of senders that wait for one.
//!
//! A place that comes free goes straight to the first in line. So a sender that has stopped
//! listening holds up that one place, and not the whole line.

use std::collections::BTreeSet;
use std::task::Waker;

use crate::engine::kernel::waiters::{Ticket, Waiters};

pub(super) struct Room {
    pub capacity: usize,
    /// Places that hold a message or are reserved for one.
    taken: usize,
    /// The receiver has asked for a message. This is the only room in a stream of capacity zero.
    demanded: bool,
    /// Empty whenever a place is free.
    pub line: Waiters,
    /// Those who have left the line with a place, and have not come for it yet.
    served: BTreeSet<Ticket>,
}

impl Room {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            taken: 0,
            demanded: false,
            line: Waiters::default(),
            served: BTreeSet::new(),
        }
    }

    fn has_place(&self) -> bool {
        self.taken < self.capacity.max(usize::from(self.demanded))
    }

    /// Takes the place that was set aside for `ticket`, or with no ticket, any free one.
    pub fn take(&mut self, ticket: Option<Ticket>) -> bool {
        if let Some(ticket) = ticket {
            return self.served.remove(&ticket);
        }
        let granted = self.has_place();
        self.taken += usize::from(granted);
        granted
    }

    /// Gives a free place to the first in line, and returns it to be woken.
    fn serve(&mut self) -> Option<Waker> {
        let (ticket, sender) = self.has_place().then(|| self.line.pop_first())??;
        self.taken += 1;
        self.served.insert(ticket);
        Some(sender)
    }

    /// Frees a place that was reserved and not used.
    pub fn release(&mut self) -> Option<Waker> {
        self.taken -= 1;
        self.serve()
    }

    /// Frees the place of a message that has been received.
    pub fn consume(&mut self) -> Option<Waker> {
        self.demanded = false;
        self.release()
    }

    pub fn demand(&mut self) -> Option<Waker> {
        self.demanded = true;
        self.serve()
    }
}
