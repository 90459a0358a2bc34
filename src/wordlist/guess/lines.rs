//! The lines that hold entries: not blank, drawn or commented out.

use crate::wordlist::entry::Draft;
use crate::wordlist::message::quote;
use crate::wordlist::row::Row;
use crate::wordlist::shape::{is_plain_word, is_sheet_error};
use crate::wordlist::{Notes, Options};

const TABLE_SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    /// As in [`Row`].
    pub unmarked: bool,
    indented: bool,
}

impl<'a> Line<'a> {
    pub fn new(number: usize, text: &'a str) -> Self {
        Self {
            number,
            text,
            unmarked: false,
            indented: false,
        }
    }

    /// Its row, with no cells yet.
    pub fn row(&self) -> Row {
        Row {
            unmarked: self.unmarked,
            indented: self.indented,
            ..Row::new(self.number, Vec::new())
        }
    }

    /// The entry of a line that is exactly `WORD POINTS`.
    pub fn scored_word(&self) -> Option<Draft> {
        let (word, points) = self.text.trim().split_once(char::is_whitespace)?;
        let is_number = points
            .trim_start()
            .bytes()
            .all(|byte| byte.is_ascii_digit());
        (is_plain_word(word) && is_number).then(|| Draft::new(self.number, word, "", points))
    }
}

pub fn content<'a>(lines: &[Line<'a>], options: &Options, notes: &mut Notes) -> Vec<Line<'a>> {
    let indent = |line: &Line| line.text.len() - line.text.trim_start_matches(' ').len();
    let semicolons_separate = lines
        .iter()
        .any(|line| line.text.trim_start_matches(';').contains(';'));
    let mut kept: Vec<Line> = Vec::new();
    for line in lines
        .iter()
        .filter(|line| line.number > options.skip.unwrap_or(0))
    {
        let text = line.text.trim();
        if is_comment(text) || text.starts_with(';') && !semicolons_separate {
            if might_be_entry(text, kept.last()) {
                notes.warn_at(
                    line.number,
                    format!("left out {} as a comment", quote(text)),
                );
            }
        } else if !is_decoration(text) {
            let hangs =
                |above: &Line| line.number == above.number + 1 && indent(line) > indent(above) + 1;
            let indented = kept.last().is_some_and(hangs);
            kept.push(Line {
                indented,
                ..without_end_comment(*line)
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
                && !is_sheet_error(first_field)
        }
        None if text.starts_with("; ") => !text[1..].contains(';'),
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
fn without_end_comment(line: Line) -> Line {
    let before = line
        .text
        .split_once(" # ")
        .map(|(text, _)| Line { text, ..line });
    before
        .filter(|before| is_plain_word(before.text.trim()) || before.scored_word().is_some())
        .unwrap_or(line)
}
