//! Word lists, as people type and save them.
#![cfg(feature = "wordlist")]

#[cfg(feature = "cli")]
mod command;
mod documents;
mod encodings;
mod generated;
mod glossaries;
mod letters;
mod limits;
mod lines;
mod reports;
mod sense;
mod structured;
mod tables;
mod word;
mod workbooks;

use klique::wordlist::{self, Advice, Entry, Options, WordList};

fn read(bytes: impl AsRef<[u8]>) -> WordList {
    read_with(bytes, |_| {})
}

fn read_with(bytes: impl AsRef<[u8]>, set: impl FnOnce(&mut Options)) -> WordList {
    try_read(bytes, set).expect("the list is read")
}

fn try_read(
    bytes: impl AsRef<[u8]>,
    set: impl FnOnce(&mut Options),
) -> Result<WordList, wordlist::Error> {
    let mut options = Options::default();
    set(&mut options);
    wordlist::read(bytes.as_ref(), &options)
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    match try_read(bytes, |_| {}) {
        Ok(list) => format!("(read as {})", summary(&list)),
        Err(error) => error.worded(as_flag),
    }
}

/// The entries in short: `SUN*3=A star | MOON`.
fn summary(list: &WordList) -> String {
    let entry = |entry: &Entry| {
        let points = (entry.points() != 1).then(|| format!("*{}", entry.points()));
        let clue = entry.clue().map(|clue| format!("={clue}"));
        [
            entry.word().to_owned(),
            points.unwrap_or_default(),
            clue.unwrap_or_default(),
        ]
        .concat()
    };
    list.entries()
        .iter()
        .map(entry)
        .collect::<Vec<_>>()
        .join(" | ")
}

/// Advice as the command line gives it.
fn as_flag(advice: &Advice) -> String {
    format!("--{} {}", advice.setting(), advice.value().unwrap_or(""))
}

fn warnings(list: &WordList) -> String {
    list.warnings()
        .iter()
        .map(|warning| warning.worded(as_flag) + "\n")
        .collect()
}

/// Checks that each text has the summary beside it, and gives no warning.
#[track_caller]
fn assert_read(cases: &[(&str, &str)]) {
    let cases: Vec<_> = cases
        .iter()
        .map(|&(text, entries)| (text, entries, ""))
        .collect();
    assert_warned(&cases);
}

/// Checks that each text has the summary beside it, and a warning with the given words in it.
#[track_caller]
fn assert_warned(cases: &[(&str, &str, &str)]) {
    let fault = |&(text, entries, warning): &(&str, &str, &str)| match try_read(text, |_| {}) {
        Ok(list) => {
            let (found, warned) = (summary(&list), warnings(&list));
            let right = found == entries
                && warned.contains(warning)
                && warned.is_empty() == warning.is_empty();
            (!right).then(|| format!("{text:?}\n  read as {found}\n  warnings {warned:?}\n"))
        }
        Err(error) => Some(format!("{text:?}\n  refused: {error}\n")),
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{faults}");
}

/// Checks that each text is refused with the given words.
#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    let fault = |&(text, words): &(&str, &str)| {
        let message = refusal(text);
        (!message.contains(words)).then(|| format!("{text:?}\n  {message}\n"))
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{faults}");
}
