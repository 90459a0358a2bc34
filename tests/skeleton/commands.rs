//! `klique skeleton solve`, `check` and `show`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::CONTEST_WORDS;

const SAMPLE: &str = "[place(klic,1,1,lr), place(winner,3,2,lr), place(speed,5,2,lr),\n \
                      place(fifth,7,1,lr), place(contest,1,4,tb), place(yours,0,7,tb), place(or,1,7,lr)].\n";

/// A folder with the contest's words in `words.txt`.
struct Desk(tempfile::TempDir);

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let list = CONTEST_WORDS.replace(' ', "\n").replace(':', " ");
        std::fs::write(desk.0.path().join("words.txt"), list).unwrap();
        desk
    }

    fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_klique"));
        command
            .current_dir(self.0.path())
            .arg("skeleton")
            .args(arguments.split(' '));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.start(arguments);
        // A command that refuses its arguments may be gone before it reads.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Run {
    fn json(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

#[test]
fn solve_streams_rising_scores_that_check_accepts() {
    let desk = Desk::new();
    let run = desk.run("solve words.txt --size 9 --time none --json", "");
    let mut lines = run.json();
    let last = lines.pop().unwrap();
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    assert!(
        lines.is_sorted_by(|earlier, later| earlier["score"].as_u64() < later["score"].as_u64())
    );
    assert_eq!(
        [&last["outcome"], &last["score"], &last["bound"]],
        [&json!("optimal"), &json!(73), &json!(73)]
    );
    assert_eq!(
        last["left_out"][0],
        json!({"id": "generation", "word": "GENERATION", "why": "longer than the board"})
    );
    assert!(last.get("places").is_none() && last["steps"].as_u64() > Some(0));

    let verdicts = desk.run("check words.txt - --size 9 --json", &run.out);
    let scores = |lines: &[Value]| {
        lines
            .iter()
            .map(|line| line["score"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (verdicts.status, scores(&verdicts.json())),
        (0, scores(&lines))
    );
}

#[test]
fn solve_prints_the_board_the_score_and_what_is_left_out() {
    let run = Desk::new().run(
        "solve - --size 3x4 --time none --pin cat,0,1,lr",
        "CAT 2\nTOP 3\nHORSE 9\n",
    );
    let expected = ". C A T\n. . . O\n. . . P\n\n5 points, 2 words: proved optimal.\n\
                    Left out (longer than the board): HORSE\n";
    assert_eq!((run.status, run.out.as_str()), (0, expected));
}

#[test]
fn cells_of_several_code_points_are_listed() {
    let lines = Desk::new()
        .run("solve - --size 5 --time none --json", "मछली\n")
        .json();
    assert_eq!(lines[0]["places"][0]["cells"], json!(["म", "छ", "ली"]));
}

#[test]
fn impossible_is_status_1_with_a_reason() {
    let run = Desk::new().run("solve - --size 9 --require abc,xyz --json", "ABC\nXYZ\n");
    let [last] = &run.json()[..] else {
        panic!("{}", run.out)
    };
    assert_eq!((run.status, &last["outcome"]), (1, &json!("impossible")));
    assert!(last["why"].as_str().unwrap().contains("share no letter"));
}

#[test]
fn stopping_with_no_layout_is_status_3() {
    let demands = "--require fifth,klic,speed,contest,problem,solution,yours,winner,or,loser";
    let run = Desk::new().run(
        &format!("solve words.txt --size 9 --steps 1 --json {demands}"),
        "",
    );
    assert_eq!(
        (run.status, &run.json()[0]["outcome"]),
        (3, &json!("deadline"))
    );
}

#[test]
fn solve_starts_from_a_given_layout() {
    let run = Desk::new().run(
        "solve words.txt --size 9 --steps 1 --json --start -",
        SAMPLE,
    );
    assert_eq!(run.json()[0]["score"], 56);
}

#[test]
fn check_reads_terms_however_they_are_saved() {
    let utf_16: Vec<u8> = format!("\u{feff}{SAMPLE}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let windows = format!("\u{feff}{}\r\n% the end :-[", SAMPLE.replace('\n', " \r\n"));
    for input in [SAMPLE.as_bytes(), &utf_16, windows.as_bytes()] {
        let run = Desk::new().run("check words.txt - --size 9", input);
        assert_eq!(
            (run.status, run.out.as_str()),
            (0, "line 1: legal: 56 points, 7 words\n")
        );
    }
}

#[test]
fn check_names_what_is_wrong_and_goes_on() {
    let input = r#"[place(klic,0,0,lr),place(or,1,0,lr)]
        [place(klic,-1,0,lr)]
        [place('\033[2J',0,0,lr)]
        {"score":14,"places":[{"word":"KLIC","row":0,"col":0,"dir":"tb"}]}
        {"places":[{"id":"or","word":"KLIC","row":0,"col":0,"dir":"tb"}]}
        []"#;
    let run = Desk::new().run("check words.txt - --size 9", input);
    let expected = [
        "line 1: illegal: rule 5 is broken at (1,0): O touches the K above it, but no word joins them",
        "line 2: illegal: rule 1 is broken at (-1,0): KLIC starts off the board",
        r#"line 3: illegal: at (0,0): "\u{1b}[2J" is not in the word list"#,
        "line 4: illegal: the score is given as 14, but is 13",
        r#"line 5: illegal: at (0,0): the id "or" is not that of KLIC"#,
        "line 6: legal: 0 points, 0 words",
    ];
    assert_eq!(
        (run.status, run.out.lines().collect::<Vec<_>>()),
        (1, expected.to_vec())
    );
}

#[test]
fn bad_input_is_status_2_with_its_place() {
    let endless = "[".repeat(5 << 20);
    for (arguments, input, message) in [
        ("solve words.txt --size 0", "", "from 1 to 64"),
        (
            "solve words.txt --size 9 --require dog",
            "",
            "`dog` is not in words.txt",
        ),
        (
            "solve words.txt --size 9 --pin klic,1,1",
            "",
            "WORD,ROW,COL,DIR",
        ),
        (
            "solve words.txt --size 4 --start -",
            SAMPLE,
            "line 1: the layout to start from is illegal",
        ),
        ("check - - --size 9", "", "only one of the two files"),
        (
            "check words.txt - --size 9",
            "\n",
            "standard input: there is no solution",
        ),
        (
            "check words.txt - --size 9",
            "[]\n\n[place(klic,0,0,up)]",
            "line 3, column 17",
        ),
        (
            "check words.txt - --size 9",
            "[]\n{\"places\":[{\"row\":0}]}",
            "line 2, column",
        ),
        (
            "check words.txt - --size 9",
            "[place(klic,0,0,lr)",
            "the text ends",
        ),
        ("check words.txt - --size 9", &endless, "longer than 4 MiB"),
    ] {
        let run = Desk::new().run(arguments, input);
        assert!(
            run.status == 2 && run.err.contains(message),
            "{arguments}: {}",
            run.err
        );
    }
}

#[test]
fn show_draws_a_solution_before_the_next_arrives() {
    let desk = Desk::new();
    let mut child = desk.start("show words.txt - --size 2x4");
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "[place(klic,1,0,lr)]").unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert_eq!(
        lines.by_ref().take(3).collect::<Vec<_>>(),
        ["line 1: 13 points, 1 word", ". . . .", "K L I C"]
    );
    drop(input);
    assert!(child.wait().unwrap().success());
}
