//! When a scope is given up, and when it only warns.

use std::collections::BTreeSet;
use std::future::poll_fn;
use std::task::Poll;

use super::tracker::{Goal, Scope, Tracker};
use super::wait_graph::{Graph, Key, cycle, knot};
use crate::engine::kernel::{Id, watch::opposite};

/// A goal that suspends follows this many waits in search of a cycle, which bounds the cost of a poll.
const LONGEST_SEARCH: usize = 256;

impl Scope {
    /// Waits until nothing in the scope can go on, and says whether it has goals even so.
    pub async fn still(&self) -> bool {
        let (mut rechecked_until, mut allowance) = (0, 1);
        // A poll may pass waits that are over by its end, and one more shows only those that are not.
        // That may set the goals going, so it is repeated, but ever more rarely.
        let mut look = |tracker: &mut Tracker| {
            if !tracker.is_still() {
                return Poll::Pending;
            }
            if tracker.goals.is_empty() || tracker.polls <= rechecked_until {
                return Poll::Ready(!tracker.goals.is_empty());
            }
            allowance *= 2;
            rechecked_until = tracker.polls + allowance * tracker.goals.len() as u64;
            tracker.wake_each(|goal| goal.ticks.is_none());
            Poll::Pending
        };
        poll_fn(|cx| {
            let (_stale, poll) =
                self.update(|tracker| (tracker.owner.replace(cx.waker().clone()), look(tracker)));
            poll
        })
        .await
    }

    #[cfg(feature = "test-util")]
    pub fn is_still(&self) -> bool {
        self.update(|tracker| tracker.is_still())
    }

    /// Has every waiting goal polled once more.
    #[cfg(feature = "test-util")]
    pub fn refresh(&self) {
        self.update(|tracker| tracker.wake_each(Goal::is_waiting));
    }

    /// Where the variables and streams were made on which goals wait for someone outside.
    #[cfg(feature = "test-util")]
    pub fn outside_waits(&self) -> BTreeSet<Option<crate::engine::Site>> {
        self.update(|tracker| {
            let waits = tracker.goals.values().flat_map(Goal::waits);
            let outside = waits.map(|wait| wait.awaited).filter(|it| it.outside);
            let on_threads = outside.filter(|it| it.kind() != crate::WaitKind::Group);
            on_threads.map(|it| Some(it.made_at())).collect()
        })
    }
}

impl Tracker {
    fn wake_each(&mut self, chosen: impl Fn(&Goal) -> bool) {
        let keys = self.goals.iter().filter(|(_, goal)| chosen(goal));
        for key in Vec::from_iter(keys.map(|(key, _)| *key)) {
            self.wake(key, true);
        }
    }

    /// Whether no goal but a ticker will ever run again.
    pub(super) fn is_still(&self) -> bool {
        if self.live > 0 || self.tickers.is_empty() {
            return self.live == 0;
        }
        let ticks = self.tickers.iter().filter_map(|key| self.goals[key].ticks);
        let senders = ticks.map(|(stream, _)| opposite(stream));
        // Usually a ticker's reader waits for it, which spares a look at all the others.
        let is_awaited = |end: Id| {
            let readers = self.seen.of(Some(opposite(end)));
            let mut waits = readers
                .filter_map(|key| self.goals.get(&key))
                .flat_map(Goal::waits);
            waits.any(|wait| wait.awaited.end == end)
        };
        if self.tickers.len() == self.goals.len() || senders.clone().any(is_awaited) {
            return false;
        }
        let senders = BTreeSet::from_iter(senders);
        let will_end =
            |key| self.tickers.contains(&key) && matches!(self.goals[&key].ticks, Some((_, true)));
        let waits_for_tick = |goal: &Goal| {
            let mut awaited = goal.waits().map(|wait| wait.awaited);
            goal.ticks.is_none()
                && awaited
                    .any(|it| senders.contains(&it.end) || self.seen.of(it.holder).any(will_end))
        };
        !self.goals.values().any(waits_for_tick)
    }

    /// Names the goals that seem to wait for one another, if `start` has just closed the scope's
    /// first such cycle.
    pub(super) fn new_cycle(&mut self, start: Key) -> Option<String> {
        let (mut graph, mut open, mut steps) = (Graph::new(), vec![start], LONGEST_SEARCH);
        while let Some(key) = open.pop().filter(|_| !self.has_warned) {
            let is_new = |goal: &&Goal| {
                !graph.contains_key(&key) && !goal.is_active() && !goal.waits.is_empty()
            };
            let Some(goal) = self.goals.get(&key).filter(is_new) else {
                continue;
            };
            let mut waits = Vec::new();
            for wait in &goal.waits {
                let end = wait.awaited.holder.filter(|_| !wait.awaited.outside);
                let holders = Vec::from_iter(self.seen.of(end).take(steps));
                steps = steps.checked_sub(holders.len().max(1))?;
                open.extend(&holders);
                waits.push(holders);
            }
            graph.insert(key, waits);
        }
        let path = cycle(&knot(graph));
        // A timer that has just fired keeps the waker too, so a doubtful goal is polled once more.
        let is_doubtful = |key: &&Key| !self.goals[key].is_surely_blocked();
        let doubtful = path.iter().filter(is_doubtful);
        if let Some(key) = doubtful.min_by_key(|key| self.goals[key].is_rechecked) {
            if !self.goals[key].is_rechecked {
                self.wake(*key, true);
            }
            return None;
        }
        let round = path.iter().chain([path.first()?]);
        let names =
            Vec::from_iter(round.map(|key| format!("`{}`", self.goals[key].reference.name())));
        self.has_warned = true;
        Some(names.join(" -> "))
    }
}
