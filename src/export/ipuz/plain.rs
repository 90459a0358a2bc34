//! Works out a document from the standard fields alone, such that it prints as the file does.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::extension::cells;
use super::standard::{Clue, Sheet};
use crate::export::crossword::UNTITLED;
use crate::export::document::{Contents, Row, Spelling};
use crate::export::lists::split_lengths;
use crate::export::options::Look;
use crate::export::{Document, Label};
use crate::skeleton::{Direction, Place, Word};
use crate::wordlist::Alphabet;

/// One language for each way of spelling that is not just the dropping of accents.
const CUSTOMS: [&str; 7] = ["de", "nl", "es", "sv", "da", "he", "tr"];

pub fn document(sheet: &Sheet) -> Result<Document, String> {
    if sheet.layout.places().is_empty() {
        return Err("its grid has no words".to_owned());
    }
    let notes = sheet
        .word_notes
        .iter()
        .filter_map(|line| line.split_once(": "));
    let (headings, lists): (Vec<&str>, Vec<&str>) = notes.unzip();
    let (spelling, bank) = spell_bank(&lists, sheet);
    let mut look = look(sheet, &headings, &bank);

    let alphabet = spelling.alphabet();
    let is_fill_in = headings
        .iter()
        .any(|heading| letters_label(heading).is_some());
    look.word_bank = !is_fill_in && bank.len() == sheet.layout.places().len();
    let mut entries = Vec::new();
    for (place, clue) in sheet.words() {
        let typed = bank.get(place.word().spelling());
        let mut row = row(place.word(), typed.map(String::as_str), clue, &alphabet);
        if !look.lengths && !clue.enumeration.contains([',', '-']) {
            row.clue.clone_from(&clue.text);
        }
        // Without a word bank for all, the words that are listed are those that have no clue.
        if typed.is_some() && (!look.word_bank || row.clue == Label::NoClue.english()) {
            reword(&mut look, Label::NoClue, &std::mem::take(&mut row.clue));
        }
        entries.push(row);
    }
    let contents = Contents {
        entries,
        spelling,
        look,
        ..Contents::default()
    };
    with_given_letters(sheet.lay_out(contents)?, sheet)
}

/// The entry for a word of the grid. Unless it is known how it was `typed`, its parts are told by
/// its enumeration.
pub fn row(word: &Word, typed: Option<&str>, clue: &Clue, alphabet: &Alphabet) -> Row {
    let row = Row {
        answer: typed.map_or_else(|| in_parts(word, &clue.enumeration), str::to_owned),
        clue: without_lengths(clue).to_owned(),
        ..Row::default()
    };
    row.with_cells(&cells(word), alphabet)
}

/// The clue without the answer's lengths, if it ends in those.
pub fn without_lengths(clue: &Clue) -> &str {
    match split_lengths(&clue.text) {
        (words, lengths) if lengths == format!("({})", clue.enumeration) => words,
        _ => &clue.text,
    }
}

/// `ICE CREAM` for `3,5`.
fn in_parts(word: &Word, enumeration: &str) -> String {
    let (mut cells, mut text) = (word.cells(), String::new());
    let gaps = enumeration
        .trim_matches(['(', ')'])
        .split_inclusive([',', '-', ' ']);
    for part in gaps.filter(|part| part.starts_with(|first: char| first.is_ascii_digit())) {
        let length = part.trim_end_matches([',', '-', ' ']).parse().unwrap_or(0);
        text.extend(cells.by_ref().take(length));
        if length > 0 && cells.len() > 0 {
            text.push(if part.ends_with('-') { '-' } else { ' ' });
        }
    }
    match cells.len() {
        0 => text,
        _ => word.spelling().to_owned(),
    }
}

/// How the word bank's words were spelled into the grid, and what was typed for each.
fn spell_bank(lists: &[&str], sheet: &Sheet) -> (Spelling, HashMap<String, String>) {
    let grid: HashSet<Vec<String>> = sheet
        .words()
        .map(|(place, _)| cells(place.word()))
        .collect();
    let bank = |spelling: Spelling| {
        let (alphabet, mut bank) = (spelling.alphabet(), HashMap::new());
        for list in lists {
            let pieces: Vec<&str> = list.split(", ").collect();
            // An answer may itself have commas.
            for typed in (1..=3).flat_map(|count| pieces.windows(count)) {
                let typed = typed.join(", ");
                let (cells, _) = alphabet.cells_and_lengths(&typed);
                if grid.contains(&cells) {
                    bank.entry(cells.concat()).or_insert(typed);
                }
            }
        }
        (spelling, bank)
    };
    let spelling = |language: &str, drop_accents, dotted_i| Spelling {
        language: language.parse().ok(),
        drop_accents,
        dotted_i,
    };
    let unnamed = [spelling("", true, None), spelling("", false, Some(true))];
    let others = unnamed
        .into_iter()
        .chain(CUSTOMS.map(|tag| spelling(tag, false, None)));
    others
        .map(bank)
        .fold(bank(Spelling::default()), |best, other| {
            if other.1.len() > best.1.len() {
                other
            } else {
                best
            }
        })
}

fn look(sheet: &Sheet, headings: &[&str], bank: &HashMap<String, String>) -> Look {
    let has_lengths = |clue: &Clue| without_lengths(clue) != clue.text;
    let single_words = sheet
        .words()
        .filter(|(_, clue)| !clue.enumeration.contains([',', '-']));
    let mut look = Look {
        title: sheet
            .title
            .clone()
            .filter(|title| !UNTITLED.contains(&&**title)),
        author: sheet.author.clone(),
        lengths: single_words.count() > 0 && sheet.words().all(|(_, clue)| has_lengths(clue)),
        ..Look::default()
    };
    for (direction, heading) in &sheet.headings {
        let label = match direction {
            Direction::Across => Label::Across,
            Direction::Down => Label::Down,
        };
        reword(&mut look, label, heading);
    }
    match headings
        .first()
        .filter(|_| !bank.is_empty())
        .map(|it| (it, letters_label(it)))
    {
        Some((_, Some(letters))) => reword(&mut look, Label::Letters, letters),
        Some((heading, None)) => reword(&mut look, Label::WordBank, heading),
        None => {}
    }
    look
}

/// The `letters` of a heading such as `5 letters`.
fn letters_label(heading: &str) -> Option<&str> {
    let (length, label) = heading.split_once(' ')?;
    length.parse::<usize>().is_ok().then_some(label)
}

fn reword(look: &mut Look, label: Label, wording: &str) {
    if wording != label.english() {
        look.labels.insert(label, wording.to_owned());
    }
}

/// Reveals the words that the file fills in. Its other given letters are either the hints that we
/// would give, or are kept one by one.
fn with_given_letters(document: Document, sheet: &Sheet) -> Result<Document, String> {
    let mut options = document.options().clone();
    let is_given = |place: &&Place| place.cells().all(|(cell, _)| sheet.given.contains(&cell));
    let mut letters = sheet.given.clone();
    for place in sheet.layout.places().iter().filter(is_given) {
        options = options.reveal(place.word().spelling());
        place
            .cells()
            .for_each(|(cell, _)| _ = letters.remove(&cell));
    }
    let hinted = document.with_options(options.clone());
    let crossword = hinted.crossword().map_err(|cause| cause.to_string())?;
    if crossword.given().collect::<BTreeSet<_>>() == sheet.given {
        return Ok(hinted);
    }
    for place in sheet.layout.places() {
        let offsets = place
            .cells()
            .enumerate()
            .filter(|(_, (cell, _))| letters.remove(cell));
        let word = place.word().spelling();
        options
            .look
            .given
            .extend(offsets.map(|(offset, _)| (word.to_owned(), offset)));
    }
    Ok(hinted.with_options(options.hint_letters(false)))
}
