//! The lines that hold entries, without comments, rules, bullets and numbering.

use crate::wordlist::answer::plain_forms;
use crate::wordlist::report::{Notes, quote};
use crate::wordlist::shape::{self, share};

const BULLETS: &str = "•·◦‣▪▫■□●○◆►▸➢➤✓✔☐・\u{f0b7}\u{f0a7}";
/// These are bullets only before a space.
const TYPED_BULLETS: &str = "-–—*+>";
pub const TABLE_SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// It lacks the bullet or number that most other lines had.
    pub unmarked: bool,
}

impl<'a> Line<'a> {
    pub fn new(number: usize, text: &'a str) -> Self {
        Self {
            number,
            text,
            unmarked: false,
        }
    }
}

/// The runs of lines between blank ones.
pub fn blocks<'a>(lines: &'a [Line<'a>]) -> impl Iterator<Item = &'a [Line<'a>]> {
    lines.chunk_by(|above, below| below.number <= above.number + 1)
}

/// Drops the lines that are blank, drawn or commented out.
pub fn content<'a>(lines: impl Iterator<Item = Line<'a>>, notes: &mut Notes) -> Vec<Line<'a>> {
    let mut kept: Vec<Line> = Vec::new();
    for line in lines {
        let text = line.text.trim();
        if is_comment(text) {
            if might_be_entry(text, kept.last()) {
                notes.warn_at(
                    line.number,
                    format!("left out {} as a comment", quote(text)),
                );
            }
        } else if !is_decoration(text) {
            kept.push(Line {
                text: without_end_comment(line.text),
                ..line
            });
        }
    }
    kept
}

fn is_comment(text: &str) -> bool {
    let first_field = text.split(TABLE_SEPARATORS).next().unwrap_or_default();
    match text.strip_prefix('#') {
        // `#,word,clue` is a header, and `#1 apple` is numbered.
        Some(rest) => {
            let is_number_sign = first_field.trim_end() == "#" && !rest.is_empty();
            !is_number_sign
                && !rest.starts_with(|c: char| c.is_ascii_digit())
                && !shape::is_sheet_error(first_field)
        }
        None => text.starts_with("//") || text.starts_with("% "),
    }
}

/// `#hashtag`, or `# of legs,eight` in a table.
fn might_be_entry(comment: &str, previous: Option<&Line>) -> bool {
    let in_both = |&separator: &char| {
        comment.contains(separator) && previous.is_some_and(|line| line.text.contains(separator))
    };
    comment[1..].starts_with(char::is_alphabetic) || TABLE_SEPARATORS.iter().any(in_both)
}

/// A rule, an empty row, a Markdown fence, or a worksheet's line for the pupil's name.
fn is_decoration(text: &str) -> bool {
    let is_stroke =
        |c: char| c.is_whitespace() || c.is_ascii_punctuation() || "─═—–\u{200b}".contains(c);
    text.chars().all(is_stroke)
        || text.starts_with("```")
        || text.starts_with("Name") && text.contains("Date") && text.ends_with("__")
}

/// Only a bare word or `WORD POINTS` can have a comment after it: in a clue, `#` is text.
fn without_end_comment(text: &str) -> &str {
    match text.split_once(" # ") {
        Some((before, _))
            if shape::is_plain_word(before.trim()) || shape::is_scored_word(before) =>
        {
            before
        }
        _ => text,
    }
}

/// A spreadsheet that opened a CSV file as one column saves each line in quotes. Takes them off,
/// and says whether it did.
pub fn unwrap_quoted(lines: &mut [Line]) -> bool {
    let is_wrapped = |line: &Line| {
        let inside = line
            .text
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        let fields = inside
            .filter(|inside| !inside.contains('"'))
            .and_then(|inside| inside.split_once([',', ';']));
        fields.is_some_and(|(_, second)| !second.starts_with(' '))
    };
    let wrapped = lines.iter().all(is_wrapped);
    if wrapped {
        lines
            .iter_mut()
            .for_each(|line| line.text = line.text.trim_matches('"'));
    }
    wrapped
}

/// Gives a line of its own to each item of `1. oak  2. elm`, and to the label of `Trees: oak, elm, ash`.
/// Says whether it did.
pub fn unfold(lines: &mut Vec<Line>) -> bool {
    let before = lines.len();
    if let [line] = lines[..]
        && let Some(colon) = line.text.find(": ")
        && !line.text[..colon].contains(',')
        && line.text.matches(',').count() > 1
    {
        let (label, list) = line.text.split_at(colon + 1);
        *lines = vec![
            Line {
                text: label,
                ..line
            },
            Line { text: list, ..line },
        ];
    } else if share(lines.iter(), |line| numbered_items(line.text).len() > 1) > 0.6 {
        *lines = lines
            .iter()
            .flat_map(|&line| {
                numbered_items(line.text)
                    .into_iter()
                    .map(move |text| Line { text, ..line })
            })
            .collect();
    }
    lines.len() > before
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

/// Takes off bullets and numbering, if at least half of the lines have them. Says whether it did.
pub fn strip_markers(lines: &mut [Line]) -> bool {
    let bulleted = strip(lines, after_bullet);
    let numbered = strip(lines, after_number)
        || is_lettered(lines) && strip(lines, after_letters)
        || is_counted(lines) && strip(lines, after_bare_number);
    bulleted || numbered
}

fn strip(lines: &mut [Line], after_marker: fn(&str) -> Option<&str>) -> bool {
    let is_marked = |line: &Line| {
        after_marker(line.text.trim_start()).is_some_and(|rest| !rest.trim().is_empty())
    };
    if share(lines.iter(), is_marked) < 0.5 {
        return false;
    }
    for line in lines {
        match after_marker(line.text.trim_start()) {
            Some(rest) => line.text = rest.trim_start(),
            None => line.unmarked = true,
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
fn after_number(text: &str) -> Option<&str> {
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

fn after_letters(text: &str) -> Option<&str> {
    split_letters(text).map(|(_, rest)| rest)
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
    let is_field = rest.trim_start().starts_with(TABLE_SEPARATORS);
    // `3-D` and `1-2` are whole.
    let is_whole = text[number.len()..].starts_with('-')
        && rest.chars().take(2).filter(|c| c.is_alphabetic()).count() < 2;
    (!is_field && !is_whole && !number.is_empty() && number.chars().all(char::is_numeric))
        .then_some((number, rest))
}

fn after_bare_number(text: &str) -> Option<&str> {
    split_bare_number(text).map(|(_, rest)| rest)
}

/// Tells `1 apple`, `2 pear` from points that come first.
fn is_counted(lines: &[Line]) -> bool {
    let number = |line: &Line| {
        plain_forms(split_bare_number(line.text.trim_start())?.0)
            .parse()
            .ok()
    };
    let numbers: Vec<u32> = lines.iter().filter_map(number).collect();
    numbers.len() > 1 && shape::is_index(&numbers)
}
