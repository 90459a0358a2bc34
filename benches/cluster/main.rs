//! Two one-thread workers beside two local threads, and the traffic that a worker causes.
//!
//!     cargo bench --bench cluster
//!
//! It needs `nats-server`, which it starts on a free loopback port.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cluster/server.rs"]
mod server;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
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

/// The steps and the score of one search. Its solutions must pass `klique skeleton check`.
fn search(seed: u64, flags: &[&str]) -> [u64; 2] {
    let run = Command::new(KLIQUE)
        .args(["skeleton", "solve", LIST, "--size", "20", "--json"])
        .args(["--time", &SECONDS.to_string(), "--seed", &seed.to_string()])
        .args(flags)
        .output()
        .unwrap();
    assert!(
        run.status.success(),
        "{}",
        String::from_utf8_lossy(&run.stderr)
    );
    let mut check = Command::new(KLIQUE)
        .args(["skeleton", "check", LIST, "-", "--size", "20"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    check.stdin.take().unwrap().write_all(&run.stdout).unwrap();
    assert!(check.wait().unwrap().success());
    let last: Value = serde_json::from_str(&run.stdout.lines().last().unwrap().unwrap()).unwrap();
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
    let (relay_url, meters) = metered_relay(&server);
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
