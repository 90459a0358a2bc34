//! Races between two threads, explored by loom in the code that ships.
//!
//! ```text
//! RUSTFLAGS="--cfg klique_loom" cargo test --no-default-features --lib engine::loom_tests
//! ```
//!
//! loom fails a test in which a thread sleeps for ever, memory is reached by two threads at once,
//! or one of its `Arc`s is leaked. Under it, a node gets the bias of any lock that it takes, and
//! both halves of the barrier are fences. No test has a third thread, since loom would let two that
//! spin take turns for ever.

use futures::{FutureExt, StreamExt};
use loom::future::block_on;
use loom::sync::Arc;
use loom::thread;

use super::kernel::{Scheduler, Venue};
use super::{
    Error, ErrorKind, Goal, Group, Node, Nodes, Restart, SendError, Writer, address, bounded,
    closed_scope, merger, spawn, stream, supervise_with, var, yield_now,
};

/// Bugs that need more forced thread switches than this are rare, and cost far more to look for.
/// The longest scenarios get one. `LOOM_MAX_PREEMPTIONS` overrides both.
const PREEMPTIONS: usize = 2;

fn explore(scenario: impl Fn() + Send + Sync + 'static) {
    explore_up_to(PREEMPTIONS, scenario);
}

fn explore_up_to(preemptions: usize, scenario: impl Fn() + Send + Sync + 'static) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound.get_or_insert(preemptions);
    model.max_branches = 10_000;
    model.check(scenario);
}

/// A node with one goal, on a thread that ends when the node does.
fn on_node(goal: impl Future<Output = ()> + Send + 'static) -> impl FnOnce() {
    let (scheduler, node) = Scheduler::new(Venue::Model);
    let result = Node(node).spawn(goal);
    let thread = thread::spawn(|| block_on(scheduler.run()));
    || {
        thread.join().unwrap();
        block_on(result).unwrap();
    }
}

/// A node with one goal, on this thread.
fn run_here(goal: impl Future<Output = ()> + Send + 'static) {
    let (scheduler, node) = Scheduler::new(Venue::Model);
    let result = Node(node).spawn(goal);
    block_on(scheduler.run());
    block_on(result).unwrap();
}

#[test]
fn bind_against_a_goal_that_waits() {
    explore(|| {
        let (writer, value) = var();
        thread::spawn(|| writer.bind(Arc::new(7)));
        run_here(async { assert_eq!(*value.await.unwrap(), 7) });
    });
}

#[test]
fn a_thread_sends_while_two_goals_pass_single_messages_by_bias() {
    explore_up_to(1, || {
        let (merger, output) = merger();
        let (near, far) = (merger.input(), merger.input());
        drop(merger);
        thread::spawn(move || far.send(10).unwrap());
        run_here(async move {
            let sum = spawn(output.fold(0, async |sum, n| sum + n));
            for n in 1..3 {
                near.send(n).unwrap();
                yield_now().await;
            }
            drop(near);
            assert_eq!(sum.await.unwrap(), 13);
        });
    });
}

#[test]
fn bind_against_wait() {
    explore(|| {
        let (writer, value) = var();
        thread::spawn(|| writer.bind(Arc::new(7)));
        assert_eq!(*block_on(value).unwrap(), 7);
    });
}

#[test]
fn bind_against_a_dropped_reader() {
    explore(|| {
        let (writer, value) = var();
        let token = Arc::new(());
        let reader = thread::spawn(|| drop(value));
        writer.bind(token.clone());
        reader.join().unwrap();
        assert_eq!(Arc::strong_count(&token), 1);
    });
}

#[test]
fn a_dropped_writer_against_wait() {
    explore(|| {
        let (writer, value) = var::<u8>();
        thread::spawn(|| drop(writer));
        assert_eq!(block_on(value).unwrap_err().kind(), ErrorKind::Abandoned);
    });
}

#[test]
fn bind_against_clone_and_two_waits() {
    explore(|| {
        let (writer, value) = var();
        let binder = thread::spawn(|| writer.bind(Arc::new(7)));
        let (first, second) = block_on(futures::future::join(value.clone(), value));
        assert_eq!((*first.unwrap(), *second.unwrap()), (7, 7));
        binder.join().unwrap();
    });
}

#[test]
fn a_burst_against_close() {
    explore(|| {
        let ((sender, receiver), (report, accepted)) = (stream(), var());
        let finish = on_node(async move {
            report.bind(Vec::from_iter((0..3).filter(|n| sender.send(*n).is_ok())));
        });
        receiver.close();
        let received: Vec<_> = block_on(receiver.collect());
        assert_eq!(received, block_on(accepted).unwrap());
        finish();
    });
}

#[test]
fn a_burst_of_requests_against_a_dropped_receiver() {
    explore_up_to(1, || {
        let (requests, inbox) = stream::<Writer<()>>();
        let finish = on_node(async move {
            for reply in [(); 3].map(|()| requests.ask(|out| out)) {
                reply.await.unwrap_err();
            }
        });
        drop(inbox);
        finish();
    });
}

#[test]
fn a_burst_against_another_sender() {
    explore(|| {
        let (merger, output) = merger();
        let (burst, other) = (merger.input(), merger.input());
        drop(merger);
        let finish = on_node(async move { (0..3).for_each(|n| burst.send(n).unwrap()) });
        (10..12).for_each(|n| other.send(n).unwrap());
        drop(other);
        let received: Vec<u8> = block_on(output.collect());
        let (small, large): (Vec<u8>, Vec<u8>) = received.iter().partition(|n| **n < 10);
        assert_eq!((small, large), (vec![0, 1, 2], vec![10, 11]));
        finish();
    });
}

#[test]
fn a_blocked_send_against_receive_and_drop() {
    explore(|| {
        let (sender, mut receiver) = bounded(1);
        let producer = thread::spawn(move || [1, 2, 3].map(|n| block_on(sender.send(n))));
        assert_eq!(block_on(receiver.next()), Some(1));
        drop(receiver);
        assert_eq!(producer.join().unwrap()[2], Err(SendError(3)));
    });
}

#[test]
fn send_against_two_readers() {
    explore(|| {
        let (sender, receiver) = stream();
        let mut first = receiver.share();
        let mut second = first.clone();
        let reader = thread::spawn(move || block_on(second.next()));
        sender.send(1).unwrap();
        assert_eq!(
            [block_on(first.next()), reader.join().unwrap()],
            [Some(1); 2]
        );
    });
}

#[test]
fn wake_ups_between_two_nodes() {
    explore_up_to(1, || {
        let (requests, mut inbox) = stream::<(u8, Writer<u8>)>();
        let finish_server = on_node(async move {
            while let Some((n, out)) = inbox.next().await {
                out.bind(n + 1);
            }
        });
        run_here(async move {
            assert_eq!(requests.ask(|out| (1, out)).await.unwrap(), 2);
        });

        finish_server();
    });
}

#[test]
fn a_wake_up_on_its_way_to_another_node_is_no_deadlock() {
    explore_up_to(1, || {
        let (scheduler, away) = Scheduler::new(Venue::Model);
        let away = Node(away);
        let thread = thread::spawn(|| block_on(scheduler.run()));
        run_here(async {
            let scope = closed_scope(async move {
                let (writer, value) = var();
                let echo = away.spawn(value);
                writer.bind(1);
                echo.await
            });
            assert_eq!(scope.await.unwrap().unwrap().unwrap(), 1);
        });
        thread.join().unwrap();
    });
}

#[test]
fn a_message_reaches_a_thread_while_its_sender_blocks_in_the_poll() {
    explore(|| {
        let (sender, receiver) = stream();
        run_here(async move {
            sender.send(0).unwrap();
            let reader = thread::spawn(|| block_on(receiver.take(3).collect::<Vec<_>>()));
            (1..3).for_each(|n| sender.send(n).unwrap());
            assert_eq!(reader.join().unwrap(), [0, 1, 2]);
        });
    });
}

#[test]
fn room_reaches_a_thread_while_the_receiver_blocks_in_the_poll() {
    explore(|| {
        let (sender, mut receiver) = bounded(3);
        run_here(async move {
            (0..3).for_each(|n| sender.try_send(n).unwrap());
            assert_eq!(receiver.next().await, Some(0));
            let producer = thread::spawn(move || {
                (3..5).for_each(|n| block_on(sender.send(n)).unwrap());
                assert!(sender.try_send(5).is_err());
            });
            assert_eq!(receiver.next().await, Some(1));
            producer.join().unwrap();
            assert_eq!(receiver.collect::<Vec<_>>().await, [2, 3, 4]);
        });
    });
}

#[test]
fn receiving_against_a_sender_that_starts_to_wait() {
    explore(|| {
        let (sender, mut receiver) = bounded(2);
        (0..2).for_each(|n| sender.try_send(n).unwrap());
        let producer =
            thread::spawn(move || (2..4).for_each(|n| block_on(sender.send(n)).unwrap()));
        assert_eq!(
            [(); 2].map(|()| block_on(receiver.next())),
            [Some(0), Some(1)]
        );
        producer.join().unwrap();
        assert_eq!(receiver.len(), 2);
    });
}

#[test]
fn two_nodes_take_the_bias_from_each_other() {
    explore(|| {
        let (first, inbox) = address(4);
        let second = first.clone();
        let finish = on_node(async move { (0..2).for_each(|n| first.try_send(n).unwrap()) });
        run_here(async move { (2..4).for_each(|n| second.try_send(n).unwrap()) });
        finish();
        let received: Vec<u8> = block_on(inbox.collect());
        let (small, large): (Vec<u8>, Vec<u8>) = received.iter().partition(|n| **n < 2);
        assert_eq!((small, large), (vec![0, 1], vec![2, 3]));
    });
}

#[test]
fn an_urgent_message_against_a_receive() {
    explore(|| {
        let (process, inbox) = address(2);
        process.try_send(0).unwrap();
        thread::spawn(move || {
            process.send_urgent(1).unwrap();
            process.try_send(2).unwrap();
        });
        let received: Vec<_> = block_on(inbox.collect());
        assert!(
            received == [0, 1, 2] || received == [1, 0, 2],
            "{received:?}"
        );
    });
}

#[test]
fn waiting_for_the_reader_to_leave_against_its_leaving() {
    explore(|| {
        let (mut writer, value) = var::<u8>();
        thread::spawn(|| drop(value));
        block_on(writer.closed());
        assert_eq!(writer.try_bind(1), Err(SendError(1)));
    });
}

#[test]
fn an_abort_against_the_goals_arrival_on_its_node() {
    for by_group in [false, true] {
        explore(move || {
            let ((scheduler, node), group) = (Scheduler::new(Venue::Model), Group::new());
            let node = Node(node);
            let goal = Goal::new().node(&node).group(&group);
            let goal = goal.spawn(std::future::pending::<()>());
            drop(node);
            let thread = thread::spawn(|| block_on(scheduler.run()));
            if by_group {
                group.abort()
            } else {
                goal.abort()
            }
            drop(goal);
            thread.join().unwrap();
            assert_eq!(block_on(group.join()).is_err(), by_group);
        });
    }
}

#[test]
fn subscribing_against_a_send_that_nobody_reads() {
    explore(|| {
        let (sender, receiver) = stream();
        let topic = receiver.share().topic();
        let producer = thread::spawn(move || {
            sender.send(0).unwrap();
            sender
        });
        let reader = topic.subscribe();
        producer.join().unwrap().send(1).unwrap();
        let received: Vec<_> = block_on(reader.collect());
        assert!(received == [0, 1] || received == [1], "{received:?}");
    });
}

#[test]
fn a_reader_against_a_cause_that_is_still_open() {
    explore(|| {
        let (writer, value) = var::<u8>();
        let finish = on_node(async move {
            let mut writer = Some(writer);
            let run = async move |(): &mut ()| {
                let _held = writer.take();
                Err(Error::new("no"))
            };
            let _ = supervise_with((), Restart::at_most(0), run).await;
        });
        assert_eq!(block_on(value).unwrap_err().kind(), ErrorKind::Failed);
        finish();
    });
}

/// Two nodes of a set, each on a thread, with one goal to start from. All must end by themselves.
fn on_two_nodes<F>(goal: impl FnOnce(Nodes) -> F)
where
    F: Future<Output = ()> + Send + 'static,
{
    let [(here, one), (there, other)] = [(); 2].map(|()| Scheduler::new(Venue::Model));
    let nodes = Nodes::of(vec![one, other]);
    let result = nodes.clone().spawn(goal(nodes));
    let thread = thread::spawn(|| block_on(there.run()));
    block_on(here.run());
    thread.join().unwrap();
    block_on(result).unwrap();
}

#[test]
fn an_offer_against_a_sibling_that_falls_asleep() {
    explore(|| {
        on_two_nodes(async |nodes| {
            // The parent blocks its node, so the child runs only if the sibling takes it.
            let (done, wait) = loom::sync::mpsc::channel();
            nodes.spawn(async move { done.send(()).unwrap() });
            drop(nodes);
            wait.recv().unwrap();
        });
    });
}

#[test]
fn a_steal_against_an_abort_and_a_dropped_handle() {
    explore(|| {
        on_two_nodes(async |nodes| {
            let token = Arc::new(());
            let child = nodes.spawn(async { (token, std::future::pending::<()>().await) });
            child.abort();
        });
    });
}

#[test]
fn a_goal_that_follows_its_waker_against_the_end_of_its_node() {
    explore_up_to(1, || {
        on_two_nodes(async |nodes| {
            let (requests, inbox) = stream::<Writer<()>>();
            nodes.spawn(inbox.for_each(async |reply| reply.bind(())));
            drop(nodes);
            for _ in 0..3 {
                requests.ask(|reply| reply).await.unwrap();
            }
        });
    });
}

#[test]
fn a_waker_that_outlives_its_poll_against_the_goals_end() {
    explore(|| {
        run_here(async {
            let waker = std::future::poll_fn(|cx| std::task::Poll::Ready(cx.waker().clone())).await;
            thread::spawn(move || waker.clone().wake());
        });
    });
}

#[test]
fn a_result_against_its_handle() {
    for awaits in [false, true] {
        explore(move || {
            let (scheduler, node) = Scheduler::new(Venue::Model);
            let result = Node(node).spawn(async { Arc::new(7) });
            let thread = thread::spawn(|| block_on(scheduler.run()));
            assert!(!awaits || *block_on(result).unwrap() == 7);
            thread.join().unwrap();
        });
    }
}

#[test]
fn a_send_against_a_worker_that_gives_up() {
    explore(|| {
        let (sender, mut patient) = stream();
        let mut hasty = patient.fork();
        let mut giving_up = hasty.recv().boxed();
        assert!((&mut giving_up).now_or_never().is_none());
        let worker = thread::spawn(move || block_on(patient.recv()).unwrap());
        sender.send(1).unwrap();
        drop(giving_up);
        assert!(worker.join().unwrap().is_some());
    });
}
