//! What the engine tells a tracing subscriber.

use std::fmt::Debug;
use std::sync::Mutex;
use std::time::Duration;

use futures::StreamExt;
use klique::{Goal, var};
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Instrument, Metadata, Subscriber};
use tracing_core::span::Current;

use crate::support::{Log, settle};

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
        if ["message", "name", "goal"].contains(&field.name()) {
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
fn record() -> (Log, impl Sized) {
    // While only one subscriber exists, tracing lets a thread without it disable a call site.
    let second = tracing::Dispatch::new(Recorder::default());
    let recorder = Recorder::default();
    (
        recorder.log.clone(),
        (tracing::subscriber::set_default(recorder), second),
    )
}

#[tokio::test]
async fn events_belong_to_the_goal_that_runs_and_its_span_ends_with_it() {
    let (log, _guard) = record();
    let (writer, value) = var();
    Goal::new().name("parent").spawn(async {
        Goal::new()
            .name("child")
            .spawn(async { tracing::info!("got {}", value.await.unwrap()) });
        tracing::info!("leaving");
    });
    settle().await;
    writer.bind(1);
    settle().await;
    let entries = log.entries();
    let of = |goal| Vec::from_iter(entries.iter().filter_map(|entry| entry.strip_prefix(goal)));
    assert_eq!(of("parent: "), ["spawn", "leaving", "finish", "closed"]);
    assert_eq!(
        of("child: "),
        ["spawn", "suspend", "wake", "got 1", "finish", "closed"]
    );
    let position = |entry| entries.iter().position(|other| other == entry);
    assert!(position("parent: closed") < position("child: wake"));
}

#[tokio::test]
async fn a_poll_that_overruns_is_reported_by_name() {
    let (log, _guard) = record();
    let hog = Goal::new()
        .name("hog")
        .spawn(async { std::thread::sleep(Duration::from_millis(60)) });
    hog.await.unwrap();
    assert!(
        log.entries().contains(&": poll overran hog".to_owned()),
        "{:?}",
        log.entries()
    );
}

#[tokio::test]
async fn a_handler_runs_in_its_callers_span_until_it_reads_again() {
    let (log, _guard) = record();
    let (process, mut inbox) = klique::address(8);
    let server = Goal::new().name("server").spawn(async move {
        while let Some(n) = inbox.next().await {
            klique::yield_now().await;
            tracing::info!("handled {n}");
        }
    });
    let request = |name: &str| tracing::info_span!("request", name);
    process.send(1).instrument(request("first")).await.unwrap();
    process.send(2).await.unwrap();
    process.send(3).instrument(request("third")).await.unwrap();
    request("urgent")
        .in_scope(|| process.send_urgent(0))
        .unwrap();
    drop(process);
    server.await.unwrap();
    let mut entries = log.entries();
    entries.retain(|entry| entry.contains("handled") || entry.ends_with("closed"));
    let expected = "urgent: handled 0, urgent: closed, first: handled 1, first: closed, \
        server: handled 2, third: handled 3, third: closed, server: closed";
    assert_eq!(entries.join(", "), expected);
}

#[tokio::test]
async fn a_restart_and_giving_up_are_events() {
    let (log, _guard) = record();
    let fail = async |(): &mut ()| Err(klique::Error::new("no"));
    klique::supervise_with((), klique::Restart::at_most(1), fail)
        .await
        .unwrap_err();
    assert_eq!(
        log.entries(),
        [": restarting a process", ": giving up on a process"]
    );
}
