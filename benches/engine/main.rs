//! The engine beside plain tokio, on one thread.
//!
//! ```text
//! cargo bench --bench engine                 the seven workloads, as a table
//! cargo bench --bench engine -- --json       the same, a JSON line each
//! cargo bench --bench engine -- sieve ring   only these
//! cargo bench --bench engine -- backlog      `pipelined`, with all clicks sent first
//! cargo bench --bench engine -- --costs      memory, idling, bounded streams and two nodes
//! ```
//!
//! Each sample is a fresh process, so that no run inherits another's heap, and checks its answer.

mod costs;
mod meter;
mod on_klique;
mod on_tokio;
mod workload;

use std::env;
use std::process::{Command, ExitCode, Stdio};

use tokio::runtime::Runtime;

const SAMPLES: usize = 5;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--sample", "cost", figure] => println!("{}", costs::measure(figure)),
        ["--sample", side, workload] => println!("{}", time(side, workload)),
        ["--costs"] => report_costs(),
        ref words => {
            let (flags, chosen): (Vec<&str>, Vec<&str>) =
                words.iter().partition(|word| **word == "--json");
            if let Some(unknown) = chosen
                .iter()
                .find(|name| !workload::NAMES.contains(name) && **name != workload::BACKLOG)
            {
                eprintln!(
                    "`{unknown}` is not --json, --costs or one of {:?}",
                    workload::NAMES
                );
                return ExitCode::FAILURE;
            }
            let json = !flags.is_empty();
            let extra = (!json).then_some(workload::BACKLOG);
            let usual: Vec<_> = workload::NAMES.into_iter().chain(extra).collect();
            compare(if chosen.is_empty() { &usual } else { &chosen }, json);
        }
    }
    ExitCode::SUCCESS
}

fn compare(workloads: &[&str], json: bool) {
    if !json {
        println!("CPU ns a message, best of {SAMPLES}");
        println!(
            "{:<10} {:>8} {:>8} {:>7}",
            "workload", "klique", "tokio", "lead"
        );
    }
    for workload in workloads {
        // The sides take turns, so that both meet the same noise.
        let pair = |_| (sample("klique", workload), sample("tokio", workload));
        let (ours, theirs) = (0..SAMPLES).map(pair).unzip();
        let (ours, theirs) = (fastest(ours), fastest(theirs));
        if json {
            println!(r#"{{"workload":"{workload}","klique_ns":{ours:.2},"tokio_ns":{theirs:.2}}}"#);
        } else {
            println!(
                "{workload:<10} {ours:>8.2} {theirs:>8.2} {:>6.1}x",
                theirs / ours
            );
        }
    }
}

fn report_costs() {
    for (figure, meaning) in costs::FIGURES {
        let samples = (0..SAMPLES).map(|_| sample("cost", figure)).collect();
        println!("{:>8.2}  {meaning}", median(samples));
    }
}

fn sample(side: &str, subject: &str) -> f64 {
    let mut child = Command::new(env::current_exe().expect("the benchmark has a path"));
    let output = child
        .args(["--sample", side, subject])
        .stderr(Stdio::inherit())
        .output();
    let output = output.expect("the benchmark can start itself");
    assert!(output.status.success(), "{side} {subject} failed");
    String::from_utf8_lossy(&output.stdout)
        .trim()
        .parse()
        .expect("a sample is a number")
}

/// The work is the same each time, so whatever a sample takes beyond the fastest is noise.
fn fastest(samples: Vec<f64>) -> f64 {
    samples.into_iter().fold(f64::INFINITY, f64::min)
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Runs a workload once, and returns the CPU nanoseconds for each message.
fn time(side: &str, workload: &str) -> f64 {
    let (runtime, expected) = (one_thread(), workload::expected(workload));
    let started = meter::cpu_time();
    let answer = match side {
        "klique" => runtime.block_on(on_klique::run(workload)),
        _ => runtime.block_on(on_tokio::run(workload)),
    };
    let spent = meter::cpu_time() - started;
    assert_eq!(answer, expected.answer, "{side} got {workload} wrong");
    spent.as_nanos() as f64 / expected.messages as f64
}

/// Without the I/O and time drivers, which tokio would stop for every 61 polls.
fn one_thread() -> Runtime {
    let runtime = tokio::runtime::Builder::new_current_thread().build();
    runtime.expect("a runtime can be built")
}
