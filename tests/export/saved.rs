//! `klique skeleton make` with a saved puzzle.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::process::Command;

use serde_json::{Value, json};

use super::folder::{Folder, KLIQUE, RING, Run, SKY, Spot};

fn with_saved(list: &str, flags: &str) -> Folder {
    let folder = Folder::with_list(list);
    let run = folder.make(format!("list.txt -o saved.ipuz saved.pdf {flags}").trim_end());
    assert_eq!(run.status, 0, "{}", run.stderr);
    folder
}

/// Whether the words that both files have lie the same way to each other.
fn is_kept(folder: &Folder, later: &str) -> bool {
    let (before, after) = (folder.words_in("saved.ipuz"), folder.words_in(later));
    let shifts = before.iter().filter_map(|(word, old)| {
        let new = after.get(word)?;
        Some((new.0 - old.0, new.1 - old.1, new.2 == old.2))
    });
    let shifts: HashSet<_> = shifts.collect();
    shifts.len() == 1 && shifts.iter().all(|shift| shift.2)
}

/// Tries `new` at every place where it would cross one of `words`.
fn has_room(words: &BTreeMap<String, Spot>, new: &str) -> bool {
    let step = |(row, col, is_down): Spot, by: isize| match is_down {
        true => (row + by, col),
        false => (row, col + by),
    };
    let mut grid = HashMap::new();
    for (word, &spot) in words {
        grid.extend((0..).map(|by| step(spot, by)).zip(word.chars()));
    }
    let fits = |spot: Spot| {
        let has = |by| grid.contains_key(&step(spot, by));
        let is_legal = |(by, letter)| match (step(spot, by), grid.get(&step(spot, by))) {
            (_, Some(&there)) => there == letter && !has(by + 1),
            ((row, col), None) => [-1, 1]
                .iter()
                .all(|&side| !grid.contains_key(&step((row, col, !spot.2), side))),
        };
        let length = new.len() as isize;
        !has(-1) && !has(length) && (0..length).any(has) && (0..).zip(new.chars()).all(is_legal)
    };
    let mut starts = (-10..30).flat_map(|row| (-10..30).map(move |col| (row, col)));
    starts.any(|(row, col)| fits((row, col, false)) || fits((row, col, true)))
}

#[test]
fn a_saved_puzzle_is_printed_again_with_no_search() {
    let folder = with_saved(
        SKY,
        "--seed 5 --title Sky --lengths --paper letter --no-shading",
    );
    let again = "saved.ipuz --time=24h --json -o again.pdf again.ipuz";
    let run = Run::from(
        folder
            .command(Command::new(KLIQUE), again)
            .output()
            .unwrap(),
    );
    assert_eq!((run.status, &*run.stderr), (0, ""));
    assert_eq!(run.json()[0]["words"], 10);
    assert_eq!(run.json()[1]["steps"], 0);
    assert!(folder.read("again.pdf") == folder.read("saved.pdf"));
    assert_eq!(folder.read("again.ipuz"), folder.read("saved.ipuz"));

    let key = folder.make("saved.ipuz --sheets key");
    assert!(key.stdout.starts_with("Sky\n\nAnswer key\n") && key.stderr.is_empty());
    assert!(folder.make("saved.ipuz").stdout.contains("A path (5)"));
    assert!(
        folder
            .make("saved.ipuz --no-lengths")
            .stdout
            .contains("A path\n")
    );
}

#[test]
fn a_corrected_or_sorted_list_keeps_the_very_grid_and_the_settings() {
    let folder = with_saved(SKY, "--seed 5 --title Sky");
    let corrected = SKY.replace("tale", "tail");
    let mut lines: Vec<&str> = corrected.lines().collect();
    lines[1..].sort_unstable();
    folder.write("list.txt", lines.join("\n"));
    let run = folder.make("list.txt --start saved.ipuz -o new.ipuz");
    assert_eq!((run.status, &*run.stderr), (0, ""));
    assert_eq!(folder.words_in("new.ipuz"), folder.words_in("saved.ipuz"));
    let text = folder.make("new.ipuz").stdout;
    assert!(text.starts_with("Sky\n") && text.contains("It has a tail"));
}

#[test]
fn words_are_added_and_removed_around_the_others() {
    let folder = with_saved(SKY, "");
    let mut roomy = 0;
    for word in ["STAR", "MOON", "QUASAR", "SUN", "VENUS", "ASTEROID"] {
        folder.write("list.txt", format!("{SKY}{word},A new one\n"));
        let run = folder.make("list.txt --start saved.ipuz -o more.ipuz");
        assert_eq!(folder.words_in("more.ipuz").len(), 11, "{word}");
        let has_room = has_room(&folder.words_in("saved.ipuz"), word);
        assert_eq!(is_kept(&folder, "more.ipuz"), has_room, "{word}");
        assert_eq!(run.stderr.contains("had to move"), !has_room, "{word}");
        roomy += usize::from(has_room);
    }
    assert!(roomy > 0);

    // Without a word that joined them, some must move, and then the user is told.
    for gone in SKY.lines().skip(1) {
        folder.write("list.txt", SKY.replace(&format!("{gone}\n"), ""));
        let run = folder.make("list.txt --start saved.ipuz -o fewer.ipuz");
        assert_eq!(folder.words_in("fewer.ipuz").len(), 9, "{gone}");
        let is_told = run.stderr.contains("had to move");
        assert_eq!(is_kept(&folder, "fewer.ipuz"), !is_told, "{gone}");
    }
}

#[test]
fn the_list_is_spelled_as_the_puzzle_that_it_starts_from() {
    let folder = with_saved("Käse,Aus Milch\nBär,Er brummt\n", "--language de");
    assert_eq!(
        folder
            .make("list.txt --start saved.ipuz -o new.ipuz")
            .status,
        0
    );
    assert_eq!(folder.read("new.ipuz"), folder.read("saved.ipuz"));
}

#[test]
fn the_words_chosen_from_a_long_list_stay_chosen() {
    let folder = with_saved(SKY, "--words 5 --seed 3");
    folder.write(
        "list.txt",
        format!("{SKY}star,The Sun is one\nmoon,It wanes\n"),
    );
    folder.make("list.txt --start saved.ipuz -o new.ipuz");
    assert_eq!(folder.words_in("new.ipuz"), folder.words_in("saved.ipuz"));
    let mut words = Command::new(KLIQUE);
    words.args(["skeleton", "words", "new.ipuz", "--json"]);
    let run = Run::from(words.current_dir(folder.0.path()).output().unwrap());
    assert_eq!(run.json().len(), 12);
    assert_eq!(
        run.json()[11],
        json!({ "word": "MOON", "points": 1, "clue": "It wanes" })
    );
}

#[test]
fn a_new_grid_takes_fresh_and_a_seed_alone_says_so() {
    let folder = with_saved(SKY, "--size 14");
    let run = folder.make("saved.ipuz --seed 9 -o same.ipuz");
    assert!(run.stderr.contains("add --fresh") && is_kept(&folder, "same.ipuz"));
    let is_new = |seed| {
        folder.make(&format!("saved.ipuz --fresh --seed {seed} -o new.ipuz"));
        folder.words_in("new.ipuz").len() == 10 && !is_kept(&folder, "new.ipuz")
    };
    assert!((1..6).any(is_new));
}

#[test]
fn a_puzzle_is_saved_over_itself_only_if_nothing_is_lost() {
    let folder = with_saved(RING, "");
    assert_eq!(
        folder.make("saved.ipuz --title New -o saved.ipuz").status,
        0
    );
    assert!(folder.make("saved.ipuz").stdout.starts_with("New\n"));

    let mut file: Value = serde_json::from_slice(&folder.read("saved.ipuz")).unwrap();
    file["copyright"] = json!("Nobody");
    folder.write("other.ipuz", file.to_string());
    // The second is what a shell makes of `-o all.pdf *.ipuz`.
    for arguments in [
        "other.ipuz -o other.ipuz",
        "-o all.pdf other.ipuz saved.ipuz",
    ] {
        let run = folder.make(arguments);
        assert!(
            run.status == 2 && run.stderr.contains("--force"),
            "{arguments}"
        );
        assert_eq!(folder.read("other.ipuz"), file.to_string().as_bytes());
    }
    assert_eq!(folder.make("other.ipuz --force -o other.ipuz").status, 0);
}

#[test]
fn a_file_that_is_no_puzzle_is_named() {
    let folder = Folder::with_list(RING);
    folder.write("cut.ipuz", "{\"kind\":");
    for (arguments, expected) in [
        ("cut.ipuz", "cut.ipuz: line 1: not valid ipuz"),
        (
            "list.txt --start list.txt",
            "list.txt: line 1: not valid ipuz",
        ),
        ("list.txt --start none.ipuz", "none.ipuz"),
    ] {
        let run = folder.make(arguments);
        assert!(
            run.status == 2 && run.stderr.contains(expected),
            "{}",
            run.stderr
        );
    }
}
