//! What stands between the fields of a line, and how to tell which one a list uses.

use std::ops::Range;

use super::lines::Line;
use super::{clues, points};
use crate::wordlist::shape::{self, answer_likeness, mean, share};
use crate::wordlist::table::{self, Cell, Row};

/// Any dash that is not a hyphen inside a word: editors swap them as people type.
const DASH: &str = " - ";
const DASHES: [&str; 8] = [" -- ", " - ", " – ", " — ", "—", "–", "- ", " -"];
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

/// The usual separators. The earlier wins a tie, so one that begins with another comes before it.
const USUAL: [&str; 28] = [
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
    "...",
    "…",
    "/",
    WIDE_GAP,
    BRACKET,
    QUESTION,
    HYPHEN,
];
/// Those that people mix within one list.
const DIVIDERS: [&str; 4] = ["\t", DASH, ":", "="];
/// So many lines show what a list is like.
const SAMPLE: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator<'a>(pub &'a str);

impl Separator<'_> {
    /// Whether spreadsheets write it, and so put quotes round the fields that contain it.
    pub fn is_csv(self) -> bool {
        matches!(self.0, "," | ";" | "\t" | "|")
    }

    /// Whether it also turns up inside answers, so that it separates only if most lines have it.
    fn is_faint(self) -> bool {
        matches!(
            self.0,
            "/" | "..." | "…" | WIDE_GAP | BRACKET | QUESTION | HYPHEN
        )
    }

    pub fn count_in(self, text: &str) -> usize {
        match self.0 {
            DASH => text.matches(['-', '–', '—']).count(),
            mark => text.matches(mark).count(),
        }
    }

    fn find(self, text: &str) -> Option<Range<usize>> {
        let plain = |mark: &str| text.find(mark).map(|start| start..start + mark.len());
        match self.0 {
            DASH => text.char_indices().find_map(|(start, _)| {
                let dash = DASHES
                    .into_iter()
                    .find(|dash| text[start..].starts_with(dash))?;
                Some(start..start + dash.len())
            }),
            WIDE_GAP => plain(WIDE_GAP)
                .map(|gap| gap.start..text.len() - text[gap.end..].trim_start().len()),
            // The last hyphen of the first word, as in `x-ray-Sees bones`.
            HYPHEN => text
                .split(' ')
                .next()?
                .rfind('-')
                .map(|start| start..start + 1),
            "," => text
                .match_indices(',')
                .map(|(start, _)| start..start + 1)
                .find(|comma| !is_in_enumeration(text, comma.start)),
            QUESTION => plain(QUESTION).map(|mark| mark.start + 1..mark.end),
            // Markdown's `**word:** clue`.
            ":" => plain(":").map(|colon| {
                colon.start..text.len() - text[colon.end..].trim_start_matches("**").len()
            }),
            // A row of dots of any length.
            "..." => plain("...").map(|dots| {
                dots.start..text.len() - text[dots.end..].trim_start_matches('.').len()
            }),
            mark => plain(mark),
        }
    }

    /// Splits a line as people type it: a quote counts only if it encloses a whole field.
    pub fn split(self, line: Line) -> Row {
        let mut row = Row {
            line: line.number,
            cells: Vec::new(),
            unmarked: line.unmarked,
        };
        let mut rest = if self.0 == "\t" {
            line.text
        } else {
            line.text.trim()
        };
        if self.0 == BRACKET {
            row.cells = split_bracket(rest);
            return row;
        }
        let mut joint = "";
        loop {
            let quoted = self.is_csv().then(|| self.quoted_field(rest)).flatten();
            let from = quoted.as_ref().map_or(0, |(_, end)| *end);
            let next = self
                .find(&rest[from..])
                .filter(|_| self.0 != HYPHEN || row.cells.is_empty());
            let end = next.as_ref().map_or(rest.len(), |next| from + next.start);
            row.cells.push(match quoted {
                Some((text, _)) => Cell::whole(text),
                None => Cell::after(joint, &rest[..end]),
            });
            let Some(next) = next else {
                return row;
            };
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
        (next.is_empty() || next.starts_with(self.0)).then(|| {
            (
                inside[..length].replace("\"\"", "\""),
                text.len() - after.len(),
            )
        })
    }

    /// As [`split`](Self::split), but a typed list may change its divider from line to line.
    pub fn split_loosely(self, line: Line) -> Row {
        let row = self.split(line);
        if row.cells.len() > 1 || self.is_csv() && self.0 != "\t" || line.text.starts_with('"') {
            return row;
        }
        let others = DIVIDERS
            .into_iter()
            .map(|divider| Separator(divider).split(line));
        others
            .filter(|other| other.filled() > 1)
            .min_by_key(|other| other.text(0).len())
            .unwrap_or(row)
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

fn split_bracket(text: &str) -> Vec<Cell> {
    match shape::split_aside(text) {
        (before, Some(aside)) if !shape::is_enumeration(aside) => {
            let mut inside = aside.chars();
            inside.next();
            inside.next_back();
            vec![Cell::whole(before), Cell::whole(inside.as_str())]
        }
        _ => vec![Cell::whole(text)],
    }
}

/// How well one separator explains a list.
struct Trial {
    separator: Separator<'static>,
    /// The share of lines that it splits.
    coverage: f64,
    /// How much the best column looks like answers.
    fit: f64,
    /// How much the other lines look like answers with no clue.
    fit_of_rest: f64,
    /// It always stands before a space, as the commas of a sentence do.
    like_prose: bool,
    /// The mean number of words in the last field.
    last_words: f64,
    has_header: bool,
}

impl Trial {
    /// Answers more often come first, so a later column must do this much better.
    const LATER_COLUMN: f64 = 0.82;
    const COLUMNS_TRIED: usize = 8;

    fn run(separator: Separator<'static>, lines: &[Line]) -> Option<Self> {
        let rows: Vec<Row> = lines.iter().map(|&line| separator.split(line)).collect();
        let is_split = |row: &Row| row.filled() > 1;
        let first = rows.iter().position(is_split)?;
        let is_title = first <= table::MAX_TITLE_ROWS
            && first < rows.len() - first
            && rows[first..].iter().all(is_split);
        let start = if is_title { first } else { 0 };
        let split: Vec<&Row> = rows.iter().filter(|row| is_split(row)).collect();
        let unsplit = (start..rows.len()).filter(|&index| !is_split(&rows[index]));
        let coverage = split.len() as f64 / (rows.len() - start) as f64;

        let fit_at =
            |column: usize| mean(split.iter().map(|row| answer_likeness(row.text(column))));
        let last = mean(split.iter().map(|row| answer_likeness(row.last_text())));
        let later = (1..Self::COLUMNS_TRIED).map(fit_at).fold(last, f64::max);
        let always_spaced = |row: &&Row| {
            row.cells[1..]
                .iter()
                .all(|cell| cell.is_blank() || cell.follows_space())
        };
        Some(Self {
            separator,
            coverage,
            fit: fit_at(0).max(if coverage > 0.5 {
                later * Self::LATER_COLUMN
            } else {
                0.0
            }),
            fit_of_rest: mean(
                unsplit.map(|index| answer_likeness(separator.split_loosely(lines[index]).text(0))),
            ),
            like_prose: matches!(separator.0, "," | ";") && split.iter().all(always_spaced),
            last_words: mean(
                split
                    .iter()
                    .map(|row| shape::word_count(row.last_text()) as f64),
            ),
            has_header: table::has_header(&rows),
        })
    }

    fn score(&self) -> f64 {
        let trust = if self.like_prose || self.separator.is_faint() {
            0.85
        } else {
            1.0
        };
        let proof = self.has_header && self.coverage > 0.3
            || self.separator.0 == "\t" && self.coverage > 0.5;
        trust * self.fit * self.coverage + f64::from(u8::from(proof))
    }

    /// Whether it explains the list better than spaces alone.
    fn is_convincing(&self, spaces_divide: bool, named_as_table: bool) -> bool {
        let rest_is_words = self.coverage >= 0.75 || self.fit_of_rest >= 0.6;
        match self.separator.0 {
            _ if self.has_header => true,
            HYPHEN => self.coverage >= 0.9 && self.last_words >= 2.0 && !spaces_divide,
            BRACKET | QUESTION => self.coverage >= 0.6 && self.fit >= 0.6 && !spaces_divide,
            _ if self.separator.is_faint() => self.coverage >= 0.9 && self.fit >= 0.6,
            _ if self.like_prose && !named_as_table => {
                self.coverage > 0.3 && self.fit >= 0.6 && rest_is_words && !spaces_divide
            }
            _ if self.coverage >= 0.9 => self.separator.is_csv() || self.fit >= 0.55,
            _ => self.fit >= 0.55 && (rest_is_words || named_as_table) && !spaces_divide,
        }
    }
}

/// The separator of a list, unless it has none but spaces.
pub fn detect(lines: &[Line], named_as_table: bool) -> Option<Separator<'static>> {
    let lines = sample(lines);
    let spaces_divide = clues::clues_follow_spaces(&lines);
    let trials = USUAL
        .into_iter()
        .filter_map(|usual| Trial::run(Separator(usual), &lines));
    let best = trials
        .filter(|trial| trial.is_convincing(spaces_divide, named_as_table))
        .reduce(|best, next| {
            if next.score() > best.score() {
                next
            } else {
                best
            }
        })?;
    let has_points = share(&lines, |line| points::ends_in_points(line.text)) >= 0.5;
    (best.has_header || !has_points).then_some(best.separator)
}

/// The first lines and a spread of the others, cut to a length that is cheap to split many ways.
fn sample<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    const LINE_BYTES: usize = 1000;
    let (head, tail) = lines.split_at(lines.len().min(SAMPLE / 2));
    let spread = tail.iter().step_by(1 + tail.len() / (SAMPLE / 2));
    let cut = |line: &Line<'a>| Line {
        text: &line.text[..line.text.floor_char_boundary(LINE_BYTES)],
        ..*line
    };
    head.iter().chain(spread).map(cut).collect()
}
