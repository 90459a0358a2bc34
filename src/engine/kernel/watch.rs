//! Recording what a goal waits for, and which ends of streams and variables it handles. It is off,
//! and costs one load on slow paths, except in a closed scope and while goals are being listed.

use std::sync::{Arc, Weak};
use std::task::{Wake, Waker};

use super::context::{is_set, peek, scoped};
use super::{Id, here, waker};
use crate::engine::Awaited;

pub(crate) struct Watch {
    record: Record,
    wakers: Option<WakerPair>,
}

/// How a closed scope tells the engine's waits from all others. The goal is polled with `public`,
/// and the engine's variables and streams keep `private` in its place.
pub(crate) struct WakerPair {
    pub public: Waker,
    pub private: Waker,
}

#[derive(Default)]
pub(crate) struct Record {
    pub waits: Vec<Wait>,
    pub events: Vec<Event>,
}

#[derive(Clone)]
pub(crate) struct Wait {
    pub awaited: Awaited,
    /// It was made with a combinator's own waker, so it outlasts the goal's later polls.
    pub nested: bool,
    kept: Weak<KeptWaker>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Event {
    /// The goal used this receiver.
    Read(Id),
    /// It dropped this writer, sender or receiver.
    Dropped(Id),
    /// It is one of the engine's, and can do nothing but send on this stream: once, or for ever.
    Ticks((Id, bool)),
}

/// A stream's own id stands for its receiver, and a variable's for its writer. This is the other end.
pub(crate) fn opposite(mut end: Id) -> Id {
    end[0] ^= 1;
    end
}

/// Exists for as long as the variable or stream remembers the wait.
struct KeptWaker(Waker);

impl Wake for KeptWaker {
    fn wake(self: Arc<Self>) {
        self.0.wake_by_ref();
    }
}

impl Wait {
    pub fn is_kept(&self) -> bool {
        self.kept.strong_count() > 0
    }
}

#[inline(always)]
pub(crate) fn is_on() -> bool {
    is_set(&here().watch)
}

/// The waker to keep for a caller that is about to wait. `describe` says for what.
#[inline(always)]
pub(crate) fn park(waker: &Waker, describe: impl FnOnce() -> Awaited) -> Waker {
    match is_on() && !waker::is_noop(waker) {
        true => park_watched(waker, describe()),
        false => waker.clone(),
    }
}

#[cold]
fn park_watched(waker: &Waker, awaited: Awaited) -> Waker {
    let private = private_waker(waker);
    let nested = private.is_none();
    let chosen = private.filter(|_| !awaited.outside);
    let waker = Arc::new(KeptWaker(chosen.unwrap_or_else(|| waker.clone())));
    let kept = Arc::downgrade(&waker);
    let wait = Wait {
        awaited,
        nested,
        kept,
    };
    peek(&here().watch, |watch| watch.record.waits.push(wait));
    waker.into()
}

/// The waker to keep in place of a scope's public one, for a wait that only its own goals can end.
pub(crate) fn private_waker(waker: &Waker) -> Option<Waker> {
    peek(&here().watch, |watch| {
        let own = watch.wakers.as_ref()?;
        own.public.will_wake(waker).then(|| own.private.clone())
    })?
}

pub(crate) fn note(event: Event) {
    peek(&here().watch, |watch| {
        if watch.record.events.last() != Some(&event) {
            watch.record.events.push(event);
        }
    });
}

/// Runs `poll` and returns what it did. An enclosing recording learns the waits too.
pub(crate) fn record<R>(wakers: Option<WakerPair>, poll: impl FnOnce() -> R) -> (R, Record) {
    let (watch, record) = (&here().watch, Record::default());
    let outer = scoped(watch, Some(Box::new(Watch { record, wakers })));
    let result = poll();
    let mut record = watch.take().map(|watch| watch.record).unwrap_or_default();
    drop(outer);
    record.waits.retain(Wait::is_kept);
    peek(watch, |it| it.record.waits.extend(record.waits.clone()));
    (result, record)
}
