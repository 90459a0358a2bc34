//! Where a set of nodes puts its goals.

use std::collections::HashSet;
use std::future::poll_fn;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::task::{Poll, Waker};

use futures::future::join_all;
use klique::{Node, Nodes, spawn, yield_now};

use crate::recorder::record;
use crate::support::Census;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_child_runs_beside_a_parent_that_never_yields() {
    let nodes = Nodes::per_core();
    let parent = nodes.clone().spawn(async move {
        let barrier = Arc::new(Barrier::new(2));
        let other = barrier.clone();
        nodes.spawn(async move { other.wait() });
        barrier.wait();
    });
    parent.await.unwrap();
}

#[tokio::test]
async fn goals_from_outside_are_dealt_in_turn() {
    let (nodes, mut places) = (Nodes::new(2), Vec::new());
    for _ in 0..3 {
        klique::quiet().await;
        places.push(nodes.spawn(async { Node::current() }).await.unwrap());
    }
    assert!(places[0] != places[1] && places[0] == places[2]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn busy_goals_move_to_an_idle_node_and_their_wakers_and_handles_follow_them() {
    /// Stays busy on `start` until it is moved, and then waits for the waker that it had there.
    async fn travel(start: Node, wakers: klique::Address<Waker>) {
        let first_waker = poll_fn(|cx| Poll::Ready(cx.waker().clone())).await;
        if Node::current() != start {
            return;
        }
        while Node::current() == start {
            std::thread::sleep(std::time::Duration::from_micros(100));
            yield_now().await;
        }
        let mut first_waker = Some(first_waker);
        poll_fn(|_| match first_waker.take() {
            Some(waker) => (wakers.try_send(waker).unwrap(), Poll::Pending).1,
            None => Poll::Ready(()),
        })
        .await;
        // It tells of its arrival by a second message.
        wakers.try_send(Waker::noop().clone()).unwrap();
        std::future::pending().await
    }

    let (nodes, (wakers, mut handed_out)) = (Nodes::per_core(), klique::address(1000));
    // The parent stays put, and replaces the goals that were taken before they began.
    let start = nodes.spawn(async { Node::current() }).await.unwrap();
    let parent = start.spawn(async move {
        let mut goals = Vec::<klique::JoinHandle<()>>::new();
        while wakers.is_empty() {
            goals.retain(|goal| !goal.is_finished());
            let missing = goals.len()..8;
            goals.extend(missing.map(|_| nodes.spawn(travel(Node::current(), wakers.clone()))));
            yield_now().await;
        }
        goals
    });
    let (goals, mut arrived) = (parent.await.unwrap(), false);
    while !arrived {
        let waker = handed_out.recv().await.unwrap().unwrap();
        arrived = waker.data().is_null();
        waker.wake();
    }
    goals.iter().for_each(klique::JoinHandle::abort);
    join_all(goals).await;
}

/// Gives the most goals of the tree that were alive at once.
fn tree(nodes: Nodes, census: Census, depth: u32) -> klique::JoinHandle<usize> {
    let token = census.token();
    nodes.clone().spawn(async move {
        let (_token, mut most) = (token, census.alive());
        if depth > 0 {
            for child in [(); 2].map(|()| tree(nodes.clone(), census.clone(), depth - 1)) {
                most = most.max(child.await.unwrap());
            }
        }
        most
    })
}

#[tokio::test]
async fn a_tree_of_goals_grows_depth_first() {
    let most = tree(Nodes::new(1), Census::default(), 14).await.unwrap();
    assert!(most < (1 << 15) / 4, "{most} goals at once");
}

#[tokio::test]
async fn newer_goals_do_not_starve_an_old_one() {
    fn chain(nodes: Nodes, done: Arc<AtomicBool>) {
        if !done.load(SeqCst) {
            nodes.clone().spawn(async { chain(nodes, done) });
        }
    }

    let (nodes, done) = (Nodes::new(1), Arc::new(AtomicBool::new(false)));
    let parent = nodes.clone().spawn(async move {
        let flag = done.clone();
        let old = nodes.spawn(async move { flag.store(true, SeqCst) });
        chain(nodes, done);
        old.await
    });
    parent.await.unwrap().unwrap();
}

/// With a visit to each sibling, 64 nodes would make thousands.
#[tokio::test]
async fn the_visits_of_thieves_grow_with_the_goals_and_not_with_the_square_of_the_nodes() {
    for count in [16, 64] {
        let ((log, _guard), nodes) = (record(), Nodes::new(count));
        klique::quiet().await;
        let parent = nodes.clone().spawn(async move {
            let whereabouts = (0..count).map(|_| {
                nodes.spawn(async {
                    tokio::task::yield_now().await;
                    format!("{:?}", Node::current())
                })
            });
            let goals = Vec::from_iter(whereabouts);
            // A long poll ends the turn, and the siblings get theirs.
            std::thread::sleep(std::time::Duration::from_millis(1));
            HashSet::<String>::from_iter(join_all(goals).await.into_iter().flatten())
        });
        let used = parent.await.unwrap().len();
        let visits = log
            .entries()
            .iter()
            .filter(|entry| entry.ends_with("steal"))
            .count();
        println!("{count} nodes and goals: {visits} visits, {used} nodes used");
        assert!(
            visits > 0 && visits <= 3 * count,
            "{visits} visits to {used} nodes"
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_runtime_inside_a_goal_has_nodes_of_its_own() {
    let inner = || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .build()
            .unwrap();
        runtime.block_on(async { spawn(async { Node::current() }).await.unwrap() })
    };
    let outer = spawn(async move { (tokio::task::block_in_place(inner), Node::current()) });
    let (inner, outer) = outer.await.unwrap();
    assert_ne!(inner, outer);
}

#[tokio::test]
async fn a_task_that_has_its_reply_does_not_wait_for_lower_goals() {
    let (log, (server, mut inbox)) = (
        crate::support::Log::default(),
        klique::stream::<klique::Writer<()>>(),
    );
    let chore = log.goal("chore");
    spawn(async move {
        let reply = inbox.recv().await.unwrap().unwrap();
        klique::lower_priority(1).spawn(chore);
        reply.bind(());
    });
    let answered = log.goal("answered");
    let client = tokio::spawn(async move { (server.ask(|reply| reply).await, answered.await) });
    client.await.unwrap().0.unwrap();
    klique::quiet().await;
    assert_eq!(log.entries(), ["answered", "chore"]);
}
