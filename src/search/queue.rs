//! Which of a search's tasks runs next: start-time fair queueing.
//!
//! Every task has a virtual start time, and the earliest runs. A slice moves its task's time on by
//! the slice's cost, doubled for each level of lower priority. A child starts at its parent's new
//! time, so spawning buys no extra share, and siblings tie and go by rank.

use std::collections::BTreeMap;

/// Levels past this share alike: 1 part in 65,536 is already about one slice a minute.
const LOWEST_SHARE_LEVEL: u32 = 16;

/// A point in virtual time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pass(u128);

impl Pass {
    /// The time after a slice of `cost` by a task `level` levels below the root.
    pub(super) fn after(self, cost: u64, level: u32) -> Self {
        Self(self.0 + (u128::from(cost.max(1)) << level.min(LOWEST_SHARE_LEVEL)))
    }
}

pub(super) struct Queue<T> {
    /// By start time, then level, then order of arrival.
    ready: BTreeMap<(Pass, u32, u64), T>,
    arrivals: u64,
    now: Pass,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self {
            ready: BTreeMap::new(),
            arrivals: 0,
            now: Pass::default(),
        }
    }
}

impl<T> Queue<T> {
    pub(super) fn push(&mut self, start: Pass, level: u32, task: T) {
        self.arrivals += 1;
        self.ready.insert((start, level, self.arrivals), task);
    }

    /// The next task, and the time that its slice starts at. That is never in the past: a task
    /// that could not use its share, having only one thread, saves up no credit.
    pub(super) fn pop(&mut self) -> Option<(Pass, T)> {
        let ((start, ..), task) = self.ready.pop_first()?;
        self.now = self.now.max(start);
        Some((self.now, task))
    }

    pub(super) fn now(&self) -> Pass {
        self.now
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ready.is_empty()
    }
}
