//! The goals of a scope: which are live, and what the others wait for.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Wake, Waker};

use super::evidence::{Evidence, Key};
use crate::engine::kernel::sync::{Id, Mutex};
use crate::engine::kernel::table::GoalRef;
use crate::engine::kernel::waker;
use crate::engine::kernel::watch::{self, End, Event, Record, Ticker, Wait, WakerPair};

#[derive(Default)]
pub(in crate::engine) struct Scope(Mutex<Tracker>);

#[derive(Default)]
pub(super) struct Tracker {
    pub goals: BTreeMap<Key, Goal>,
    /// The live goals that are no tickers, and the [`LiveToken`]s.
    pub live: usize,
    pub tickers: BTreeSet<Key>,
    pub polls: u64,
    pub evidence: Evidence,
    pub has_warned: bool,
    /// During a diagnosis: the goals with which each end was dropped.
    pub holders: Option<BTreeMap<End, Vec<Key>>>,
    pub owner: Option<Waker>,
    admitted: Key,
}

pub(super) struct Goal {
    pub reference: GoalRef,
    pub name: Cow<'static, str>,
    /// The groups that it is in.
    pub groups: Vec<Id>,
    /// It is a goal of the engine's that can only send on this stream.
    pub ticks: Option<(Id, Ticker)>,
    /// The waits of its last poll.
    pub waits: Vec<Wait>,
    /// Those that combinators made in any poll. Some are over, and are swept out as the list grows.
    nested_waits: Vec<Wait>,
    woken: bool,
    polling: bool,
    doomed: bool,
    /// It was last woken only to see what it waits for.
    pub is_rechecked: bool,
    /// How many polls' public wakers are still held, and that of the last poll.
    public_wakers: usize,
    latest_waker: Weak<PublicWaker>,
}

impl Goal {
    pub fn waits(&self) -> impl Iterator<Item = &Wait> {
        let nested = self.nested_waits.iter().filter(|wait| wait.is_kept());
        self.waits.iter().chain(nested)
    }

    pub fn is_active(&self) -> bool {
        self.woken || self.polling || self.doomed
    }

    fn counts_as_live(&self) -> bool {
        let is_live = self.is_active() || self.public_wakers > 0 || self.waits.is_empty();
        is_live && self.ticks.is_none()
    }

    /// Whether it is suspended, and waits for the engine on ends inside the scope.
    pub fn is_waiting(&self) -> bool {
        !self.is_active() && self.waits().next().is_some() && self.waits().all(|wait| !wait.outside)
    }

    /// Whether it waits for nothing else. Any other future that it awaited would have kept the waker
    /// of its last poll. Earlier wakers linger in futures that it has left, as in a spent `Interval`.
    pub fn is_surely_blocked(&self) -> bool {
        self.latest_waker.strong_count() == 0 && self.is_waiting()
    }

    fn take_waits(&mut self, waits: Vec<Wait>) {
        self.waits.clear();
        for wait in waits {
            if !wait.nested {
                self.waits.push(wait);
                continue;
            }
            if self.nested_waits.len() == self.nested_waits.capacity() {
                self.nested_waits.retain(Wait::is_kept);
                self.nested_waits.reserve(self.nested_waits.len());
            }
            self.nested_waits.push(wait);
        }
    }
}

impl Tracker {
    /// Changes a goal, if it has not ended, and keeps the counts in step.
    fn change(&mut self, key: Key, change: impl FnOnce(&mut Goal)) {
        let Some(goal) = self.goals.get_mut(&key) else {
            return;
        };
        self.live -= usize::from(goal.counts_as_live());
        change(goal);
        // A ticker whose inbox may be closed from outside, or that is aborted, is about to do more.
        if goal.ticks.is_some() && (goal.doomed || goal.waits().any(|wait| wait.outside)) {
            goal.ticks = None;
        }
        match goal.ticks {
            Some(_) => self.tickers.insert(key),
            None => self.tickers.remove(&key),
        };
        self.live += usize::from(goal.counts_as_live());
    }

    /// Makes a goal live, and then wakes it.
    pub fn wake(&mut self, key: Key, to_recheck: bool) {
        self.change(key, |goal| {
            (goal.woken, goal.is_rechecked) = (true, to_recheck);
            goal.reference.wake_by_ref();
        });
    }

    fn end_poll(&mut self, key: Key, Record { waits, events }: Record, pending: bool) {
        self.polls += 1;
        self.evidence.learn(key, &events);
        self.change(key, |goal| {
            for event in events {
                if let Event::Ticks(stream, ticker) = event {
                    goal.ticks = Some((stream, ticker));
                }
            }
            goal.take_waits(waits);
            // One that has finished stays live until it has left its groups.
            goal.polling = !pending;
        });
    }
}

impl Scope {
    /// Reaches the tracker, and afterwards wakes the scope's owner if there is news for it.
    pub(super) fn update<R>(&self, access: impl FnOnce(&mut Tracker) -> R) -> R {
        let mut tracker = self.0.lock();
        let news = |tracker: &Tracker| (tracker.live == 0).then_some(tracker.tickers.len());
        let before = news(&tracker);
        let result = access(&mut tracker);
        let owner = (tracker.live == 0 && news(&tracker) != before).then(|| tracker.owner.take());
        drop(tracker);
        waker::wake(owner.flatten());
        result
    }

    pub fn watch(
        self: &Arc<Self>,
        reference: GoalRef,
        name: Cow<'static, str>,
        groups: Vec<Id>,
    ) -> Watched {
        let goal = Goal {
            reference,
            name,
            groups,
            ticks: None,
            waits: Vec::new(),
            nested_waits: Vec::new(),
            woken: true,
            polling: false,
            doomed: false,
            is_rechecked: false,
            public_wakers: 0,
            latest_waker: Weak::new(),
        };
        let key = self.update(|tracker| {
            tracker.admitted += 1;
            tracker.live += 1;
            (tracker.evidence).admit(tracker.admitted, goal.reference.id(), &goal.groups);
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

/// A goal's place in the tracker.
pub(crate) struct Watched(Arc<PrivateWaker>);

impl Watched {
    pub fn poll(&self, poll: &mut dyn FnMut(&mut Context<'_>) -> Poll<()>) -> Poll<()> {
        let PrivateWaker { scope, key } = &*self.0;
        let public = Arc::new(PublicWaker(self.0.clone()));
        let begin = |goal: &mut Goal| {
            (goal.woken, goal.polling) = (false, true);
            (goal.public_wakers, goal.latest_waker) =
                (goal.public_wakers + 1, Arc::downgrade(&public));
        };
        scope.update(|tracker| tracker.change(*key, begin));
        let public = Waker::from(public);
        let wakers = WakerPair {
            public: public.clone(),
            private: self.0.clone().into(),
        };
        let (poll, record) = watch::record(Some(wakers), move || {
            poll(&mut Context::from_waker(&public))
        });
        let cycle = scope.update(|tracker| {
            tracker.end_poll(*key, record, poll.is_pending());
            tracker.new_cycle(*key)
        });
        if let Some(cycle) = cycle {
            tracing::warn!(cycle, "probable deadlock: goals wait for one another");
        }
        poll
    }

    /// The goal is live from now until its end.
    pub fn doom(&self) {
        let PrivateWaker { scope, key } = &*self.0;
        scope.update(|tracker| tracker.change(*key, |goal| goal.doomed = true));
    }

    /// Forgets the goal, which was dropped with these ends.
    pub fn end(&self, dropped: &Record) {
        let PrivateWaker { scope, key } = &*self.0;
        let _goal = scope.update(|tracker| {
            tracker.evidence.learn(*key, &dropped.events);
            for event in &dropped.events {
                if let (Event::Dropped(end), Some(holders)) = (event, &mut tracker.holders) {
                    holders.entry(*end).or_default().push(*key);
                }
            }
            let goal = tracker.goals.remove(key)?;
            tracker.live -= usize::from(goal.counts_as_live());
            tracker.tickers.remove(key);
            (tracker.evidence).dismiss(*key, goal.reference.id(), &goal.groups);
            Some(goal)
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
        self.scope.update(|tracker| tracker.wake(self.key, false));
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
