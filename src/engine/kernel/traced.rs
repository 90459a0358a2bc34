//! A goal's own span, and the span of the request that it is serving.

use std::task::Poll;

use tracing::level_filters::LevelFilter;
use tracing::{Level, Span};

use super::{context, defer, here};
use crate::engine::Site;

/// The target of a goal's own span and events.
const TARGET: &str = "klique::engine::tracked";

/// A span made while serving a request is a child of the request's span, and keeps that open. So
/// that processes which keep sending to one another do not nest spans without end, a chain of
/// requests is cut after this many.
const MOST_HOPS: u8 = 32;

/// The span that goes with a message.
pub(crate) struct Request {
    span: Span,
    hops: u8,
}

/// What a goal keeps between polls.
#[derive(Default)]
pub(crate) struct Trace {
    own: Option<Span>,
    pub request: Option<Request>,
    started: bool,
}

/// Whether spans go with messages. Finding the current span costs more than a send, and a
/// subscriber that wants only warnings and errors has little use for it.
#[inline]
pub(crate) fn is_listening() -> bool {
    LevelFilter::current() >= LevelFilter::INFO
}

/// Whether a goal that is spawned now needs a [`Trace`].
pub(crate) fn is_needed() -> bool {
    is_listening()
        && (here().hops.get() > 0 || tracing::span_enabled!(target: TARGET, Level::DEBUG))
}

impl Trace {
    pub fn begin(name: &str, site: Site, priority: u32) -> Self {
        // Not a child of the spawner's span, which would then stay open for as long as this goal.
        let own = tracing::debug_span!(target: TARGET, parent: None, "goal", name, %site, priority);
        own.follows_from(Span::current());
        tracing::trace!(target: TARGET, parent: &own, "spawn");
        // The spawner may hand the goal its span, so the count goes on.
        let (span, hops) = (Span::none(), here().hops.get());
        Self {
            own: Some(own),
            request: Some(Request { span, hops }),
            started: false,
        }
    }

    pub fn poll(&mut self, poll: &mut dyn FnMut() -> Poll<()>) -> Poll<()> {
        let entered = self.own.as_ref().map(Span::enter);
        if std::mem::replace(&mut self.started, true) && entered.is_some() {
            tracing::trace!(target: TARGET, "wake");
        }
        serve(self.request.take());
        let leave_request = defer(|| self.request = take_request());
        let poll = poll();
        drop(leave_request);
        match poll {
            _ if entered.is_none() => {}
            Poll::Pending => tracing::trace!(target: TARGET, "suspend"),
            Poll::Ready(()) => tracing::trace!(target: TARGET, "finish"),
        }
        poll
    }
}

/// The span that goes with a message sent now. A goal's own span stays with that goal.
pub(crate) fn request() -> Option<Request> {
    let hops = Some(here().hops.get() + 1).filter(|hops| is_listening() && *hops <= MOST_HOPS)?;
    let span = Span::current();
    let is_users = span.metadata().is_some_and(|it| it.target() != TARGET);
    is_users.then_some(Request { span, hops })
}

/// Puts the running goal in the span of a request, or in none, and out of the one before.
pub(crate) fn serve(request: Option<Request>) {
    drop(take_request());
    if let Some(Request { span, hops }) = request.filter(|_| context::is_in_node()) {
        here().request.set(Some(span.entered()));
        here().hops.set(hops);
        here().needs_clean_up.set(true);
    }
}

pub(super) fn take_request() -> Option<Request> {
    let (span, hops) = (here().request.take()?.exit(), here().hops.take());
    Some(Request { span, hops })
}
