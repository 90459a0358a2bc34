//! Races between two or three threads, explored by loom in the code that ships.
//!
//! ```text
//! RUSTFLAGS="--cfg klique_loom" cargo test --no-default-features --lib engine::loom_tests
//! ```
//!
//! loom fails a test in which a thread sleeps for ever, memory is reached by two threads at once,
//! or one of its `Arc`s is leaked. Under it, every message that a goal sends begins a burst.

use futures::StreamExt;
use loom::future::block_on;
use loom::sync::Arc;
use loom::thread;

use super::kernel::scheduler::Scheduler;
use super::{ErrorKind, Node, SendError, Writer, bounded, closed_scope, merger, stream, var};

/// Bugs that need more forced thread switches than this are rare, and cost far more to look for.
/// `LOOM_MAX_PREEMPTIONS` overrides it.
const PREEMPTIONS: usize = 2;

fn explore(scenario: fn()) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound.get_or_insert(PREEMPTIONS);
    model.max_branches = 10_000;
    model.check(scenario);
}

/// A node with one goal, on a thread that ends when the node does.
fn on_node(goal: impl Future<Output = ()> + Send + 'static) -> impl FnOnce() {
    let (scheduler, node) = Scheduler::new(None);
    let result = Node(node).spawn(goal);
    let thread = thread::spawn(|| block_on(scheduler.run()));
    || {
        thread.join().unwrap();
        block_on(result).unwrap();
    }
}

/// A node with one goal, on this thread.
fn run_here(goal: impl Future<Output = ()> + Send + 'static) {
    let (scheduler, node) = Scheduler::new(None);
    let result = Node(node).spawn(goal);
    block_on(scheduler.run());
    block_on(result).unwrap();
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
    explore(|| {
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
        let readers = [
            thread::spawn(move || block_on(first.next())),
            thread::spawn(move || block_on(second.next())),
        ];
        sender.send(1).unwrap();
        assert_eq!(readers.map(|reader| reader.join().unwrap()), [Some(1); 2]);
    });
}

#[test]
fn wake_ups_between_two_nodes() {
    explore(|| {
        let (requests, mut inbox) = stream::<(u8, Writer<u8>)>();
        let finish_server = on_node(async move {
            while let Some((n, out)) = inbox.next().await {
                out.bind(n + 1);
            }
        });
        run_here(async move {
            for n in 0..2 {
                assert_eq!(requests.ask(|out| (n, out)).await.unwrap(), n + 1);
            }
        });

        finish_server();
    });
}

#[test]
fn a_wake_up_on_its_way_to_another_node_is_no_deadlock() {
    explore(|| {
        let (scheduler, away) = Scheduler::new(None);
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
