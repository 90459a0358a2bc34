//! Closed scopes, and the list of suspended goals.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use futures::future::join;
use futures::{FutureExt, StreamExt};
use klique::{
    Choice, Error, ErrorKind, Goal, Group, Node, WaitKind, Writer, closed_scope, spawn, stream, var,
};
use tokio::time::sleep;

use crate::support::{Census, crash, settle};

const A_WHILE: Duration = Duration::from_millis(20);

fn waits(goals: &[klique::Suspended]) -> Vec<Vec<WaitKind>> {
    let kinds =
        |goal: &klique::Suspended| goal.awaits().iter().map(klique::Awaited::kind).collect();
    goals.iter().map(kinds).collect()
}

async fn deadlock_of(body: impl Future<Output = ()> + Send + 'static) -> Error {
    let error = closed_scope(body).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Deadlock, "{error}");
    error
}

/// Waits for a variable whose writer it holds itself.
async fn stuck() {
    let (_writer, never) = var::<()>();
    let _ = never.await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_cycle_across_nodes_names_each_goal_its_site_and_what_it_awaits() {
    let line = line!();
    let error = deadlock_of(async {
        let (bind_egg, egg) = var::<u8>();
        let (bind_hen, hen) = var::<u8>();
        let (lay, hatch) = (Goal::new().name("lay"), Goal::new().name("hatch"));
        let away = Node::new();
        lay.spawn(async { bind_egg.bind(hen.await.unwrap()) });
        let hatch = hatch.node(&away);
        hatch.spawn(async { bind_hen.bind(egg.await.unwrap()) });
    })
    .await;
    let describe = |goal: &klique::Suspended| {
        let made = goal.awaits()[0].made_at().line();
        (
            goal.name().to_owned(),
            goal.spawned_at().line() - line,
            made - line,
        )
    };
    let goals: Vec<_> = error.suspended().iter().map(describe).collect();
    assert_eq!(
        goals,
        [("lay".to_owned(), 6, 3), ("hatch".to_owned(), 8, 2)]
    );
    assert!(
        error
            .to_string()
            .contains("awaits the variable of `u8` made at "),
        "{error}"
    );
}

#[tokio::test]
async fn asking_oneself_is_an_error_and_frees_the_goals() {
    let census = Census::default();
    let token = census.token();
    let error = deadlock_of(async move {
        let (_token, (myself, _inbox)) = (token, stream::<Writer<u8>>());
        let _ = myself.ask(|out| out).await;
    });
    assert_eq!(waits(error.await.suspended()), [[WaitKind::Variable]]);
    assert_eq!(census.alive(), 0);
}

#[tokio::test]
async fn every_kind_of_wait_is_reported() {
    let error = deadlock_of(async {
        let (full, _unread) = klique::bounded(1);
        let ((_silent, mut plain), (_mute, shared)) = (stream::<u8>(), stream::<u8>());
        let (_unbound, mut value) = var::<u8>();
        let group = Group::new();
        group.spawn(async move { (full.send(1).await, join(full.send(2), full.closed()).await) });
        group.spawn(async move {
            Choice::new()
                .on(&mut plain, drop)
                .alternatively()
                .on(&mut value, drop)
                .await
        });
        group.spawn(shared.share().count());
        let _ = group.join().await;
    });
    use WaitKind::{Closing, Message, Room, Variable};
    let expected = [
        vec![WaitKind::Group],
        vec![Room, Closing],
        vec![Message, Variable],
        vec![Message],
    ];
    assert_eq!(waits(error.await.suspended()), expected);
}

#[tokio::test(start_paused = true)]
async fn a_deadlock_is_found_once_the_last_timer_is_spent_or_cancelled() {
    let error = deadlock_of(async {
        spawn(stuck());
        sleep(A_WHILE).await;
        tokio::time::timeout(Duration::from_secs(1_000_000), klique::yield_now())
            .await
            .unwrap();
        stuck().await;
    });
    let started = tokio::time::Instant::now();
    assert_eq!(error.await.suspended().len(), 2);
    assert_eq!(started.elapsed(), A_WHILE);
}

#[tokio::test]
async fn a_goal_that_also_waits_for_a_timer_is_live() {
    let timed_out = closed_scope(async {
        klique::after(A_WHILE).await.unwrap();
        tokio::time::timeout(A_WHILE, stuck()).await.is_err()
    });
    assert!(timed_out.await.unwrap());
}

#[tokio::test]
async fn a_goal_that_waits_for_a_socket_is_live() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let scope = closed_scope(async move {
        let (accepted, news) = var();
        spawn(async move { accepted.bind(listener.accept().await.is_ok()) });
        news.await
    });
    let client = async {
        sleep(A_WHILE).await;
        tokio::net::TcpStream::connect(address).await
    };
    assert!(join(scope, client).await.0.unwrap().unwrap());
}

#[tokio::test]
async fn a_goal_that_waits_for_a_search_is_live() {
    use klique::lights::{Board, Size, solve};
    let solved = closed_scope(async {
        let (done, news) = var();
        let solutions = solve(
            Board::all_on(Size::CONTEST),
            klique::search::Budget::steps(100_000),
        );
        spawn(async move { done.bind(solutions.count().await) });
        news.await
    });
    assert!(solved.await.unwrap().unwrap() > 0);
}

#[tokio::test]
async fn a_foreign_future_that_registers_only_once_keeps_its_goal_live() {
    let scope = closed_scope(async {
        let (done, mut armed) = (Arc::new(std::sync::OnceLock::new()), false);
        let careless = std::future::poll_fn(move |cx| {
            if !std::mem::replace(&mut armed, true) {
                let (done, waker) = (done.clone(), cx.waker().clone());
                thread::spawn(move || {
                    thread::sleep(A_WHILE);
                    done.set(()).map(|()| waker.wake())
                });
            }
            done.get().map_or(std::task::Poll::Pending, |()| {
                std::task::Poll::Ready("woken")
            })
        });
        let rest = async {
            klique::yield_now().await;
            stuck().await;
            "unstuck"
        };
        tokio::select! { word = careless => word, word = rest => word }
    });
    assert_eq!(scope.await.unwrap(), "woken");
}

#[tokio::test]
async fn ends_declared_outside_keep_their_waiters_live() {
    let (server, inbox) = stream::<Writer<u8>>();
    let server = server.outside();
    tokio::spawn(inbox.for_each(|out| async {
        sleep(A_WHILE).await;
        out.bind(1);
    }));
    let scope = closed_scope(async move {
        let first = server.ask(|out| out).await?;
        let (writer, second) = var();
        // Declared only after its reader has begun to wait.
        let second = spawn(second);
        klique::yield_now().await;
        let writer = writer.outside();
        thread::spawn(move || {
            thread::sleep(A_WHILE);
            writer.bind(2);
        });
        Ok::<_, Error>(first + second.await??)
    });
    assert_eq!(scope.await.unwrap().unwrap(), 3);
}

#[tokio::test]
async fn a_goal_sent_to_another_group_or_scope_may_still_bind() {
    let elsewhere = Group::new();
    let scope = closed_scope(async move {
        let ((first, one), (second, two)) = (var(), var());
        let bind_later = |writer: Writer<u8>| async move {
            sleep(A_WHILE).await;
            writer.bind(1);
        };
        elsewhere.spawn(bind_later(first));
        let one = one.await.unwrap();
        spawn(closed_scope(bind_later(second)));
        one + two.await.unwrap()
    });
    assert_eq!(scope.await.unwrap(), 2);
}

#[tokio::test]
async fn an_inner_deadlock_is_the_inner_scopes_error() {
    let outer = closed_scope(async { closed_scope(stuck()).await.unwrap_err().kind() });
    assert_eq!(outer.await.unwrap(), ErrorKind::Deadlock);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn busy_goals_on_two_nodes_are_never_reported() {
    let scope = closed_scope(async {
        let (requests, inbox) = stream::<Writer<()>>();
        Node::new().spawn(inbox.for_each(|out| async { out.bind(()) }));
        for round in 0..2000 {
            let replies: Vec<_> = (0..=round % 20).map(|_| requests.ask(|out| out)).collect();
            for reply in replies {
                reply.await.unwrap();
            }
            let doomed = Node::new().spawn(async { crash("on purpose") });
            assert_eq!(doomed.await.unwrap_err().kind(), ErrorKind::Panicked);
        }
    });
    scope.await.unwrap();
}

#[tokio::test]
async fn dropping_a_scope_aborts_its_goals() {
    let (writer, value) = var::<u8>();
    let scope = closed_scope(async move {
        let _writer = writer;
        std::future::pending::<()>().await;
    });
    assert!(tokio::time::timeout(A_WHILE, scope).await.is_err());
    assert_eq!(value.await.unwrap_err().kind(), ErrorKind::Aborted);
}

#[tokio::test]
async fn suspended_goals_are_listed_without_a_verdict() {
    let (sender, mut receiver) = stream();
    let (full, _unread) = klique::bounded(0);
    sender.send(1).unwrap();
    let reader = Goal::new()
        .name("reader")
        .spawn(async move { (receiver.next().await, receiver.next().await) });
    Group::new().spawn(async move { full.send(1).await });
    spawn(sleep(Duration::from_secs(1000)));
    settle().await;

    let goals = klique::suspended().await;
    assert_eq!(
        waits(&goals),
        [vec![WaitKind::Message], vec![WaitKind::Room], vec![]]
    );
    assert_eq!(
        (goals[0].name(), goals[0].spawned_at().file()),
        ("reader", file!())
    );
    assert!(
        goals[2]
            .to_string()
            .ends_with("awaits something outside the engine")
    );
    sender.send(2).unwrap();
    assert_eq!(reader.await.unwrap(), (Some(1), Some(2)));
}

#[tokio::test]
async fn a_handle_or_a_joined_stream_can_be_outside_too() {
    let stranger = spawn(sleep(A_WHILE)).outside();
    closed_scope(stranger).await.unwrap().unwrap();

    let (front, receiver) = stream();
    let receiver = receiver.outside();
    let reader = tokio::spawn(sleep(A_WHILE).then(|()| receiver.count()));
    let scope = closed_scope(async {
        let (back, rest) = klique::bounded(1);
        front.append(rest);
        back.send(1).await.and(back.send(2).await)
    });
    scope.await.unwrap().unwrap();
    assert_eq!(reader.await.unwrap(), 2);
}

#[tokio::test]
async fn an_outside_writer_may_forward_to_a_variable_of_its_own() {
    let scope = closed_scope(async {
        let (writer, answer) = var();
        let writer = writer.outside();
        thread::spawn(move || {
            let (later, own) = var();
            writer.forward(own);
            thread::sleep(A_WHILE);
            later.bind(42);
        });
        answer.await
    });
    assert_eq!(scope.await.unwrap().unwrap(), 42);
}
