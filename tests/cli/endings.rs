//! How a command ends on a signal or a closed pipe.

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use libc::{SIGHUP, SIGINT, SIGPIPE, SIGTERM};
use serde_json::Value;

use crate::KLIQUE;
use crate::signals::{heeding, send};

/// Its search ends in no proof.
const LONG_LIST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/lists/nature.txt");
const ENDLESS: [&str; 6] = [
    "skeleton",
    "solve",
    LONG_LIST,
    "--size=20",
    "--time=none",
    "--json",
];

fn start(program: &str, arguments: &[&str]) -> (Child, BufReader<ChildStdout>) {
    let mut child = heeding(&mut Command::new(program))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    (child, output)
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_is_never_success() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("list.txt"), "cat\ncow\n").unwrap();
    fs::write(folder.path().join("illegal.txt"), "[place(cat,9,9,lr)]").unwrap();
    for arguments in [
        &["query", "lo:game([redraw(O)])"][..],
        &["query", "skeleton:solve(9,[word(a,\"CAT\",1)],S)"],
        &["skeleton", "check", "list.txt", "illegal.txt", "--size=3"],
        &["lights", "solve", "--size=5"],
        &["completions", "bash"],
        &ENDLESS,
    ] {
        let (_, writer) = io::pipe().unwrap();
        let mut command = Command::new(KLIQUE);
        command.args(arguments).current_dir(&folder).stdout(writer);
        let end = command.output().unwrap();
        assert_eq!(
            (end.status.signal(), end.stderr),
            (Some(SIGPIPE), Vec::new()),
            "{arguments:?}"
        );
    }
}

#[cfg(feature = "export")]
#[test]
fn a_closed_pipe_does_not_lose_the_puzzle() {
    let folder = tempfile::tempdir().unwrap();
    let (_, writer) = io::pipe().unwrap();
    let status = Command::new(KLIQUE)
        .args([
            "skeleton",
            "make",
            LONG_LIST,
            "--time=none",
            "--json",
            "-o",
            "a.svg",
        ])
        .current_dir(&folder)
        .stdout(writer)
        .status();
    assert_eq!(status.unwrap().signal(), Some(SIGPIPE));
    let picture = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(picture.trim_end().ends_with("</svg>"));
}

#[test]
fn ctrl_c_ends_a_search_with_its_best_result() {
    let (mut child, mut output) = start(KLIQUE, &ENDLESS);
    output.fill_buf().unwrap();
    send(&child, SIGINT);
    let lines = output.lines().map(|line| line.unwrap().parse().unwrap());
    let [.., best, last] = &lines.collect::<Vec<Value>>()[..] else {
        panic!("no last line")
    };
    assert_eq!(
        (&last["outcome"], &last["score"]),
        (&"interrupted".into(), &best["score"])
    );
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_signal_that_was_inherited_as_ignored_stays_ignored() {
    let ignoring = ["-c", r#"trap "" HUP INT; exec "$0" "$@""#, KLIQUE];
    let search = [&ENDLESS[..4], &["--time=1s", "--json"]].concat();
    let (mut child, mut output) = start("sh", &[&ignoring[..], &search].concat());
    output.fill_buf().unwrap();
    send(&child, SIGHUP);
    send(&child, SIGINT);
    let last: Value = output.lines().last().unwrap().unwrap().parse().unwrap();
    assert_eq!(last["outcome"], "deadline");
    assert!(child.wait().unwrap().success());
}

#[test]
fn one_signal_ends_a_command_whose_reader_has_stopped() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // The answer is longer than a pipe holds.
        let (mut child, mut output) = start(KLIQUE, &["lights", "solve", "--size=1x3000000"]);
        output.fill_buf().unwrap();
        send(&child, signal);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
    }
}

#[test]
fn one_signal_ends_the_drawing_of_a_large_game() {
    // Each of the moves is drawn on the whole board, which comes to 600 MB.
    let (side, shapes) = (200, 5000);
    let game = serde_json::json!({
        "modulus": 2, "goal": 0,
        "board": vec!["0".repeat(side); side],
        "shapes": vec![["1"]; shapes],
    });
    let (mut child, mut output) = start(KLIQUE, &["shapeshifter", "solve", "-"]);
    write!(child.stdin.take().unwrap(), "{game}").unwrap();
    output.fill_buf().unwrap();
    send(&child, SIGINT);
    // No write waits for long, as on a terminal.
    while output.read(&mut [0; 1 << 16]).unwrap() > 0 {
        std::thread::sleep(Duration::from_millis(1));
    }
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
}
