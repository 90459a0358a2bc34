//! When a node's turn is over, and tokio's timers, sockets and other tasks get theirs.

use std::time::{Duration, Instant};

use super::{context, sync};

const TURN: Duration = Duration::from_micros(250);

/// Tasks that the node has woken wait behind it, so they cut its turn down to this.
const TURN_BEFORE_TASKS: Duration = Duration::from_micros(25);

/// Reading the clock costs as much as a poll. So while polls are quick, it is read after 1, 2, 4...
/// of them, up to this gap.
const MOST_POLLS_UNTIMED: u32 = 15;
const QUICK: Duration = Duration::from_micros(10);

/// The length of a turn on a seeded node, where the clock must decide nothing.
const POLLS_IN_FIXED_TURN: u32 = 64;

pub(super) struct TurnClock {
    /// When the turn began, and when the clock was last read. A node that is woken for one message
    /// never reads it, unless something needs each poll measured.
    times: Option<(Instant, Instant)>,
    polls_until_look: u32,
    gap: u32,
    widest_gap: u32,
    is_fixed: bool,
}

impl TurnClock {
    #[inline]
    pub fn new(started: Option<Instant>, times_each_poll: bool, is_fixed: bool) -> Self {
        Self {
            times: started.map(|started| (started, started)),
            polls_until_look: match (is_fixed, started) {
                (true, _) => POLLS_IN_FIXED_TURN,
                (false, Some(_)) => 1,
                (false, None) => 2,
            },
            gap: 1,
            widest_gap: if times_each_poll {
                1
            } else {
                MOST_POLLS_UNTIMED
            },
            is_fixed,
        }
    }

    /// Counts a poll, and says whether it is time to [`look`](Self::look).
    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        self.polls_until_look -= 1;
        self.polls_until_look == 0
    }

    /// Reads the clock. Gives the time, and how long ago it was last read.
    pub fn look(&mut self) -> (Instant, Duration) {
        let now = sync::now();
        let (_, last) = self.times.get_or_insert((now, now));
        let took = now - std::mem::replace(last, now);
        self.gap = match took < QUICK {
            true => self.widest_gap.min(2 * self.gap),
            false => 1,
        };
        self.polls_until_look = self.gap;
        (now, took)
    }

    /// As of the last look.
    pub fn is_over(&self) -> bool {
        let limit = if context::has_woken_task() {
            TURN_BEFORE_TASKS
        } else {
            TURN
        };
        self.is_fixed
            || self
                .times
                .is_some_and(|(started, last)| last - started > limit)
    }

    /// Whether a whole turn's time has passed since `then`, as of the last look.
    pub fn is_turn_since(&self, then: Instant) -> bool {
        self.times.is_some_and(|(_, last)| last - then > TURN)
    }
}
