//! `lights check` against games made faulty by shell scripts, in which `game` is the real one.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use crate::commands::{KLIQUE, Run, lights, run};
use crate::signals::{heeding, send};

fn check(flags: &[&str], script: &str) -> Run {
    let script = format!(r#"game() {{ "$0" lights stream "$@"; }}; {script}"#);
    run(
        &[&["check"], flags, &["--", "sh", "-c", &script, KLIQUE]].concat(),
        "",
    )
}

/// Long enough that only a hang reaches it, however loaded the machine.
const PATIENT: [&str; 2] = ["--time", "60s"];

#[track_caller]
fn assert_fails(run: Run, parts: &[&str]) {
    assert_eq!(run.status, 1, "{}{}", run.out, run.err);
    for part in parts {
        assert!(run.out.contains(part), "no {part:?} in:\n{}", run.out);
    }
}

/// A pipeline stage that passes each `$line` on after running `edit`.
fn filter(edit: &str) -> String {
    format!(r#"while read -r line; do n=$((n + 1)); {edit}; printf '%s\n' "$line"; done"#)
}

#[test]
fn a_right_game_passes_under_its_own_reading_only() {
    let restart = [&PATIENT[..], &["--redraw", "restart"]].concat();
    let passed = check(&restart, "game --redraw restart");
    assert_eq!((passed.status, &passed.out[..5]), (0, "PASS:"));
    assert_fails(
        check(&restart, "game"),
        &["redraws in mid-game, at event 2"],
    );
    assert_fails(
        check(&PATIENT, "game --redraw restart"),
        &["event:    redraw(O)"],
    );
}

#[test]
fn spaces_and_full_stops_in_replies_are_no_fault() {
    let run = check(
        &PATIENT,
        &format!("game | {}", filter(r#"line="[ ${line#?} .""#)),
    );
    assert_eq!(run.status, 0, "{}", run.out);
}

#[test]
fn the_first_wrong_reply_is_shown_beside_the_right_one() {
    let run = check(&PATIENT, "game --size 6x5");
    assert_eq!(
        (run.status, run.out.as_str()),
        (
            1,
            "FAIL in the contest's example, at event 3
  after:    click(0,4,O) click(2,2,O)
  event:    click(4,2,O)
  expected: [set(3,2),reset(4,1),reset(4,2),reset(4,3)]
  got:      [set(3,2),reset(4,1),reset(4,2),reset(4,3),reset(5,2)]
"
        )
    );
}

#[test]
fn faults_in_one_cell_in_order_and_late_in_a_game_are_caught() {
    let one_cell = filter(r#"[ "$line" = 'click(3,0,O)' ] && line='click(3,1,O)'"#);
    assert_fails(
        check(&PATIENT, &format!("{one_cell} | game")),
        &["a click on (3,0)"],
    );
    let shuffled = "read event; echo '[reset(0,4),reset(0,3),reset(1,4)]'";
    assert_fails(check(&PATIENT, shuffled), &["at event 1"]);
    let late = filter("[ $n = 2000 ] && line='[]'");
    assert_fails(
        check(&PATIENT, &format!("game | {late}")),
        &["long game 1", "at event 2000"],
    );
}

#[test]
fn crashes_are_reported_with_the_end_of_standard_error() {
    let crash = r"read event; printf 'out of \033[2Jcheese' >&2; exit 7";
    assert_fails(
        check(&PATIENT, crash),
        &["exit status: 7", "stderr:   out of \u{fffd}[2Jcheese"],
    );
    assert_fails(check(&PATIENT, "kill -s KILL $$"), &["signal: 9"]);
    assert_fails(
        check(&PATIENT, "game; exit 1"),
        &["at the end of the input", "exit status: 1"],
    );
}

#[test]
fn floods_are_cut_short() {
    assert_fails(check(&PATIENT, "cat /dev/zero"), &["a line of more than"]);
    assert_fails(
        check(&PATIENT, "game; yes"),
        &["at the end of the input", "got:      y\n"],
    );
    let noisy = check(&["--time", "300ms"], "yes >&2");
    assert!(noisy.out.len() < 10_000);
    assert_fails(noisy, &["no reply within"]);
}

#[test]
fn hangs_meet_the_time_limit() {
    assert_fails(
        check(&["--time", "200ms"], "sleep 600"),
        &["no reply within the time limit of 200ms"],
    );
    assert_fails(
        check(&["--time", "1s"], "game; sleep 600"),
        &["within the time limit of 1s"],
    );
}

#[test]
fn a_missing_program_is_bad_usage() {
    let run = run(&["check", "--", "./no such game"], "");
    assert_eq!(run.status, 2);
    assert!(run.err.contains("./no such game"), "{}", run.err);
}

#[test]
fn no_descendant_outlives_a_verdict_or_a_signal() {
    for (ending, signal, status) in [
        ("echo wrong", None, 1),
        (":", Some(libc::SIGTERM), 3),
        (":", Some(libc::SIGINT), 3),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let pipe = fs::canonicalize(&folder).unwrap().join("pipe");
        assert!(
            Command::new("mkfifo")
                .arg(&pipe)
                .status()
                .unwrap()
                .success()
        );
        let script = format!(r#"exec 3>"$0"; sleep 600 & echo started >&3; {ending}; wait"#);
        let mut command = lights(&["check", "--time", "10m", "--", "sh", "-c", &script]);
        let mut checker = heeding(&mut command)
            .arg(&pipe)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();

        let mut held_open = BufReader::new(File::open(&pipe).unwrap());
        held_open.read_line(&mut String::new()).unwrap();
        signal.inspect(|&signal| send(&checker, signal));
        assert_eq!(checker.wait().unwrap().code(), Some(status));
        // The pipe ends only when the shell and its `sleep` are both gone.
        assert_eq!(held_open.read(&mut [0]).unwrap(), 0);
    }
}
