//! The extras that only some goals have: a name and a tracing span.

use std::borrow::Cow;
use std::pin::Pin;
use std::task::{Context, Poll};

use tracing::{Level, Span};

use super::kernel::job::{BoxedJob, Job};
use super::stall::Site;

/// A job wrapped in its extras. A goal that has none does not pay for them.
pub(super) struct Tracked {
    job: BoxedJob,
    name: Option<Cow<'static, str>>,
    span: Span,
    started: bool,
}

impl Tracked {
    #[inline]
    pub fn wrap_if_needed(
        job: BoxedJob,
        name: Option<Cow<'static, str>>,
        site: Site,
        priority: u32,
    ) -> BoxedJob {
        if name.is_none() && !tracing::span_enabled!(Level::DEBUG) {
            return job;
        }
        let shown = name.as_deref().unwrap_or(job.name());
        let span = tracing::debug_span!(parent: None, "goal", name = shown, %site, priority);
        span.follows_from(Span::current());
        tracing::trace!(parent: &span, "spawn");
        Box::pin(Self {
            job,
            name,
            span,
            started: false,
        })
    }
}

impl Job for Tracked {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let this = self.get_mut();
        let _entered = this.span.enter();
        if std::mem::replace(&mut this.started, true) {
            tracing::trace!("wake");
        }
        let poll = this.job.as_mut().poll(cx);
        match poll {
            Poll::Pending => tracing::trace!("suspend"),
            Poll::Ready(()) => tracing::trace!("finish"),
        }
        poll
    }

    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.job.name())
    }

    fn forget_unwanted_result(mut self: Pin<&mut Self>) {
        self.job.as_mut().forget_unwanted_result();
    }
}
