//! Back-off, the goals of a failed run, several inboxes, and the way that a failure takes.

use std::collections::BTreeSet;
use std::future::pending;
use std::time::Duration;

use futures::StreamExt;
use klique::{
    Error, ErrorKind, Group, Receiver, Restart, Sender, Writer, address, spawn, stream,
    supervise_with,
};
use tokio::time::{Instant, sleep};

use crate::support::{Census, Log, crash, settle};

const SECOND: Duration = Duration::from_secs(1);

#[tokio::test(start_paused = true)]
async fn pauses_double_up_to_a_limit_with_jitter_and_start_afresh_after_a_long_run() {
    let mut first_pauses = BTreeSet::new();
    for _ in 0..5 {
        let (mut pauses, mut failed) = (Vec::new(), None::<Instant>);
        let policy = Restart::at_most(7).backoff(10 * SECOND, 100 * SECOND);
        let supervised = supervise_with((), policy, async |()| {
            pauses.extend(failed.map(|failed| failed.elapsed()));
            sleep(SECOND * if pauses.len() == 6 { 100 } else { 0 }).await;
            failed = Some(Instant::now());
            Err(Error::new("refused"))
        });
        assert_eq!(supervised.await.unwrap_err().to_string(), "refused");
        assert_eq!(pauses.len(), 7);
        for (pause, full) in pauses.iter().zip([10, 20, 40, 80, 100, 100, 10]) {
            assert!(
                (full * SECOND / 2..=full * SECOND).contains(pause),
                "{pauses:?}"
            );
        }
        first_pauses.insert(pauses[0]);
    }
    assert!(first_pauses.len() > 1);
}

#[tokio::test]
async fn a_failed_runs_descendants_are_gone_before_the_next_but_a_detached_group_stays() {
    let (census, log, service) = (Census::default(), Log::default(), Group::new());
    let (tokens, seen) = (census.clone(), log.clone());
    let hold = |token| async move { (token, pending::<()>().await).1 };
    service.spawn(supervise_with((), Restart::at_most(2), async move |()| {
        seen.push(tokens.alive());
        let (child, kept) = (tokens.token(), tokens.token());
        klique::Node::new().spawn(async move { drop(spawn(hold(child))) });
        Group::detached().spawn(hold(kept));
        crash("again")
    }));
    assert_eq!(
        service.join().await.unwrap_err().kind(),
        ErrorKind::Panicked
    );
    assert_eq!(log.entries(), ["0", "1", "2"]);
    assert_eq!(census.alive(), 3);
}

#[tokio::test]
async fn several_inboxes_survive_and_giving_up_is_seen_while_the_group_runs_on() {
    let ((control, orders), (data, numbers)) = (address::<Writer<u32>>(9), stream::<u32>());
    let service = Group::new();
    service.spawn(pending::<()>());
    service.spawn(supervise_with(
        (orders, numbers),
        Restart::at_most(1),
        async |(orders, numbers)| {
            while let Some(reply) = orders.next().await {
                let number = numbers.next().await.filter(|n| *n > 0);
                reply.bind(number.ok_or_else(|| Error::new("zero"))?);
            }
            Ok(())
        },
    ));
    [0, 7, 0].into_iter().for_each(|n| data.send(n).unwrap());
    let replies = futures::future::join_all([(); 4].map(|()| control.ask(|reply| reply))).await;
    assert_eq!(
        format!("{replies:?}"),
        "[Err(Failed: zero), Ok(7), Err(Failed: zero), Err(Failed: zero)]"
    );
    assert_eq!(service.failed().await.to_string(), "zero");
    settle().await;
    assert_eq!((service.len(), data.is_closed()), (1, true));
}

#[tokio::test(start_paused = true)]
async fn nothing_restarts_on_an_inbox_that_has_ended() {
    let forever = Restart::at_most(usize::MAX).after(SECOND);
    let serve = |runs: Log| {
        async move |inbox: &mut Receiver<()>| {
            runs.push("run");
            inbox
                .recv()
                .await?
                .map_or(Ok(()), |()| Err(Error::new("bad message")))
        }
    };
    let (runs, service, (upstream, inbox)) = (Log::default(), Group::new(), stream());
    service.spawn(supervise_with(inbox, forever, serve(runs.clone())));
    upstream.fail("cut");
    assert_eq!(service.join().await.unwrap_err().to_string(), "cut");

    let (service, (client, inbox)) = (Group::new(), stream());
    service.spawn(supervise_with(
        service.entrance(inbox),
        forever,
        serve(runs.clone()),
    ));
    client.send(()).unwrap();
    settle().await;
    let started = Instant::now();
    service.drain().await.unwrap();
    assert_eq!(
        (runs.entries().len(), started.elapsed()),
        (2, Duration::ZERO)
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_returned_error_reaches_what_the_run_held_and_nothing_that_it_let_go_before() {
    type Job = (&'static str, Writer<u32>, Sender<u32>);
    let (jobs, inbox) = stream::<Job>();
    let [ignored, fatal] = ["", "x"].map(|text| {
        let (progress, reports) = stream();
        (jobs.ask(|reply| (text, reply, progress)), reports)
    });
    spawn(supervise_with(inbox, Restart::at_most(0), async |inbox| {
        while let Some((text, reply, _progress)) = inbox.next().await {
            if !text.is_empty() {
                reply.bind(text.parse().map_err(Error::new)?);
            }
        }
        Ok(())
    }));
    let ((reply, mut reports), (fatal_reply, mut fatal_reports)) = (ignored, fatal);
    assert_eq!(reply.await.unwrap_err().kind(), ErrorKind::Abandoned);
    assert_eq!(reports.recv().await.unwrap(), None);
    for error in [
        fatal_reply.await.unwrap_err(),
        fatal_reports.recv().await.unwrap_err(),
    ] {
        assert!(error.reason().unwrap().is::<std::num::ParseIntError>());
    }
}

#[tokio::test]
async fn a_merger_passes_on_the_failure_of_an_added_stream_or_a_producer() {
    let feeders: [fn(klique::Merger<u8>); 3] = [
        |merger| {
            let (sender, input) = stream();
            merger.add(input);
            sender.fail("cut");
        },
        |merger| {
            let (sender, input) = stream();
            merger.add(input.share());
            sender.fail("cut");
        },
        |merger| merger.add(futures::stream::poll_fn(|_| crash("cut"))),
    ];
    for feed in feeders {
        let (merger, mut output) = klique::merger();
        feed(merger);
        assert!(
            output
                .recv()
                .await
                .unwrap_err()
                .to_string()
                .ends_with("cut")
        );
    }
}

#[tokio::test]
async fn a_failure_is_not_lost_with_a_result_that_became_a_variable() {
    let supervisor = supervise_with((), Restart::at_most(0), async |_| {
        drop(spawn(async { crash("unheard") }).into_var());
        pending().await
    });
    let failure = spawn(supervisor).await.unwrap().unwrap_err();
    assert_eq!(failure.kind(), ErrorKind::Panicked);
}
