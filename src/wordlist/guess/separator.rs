//! What stands between the fields of a line.

use std::ops::Range;

use super::lines::Line;
use super::weights::{CASE_CUT, FAINT_CUT, FIRM_CUT, PROSE_CUT};
use crate::wordlist::row::{Cell, Row};
use crate::wordlist::shape::{self, share};

/// Any dash or run of dashes that is not a hyphen inside a word: editors swap them as people type.
const DASH: &str = " - ";
const DASHES: [char; 3] = ['-', '–', '—'];
/// Two or more spaces.
const WIDE_GAP: &str = "  ";
/// `word (clue)`.
const BRACKET: &str = "(";
/// `word-clue`, with no space on either side.
const HYPHEN: &str = "-";
/// The space after the question in `What has a tail? comet`.
const QUESTION: &str = "? ";
/// `What has a tail? Answer: comet`.
pub const ANSWER_LABEL: &str = "Answer:";

/// The earlier wins a tie, so one that begins with another comes before it.
const FIRM: [&str; 21] = [
    "\t",
    ANSWER_LABEL,
    ";",
    "|",
    "；",
    " -> ",
    "->",
    "=>",
    "→",
    DASH,
    "=",
    "::",
    ":",
    "：",
    ",",
    "，",
    "、",
    "،",
    "؛",
    " / ",
    "~",
];
/// These also turn up inside answers, so they separate only if most lines have them.
const FAINT: [&str; 14] = [
    "...", "…", "/", WIDE_GAP, BRACKET, QUESTION, HYPHEN, "__", ">", "@", "#", "\\", "^", "*",
];
/// Those that people mix within one list.
const MIXED: [&str; 4] = ["\t", DASH, ":", "="];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator<'a>(pub &'a str);

impl Separator<'_> {
    pub const TAB: Self = Self("\t");

    /// The usual separators that split enough of the lines to be worth scoring.
    pub fn found_in(lines: &[Line]) -> impl Iterator<Item = Self> {
        let usual = FIRM.into_iter().chain(FAINT).map(Self);
        let occurs = |separator: &Self| {
            lines.iter().any(|line| separator.find(line.text).is_some()) || separator.0 == BRACKET
        };
        usual.filter(occurs).filter(|separator| {
            let rows: Vec<Row> = lines.iter().map(|line| separator.split(line)).collect();
            let split = || rows.iter().filter(|row| row.filled() > 1);
            let needed = match () {
                _ if FAINT.contains(&separator.0) => 0.5,
                _ if split().all(|row| row.doubt == PROSE_CUT) => 0.3,
                _ => 0.0,
            };
            share(&rows, |row| row.filled() > 1) > needed
        })
    }

    /// Whether spreadsheets write it, and so put quotes round the fields that contain it.
    pub fn is_csv(self) -> bool {
        matches!(self.0, "," | ";" | "\t" | "|")
    }

    /// At least as many as the times that it cuts the text.
    pub fn count_in(self, text: &str) -> usize {
        match self.0 {
            DASH => text.matches(DASHES).count(),
            mark => text.matches(mark).count(),
        }
    }

    fn find(self, text: &str) -> Option<Range<usize>> {
        let run_end = |start: usize, marks: &[char]| {
            text.len() - text[start..].trim_start_matches(marks).len()
        };
        match self.0 {
            DASH => text.match_indices(DASHES).find_map(|(start, _)| {
                let end = run_end(start, &DASHES);
                let spaced = text[..start].ends_with(' ') || text[end..].starts_with(' ');
                (spaced || end - start > 1).then_some(start..end)
            }),
            // The last hyphen of the first word, as in `x-ray-Sees bones`.
            HYPHEN => text
                .split_once(' ')?
                .0
                .rfind('-')
                .map(|start| start..start + 1),
            "," => {
                let mut commas = text.match_indices(',').map(|(start, _)| start..start + 1);
                commas.find(|comma| !is_in_enumeration(text, comma.start))
            }
            QUESTION => text.find(QUESTION).map(|start| start + 1..start + 2),
            mark if self.is_csv() => text.find(mark).map(|start| start..start + 1),
            // A row of dots, spaces or the like is one separator, however long.
            mark => text.find(mark).map(|start| {
                let last = mark
                    .chars()
                    .next_back()
                    .filter(|last| !last.is_alphanumeric());
                start..run_end(start + mark.len(), last.as_slice())
            }),
        }
    }

    fn split(self, line: &Line) -> Row {
        let mut row = line.row();
        row.cells = match self.0 {
            BRACKET => split_bracket(line.text.trim()),
            "\t" => self.cells(line.text),
            _ => self.cells(line.text.trim()),
        };
        row.doubt = match self.0 {
            _ if row.cells.len() == 1 => 0.0,
            QUESTION | WIDE_GAP => CASE_CUT,
            "，" | "、" => PROSE_CUT,
            mark if FAINT.contains(&mark) => FAINT_CUT,
            "," | ";"
                if row.cells[1..]
                    .iter()
                    .all(|cell| cell.is_blank() || cell.follows_space())
                    && row.filled() > 1 =>
            {
                PROSE_CUT
            }
            _ => FIRM_CUT,
        };
        row
    }

    /// Splits a line as people type it: a quote counts only if it encloses a whole field.
    fn cells(self, mut rest: &str) -> Vec<Cell> {
        let (mut cells, mut joint) = (Vec::new(), "");
        loop {
            let quoted = self.is_csv().then(|| self.quoted_field(rest)).flatten();
            let from = quoted.as_ref().map_or(0, |(_, end)| *end);
            let may_cut = self.0 != HYPHEN || cells.is_empty();
            let next = self.find(&rest[from..]).filter(|_| may_cut);
            let end = next.as_ref().map_or(rest.len(), |next| from + next.start);
            cells.push(match quoted {
                Some((text, _)) => Cell::whole(text),
                None => Cell::after(joint, &rest[..end]),
            });
            let Some(next) = next else { return cells };
            (joint, rest) = rest[end..].split_at(next.len());
        }
    }

    /// The text of a quoted field at the start of `text`, and where its closing quote ends.
    fn quoted_field(self, text: &str) -> Option<(String, usize)> {
        let inside = text.trim_start_matches(' ').strip_prefix('"')?;
        let mut length = inside.find('"')?;
        while inside[length + 1..].starts_with('"') {
            length += 2 + inside[length + 2..].find('"')?;
        }
        let after = &inside[length + 1..];
        let next = after.trim_start_matches(' ');
        let field = || {
            (
                inside[..length].replace("\"\"", "\""),
                text.len() - after.len(),
            )
        };
        (next.is_empty() || next.starts_with(self.0)).then(field)
    }

    /// As [`split`](Self::split), but a typed list may change its separator from line to line.
    pub fn split_loosely(self, line: &Line) -> Row {
        let row = self.split(line);
        if row.cells.len() > 1 || self.is_csv() && self.0 != "\t" || line.text.starts_with('"') {
            return row;
        }
        let others = MIXED.into_iter().map(|other| Separator(other).split(line));
        let nearest = others
            .filter(|other| other.filled() > 1)
            .min_by_key(|other| other.text(0).len());
        nearest.map_or(row, |other| Row {
            doubt: FAINT_CUT,
            ..other
        })
    }
}

/// The text before the first firm separator, and whether there is one.
pub fn first_field(text: &str) -> (&str, bool) {
    let marks = FIRM
        .into_iter()
        .filter(|mark| ![",", ";", "，", "、"].contains(mark));
    let first = marks
        .filter_map(|mark| Separator(mark).find(text))
        .map(|found| found.start)
        .min();
    (text[..first.unwrap_or(text.len())].trim(), first.is_some())
}

fn split_bracket(text: &str) -> Vec<Cell> {
    match shape::split_aside(text) {
        (before, Some(aside)) if !shape::is_enumeration(aside) => {
            let inside = &aside[aside.ceil_char_boundary(1)..];
            let inside = &inside[..inside.floor_char_boundary(inside.len() - 1)];
            vec![Cell::whole(before), Cell::whole(inside)]
        }
        _ => vec![Cell::whole(text)],
    }
}

/// Whether the comma at `offset` is that of `(3,5)`.
fn is_in_enumeration(text: &str, offset: usize) -> bool {
    const REACH: usize = 16;
    let is_outside = |byte: &u8| !byte.is_ascii_digit() && !b",- ".contains(byte);
    let (before, after) = text.as_bytes().split_at(offset);
    before.iter().rev().take(REACH).copied().find(is_outside) == Some(b'(')
        && after.iter().take(REACH).copied().find(is_outside) == Some(b')')
}
