//! A document while it is being edited: a row that is typed, and a layout that lags behind.

use std::collections::{HashMap, HashSet};

use super::{Contents, Document, Row, Spelling};
use crate::export::Error;
use crate::skeleton::Layout;
use crate::wordlist::Entry;

/// What people type between an answer and its clue.
const SEPARATORS: [&str; 11] = [
    ",", ";", ":", "=", " - ", " – ", " — ", "，", "、", "：", "،",
];

impl Row {
    /// An answer and then, after the first separator, its clue. One line is too little to guess
    /// from, so this goes by the list that it joins. It is `None` for what only the reader of word
    /// lists can take apart.
    pub fn of_line(line: &str, has_clues: bool, has_points: bool) -> Option<Self> {
        let line = line.trim();
        if line.contains(char::is_control) || line.starts_with(['[', '{', '"', '|']) {
            return None;
        }
        let found = SEPARATORS
            .iter()
            .filter_map(|&mark| Some((line.find(mark)?, mark)));
        let Some((start, mark)) = found.min() else {
            let row = Self {
                answer: line.to_owned(),
                ..Self::default()
            };
            return (!has_points).then_some(row);
        };
        let rest = line[start + mark.len()..].trim();
        let is_short = |piece: &str| piece.split_whitespace().count() <= 2;
        if !has_clues && rest.contains(mark) && rest.split(mark).all(is_short) {
            return None;
        }
        let points = rest.parse().ok().filter(|_| has_points);
        Some(Self {
            answer: line[..start].trim_end().to_owned(),
            clue: if points.is_some() { "" } else { rest }.to_owned(),
            points,
            ..Self::default()
        })
    }
}

impl Document {
    /// The same entries in a `layout` that was made for others, which were spelled as `then`. A word
    /// that the list no longer has takes its clue from the row that it was, or from a `retired` one.
    pub(crate) fn with_outdated_layout(
        self,
        layout: &Layout,
        then: &Spelling,
        retired: &[Row],
    ) -> Result<Self, Error> {
        let (mut contents, alphabet) = (self.contents(), then.alphabet());
        let word_of = |row: &Row| match (&row.word, &row.cells) {
            (Some(word), _) => word.clone(),
            (None, Some(cells)) => cells.concat(),
            (None, None) => alphabet.word(&row.answer),
        };
        let rows = retired.iter().chain(&contents.entries);
        let rows: HashMap<String, &Row> = rows.map(|row| (word_of(row), row)).collect();
        let listed: HashSet<&str> = self.list.entries().iter().map(Entry::word).collect();
        let words = layout.places().iter().map(|place| place.word());
        let removed = words
            .filter(|word| !listed.contains(word.spelling()))
            .map(|word| {
                let was = rows.get(word.spelling());
                let row = Row {
                    answer: was.map_or(word.spelling(), |row| &row.answer).to_owned(),
                    clue: was.map(|row| row.clue.clone()).unwrap_or_default(),
                    removed: true,
                    ..Row::default()
                };
                let cells: Vec<String> = word.cells().map(str::to_owned).collect();
                row.with_cells(&cells, self.list.alphabet())
            });
        let removed: Vec<Row> = removed.collect();
        contents.entries.extend(removed);
        contents.outdated = true;
        // In Dutch, IJ is one cell, so a word can be spelled anew and still be the same word.
        let spelling = then.clone();
        let as_then = |contents| {
            Self::from(Contents {
                spelling,
                ..contents
            })
        };
        let as_now = Self::from(contents.clone()).with_layout(layout);
        as_now.or_else(|_| as_then(contents).with_layout(layout))
    }
}
