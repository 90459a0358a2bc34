//! Recording what a goal waits for, and which ends of streams and variables it handles. It is off,
//! and costs one load on slow paths, except in a closed scope and while goals are being listed.

use std::cell::Cell;
use std::sync::{Arc, Weak};
use std::task::{Wake, Waker};

use super::sync::{Id, Local, OnDrop, per_thread};
use super::waker;
use crate::engine::Awaited;

per_thread! {
    static WATCHING: Cell<bool> = Cell::new(false);
    static WATCH: Local<Watch> = Local::empty();
}

struct Watch {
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
    /// The other end was declared to be outside any closed scope.
    pub outside: bool,
    /// It was made with a combinator's own waker, so it outlasts the goal's later polls.
    pub nested: bool,
    kept: Weak<KeptWaker>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Event {
    /// The goal used the receiver of this stream.
    Read(Id),
    Dropped(End),
    /// The goal is one of the engine's, and can do nothing but send on this stream.
    Ticks(Id, Ticker),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ticker {
    Once,
    Endless,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum End {
    Writer(Id),
    Sender(Id),
    Receiver(Id),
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
    WATCHING.with(Cell::get)
}

/// The waker to keep for a caller that is about to wait. `describe` says for what, and whether the
/// other end was declared to be outside any closed scope.
#[inline(always)]
pub(crate) fn park(waker: &Waker, describe: impl FnOnce() -> (Awaited, bool)) -> Waker {
    if is_on() {
        park_watched(waker, describe())
    } else {
        waker::clone(waker)
    }
}

#[cold]
fn park_watched(waker: &Waker, (awaited, outside): (Awaited, bool)) -> Waker {
    let recorded = |Watch { record, wakers }: &mut Watch| {
        let own = (wakers.as_ref()).filter(|wakers| wakers.public.will_wake(waker));
        let private = own.filter(|_| !outside).map(|wakers| &wakers.private);
        let kept = Arc::new(KeptWaker(private.unwrap_or(waker).clone()));
        record.waits.push(Wait {
            awaited,
            outside,
            nested: own.is_none(),
            kept: Arc::downgrade(&kept),
        });
        Waker::from(kept)
    };
    let kept = (!waker::is_noop(waker)).then(|| WATCH.with(|watch| watch.map(recorded)));
    kept.flatten().unwrap_or_else(|| waker.clone())
}

/// The waker to keep for a wait that no report shows, and that only the scope's own goals can end.
pub(crate) fn park_unlisted(waker: &Waker) -> Waker {
    let private = |watch: &mut Watch| {
        let own = watch.wakers.as_ref()?;
        own.public.will_wake(waker).then(|| own.private.clone())
    };
    let private = WATCH.with(|watch| watch.map(private)).flatten();
    private.unwrap_or_else(|| waker.clone())
}

#[inline(always)]
pub(crate) fn note(event: impl FnOnce() -> Event) {
    if is_on() {
        note_watched(event());
    }
}

#[cold]
fn note_watched(event: Event) {
    WATCH.with(|watch| {
        watch.map(|Watch { record, .. }| {
            if record.events.last() != Some(&event) {
                record.events.push(event);
            }
        })
    });
}

/// Runs `poll` and returns what it did. An enclosing recording learns the waits too.
pub(crate) fn record<R>(wakers: Option<WakerPair>, poll: impl FnOnce() -> R) -> (R, Record) {
    let outer = set_aside();
    let record = Record::default();
    install(Some(Watch { record, wakers }));
    let result = poll();
    let mut record = install(None).map(|watch| watch.record).unwrap_or_default();
    drop(outer);
    record.waits.retain(Wait::is_kept);
    WATCH.with(|outer| outer.map(|outer| outer.record.waits.extend_from_slice(&record.waits)));
    (result, record)
}

/// Records nothing until the result is dropped.
pub(crate) fn set_aside() -> impl Sized {
    let mut outer = install(None);
    OnDrop(move || drop(install(outer.take())))
}

fn install(watch: Option<Watch>) -> Option<Watch> {
    WATCHING.with(|watching| watching.set(watch.is_some()));
    WATCH.with(|current| current.replace(watch))
}
