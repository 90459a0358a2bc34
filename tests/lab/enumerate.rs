use std::io::Read;
use std::process::{Command, Stdio};

use klique::shapeshifter::lab::BitStrings;

use crate::{ENUM, run};

fn lines(strings: impl Iterator<Item = String>) -> String {
    strings.map(|string| string + "\n").collect()
}

fn in_batches(mut strings: BitStrings) -> String {
    let (mut text, mut batch) = (Vec::new(), Vec::new());
    while strings.next_lines(&mut batch) {
        text.extend(&batch);
    }
    String::from_utf8(text).unwrap()
}

#[test]
fn strings_and_batches_agree_with_counting() {
    for length in 1..=17 {
        for ones in 0..=length + 1 {
            let numbers =
                (0..1_u32 << length).filter(|number| number.count_ones() as usize == ones);
            let expected = lines(numbers.map(|number| format!("{number:0length$b}")));
            assert!(
                lines(BitStrings::new(length, ones)) == expected,
                "{length} {ones}"
            );
            assert!(
                in_batches(BitStrings::new(length, ones)) == expected,
                "{length} {ones}"
            );
        }
    }
}

#[test]
fn batches_take_over_from_the_iterator_anywhere() {
    for (length, ones, skipped) in [(14, 5, 3), (128, 2, 70), (129, 127, 1)] {
        let mut strings = BitStrings::new(length, ones);
        strings.nth(skipped);
        assert!(
            in_batches(strings.clone()) == lines(strings),
            "{length} {ones}"
        );
    }
}

#[test]
fn the_program_prints_the_strings_and_nothing_else() {
    assert_eq!(run(ENUM, "3 1", "").answer(), "001\n010\n100\n");
    assert_eq!(run(ENUM, "100 100", "").answer(), "1".repeat(100) + "\n");
    assert_eq!(
        run(ENUM, "100000 0", "").answer(),
        "0".repeat(100_000) + "\n"
    );
    assert_eq!(run(ENUM, "0 0", "").answer(), "\n");
    assert_eq!(run(ENUM, "2 3", "").answer(), "");
}

#[test]
fn wrong_arguments_get_the_usage() {
    for arguments in ["", "3", "3 1 1", "x 1", "3 -1"] {
        assert_eq!(
            run(ENUM, arguments, "").complaint(),
            "usage: enum length ones\n"
        );
    }
}

#[test]
fn a_length_past_the_limit_is_told_the_limit() {
    for arguments in ["100000001 1", "99999999999999999999999 1"] {
        assert_eq!(
            run(ENUM, arguments, "").complaint(),
            "Too large -- length may be at most 100000000\n"
        );
    }
    assert_eq!(run(ENUM, "3 99999999999999999999999", "").answer(), "");
}

#[test]
fn an_endless_listing_starts_at_once_and_ends_quietly_when_the_pipe_closes() {
    let mut command = Command::new(ENUM);
    command
        .args(["100000", "50000"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut first = vec![0; 100_001];
    child.stdout.take().unwrap().read_exact(&mut first).unwrap();
    assert!(first == ("0".repeat(50_000) + &"1".repeat(50_000) + "\n").as_bytes());
    let end = child.wait_with_output().unwrap();
    assert!(!end.status.success() && end.stderr.is_empty(), "{end:?}");
}
