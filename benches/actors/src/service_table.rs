//! The engine as a service uses it, beside tokio, kanal, tachyonix and crossfire:
//! `cargo bench --manifest-path benches/actors/Cargo.toml --bench services [-- WORKLOAD...]`

mod channels;
mod services;

use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::runtime::Builder;

use self::channels::MESSAGES;
use self::services::{ECHOES, On, REQUESTS};

const SAMPLES: usize = 5;

struct Row {
    threads: usize,
    operations: u64,
    answer: u64,
    /// klique is the first.
    runs: Vec<(&'static str, BoxFuture<'static, u64>)>,
}

type Workload = (&'static str, fn() -> Row);

const WORKLOADS: [Workload; 9] = [
    ("ask-from-task", || asks(1, On::Task, 1)),
    ("ask-from-tasks", || asks(2, On::Task, 100)),
    ("ask-from-goals", || asks(2, On::Goal, 100)),
    ("ask-in-group", || asks(1, On::GoalInGroup, 1)),
    ("bounded", || bounded(1, On::Goal, 1)),
    ("bounded-fan-in", || bounded(2, On::Goal, 16)),
    ("bounded-from-tasks", || bounded(2, On::Task, 16)),
    ("echo", echo),
    ("uneven", uneven),
];

fn asks(threads: usize, on: On, clients: u64) -> Row {
    Row {
        threads,
        operations: REQUESTS,
        answer: (0..REQUESTS).sum(),
        runs: vec![
            ("klique", services::ask_klique(on, clients).boxed()),
            ("tokio", services::ask_tokio(clients).boxed()),
        ],
    }
}

fn bounded(threads: usize, on: On, producers: u64) -> Row {
    Row {
        threads,
        operations: MESSAGES,
        answer: (0..MESSAGES).sum(),
        runs: vec![
            ("klique", channels::klique(on, producers).boxed()),
            ("tokio", channels::tokio(producers).boxed()),
            ("kanal", channels::kanal(producers).boxed()),
            ("tachyonix", channels::tachyonix(producers).boxed()),
            ("crossfire", channels::crossfire(producers).boxed()),
        ],
    }
}

fn echo() -> Row {
    Row {
        threads: 2,
        operations: ECHOES,
        answer: ECHOES,
        runs: vec![
            ("klique", services::echo(On::Goal).boxed()),
            ("tokio", services::echo(On::Task).boxed()),
        ],
    }
}

fn uneven() -> Row {
    Row {
        threads: 2,
        operations: services::uneven_messages(),
        answer: services::uneven_answer(),
        runs: vec![
            ("klique", services::uneven_klique().boxed()),
            ("tokio", services::uneven_tokio().boxed()),
        ],
    }
}

/// Runs each contender once, in a fresh runtime, and gives the wall nanoseconds an operation.
fn sample(row: Row) -> Vec<(&'static str, f64)> {
    let time = |(name, run)| {
        let mut builder = match row.threads {
            1 => Builder::new_current_thread(),
            _ => Builder::new_multi_thread(),
        };
        let runtime = builder
            .worker_threads(row.threads)
            .enable_all()
            .build()
            .unwrap();
        let began = Instant::now();
        let answer: u64 = runtime.block_on(runtime.spawn(run)).unwrap();
        assert_eq!(answer, row.answer, "{name} got it wrong");
        (
            name,
            began.elapsed().as_nanos() as f64 / row.operations as f64,
        )
    };
    row.runs.into_iter().map(time).collect()
}

fn main() {
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|it| it != "--bench")
        .collect();
    println!("wall ns an operation, best of {SAMPLES}, and klique's lead over the best rival");
    for (name, row) in WORKLOADS {
        if !chosen.is_empty() && !chosen.iter().any(|it| it == name) {
            continue;
        }
        let mut best = sample(row());
        for times in (1..SAMPLES).map(|_| sample(row())) {
            (best.iter_mut().zip(times)).for_each(|(best, time)| best.1 = best.1.min(time.1));
        }
        let rival = best[1..]
            .iter()
            .map(|it| it.1)
            .fold(f64::INFINITY, f64::min);
        let times = best.iter().map(|(who, time)| format!("  {who} {time:.1}"));
        println!(
            "{name:<19}{:>5.2}x{}",
            rival / best[0].1,
            String::from_iter(times)
        );
    }
}
