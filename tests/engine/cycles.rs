//! Deadlock among some goals of a closed scope while others run on, and what must not pass for it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::join_all;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use klique::{
    Address, Error, Goal, Group, Node, Nodes, Receiver, WaitKind, Writer, address, closed_scope,
    every, spawn, stream, strict_scope, var,
};
use tokio::time::{sleep, timeout};

use crate::support::{names, settle, ticking_cycle};

const SECOND: Duration = Duration::from_secs(1);
const LONG: Duration = Duration::from_secs(200);

type Question = Writer<()>;

/// Runs `body` in a strict scope, beside a goal that ticks until it has ended.
async fn while_ticking(body: impl Future<Output = ()> + Send + 'static) -> Result<(), Error> {
    let scope = strict_scope(async {
        let (_running, ended) = var::<()>();
        spawn(every(SECOND).take_until(ended).count());
        body.await;
    });
    timeout(10 * LONG, scope).await.expect("the scope ends")
}

#[tokio::test(start_paused = true)]
async fn ticking_processes_that_ask_each_other_are_reported_on_every_seed() {
    for seed in 0..20 {
        let nodes = Nodes::new(1 + seed as usize % 2);
        let scope = strict_scope(async { ticking_cycle(nodes, true).await });
        let scope = Node::seeded(seed).spawn(timeout(2 * SECOND, scope));
        let error = scope.await.unwrap().unwrap().unwrap_err();
        assert_eq!(names(error.cycle()), ["left", "right"]);
        let text = error.to_string();
        assert!(text.starts_with("deadlock: these goals wait"), "{text}");
        assert!(
            text.ends_with("cycle: `left` -> `right` -> `left`"),
            "{text}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn the_engines_own_ticks_hide_no_cycle_from_a_closed_scope() {
    let process = async |mut inbox: Receiver<Option<Question>>, peer: Address<_>| {
        while let Some(message) = inbox.next().await {
            match message {
                Some(reply) => reply.bind(()),
                None => peer.ask(Some).await.unwrap(),
            }
        }
    };
    for seed in 0..20 {
        let scope = closed_scope(async move {
            let [(left, left_inbox), (right, right_inbox)] = [(); 2].map(|()| address(usize::MAX));
            left.send_every(SECOND, || None);
            right.send_every(SECOND, || None);
            Goal::new().name("left").spawn(process(left_inbox, right));
            Goal::new().name("right").spawn(process(right_inbox, left));
        });
        let scope = Node::seeded(seed).spawn(timeout(LONG, scope));
        let error = scope.await.unwrap().unwrap().unwrap_err();
        assert_eq!(names(error.cycle()), ["left", "right"]);
        assert!(!error.is_probable());
    }
}

#[tokio::test(start_paused = true)]
async fn a_closed_scope_runs_on_when_a_reply_slot_went_through_a_mutex() {
    let scope = closed_scope(async {
        let ((client, mut own_inbox), (server, mut inbox)) = (address::<Question>(1), address(1));
        assert!(own_inbox.try_recv().is_err());
        let table = Arc::new(Mutex::new(None::<Question>));
        let pending = table.clone();
        spawn(async move {
            every(SECOND).take(100).count().await;
            pending.lock().unwrap().take().unwrap().bind(());
        });
        spawn(async move {
            let reply = inbox.next().await;
            *table.lock().unwrap() = reply;
            client.ask(|reply| reply).await.unwrap();
        });
        server.ask(|reply| reply).await.unwrap();
        own_inbox.next().await.unwrap().bind(());
    });
    scope.await.unwrap();
}

/// Serves each question by asking `peer` in the given way.
async fn relay(mut inbox: Receiver<Question>, peer: Address<Question>, way: &str) {
    while let Some(reply) = inbox.next().await {
        let asks = |count| (0..count).map(|_| peer.ask(|reply| reply));
        match way {
            "plain" => drop(peer.ask(|reply| reply).await),
            "join_all" => drop(join_all(asks(100)).await),
            "unordered" => drop(FuturesUnordered::from_iter(asks(3)).count().await),
            _ => drop(timeout(LONG, peer.ask(|reply| reply)).await),
        }
        reply.bind(());
        if way == "timeout" {
            return;
        }
    }
}

async fn relays(way: &'static str) {
    let ((shop, shop_inbox), (supplier, supplier_inbox)) = (address(8), address(8));
    Goal::new()
        .name("shop")
        .spawn(relay(shop_inbox, supplier, way));
    Goal::new()
        .name("supplier")
        .spawn(relay(supplier_inbox, shop.clone(), way));
    let _ = shop.ask(|reply| reply).await;
}

#[tokio::test(start_paused = true)]
async fn a_cycle_under_a_combinator_is_probable_and_one_with_a_timeout_is_none() {
    for (way, probable) in [("plain", false), ("join_all", true), ("unordered", true)] {
        let error = while_ticking(relays(way)).await.unwrap_err();
        assert_eq!(names(error.cycle()), ["shop", "supplier"], "{way}");
        assert_eq!(error.is_probable(), probable, "{way}");
        assert_eq!(error.to_string().starts_with("probable"), probable);
    }
    while_ticking(relays("timeout")).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn an_inbox_that_was_handed_on_is_no_cycle() {
    let serve = async |mut inbox: Receiver<Question>| {
        sleep(LONG).await;
        inbox.next().await.unwrap().bind(());
    };
    for way in ["spawn", "message", "tokio"] {
        let test = while_ticking(async move {
            let ((by_message, messages), (by_tokio, handed)) =
                (stream(), tokio::sync::oneshot::channel());
            spawn(messages.for_each(serve));
            spawn(
                handed
                    .into_stream()
                    .filter_map(async |it| it.ok())
                    .for_each(serve),
            );
            sleep(SECOND).await;
            let (myself, mut inbox) = address(1);
            assert!(inbox.try_recv().is_err());
            match way {
                "spawn" => drop(spawn(serve(inbox))),
                "message" => by_message.send(inbox).unwrap(),
                _ => by_tokio.send(inbox).unwrap(),
            }
            myself.ask(|reply| reply).await.unwrap();
        });
        test.await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_reply_that_was_delegated_is_no_cycle() {
    let test = while_ticking(async {
        let ((client, mut own_inbox), (server, mut inbox)) = (address::<Question>(1), address(1));
        assert!(own_inbox.try_recv().is_err());
        spawn(async move {
            let reply: Question = inbox.next().await.unwrap();
            spawn(every(SECOND).take(100).count().map(|_| reply.bind(())));
            assert!(inbox.try_recv().is_err());
            client.ask(|reply| reply).await.unwrap();
        });
        server.ask(|reply| reply).await.unwrap();
        own_inbox.next().await.unwrap().bind(());
    });
    test.await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_task_that_is_about_to_drain_a_group_causes_no_report() {
    let (outer, (_open, inbox)) = (Group::new(), stream::<()>());
    let entrance = outer.entrance(inbox);
    let scope = spawn(closed_scope(entrance.count()));
    sleep(SECOND).await;
    outer.drain().await.unwrap();
    assert_eq!(scope.await.unwrap().unwrap(), 0);

    let handed = Arc::new(Mutex::new(None));
    let hand = handed.clone();
    let scope = spawn(closed_scope(async move {
        let (inner, (_open, inbox)) = (Group::new().outside(), stream::<()>());
        *hand.lock().unwrap() = Some(inner.clone());
        inner.spawn(inner.entrance(inbox).count()).await
    }));
    sleep(SECOND).await;
    let inner = handed.lock().unwrap().take().unwrap();
    inner.drain().await.unwrap();
    assert_eq!(scope.await.unwrap().unwrap().unwrap(), 0);
}

#[tokio::test]
async fn a_report_names_no_wait_that_the_goal_has_left() {
    let wanders = || async {
        let ((_silent, mut inbox), (_unbound, mut passed)) = (stream::<u8>(), var::<u8>());
        tokio::select! { biased; _ = inbox.next() => {} _ = &mut passed => {} () = async {} => {} }
        let (full, _unread) = klique::bounded(0);
        let _ = full.send(()).await;
    };
    let error = closed_scope(wanders()).await.unwrap_err();
    spawn(wanders());
    settle().await;
    for goals in [error.suspended(), &klique::suspended().await] {
        let kinds = goals[0].awaits().iter().map(|awaited| awaited.kind());
        assert_eq!(Vec::from_iter(kinds), [WaitKind::Room]);
    }
    assert_eq!(error.cycle().len(), 1);
}
