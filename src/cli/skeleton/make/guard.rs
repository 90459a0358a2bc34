//! The files that `make` will not replace, since they hold someone's work.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::source::Origin;
use crate::cli::input::Input;
use crate::export::{Document, Format};
use crate::wordlist::WordList;

pub(super) struct Guard<'a> {
    pub file: &'a Input,
    pub origin: Origin,
    pub list: &'a WordList,
    /// As in `-o out.pdf *.txt`, which takes all but the last of those files for outputs.
    pub is_list_last: bool,
    pub force: bool,
}

impl Guard<'_> {
    /// Why the puzzle must not be written to `path`, if it must not.
    pub fn objection(&self, path: &Path, format: Format) -> Option<String> {
        let is_source = is_same_file(path, self.file.path().unwrap_or(Path::new("/dev/stdin")));
        let loss = match (self.origin, format) {
            (Origin::Puzzle { is_whole: true }, Format::Ipuz) if is_source => return None,
            (Origin::Puzzle { .. }, Format::Ipuz) if is_source => "more than klique saves",
            _ if is_source => {
                return Some("this is the word list; give the puzzle another name".to_owned());
            }
            (Origin::Puzzle { .. }, Format::Ipuz) if self.is_list_last && path.is_file() => {
                "another puzzle"
            }
            (_, Format::Ipuz) if holds_other_words(path, self.list) => "a puzzle of other words",
            (_, Format::Text) if holds_other_text(path) => "something other than a puzzle",
            _ => return None,
        };
        let remedy = "give the puzzle another name, or replace the file with --force";
        (!self.force).then(|| format!("this file holds {loss}; {remedy}"))
    }
}

/// Whether it is a saved puzzle, most of whose answers are not in `list`. A new grid for the same list
/// may replace its old one.
fn holds_other_words(path: &Path, list: &WordList) -> bool {
    let answers = |list: &WordList| -> HashSet<String> {
        let words = list.to_words().into_iter();
        words.map(|word| word.spelling().to_owned()).collect()
    };
    let read = || {
        Input::from(path.as_os_str().to_owned())
            .bytes(Document::MAX_BYTES)
            .ok()
    };
    let saved = path.is_file().then(read).flatten();
    let saved = saved.and_then(|bytes| Document::open(&bytes).ok());
    saved.is_some_and(|saved| {
        let (earlier, later) = (answers(saved.list()), answers(list));
        2 * earlier.intersection(&later).count() < earlier.len()
    })
}

fn holds_other_text(path: &Path) -> bool {
    /// No puzzle takes as much.
    const MOST_BYTES: usize = 64 << 20;
    let is_puzzle = || {
        let bytes = Input::from(path.as_os_str().to_owned()).bytes(MOST_BYTES);
        bytes.is_ok_and(|bytes| str::from_utf8(&bytes).is_ok_and(is_text_puzzle))
    };
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) && !is_puzzle()
}

/// Whether `text` has the blocks of [`Format::Text`] and no others: a heading, and then a grid
/// with its lists, or a key, or both.
fn is_text_puzzle(text: &str) -> bool {
    let is_grid = |block: &str| {
        let starts: String = block.lines().flat_map(|line| line.chars().next()).collect();
        let inner_borders = starts.matches('├').count();
        starts == format!("┌│{}└", "├│".repeat(inner_borders))
    };
    let is_clue = |line: &str| {
        let number = line.trim_start().split_once('.');
        number.is_some_and(|(number, _)| number.parse::<usize>().is_ok())
    };
    let is_list = |block: &&str| {
        let is_clues = block.contains('\n') && block.lines().skip(1).all(is_clue);
        is_clues || block.lines().all(|words| words.contains(": "))
    };
    let blocks: Vec<&str> = text.trim_end().split("\n\n").collect();
    let (has_key, before_key) = match &blocks[..] {
        [before @ .., label, key] if is_grid(key) && !label.contains('\n') => (true, before),
        blocks => (false, blocks),
    };
    let worksheet = match before_key {
        [heading, rest @ ..] if heading.lines().count() <= 2 => rest,
        untitled => untitled,
    };
    match worksheet {
        [] => has_key,
        [grid, lists @ ..] => is_grid(grid) && lists.iter().all(is_list),
    }
}

fn is_same_file(first: &Path, second: &Path) -> bool {
    matches!((fs::canonicalize(first), fs::canonicalize(second)), (Ok(first), Ok(second)) if first == second)
}
