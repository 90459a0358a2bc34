//! A goal's own span, and the span of the request that it is serving.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;

use tracing::level_filters::LevelFilter;
use tracing::span::EnteredSpan;
use tracing::{Level, Span};

use super::sync::{AtomicBool, Local, Mutex, OnDrop, per_thread};
use super::{context, fuel};
use crate::engine::stall::Site;

/// The target of a goal's own span and events.
const TARGET: &str = "klique::engine::tracked";

/// A span made while serving a request is a child of the request's span, and keeps that open. So
/// that processes which keep sending to one another do not nest spans without end, a chain of
/// requests is cut after this many.
const MOST_HOPS: u8 = 32;

per_thread! {
    /// The span of the request that the running goal serves.
    static REQUEST: Local<EnteredSpan> = Local::empty();
    /// How many requests have led to what the running goal does.
    static HOPS: Cell<u8> = Cell::new(0);
}

/// The span that goes with a message.
pub(crate) struct Request {
    span: Span,
    hops: u8,
}

/// What a goal keeps between polls.
#[derive(Default)]
pub(crate) struct Trace {
    /// Spares the polls of other goals the lock.
    is_on: AtomicBool,
    spans: Mutex<Spans>,
}

#[derive(Default)]
struct Spans {
    own: Option<Span>,
    request: Option<Request>,
    started: bool,
}

/// Whether spans go with messages. Finding the current span costs more than a send, and a
/// subscriber that wants only warnings and errors has little use for it.
#[inline(always)]
pub(crate) fn is_listening() -> bool {
    LevelFilter::current() >= LevelFilter::INFO
}

/// Whether a goal that is spawned now needs a [`Trace`].
#[inline]
pub(crate) fn is_needed() -> bool {
    is_listening()
        && (HOPS.with(Cell::get) > 0 || tracing::span_enabled!(target: TARGET, Level::DEBUG))
}

impl Trace {
    pub fn new(name: &str, site: Site, priority: u32) -> Self {
        // Not a child of the spawner's span, which would then stay open for as long as this goal.
        let own = tracing::debug_span!(target: TARGET, parent: None, "goal", name, %site, priority);
        own.follows_from(Span::current());
        tracing::trace!(target: TARGET, parent: &own, "spawn");
        // The spawner may hand the goal its span, so the count goes on.
        let (span, hops) = (Span::none(), HOPS.with(Cell::get));
        let spans = Spans {
            own: Some(own),
            request: Some(Request { span, hops }),
            started: false,
        };
        Self {
            is_on: AtomicBool::new(true),
            spans: Mutex::new(spans),
        }
    }

    pub fn keep(&self, request: Request) {
        let _earlier = self.spans.lock().request.replace(request);
        self.is_on.store(true, Relaxed);
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    pub fn poll(&self, poll: &mut dyn FnMut() -> Poll<()>) -> Poll<()> {
        let mut spans = self.spans.lock();
        let Spans {
            own,
            request,
            started,
        } = &mut *spans;
        let _entered = own.as_ref().map(Span::enter);
        if std::mem::replace(started, true) && own.is_some() {
            tracing::trace!(target: TARGET, "wake");
        }
        serve(request.take());
        let leave_request = OnDrop(|| *request = take_request());
        let poll = poll();
        drop(leave_request);
        match poll {
            _ if own.is_none() => {}
            Poll::Pending => tracing::trace!(target: TARGET, "suspend"),
            Poll::Ready(()) => tracing::trace!(target: TARGET, "finish"),
        }
        poll
    }

    /// Closes the spans.
    pub fn end(&self) {
        if self.is_on() {
            let _spans = std::mem::take(&mut *self.spans.lock());
        }
    }
}

/// The span that goes with a message sent now. A goal's own span stays with that goal.
#[inline(always)]
pub(crate) fn request() -> Option<Request> {
    if is_listening() {
        current_request()
    } else {
        None
    }
}

#[inline(never)]
fn current_request() -> Option<Request> {
    let hops = Some(HOPS.with(Cell::get) + 1).filter(|hops| *hops <= MOST_HOPS)?;
    let span = Span::current();
    let is_users = span.metadata().is_some_and(|it| it.target() != TARGET);
    is_users.then_some(Request { span, hops })
}

/// Puts the running goal in the span of a request, or in none, and out of the one before.
pub(crate) fn serve(request: Option<Request>) {
    drop(take_request());
    if let Some(Request { span, hops }) = request.filter(|_| context::is_in_node()) {
        REQUEST.with(|current| current.replace(Some(span.entered())));
        HOPS.with(|current| current.set(hops));
        fuel::set_needs_clean_up(true);
    }
}

pub(super) fn take_request() -> Option<Request> {
    let span = REQUEST.with(|request| request.replace(None))?.exit();
    let hops = HOPS.with(Cell::take);
    Some(Request { span, hops })
}

/// Leaves the running goal's request, until the result is dropped.
pub(super) fn set_aside() -> impl Sized {
    let (mut request, hops) = (
        REQUEST.with(|current| current.replace(None)),
        HOPS.with(Cell::take),
    );
    OnDrop(move || {
        REQUEST.with(|current| current.replace(request.take()));
        HOPS.with(|current| current.set(hops));
    })
}
