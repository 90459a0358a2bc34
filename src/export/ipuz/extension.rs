//! Our own field of an ipuz file: what the standard ones cannot hold.
//!
//! A clue, the title and the author are stored only in the standard fields, where other programs
//! edit them. A clue that is printed with a blank, or stands in for none, is here in both forms, so that
//! such an edit shows.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::plain;
use super::standard::Sheet;
use crate::export::crossword::UNTITLED;
use crate::export::document::Contents;
use crate::export::{Crossword, Document};
use crate::skeleton::Word;

/// An extension's name begins with a domain, backwards. This one belongs to nobody.
pub const NAME: &str = "local.klique:document";
/// A later release reads every earlier version, and raises this if an earlier one would misread it.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Extension {
    version: u64,
    /// Whether the title is one that we made up.
    #[serde(default)]
    untitled: bool,
    #[serde(flatten)]
    contents: Contents,
}

pub fn write(document: &Document, puzzle: Option<&Crossword>) -> Value {
    let printed: HashMap<&str, String> = puzzle
        .iter()
        .flat_map(|puzzle| {
            puzzle
                .answers
                .iter()
                .map(|it| (it.entry.word(), puzzle.clue(it)))
        })
        .collect();
    let mut contents = document.contents_with(|entry, row| {
        if let Some(printed) = printed.get(entry.word()) {
            (row.word, row.cells) = (Some(entry.word().to_owned()), None);
            row.lengths = *printed == format!("{} {}", row.clue, entry.enumeration());
            if row.lengths || *printed == row.clue {
                row.clue.clear();
            } else {
                row.printed = Some(printed.clone());
            }
        }
    });
    contents.look.author = None;
    json!(Extension {
        version: VERSION,
        untitled: contents.look.title.take().is_none(),
        contents,
    })
}

pub fn read(field: &Value) -> Result<Extension, String> {
    match field["version"].as_u64() {
        Some(1..=VERSION) => Extension::deserialize(field)
            .map_err(|cause| format!("its field {NAME:?} is damaged: {cause}")),
        Some(later @ 1..) => Err(format!(
            "a later klique saved it, as version {later}; this one opens versions up to {VERSION}"
        )),
        _ => Err(format!("its field {NAME:?} is damaged: it has no version")),
    }
}

impl Extension {
    /// The contents, with what is stored in the standard fields alone.
    pub fn complete(self, sheet: &Sheet) -> Contents {
        let mut contents = self.contents;
        let (look, alphabet) = (&mut contents.look, contents.spelling.alphabet());
        let mark = look
            .mark()
            .map_or(String::new(), |mark| format!("({mark})"));
        let title = sheet.title.as_deref();
        let title = title.map(|title| title.strip_suffix(&mark).unwrap_or(title).trim_end());
        let is_made_up = |title: &&str| self.untitled && UNTITLED.contains(title);
        look.title = title.filter(|title| !is_made_up(title)).map(str::to_owned);
        look.author.clone_from(&sheet.author);

        let words = sheet
            .words()
            .map(|(place, clue)| (place.word().spelling(), (place, clue)));
        let mut unlisted: HashMap<&str, _> = words.collect();
        // Another program has taken these words out of the grid, and their clues with them.
        let is_gone = |word: &str| !unlisted.contains_key(word);
        contents
            .entries
            .retain(|row| !row.word.as_deref().is_some_and(is_gone));
        for row in &mut contents.entries {
            let (word, printed) = (row.word.take(), row.printed.take());
            let has_lengths = std::mem::take(&mut row.lengths) || printed.is_some();
            let Some((place, clue)) = word.and_then(|word| unlisted.remove(&*word)) else {
                continue;
            };
            if printed.as_ref().is_none_or(|printed| *printed != clue.text) {
                row.clue = match has_lengths {
                    true => plain::without_lengths(clue).to_owned(),
                    false => clue.text.clone(),
                };
            }
            *row = row.clone().with_cells(&cells(place.word()), &alphabet);
        }
        // Another program has put these words in the grid.
        if !unlisted.is_empty() {
            let rows = contents.entries.iter();
            let listed: HashSet<String> = rows.map(|row| alphabet.word(&row.answer)).collect();
            let is_new = |word: &str| unlisted.contains_key(word) && !listed.contains(word);
            let new = sheet
                .words()
                .filter(|(place, _)| is_new(place.word().spelling()));
            let rows = new.map(|(place, clue)| plain::row(place.word(), None, clue, &alphabet));
            contents.entries.extend(rows);
        }
        contents
    }
}

pub fn cells(word: &Word) -> Vec<String> {
    word.cells().map(str::to_owned).collect()
}
