//! A goal as its group sees it.

use std::{mem, sync::Arc};

use super::{Group, Role};
use crate::engine::Error;
use crate::engine::deadlock::{LiveToken, Watched};
use crate::engine::kernel::{GoalRef, Mutex, context, here, job, watch::Record};

pub(crate) struct Membership {
    group: Group,
    /// The member's key in its group, and in each of those around it.
    keys: Vec<u64>,
    pub watched: Option<Arc<Watched>>,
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
    pub fn new(group: Group, goal: &GoalRef) -> Self {
        let ends = || Vec::from_iter(group.lineage().map(Group::id).chain([goal.id()]));
        let watched = (group.0.scope.as_ref()).map(|scope| scope.watch(goal.clone(), ends()));
        let spawner = Group::current();
        let around = group.lineage().chain(&spawner);
        let scopes = around.filter_map(|around| around.0.scope.as_ref());
        let state = Mutex::<State>::default();
        let others = scopes.filter(|scope| !group.is_in(scope));
        state.lock().outsider = others.map(|scope| scope.keep_live()).collect();
        Self {
            keys: group.lineage().map(|group| group.admit(goal)).collect(),
            group,
            watched,
            state,
        }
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

    /// The goal's handle was dropped without its result.
    pub fn disclaim(&self) {
        let mut state = self.state.lock();
        state.is_disclaimed = true;
        let unreported = state.unreported.take();
        drop(state);
        if let Some((failure, run)) = unreported.zip(self.group.nearest(Role::Run)) {
            run.record(&failure);
        }
    }

    /// The goal stays live in its scopes until those who wait for its groups have been woken.
    pub fn leave(&self, dropped: &Record) {
        for (group, key) in self.group.lineage().zip(&self.keys) {
            group.dismiss(*key);
        }
        self.watched.iter().for_each(|it| it.end(dropped));
        let _outsider = mem::take(&mut self.state.lock().outsider);
    }
}

fn with_membership<R>(access: impl FnOnce(&Membership) -> R) -> Option<R> {
    job::with_running(|goal| goal.member().map(access))
}

/// The group that the running code has [entered](Group::enter), if any.
fn entered() -> Option<Group> {
    context::peek(&here().group, |(goal, group)| {
        (*goal == here().running.get()).then(|| group.clone())
    })?
}

impl Group {
    /// The group that the running code spawns into.
    pub(in crate::engine) fn current() -> Option<Self> {
        entered().or_else(|| with_membership(|own| own.group.clone()))
    }

    /// `false` is certain, and `true` is not.
    pub(in crate::engine) fn is_any_current() -> bool {
        context::is_set(&here().group) || with_membership(|_| ()).is_some()
    }

    /// Runs `body` with this group as the current one.
    pub(in crate::engine) fn enter<R>(&self, body: impl FnOnce() -> R) -> R {
        let _entered = context::scoped(&here().group, Some((here().running.get(), self.clone())));
        body()
    }

    /// Counts a failure as the running goal's. In a supervised run there is nobody to tell: the
    /// run's own code gets the error, and decides.
    pub(in crate::engine) fn fail_running(failure: &Error) {
        match entered() {
            Some(run) if run.0.role == Role::Run => {}
            Some(group) => group.climb(failure, false, false),
            None => _ = with_membership(|own| own.fail(failure, false)),
        }
    }
}
