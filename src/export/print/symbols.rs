//! Decides whether a PDF can do without the characters that no font has.

use std::collections::HashSet;

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::fonts::FontStack;
use crate::export::crossword::Answer;
use crate::export::error::{name_letters, name_some};
use crate::export::{Crossword, Error};

/// Makes an emoji of the digit before it.
const KEYCAP: char = '\u{20E3}';

/// The notice for the emoji and other pictures that the PDF must leave out, if there are any.
///
/// # Errors
///
/// If a letter is missing, or a picture in a clue that has no words.
pub fn check_missing(puzzles: &[Crossword], fonts: &FontStack) -> Result<Option<String>, Error> {
    let missing = &fonts.missing;
    if missing.is_empty() {
        return Ok(None);
    }
    let answers = || puzzles.iter().flat_map(|puzzle| &puzzle.answers);
    let clues = answers().filter_map(|answer| answer.entry.clue());
    let wordless: Vec<&str> = clues
        .filter(|clue| !fonts.drawable(clue).contains(char::is_alphanumeric))
        .collect();
    let is_needed = |grapheme: &&String| {
        !grapheme.contains(is_picture) || wordless.iter().any(|clue| clue.contains(*grapheme))
    };
    let needed: Vec<String> = missing.iter().filter(is_needed).cloned().collect();
    if !needed.is_empty() {
        return Err(Error::MissingLetters(needed));
    }

    let mut notice = format!(
        "left out {}, which no available font has",
        name_letters(missing)
    );
    let is_changed = |answer: &&Answer| {
        let clue = answer.entry.clue();
        clue.is_some_and(|clue| fonts.drawable(clue) != clue)
    };
    let mut named = HashSet::new();
    let is_new = |answer: &&Answer| named.insert(answer.entry.word().to_owned());
    let mut changed = answers().filter(is_changed).filter(is_new).peekable();
    if changed.peek().is_some() {
        notice += &format!("; check {}", name_some(changed.map(Answer::name_of_clue)));
    }
    Ok(Some(notice))
}

fn is_picture(character: char) -> bool {
    character == KEYCAP || character.general_category() == GeneralCategory::OtherSymbol
}
