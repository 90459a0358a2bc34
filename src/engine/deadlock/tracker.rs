//! The goals of a scope: which are live, and what the others wait for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Wake, Waker};

use super::wait_graph::{Holders, Key};
use crate::engine::kernel::watch::{self, Event, Record, Wait, WakerPair};
use crate::engine::kernel::{GoalRef, Id, Mutex, sweep, waker};

#[derive(Default)]
pub(in crate::engine) struct Scope(Mutex<Tracker>);

#[derive(Default)]
pub(super) struct Tracker {
    pub goals: BTreeMap<Key, Goal>,
    /// The live goals that are no tickers, and the [`LiveToken`]s.
    pub live: usize,
    pub tickers: BTreeSet<Key>,
    pub polls: u64,
    /// The goals, their groups, and who last used each receiver.
    pub seen: Holders,
    pub has_warned: bool,
    /// During a diagnosis: the goals with which each end was dropped.
    pub dropped: Option<Holders>,
    pub owner: Option<Waker>,
    admitted: Key,
}

pub(super) struct Goal {
    pub reference: GoalRef,
    ends: Vec<Id>,
    /// It is a goal of the engine's that can only send on this stream, and whether only once.
    pub ticks: Option<(Id, bool)>,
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
        !self.is_active()
            && self.waits().next().is_some()
            && self.waits().all(|wait| !wait.awaited.outside)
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
            sweep(&mut self.nested_waits, Wait::is_kept);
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
        if goal.ticks.is_some() && (goal.doomed || goal.waits().any(|wait| wait.awaited.outside)) {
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
        for event in events {
            match event {
                Event::Read(end) => self.seen.pass(end, Some(key)),
                Event::Dropped(end) => self.seen.pass(end, None),
                Event::Ticks(ticks) => self.change(key, |goal| goal.ticks = Some(ticks)),
            }
        }
        self.change(key, |goal| {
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

    /// Adds a goal. `ends` are its own id, and those of its groups.
    pub fn watch(self: &Arc<Self>, reference: GoalRef, ends: Vec<Id>) -> Arc<Watched> {
        let goal = Goal {
            ends,
            reference,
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
            (tracker.seen.0).extend(goal.ends.iter().map(|end| (*end, tracker.admitted)));
            tracker.goals.insert(tracker.admitted, goal);
            tracker.admitted
        });
        let scope = self.clone();
        Arc::new(Watched { scope, key })
    }

    pub fn keep_live(self: &Arc<Self>) -> LiveToken {
        self.update(|tracker| tracker.live += 1);
        scopeguard::guard(self.clone(), |scope| scope.update(|it| it.live -= 1))
    }
}

/// Stands for something that may wake the scope's goals at any time.
pub(in crate::engine) type LiveToken = scopeguard::ScopeGuard<Arc<Scope>, fn(Arc<Scope>)>;

/// A goal's place in the tracker. It is also the private waker, which the engine's own variables and
/// streams keep.
pub(crate) struct Watched {
    scope: Arc<Scope>,
    key: Key,
}

impl Watched {
    fn change(&self, change: impl FnOnce(&mut Goal)) {
        self.scope.update(|it| it.change(self.key, change));
    }

    pub fn poll(self: &Arc<Self>, poll: &mut dyn FnMut(&mut Context) -> Poll<()>) -> Poll<()> {
        let public = Arc::new(PublicWaker(self.clone()));
        self.change(|goal| {
            (goal.woken, goal.polling) = (false, true);
            goal.public_wakers += 1;
            goal.latest_waker = Arc::downgrade(&public);
        });
        let public = Waker::from(public);
        let (lent, private) = (public.clone(), self.clone().into());
        let poll = move || poll(&mut Context::from_waker(&lent));
        let (poll, record) = watch::record(Some(WakerPair { public, private }), poll);
        let cycle = self.scope.update(|tracker| {
            tracker.end_poll(self.key, record, poll.is_pending());
            tracker.new_cycle(self.key)
        });
        if let Some(cycle) = cycle {
            tracing::warn!(cycle, "probable deadlock: goals wait for one another");
        }
        poll
    }

    /// The goal is live from now until its end.
    pub fn doom(&self) {
        self.change(|goal| goal.doomed = true);
    }

    /// Forgets the goal, which was dropped with these ends.
    pub fn end(&self, dropped: &Record) {
        let Self { scope, key } = self;
        let _goal = scope.update(|tracker| {
            let goal = tracker.goals.remove(key)?;
            tracker.live -= usize::from(goal.counts_as_live());
            tracker.tickers.remove(key);
            let ends = dropped.events.iter().filter_map(|event| match event {
                Event::Dropped(end) => Some(end),
                _ => None,
            });
            for end in ends.chain(&goal.ends) {
                tracker.seen.0.remove(&(*end, *key));
                tracker.dropped.as_mut().map(|it| it.0.insert((*end, *key)));
            }
            Some(goal)
        });
    }
}

impl Wake for Watched {
    fn wake(self: Arc<Self>) {
        self.scope.update(|tracker| tracker.wake(self.key, false));
    }
}

/// The waker of one poll. The goal is live for as long as anyone keeps it.
struct PublicWaker(Arc<Watched>);

impl Wake for PublicWaker {
    fn wake(self: Arc<Self>) {
        self.0.wake_by_ref();
    }
}

impl Drop for PublicWaker {
    fn drop(&mut self) {
        self.0.change(|goal| goal.public_wakers -= 1);
    }
}
