//! The commands, as separate programs that can be killed.

use std::io::{BufRead, BufReader, Lines};
use std::path::PathBuf;
use std::process::{ChildStdout, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::server::Running;
use crate::signals::{heeding, send};
use crate::{Bystander, Server};

pub fn klique(url: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_klique"));
    heeding(&mut command)
        .args(arguments)
        .args(["--nats", url])
        .env_remove("NATS_TOKEN");
    command
}

fn worker(server: &Server) -> Running {
    Running(
        klique(&server.url(), &["worker", "--threads", "1"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    )
}

/// A search that only the workers work on.
struct Caller {
    process: Running,
    lines: Lines<BufReader<ChildStdout>>,
    _folder: TempDir,
}

impl Caller {
    fn start(server: &Server, puzzle: &str, input: &str, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file: PathBuf = folder.path().join("input.txt");
        std::fs::write(&file, input).unwrap();
        let mut command = klique(
            &server.url(),
            &[puzzle, "solve", "--json", "--threads", "0"],
        );
        let mut child = command
            .arg(file)
            .args(flags)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        Self {
            lines: BufReader::new(child.stdout.take().unwrap()).lines(),
            process: Running(child),
            _folder: folder,
        }
    }

    fn line(&mut self) -> Option<Value> {
        Some(serde_json::from_str(&self.lines.next()?.unwrap()).unwrap())
    }

    fn last_line_and_status(mut self) -> (Value, Option<i32>) {
        let last = std::iter::from_fn(|| self.line())
            .last()
            .expect("a last line");
        (last, self.process.0.wait().unwrap().code())
    }
}

const LONG_LIST: &str = include_str!("../../examples/lists/nature.txt");
const CONTEST_LIST: &str = "FIFTH 5\nGENERATION 17\nKLIC 13\nSPEED 4\nCONTEST 9\nPROBLEM 4\nSOLUTION 15\nYOURS 3\nWINNER 21\nOR 1\nLOSER 2\n";

#[test]
#[ignore = "needs nats-server"]
fn workers_prove_the_contest_example() {
    let server = Server::start();
    let _workers = [worker(&server), worker(&server)];
    let caller = Caller::start(
        &server,
        "skeleton",
        CONTEST_LIST,
        &["--size", "9", "--time", "60s"],
    );
    let (last, status) = caller.last_line_and_status();
    assert_eq!(
        (last["outcome"].as_str(), last["score"].as_u64(), status),
        (Some("optimal"), Some(73), Some(0))
    );
}

#[test]
#[ignore = "needs nats-server"]
fn workers_solve_and_refute_shapeshifter_games() {
    let server = Server::start();
    let _worker = worker(&server);
    // Two dominoes clear the top row; they cannot clear opposite corners of one colour.
    for (board, outcome, code) in [
        (r#"["101","000"]"#, "solved", 0),
        (r#"["100","001"]"#, "impossible", 1),
    ] {
        let game = format!(r#"{{"modulus":2,"goal":0,"board":{board},"shapes":[["11"],["11"]]}}"#);
        let (last, status) = Caller::start(&server, "shapeshifter", &game, &["--time", "60s"])
            .last_line_and_status();
        assert_eq!(
            (last["outcome"].as_str(), status),
            (Some(outcome), Some(code))
        );
    }
}

#[test]
#[ignore = "needs nats-server"]
fn the_best_is_kept_through_a_killed_worker_and_a_restarted_server() {
    let mut server = Server::start();
    let doomed = worker(&server);
    let mut caller = Caller::start(
        &server,
        "skeleton",
        LONG_LIST,
        &["--size", "20", "--time", "4s"],
    );
    let early = caller.line().unwrap()["score"].as_u64();
    drop(doomed);
    server.restart();
    let _heir = worker(&server);
    let (last, status) = caller.last_line_and_status();
    assert_eq!(
        (last["outcome"].as_str(), status),
        (Some("deadline"), Some(0))
    );
    assert!(early.is_some() && last["score"].as_u64() >= early);
}

#[tokio::test]
#[ignore = "needs nats-server"]
async fn a_killed_caller_leaves_nothing_on_the_server() {
    let server = Server::start();
    let _worker = worker(&server);
    let mut caller = Caller::start(
        &server,
        "skeleton",
        LONG_LIST,
        &["--size", "20", "--time", "none"],
    );
    caller.line().unwrap();
    let mut bystander = Bystander::on(&server).await;
    let coordinator = bystander.coordinator().await;
    drop(caller);
    bystander.until_nobody_listens(&coordinator).await;
}

#[test]
#[ignore = "needs nats-server"]
fn solutions_larger_than_a_payload_reach_the_caller() {
    let server = Server::with_config("max_payload: 512");
    let _workers = [worker(&server), worker(&server)];
    let flags = ["--size", "20", "--time", "none"];
    let mut caller = Caller::start(&server, "skeleton", LONG_LIST, &flags);
    let mut lines = std::iter::from_fn(|| caller.line());
    assert!(lines.any(|line| line["places"].to_string().len() > 4 * 512));
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_drains_on_sigterm_as_on_ctrl_c() {
    let server = Server::start();
    for signal in [libc::SIGTERM, libc::SIGINT] {
        let mut worker = worker(&server);
        let flags = ["--size", "20", "--time", "none"];
        let mut caller = Caller::start(&server, "skeleton", LONG_LIST, &flags);
        caller.line().unwrap();
        send(&worker.0, signal);
        assert_eq!(worker.0.wait().unwrap().code(), Some(0), "{signal}");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn no_server_is_a_clear_error() {
    let mut server = Server::start();
    server.kill();
    let output = klique(&server.url(), &["worker"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        said.contains(&format!(
            "cannot connect to the NATS server at {}",
            server.url()
        )),
        "{said}"
    );
    assert_eq!(output.status.code(), Some(2));
}
