//! The schedule explorer, on planted bugs and on correct programs.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use futures::future::{BoxFuture, join_all};
use futures::{FutureExt, StreamExt};
use klique::{
    ErrorKind, Explorer, Goal, Group, Node, Nodes, Restart, Writer, address, spawn, var, yield_now,
};
use tokio::time::sleep;

use crate::support::{Log, crash, names, ticking_cycle};

const SECOND: Duration = Duration::from_secs(1);

async fn steps(count: u32) {
    for _ in 0..count {
        yield_now().await;
    }
}

/// Depth 1: a long start-up is wrongly taken to end after a short one.
async fn late_start() {
    let ready = Arc::new(AtomicU32::new(0));
    let flag = ready.clone();
    spawn(async move { flag.store(1, SeqCst) });
    steps(12).await;
    if ready.load(SeqCst) == 0 {
        crash("not ready");
    }
}

/// Depth 2: a reader sees the middle of an update, which comes late in a long task.
async fn torn_read() {
    let state = Arc::new(AtomicU32::new(0));
    let written = state.clone();
    spawn(async move {
        steps(12).await;
        written.store(1, SeqCst);
        yield_now().await;
        written.store(2, SeqCst);
    });
    yield_now().await;
    if state.load(SeqCst) == 1 {
        crash("torn");
    }
}

#[test]
fn planted_bugs_take_fewer_runs_than_under_a_shuffle() {
    const SERIES: u64 = 5;
    const MOST_SHUFFLES: u64 = 300;
    let bugs: [fn() -> BoxFuture<'static, ()>; 2] =
        [|| Box::pin(late_start()), || Box::pin(torn_read())];
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    for bug in bugs {
        let explored = |series| {
            Explorer::new()
                .runs(1000)
                .series(series)
                .check(bug)
                .unwrap_err()
                .run
        };
        let shuffled = |series: u64| {
            let fails =
                |seed| runtime.block_on(async { Node::seeded(seed).spawn(bug()).await.is_err() });
            (1..MOST_SHUFFLES)
                .find(|run| fails(series * MOST_SHUFFLES + run))
                .unwrap_or(MOST_SHUFFLES)
        };
        let pct: usize = (0..SERIES).map(explored).sum();
        let shuffle: u64 = (0..SERIES).map(shuffled).sum();
        println!("runs in {SERIES} series: PCT {pct}, shuffle {shuffle}");
        assert!(2 * pct < shuffle as usize, "{pct} against {shuffle}");
    }
}

/// Logs the order in which goals on two nodes get past their timers, and fails on one order.
async fn race(log: Log) {
    let (nodes, (arrivals, inbox)) = (Nodes::per_core(), address(1));
    for n in 0..4 {
        let arrivals = arrivals.clone();
        nodes.spawn(async move {
            klique::after(SECOND).await.unwrap();
            arrivals.send((n, Explorer::random())).await
        });
    }
    drop(arrivals);
    let order: Vec<_> = inbox.collect().await;
    log.push(format!("{order:?}"));
    if order[0].0 == 2 && order[1].0 == 0 {
        crash("bad order");
    }
}

#[test]
fn a_seed_replays_its_schedule_over_nodes_and_timers() {
    let log = Log::default();
    let found = Explorer::new().check(|| race(log.clone())).unwrap_err();
    assert_eq!(found.error.kind(), ErrorKind::Panicked);
    assert!(
        found
            .to_string()
            .ends_with(&format!("KLIQUE_SEED={}", found.seed))
    );
    let again = Log::default();
    for _ in 0..3 {
        Explorer::new()
            .replay(found.seed, || race(again.clone()))
            .unwrap_err();
    }
    assert_eq!(again.entries(), vec![log.entries().pop().unwrap(); 3]);
}

#[test]
fn the_environment_names_the_one_seed_to_run() {
    const NAME: &str = "explorer::the_environment_names_the_one_seed_to_run";
    if std::env::var_os("KLIQUE_SEED").is_some() {
        return klique::explore(|| race(Log::default()));
    }
    let found = Explorer::new().check(|| race(Log::default())).unwrap_err();
    for (seed, expected) in [
        (found.seed.to_string(), "run 1 failed: goal `test`"),
        ("seven".to_owned(), "KLIQUE_SEED=seven is not a seed"),
    ] {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let output = child
            .args(["--exact", NAME, "--nocapture"])
            .env("KLIQUE_SEED", seed);
        let text = String::from_utf8(output.output().unwrap().stderr).unwrap();
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_panic_in_any_goal_fails_the_run() {
    let unwatched: [fn(); 2] = [
        || drop(Group::detached().spawn(async { crash("unseen") })),
        || {
            drop(tokio::spawn(async {
                drop(spawn(async { crash("unseen") }))
            }))
        },
    ];
    for start in unwatched {
        let test = || async move {
            start();
            sleep(SECOND).await;
        };
        let error = Explorer::new().check(test).unwrap_err().error;
        assert!(error.to_string().ends_with("panicked: unseen"), "{error}");
    }
}

#[test]
fn a_correct_service_passes_with_restarts_priorities_tasks_and_threads() {
    Explorer::new().runs(20).run(|| async {
        let (divider, inbox) = address::<(u32, Writer<u32>)>(1);
        let policy = Restart::at_most(1).backoff(SECOND, SECOND);
        spawn(klique::supervise_with(inbox, policy, async |inbox| {
            while let Some((n, reply)) = inbox.next().await {
                reply.bind(60_u32.checked_div(n).unwrap_or_else(|| crash("zero")));
            }
            Ok(())
        }));
        let replies = join_all([0, 5].map(|n| divider.ask(move |reply| (n, reply)))).await;
        assert_eq!(
            Vec::from_iter(replies.into_iter().map(Result::ok)),
            [None, Some(12)]
        );

        let log = Log::default();
        let low = klique::lower_priority(1).spawn(log.goal("low"));
        spawn(log.goal("high"));
        low.await.unwrap();
        assert_eq!(log.entries(), ["high", "low"]);

        let ((by_task, one), (by_thread, two)) = (var(), var());
        tokio::spawn(sleep(SECOND).map(|()| by_task.bind(())));
        one.await.unwrap();
        let by_thread = by_thread.outside();
        std::thread::spawn(|| by_thread.bind(()));
        two.await.unwrap();
    });
}

#[test]
fn a_cycle_between_ticking_processes_is_reported_on_every_seed() {
    // Whether the test waits for them or not, and whether they have read their inboxes or not.
    for (series, waits) in (0..20).zip([true, false].into_iter().cycle()) {
        let test = || async move {
            let processes = ticking_cycle(Nodes::per_core(), series % 4 < 2);
            sleep(SECOND / 2).await;
            if waits {
                processes.await;
            }
        };
        let explorer = Explorer::new().series(series).runs(1).steps(500);
        let error = explorer.check(test).unwrap_err().error;
        assert_eq!(names(error.cycle()), ["left", "right"], "{error}");
        assert!(!error.is_probable(), "{error}");
    }
}

#[test]
fn a_deadlock_under_a_large_join_is_probable() {
    let test = || async {
        let (writers, values): (Vec<Writer<()>>, Vec<_>) = (0..100).map(|_| var()).unzip();
        let (go, wait) = var::<()>();
        Goal::new().name("binder").spawn(async move {
            let _ = wait.await;
            drop(writers);
        });
        join_all(values).await;
        go.bind(());
    };
    let error = Explorer::new().check(test).unwrap_err().error;
    assert_eq!(names(error.cycle()), ["test", "binder"]);
    assert!(error.is_probable() && error.to_string().starts_with("probable deadlock"));
}

#[test]
fn a_test_that_never_ends_fails() {
    let ticking = || klique::every(SECOND).for_each(async |()| ());
    let error = Explorer::new().steps(100).check(ticking).unwrap_err().error;
    assert_eq!(error.kind(), ErrorKind::TimedOut);

    let starving = || async {
        let (_silent, inbox) = address::<()>(1);
        inbox.count().await;
    };
    let error = Explorer::new().check(starving).unwrap_err().error;
    assert_eq!(
        (names(error.cycle()), error.is_probable()),
        (vec!["test"], false)
    );
}

#[test]
fn a_message_that_an_idle_stop_loses_is_found() {
    let test = |closes_first: bool| async move {
        let (process, mut inbox) = address::<()>(8);
        let server = Node::new().spawn(async move {
            let idle = tokio::time::timeout(SECOND, inbox.next()).await;
            let mut handled = usize::from(idle.is_ok());
            if closes_first {
                inbox.close();
                handled += inbox.count().await;
            }
            handled
        });
        sleep(SECOND).await;
        let accepted = usize::from(process.send(()).await.is_ok());
        if server.await.unwrap() != accepted {
            crash("lost");
        }
    };
    Explorer::new().check(|| test(false)).unwrap_err();
    Explorer::new().run(|| test(true));
}

#[test]
fn a_thread_gets_real_time_to_answer_before_a_timeout() {
    let serve = |mut inbox: klique::Receiver<Writer<()>>| {
        while let Ok(Some(reply)) = inbox.blocking_recv() {
            std::thread::sleep(Duration::from_millis(5));
            reply.bind(());
        }
    };
    for on_blocking_pool in [false, true] {
        Explorer::new().runs(2).run(|| async move {
            let (process, inbox) = address(1);
            if on_blocking_pool {
                tokio::task::spawn_blocking(move || serve(inbox));
            } else {
                let inbox = inbox.outside();
                std::thread::spawn(move || serve(inbox));
            }
            sleep(SECOND / 1000).await;
            process
                .ask_timeout(30 * SECOND, |reply| reply)
                .await
                .unwrap();
        });
    }
}

#[test]
fn a_panic_that_the_test_expects_can_be_allowed_and_all_nodes_can_be_waited_for() {
    let test = |message: &'static str| async move {
        let (log, nodes) = (Log::default(), Nodes::per_core());
        nodes.spawn(async move { crash(message) });
        nodes.spawn(steps(5).then({
            let late = log.goal("late");
            |()| Node::new().spawn(late)
        }));
        klique::quiet().await;
        assert_eq!(log.entries(), ["late"]);
    };
    let explorer = Explorer::new().runs(20).allow_panic("expected");
    explorer.run(|| test("expected"));
    explorer.check(|| test("another")).unwrap_err();
    explorer.check(|| async { crash("expected") }).unwrap_err();
}
