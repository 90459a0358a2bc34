//! The count of places in a bounded stream, and the line of senders that wait for one.

use std::task::Waker;

use crate::engine::kernel::waiters::{Ticket, Waiters};

pub(super) struct Room {
    pub capacity: usize,
    /// Places that hold a message or are reserved for one.
    taken: usize,
    /// The receiver has asked for a message. This is the only room in a stream of capacity zero.
    demanded: bool,
    pub line: Waiters,
}

impl Room {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            taken: 0,
            demanded: false,
            line: Waiters::default(),
        }
    }

    fn has_place(&self) -> bool {
        self.taken < self.capacity.max(usize::from(self.demanded))
    }

    /// Takes a place, if there is one and nobody is ahead of `ticket` in the line.
    pub fn take(&mut self, ticket: Option<Ticket>) -> bool {
        let granted = self.has_place() && self.line.is_next(ticket);
        self.taken += usize::from(granted);
        granted
    }

    /// The sender to wake, if a place is free for it.
    pub fn next_in_line(&self) -> Option<Waker> {
        if self.has_place() {
            self.line.first()
        } else {
            None
        }
    }

    /// Frees a place that was reserved and not used.
    pub fn release(&mut self) -> Option<Waker> {
        self.taken -= 1;
        self.next_in_line()
    }

    /// Frees the place of a message that has been received.
    pub fn consume(&mut self) -> Option<Waker> {
        self.demanded = false;
        self.release()
    }

    pub fn demand(&mut self) -> Option<Waker> {
        let first_demand = !std::mem::replace(&mut self.demanded, true);
        if first_demand && self.capacity == 0 {
            self.next_in_line()
        } else {
            None
        }
    }
}
