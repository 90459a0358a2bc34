use std::io::{Read, Write};
use std::process::{Command, Stdio};

use crate::{PLAYER, Run, run};

fn grid(rows: &str) -> String {
    format!("\nThe Grid:\n\n{}\n\n", rows.replace(' ', "\n"))
}

#[test]
fn the_grid_follows_each_move_and_the_prompt_precedes_each_read() {
    let output = run(PLAYER, "Go: 010 000", "11 0 1\r\n \n\t1  1 +0 2.9").answer();
    let (start, first, second) = (grid("010 000"), grid("001 000"), grid("000 001"));
    assert_eq!(output, format!("{start}Go: {first}Go: Go: {second}Go: "));
}

#[test]
fn a_dash_is_no_prompt_and_an_empty_one_is_a_space() {
    assert_eq!(run(PLAYER, "- 0", "").answer(), grid("0"));
    assert_eq!(
        Run::of(Command::new(PLAYER).args(["", "0"]), "").answer(),
        grid("0") + " "
    );
}

#[test]
fn a_bad_line_gets_the_first_message_that_applies_and_play_goes_on() {
    for (line, message) in [
        ("1 0", "too many or too few words"),
        ("1 1 1 x x", "too many or too few words"),
        ("7 x -", "last word must be a number"),
        ("7 2147483648 0", "penultimate word must be a number"),
        ("1117 0 0", "all elements of the shape must be 0 or 1"),
        ("1111 7 0 0", "the shape's first row is too large."),
        ("11 7 0 0", "all elements of the shape must be 0 or 1"),
        ("11 1 5 5", "each row of the shape must be the same size"),
        ("1 1 1 7", "cannot apply the shape to row 1"),
        ("1 2147483647 0", "cannot apply the shape to row 2147483647"),
        ("11 0 2", "cannot apply the shape to column 2"),
        ("1 -1 0", "cannot apply the shape to row -1"),
        ("1 1 -1", "cannot apply the shape to column -1"),
    ] {
        let expected = format!(
            "{}Bad line -- {message}\n{}",
            grid("010 000"),
            grid("110 000")
        );
        assert_eq!(
            run(PLAYER, "- 010 000", &format!("{line}\n1 0 0\n")).answer(),
            expected
        );
    }
}

#[test]
fn a_bad_grid_is_refused() {
    for (arguments, message) in [
        (
            &["-"][..],
            "usage: ss_player prompt(- for blank) grid-row-0 grid-row-1 ....\n",
        ),
        (
            &["-", "00", "7"],
            "Error -- grid must be composed solely of zero's and ones\n",
        ),
        (
            &["-", "00", "", "7"],
            "Error -- grid rows cannot be empty\n",
        ),
        (
            &["-", "00", "0", "7"],
            "Error -- each row of the grid must be the same size.\n",
        ),
    ] {
        assert_eq!(
            Run::of(Command::new(PLAYER).args(arguments), "").complaint(),
            message
        );
    }
}

#[test]
fn each_reply_comes_before_the_next_line_is_typed() {
    let mut command = Command::new(PLAYER);
    let mut child = command
        .args([">", "0"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    for expected in [grid("0") + "> ", grid("1") + "> "] {
        let mut reply = vec![0; expected.len()];
        child
            .stdout
            .as_mut()
            .unwrap()
            .read_exact(&mut reply)
            .unwrap();
        assert_eq!(reply, expected.as_bytes());
        child.stdin.as_mut().unwrap().write_all(b"1 0 0\n").unwrap();
    }
    assert!(child.wait().unwrap().success());
}
