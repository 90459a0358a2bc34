//! Two one-thread workers beside two local threads: on proofs, and on a search with a deadline.
//!
//!     cargo bench --bench cluster
//!
//! It needs `nats-server`, which it starts on a free loopback port.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cluster/server.rs"]
mod server;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/signals.rs"]
mod signals;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use serde_json::Value;
use server::{Running, Server};

const KLIQUE: &str = env!("CARGO_BIN_EXE_klique");
const LIST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/lists/nature.txt");
const SECONDS: u64 = 3;
const SEEDS: u64 = 3;
const SHORTEST_PROOF_SECONDS: f64 = 1.0;
const RUNS: usize = 3;

/// The last line of a search. Its solutions must pass `klique skeleton check`.
fn solve(list: &Path, size: &str, flags: &[&str]) -> Value {
    let run = Command::new(KLIQUE)
        .args(["skeleton", "solve", "--size", size, "--json"])
        .arg(list)
        .args(flags)
        .output()
        .unwrap();
    assert!(
        run.status.success(),
        "{}",
        String::from_utf8_lossy(&run.stderr)
    );
    let mut check = Command::new(KLIQUE)
        .args(["skeleton", "check", "--size", size])
        .args([list, Path::new("-")])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    check.stdin.take().unwrap().write_all(&run.stdout).unwrap();
    assert!(check.wait().unwrap().success());
    serde_json::from_str(&run.stdout.lines().last().unwrap().unwrap()).unwrap()
}

/// The steps and the score of a search with a deadline.
fn search(seed: u64, flags: &[&str]) -> [u64; 2] {
    let budget = ["--time", &SECONDS.to_string(), "--seed", &seed.to_string()];
    let last = solve(LIST.as_ref(), "20", &[&budget, flags].concat());
    ["steps", "score"].map(|key| last[key].as_u64().unwrap())
}

fn worker(url: &str) -> Running {
    let mut command = Command::new(KLIQUE);
    let mut child = command
        .args(["worker", "--threads", "1", "--nats", url])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stderr.as_mut().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    Running(child)
}

/// Passes one connection on to the server, and counts the bytes sent and received.
fn metered_relay(server: &Server) -> (String, [Arc<AtomicU64>; 2]) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("nats://{}", listener.local_addr().unwrap());
    let (address, meters) = (
        server.url().replace("nats://", ""),
        <[Arc<AtomicU64>; 2]>::default(),
    );
    let [sent, received] = meters.clone();
    thread::spawn(move || {
        let (near, far) = (
            listener.accept().unwrap().0,
            TcpStream::connect(address).unwrap(),
        );
        let (near_again, far_again) = (near.try_clone().unwrap(), far.try_clone().unwrap());
        thread::spawn(move || relay(near_again, far_again, &sent));
        relay(far, near, &received);
    });
    (url, meters)
}

fn relay(mut from: TcpStream, mut to: TcpStream, meter: &AtomicU64) {
    to.set_nodelay(true).unwrap();
    let mut buffer = [0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer)
        && to.write_all(&buffer[..length]).is_ok()
    {
        meter.fetch_add(length as u64, Ordering::Relaxed);
    }
}

fn main() {
    let server = Server::start();
    let url = server.url();
    let workers = [worker(&url), worker(&url)];
    proofs(&url);
    drop(workers);
    deadlines(&server);
}

struct Proof {
    seconds: f64,
    steps: u64,
    score: u64,
}

fn prove(words: &[&str], flags: &[&str]) -> Proof {
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, words.join("\n")).unwrap();
    let last = solve(list.path(), "9", &[&["--time", "none"], flags].concat());
    assert_eq!(last["outcome"], "optimal");
    Proof {
        seconds: last["elapsed_ms"].as_f64().unwrap() / 1e3,
        steps: last["steps"].as_u64().unwrap(),
        score: last["score"].as_u64().unwrap(),
    }
}

fn median(mut runs: Vec<Proof>) -> Proof {
    runs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
    runs.swap_remove(RUNS / 2)
}

/// Takes more and more words from each of three parts of the list, until a proof is long enough.
fn proofs(url: &str) {
    let list = std::fs::read_to_string(LIST).unwrap();
    let here = |words: &[&str]| prove(words, &["--threads", "2"]);
    let on_workers = |words: &[&str]| prove(words, &["--threads", "0", "--nats", url]);
    println!("proofs on 9x9, the median of {RUNS} runs");
    println!("words  local s  worker s  ratio   local steps  worker steps  ratio");
    for part in 0..3 {
        let words: Vec<_> = list.lines().skip(part).step_by(3).collect();
        let words = (12..=words.len())
            .step_by(2)
            .map(|count| &words[..count])
            .find(|words| here(words).seconds >= SHORTEST_PROOF_SECONDS)
            .unwrap();
        let runs = (0..RUNS).map(|_| (here(words), on_workers(words)));
        let (local, remote): (Vec<_>, Vec<_>) = runs.unzip();
        assert!(remote.iter().all(|run| run.score == local[0].score));
        let (local, remote) = (median(local), median(remote));
        println!(
            "{:5} {:8.2} {:9.2} {:6.2} {:13} {:13} {:6.2}",
            words.len(),
            local.seconds,
            remote.seconds,
            remote.seconds / local.seconds,
            local.steps,
            remote.steps,
            remote.steps as f64 / local.steps as f64
        );
    }
}

fn deadlines(server: &Server) {
    let url = server.url();
    let (relay_url, meters) = metered_relay(server);
    let _workers = [worker(&url), worker(&relay_url)];

    println!("20x20, 200 words, {SECONDS} s a search");
    println!("seed  local steps  score  worker steps  score");
    let (mut local_total, mut remote_total) = (0, 0);
    for seed in 1..=SEEDS {
        let [local, local_score] = search(seed, &["--threads", "2"]);
        let [remote, remote_score] = search(seed, &["--threads", "0", "--nats", &url]);
        println!("{seed:4} {local:12} {local_score:6} {remote:13} {remote_score:6}");
        local_total += local;
        remote_total += remote;
    }
    println!(
        "two workers do {:.1}% of the steps of two threads",
        100.0 * remote_total as f64 / local_total as f64
    );
    let [sent, received] =
        meters.map(|bytes| bytes.load(Ordering::Relaxed) as f64 / 1e3 / (SEEDS * SECONDS) as f64);
    println!("a worker sends {sent:.1} kB/s and receives {received:.1} kB/s");
}
