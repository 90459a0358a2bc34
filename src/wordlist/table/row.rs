//! Rows of fields, from any kind of file.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// The separator before it, where that may really be part of a clue.
    joint: Option<String>,
    text: String,
}

impl Cell {
    /// A field whose bounds are certain: it was quoted, or is a cell of a sheet.
    pub fn whole(text: impl Into<String>) -> Self {
        Self {
            joint: None,
            text: text.into(),
        }
    }

    /// The text that follows a separator.
    pub fn after(joint: &str, text: &str) -> Self {
        Self {
            joint: (joint != "\t").then(|| joint.to_owned()),
            text: text.to_owned(),
        }
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    pub fn is_blank(&self) -> bool {
        self.text().is_empty()
    }

    pub fn is_whole(&self) -> bool {
        self.joint.is_none()
    }

    pub fn opens_quote(&self) -> bool {
        !self.is_whole() && self.text().starts_with('"')
    }

    /// Whether a space comes with its separator, as in a sentence.
    pub fn follows_space(&self) -> bool {
        self.joint
            .as_deref()
            .is_some_and(|joint| self.text.starts_with(' ') || !matches!(joint, "," | ";" | "|"))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<Cell>,
    /// It lacks the bullet or number that most other rows had.
    pub unmarked: bool,
}

impl Row {
    pub fn of(line: usize, texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            line,
            cells: texts.into_iter().map(Cell::whole).collect(),
            unmarked: false,
        }
    }

    /// The text in a column, which is empty past the row's end.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", Cell::text)
    }

    /// The texts that are not empty.
    pub fn texts(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.cells
            .iter()
            .map(Cell::text)
            .filter(|text| !text.is_empty())
    }

    pub fn first_text(&self) -> &str {
        self.texts().next().unwrap_or("")
    }

    pub fn last_text(&self) -> &str {
        self.texts().next_back().unwrap_or("")
    }

    pub fn filled(&self) -> usize {
        self.texts().count()
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.cells
            .iter()
            .rposition(|cell| !cell.is_blank())
            .map_or(0, |last| last + 1)
    }

    /// Whether only some separators have a space after them, as in `lime,Green, sour`.
    pub fn mixes_spacing(&self) -> bool {
        let cells = || {
            self.cells
                .iter()
                .skip(1)
                .filter(|cell| !cell.is_whole() && !cell.is_blank())
        };
        cells().any(Cell::follows_space) && !cells().all(Cell::follows_space)
    }

    /// Adds words to the last cell.
    pub fn append(&mut self, words: &str) {
        if let Some(last) = self.cells.last_mut() {
            last.text.extend([" ", words]);
        }
    }

    /// Makes one cell of several, with their separators as they were typed.
    pub fn join(&mut self, columns: Range<usize>) {
        if columns.len() < 2 {
            return;
        }
        let tail: Vec<Cell> = self.cells.drain(columns.start + 1..columns.end).collect();
        for cell in tail {
            self.cells[columns.start]
                .text
                .extend([cell.joint.as_deref().unwrap_or(" "), &cell.text]);
        }
    }
}

/// The texts of a column that are not empty.
pub fn column(rows: &[Row], index: usize) -> impl Iterator<Item = &str> + Clone {
    rows.iter()
        .map(move |row| row.text(index))
        .filter(|text| !text.is_empty())
}

pub fn width(rows: &[Row]) -> usize {
    rows.iter().map(Row::width).max().unwrap_or(0)
}
