//! What it costs to take a text for an answer, or for a clue.

use super::spaces::clue_start;
use super::weights::*;
use crate::wordlist::row::Cell;
use crate::wordlist::shape::{self, Case, case_of, is_number, is_small_word, word_count};

/// A long text shows what it is in so many bytes.
const JUDGED_BYTES: usize = 300;
/// What is left at the edge of a field that was cut at the wrong separator.
const SEPARATOR_ENDS: [char; 12] = ['-', '–', '—', '>', '/', '~', '=', ':', '|', ',', ';', '→'];

/// Beside a clue, an answer may have a note in brackets or several forms.
pub fn answer_cost(text: &str, beside_clue: bool) -> f32 {
    const COUNTED_WORDS: usize = 5;
    const LONG: usize = 18;
    let (text, aside) = shape::split_aside(&text[..text.floor_char_boundary(JUDGED_BYTES)]);
    let first = shape::first_alternative(text).filter(|_| beside_clue);
    let text = first.unwrap_or(text);
    let mut words = text.split_whitespace();
    let is_ideograph = |c: &char| matches!(c, '\u{4e00}'..='\u{9fff}');
    let count = words.clone().count() + text.chars().filter(is_ideograph).skip(1).count() / 2;
    let is_name = shape::is_name(text);
    let has_separator = text.contains(|c| ",;:|=\t<>(—–→，；：、".contains(c))
        || [" - ", "--", " / ", "..."]
            .iter()
            .any(|mark| text.contains(mark))
        || count > 1 && text.ends_with(SEPARATOR_ENDS);
    let extra_words = (count.clamp(1, COUNTED_WORDS) - 1) as f32;
    sum([
        (
            true,
            extra_words * EXTRA_WORD / if is_name { 2.0 } else { 1.0 },
        ),
        (words.next().is_some_and(is_small_word), LIKE_PROSE),
        (
            count > 2 && !is_name && case_of(text) == Case::Capitalized,
            LIKE_PROSE / 2.0,
        ),
        (
            !is_name && words.clone().count() > 3 && text.chars().count() > LONG,
            LIKE_PROSE,
        ),
        (
            shape::ends_like_sentence(text) || text.contains("__"),
            PUNCTUATED,
        ),
        (
            first.is_some() || text.contains(['/', '@', '~', '\\']) || text.contains("  "),
            PUNCTUATED,
        ),
        (text.len() == 1 || is_label(text), LIKE_LABEL),
        (words.next_back().is_some_and(is_number), UNUSED_END),
        (
            !beside_clue && aside.is_some_and(|aside| !shape::is_enumeration(aside)),
            UNUSED_END,
        ),
        (
            clue_start(text).is_some() || is_hyphened_clue(text),
            CASE_CHANGE,
        ),
        (
            has_separator,
            WRONG_KIND + EXTRA_FIELD * table_separators(text),
        ),
        (!text.contains(char::is_alphabetic), WRONG_KIND),
        (text.is_empty(), WRONG_KIND),
    ])
}

/// `comet-Icy`, but not `Jean-Paul`.
fn is_hyphened_clue(text: &str) -> bool {
    let rest = text.rsplit_once('-').map_or("", |(_, rest)| rest);
    case_of(text) == Case::Lower && case_of(rest) == Case::Capitalized
}

fn is_label(text: &str) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    first.contains(char::is_numeric) && text.contains(char::is_alphabetic)
}

pub fn clue_cost(cell: &Cell, answer: &str) -> f32 {
    let text = &cell.text()[..cell.text().floor_char_boundary(JUDGED_BYTES)];
    let words = word_count(shape::split_aside(text).0);
    let past_note = text.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let start = past_note.map_or(text, |(_, rest)| rest.trim_start());
    let is_list = !cell.is_whole() && lists_words(text, answer);
    let left_over = if cell.is_whole() {
        0.0
    } else {
        table_separators(text)
    };
    sum([
        (words <= 2 && !is_list, TERSE / words.max(1) as f32),
        (shape::mentions(text, answer), EXAMPLE),
        (is_reference(text), NO_CLUE),
        (
            !cell.is_whole()
                && (start.starts_with(SEPARATOR_ENDS) || text.ends_with(SEPARATOR_ENDS)),
            NO_CLUE,
        ),
        (is_list, NO_CLUE),
        (left_over > 0.0, NO_CLUE + EXTRA_FIELD * left_over),
    ])
}

/// A link, a file or a pronunciation.
pub fn is_reference(text: &str) -> bool {
    let enclosed = |open, close| text.starts_with(open) && text.ends_with(close);
    text.starts_with("http") && text.contains("://")
        || [".mp3", ".jpg", ".png"]
            .iter()
            .any(|end| text.ends_with(end))
        || enclosed('/', '/')
        || enclosed('[', ']')
}

/// Whether the text is like `apple, pear`.
fn lists_words(text: &str, answer: &str) -> bool {
    let items = || {
        text.split([',', ';', '、', '，', '،'])
            .map(str::trim)
            .filter(|item| !item.is_empty())
    };
    let case = case_of(text);
    items().count() > 1
        && items().all(|item| case_of(item) == case && item.contains(char::is_alphabetic))
        && (case == Case::Lower || case == case_of(answer))
        && shape::mean(items().map(|item| word_count(item) as f32))
            < if items().count() > 2 { 2.0 } else { 1.5 }
}

/// How many separators a text holds that prose would not: `a,b`, but not `a, b` or `1,600`.
fn table_separators(text: &str) -> f32 {
    let separates = |&(offset, mark): &(usize, &str)| {
        let after = &text[offset + 1..];
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let in_number = digits == 3 && text[..offset].ends_with(char::is_numeric);
        matches!(mark, "\t" | "|")
            || !after.is_empty() && !after.starts_with([' ', '"']) && !in_number
    };
    let text = shape::split_aside(text).0;
    text.match_indices([',', ';', '|', '\t'])
        .filter(separates)
        .count() as f32
}
