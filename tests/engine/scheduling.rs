//! Priorities, fairness and repeatable schedules.

use std::collections::HashSet;
use std::time::Duration;

use futures::{SinkExt, StreamExt};
use klique::{
    DEFAULT_PRIORITY, ErrorKind, Goal, Group, Node, current_priority, lower_priority, spawn,
    stream, var,
};

use crate::support::{Census, Log, as_goal, block_on, settle};

#[tokio::test]
async fn the_highest_runnable_goal_runs_next_and_equals_keep_their_order() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut goals: Vec<(u32, usize)> = (0..500).map(|order| (rng.u32(1..20), order)).collect();
    let log = Log::default();
    for goal in &goals {
        Goal::new()
            .priority(goal.0)
            .spawn(log.goal(format!("{goal:?}")));
    }
    settle().await;
    goals.sort_by_key(|&(priority, order)| (std::cmp::Reverse(priority), order));
    assert_eq!(
        log.entries(),
        Vec::from_iter(goals.iter().map(|goal| format!("{goal:?}")))
    );
}

#[tokio::test]
async fn priority_is_inherited_and_lowered_down_to_zero() {
    let read = || async { current_priority() };
    assert_eq!(spawn(read()).await.unwrap(), DEFAULT_PRIORITY);
    let parent = Goal::new().priority(10).spawn(async move {
        let children = [
            Goal::new(),
            lower_priority(3),
            lower_priority(11),
            Goal::new().priority(99),
        ];
        futures::future::try_join_all(children.map(|child| child.spawn(read()))).await
    });
    assert_eq!(parent.await.unwrap().unwrap(), [10, 7, 0, 99]);
}

#[tokio::test]
async fn waking_a_higher_goal_gives_way_at_the_next_await() {
    let log = Log::default();
    let (mut sender, receiver) = stream();
    let (high, low) = (log.clone(), log.clone());
    spawn(receiver.for_each(move |n| high.goal(format!("got {n}"))));
    lower_priority(1).spawn(async move {
        for n in 0..2 {
            sender.feed(n).await.unwrap();
            low.push(format!("sent {n}"));
        }
    });
    settle().await;
    assert_eq!(log.entries(), ["sent 0", "got 0", "sent 1", "got 1"]);
}

#[tokio::test]
async fn yielding_lets_equals_run_but_not_inferiors() {
    let log = Log::default();
    let inner = log.clone();
    spawn(async move {
        lower_priority(1).spawn(inner.goal("lower"));
        spawn(inner.goal("equal"));
        klique::yield_now().await;
        inner.push("self");
    });
    settle().await;
    assert_eq!(log.entries(), ["equal", "self", "lower"]);
}

#[tokio::test]
async fn a_node_that_is_never_idle_lets_timers_and_tasks_run() {
    let busy = Group::new();
    let (sender, receiver) = stream();
    busy.spawn(futures::stream::repeat(0).map(Ok).forward(sender));
    busy.spawn(receiver.count());
    spawn(tokio::time::sleep(Duration::from_millis(2)))
        .await
        .unwrap();
    assert_eq!(tokio::spawn(async { 1 }).await.unwrap(), 1);
    busy.abort();
    assert_eq!(busy.join().await.unwrap_err().kind(), ErrorKind::Aborted);
}

#[tokio::test]
async fn goals_may_use_more_of_tokio_than_one_task_has_budget_for() {
    let (sender, mut receiver) = tokio::sync::mpsc::channel(16);
    for n in 0..1000 {
        let sender = sender.clone();
        spawn(async move { sender.send(n).await });
    }
    drop(sender);
    let all = spawn(futures::stream::poll_fn(move |cx| receiver.poll_recv(cx)).count());
    assert_eq!(all.await.unwrap(), 1000);
}

#[tokio::test]
async fn an_executor_inside_a_goal_outlasts_the_quantum() {
    let count = as_goal(async {
        let (sender, receiver) = stream();
        (0..10_000).for_each(|n| sender.send(n).unwrap());
        drop(sender);
        block_on(receiver.count())
    });
    assert_eq!(count.await, 10_000);
}

/// The order in which four producers reach a merger, followed by a goal of lower priority.
async fn interleaving(node: Node) -> Vec<u32> {
    let race = node.spawn(async {
        let (merger, output) = klique::merger();
        let last = merger.input();
        lower_priority(1).spawn(async move { last.send(9) });
        for producer in 0..4 {
            merger.add(futures::stream::iter([producer; 5]));
        }
        drop(merger);
        output.collect().await
    });
    race.await.unwrap()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_seed_varies_the_legal_orders_and_replays_one() {
    let mut orders = HashSet::new();
    for seed in 0..20 {
        let order = interleaving(Node::seeded(seed)).await;
        assert_eq!(order, interleaving(Node::seeded(seed)).await);
        assert_eq!((order.len(), order.last()), (21, Some(&9)));
        orders.insert(order);
    }
    assert!(orders.len() > 15, "{} orders", orders.len());
    assert_eq!(
        interleaving(Node::new()).await,
        interleaving(Node::new()).await
    );
}

/// A million goals, each waiting for the one before. Returns the two ends.
async fn chain(census: Census) -> (klique::Writer<u32>, klique::Var<u32>) {
    let (first, mut input) = var();
    for _ in 0..1_000_000 {
        let ((output, next), token) = (var(), census.token());
        spawn(async move {
            let _token = token;
            match input.await {
                Ok(n) => output.bind(n + 1),
                Err(error) => output.fail(error),
            }
        });
        input = next;
    }
    settle().await;
    (first, input)
}

#[tokio::test]
async fn a_failure_runs_down_a_chain_of_a_million_goals() {
    let census = Census::default();
    let (first, last) = as_goal(chain(census.clone())).await;
    drop(first);
    assert_eq!(last.await.unwrap_err().kind(), ErrorKind::Abandoned);
    assert_eq!(census.alive(), 0);
}

#[test]
fn shutting_the_runtime_down_drops_a_chain_of_a_million_goals() {
    let census = Census::default();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    let (_first, last) = runtime.block_on(as_goal(chain(census.clone())));
    assert_eq!(census.alive(), 1_000_000);
    drop(runtime);
    assert_eq!(census.alive(), 0);
    assert_eq!(block_on(last).unwrap_err().kind(), ErrorKind::Aborted);
}

#[tokio::test]
async fn a_goal_that_reads_through_a_combinator_still_yields() {
    let read_before_rival_ran = as_goal(async {
        let inputs = [stream(), stream()].map(|(sender, receiver)| {
            (0..50_000).for_each(|n| sender.send(n).unwrap());
            receiver
        });
        let rival = spawn(async {});
        futures::stream::select_all(inputs)
            .take_until(rival)
            .count()
            .await
    });
    assert!(read_before_rival_ran.await < 5000);
}
