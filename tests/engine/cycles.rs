//! Deadlock among some goals of a closed scope while others run on, and what must not pass for it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use klique::{
    Address, Error, Goal, Group, Node, Nodes, Receiver, WaitKind, Writer, address, closed_scope,
    every, spawn, stream, var,
};
use tokio::time::{sleep, timeout};

use crate::recorder::record;
use crate::support::{Log, names, settle, ticking_cycle};

const SECOND: Duration = Duration::from_secs(1);
const LONG: Duration = Duration::from_secs(200);

type Question = Writer<()>;

/// Runs `body` in a closed scope, beside a goal that ticks until it has ended.
async fn while_ticking(body: impl Future<Output = ()> + Send + 'static) -> Result<(), Error> {
    let scope = closed_scope(async {
        let (_running, ended) = var::<()>();
        spawn(every(SECOND).take_until(ended).count());
        body.await;
    });
    timeout(10 * LONG, scope).await.expect("the scope ends")
}

fn warnings(log: &Log) -> Vec<String> {
    let cycle = |entry: String| Some(entry.split_once("wait for one another ")?.1.to_owned());
    log.entries().into_iter().filter_map(cycle).collect()
}

#[tokio::test(start_paused = true)]
async fn ticking_processes_that_ask_each_other_get_one_warning_that_names_them() {
    for seed in 0..20 {
        let ((log, _guard), nodes) = (record(), Nodes::new(1 + seed as usize % 2));
        let scope = closed_scope(async { ticking_cycle(nodes, true).await });
        let scope = Node::seeded(seed).spawn(timeout(2 * SECOND, scope));
        assert!(scope.await.unwrap().is_err(), "a suspicion ends nothing");
        assert_eq!(warnings(&log), ["`left` -> `right` -> `left`"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_tick_that_someone_waits_for_keeps_a_scope_live() {
    let scope = closed_scope(async {
        let ((own, mut inbox), (other, _unread)) = (address(1), address(1));
        own.send_after(LONG, 1);
        assert_eq!(inbox.next().await, Some(1));
        other.send_after(LONG, 2).await.unwrap();

        let (group, other) = (Group::new(), address(1));
        group.spawn(async move { other.0.send_after(LONG, 3).await });
        group.join().await.unwrap();

        // The closure holds an end, which the scope cannot see it use.
        let (writer, value) = var();
        let mut writer = Some(writer);
        let ticks = own.send_every(LONG, move || {
            writer.take().map_or(0, |it| (it.bind(()), 4).1)
        });
        value.await.unwrap();
        ticks.abort();
    });
    scope.await.unwrap();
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

#[tokio::test(start_paused = true)]
async fn a_cycle_with_a_timeout_gets_no_warning() {
    let relay = async |mut inbox: Receiver<Question>, peer: Address<Question>| {
        let reply = inbox.next().await.unwrap();
        let _ = peer.ask_timeout(LONG, |reply| reply).await;
        reply.bind(());
    };
    let (log, _guard) = record();
    let test = while_ticking(async move {
        let ((shop, shop_inbox), (supplier, supplier_inbox)) = (address(8), address(8));
        spawn(relay(shop_inbox, supplier));
        spawn(relay(supplier_inbox, shop.clone()));
        shop.ask(|reply| reply).await.unwrap();
    });
    test.await.unwrap();
    assert_eq!(warnings(&log), [""; 0]);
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
