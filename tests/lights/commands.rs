//! `lights stream` and `lights solve`.

use std::io::{BufRead, BufReader, Seek, Write};
use std::process::{Command, Stdio};

use klique::lights::Board;
use serde_json::{Value, json};

use crate::model::{assert_puts_out, size};

pub const KLIQUE: &str = env!("CARGO_BIN_EXE_klique");

pub fn lights(arguments: &[&str]) -> Command {
    let mut command = Command::new(KLIQUE);
    command.arg("lights").args(arguments);
    command
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    let output = lights(arguments).stdin(file).output().unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

fn last_json(out: &str) -> Value {
    serde_json::from_str(out.lines().last().unwrap()).unwrap()
}

#[test]
fn stream_replies_to_each_line_before_the_next_is_sent() {
    let mut game = lights(&["stream"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut events = game.stdin.take().unwrap();
    let mut replies = BufReader::new(game.stdout.take().unwrap()).lines();
    for (event, reply) in [
        ("click(0,4,O1)", "[reset(0,3),reset(0,4),reset(1,4)]"),
        ("click(-1,0,O)", "error(off_board)"),
        ("click(4294967296,0,O)", "error(off_board)"),
        (
            "\n% a comment\n click(2, 2, O2).",
            "[reset(1,2),reset(2,1),reset(2,2),reset(2,3),reset(3,2)]",
        ),
        (
            "click(4,2,O3)",
            "[set(3,2),reset(4,1),reset(4,2),reset(4,3)]",
        ),
        ("progress(O)", "progress(3,15)"),
    ] {
        writeln!(events, "{event}").unwrap();
        assert_eq!(replies.next().unwrap().unwrap(), reply);
    }
    drop(events);
    assert!(game.wait().unwrap().success());
}

#[test]
fn stream_takes_a_size_and_either_reading_of_redraw() {
    let events = "click(0,0,O)\nredraw(O)\nundo(O)\n";
    assert_eq!(
        run(&["stream", "--size", "1x3"], events).out,
        "[reset(0,0),reset(0,1)]\n[reset(0,0),reset(0,1),set(0,2)]\n[set(0,0),set(0,1)]\n"
    );
    assert_eq!(
        run(&["stream", "--size", "1x3", "--redraw", "restart"], events).out,
        "[reset(0,0),reset(0,1)]\n[set(0,0),set(0,1),set(0,2)]\n[]\n"
    );
}

#[test]
fn stream_names_the_line_of_a_bad_event_in_any_encoding() {
    let text = "\u{feff}hint(O)\r\n\rclick(0,a,O)";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let endless = format!("hint(O)\n\n{}", " ".repeat(100_000));
    for input in [
        text.as_bytes(),
        &utf16,
        b"hint(O)\n\njump(O)\n",
        b"hint(O)\n\n\xff\n",
        endless.as_bytes(),
    ] {
        let run = run(&["stream", "--size", "1"], input);
        assert_eq!((run.status, run.out.as_str()), (2, "click(0,0)\n"));
        assert!(run.err.contains("standard input: line 3"), "{}", run.err);
    }
}

#[test]
fn solve_ends_its_json_with_the_clicks() {
    let run = run(&["solve", "--size", "5", "--json"], "");
    let last = last_json(&run.out);
    assert_eq!(
        (run.status, &last["outcome"], &last["count"]),
        (0, &json!("optimal"), &json!(15))
    );
    assert_puts_out(
        &Board::all_on(size(5, 5)),
        &serde_json::from_value(last["clicks"].clone()).unwrap(),
    );
}

#[test]
fn solve_prints_clicks_that_read_back_as_a_board() {
    let board = Board::random(size(7, 90), 1);
    let run = run(&["solve", "-"], board.to_string());
    assert!(run.out.ends_with(", proved the fewest\n"), "{}", run.out);
    assert_puts_out(&board, &run.out.parse().unwrap());
}

#[test]
fn solve_tells_no_from_not_yet_and_from_bad_input() {
    let impossible = run(&["solve", "-", "--json"], "10\n");
    assert_eq!(
        (impossible.status, last_json(&impossible.out)),
        (1, json!({"outcome": "impossible"}))
    );

    let nothing = run(
        &[
            "solve",
            "--size",
            "5000",
            "--steps",
            "1",
            "--threads",
            "1",
            "--json",
        ],
        "",
    );
    assert_eq!(
        (nothing.status, last_json(&nothing.out)),
        (3, json!({"outcome": "deadline"}))
    );

    let unproved = run(&["solve", "--size", "79", "--steps", "2000", "--json"], "");
    assert_eq!(
        (unproved.status, &last_json(&unproved.out)["outcome"]),
        (0, &json!("deadline"))
    );

    let ragged = run(&["solve", "-"], "11\n11\n1\n");
    assert_eq!(ragged.status, 2);
    assert!(
        ragged.err.contains("standard input: line 3"),
        "{}",
        ragged.err
    );
    assert_eq!(run(&["solve", "--size", "100000"], "").status, 2);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_solve_with_its_best_solution() {
    use std::io::Read;

    use crate::signals::{heeding, send};

    let mut command = lights(&["solve", "--size", "639", "--time", "none", "--json"]);
    let mut solver = heeding(&mut command)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut out = BufReader::new(solver.stdout.take().unwrap());
    out.skip_until(b'\n').unwrap();
    send(&solver, libc::SIGINT);
    let mut text = Vec::new();
    out.read_to_end(&mut text).unwrap();
    assert!(solver.wait().unwrap().success());

    let last = last_json(str::from_utf8(&text).unwrap());
    assert_eq!(last["outcome"], "interrupted");
    let clicks = serde_json::from_value(last["clicks"].clone()).unwrap();
    assert_puts_out(&Board::all_on(size(639, 639)), &clicks);
}
