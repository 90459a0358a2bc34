//! A goal as its group sees it.

use std::borrow::Cow;
use std::mem;

use super::Group;
use crate::engine::Error;
use crate::engine::deadlock::{LiveToken, Watched};
use crate::engine::kernel::sync::Mutex;
use crate::engine::kernel::table::GoalRef;
use crate::engine::kernel::watch::Record;

pub(crate) struct Membership {
    pub(super) group: Group,
    /// The member's key in its group, and in each of those around it.
    keys: Vec<u64>,
    watched: Option<Watched>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    has_failed: bool,
    /// Its handle was dropped without its result, so nobody but a supervisor can deal with a failure.
    is_disclaimed: bool,
    /// A failure that was left to whoever holds the handle.
    unreported: Option<Error>,
    /// To the closed scopes around its own, and to the one it was sent out of, a goal is an
    /// outsider that may bind at any time.
    outsider: Vec<LiveToken>,
}

impl Membership {
    /// Makes a new goal a member of `group`.
    pub fn new(group: Group, goal: GoalRef, name: Cow<'static, str>) -> Self {
        let watched = (group.0.scope.as_ref())
            .map(|scope| scope.watch(goal.clone(), name, group.lineage().map(Group::id).collect()));
        let spawner = Group::current();
        let around = group.lineage().chain(&spawner);
        let outsider = (around.filter_map(|around| around.0.scope.as_ref()))
            .filter(|scope| !group.is_in(scope))
            .map(|scope| scope.keep_live())
            .collect();
        Self {
            keys: group.lineage().map(|group| group.admit(&goal)).collect(),
            group,
            watched,
            state: Mutex::new(State {
                outsider,
                ..State::default()
            }),
        }
    }

    #[inline]
    pub fn watched(&self) -> Option<&Watched> {
        self.watched.as_ref()
    }

    /// An abort is a failure only for the groups that it was meant for. Gives the innermost one's.
    pub fn accept_abort(&self) -> Option<Error> {
        let causes = Vec::from_iter(self.group.lineage().filter_map(Group::accept_abort));
        causes.into_iter().next()
    }

    pub fn fail(&self, failure: &Error, panicked: bool) {
        let mut state = self.state.lock();
        if mem::replace(&mut state.has_failed, true) {
            return;
        }
        let is_claimed = !state.is_disclaimed;
        state.unreported = is_claimed.then(|| failure.clone());
        drop(state);
        self.group.climb(failure, is_claimed, panicked);
    }

    pub fn disclaim(&self) {
        let mut state = self.state.lock();
        state.is_disclaimed = true;
        let unreported = state.unreported.take();
        drop(state);
        if let Some((failure, run)) = unreported.zip(self.group.lineage().find(|it| it.is_run())) {
            run.record(&failure);
        }
    }

    /// The goal stays live in its scopes until those who wait for its groups have been woken.
    pub fn leave(&self, dropped: Record) {
        for (group, key) in self.group.lineage().zip(&self.keys) {
            group.dismiss(*key);
        }
        self.watched
            .iter()
            .for_each(|watched| watched.end(&dropped));
        let _outsider = mem::take(&mut self.state.lock().outsider);
    }
}
