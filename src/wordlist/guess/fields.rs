//! What it costs to take a text for an answer, or for a clue.

use super::separator::{Separator, first_field, is_mark};
use super::weights::*;
use crate::wordlist::headword::{forms, without_notes};
use crate::wordlist::shape::Case::{Capitalized, Lower, Upper};
use crate::wordlist::shape::{self, case_of, is_number, is_small_word, word_count};
use crate::wordlist::{Cell, names::is_aside, row::Cut};

/// A long text shows what it is in its first line.
fn start(text: &str) -> &str {
    const JUDGED_BYTES: usize = 300;
    let end = text.find('\n').unwrap_or(text.len()).min(JUDGED_BYTES);
    &text[..text.floor_char_boundary(end)]
}

/// Beside a clue, an answer may have notes in brackets or several forms.
pub fn answer_cost(field: &str, beside_clue: bool) -> f32 {
    let bare = &without_notes(start(field));
    let forms = if beside_clue { forms(bare) } else { Vec::new() };
    let longest = forms.iter().copied().rev().max_by_key(|it| word_count(it));
    let text = longest.unwrap_or(bare);
    let (words, case) = (Vec::from_iter(text.split_whitespace()), case_of(bare));
    let ideographs = text.matches(|c| is_asian(c) && c >= '一').count();
    let count = (words.len() + ideographs.saturating_sub(1) / 2).clamp(1, 12);
    let (first, is_name) = (words.first().unwrap_or(&""), shape::is_name(text));
    // An idiom of six words is hardly less of an answer than one of four.
    let length = SLIGHT * (count.min(3) - 1) as f32 + TRIFLE * count.saturating_sub(3) as f32;
    // `der Hund` and `to run` are how vocabulary is listed.
    let opens_clue = is_small_word(first) && (count != 2 || shape::is_among("a an the", first));
    let has_number = matches!(words[..], [first, .., last] if is_number(first) || is_number(last));
    let is_label = text.len() == 1 || first.contains(char::is_numeric) && !is_number(first);
    // `comet-Icy`, but not `Jean-Paul`.
    let after_hyphen = text.rsplit_once(['-', '_']).map_or("", |(_, rest)| rest);
    let hides_clue =
        case == Lower && case_of(after_hyphen) == Capitalized || clue_start(text).is_some();
    // `Green, sour` goes on as a sentence does.
    let is_plain = |it: &&str| case_of(it) == Lower && !is_small_word(it) && it.len() > 2;
    let is_prose = case == Capitalized && bare.contains(", ") && forms.iter().any(is_plain);
    let has_forms = forms.len() > 2 || forms.len() == 2 && tight(bare) == 0.0;
    let marks = Separator::all_in(bare).map(|mark| match (mark.0, mark.cut()) {
        (". " | "–", _) | (_, Cut::Bare) => 0.0,
        ("," | ";" | "，" | "、" | " / ", _) if has_forms => ODD,
        (mark, Cut::Faint) if mark != "..." => ODD,
        _ => WRONG + TRIFLE * tight(bare),
    });
    let letters = |text: &str| text.matches(char::is_alphabetic).count();
    length * if is_name { 0.5 } else { 1.0 }
        + marks.fold(when(bare.contains("  "), ODD), f32::max)
        + when(count > 2 && !is_name && case == Capitalized, TRIFLE)
        + when(opens_clue || is_label, SLIGHT)
        + when(shape::ends_like_sentence(text) || has_number, ODD)
        + when(!beside_clue && letters(field) > letters(bare), UNLIKELY)
        + when(hides_clue || is_prose, UNLIKELY)
        + when(letters(text) == 0 || shape::is_reference(field), WRONG)
        + when(text.is_empty(), WRONG)
}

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
    let (text, joint) = (start(cell.text()), cell.joint.as_deref());
    let bare = without_notes(text);
    let words = word_count(&bare);
    let is_list = joint.is_some() && lists_words(text, answer);
    // In `mesa:table;desk` the second mark only parts the meanings.
    let may_be_left = joint.is_some_and(|it| !is_list || text.contains(it));
    let left_over = when(may_be_left, tight(&bare));
    let is_miscut = bare.starts_with(|c| is_mark(c) && !"._…<".contains(c))
        || bare.ends_with(|c| is_mark(c) && !"._…!%+*".contains(c));
    when(words <= 2 && !is_list, SLIGHT / words.max(1) as f32)
        + when(shape::mentions(text, answer), ODD)
        + when(is_list || shape::is_reference(text), UNLIKELY)
        + when(joint.is_some() && is_miscut, UNLIKELY)
        + when(left_over > 0.0, UNLIKELY + TRIFLE * left_over)
}

/// Whether the text is like `apple, pear`.
fn lists_words(text: &str, answer: &str) -> bool {
    let items = Vec::from_iter(text.split_terminator([',', ';', '、', '，', '،']));
    let is_alike = |it: &&str| case_of(it) == case_of(text) && it.contains(char::is_alphabetic);
    let words = shape::mean(items.iter().map(|item| word_count(item) as f32));
    (items.len() > 1 && items.iter().all(is_alike))
        && [Lower, case_of(answer)].contains(&case_of(text))
        && words < if items.len() > 2 { 2.0 } else { 1.5 }
}

/// How many separators a text holds that prose would not: `a,b`, but not `a, b` or `1,600`.
fn tight(text: &str) -> f32 {
    let is_thousands = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let is_tight = |rest: &&str| rest.starts_with(|c| c != ' ' && c != '"') && !is_thousands(rest);
    let commas = text.split([',', ';']).skip(1).filter(is_tight);
    (commas.count() + text.matches(['|', '\t']).count()) as f32
}

fn is_asian(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{9fff}')
}

/// How many words stand before the clue, if a change of letter case or script shows it.
pub fn clue_start(text: &str) -> Option<usize> {
    const MAX_ANSWER_WORDS: usize = 3;
    let words = Vec::from_iter(text.split_whitespace().take(16));
    let first = *words.first()?;
    let is_latin =
        |it: &str| it.bytes().any(|it| it.is_ascii_alphabetic()) && !it.contains(is_asian);
    let is_plain = |word: &&str| case_of(word) == Lower && !is_small_word(word);
    let may_end_answer = |&index: &usize| {
        let word = words[index - 1];
        let is_whole = !word.ends_with(is_mark) && !word.contains('(');
        is_whole && !is_number(word) && (index == 1 || !is_small_word(word))
    };
    // A pronunciation may have spaces in it.
    let is_note = |word: &str| is_aside(word) || word.starts_with('/') && !word.is_ascii();
    let begins_clue = |&index: &usize| {
        let (word, goes_on_small) = (words[index], words[index + 1..].iter().any(is_plain));
        match (case_of(first), case_of(word)) {
            _ if word.contains(['.', '/', '[']) && is_note(word) => words.len() > index + 1,
            _ if !word.contains(char::is_alphabetic) || word.starts_with('(') => {
                word.starts_with("__")
            }
            // Chinese and Japanese have no spaces inside a phrase.
            _ if first.contains(is_asian) || is_latin(first) != is_latin(word) => true,
            (Lower, Upper | Capitalized) => true,
            // The capital of `A` or `A.` says nothing.
            (Upper, Lower | Capitalized) => first.trim_end_matches('.').chars().count() > 1,
            (Upper, Upper) => word.chars().count() == 1 && goes_on_small,
            (Capitalized, Upper | Capitalized) => {
                goes_on_small && (index == 1 || is_small_word(word))
            }
            _ => false,
        }
    };
    // `der Hund` and `von Neumann` are phrases.
    let places = (1..words.len()).filter(|_| words.len() > 2 || !is_small_word(first));
    let starts = places.take(MAX_ANSWER_WORDS).take_while(may_end_answer);
    // In `Ice Cream A frozen treat` the article says more than the first capital.
    let is_article = |at: usize| case_of(first) == Capitalized && is_small_word(words[at]);
    starts.filter(begins_clue).min_by_key(|&at| !is_article(at))
}

/// Parts a line after so many words.
pub fn split_after<'a>(text: &'a str, words: usize) -> (&'a str, &'a str) {
    let is_in_word = |c: char| !c.is_whitespace();
    let skip = |rest: &'a str, _| rest.trim_start().trim_start_matches(is_in_word);
    text.split_at(text.len() - (0..words).fold(text, skip).len())
}
