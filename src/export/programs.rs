//! Notices for the puzzles that a crossword program is known to get wrong.

use super::crossword::Answer;
use super::error::{name_letters, name_some};
use super::{Crossword, Format, Rendered, Setting};

/// In characters. Across Lite is reported to crash on a longer clue, and to cut longer notes.
const ACROSS_LITE_CLUE: usize = 505;
const ACROSS_LITE_NOTES: usize = 1023;

pub fn note_failures(puzzle: &Crossword, format: Format, file: &mut Rendered) {
    let has_given = puzzle.given().next().is_some();
    match format {
        Format::Ipuz => {
            note_grid(puzzle, file);
            if has_given {
                file.note("Exolve does not show the given letters", None);
            }
        }
        Format::Puz => {
            note_grid(puzzle, file);
            if has_given {
                let notice = "Exolve and Crossword Nexus do not show the given letters; Nexus does from .ipuz";
                file.note(notice, None);
            }
            note_markup(puzzle, file);
            note_lengths(puzzle, file);
        }
        Format::Pdf | Format::Svg | Format::Html | Format::Text => {}
    }
}

fn note_grid(puzzle: &Crossword, file: &mut Rendered) {
    let is_plain = |letter: &String| matches!(letter.as_bytes(), [b'A'..=b'Z']);
    let mut letters = puzzle.cells.values().map(|cell| &cell.letter);
    let Some(letter) = letters.find(|letter| !is_plain(letter)) else {
        return;
    };
    let mut notice = format!(
        "Exolve refuses a grid with anything but A to Z, such as {}",
        name_letters([letter])
    );
    if puzzle.right_to_left {
        notice += ", and across runs from right to left only in programs that read a clue's cells, as Crossword Nexus does";
    }
    let is_accented = matches!(letter.chars().next(), Some('À'..='ž'));
    file.note(notice, is_accented.then_some(Setting::DropAccents));
}

/// `.puz` has no way to escape text, and programs that run in a browser take it for HTML.
fn note_markup(puzzle: &Crossword, file: &mut Rendered) {
    let others = [
        ("the title", puzzle.title()),
        ("the author", puzzle.author().unwrap_or_default()),
        ("the word bank", &puzzle.puz_notes()),
    ];
    let others = others.iter().filter(|(_, text)| looks_like_markup(text));
    let clues = clues_where(puzzle, looks_like_markup);
    let places: Vec<String> = others.map(|&(name, _)| name.into()).chain(clues).collect();
    if !places.is_empty() {
        let places = name_some(places.into_iter());
        let notice = format!(
            "Exolve and Crossword Nexus take < or & in {places} for HTML, and may drop text; .ipuz keeps it"
        );
        file.note(notice, None);
    }
}

/// Whether an HTML parser would find a tag or a character reference in `text`.
fn looks_like_markup(text: &str) -> bool {
    let opens_tag = |next: char| next.is_ascii_alphabetic() || matches!(next, '/' | '!' | '?');
    let is_name = |name: &str| {
        let rest = name.strip_prefix('#').unwrap_or(name);
        name.len() > 1 && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let after = |sign| text.split(sign).skip(1);
    after('<').any(|rest| rest.starts_with(opens_tag))
        || after('&').any(|rest| rest.split_once(';').is_some_and(|(name, _)| is_name(name)))
}

fn note_lengths(puzzle: &Crossword, file: &mut Rendered) {
    // Plain punctuation can be longer than what it stands for.
    let length = |text: &str| super::puz::simplified(text).chars().count();
    let long: Vec<String> = clues_where(puzzle, |clue| length(clue) > ACROSS_LITE_CLUE).collect();
    if !long.is_empty() {
        let long = name_some(long.into_iter());
        let notice = format!(
            "Across Lite is reported to crash on a clue of over {ACROSS_LITE_CLUE} characters; shorten {long}"
        );
        file.note(notice, None);
    }
    if length(&puzzle.puz_notes()) > ACROSS_LITE_NOTES {
        let notice = format!(
            "Across Lite is reported to cut the notes, which hold the word bank, at {ACROSS_LITE_NOTES} characters"
        );
        file.note(notice, None);
    }
}

fn clues_where(puzzle: &Crossword, test: impl Fn(&str) -> bool) -> impl Iterator<Item = String> {
    let answers = puzzle.answers.iter();
    answers
        .filter(move |answer| test(&puzzle.clue(answer)))
        .map(Answer::name_of_clue)
}
