//! `klique skeleton make`, run as a user runs it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const RING: &str = "cat,It purrs\ncow,It moos\nten,Five twice\nwin,Come first\n";

/// A folder that holds `list.txt`.
struct Desk(TempDir);

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn with_list(list: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("list.txt"), list).unwrap();
        Self(folder)
    }

    fn make(&self, arguments: &str) -> Run {
        let output = Command::new(env!("CARGO_BIN_EXE_klique"))
            .args(["skeleton", "make", "--steps=200000", "--threads=1"])
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run {
            status: output.status.code().unwrap(),
            stdout,
            stderr,
        }
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }
}

impl Run {
    fn json(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

#[test]
fn with_no_output_file_the_puzzle_is_printed() {
    let run = Desk::with_list(RING).make("list.txt --title Ring");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    assert!(
        run.stdout.starts_with("Ring\n\n┌───┬───┬───┐\n"),
        "{}",
        run.stdout
    );
    assert!(run.stdout.contains("1. It purrs") && run.stdout.contains("Answer key"));
}

#[test]
fn each_extension_gets_its_format() {
    let desk = Desk::with_list(RING);
    let run = desk.make("list.txt -o a.PDF a.svg -o a.html a.ipuz a.puz a.txt");
    assert_eq!(run.status, 0, "{}", run.stderr);
    for (name, sign) in [
        ("a.PDF", "%PDF"),
        ("a.svg", "<svg"),
        ("a.html", "<!DOCTYPE"),
        ("a.ipuz", "ipuz.org"),
        ("a.puz", "ACROSS&DOWN"),
        ("a.txt", "┌"),
    ] {
        assert!(
            String::from_utf8_lossy(&desk.read(name)).contains(sign),
            "{name}"
        );
    }
    assert_eq!(desk.file_count(), 7);
}

#[test]
fn the_list_may_come_after_the_output_names() {
    let desk = Desk::with_list(RING);
    assert_eq!(desk.make("-o a.txt list.txt").status, 0);
    assert_eq!((desk.read("list.txt"), desk.file_count()), (RING.into(), 2));
    assert_eq!(desk.make("-o list.txt").status, 2);
}

#[test]
fn the_board_is_small_or_the_one_given() {
    let desk = Desk::with_list("river\nroad\ndrive\n");
    let board = |arguments| {
        let lines = desk.make(arguments).json();
        let [.., best, last] = &lines[..] else {
            panic!("expected a layout and a last line")
        };
        assert_eq!(
            (best["places"].as_array().unwrap().len(), &last["left_out"]),
            (3, &json!([]))
        );
        assert_eq!(
            (&best["rows"], &best["cols"]),
            (&last["rows"], &last["cols"])
        );
        (
            last["rows"].as_u64().unwrap(),
            last["cols"].as_u64().unwrap(),
        )
    };
    let (rows, cols) = board("list.txt --json");
    assert!(rows * cols <= 30, "{rows}x{cols}");
    assert_eq!(board("list.txt --json --size 5x7"), (5, 7));
}

#[test]
fn words_left_out_are_named_with_the_reason() {
    let run =
        Desk::with_list("apple\npear\nfizz\npineapple\n").make("list.txt --size 5 --reveal fizz");
    assert_eq!(run.status, 0);
    for expected in [
        "(shares no letter with any other word): FIZZ",
        "(longer than the board): PINEAPPLE",
        "cannot reveal FIZZ",
    ] {
        assert!(run.stderr.contains(expected), "{}", run.stderr);
    }
}

#[test]
fn a_board_too_small_for_any_word_makes_no_file() {
    let desk = Desk::with_list(RING);
    let run = desk.make("list.txt --size 2 -o a.pdf --json");
    assert_eq!((run.status, desk.file_count()), (1, 1));
    assert_eq!(run.json().last().unwrap()["outcome"], "impossible");
}

#[test]
fn the_same_seed_and_steps_give_the_same_file() {
    let desk = Desk::with_list(
        "planet\ncomet\nmeteor\norbit\ncrater\nnebula\neclipse\ngalaxy\nrocket\nsaturn\n",
    );
    let pdf = |seed| {
        assert_eq!(
            desk.make(&format!("list.txt -o a.pdf --seed {seed}"))
                .status,
            0
        );
        desk.read("a.pdf")
    };
    let first = pdf(1);
    assert!(first == pdf(1));
    assert!((2..6).any(|seed| pdf(seed) != first));
}

#[test]
fn what_cannot_work_is_refused_before_the_search() {
    let list = "кот,It purrs \u{10FFFD}\nкит,It swims\n";
    let desk = Desk::with_list(list);
    for (arguments, expected) in [
        ("-o a.svg a.docx", "a.docx: the extension picks the format"),
        ("-o a", "pdf, svg, html, ipuz, puz, txt"),
        ("-o nowhere/a.svg", "cannot write in nowhere"),
        ("-o ./list.txt", "this is the word list"),
        ("-o a.svg a.puz", "a.puz: the .puz format cannot hold К"),
        ("-o a.pdf", "(U+10FFFD)"),
        ("-o a.pdf --font list.txt", "list.txt: not a TrueType"),
        ("--reveal dog", "\"dog\" is not in the word list"),
        ("--label up=Oben", "across, down"),
    ] {
        let run = desk.make(&format!("list.txt --json {arguments}"));
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{arguments}");
        assert!(run.stderr.contains(expected), "{arguments}: {}", run.stderr);
    }
    assert_eq!((desk.read("list.txt"), desk.file_count()), (list.into(), 1));
}

#[test]
fn a_word_that_fits_nowhere_needs_no_font() {
    let odd = "кит,It swims \u{10FFFD}\ncatamaran,It sails \u{10FFFD}\n";
    let run = Desk::with_list(&format!("{RING}{odd}")).make("list.txt --size 5 -o a.pdf a.puz");
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert!(run.stderr.contains("КИТ") && run.stderr.contains("CATAMARAN"));
}

#[test]
fn numbers_that_may_be_clues_are_not_dropped_in_silence() {
    let desk = Desk::with_list("Hastings,1066\nWaterloo,1815\n");
    assert!(desk.make("list.txt").stderr.contains("--columns word,clue"));
    let run = desk.make("list.txt --columns word,clue");
    assert!(run.stdout.contains(". 1066") && run.stderr.is_empty());
}

#[cfg(unix)]
#[test]
fn the_list_is_not_overwritten_through_a_link() {
    let desk = Desk::with_list(RING);
    std::os::unix::fs::symlink("list.txt", desk.0.path().join("link.txt")).unwrap();
    assert_eq!(desk.make("list.txt -o link.txt").status, 2);
    assert_eq!(desk.read("list.txt"), RING.as_bytes());
}
