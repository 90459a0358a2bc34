//! What stands between the fields of a line. Any run of punctuation may.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use unicode_properties::{GeneralCategoryGroup as Group, UnicodeGeneralCategory};

use crate::wordlist::MAX_FIELDS;
use crate::wordlist::formats::csv::{Csv, SEPARATORS};
use crate::wordlist::headword::asides;
use crate::wordlist::row::{Cell, Cut, Row};

/// Any dash or run of dashes that is not a hyphen inside a word: editors swap them as people type.
const DASH: &str = " - ";
const DASHES: [char; 3] = ['-', '–', '—'];
/// These are tried on every list. `Answer:` is as in `What has a tail? Answer: comet`.
const ALWAYS: [&str; 8] = ["\t", "Answer:", ";", "|", ",", "  ", "(", "? "];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Separator<'a>(pub &'a str);

pub fn is_mark(c: char) -> bool {
    let is_sign = || [Group::Punctuation, Group::Symbol].contains(&c.general_category_group());
    let belongs_to_text = || "\"'`´‘’“”„«»()[]{}（）【】「」?¿¡。？！・".contains(c);
    c == '\t' || !c.is_ascii_alphanumeric() && c != ' ' && is_sign() && !belongs_to_text()
}

/// The text with zero bytes in place of its asides, whose marks part nothing.
fn masked(text: &str) -> String {
    // In `der Hund, -e` the dash stands for the word.
    let mut masked = text.replace(", -", ", \0");
    for aside in asides(text) {
        if !text[aside.clone()].contains('\t') {
            masked.replace_range(aside.clone(), &"\0".repeat(aside.len()));
        }
    }
    masked
}

impl<'a> Separator<'a> {
    /// The separators that a text may hold, from the left.
    pub fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        let (masked, mut end) = (masked(text), 0);
        let runs = std::iter::from_fn(move || {
            let start = end + masked[end..].find(is_mark)?;
            end = text.len() - masked[start..].trim_start_matches(is_mark).len();
            Some((&text[..start], &text[start..end], &text[end..]))
        });
        runs.filter_map(|(before, run, after)| {
            let spaces = (before.ends_with(' '), after.starts_with(' '));
            Some(Self(match (run, spaces) {
                ("-" | "–", (false, false)) | ("!!" | "!!!", _) => run,
                ("/", (true, true)) => " / ",
                (".", (_, true)) => ". ",
                _ if run.trim_matches(DASHES).is_empty() => DASH,
                _ if run.contains('\t') => "\t",
                _ if run.starts_with("...") => "...",
                // The end of a sentence may come before a separator.
                _ => Some(run.trim_start_matches(['.', '!'])).filter(|run| !run.is_empty())?,
            }))
        })
    }

    /// The same, after any that are spelled out, as `<sep>` and `[SEP]` are, and are no markup.
    pub fn named_in(text: &'a str) -> impl Iterator<Item = Self> {
        let may_have = text.contains(['<', '[']) && !text.contains("</");
        let names = may_have.then(|| regex!(r"<+\w+>+|\[[A-Z]{3,}\]").find_iter(text));
        let names = names.into_iter().flatten().map(|name| Self(name.as_str()));
        names.chain(Self::all_in(text))
    }

    /// The separators that the most lines have, if they split enough to be worth scoring.
    pub fn found_in(lines: &'a [Row]) -> Vec<Self> {
        const TRIED: usize = 6;
        let mut counts = BTreeMap::new();
        let marks = |text| BTreeSet::from_iter(Self::named_in(text));
        for mark in lines.iter().flat_map(|line| marks(line.text(0))) {
            *counts.entry(mark).or_insert(0) -= 1;
        }
        let mut runs = Vec::from_iter(counts.keys().copied());
        // Two commas are an empty field, and not one separator.
        runs.retain(|run| !run.0.trim_matches(SEPARATORS).is_empty());
        runs.sort_by_key(|run| counts[run]);
        runs.truncate(TRIED);
        // What also turns up inside answers or clues must be in more of the lines.
        let weight = |row: Row| match row.cut {
            _ if row.filled() < 2 => 0.0,
            Cut::Firm => f32::INFINITY,
            Cut::Prose => 3.3,
            _ => 2.0,
        };
        let is_usual = |it: &Self| it.split(lines).map(weight).sum::<f32>() > lines.len() as f32;
        let all = ALWAYS.map(Self).into_iter().chain(runs);
        all.filter(is_usual).collect()
    }

    /// As it is given in the options.
    pub fn name(self) -> &'a str {
        if self.0 == "\t" { "tab" } else { self.0 }
    }

    /// Whether spreadsheets write it, and so put quotes round the fields that contain it.
    pub fn is_csv(self) -> bool {
        self.0.parse().is_ok_and(|c| SEPARATORS.contains(&c))
    }

    /// What a cut here is worth, whatever the fields are.
    pub fn cut(self) -> Cut {
        match self.0 {
            "? " | "  " | " / " => Cut::Case,
            "，" | "、" | "،" => Cut::Prose,
            "-" | "_" => Cut::Bare,
            mark if "\t,;|:=~；：＝｜؛→⇒".contains(mark) => Cut::Firm,
            mark if mark.chars().count() == 1 || mark == "://" => Cut::Faint,
            mark if mark.starts_with(['.', ',', '_', '*', '+', '%', '!']) => Cut::Faint,
            _ => Cut::Firm,
        }
    }

    fn find(self, text: &str) -> Option<Range<usize>> {
        let run = |start: usize, from: usize, marks: &[char]| {
            start..text.len() - text[from..].trim_start_matches(marks).len()
        };
        let byte = |start: usize| start..start + 1;
        match self.0 {
            DASH => text.match_indices(DASHES).find_map(|(start, _)| {
                let dash = run(start, start, &DASHES);
                let spaced = text[..start].ends_with(' ') || text[dash.end..].starts_with(' ');
                (spaced || dash.len() > 1).then_some(dash)
            }),
            // The last hyphen of the first word that has one, as in `x-ray-Sees bones`.
            "-" => {
                let (first, word) = text.split_once('-')?;
                let more = word.split(' ').next()?.rfind('-').map_or(0, |it| it + 1);
                Some(byte(first.len() + more))
            }
            "? " => text.find("? ").map(|mark| byte(mark + 1)),
            mark if self.is_csv() => text.find(mark).map(byte),
            // A row of slashes, dots or spaces is one separator, however long.
            mark => {
                let last = mark.chars().last().filter(|last| !last.is_alphanumeric());
                let is_row = mark.len() > 3 && mark.bytes().all(|it| Some(it.into()) == last);
                let mark = if is_row { &mark[..3] } else { mark };
                let start = text.find(mark)?;
                Some(run(start, start + mark.len(), last.as_slice()))
            }
        }
    }

    /// The fields of a line without quotes.
    fn cells(self, text: &str) -> Vec<Cell> {
        let is_clue = |it: &Range<usize>| text[it.clone()].contains(char::is_alphabetic);
        let last = (self.0 == "(").then(|| asides(text).pop()).flatten();
        if let Some(aside) = last.filter(|it| it.end == text.len() && is_clue(it)) {
            let mut inside = text[aside.clone()].chars();
            let _brackets = (inside.next(), inside.next_back());
            return Vec::from([&text[..aside.start], inside.as_str()].map(Cell::whole));
        }
        let is_once = matches!(self.0, "-" | ". ");
        let most = if is_once { 1 } else { MAX_FIELDS };
        let is_bracket = self.0.contains(['[', ']', '{', '}', ')', '\0']);
        let masked = masked(text);
        let masked = if is_bracket { text } else { &masked };
        let (mut cells, mut joint, mut start) = (Vec::new(), "", 0);
        while let Some(cut) = self.find(&masked[start..]).filter(|_| cells.len() < most) {
            cells.push(Cell::after(joint, &text[start..][..cut.start]));
            (joint, start) = (&text[start..][cut.clone()], start + cut.end);
        }
        cells.push(Cell::after(joint, &text[start..]));
        cells
    }

    fn split(self, lines: &[Row]) -> impl Iterator<Item = Row> {
        let mut csv = Csv::new(self.0.chars().next().unwrap_or_default());
        lines.iter().map(move |line| {
            // A tab at either end stands beside an empty field.
            let is_padding = |c: char| c.is_whitespace() && (c != '\t' || self.0 != "\t");
            let cells = match line.cells[0].raw.trim_matches(is_padding) {
                text if self.is_csv() && text.contains('"') => csv.cells(text),
                text => self.cells(text),
            };
            let later = || cells.iter().skip(1).filter(|cell| !cell.text().is_empty());
            let is_prose = matches!(self.0, "," | ";") && later().all(Cell::follows_space);
            line.with(cells, if is_prose { Cut::Prose } else { self.cut() })
        })
    }

    /// The fields of each line. A typed list may change its separator from one line to the next.
    pub fn rows(self, lines: &[Row]) -> Vec<Row> {
        let mut rows = Vec::from_iter(self.split(lines));
        let is_loose = |row: &&mut Row| row.cells.len() == 1 && !row.text(0).starts_with('"');
        for row in rows.iter_mut().filter(is_loose) {
            // The spaces round a dash are easily forgotten.
            let hyphen = (self.0 == DASH).then_some((Separator("-"), Cut::Bare));
            let other = Separator::firm_in(row.text(0)).map(|other| (other, Cut::Faint));
            let other = other.or(hyphen).filter(|_| !",;|".contains(self.0));
            let split = other.map(|(mark, cut)| row.with(mark.cells(row.text(0)), cut));
            if let Some(split) = split.filter(|it| it.texts().all(|text| text.len() > 1)) {
                *row = split;
            }
        }
        // Tabs that only line things up leave empty cells between two fields.
        let widths = || rows.iter().filter(|row| row.filled() > 1).map(Row::width);
        let is_pair = |row: &Row| row.filled() <= 2 && row.typed().count() == 0;
        if widths().min() != widths().max() && rows.iter().all(is_pair) {
            let pairs = rows.iter_mut().filter(|row| row.filled() == 2);
            pairs.for_each(|row| row.cells.retain(|cell| !cell.text().is_empty()));
        }
        rows
    }

    /// The first firm separator that is no comma or the like.
    pub fn firm_in(text: &'a str) -> Option<Self> {
        Self::all_in(text).find(|mark| mark.cut() == Cut::Firm && !",;；".contains(mark.0))
    }
}

/// The text before the first firm separator, if there is one.
pub fn first_field(text: &str) -> Option<&str> {
    let cut = Separator::firm_in(text)?.find(&masked(text))?;
    Some(text[..cut.start].trim())
}
