//! What stands between the fields of a line.

use std::ops::Range;

use super::weights::{CASE_CUT, FAINT_CUT, FIRM_CUT, PROSE_CUT};
use crate::wordlist::shape::{is_enumeration, share, split_aside};
use crate::wordlist::{Cell, Row};

/// Any dash or run of dashes that is not a hyphen inside a word: editors swap them as people type.
const DASH: &str = " - ";
/// As in `What has a tail? Answer: comet`.
pub const ANSWER: &str = "Answer:";
/// The earlier wins a tie, so one that begins with another comes before it.
const FIRM: [&str; 21] = [
    "\t", ANSWER, ";", "|", "；", " -> ", "->", "=>", "→", DASH, "=", "::", ":", "：", ",", "，",
    "、", "،", "؛", " / ", "~",
];
/// These also turn up inside answers, so they separate only if most lines have them.
const FAINT: [&str; 14] = [
    "...", "…", "/", "  ", "(", "? ", "-", "__", ">", "@", "#", "\\", "^", "*",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separator<'a>(pub &'a str);

impl Separator<'_> {
    /// The few usual separators that split the most lines, if they split enough to be worth scoring.
    pub fn found_in(lines: &[Row]) -> Vec<Self> {
        const TRIED: usize = 6;
        let mut found = Vec::new();
        for separator in FIRM.into_iter().chain(FAINT).map(Self) {
            let rows = lines.iter().map(|line| separator.split(line));
            let split: Vec<Row> = rows.filter(|row| row.filled() > 1).collect();
            let needed = match FAINT.contains(&separator.0) {
                true => 0.5,
                false if share(&split, |row| row.doubt == PROSE_CUT) == 1.0 => 0.3,
                false => 0.0,
            };
            if split.len() as f32 > needed * lines.len() as f32 {
                found.push((split.len(), separator));
            }
        }
        let outdone = |count| found.iter().filter(|(other, _)| *other > count).count();
        let best = found.iter().filter(|(count, _)| outdone(*count) < TRIED);
        best.map(|(_, separator)| *separator).collect()
    }

    /// Whether spreadsheets write it, and so put quotes round the fields that contain it.
    pub fn is_csv(self) -> bool {
        matches!(self.0, "," | ";" | "\t" | "|")
    }

    fn find(self, text: &str) -> Option<Range<usize>> {
        const DASHES: [char; 3] = ['-', '–', '—'];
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
            // The last hyphen of the first word, as in `x-ray-Sees bones`.
            "-" => text.split_once(' ')?.0.rfind('-').map(byte),
            "? " => text.find("? ").map(|mark| byte(mark + 1)),
            // The comma of `(3,5)` parts nothing.
            "," => {
                let in_lengths = |comma: &Range<usize>| {
                    text[..comma.start].ends_with(char::is_numeric)
                        && regex!(r"^[\d, -]{1,16}\)").is_match(&text[comma.end..])
                };
                let mut commas = text.match_indices(',').map(|(start, _)| byte(start));
                commas.find(|comma| !in_lengths(comma))
            }
            mark if self.is_csv() => text.find(mark).map(byte),
            // A row of dots, spaces or the like is one separator, however long.
            mark => {
                let last = mark.chars().last().filter(|last| !last.is_alphanumeric());
                text.find(mark)
                    .map(|start| run(start, start + mark.len(), last.as_slice()))
            }
        }
    }

    fn split(self, line: &Row) -> Row {
        let cells = match (self.0, split_aside(line.text(0))) {
            ("(", (before, Some(aside))) if !is_enumeration(aside) => {
                let mut inside = aside.chars();
                let _brackets = (inside.next(), inside.next_back());
                vec![Cell::whole(before), Cell::whole(inside.as_str())]
            }
            ("(", _) => line.cells.clone(),
            ("\t", _) => self.cells(&line.cells[0].raw).collect(),
            _ => self.cells(line.text(0)).collect(),
        };
        let mut later = cells.iter().skip(1).filter(|cell| !cell.text().is_empty());
        let doubt = match self.0 {
            "? " | "  " => CASE_CUT,
            "，" | "、" => PROSE_CUT,
            "," | ";" if later.clone().count() > 0 && later.all(Cell::follows_space) => PROSE_CUT,
            mark if FAINT.contains(&mark) => FAINT_CUT,
            _ => FIRM_CUT,
        };
        line.cut(cells, doubt)
    }

    /// Splits a line as people type it: a quote counts only if it encloses a whole field.
    pub fn cells(self, text: &str) -> impl Iterator<Item = Cell> {
        let mut next = Some(("", text));
        std::iter::from_fn(move || {
            let (joint, rest) = next?;
            let quoted = regex!(r#"^ *"((?:[^"]|"")*)" *($|[,;\t|])"#);
            let may_be_quoted = self.is_csv() && rest.trim_start().starts_with('"');
            let field = may_be_quoted.then(|| quoted.captures(rest)).flatten();
            let field = field.filter(|field| ["", self.0].contains(&&field[2]));
            let from = field.as_ref().map_or(0, |it| it[0].len() - it[2].len());
            let may_cut = self.0 != "-" || joint.is_empty();
            let cut = self.find(&rest[from..]).filter(|_| may_cut);
            let end = cut.as_ref().map_or(rest.len(), |cut| from + cut.start);
            next = cut.map(|cut| rest[end..].split_at(cut.len()));
            Some(match field {
                Some(field) => Cell::whole(field[1].replace("\"\"", "\"")),
                None => Cell::after(joint, &rest[..end]),
            })
        })
    }

    /// As [`split`](Self::split), but a typed list may change its separator from line to line.
    pub fn split_loosely(self, line: &Row) -> Row {
        let row = self.split(line);
        let is_strict = self.is_csv() && self.0 != "\t" || line.text(0).starts_with('"');
        if row.cells.len() > 1 || is_strict {
            return row;
        }
        let others = ["\t", DASH, ":", "="].map(|other| Separator(other).split(line));
        let split = others.into_iter().filter(|other| other.filled() > 1);
        let nearest = split.min_by_key(|other| other.text(0).len());
        nearest.map_or(row, |other| line.cut(other.cells, FAINT_CUT))
    }
}

/// The text before the first firm separator that is no comma or the like, if there is one.
pub fn first_field(text: &str) -> Option<&str> {
    let marks = FIRM.into_iter().filter(|mark| !",;，、".contains(mark));
    let found = marks.filter_map(|mark| Separator(mark).find(text));
    Some(text[..found.map(|cut| cut.start).min()?].trim())
}
