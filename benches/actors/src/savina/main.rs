//! The engine beside tokio, on workloads after the Savina actor suite (Imam and Sarkar, 2014):
//! `cargo bench --manifest-path benches/actors/Cargo.toml --bench savina [-- [--instructions] WORKLOAD...]`
//!
//! `workloads.rs` is compiled once for each library. Each sample is a fresh process with two worker
//! threads, and checks its answer. A row gives the best milliseconds of five samples, or with
//! `--instructions` the millions that callgrind counts in one, and then the leads over the better rival.

#![allow(clippy::duplicate_mod)]

mod on_kanal;
mod on_klique;
mod on_tokio;
mod tasks;

use std::env;
use std::process::Command;
use std::time::Instant;

use futures::future::BoxFuture;

const SAMPLES: usize = 5;
const CONTENDERS: [&str; 4] = ["nodes", "one-node", "tokio", "kanal"];

type Workload = (&'static str, fn() -> BoxFuture<'static, ()>);

fn run(workload: &str, contender: &str) {
    let find = |all: &[Workload]| {
        all.iter()
            .find(|it| it.0 == workload)
            .expect("no such workload")
            .1
    };
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = builder.worker_threads(2).enable_all().build().unwrap();
    let started = Instant::now();
    runtime.block_on(async {
        match contender {
            "tokio" => tasks::spawn(find(on_tokio::workloads::ALL)()).await,
            "kanal" => tasks::spawn(find(on_kanal::workloads::ALL)()).await,
            _ => {
                if contender == "nodes" {
                    on_klique::NODES.set(klique::Nodes::per_core()).unwrap();
                }
                on_klique::spawn(find(on_klique::workloads::ALL)()).await;
            }
        }
    });
    println!("{}", started.elapsed().as_secs_f64() * 1e3);
    std::process::exit(0);
}

fn milliseconds(workload: &str, contender: &str) -> f64 {
    let mut child = Command::new(env::current_exe().unwrap());
    let output = child.args(["--one", workload, contender]).output().unwrap();
    assert!(output.status.success(), "{workload} failed on {contender}");
    String::from_utf8(output.stdout)
        .unwrap()
        .trim()
        .parse()
        .unwrap()
}

/// callgrind runs one thread at a time, and slowly, so `Nodes` would take every goal to be coarse.
fn instructions(workload: &str, contender: &str) -> f64 {
    if contender == "nodes" {
        return f64::NAN;
    }
    let mut child = Command::new("valgrind");
    child.args(["--tool=callgrind", "--callgrind-out-file=/dev/null"]);
    child
        .arg(env::current_exe().unwrap())
        .args(["--one", workload, contender]);
    let output = child.output().expect("valgrind is installed");
    assert!(output.status.success(), "{workload} failed on {contender}");
    let report = String::from_utf8(output.stderr).unwrap();
    let count = report
        .lines()
        .find_map(|line| line.split_once("Collected : "));
    count
        .expect("callgrind gives a count")
        .1
        .parse::<f64>()
        .unwrap()
        / 1e6
}

fn main() {
    let arguments = Vec::from_iter(env::args().skip(1).filter(|it| it != "--bench"));
    let (samples, measure, chosen): (_, fn(&str, &str) -> f64, _) = match &arguments[..] {
        [flag, workload, contender] if flag == "--one" => return run(workload, contender),
        [flag, chosen @ ..] if flag == "--instructions" => (1, instructions, chosen),
        chosen => (SAMPLES, milliseconds, chosen),
    };
    let headings = String::from_iter(CONTENDERS.map(|name| format!("{name:>10}")));
    println!("{:<16}{headings}   leads of nodes and one-node", "workload");
    let mut leads = Vec::new();
    for (workload, _) in on_klique::workloads::ALL {
        if !chosen.is_empty() && !chosen.iter().any(|name| name == workload) {
            continue;
        }
        let mut best = [f64::NAN; CONTENDERS.len()];
        for _ in 0..samples {
            for (best, contender) in best.iter_mut().zip(CONTENDERS) {
                *best = best.min(measure(workload, contender));
            }
        }
        let lead = [best[0], best[1]].map(|ours| best[2].min(best[3]) / ours);
        let figures = String::from_iter(best.map(|figure| format!("{figure:>10.1}")));
        println!("{workload:<16}{figures}{:>8.2}{:>8.2}", lead[0], lead[1]);
        leads.push(lead);
    }
    let mean = |side: usize| {
        (leads.iter().map(|lead| lead[side].ln()).sum::<f64>() / leads.len() as f64).exp()
    };
    println!("{:<56}{:>8.2}{:>8.2}", "geometric mean", mean(0), mean(1));
}
