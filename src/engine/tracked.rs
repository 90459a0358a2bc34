//! The extras that only some goals have: a name, a tracing span and a group.

use std::borrow::Cow;
use std::pin::Pin;
use std::task::{Context, Poll};

use tracing::{Level, Span};

use super::Group;
use super::group::Membership;
use super::kernel::job::{BoxedJob, Job};
use super::kernel::lock::Borrowed;
use super::kernel::table::NewGoal;

/// A job wrapped in its extras. A goal that has none does not pay for them.
pub(super) struct Tracked {
    /// Absent once aborted. Declared first, so that it is dropped before the goal leaves its group.
    job: Option<BoxedJob>,
    membership: Option<Membership>,
    name: Cow<'static, str>,
    span: Span,
    started: bool,
}

impl Tracked {
    #[inline]
    pub fn spans_are_on() -> bool {
        tracing::span_enabled!(Level::DEBUG)
    }
    #[inline]
    pub fn wrap_if_needed(
        goal: NewGoal,
        name: Option<Cow<'static, str>>,
        group: Option<Group>,
    ) -> NewGoal {
        if name.is_none() && group.is_none() && !Self::spans_are_on() {
            return goal;
        }
        Self::wrap(goal, name, group)
    }

    fn wrap(goal: NewGoal, name: Option<Cow<'static, str>>, group: Option<Group>) -> NewGoal {
        let NewGoal {
            job,
            site,
            priority,
        } = goal;
        let name = name.unwrap_or_else(|| job.name());
        // Not a child of the spawner's span, which would then stay open for as long as this goal.
        let span = tracing::debug_span!(parent: None, "goal", name = &*name, %site, priority);
        span.follows_from(Span::current());
        tracing::trace!(parent: &span, "spawn");
        let membership = group.map(|group| Membership::new(group, name.clone(), site));
        let job = Box::pin(Self {
            job: Some(job),
            membership,
            name,
            span,
            started: false,
        });
        NewGoal {
            job,
            site,
            priority,
        }
    }
}

impl Job for Tracked {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let Self {
            job,
            membership,
            span,
            started,
            ..
        } = self.get_mut();
        let _entered = span.enter();
        if std::mem::replace(started, true) {
            tracing::trace!("wake");
        }
        let poll = match membership {
            Some(membership) => membership.poll(job, cx),
            None => job
                .as_mut()
                .map_or(Poll::Ready(()), |job| job.as_mut().poll(cx)),
        };
        match poll {
            Poll::Pending => tracing::trace!("suspend"),
            Poll::Ready(()) => tracing::trace!("finish"),
        }
        poll
    }

    fn name(&self) -> Cow<'static, str> {
        self.name.clone()
    }

    fn forget_result(mut self: Pin<&mut Self>, leaving: Option<Borrowed<'_>>) {
        if let Some(job) = &mut self.job {
            job.as_mut().forget_result(leaving);
        }
    }
}
