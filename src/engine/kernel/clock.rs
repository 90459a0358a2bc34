//! When a node's turn is over, and tokio's timers, sockets and other tasks get theirs.

use std::time::{Duration, Instant};

use super::{here, sync};

pub(super) const TURN: Duration = Duration::from_micros(250);

/// Tasks that the node has woken wait behind it, so they cut its turn down to this.
const TURN_BEFORE_TASKS: Duration = Duration::from_micros(25);

/// Reading the clock costs as much as a poll. So while polls are quick, it is read after 1, 2, 4...
/// of them, up to this gap.
const MOST_POLLS_UNTIMED: u32 = 15;
const QUICK: Duration = Duration::from_micros(10);

#[derive(Default)]
pub(super) struct TurnClock {
    /// When the clock was last read, and how long the turn had then lasted. A node that is woken for one
    /// message never reads it, unless something needs each poll measured.
    last: Option<Instant>,
    spent: Duration,
    /// The polls since then, and the messages that they handled.
    pub polls: u32,
    pub messages: u32,
    gap: u32,
    pub times_each_poll: bool,
}

impl TurnClock {
    /// Counts a poll, and says whether it is time to [`look`](Self::look).
    pub fn is_due(&mut self, messages: u32) -> bool {
        (self.polls, self.messages) = (self.polls + 1, self.messages + messages);
        self.polls >= if self.gap == 0 { 2 } else { self.gap }
    }

    /// Reads the clock. Gives the time, and how long ago it was last read.
    pub fn look(&mut self) -> (Instant, Duration) {
        let now = sync::now();
        let took = now - self.last.replace(now).unwrap_or(now);
        self.gap = match took < QUICK && !self.times_each_poll {
            true => (2 * self.gap).clamp(1, MOST_POLLS_UNTIMED),
            false => 1,
        };
        (self.polls, self.messages, self.spent) = (0, 0, self.spent + took);
        (now, took)
    }

    /// As of the last look.
    pub fn is_over(&self) -> bool {
        self.spent > TURN || self.spent > TURN_BEFORE_TASKS && here().has_woken_task.get()
    }
}
