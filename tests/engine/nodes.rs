//! Nodes, threads and runtimes.

use std::sync::{Arc, Barrier};
use std::thread;

use futures::StreamExt;
use klique::{ErrorKind, Goal, Group, Node, Writer, spawn, stream};
use tokio::runtime::{Builder, Handle};

use crate::support::{Census, as_goal, block_on, crash, settle};

#[tokio::test]
async fn a_goal_stays_on_its_parents_node_unless_placed() {
    let (home, away) = (Node::new(), Node::new());
    let target = away.clone();
    let parent = home.spawn(async move {
        let whereabouts = || async { Node::current() };
        (
            spawn(whereabouts()).await,
            Goal::new().node(&target).spawn(whereabouts()).await,
        )
    });
    let (child, placed) = parent.await.unwrap();
    assert_eq!((child.unwrap(), placed.unwrap()), (home.clone(), away));
    assert_ne!(Node::current(), home);
}

/// A tokio worker runs the task that was just woken first, so a node that slept between requests
/// would get them one by one.
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn tasks_that_keep_asking_are_served_together() {
    let (clients, asks) = (20, 10);
    let (requests, mut inbox) = klique::merger::<Writer<()>>();
    let (first_sent, mut firsts) = tokio::sync::mpsc::unbounded_channel();
    for _ in 0..clients {
        let (requests, first_sent) = (requests.input(), first_sent.clone());
        tokio::spawn(async move {
            let mut reply = requests.ask(|slot| slot);
            first_sent.send(()).unwrap();
            for _ in 1..asks {
                reply.await.unwrap();
                reply = requests.ask(|slot| slot);
            }
        });
    }
    drop(requests);
    for _ in 0..clients {
        firsts.recv().await.unwrap();
    }
    let server = spawn(async move {
        let (mut batch, mut batches) = (Vec::new(), Vec::new());
        while inbox.recv_many(&mut batch, clients).await.unwrap() > 0 {
            batches.push(batch.len());
            batch.drain(..).for_each(|slot| slot.bind(()));
        }
        batches
    });
    assert_eq!(server.await.unwrap(), vec![clients; asks]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn two_nodes_run_at_the_same_time() {
    let barrier = Arc::new(Barrier::new(2));
    let meet = |barrier: Arc<Barrier>| Node::new().spawn(async move { barrier.wait().is_leader() });
    let (first, second) = (meet(barrier.clone()), meet(barrier));
    assert_ne!(first.await.unwrap(), second.await.unwrap());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn inputs_from_nodes_and_threads_each_keep_their_order() {
    const EACH: u32 = 50_000;
    let (merger, mut output) = klique::merger();
    for producer in 0..4 {
        let input = merger.input();
        let produce = move || (0..EACH).for_each(|n| input.send((producer, n)).unwrap());
        if producer == 0 {
            thread::spawn(produce);
        } else {
            Node::new().spawn(async move { produce() });
        }
    }
    drop(merger);
    let mut expected = [0; 4];
    while let Some((producer, n)) = output.next().await {
        assert_eq!(n, expected[producer]);
        expected[producer] += 1;
    }
    assert_eq!(expected, [EACH; 4]);
}

#[tokio::test]
async fn a_plain_thread_can_spawn_and_ask() {
    let node = Node::current();
    let client = tokio::task::spawn_blocking(move || {
        let (requests, inbox) = stream::<(u32, Writer<u32>)>();
        node.spawn(inbox.for_each(|(n, out)| async move { out.bind(2 * n) }));
        (0..100)
            .map(|n| block_on(requests.ask(|out| (n, out))).unwrap())
            .sum::<u32>()
    });
    assert_eq!(client.await.unwrap(), 9900);
}

#[test]
fn each_runtime_has_its_own_default_node() {
    let new_runtime = || Builder::new_current_thread().build().unwrap();
    let (first, second) = (new_runtime(), new_runtime());
    let (node, other) = (
        first.block_on(async { Node::current() }),
        second.block_on(async { Node::current() }),
    );
    assert_ne!(node, other);
    drop(first);
    assert_eq!(
        block_on(node.spawn(async {})).unwrap_err().kind(),
        ErrorKind::Aborted
    );
    assert_eq!(second.block_on(other.spawn(async { 1 })).unwrap(), 1);
}

#[tokio::test]
async fn a_node_ends_with_its_last_goal_and_handle() {
    let tasks = || Handle::current().metrics().num_alive_tasks();
    let (writer, value) = klique::var();
    let goal = Node::new().spawn(value);
    tokio::task::yield_now().await;
    assert_eq!(tasks(), 1);
    writer.bind(());
    goal.await.unwrap().unwrap();
    tokio::task::yield_now().await;
    assert_eq!(tasks(), 0);
}

#[tokio::test]
async fn a_node_survives_values_that_panic_when_dropped() {
    struct Bomb;

    impl Drop for Bomb {
        fn drop(&mut self) {
            crash("in a destructor")
        }
    }

    let bomb = Bomb;
    let finished = spawn(std::future::poll_fn(move |_| {
        let _held = &bomb;
        std::task::Poll::Ready(1)
    }));
    assert_eq!(finished.await.unwrap(), 1);
    assert_eq!(spawn(async { 2 }).await.unwrap(), 2);
}

#[tokio::test]
async fn a_handle_aborts_its_goal_wherever_it_is_and_no_other() {
    as_goal(async {
        let (group, away, census) = (Group::new(), Node::new(), Census::default());
        let goals = [
            Goal::new(),
            Goal::new().node(&away),
            Goal::new().group(&group),
        ];
        for (goal, started) in goals.iter().flat_map(|goal| [(goal, false), (goal, true)]) {
            let [awaited, dropped] = [(); 2].map(|()| {
                let token = census.token();
                goal.clone()
                    .spawn(async { (token, std::future::pending::<()>().await).1 })
            });
            if started {
                away.spawn(async {}).await.unwrap();
            }
            assert!(!awaited.is_finished());
            dropped.abort();
            drop(dropped);
            awaited.abort();
            assert_eq!(awaited.await.unwrap_err().kind(), ErrorKind::Aborted);
            assert_eq!(census.alive(), 0);
        }
        group.join().await.unwrap();

        let finished = spawn(async { 1 });
        settle().await;
        let successor = spawn(async { 2 });
        finished.abort();
        assert_eq!((finished.await.unwrap(), successor.await.unwrap()), (1, 2));
    })
    .await;
}

#[test]
fn goals_and_variables_may_outlive_the_threads_that_made_them() {
    let census = Census::default();
    let make =
        |census: Census| Vec::from_iter((0..20_000).map(|_| klique::Var::bound(census.token())));
    let batches = [(); 3].map(|()| {
        let census = census.clone();
        thread::spawn(move || make(census)).join().unwrap()
    });
    let mut all: Vec<_> = batches.into_iter().flatten().collect();
    fastrand::Rng::with_seed(3).shuffle(&mut all);
    let half = all.split_off(30_000);
    let other = thread::spawn(|| drop(half));
    all.extend(make(census.clone()));
    other.join().unwrap();
    assert_eq!(census.alive(), 50_000);
    drop(all);
    assert_eq!(census.alive(), 0);
}
