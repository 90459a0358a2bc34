//! A goal as its group sees it. The essay in `scope` explains what makes a member live.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Wake, Waker};

use super::Group;
use super::scope::{Life, Scope};
use crate::engine::kernel::job::BoxedJob;
use crate::engine::kernel::sync::Mutex;
use crate::engine::kernel::watch::{self, StandIn};
use crate::engine::kernel::{cause, context, waker};
use crate::engine::stall::Site;
use crate::engine::{Awaited, Error, Suspended};

/// A goal's place in its group. It is dropped after the goal's future.
pub(in crate::engine) struct Membership {
    group: Group,
    id: u64,
    member: Arc<Member>,
    /// To the closed scopes around its own, and to the one it was sent out of, a goal is an
    /// outsider that may bind at any time.
    _outsider: Vec<Life>,
}

pub(super) struct Member {
    scope: Option<Arc<Scope>>,
    name: Cow<'static, str>,
    site: Site,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The scheduler's waker, from the first poll on.
    waker: Option<Waker>,
    aborted: Option<Error>,
    awaited: Vec<Awaited>,
    woken: bool,
    polling: bool,
    /// How many polls' public wakers are still held.
    loans: usize,
    ended: bool,
    life: Option<Life>,
}

impl State {
    fn is_live(&self) -> bool {
        !self.ended && (self.woken || self.polling || self.loans > 0 || self.awaited.is_empty())
    }
}

impl Membership {
    pub fn new(group: Group, name: Cow<'static, str>, site: Site) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Relaxed);
        let scope = group.0.scope.clone();
        let member = Arc::new(Member {
            scope,
            name,
            site,
            state: Mutex::default(),
        });
        member.update(|state| state.woken = true);
        for group in group.lineage() {
            if let Some(cause) = group.admit(id, member.clone()) {
                member.abort(&cause);
            }
        }
        let spawner = Group::current();
        let scopes = group
            .lineage()
            .chain(&spawner)
            .filter_map(|around| around.0.scope.as_ref());
        let _outsider = scopes
            .filter(|scope| !group.is_in(scope))
            .map(Scope::life)
            .collect();
        Self {
            group,
            id,
            member,
            _outsider,
        }
    }

    /// Polls `job` as a member of the group, or drops it if the group was aborted.
    pub fn poll(&self, job: &mut Option<BoxedJob>, cx: &mut Context<'_>) -> Poll<()> {
        let aborted = self.member.update(|state| {
            (state.woken, state.polling) = (false, true);
            state.waker.get_or_insert_with(|| cx.waker().clone());
            state.aborted.clone()
        });
        self.group.enter(|| match (aborted, job) {
            (None, Some(job)) if self.member.scope.is_some() => self.poll_watched(job),
            (None, Some(job)) => job.as_mut().poll(cx),
            (Some(cause), job) => {
                self.group.record_abort();
                cause::drop_because(job.take(), cause);
                Poll::Ready(())
            }
            (None, None) => Poll::Ready(()),
        })
    }

    fn poll_watched(&self, job: &mut BoxedJob) -> Poll<()> {
        let public = Waker::from(Loan::new(self.member.clone()));
        let stand_in = StandIn {
            public: public.clone(),
            private: self.member.clone().into(),
        };
        let (poll, awaited) = watch::record(Some(stand_in), || {
            job.as_mut().poll(&mut Context::from_waker(&public))
        });
        if poll.is_pending() {
            // The last batch that the goal sent wakes its reader while the goal is still live.
            context::run_deferred();
            self.member
                .update(|state| (state.awaited, state.polling) = (awaited, false));
        }
        poll
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        if let Some(failure) = cause::current() {
            self.group.record_failure(&failure);
        }
        cause::contain(context::run_deferred);
        self.group
            .lineage()
            .for_each(|group| group.dismiss(self.id));
        self.member
            .update(|state| (state.ended, state.waker) = (true, None));
    }
}

impl Member {
    pub fn abort(&self, cause: &Error) {
        self.rouse(|state| {
            state.aborted.get_or_insert_with(|| cause.clone());
        });
    }

    pub fn describe(&self) -> Suspended {
        Suspended::new(
            self.name.clone(),
            self.site,
            self.state.lock().awaited.clone(),
        )
    }

    fn rouse(&self, change: impl FnOnce(&mut State)) {
        let waker = self.update(|state| {
            change(state);
            state.woken = true;
            state.waker.clone()
        });
        waker::wake(waker);
    }

    /// Changes the state, and keeps the scope's count of live goals in step with it.
    fn update<R>(&self, change: impl FnOnce(&mut State) -> R) -> R {
        let mut state = self.state.lock();
        let result = change(&mut state);
        let Some(scope) = &self.scope else {
            return result;
        };
        if state.is_live() {
            state.life.get_or_insert_with(|| scope.life());
        } else {
            let _life = state.life.take();
            drop(state);
        }
        result
    }
}

/// The private waker, which the engine's own variables and streams keep.
impl Wake for Member {
    fn wake(self: Arc<Self>) {
        self.rouse(|_| ());
    }
}

/// The public waker of one poll. The goal is live for as long as anyone keeps it.
struct Loan(Arc<Member>);

impl Loan {
    fn new(member: Arc<Member>) -> Arc<Self> {
        member.update(|state| state.loans += 1);
        Arc::new(Self(member))
    }
}

impl Wake for Loan {
    fn wake(self: Arc<Self>) {
        self.0.rouse(|_| ());
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.0.update(|state| state.loans -= 1);
    }
}
