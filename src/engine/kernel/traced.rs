//! The extras that only some goals have: a name, a span of their own, and the span of the request
//! that they are serving.

use std::borrow::Cow;
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll};

use tracing::level_filters::LevelFilter;
use tracing::span::EnteredSpan;
use tracing::{Level, Span};

use super::job::{BoxedJob, Job, JobResult};
use super::sync::{Local, OnDrop, per_thread};
use super::{context, fuel};
use crate::engine::stall::Site;

/// The target of a goal's own span and events.
const TARGET: &str = "klique::engine::tracked";

per_thread! {
    /// The span of the request that the running goal serves.
    static REQUEST: Local<EnteredSpan> = Local::empty();
}

struct Traced {
    job: BoxedJob,
    name: Cow<'static, str>,
    span: Span,
    /// Between polls, what is in `REQUEST` during them.
    request: Option<Span>,
    started: bool,
}

#[inline]
pub(crate) fn spans_are_on() -> bool {
    is_listening() && wants_spans()
}

fn wants_spans() -> bool {
    tracing::span_enabled!(target: TARGET, Level::DEBUG)
}

/// Gives a new goal its name and its span.
pub(crate) fn wrap(job: BoxedJob, name: Cow<'static, str>, site: Site, priority: u32) -> BoxedJob {
    // Not a child of the spawner's span, which would then stay open for as long as this goal.
    let span =
        tracing::debug_span!(target: TARGET, parent: None, "goal", name = &*name, %site, priority);
    span.follows_from(Span::current());
    tracing::trace!(target: TARGET, parent: &span, "spawn");
    BoxedJob::new(Traced {
        job,
        name,
        span,
        request: None,
        started: false,
    })
}

/// Whether any span can exist.
#[inline]
pub(crate) fn is_listening() -> bool {
    LevelFilter::current() != LevelFilter::OFF
}

/// The span that goes with a message sent now. A goal's own span stays with that goal.
#[inline]
pub(crate) fn span_of_sender() -> Option<Span> {
    if !is_listening() {
        return None;
    }
    Some(Span::current()).filter(|span| span.metadata().is_some_and(|it| it.target() != TARGET))
}

/// Puts the running goal in the span of a request, or in none, and out of the one before.
pub(crate) fn serve(request: Option<Span>) {
    drop(take_request());
    let entered = request.filter(|_| context::is_in_node()).map(Span::entered);
    REQUEST.with(|current| current.replace(entered));
    fuel::set_needs_clean_up(true);
}

pub(super) fn take_request() -> Option<Span> {
    let entered = REQUEST.with(|request| request.replace(None));
    entered.map(EnteredSpan::exit)
}

/// Gives a goal that had no extras a place for the request that it is serving.
pub(super) fn keep_request(job: BoxedJob) -> BoxedJob {
    let Some(request) = take_request() else {
        return job;
    };
    BoxedJob::new(Traced {
        name: job.name(),
        job,
        span: Span::none(),
        request: Some(request),
        started: true,
    })
}

impl Job for Traced {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let this = self.get_mut();
        let _entered = this.span.enter();
        if mem::replace(&mut this.started, true) {
            tracing::trace!(target: TARGET, "wake");
        }
        if this.request.is_some() {
            serve(this.request.take());
        }
        let leave_request = OnDrop(|| this.request = take_request());
        let poll = this.job.poll(cx);
        drop(leave_request);
        match poll {
            Poll::Pending => tracing::trace!(target: TARGET, "suspend"),
            Poll::Ready(()) => tracing::trace!(target: TARGET, "finish"),
        }
        poll
    }

    fn name(&self) -> Cow<'static, str> {
        self.name.clone()
    }

    fn result(self: Pin<&mut Self>) -> Option<&mut dyn JobResult> {
        self.get_mut().job.result()
    }
}
