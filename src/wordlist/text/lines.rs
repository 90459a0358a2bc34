//! The lines that hold entries, without comments, rules, headings, bullets and numbering.

use crate::wordlist::answer::plain_forms;
use crate::wordlist::report::{Notes, quote};
use crate::wordlist::shape::{self, share};

const BULLETS: &str = "•·◦‣▪▫■□●○◆►▸➢➤✓✔☐・\u{f0b7}\u{f0a7}";
/// These are bullets only before a space.
const TYPED_BULLETS: &str = "-–—*+>";
const TABLE_SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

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

/// Drops headings such as `Animals:`. One above the whole list is its title.
pub fn drop_headings(lines: &mut Vec<Line>, may_have_title: bool, notes: &mut Notes) {
    let first = lines
        .first()
        .filter(|_| may_have_title)
        .map(|line| line.number);
    let heading = |line: &Line| {
        let text = line.text.trim().trim_matches('*').strip_suffix(':')?;
        let short = shape::word_count(text) <= 3 || Some(line.number) == first;
        let whole =
            !text.contains(TABLE_SEPARATORS) && !text.contains([':', '=']) && !text.contains(" - ");
        (short && whole).then(|| text.to_owned())
    };
    // Where half of a longer list ends so, those are answers with their clues below.
    if lines.len() > 4 && share(lines.iter(), |line| heading(line).is_some()) >= 0.5 {
        return;
    }
    lines.retain(|line| {
        let Some(text) = heading(line) else {
            return true;
        };
        if Some(line.number) == first {
            notes.set_title(&text);
        }
        notes.warn_at(
            line.number,
            format!("left out {} as a heading", quote(line.text.trim())),
        );
        false
    });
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
    let mut stripped = false;
    let strippers: [fn(&str) -> Option<&str>; 4] =
        [after_bullet, after_number, after_letter, after_bare_number];
    let plausible = [true, true, is_lettered(lines), is_counted(lines)];
    for (strip, plausible) in strippers.into_iter().zip(plausible) {
        let rest = |line: &Line<'_>| {
            strip(line.text.trim_start()).is_some_and(|rest| !rest.trim().is_empty())
        };
        if !plausible || share(lines.iter(), rest) < 0.5 {
            continue;
        }
        for line in lines.iter_mut() {
            match strip(line.text.trim_start()) {
                Some(rest) => line.text = rest.trim_start(),
                None => line.unmarked = true,
            }
        }
        stripped = true;
    }
    stripped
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
        .or_else(typed)?
        .trim_start();
    Some(
        ["[ ]", "[x]"]
            .into_iter()
            .find_map(|tick| rest.strip_prefix(tick))
            .unwrap_or(rest),
    )
}

/// What follows `1.`, `1)`, `(1)`, `#1`, `1:` or `1 -`.
fn after_number(text: &str) -> Option<&str> {
    let digits = text.trim_start_matches(['(', '[', '#']);
    let rest = digits.trim_start_matches(char::is_numeric);
    if rest.len() == digits.len() {
        return None;
    }
    let closed = rest.trim_start_matches(['.', ')', ']', '．', '、', '）', 'º', '°']);
    let dashed = [": ", " - ", "- ", " – "]
        .into_iter()
        .find_map(|dash| closed.strip_prefix(dash));
    match dashed {
        // In `1066 - Hastings` the number is a field.
        Some(after) => (digits.len() - rest.len() <= 3).then_some(after),
        None if closed.len() < rest.len() => {
            Some(closed).filter(|closed| !closed.starts_with(char::is_numeric))
        }
        None => Some(rest).filter(|_| text.starts_with('#') && rest.starts_with(' ')),
    }
}

fn after_letter(text: &str) -> Option<&str> {
    let rest = text
        .trim_start_matches('(')
        .strip_prefix(|c: char| c.is_ascii_alphabetic())?;
    rest.strip_prefix(['.', ')'])
        .filter(|rest| rest.starts_with(char::is_whitespace))
}

/// Tells `a.`, `b.` from the initials of `A. Lincoln`, `G. Washington`.
fn is_lettered(lines: &[Line]) -> bool {
    let marked = lines
        .iter()
        .map(|line| line.text.trim_start())
        .filter(|text| after_letter(text).is_some());
    let letters = marked.filter_map(|text| text.chars().find(char::is_ascii_alphabetic));
    letters
        .take(2)
        .collect::<String>()
        .eq_ignore_ascii_case("ab")
}

fn after_bare_number(text: &str) -> Option<&str> {
    let (number, rest) = text.split_once(' ')?;
    let is_field = rest.trim_start().starts_with(TABLE_SEPARATORS);
    (!is_field && number.chars().all(char::is_numeric)).then_some(rest)
}

/// Tells `1 apple`, `2 pear` from points that come first.
fn is_counted(lines: &[Line]) -> bool {
    let number = |line: &Line| {
        plain_forms(line.text.trim_start().split_once(' ')?.0)
            .parse()
            .ok()
    };
    let numbers: Vec<u32> = lines.iter().filter_map(number).collect();
    numbers.len() > 1 && shape::is_index(&numbers)
}
