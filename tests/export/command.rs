//! `klique skeleton make`, run as a user runs it.

use std::process::Command;

use serde_json::{Value, json};

use super::folder::{Folder, KLIQUE, NATURE, RING, Run};

#[test]
fn with_no_output_file_the_puzzle_is_printed() {
    let run = Folder::with_list(RING).make("list.txt --title Ring");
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
    let folder = Folder::with_list(RING);
    let run = folder.make("list.txt -o a.PDF a.svg -o a.html a.ipuz a.puz a.txt");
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
            String::from_utf8_lossy(&folder.read(name)).contains(sign),
            "{name}"
        );
    }
    assert_eq!(folder.file_count(), 7);
}

#[test]
fn the_list_may_come_after_the_output_names() {
    let folder = Folder::with_list(RING);
    assert_eq!(folder.make("-o a.txt list.txt").status, 0);
    assert_eq!(
        (folder.read("list.txt"), folder.file_count()),
        (RING.into(), 2)
    );
    assert_eq!(folder.make("-o list.txt").status, 2);
}

#[test]
fn the_board_is_small_or_the_one_given() {
    let folder = Folder::with_list("river\nroad\ndrive\n");
    let board = |arguments| {
        let lines = folder.make(arguments).json();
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
        Folder::with_list("apple\npear\nfizz\npineapple\n").make("list.txt --size 5 --reveal fizz");
    assert_eq!(run.status, 0);
    for expected in [
        "(shares no letter with the placed words): FIZZ",
        "(longer than the board): PINEAPPLE",
        "cannot reveal FIZZ",
    ] {
        assert!(run.stderr.contains(expected), "{}", run.stderr);
    }
}

#[test]
fn a_board_too_small_for_any_word_makes_no_file() {
    let folder = Folder::with_list(RING);
    let run = folder.make("list.txt --size 2 -o a.pdf --json");
    assert_eq!((run.status, folder.file_count()), (1, 1));
    assert_eq!(run.json().last().unwrap()["outcome"], "impossible");
}

#[test]
fn the_same_seed_and_steps_give_the_same_file() {
    let folder = Folder::with_list(
        "planet\ncomet\nmeteor\norbit\ncrater\nnebula\neclipse\ngalaxy\nrocket\nsaturn\n",
    );
    let pdf = |seed| {
        assert_eq!(
            folder
                .make(&format!("list.txt -o a.pdf --seed {seed}"))
                .status,
            0
        );
        folder.read("a.pdf")
    };
    let first = pdf(1);
    assert!(first == pdf(1));
    assert!((2..6).any(|seed| pdf(seed) != first));
}

#[test]
fn what_cannot_work_is_refused_before_the_search() {
    let list = "кот,It purrs \u{10FFFD}\nкит,It swims\n";
    let folder = Folder::with_list(list);
    for (arguments, expected) in [
        ("-o a.svg a.docx", "a.docx: the extension picks the format"),
        ("-o a", "pdf, svg, html, ipuz, puz, txt"),
        ("-o nowhere/a.svg", "cannot write in nowhere"),
        ("-o ./list.txt", "this is the word list"),
        ("-o a.svg a.puz", "a.puz: the .puz format cannot hold К"),
        ("-o a.pdf", "(U+10FFFD)"),
        ("-o a.pdf", "(see --font)"),
        ("-o a.pdf --font list.txt", "list.txt: not a TrueType"),
        ("--reveal dog", "\"dog\" is not in the word list"),
        ("--label up=Oben", "across, down"),
    ] {
        let run = folder.make(&format!("list.txt --json {arguments}"));
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{arguments}");
        assert!(run.stderr.contains(expected), "{arguments}: {}", run.stderr);
    }
    assert_eq!(
        (folder.read("list.txt"), folder.file_count()),
        (list.into(), 1)
    );
}

#[test]
fn a_word_that_fits_nowhere_needs_no_font() {
    let odd = "кит,It swims \u{10FFFD}\ncatamaran,It sails \u{10FFFD}\n";
    let run = Folder::with_list(&format!("{RING}{odd}")).make("list.txt --size 5 -o a.pdf a.puz");
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert!(run.stderr.contains("КИТ") && run.stderr.contains("CATAMARAN"));
}

#[test]
fn numbers_that_may_be_clues_are_not_dropped_in_silence() {
    let folder = Folder::with_list("Hastings,1066\nWaterloo,1815\n");
    assert!(
        folder
            .make("list.txt")
            .stderr
            .contains("--columns word,clue")
    );
    let run = folder.make("list.txt --columns word,clue");
    assert!(run.stdout.contains(". 1066") && run.stderr.is_empty());
}

#[cfg(unix)]
#[test]
fn the_list_is_not_overwritten_through_a_link() {
    let folder = Folder::with_list(RING);
    std::os::unix::fs::symlink("list.txt", folder.0.path().join("link.txt")).unwrap();
    assert_eq!(folder.make("list.txt -o link.txt").status, 2);
    assert_eq!(folder.read("list.txt"), RING.as_bytes());
}

#[test]
fn a_refusal_does_not_wait_for_the_search_to_end() {
    let folder = Folder::with_list(NATURE);
    let arguments = "list.txt --time=24h --threads=1 --json --title=\u{10FFFD} -o a.pdf";
    let output = folder.command(Command::new(KLIQUE), arguments).output();
    let run = Run::from(output.unwrap());
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains("(U+10FFFD)"), "{}", run.stderr);
}

#[test]
fn a_notice_names_its_files_and_its_flag_once() {
    let folder = Folder::with_list(RING);
    let run = folder.make("list.txt --paper letter --no-reveal-buttons -o a.pdf a.html a.txt");
    assert_eq!(
        run.stderr,
        "warning: a.pdf, a.txt: leaving out the Reveal buttons applies only to HTML (see --no-reveal-buttons)\n\
         warning: a.html, a.txt: the paper size applies only to PDF (see --paper)\n"
    );
    let printed = folder.make("list.txt --large-print --lengths --author Ada");
    assert!(printed.stderr.ends_with("(see --large-print)\n"));
    assert!(printed.stdout.starts_with("Crossword\nAda\n"));
    assert!(printed.stdout.contains("It purrs (3)"));
}

#[cfg(unix)]
#[test]
fn sigterm_writes_the_best_puzzle_however_often_it_comes() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let folder = Folder::with_list(NATURE);
    let arguments = "list.txt --time=24h --threads=1 --json -o a.pdf a.ipuz";
    let mut command = folder.command(Command::new(KLIQUE), arguments);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next().unwrap().unwrap();
    let rest = std::thread::spawn(|| lines.map(Result::unwrap).last());
    // Some of these arrive while the files are being written.
    while child.try_wait().unwrap().is_none() {
        let id = child.id().to_string();
        let kill = ["-c", "kill -TERM $0", &id];
        assert!(Command::new("sh").args(kill).status().unwrap().success());
    }
    assert_eq!(child.wait().unwrap().code(), Some(0));

    let last: Value = serde_json::from_str(&rest.join().unwrap().unwrap()).unwrap();
    assert_eq!(last["outcome"], "interrupted");
    let ipuz: Value = serde_json::from_slice(&folder.read("a.ipuz")).unwrap();
    let clues = ["Across", "Down"].map(|way| ipuz["clues"][way].as_array().unwrap().len());
    assert_eq!(last["words"], clues[0] + clues[1]);
    assert!(folder.read("a.pdf").ends_with(b"%%EOF"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_blamed_on_the_users_file_and_spoils_no_old_one() {
    let folder = Folder::with_list(RING);
    assert_eq!(folder.make("list.txt -o a.txt a.html").status, 0);
    let before = [folder.read("a.txt"), folder.read("a.html")];

    // A limit on the size of files, which the text is under and the page is over.
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 8; exec "$0" "$@""#, KLIQUE]);
    let mut command = folder.command(shell, "list.txt --title New -o a.txt a.html");
    let run = Run::from(command.output().unwrap());
    let cause = std::io::Error::from_raw_os_error(libc::EFBIG);
    assert_eq!(
        (run.status, run.stderr),
        (2, format!("error: a.html: {cause}\n"))
    );
    assert_eq!([folder.read("a.txt"), folder.read("a.html")], before);
    assert_eq!(folder.file_count(), 3);
}

#[test]
fn some_words_are_chosen_from_a_long_list_by_the_seed() {
    let word = |number: u32| -> String {
        let letters = [1, 10, 100, 1000].map(|unit| b"aeinorstld"[(number / unit % 10) as usize]);
        letters.into_iter().map(char::from).collect()
    };
    let entries = (0..6000).map(|number| format!("{},Clue {number}\n", word(number)));
    let folder = Folder::with_list(&entries.collect::<String>());
    let refused = folder.make("list.txt");
    assert!(refused.status == 2 && refused.stderr.contains("--words"));

    let chosen = |seed: u32| {
        let run = folder.make(&format!(
            "list.txt --json --words 8 --reveal aaaa --seed {seed}"
        ));
        let lines = run.json();
        let places = lines[lines.len() - 2]["places"].as_array().unwrap();
        let mut words: Vec<String> = places
            .iter()
            .map(|place| place["word"].to_string())
            .collect();
        words.sort();
        assert_eq!((words.len(), &*words[0]), (8, "\"AAAA\""));
        words
    };
    assert_eq!(chosen(1), chosen(1));
    assert_ne!(chosen(1), chosen(2));

    let short = Folder::with_list(RING).make("list.txt --words 9");
    assert!(short.status == 0 && short.stderr.contains("only 4"));
}

#[test]
fn the_language_tags_the_files() {
    let folder = Folder::with_list(RING);
    for (flag, is_tagged) in [("", false), (" --language de-CH", true)] {
        assert_eq!(
            folder
                .make(&format!("list.txt -o a.pdf a.html a.svg{flag}"))
                .status,
            0
        );
        for (name, tag) in [
            ("a.pdf", "/Lang (de-CH)"),
            ("a.html", r#"<html lang="de-CH""#),
            ("a.svg", r#"xml:lang="de-CH""#),
        ] {
            let text = String::from_utf8_lossy(&folder.read(name)).into_owned();
            assert_eq!(text.contains(tag), is_tagged, "{name}");
        }
    }
}
