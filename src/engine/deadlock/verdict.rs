//! When a scope is given up.

use std::collections::BTreeSet;
use std::future::poll_fn;
use std::panic::catch_unwind;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use futures::future::select;

use super::diagnosis::Diagnosis;
use super::evidence::{Holder, Key, Moment};
use super::tracker::{Goal, Scope, Tracker};
use super::wait_graph::{Graph, knot};
use crate::engine::kernel::context;

/// How long goals must have waited for one another, in case one of their ends is on its way to
/// another goal. And how long if a combinator hides some of their waits, such as a timeout.
const GRACE: Duration = Duration::from_secs(1);
const GRACE_IF_HIDDEN: Duration = Duration::from_secs(30);

/// A goal that suspends looks this far for a cycle, which keeps the cost of a poll bounded.
const LONGEST_SEARCH: usize = 256;

/// What a scope does about a cycle of waits, which by itself is only a suspicion.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum OnCycle {
    /// It warns, and gives up only if no goal is left that could have been handed an end.
    Warn,
    GiveUp,
}

impl Scope {
    /// Waits until the goals have ended, or are deadlocked.
    pub async fn deadlock(self: &Arc<Self>, on_cycle: OnCycle) -> Option<Diagnosis> {
        let everyone = async { self.still().await.then(|| Diagnosis::of_everyone(self)) };
        let some = async { Some(self.stuck_cycle(on_cycle).await) };
        select(pin!(everyone), pin!(some)).await.factor_first().0
    }

    /// Waits until nothing in the scope is live, and says whether it has goals even so.
    pub async fn still(&self) -> bool {
        let (mut rechecked_until, mut allowance) = (0, 1);
        loop {
            self.wait_for(|tracker| tracker.live == 0).await;
            // Polling them again may set them going, so it is repeated, but ever more rarely.
            let everyone = |tracker: &Tracker| {
                if tracker.polls <= rechecked_until {
                    return BTreeSet::new();
                }
                allowance *= 2;
                rechecked_until = tracker.polls + allowance * tracker.goals.len() as Moment;
                tracker.goals.keys().copied().collect()
            };
            if !self.poll_again(everyone) {
                return self.update(|tracker| !tracker.goals.is_empty());
            }
        }
    }

    #[cfg(feature = "test-util")]
    pub fn is_still(&self) -> bool {
        self.update(|tracker| tracker.live == 0)
    }

    /// Waits until some goals have waited for one another for long enough.
    pub async fn stuck_cycle(self: &Arc<Self>, on_cycle: OnCycle) -> Diagnosis {
        let (mut pause, mut warned) = (GRACE, false);
        loop {
            self.wait_for(|tracker| tracker.suspicious).await;
            self.poll_again(|tracker| knot(&tracker.graph(Goal::is_waiting, |_| true)));
            // A runtime without timers can be told only by the panic.
            match catch_unwind(|| tokio::time::sleep(pause)) {
                Ok(pause) => pause.await,
                Err(_) => std::future::pending().await,
            }
            let (suspects, names) = self.update(|tracker| {
                tracker.suspicious = !knot(&tracker.graph(Goal::is_waiting, |_| true)).is_empty();
                if !tracker.suspicious {
                    pause = GRACE / 2;
                }
                let old = knot(&tracker.graph(is_old, |_| true));
                let names: Vec<_> = old
                    .iter()
                    .map(|key| tracker.goals[key].name.clone())
                    .collect();
                let suspects = tracker.without_doubt(old);
                let may_give_up = on_cycle == OnCycle::GiveUp || tracker.are_all_stuck(&suspects);
                (may_give_up.then_some(suspects), names)
            });
            if let Some(suspects) = suspects.filter(|suspects| !suspects.is_empty()) {
                return Diagnosis::of(self, suspects);
            }
            if !names.is_empty() && !std::mem::replace(&mut warned, true) {
                tracing::warn!(goals = ?names, "probable deadlock: goals wait for one another");
            }
            pause = GRACE_IF_HIDDEN.min(2 * pause);
        }
    }

    /// Has every waiting goal polled once more.
    #[cfg(feature = "test-util")]
    pub fn refresh(&self) {
        self.poll_again(|tracker| {
            let waiting = tracker.goals.iter().filter(|(_, goal)| goal.is_waiting());
            waiting.map(|(key, _)| *key).collect()
        });
    }

    /// A poll may pass waits that are over by its end. One more shows only those that are not.
    /// Says whether any goal was chosen.
    fn poll_again(&self, choose: impl FnOnce(&Tracker) -> BTreeSet<Key>) -> bool {
        let places: Vec<_> = self.update(|tracker| {
            let chosen = choose(tracker).into_iter();
            chosen.map(|key| tracker.mark_woken(key)).collect()
        });
        places.iter().flatten().copied().for_each(context::wake);
        !places.is_empty()
    }

    pub(super) async fn wait_for(&self, condition: impl Fn(&Tracker) -> bool) {
        poll_fn(|cx| {
            let (poll, _stale) = self.update(|tracker| match condition(tracker) {
                true => (Poll::Ready(()), None),
                false => (Poll::Pending, tracker.owner.replace(cx.waker().clone())),
            });
            poll
        })
        .await;
    }
}

fn is_old(goal: &Goal) -> bool {
    let grace = match goal.is_surely_blocked() {
        true => GRACE,
        false => GRACE_IF_HIDDEN,
    };
    goal.is_blocked() && goal.progressed.1.elapsed() >= grace
}

impl Tracker {
    pub(super) fn is_in_cycle(&self, start: Key) -> bool {
        let (mut open, mut seen, mut steps) = (vec![start], BTreeSet::new(), 0);
        while let Some(key) = open.pop() {
            let waiting = self.goals.get(&key).filter(|goal| goal.is_waiting());
            let waits = waiting.into_iter().flat_map(|goal| &goal.waits);
            for holder in waits.flat_map(|wait| self.evidence.holders(&wait.awaited)) {
                steps += 1;
                if holder.key == start || steps == LONGEST_SEARCH {
                    return holder.key == start;
                }
                open.extend(seen.insert(holder.key).then_some(holder.key));
            }
        }
        false
    }

    /// Whether nothing but the engine's forwarders is left beside the suspects. Whichever of them
    /// holds an end then makes no difference.
    fn are_all_stuck(&self, suspects: &BTreeSet<Key>) -> bool {
        let live_goals = self.goals.values().filter(|goal| goal.is_live()).count();
        let is_stuck = |key, goal: &Goal| suspects.contains(key) && goal.is_surely_blocked();
        self.live == live_goals
            && (self.goals.iter()).all(|(key, goal)| goal.forwards || is_stuck(key, goal))
    }

    /// The waits of the goals that `include` accepts, by the evidence that `trust` does.
    fn graph(&self, include: impl Fn(&Goal) -> bool, trust: impl Fn(&Holder) -> bool) -> Graph {
        let holders = |goal: &Goal| {
            let of = |awaited| {
                self.evidence
                    .holders(awaited)
                    .filter(&trust)
                    .map(|it| it.key)
                    .collect()
            };
            goal.waits.iter().map(|wait| of(&wait.awaited)).collect()
        };
        let included = (self.goals.iter()).filter(|(_, goal)| include(goal));
        included.map(|(key, goal)| (*key, holders(goal))).collect()
    }

    /// What is left of a knot without the ends that may have been passed on: by the engine, or in
    /// some other way to a goal that has run since and has yet to show what it does next.
    fn without_doubt(&self, mut suspects: BTreeSet<Key>) -> BTreeSet<Key> {
        loop {
            let formed = suspects
                .iter()
                .map(|key| self.goals[key].progressed.0)
                .max();
            let others = self.goals.iter().filter(|(key, _)| !suspects.contains(key));
            let dormant =
                others.filter(|(_, goal)| goal.is_live() && Some(goal.polled[1]) <= formed);
            let latest_dormant = dormant.map(|(_, goal)| goal.polled[0]).max();
            let trust = |holder: &Holder| {
                let is_suspect = |key| suspects.contains(&key);
                let may_have_moved = |since| {
                    latest_dormant > Some(since)
                        || self.evidence.has_given(holder.key, since, is_suspect)
                };
                is_suspect(holder.key) && !holder.since.is_some_and(may_have_moved)
            };
            let left = &knot(&self.graph(is_old, trust)) & &suspects;
            if left == suspects {
                return left;
            }
            suspects = left;
        }
    }
}
