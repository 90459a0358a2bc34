//! A goal as its group sees it.

use std::borrow::Cow;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::task::{Context, Poll};

use super::Group;
use crate::engine::Error;
use crate::engine::deadlock::{LiveToken, Watched};
use crate::engine::kernel::goal_id::GoalId;
use crate::engine::kernel::job::{BoxedJob, Job, JobResult};
use crate::engine::kernel::sync::{AtomicBool, Mutex};
use crate::engine::kernel::{cause, context, waker};
use crate::engine::stall::Site;

/// A job in a group.
struct InGroup {
    /// Absent once aborted. Declared first, so that it is dropped before the goal leaves its group.
    job: Option<BoxedJob>,
    membership: Membership,
}

struct Membership {
    /// Lent to the thread during a poll.
    group: Option<Group>,
    /// The member's key in its group, and in each of those around it.
    keys: Vec<u64>,
    member: Arc<Member>,
    /// What `member` was last told.
    place: Option<GoalId>,
    watched: Option<Watched>,
    /// To the closed scopes around its own, and to the one it was sent out of, a goal is an
    /// outsider that may bind at any time.
    _outsider: Vec<LiveToken>,
}

#[derive(Default)]
pub(super) struct Member {
    /// Spares a poll the lock.
    is_aborted: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Known from the first poll on.
    place: Option<GoalId>,
    aborted: Option<Error>,
}

/// Makes the job of a new goal a member of `group`.
pub(in crate::engine) fn enrol(
    job: BoxedJob,
    group: Group,
    name: Option<&Cow<'static, str>>,
    site: Site,
) -> BoxedJob {
    let watched = group.0.scope.as_ref().map(|scope| {
        let name = name.cloned().unwrap_or_else(|| job.name());
        scope.watch(name, site, group.lineage().map(Group::id).collect())
    });
    let spawner = Group::current();
    let around = group.lineage().chain(&spawner);
    let _outsider = (around.filter_map(|around| around.0.scope.as_ref()))
        .filter(|scope| !group.is_in(scope))
        .map(|scope| scope.keep_live())
        .collect();
    let member = Arc::<Member>::default();
    let keys = group.lineage().map(|group| group.admit(&member)).collect();
    BoxedJob::new(InGroup {
        job: Some(job),
        membership: Membership {
            group: Some(group),
            keys,
            member,
            place: None,
            watched,
            _outsider,
        },
    })
}

impl Job for InGroup {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let Self { job, membership } = self.get_mut();
        let place = waker::goal_of(cx.waker());
        if place != membership.place {
            membership.place = place;
            membership.member.state.lock().place = place;
        }
        if membership.member.is_aborted.load(Acquire) {
            return membership.drop_aborted(job);
        }
        let Some(job) = job else {
            return Poll::Ready(());
        };
        Group::enter(&mut membership.group, || match &membership.watched {
            None => job.poll(cx),
            Some(watched) => watched.poll(place, |cx| job.poll(cx)),
        })
    }

    fn name(&self) -> Cow<'static, str> {
        self.job.as_ref().map_or(Cow::Borrowed(""), BoxedJob::name)
    }

    fn result(self: Pin<&mut Self>) -> Option<&mut dyn JobResult> {
        self.get_mut().job.as_mut()?.result()
    }
}

impl Membership {
    #[cold]
    fn drop_aborted(&mut self, job: &mut Option<BoxedJob>) -> Poll<()> {
        let failure = self.member.state.lock().aborted.clone();
        let failure = failure.expect("the cause is set before the flag");
        self.group.iter().for_each(Group::record_abort);
        let drop_job = || cause::drop_because(job.take(), failure);
        Group::enter(&mut self.group, || match &self.watched {
            Some(watched) => watched.drop_aborted(self.place, drop_job),
            None => {
                drop_job();
                Poll::Ready(())
            }
        })
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let Some(group) = &self.group else { return };
        if let Some(failure) = cause::known().filter(|failure| !failure.is_cancelled()) {
            group.record_failure(&failure);
        }
        for (group, key) in group.lineage().zip(&self.keys) {
            group.dismiss(*key);
        }
    }
}

impl Member {
    pub fn abort(&self, cause: &Error) {
        let mut state = self.state.lock();
        state.aborted.get_or_insert_with(|| cause.clone());
        self.is_aborted.store(true, Release);
        let place = state.place;
        drop(state);
        place.into_iter().for_each(context::wake);
    }
}
