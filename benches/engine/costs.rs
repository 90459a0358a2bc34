//! Figures other than the time for a message: memory, idling, bounded streams and two nodes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use futures::{SinkExt, StreamExt};
use klique::Node;

use crate::meter::{cpu_time, peak_memory};
use crate::workload::{INTEGERS, PROCESSES};
use crate::{on_klique, on_tokio, one_thread};

/// The name of each figure, and what it means.
pub const FIGURES: [(&str, &str); 9] = [
    (
        "idle-klique",
        "bytes for an idle process and its variable, of 10 million",
    ),
    (
        "idle-tokio",
        "bytes for an idle tokio task and its oneshot, of 1 million",
    ),
    (
        "endless",
        "kB of growth in peak memory from message 1 million to 100 million",
    ),
    (
        "asleep",
        "microseconds of CPU in a second with 1,000 suspended goals",
    ),
    (
        "bounded-klique",
        "CPU ns a message through a stream bounded at 256",
    ),
    (
        "bounded-tokio",
        "CPU ns a message through tokio's mpsc bounded at 256",
    ),
    (
        "across-klique",
        "wall ns a message between two nodes on two threads",
    ),
    (
        "across-tokio",
        "wall ns a message between two tokio tasks on two threads",
    ),
    (
        "two-nodes",
        "times as fast as one node, on independent work",
    ),
];

const BOUND: usize = 256;
const SUM: u64 = INTEGERS * (INTEGERS - 1) / 2;

pub fn measure(figure: &str) -> f64 {
    match figure {
        "idle-klique" => in_goal(idle_klique()),
        "idle-tokio" => in_task(idle_tokio()),
        "endless" => in_goal(endless()),
        "asleep" => on_two_threads(async { klique::spawn(asleep()).await.unwrap() }),
        "bounded-klique" => in_goal(bounded_klique()),
        "bounded-tokio" => in_task(bounded_tokio()),
        "across-klique" => on_two_threads(across_klique()),
        "across-tokio" => on_two_threads(across_tokio()),
        "two-nodes" => on_two_threads(two_nodes()),
        other => panic!("there is no figure `{other}`"),
    }
}

fn in_goal(figure: impl Future<Output = f64> + Send + 'static) -> f64 {
    one_thread().block_on(async { klique::spawn(figure).await.unwrap() })
}

fn in_task(figure: impl Future<Output = f64> + Send + 'static) -> f64 {
    one_thread().block_on(async { tokio::spawn(figure).await.unwrap() })
}

fn on_two_threads(figure: impl Future<Output = f64>) -> f64 {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .enable_all()
        .build();
    runtime.unwrap().block_on(figure)
}

fn per_integer(time: Duration) -> f64 {
    time.as_nanos() as f64 / INTEGERS as f64
}

async fn idle_klique() -> f64 {
    let (count, before) = (10 * PROCESSES, peak_memory());
    let (first, last) = on_klique::idle_chain(count).await;
    let used = peak_memory() - before;
    first.bind(0);
    assert_eq!(last.await.unwrap(), count);
    used / count as f64
}

async fn idle_tokio() -> f64 {
    let before = peak_memory();
    let (first, last) = on_tokio::idle_chain(PROCESSES).await;
    let used = peak_memory() - before;
    first.send(0).unwrap();
    assert_eq!(last.await.unwrap(), PROCESSES);
    used / PROCESSES as f64
}

async fn endless() -> f64 {
    let (output, mut input) = klique::stream();
    klique::spawn(futures::stream::iter(0_u64..).map(Ok).forward(output));
    assert_eq!(input.by_ref().skip(1_000_000).next().await, Some(1_000_000));
    let before = peak_memory();
    assert_eq!(input.skip(98_999_999).next().await, Some(100_000_000));
    (peak_memory() - before) / 1000.0
}

async fn asleep() -> f64 {
    let (first, last) = on_klique::idle_chain(1000).await;
    let before = cpu_time();
    tokio::time::sleep(Duration::from_secs(1)).await;
    let used = cpu_time() - before;
    first.bind(0);
    assert_eq!(last.await.unwrap(), 1000);
    used.as_micros() as f64
}

async fn bounded_klique() -> f64 {
    let started = cpu_time();
    let (output, input) = klique::bounded(BOUND);
    klique::spawn(async move {
        for n in 0..INTEGERS {
            output.send(n).await.unwrap();
        }
    });
    assert_eq!(sum_klique(input).await, SUM);
    per_integer(cpu_time() - started)
}

async fn bounded_tokio() -> f64 {
    let started = cpu_time();
    let (output, mut input) = tokio::sync::mpsc::channel(BOUND);
    tokio::spawn(async move {
        for n in 0..INTEGERS {
            output.send(n).await.unwrap();
        }
    });
    let mut sum = 0;
    while let Some(n) = input.recv().await {
        sum += n;
    }
    assert_eq!(sum, SUM);
    per_integer(cpu_time() - started)
}

async fn sum_klique(mut input: klique::Receiver<u64>) -> u64 {
    let mut sum = 0;
    while let Some(n) = input.next().await {
        sum += n;
    }
    sum
}

async fn across_klique() -> f64 {
    let started = Instant::now();
    let (mut output, input) = klique::stream();
    let sum = Node::new().spawn(sum_klique(input));
    Node::new().spawn(async move {
        for n in 0..INTEGERS {
            output.feed(n).await.unwrap();
        }
    });
    assert_eq!(sum.await.unwrap(), SUM);
    per_integer(started.elapsed())
}

async fn across_tokio() -> f64 {
    let started = Instant::now();
    let (output, mut input) = tokio::sync::mpsc::unbounded_channel();
    let sum = tokio::spawn(async move {
        let mut sum = 0;
        while let Some(n) = input.recv().await {
            sum += n;
        }
        sum
    });
    tokio::spawn(async move {
        for n in 0..INTEGERS {
            output.send(n).unwrap();
            tokio::task::coop::consume_budget().await;
        }
    });
    assert_eq!(sum.await.unwrap(), SUM);
    per_integer(started.elapsed())
}

async fn two_nodes() -> f64 {
    let (left, right) = (Node::new(), Node::new());
    let (on_one, one_answer) = churn_twice(&left, &left).await;
    let (on_two, two_answer) = churn_twice(&left, &right).await;
    assert_eq!(one_answer, two_answer);
    on_one.div_duration_f64(on_two)
}

async fn churn_twice(first: &Node, second: &Node) -> (Duration, u64) {
    let started = Instant::now();
    let (first, second) = (first.spawn(churn(1)), second.spawn(churn(2)));
    let answer = first.await.unwrap() ^ second.await.unwrap();
    (started.elapsed(), answer)
}

/// A client and a server that scramble a number, a chain of multiplications for each request.
async fn churn(mut state: u64) -> u64 {
    let (requests, inbox) = klique::stream::<(u64, klique::Writer<u64>)>();
    let scramble = |n: u64, _| black_box(n.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29));
    klique::spawn(
        inbox.for_each(move |(n, out)| async move { out.bind((0..100).fold(n, scramble)) }),
    );
    for _ in 0..PROCESSES {
        state = requests.ask(|out| (state, out)).await.unwrap();
    }
    state
}
