//! Goals on threads of their own, and workers that share a queue.

use std::rc::Rc;
use std::thread;
use std::time::Duration;

use futures::future::join_all;
use futures::{FutureExt, SinkExt, StreamExt};
use klique::{
    ErrorKind, Goal, Group, Node, Nodes, Receiver, Restart, Writer, address, quiet, spawn,
    supervise_with, var,
};

use crate::support::{Census, count_polls, crash};

#[tokio::test]
async fn a_goal_on_a_thread_blocks_no_other_and_is_supervised_and_drained() {
    let (service, (store, inbox)) = (Group::new(), address::<(u32, Writer<u32>)>(8));
    let ((factors, factor_inbox), inbox) = (address::<Writer<u32>>(1), service.entrance(inbox));
    spawn(factor_inbox.for_each(async |reply| reply.bind(2)));
    let run = async move |inbox: &mut Receiver<(u32, Writer<u32>)>| {
        let factor = Rc::new(factors.blocking_ask(|reply| reply)?);
        while let Some((n, reply)) = inbox.recv().await? {
            tokio::time::sleep(Duration::from_millis(1)).await;
            reply.bind(if n == 0 { crash("zero") } else { n * *factor });
        }
        Ok(())
    };
    let goal = Goal::new().name("store").group(&service);
    goal.spawn_thread(|| supervise_with(inbox, Restart::at_most(1), run));
    let replies = [0, 21].map(|n| store.ask_urgent(|reply| (n, reply)));
    service.drain().await.unwrap();
    let [crashed, answered] = replies.map(|reply| reply.now_or_never().unwrap());
    assert!(crashed.unwrap_err().to_string().contains("in goal `store`"));
    assert_eq!(answered.unwrap(), 42);
}

#[tokio::test]
async fn a_goal_on_a_thread_spawns_elsewhere_and_hears_an_abort_while_it_is_busy() {
    let (started, has_started) = var();
    let goal = Goal::new().spawn_thread(async || {
        started.bind((
            thread::current().id(),
            spawn(async { Node::current() }).await,
        ));
        loop {
            klique::Var::bound(()).await.unwrap();
        }
    });
    let (own_thread, childs_node) = has_started.await.unwrap();
    assert_ne!(own_thread, thread::current().id());
    assert_eq!(childs_node.unwrap(), Node::current());
    goal.abort();
    assert_eq!(goal.await.unwrap_err().kind(), ErrorKind::Aborted);
}

#[test]
fn a_goal_on_a_thread_ends_with_its_runtime() {
    let (runtime, census) = (
        tokio::runtime::Builder::new_current_thread()
            .build()
            .unwrap(),
        Census::default(),
    );
    let (_entered, token) = (runtime.enter(), census.token());
    let goal = Goal::new().spawn_thread(async || (token, std::future::pending::<()>().await).1);
    drop(_entered);
    drop(runtime);
    assert_eq!(
        (goal.blocking_wait().unwrap_err().kind(), census.alive()),
        (ErrorKind::Aborted, 0)
    );
}

#[tokio::test]
async fn a_blocking_call_in_async_code_panics() {
    let in_goal = spawn(async { klique::Var::bound(1).blocking_wait() })
        .await
        .unwrap_err();
    assert!(
        in_goal
            .to_string()
            .contains("`Var::blocking_wait` would block"),
        "{in_goal}"
    );
    let in_task = tokio::spawn(async { klique::Var::bound(1).blocking_wait() });
    assert!(in_task.await.unwrap_err().is_panic());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn supervised_workers_serve_each_job_once_and_drain() {
    let (service, nodes, (jobs, queue)) = (
        Group::new(),
        Nodes::per_core(),
        address::<(u32, Writer<u32>)>(4),
    );
    let mut queue = service.entrance(queue);
    for _ in 0..5 {
        let worker = supervise_with(queue.fork(), Restart::at_most(usize::MAX), async |queue| {
            while let Some((n, reply)) = queue.recv().await? {
                reply.bind(if n % 100 == 0 { crash("round") } else { n });
            }
            Ok(())
        });
        Goal::new().nodes(&nodes).group(&service).spawn(worker);
    }
    drop(queue);
    let mut replies = Vec::new();
    for n in 1..2000 {
        replies.push(jobs.request(|reply| (n, reply)).await.unwrap());
    }
    service.drain().await.unwrap();
    let served = Vec::from_iter(join_all(replies).await.into_iter().flatten());
    assert_eq!(served, Vec::from_iter((1..2000).filter(|n| n % 100 != 0)));
}

#[tokio::test]
async fn one_idle_worker_is_woken_for_a_job_and_the_next_if_that_one_gives_up() {
    let (jobs, mut queue) = address(8);
    let mut first = queue.fork();
    let mut giving_up = first.recv().boxed();
    assert!(futures::poll!(&mut giving_up).is_pending());
    let workers = Vec::from_iter((0..3).map(|_| {
        let mut queue = queue.fork();
        spawn(count_polls(async move { queue.recv().await.unwrap() }))
    }));
    quiet().await;
    jobs.send(0).await.unwrap();
    drop(giving_up);
    for job in 1..3 {
        quiet().await;
        jobs.send(job).await.unwrap();
    }
    let served = Vec::from_iter(join_all(workers).await.into_iter().flatten());
    assert_eq!(served, [(Some(0), 2), (Some(1), 2), (Some(2), 2)]);
}

#[tokio::test]
async fn an_address_is_a_sink() {
    let (mut one, inbox) = address(1);
    let (other, received) = (one.clone(), spawn(inbox.collect::<Vec<_>>()));
    one.send_all(&mut futures::stream::iter([1, 2].map(Ok)))
        .await
        .unwrap();
    one.close().await.unwrap();
    futures::stream::iter([3, 4].map(Ok))
        .forward(other)
        .await
        .unwrap();
    assert_eq!(received.await.unwrap(), [1, 2, 3, 4]);
}

#[tokio::test]
async fn a_goal_on_a_thread_serves_no_further_message_after_an_abort() {
    let ((jobs, mut inbox), (served, mut done)) = (address(100), address(100));
    (0..100).for_each(|n| jobs.try_send(n).unwrap());
    let (go_on, may_go_on) = std::sync::mpsc::channel();
    let goal = Goal::new().spawn_thread(async move || {
        while let Some(n) = inbox.next().await {
            served.try_send(n).unwrap();
            let _ = may_go_on.recv();
        }
    });
    assert_eq!(done.next().await, Some(0));
    goal.abort();
    go_on.send(()).unwrap();
    drop(go_on);
    assert_eq!(done.count().await, 0);
}

#[tokio::test]
async fn a_queue_does_not_end_for_a_worker_while_another_has_peeked_at_a_job() {
    for takes_it in [false, true] {
        let (jobs, mut peeker) = address(1);
        let other = peeker.fork();
        jobs.send(7).await.unwrap();
        drop(jobs);
        assert_eq!(peeker.peek().await, Some(&7));
        let served = spawn(other.count());
        quiet().await;
        let _kept = takes_it.then(|| (peeker.try_recv().unwrap(), peeker));
        assert_eq!(served.await.unwrap(), usize::from(!takes_it));
    }
}

#[tokio::test]
async fn a_goal_can_wait_for_its_own_node_to_be_quiet() {
    let waiter = spawn(async {
        let child = klique::lower_priority(1).spawn(async {});
        quiet().await;
        child.is_finished()
    });
    assert!(waiter.await.unwrap());
}

#[tokio::test]
async fn a_job_that_one_workers_guard_rejects_is_left_for_another() {
    let (jobs, mut picky) = address(1);
    let mut other = picky.fork();
    jobs.send(7).await.unwrap();
    let choice = klique::Choice::new().when(&mut picky, |job| *job != 7, drop);
    assert_eq!(choice.await.unwrap_err().kind(), ErrorKind::NoMatch);
    assert_eq!(other.try_recv().unwrap(), 7);
}

#[tokio::test]
async fn a_subscriber_to_a_fork_misses_nothing_for_what_another_fork_takes() {
    let (jobs, mut other) = address(8);
    let idle = other.fork().share();
    jobs.send("before").await.unwrap();
    let mut late = idle.topic().subscribe();
    assert_eq!(other.try_recv().unwrap(), "before");
    jobs.send("after").await.unwrap();
    assert_eq!(late.next().now_or_never(), Some(Some("after")));
}
