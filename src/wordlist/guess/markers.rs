//! Bullets and numbering.

use super::lines::Line;
use crate::wordlist::shape::{self, plain_forms, share};

const BULLETS: &str = "•·◦‣▪▫■□●○◆►▸➢➤✓✔☐・\u{f0b7}\u{f0a7}";
/// These are bullets only before a space.
const TYPED_BULLETS: &str = "-–—*+>";

/// Takes off bullets and numbering, and gives a line of its own to each item of `1. oak  2. elm`.
/// Says whether there were any.
pub fn strip_markers(lines: &mut Vec<Line>) -> bool {
    if share(lines.iter(), |line| numbered_items(line.text).len() > 1) > 0.6 {
        let items = lines.iter().flat_map(|line| {
            numbered_items(line.text)
                .into_iter()
                .map(|text| Line::new(line.number, text))
        });
        *lines = items.collect();
    }
    let bulleted = strip(lines, after_bullet);
    strip(lines, after_number)
        || is_lettered(lines) && strip(lines, |text| Some(split_letters(text)?.1))
        || is_counted(lines) && strip(lines, |text| Some(split_bare_number(text)?.1))
        || bulleted
}

fn numbered_items(text: &str) -> Vec<&str> {
    let begins_item = |start: usize| {
        let after = text[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        after.len() < text.len() - start && (after.starts_with(". ") || after.starts_with(") "))
    };
    if !begins_item(text.len() - text.trim_start().len()) {
        return vec![text];
    }
    let cuts = text
        .match_indices([' ', '\t'])
        .map(|(space, _)| space + 1)
        .filter(|&start| begins_item(start));
    let bounds: Vec<usize> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
    let items = bounds
        .windows(2)
        .map(|bound| text[bound[0]..bound[1]].trim());
    items.filter(|item| !item.is_empty()).collect()
}

/// Markers count if half of the lines have them; or a quarter, if there are several, since examples
/// may stand between the entries.
fn strip(lines: &mut [Line], after_marker: fn(&str) -> Option<&str>) -> bool {
    let rests = lines
        .iter()
        .filter_map(|line| after_marker(line.text.trim_start()));
    let marked = rests.filter(|rest| !rest.trim().is_empty()).count();
    let usual = marked > 0 && marked * 2 >= lines.len();
    if !usual && (marked < 2 || marked * 4 < lines.len()) {
        return false;
    }
    for line in lines {
        match after_marker(line.text.trim_start()) {
            Some(rest) => line.text = rest.trim_start(),
            None => line.unmarked = usual,
        }
    }
    true
}

fn after_bullet(text: &str) -> Option<&str> {
    let typed = || {
        text.strip_prefix(|c| TYPED_BULLETS.contains(c))
            .filter(|rest| {
                rest.starts_with(|c: char| {
                    c.is_whitespace() || c.is_alphabetic() && text.starts_with('-')
                })
            })
    };
    let rest = text
        .strip_prefix(|c| BULLETS.contains(c))
        .or_else(typed)
        // Word's bullets of the second and third level, as they are pasted.
        .or_else(|| text.strip_prefix(['o', '§'])?.strip_prefix('\t'))?
        .trim_start();
    Some(
        ["[ ]", "[x]"]
            .into_iter()
            .find_map(|tick| rest.strip_prefix(tick))
            .unwrap_or(rest),
    )
}

/// What follows `1.`, `1)`, `(1)`, `#1`, `1:`, `1 -` or `1 Across:`.
pub fn after_number(text: &str) -> Option<&str> {
    let digits = text.trim_start_matches(['(', '[', '#']);
    let rest = digits.trim_start_matches(char::is_numeric);
    let length = digits.len() - rest.len();
    if length == 0 {
        return None;
    }
    let rest = [" Across", " across", " Down", " down"]
        .into_iter()
        .find_map(|direction| rest.strip_prefix(direction))
        .filter(|after| after.starts_with([':', '.', ')']) || after.starts_with(" - "))
        .unwrap_or(rest);
    let closed = rest.trim_start_matches(['.', ')', ']', '．', '、', '）', 'º', '°']);
    let dashed = [": ", " - ", "- ", " – "]
        .into_iter()
        .find_map(|dash| closed.strip_prefix(dash));
    match dashed {
        // In `1066 - Hastings` the number is a field.
        Some(after) => (length <= 3).then_some(after),
        None if closed.len() < rest.len() => {
            Some(closed).filter(|closed| !closed.starts_with(char::is_numeric))
        }
        None => Some(rest).filter(|_| text.starts_with('#') && rest.starts_with(' ')),
    }
}

/// Parts `b) oak` or `iv. oak` into its label and the rest.
fn split_letters(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = text.trim_start_matches('(').split_once(['.', ')'])?;
    let is_label = match label.as_bytes() {
        [letter] => letter.is_ascii_alphabetic(),
        letters => !letters.is_empty() && letters.iter().all(|letter| b"ivxlIVXL".contains(letter)),
    };
    (is_label && rest.starts_with(char::is_whitespace)).then_some((label, rest))
}

/// Tells `a.`, `b.` and `i.`, `ii.` from the initials of `A. Lincoln`, `G. Washington`.
fn is_lettered(lines: &[Line]) -> bool {
    let labels = lines
        .iter()
        .filter_map(|line| split_letters(line.text.trim_start()))
        .map(|(label, _)| label.to_ascii_lowercase());
    let labels: Vec<String> = labels.take(2).collect();
    labels == ["a", "b"] || labels == ["i", "ii"]
}

/// Parts `1 oak` or `1-oak` into its number and the rest.
fn split_bare_number(text: &str) -> Option<(&str, &str)> {
    let (number, rest) = text.split_once([' ', '-'])?;
    let is_field = rest.trim_start().starts_with([',', ';', '\t', '|']);
    // `3-D` and `1-2` are whole.
    let is_whole = text[number.len()..].starts_with('-')
        && rest.chars().take(2).filter(|c| c.is_alphabetic()).count() < 2;
    (!is_field && !is_whole && !number.is_empty() && number.chars().all(char::is_numeric))
        .then_some((number, rest))
}

/// Tells `1 apple`, `2 pear` from points that come first, and from `3 x 4`, `4 x 4`.
fn is_counted(lines: &[Line]) -> bool {
    let parts = || {
        lines
            .iter()
            .filter_map(|line| split_bare_number(line.text.trim_start()))
    };
    let numbers: Vec<u32> = parts()
        .filter_map(|(number, _)| plain_forms(number).parse().ok())
        .collect();
    let is_sum = |rest: &str| {
        rest.split_whitespace()
            .take(2)
            .any(|word| word.starts_with(char::is_numeric))
    };
    let sums = share(parts(), |(_, rest)| {
        is_sum(rest)
            && rest
                .split_whitespace()
                .next()
                .is_some_and(|sign| sign.chars().count() == 1)
    });
    numbers.len() > 1 && numbers.len() * 2 >= lines.len() && shape::is_index(&numbers) && sums < 0.5
}
