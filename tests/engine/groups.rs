//! Awaiting, draining and aborting goals together.

use futures::{FutureExt, StreamExt};
use klique::{ErrorKind, Group, Node, Writer, bounded, spawn, stream, var};

use crate::support::{Census, Log, crash, settle};

#[tokio::test]
async fn joining_waits_for_descendants_on_every_node() {
    let (group, log) = (Group::new(), Log::default());
    let (go, wait) = var::<()>();
    let last = log.goal("grandchild");
    group.spawn(async {
        Node::new().spawn(async { drop(Group::new().spawn(wait.then(|_| last))) });
    });
    settle().await;
    assert!(group.join().now_or_never().is_none());
    go.bind(());
    group.join().await.unwrap();
    assert_eq!(log.entries(), ["grandchild"]);
}

#[tokio::test]
async fn finish_failure_and_cancellation_differ() {
    let group = Group::new();
    let finished = group.spawn(async { 1 });
    let failed = group.spawn(async { crash("broken") });
    let cancelled = group.spawn(std::future::pending::<()>());
    settle().await;
    group.abort();
    assert_eq!(finished.await.unwrap(), 1);
    assert_eq!(failed.await.unwrap_err().kind(), ErrorKind::Panicked);
    assert_eq!(cancelled.await.unwrap_err().kind(), ErrorKind::Aborted);
    assert!(
        group
            .join()
            .await
            .unwrap_err()
            .to_string()
            .ends_with("panicked: broken")
    );
}

#[tokio::test]
async fn draining_finishes_queued_messages_all_along_a_pipeline() {
    let group = Group::new();
    let ((jobs, inbox), (middle, second_inbox)) = (stream(), bounded(1));
    group.spawn(
        group
            .entrance(inbox)
            .map(|n: u32| Ok(n * 2))
            .forward(middle),
    );
    let results = group.spawn(second_inbox.collect::<Vec<_>>());
    (0..5).for_each(|n| jobs.send(n).unwrap());
    let drained = group.drain();
    assert!(jobs.send(5).is_err());
    drained.await.unwrap();
    assert_eq!(results.await.unwrap(), [0, 2, 4, 6, 8]);

    let (late, inbox) = stream::<u32>();
    let _inbox = group.entrance(inbox);
    assert!(late.is_closed());
}

#[tokio::test]
async fn aborting_does_not_queue_behind_a_full_inbox() {
    let (group, log) = (Group::new(), Log::default());
    let (requests, mut inbox) = bounded::<Writer<()>>(100);
    let served = log.clone();
    group.spawn(async move {
        while let Some(out) = inbox.next().await {
            served.push("served");
            out.bind(());
        }
    });
    requests.ask(|out| out).await.unwrap();
    let queued: Vec<_> = (0..100)
        .map(|_| var())
        .map(|(out, reply)| (requests.try_send(out), reply))
        .collect();
    group.abort();
    for (sent, reply) in queued {
        assert!(sent.is_ok());
        assert_eq!(reply.await.unwrap_err().kind(), ErrorKind::Aborted);
    }
    assert_eq!(log.entries(), ["served"]);
}

#[tokio::test]
async fn aborting_reaches_inner_groups_and_latecomers_but_no_other_goal() {
    let (group, census) = (Group::new(), Census::default());
    let hold = |token| async move {
        let _token = token;
        std::future::pending::<()>().await;
    };
    let inner = hold(census.token());
    group.spawn(async { drop(Group::new().spawn(inner)) });
    spawn(hold(census.token()));
    settle().await;
    group.abort();
    group.spawn(hold(census.token()));
    assert_eq!(group.join().await.unwrap_err().kind(), ErrorKind::Aborted);
    assert_eq!(census.alive(), 1);
}

#[tokio::test]
async fn an_entrance_stays_one_when_a_stream_is_joined_onto_it() {
    let (group, (front, inbox), (back, rest)) = (Group::new(), stream::<u8>(), stream());
    group.spawn(group.entrance(inbox).count());
    front.append(rest);
    settle().await;
    let drained = group.drain();
    assert!(back.is_closed());
    drained.await.unwrap();
}

#[tokio::test]
async fn an_inner_groups_panic_fails_the_outer_group_but_its_abort_does_not() {
    let outer = Group::new();
    outer.spawn(async {
        let inner = Group::new();
        inner.spawn(std::future::pending::<()>());
        inner.abort();
    });
    outer.join().await.unwrap();
    outer.spawn(async { drop(Group::new().spawn(async { crash("deep") })) });
    assert_eq!(outer.join().await.unwrap_err().kind(), ErrorKind::Panicked);
}
