//! What the engine tells a tracing subscriber.

use std::time::Duration;

use futures::StreamExt;
use klique::{Goal, var};
use tracing::Instrument;

use crate::recorder::record;
use crate::support::settle;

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

#[tokio::test]
async fn spans_do_not_nest_without_end_when_a_process_sends_to_itself() {
    let (log, _guard) = record();
    let (own, mut inbox) = klique::address(1);
    own.send(0).await.unwrap();
    let process = Goal::new().name("process").spawn(async move {
        while let Some(n @ ..100) = inbox.next().await {
            tracing::info!("handled");
            let (own, span) = (
                own.clone(),
                tracing::info_span!("request", name = "handler"),
            );
            klique::spawn(async move { own.send(n + 1).await }.instrument(span));
        }
    });
    process.await.unwrap();
    let mut entries = log.entries();
    entries.retain(|entry| entry.ends_with("handled"));
    let longest_chain = entries
        .split(|entry| entry == "process: handled")
        .map(<[_]>::len)
        .max();
    assert_eq!(longest_chain, Some(32));
}
