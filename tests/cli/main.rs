//! `klique query`, and what every command has in common.
#![cfg(feature = "cli")]

#[cfg(unix)]
mod endings;
#[cfg(all(unix, feature = "export"))]
mod files;
#[cfg(unix)]
#[path = "../support/signals.rs"]
mod signals;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use klique::term::Term;

const KLIQUE: &str = env!("CARGO_BIN_EXE_klique");
const CONTEST_WORDS: &str = r#"
    [word(fifth,"FIFTH",5), word(gener,"GENERATION",17), word(klic,"KLIC",13), word(speed,"SPEED",4),
     word(cont,"CONTEST",9), word(prob,"PROBLEM",4), word(solut,"SOLUTION",15), word(yours,"YOURS",3),
     word(winner,"WINNER",21), word(or,"OR",1), word(loser,"LOSER",2)]"#;

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(KLIQUE);
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The status, the output and the error output.
fn run(arguments: &[&str], input: &[u8]) -> (i32, String, String) {
    let mut child = start(arguments);
    // A command that refuses its arguments never reads.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code().unwrap(),
        text(output.stdout),
        text(output.stderr),
    )
}

#[test]
fn the_lights_example_comes_out_exactly() {
    let goal = "lo:game([click(0,4,O1), click(2,2,O2), click(4,2,O3)]).";
    let replies = "O1 = [reset(0,3),reset(0,4),reset(1,4)]\n\
                   O2 = [reset(1,2),reset(2,1),reset(2,2),reset(2,3),reset(3,2)]\n\
                   O3 = [set(3,2),reset(4,1),reset(4,2),reset(4,3)]\n";
    let utf16: Vec<u8> = format!("\u{feff}{goal}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (argument, input) in [(goal, &[][..]), ("-", goal.as_bytes()), ("-", &utf16)] {
        assert_eq!(
            run(&["query", argument], input),
            (0, replies.to_owned(), String::new())
        );
    }
}

#[test]
fn only_a_goals_list_may_be_long() {
    let events = "progress(_),".repeat(20_000);
    let (status, output, _) = run(
        &["query", "-"],
        format!("lo:game([{events}undo(O)])").as_bytes(),
    );
    assert_eq!((status, output.as_str()), (0, "O = []\n"));
    for (goal, complaint) in [
        (
            format!("lo:game([a,{events}b])"),
            "column 10: expected an event",
        ),
        (format!("lo:game([f({events}b)])"), "more than 10000 parts"),
        (format!("lo:game({{{events}b}})"), "more than 10000 parts"),
        (
            format!("skeleton:solve(9,[word(a,\"{events}\",1)],S)"),
            "column 26: a word has more than 1000 letters",
        ),
    ] {
        let (status, _, errors) = run(&["query", "-"], goal.as_bytes());
        assert!(status == 2 && errors.contains(complaint), "{errors}");
    }
}

#[test]
fn redraw_has_two_readings_and_anonymous_replies_are_not_printed() {
    for (reading, lights_off) in [("repaint", 3), ("restart", 0)] {
        let (_, output, _) = run(
            &[
                "query",
                "--redraw",
                reading,
                "lo:game([click(0,0,_),redraw(O)])",
            ],
            b"",
        );
        assert_eq!(
            (output.lines().count(), output.matches("reset").count()),
            (1, lights_off),
            "{output}"
        );
    }
}

#[test]
fn the_skeleton_example_streams_solutions_that_check_accepts() {
    let goal = format!("skeleton:solve(9, {CONTEST_WORDS}, S)");
    let (status, solutions, _) = run(&["query", "--time", "none", &goal], b"");
    assert_eq!(status, 0);
    let last: Term = solutions.lines().last().unwrap().parse().unwrap();
    let words: Term = CONTEST_WORDS.parse().unwrap();
    let points = |place: &Term| {
        let [id, ..] = place.arguments::<4>("place").unwrap();
        let words = words
            .as_list()
            .unwrap()
            .iter()
            .map(|word| word.arguments::<3>("word").unwrap());
        words
            .filter(|word| word[0] == *id)
            .map(|word| word[2].as_integer().unwrap())
            .sum::<i64>()
    };
    assert_eq!(last.as_list().unwrap().iter().map(points).sum::<i64>(), 73);

    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, CONTEST_WORDS).unwrap();
    let check = [
        "skeleton",
        "check",
        list.path().to_str().unwrap(),
        "-",
        "--size",
        "9",
    ];
    assert_eq!(run(&check, solutions.as_bytes()).0, 0);
}

#[test]
fn a_bad_query_names_the_place_and_the_cause() {
    for (goal, message) in [
        (
            "lo:game([click(0,0,O)",
            "line 1, column 22: expected `,` or `]`, but the text ends",
        ),
        (
            "game([])",
            "line 1, column 1: expected lo:game(Events) or skeleton:solve",
        ),
        (
            "lo:game([click(0,0,O),\n redraw(O)])",
            "line 2, column 2: O is already the reply",
        ),
        (
            "skeleton:solve(-1,[],S)",
            "line 1, column 16: expected a positive size",
        ),
        (
            "skeleton:solve(9,[word(a,\"A\",-1)],S)",
            "line 1, column 30: expected points from 0",
        ),
        (
            "skeleton:solve(9,[],[])",
            "line 1, column 21: expected a variable",
        ),
    ] {
        let (status, output, error) = run(&["query", goal], b"");
        assert!(
            status == 2 && output.is_empty() && error.contains(message),
            "{goal}: {error}"
        );
    }
}

#[test]
fn bad_search_flags_are_refused() {
    for flags in [
        &["--time", "soon"][..],
        &["--threads", "0"],
        &["--threads", "9999"],
        &["--time=1", "--steps=1"],
    ] {
        let (status, _, error) = run(&[&["query", "skeleton:solve(9,[],S)"], flags].concat(), b"");
        assert!(status == 2 && error.contains("--t"), "{flags:?}: {error}");
    }
}

#[test]
fn a_file_name_cannot_command_the_terminal() {
    let (status, _, error) = run(&["skeleton", "words", "no\x1b[2Jfile"], b"");
    assert!(
        status == 2 && error.contains("no\u{fffd}[2Jfile"),
        "{error}"
    );
}

#[test]
fn completions_and_manual_pages_reach_the_flags_of_every_command() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let (status, script, _) = run(&["completions", shell], b"");
        assert!(
            status == 0 && script.contains("shapeshifter") && script.contains("memory"),
            "{shell}"
        );
    }
    let (status, page, _) = run(&["man"], b"");
    assert!(status == 0 && page.contains(".TH klique 1") && page.contains("Exit status"));

    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(&["man", folder.path().to_str().unwrap()], b"").0, 0);
    let page = std::fs::read_to_string(folder.path().join("klique-shapeshifter-solve.1")).unwrap();
    assert!(page.contains(r"\-\-memory"), "{page}");
}
