//! What it costs to take a text for an answer, or for a clue.

use super::separator::{Separator, first_field};
use super::weights::*;
use crate::wordlist::Cell;
use crate::wordlist::headword::{forms, without_notes};
use crate::wordlist::shape::Case::{Capitalized, Lower, Upper};
use crate::wordlist::shape::{self, case_of, is_number, is_small_word, word_count};

/// A long text shows what it is in so many bytes.
const JUDGED_BYTES: usize = 300;
/// What is left at the edge of a field that was cut at the wrong separator.
const SEPARATOR_ENDS: [char; 12] = ['-', '–', '—', '>', '/', '~', '=', ':', '|', ',', ';', '→'];

/// Few answers have one of these between their letters.
const SIGNS: [char; 11] = ['/', '@', '~', '\\', '#', '$', '%', '*', '+', '^', '•'];

/// Beside a clue, an answer may have notes in brackets or several forms.
pub fn answer_cost(field: &str, beside_clue: bool) -> f32 {
    const COUNTED_WORDS: usize = 12;
    let field = &field[..field.floor_char_boundary(JUDGED_BYTES)];
    let field = field.lines().next().unwrap_or("");
    let bare = without_notes(field);
    let (whole, forms) = (bare.trim(), forms(&bare));
    let longest = forms.iter().copied().rev().max_by_key(|it| word_count(it));
    let text = longest.filter(|_| beside_clue).unwrap_or(whole);
    let has = |marks: &[&str]| marks.iter().any(|mark| whole.contains(mark));
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_ideograph = |c| matches!(c, '\u{4e00}'..='\u{9fff}');
    let ideographs = text.matches(is_ideograph).count();
    let count = (words.len() + ideographs.saturating_sub(1) / 2).clamp(1, COUNTED_WORDS);
    let (first, is_name) = (words.first().unwrap_or(&""), shape::is_name(text));
    // An idiom of six words is hardly less of an answer than one of four.
    let length = SLIGHT * (count.min(3) - 1) as f32 + TRIFLE * count.saturating_sub(3) as f32;

    let is_sentence_case = count > 2 && !is_name && case_of(text) == Capitalized;
    // `der Hund` and `to run` are how vocabulary is listed.
    let opens_clue = is_small_word(first) && (count != 2 || shape::is_among("a an the", first));
    let has_number = matches!(words[..], [first, .., last] if is_number(first) || is_number(last));
    let is_label = text.len() == 1 || first.contains(char::is_numeric) && !is_number(first);
    let has_sign = text.trim_matches(SIGNS).contains(SIGNS);
    let has_forms = forms.len() > 1 && beside_clue || has(&["  "]) || has_sign;
    let letters = |text: &str| text.matches(char::is_alphabetic).count();
    let has_note = !beside_clue && letters(field) > letters(whole);
    let is_no_word = letters(text) == 0 || shape::is_reference(field);
    // `comet-Icy`, but not `Jean-Paul`.
    let after_hyphen = text.rsplit_once(['-', '_']).map_or("", |(_, rest)| rest);
    let hides_clue = case_of(text) == Lower && case_of(after_hyphen) == Capitalized;
    let has_separator = text.contains([',', ';', '(', '，', '、'])
        || Separator::firm_in(whole).is_some()
        || table_separators(whole) > 0.0 && forms.len() < 3
        || has(&["...", "<", ">"])
        || !beside_clue && has(&[" / "])
        || count > 1 && whole.ends_with(SEPARATOR_ENDS);
    // `Green, sour` goes on as a sentence does.
    let is_plain = |it: &str| case_of(it) == Lower && !is_small_word(it) && !it.starts_with('-');
    let is_prose = case_of(whole) == Capitalized && whole.split(", ").any(is_plain);
    length * if is_name { 0.5 } else { 1.0 }
        + when(is_sentence_case, TRIFLE)
        + when(opens_clue, SLIGHT)
        + when(is_label, SLIGHT)
        + when(shape::ends_like_sentence(text) || has(&["__"]), ODD)
        + when(has_forms, ODD)
        + when(has_note, UNLIKELY)
        + when(has_number, ODD)
        + when(
            hides_clue || is_prose || clue_start(text).is_some(),
            UNLIKELY,
        )
        + when(has_separator, WRONG + TRIFLE * table_separators(whole))
        + when(is_no_word, WRONG)
        + when(text.is_empty(), WRONG)
}

/// Whether a text alone would pass for an answer.
pub fn is_like_answer(text: &str) -> bool {
    answer_cost(text, true) < OUTLIER
}

/// Whether a text is a sentence, or still holds its clue.
pub fn is_no_answer(text: &str) -> bool {
    text.contains([' ', '。']) && answer_cost(text.trim_end_matches('.'), true) > NO_ANSWER
}

/// The answer that a line would have, if it reads as an entry, and whether a clue follows it.
pub fn likely_answer(text: &str) -> Option<(&str, bool)> {
    let start = clue_start(text).filter(|_| !shape::ends_like_sentence(text));
    let at_case = start.map(|start| (split_after(text, start).0, true));
    let at_mark = first_field(text).map_or((text, false), |answer| (answer, true));
    let mut cuts = [at_mark].into_iter().chain(at_case);
    cuts.find(|(answer, _)| is_like_answer(answer))
}

pub fn clue_cost(cell: &Cell, answer: &str) -> f32 {
    let text = &cell.text()[..cell.text().floor_char_boundary(JUDGED_BYTES)];
    let bare = without_notes(text);
    let (words, is_typed) = (word_count(&bare), !cell.is_whole());
    let past_note = text.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let start = past_note.map_or(text, |(_, rest)| rest.trim_start());
    let opens_with_mark = start.starts_with(SEPARATOR_ENDS) || start.starts_with(SIGNS);
    let is_miscut = opens_with_mark || text.ends_with(SEPARATOR_ENDS);
    let is_list = is_typed && lists_words(text, answer);
    // In `mesa:table;desk` the second mark only parts the meanings.
    let lists_meanings = is_list && !text.contains(cell.joint.as_deref().unwrap_or_default());
    let left_over = when(is_typed && !lists_meanings, table_separators(&bare));
    when(words <= 2 && !is_list, SLIGHT / words.max(1) as f32)
        + when(shape::mentions(text, answer), ODD)
        + when(is_list || shape::is_reference(text), UNLIKELY)
        + when(is_typed && is_miscut, UNLIKELY)
        + when(left_over > 0.0, UNLIKELY + TRIFLE * left_over)
}

/// Whether the text is like `apple, pear`.
fn lists_words(text: &str, answer: &str) -> bool {
    let items = text.split([',', ';', '、', '，', '،']).map(str::trim);
    let items: Vec<&str> = items.filter(|item| !item.is_empty()).collect();
    let case = case_of(text);
    let is_alike = |item: &&str| case_of(item) == case && item.contains(char::is_alphabetic);
    let words = || shape::mean(items.iter().map(|item| word_count(item) as f32));
    items.len() > 1
        && items.iter().all(is_alike)
        && (case == Lower || case == case_of(answer))
        && words() < if items.len() > 2 { 2.0 } else { 1.5 }
}

/// How many separators a text holds that prose would not: `a,b`, but not `a, b` or `1,600`.
fn table_separators(text: &str) -> f32 {
    let separates = |&(offset, mark): &(usize, &str)| {
        let after = &text[offset + 1..];
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let in_number = digits == 3 && text[..offset].ends_with(char::is_numeric);
        matches!(mark, "\t" | "|") || after.starts_with(|c| c != ' ' && c != '"') && !in_number
    };
    let marks = text.match_indices([',', ';', '|', '\t']);
    marks.filter(separates).count() as f32
}

/// How many words stand before the clue, if a change of letter case or script shows it.
pub fn clue_start(text: &str) -> Option<usize> {
    const LOOKED_AT: usize = 16;
    const MAX_ANSWER_WORDS: usize = 3;
    let words = Vec::from_iter(text.split_whitespace().take(LOOKED_AT));
    // `der Hund` and `von Neumann` are phrases.
    let may_be_answer = |first: &&str| words.len() > 2 || !is_small_word(first);
    let first = words.first().copied().filter(may_be_answer)?;
    let has_letters = |word: &str| word.contains(char::is_alphabetic);
    let is_asian = |word: &str| word.contains(|c| matches!(c, '\u{3040}'..='\u{9fff}'));
    let is_latin = |it: &str| it.contains(|c: char| c.is_ascii_alphabetic()) && !is_asian(it);
    let is_plain = |word: &&str| case_of(word) == Lower && !is_small_word(word);
    let may_end_answer = |&index: &usize| {
        let word = words[index - 1];
        let is_marked = word.contains([',', ';', ':', '|', '=', '(', '，', '：']);
        has_letters(word) && !is_marked && (index == 1 || !is_small_word(word))
    };
    let begins_clue = |&index: &usize| {
        let (word, goes_on_small) = (words[index], words[index + 1..].iter().any(is_plain));
        match (case_of(first), case_of(word)) {
            _ if !has_letters(word) => word.starts_with("__"),
            _ if word.starts_with('(') => false,
            _ if shape::is_reference(word) => words.len() > index + 1,
            // Chinese and Japanese have no spaces inside a phrase.
            _ if is_asian(first) => true,
            _ if is_latin(first) != is_latin(word) && word.chars().count() > 1 => true,
            (Lower, Upper | Capitalized) => true,
            // The capital of `A` or `A.` says nothing.
            (Upper, Lower | Capitalized) => first.trim_end_matches('.').chars().count() > 1,
            (Upper, Upper) => word.chars().count() == 1 && goes_on_small,
            (Capitalized, Upper | Capitalized) => {
                (index == 1 || is_small_word(word)) && goes_on_small
            }
            _ => false,
        }
    };
    let places = (1..words.len()).take(MAX_ANSWER_WORDS);
    let mut starts = places.take_while(may_end_answer).filter(begins_clue);
    let earliest = starts.next()?;
    // In `Ice Cream A frozen treat` the article says more than the first capital.
    let is_article = |&index: &usize| case_of(first) == Capitalized && is_small_word(words[index]);
    starts.find(is_article).or(Some(earliest))
}

/// Parts a line after so many words.
pub fn split_after(text: &str, words: usize) -> (&str, &str) {
    let is_in_word = |c: char| !c.is_whitespace();
    let rest = (0..words).fold(text, |rest, _| {
        rest.trim_start().trim_start_matches(is_in_word)
    });
    text.split_at(text.len() - rest.len())
}
