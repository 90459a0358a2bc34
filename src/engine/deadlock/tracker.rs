//! The goals of a scope: which are live, and what the others wait for.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Wake, Waker};

use tokio::time::Instant;

use super::evidence::{Evidence, Key, Moment};
use crate::engine::kernel::goal_id::GoalId;
use crate::engine::kernel::sync::Mutex;
use crate::engine::kernel::watch::{self, End, Event, Record, Wait, WakerPair};
use crate::engine::kernel::{context, waker};
use crate::engine::stall::Site;

#[derive(Default)]
pub(in crate::engine) struct Scope(Mutex<Tracker>);

#[derive(Default)]
pub(super) struct Tracker {
    pub goals: BTreeMap<Key, Goal>,
    /// The live goals, and the [`LiveToken`]s.
    pub live: usize,
    pub polls: Moment,
    pub evidence: Evidence,
    /// A goal has closed a cycle of waits.
    pub suspicious: bool,
    pub is_diagnosing: bool,
    /// During a diagnosis: those that are to be dropped before any other.
    pub suspects: BTreeSet<Key>,
    /// The goals with which each end was dropped, when they were aborted.
    pub holders: BTreeMap<End, Vec<Key>>,
    pub owner: Option<Waker>,
    admitted: Key,
}

pub(super) struct Goal {
    pub name: Cow<'static, str>,
    pub site: Site,
    /// The groups that it is in.
    pub groups: Vec<usize>,
    pub place: Option<GoalId>,
    pub waits: Vec<Wait>,
    /// The last poll in which it did anything that the engine saw.
    pub progressed: (Moment, Instant),
    /// Its last poll, and the one before.
    pub polled: [Moment; 2],
    /// It is a goal of the engine's that only sends on what a stream gives it, such as ticks.
    pub forwards: bool,
    woken: bool,
    polling: bool,
    /// How many polls' public wakers are still held, and that of the last poll.
    public_wakers: usize,
    latest_waker: Weak<PublicWaker>,
}

impl Goal {
    pub fn is_live(&self) -> bool {
        self.woken || self.polling || self.public_wakers > 0 || self.waits.is_empty()
    }

    /// Whether it is suspended, and waits for the engine on ends inside the scope.
    pub fn is_waiting(&self) -> bool {
        let inside = self.waits.iter().all(|wait| !wait.outside);
        !self.woken && !self.polling && !self.waits.is_empty() && inside
    }

    /// Whether it waits for nothing else. Any other future that it awaited would have kept the waker
    /// of its last poll. Earlier wakers linger in futures that it has left, as in a spent `Interval`.
    pub fn is_surely_blocked(&self) -> bool {
        self.is_waiting() && self.latest_waker.strong_count() == 0
    }

    /// The same, or else a combinator has that waker, and may have children that cannot be seen.
    pub fn is_blocked(&self) -> bool {
        self.is_surely_blocked() || self.is_waiting() && self.waits.iter().any(|wait| wait.nested)
    }
}

impl Tracker {
    /// Changes a goal, if it has not ended, and keeps the count of live ones in step.
    fn change<R>(&mut self, key: Key, change: impl FnOnce(&mut Goal) -> R) -> Option<R> {
        let goal = self.goals.get_mut(&key)?;
        self.live -= usize::from(goal.is_live());
        let result = change(goal);
        self.live += usize::from(goal.is_live());
        Some(result)
    }

    /// Makes a goal live, and returns where it is to be woken.
    pub fn mark_woken(&mut self, key: Key) -> Option<GoalId> {
        let mark_woken = |goal: &mut Goal| {
            goal.woken = true;
            goal.place
        };
        self.change(key, mark_woken)?
    }

    fn begin_poll(&mut self, key: Key, place: Option<GoalId>, public: Weak<PublicWaker>) {
        self.evidence.place(key, place);
        self.change(key, |goal| {
            (goal.woken, goal.polling, goal.place) = (false, true, place);
            (goal.public_wakers, goal.latest_waker) = (goal.public_wakers + 1, public);
        });
    }

    fn end_poll(&mut self, key: Key, Record { mut waits, events }: Record, pending: bool) {
        self.polls += 1;
        let now = self.polls;
        self.evidence.learn(key, now, &events);
        self.change(key, |goal| {
            goal.forwards |= events.contains(&Event::Forwards);
            let id = |wait: &Wait| wait.awaited.id;
            let earlier = goal
                .waits
                .iter()
                .filter(|wait| wait.nested && wait.is_kept());
            waits.splice(..0, earlier.cloned());
            if !events.is_empty() || !waits.iter().map(id).eq(goal.waits.iter().map(id)) {
                goal.progressed = (now, Instant::now());
            }
            // One that has finished stays live until it has left its groups.
            (goal.waits, goal.polling, goal.polled) = (waits, !pending, [now, goal.polled[0]]);
        });
        self.suspicious = self.suspicious || self.is_in_cycle(key);
    }
}

impl Scope {
    /// Reaches the tracker, and afterwards wakes the scope's owner if there is news for it.
    pub(super) fn update<R>(&self, access: impl FnOnce(&mut Tracker) -> R) -> R {
        let mut tracker = self.0.lock();
        let news = |tracker: &Tracker| {
            (
                tracker.live == 0,
                tracker.suspicious,
                tracker.suspects.len(),
            )
        };
        let before = news(&tracker);
        let result = access(&mut tracker);
        let owner = (news(&tracker) != before).then(|| tracker.owner.take());
        drop(tracker);
        waker::wake(owner.flatten());
        result
    }

    pub fn watch(
        self: &Arc<Self>,
        name: Cow<'static, str>,
        site: Site,
        groups: Vec<usize>,
    ) -> Watched {
        let goal = Goal {
            name,
            site,
            groups,
            place: None,
            waits: Vec::new(),
            progressed: (0, Instant::now()),
            polled: [0; 2],
            forwards: false,
            woken: true,
            polling: false,
            public_wakers: 0,
            latest_waker: Weak::new(),
        };
        let key = self.update(|tracker| {
            tracker.admitted += 1;
            tracker.live += 1;
            tracker.evidence.admit(tracker.admitted, &goal.groups);
            tracker.goals.insert(tracker.admitted, goal);
            tracker.admitted
        });
        let scope = self.clone();
        Watched(Arc::new(PrivateWaker { scope, key }))
    }

    pub fn keep_live(self: &Arc<Self>) -> LiveToken {
        self.update(|tracker| tracker.live += 1);
        LiveToken(self.clone())
    }
}

/// Stands for something that may wake the scope's goals at any time.
pub(in crate::engine) struct LiveToken(Arc<Scope>);

impl Drop for LiveToken {
    fn drop(&mut self) {
        self.0.update(|tracker| tracker.live -= 1);
    }
}

/// A goal's place in the tracker. It is dropped after the goal's future.
pub(in crate::engine) struct Watched(Arc<PrivateWaker>);

impl Watched {
    pub fn poll(
        &self,
        place: Option<GoalId>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<()>,
    ) -> Poll<()> {
        let PrivateWaker { scope, key } = &*self.0;
        let public = Arc::new(PublicWaker(self.0.clone()));
        scope.update(|tracker| tracker.begin_poll(*key, place, Arc::downgrade(&public)));
        let public = Waker::from(public);
        let wakers = WakerPair {
            public: public.clone(),
            private: self.0.clone().into(),
        };
        let (poll, record) = watch::record(Some(wakers), move || {
            poll(&mut Context::from_waker(&public))
        });
        scope.update(|tracker| tracker.end_poll(*key, record, poll.is_pending()));
        poll
    }

    /// Drops an aborted goal and notes the ends that it held, unless suspects have to go first.
    pub fn drop_aborted(&self, place: Option<GoalId>, drop_job: impl FnOnce()) -> Poll<()> {
        let PrivateWaker { scope, key } = &*self.0;
        let has_turn = scope.update(|tracker| {
            tracker.change(*key, |goal| (goal.woken, goal.place) = (true, place));
            tracker.suspects.is_empty() || tracker.suspects.contains(key)
        });
        if !has_turn {
            return Poll::Pending;
        }
        let ((), record) = watch::record(None, drop_job);
        scope.update(|tracker| {
            tracker.evidence.learn(*key, tracker.polls, &record.events);
            for event in record.events.iter().filter(|_| tracker.is_diagnosing) {
                if let Event::Dropped(end) = event {
                    tracker.holders.entry(*end).or_default().push(*key);
                }
            }
        });
        Poll::Ready(())
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        let PrivateWaker { scope, key } = &*self.0;
        scope.update(|tracker| {
            if let Some(goal) = tracker.goals.remove(key) {
                tracker.live -= usize::from(goal.is_live());
                tracker.evidence.dismiss(*key, &goal.groups);
            }
            tracker.suspects.remove(key);
        });
    }
}

/// The waker that the engine's own variables and streams keep.
struct PrivateWaker {
    scope: Arc<Scope>,
    key: Key,
}

impl Wake for PrivateWaker {
    fn wake(self: Arc<Self>) {
        let place = self.scope.update(|tracker| tracker.mark_woken(self.key));
        place.into_iter().for_each(context::wake);
    }
}

/// The waker of one poll. The goal is live for as long as anyone keeps it.
struct PublicWaker(Arc<PrivateWaker>);

impl Wake for PublicWaker {
    fn wake(self: Arc<Self>) {
        self.0.wake_by_ref();
    }
}

impl Drop for PublicWaker {
    fn drop(&mut self) {
        let PrivateWaker { scope, key } = &*self.0;
        scope.update(|tracker| tracker.change(*key, |goal| goal.public_wakers -= 1));
    }
}
