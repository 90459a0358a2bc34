//! A tracing subscriber that keeps what it is told.

use std::fmt::Debug;
use std::sync::Mutex;

use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};
use tracing_core::span::Current;

use crate::support::Log;

/// Logs each event, and the closing of each span, under the name of its goal.
#[derive(Default)]
struct Recorder {
    log: Log,
    /// The name and the number of handles of each span.
    spans: Mutex<Vec<(String, usize)>>,
    metadata: Mutex<Vec<&'static Metadata<'static>>>,
    entered: Mutex<Vec<Id>>,
}

#[derive(Default)]
struct Text(Vec<String>);

impl Visit for Text {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        if ["message", "name", "goal", "cycle"].contains(&field.name()) {
            self.0.push(format!("{value:?}").replace('"', ""));
        }
    }
}

impl Recorder {
    fn with_span<R>(&self, id: &Id, access: impl FnOnce(&mut (String, usize)) -> R) -> R {
        access(&mut self.spans.lock().unwrap()[id.into_u64() as usize - 1])
    }
}

impl Subscriber for Recorder {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, attributes: &Attributes<'_>) -> Id {
        let (mut text, mut spans) = (Text::default(), self.spans.lock().unwrap());
        attributes.record(&mut text);
        self.metadata.lock().unwrap().push(attributes.metadata());
        spans.push((text.0.concat(), 1));
        Id::from_u64(spans.len() as u64)
    }

    fn event(&self, event: &Event<'_>) {
        let mut text = Text::default();
        event.record(&mut text);
        let span = event
            .parent()
            .cloned()
            .or_else(|| self.entered.lock().unwrap().last().cloned());
        let goal = span.map(|id| self.with_span(&id, |span| span.0.clone()));
        self.log.push(format!(
            "{}: {}",
            goal.unwrap_or_default(),
            text.0.join(" ")
        ));
    }

    fn enter(&self, id: &Id) {
        self.entered.lock().unwrap().push(id.clone());
    }

    fn exit(&self, _: &Id) {
        self.entered.lock().unwrap().pop();
    }

    fn clone_span(&self, id: &Id) -> Id {
        self.with_span(id, |span| span.1 += 1);
        id.clone()
    }

    fn try_close(&self, id: Id) -> bool {
        self.with_span(&id, |(name, handles)| {
            *handles -= 1;
            (*handles == 0)
                .then(|| self.log.push(format!("{name}: closed")))
                .is_some()
        })
    }

    fn current_span(&self) -> Current {
        let entered = self.entered.lock().unwrap().last().cloned();
        entered.map_or_else(Current::none, |id| {
            let metadata = self.metadata.lock().unwrap()[id.into_u64() as usize - 1];
            Current::new(id, metadata)
        })
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}
}

/// Records this thread's events until the guard is dropped.
pub fn record() -> (Log, impl Sized) {
    // While only one subscriber exists, tracing lets a thread without it disable a call site.
    let second = tracing::Dispatch::new(Recorder::default());
    let recorder = Recorder::default();
    (
        recorder.log.clone(),
        (tracing::subscriber::set_default(recorder), second),
    )
}
