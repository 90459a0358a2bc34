//! `klique skeleton words`, and the sample lists.

use std::process::{Command, Output};

use crate::read;

fn words(text: &str, flags: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("list.txt"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_klique"));
    command
        .current_dir(&folder)
        .args(["skeleton", "words", "list.txt"])
        .args(flags)
        .output()
        .unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn json_lines_are_themselves_a_list() {
    let output = words("ice cream,Cold treat,3\nमछली,,1\n", &["--json"]);
    let expected = r#"{"word":"ICECREAM","points":3,"clue":"Cold treat","enumeration":"(3,5)"}
{"word":"मछली","points":1,"clue":null,"cells":["म","छ","ली"]}
"#;
    assert_eq!(text(&output.stdout), expected);
    assert_eq!(
        crate::summary(&read(expected)),
        "ICECREAM*3=Cold treat | मछली"
    );
}

#[test]
fn the_table_ends_with_the_reading_and_warnings_go_to_standard_error() {
    let output = words("yo-yo - Toy\nkite - Flier\nKite - Bird\n", &[]);
    let expected = r#" line  answer      points  clue
    1  YOYO (2-2)       1  Toy
    2  KITE (4)         1  Flier

2 words, read as a table, in UTF-8; separator " - "; columns word,clue.
"#;
    assert_eq!(text(&output.stdout), expected);
    assert!(text(&output.stderr).starts_with("warning: list.txt: line 3: KITE is a repeat"));
    assert!(output.status.success());
}

#[test]
fn flags_reach_the_reader() {
    let flags = "--json --format table --encoding utf-8 --separator tab --skip 1 --header yes --columns clue,word --dotted-i yes --drop-accents";
    let output = words(
        "junk\nfoo\tbar\nhat\tképi\n",
        &flags.split(' ').collect::<Vec<_>>(),
    );
    assert_eq!(
        text(&output.stdout),
        "{\"word\":\"KEPI\",\"points\":1,\"clue\":\"hat\"}\n"
    );
}

#[test]
fn advice_names_the_flag() {
    let output = words("dog,perro\ncat,gato\n", &[]);
    assert!(text(&output.stderr).ends_with("if it does, use --columns clue,word\n"));
    let output = words("break a leg\nhit the sack\n", &[]);
    assert!(text(&output.stderr).contains("if it is a phrase, use --format lines"));
    let output = words("Tür\n", &["--json", "--language", "de"]);
    assert!(text(&output.stdout).contains("TUER"));
}

#[test]
fn a_fault_is_status_2_with_the_file_and_the_line() {
    let output = words("TIN 4\nLEAD 0\n", &[]);
    assert_eq!((output.status.code(), text(&output.stdout)), (Some(2), ""));
    assert!(text(&output.stderr).starts_with("error: list.txt: line 2: "));
}

#[test]
fn the_samples_are_read_without_a_warning() {
    let scored = read(include_bytes!("../../examples/lists/nature.txt"));
    assert_eq!((scored.entries().len(), scored.warnings()), (200, &[][..]));
    let clued = read(include_bytes!("../../examples/lists/space.csv"));
    assert_eq!((clued.entries().len(), clued.warnings()), (30, &[][..]));
    assert!(clued.entries().iter().all(|entry| entry.clue().is_some()));
}
