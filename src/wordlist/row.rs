//! Rows of fields, from any kind of file. A line of text is a row of one field.

use std::ops::Range;

use super::{Error, quote};

#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// The text with any spaces round it.
    pub raw: String,
    /// The separator before it, if that may really be part of a clue. A quoted field has none,
    /// and neither has a sheet's cell.
    pub joint: Option<Box<str>>,
    /// The number in a sheet's cell, however that is shown.
    pub value: Option<f64>,
}

impl Cell {
    pub fn whole(text: impl Into<String>) -> Self {
        Self {
            raw: text.into(),
            ..Self::default()
        }
    }

    /// The text that follows a separator.
    pub fn after(joint: &str, text: &str) -> Self {
        Self {
            joint: (joint != "\t").then(|| joint.into()),
            ..Self::whole(text)
        }
    }

    pub fn text(&self) -> &str {
        self.raw.trim()
    }

    pub fn is_whole(&self) -> bool {
        self.joint.is_none()
    }

    /// Whether it is text with a space at its separator, as in a sentence.
    pub fn follows_space(&self) -> bool {
        let is_spaced =
            |joint: &str| self.raw.starts_with(' ') || !matches!(joint, "," | ";" | "|");
        self.joint.as_deref().is_some_and(is_spaced) && !self.text().is_empty()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<Cell>,
    /// It lacks the bullet or number that most other rows had.
    pub unmarked: bool,
    /// It stands right below another and is indented further.
    pub indented: bool,
    /// How doubtful the cuts between its cells are, in the units of the guess's weights.
    pub doubt: f32,
}

impl Row {
    pub fn of(line: usize, texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            line,
            cells: texts.into_iter().map(Cell::whole).collect(),
            ..Self::default()
        }
    }

    /// The same line, cut into other cells.
    pub fn cut(&self, cells: impl IntoIterator<Item = Cell>, doubt: f32) -> Self {
        let cells = Vec::from_iter(cells);
        let doubt = if cells.len() > 1 { doubt } else { 0.0 };
        Self {
            cells,
            doubt,
            ..*self
        }
    }

    /// The text in a column, which is empty past the row's end.
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", Cell::text)
    }

    /// The texts that are not empty.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let texts = self.cells.iter().map(Cell::text);
        texts.filter(|text| !text.is_empty())
    }

    pub fn first_text(&self) -> &str {
        self.texts().next().unwrap_or("")
    }

    pub fn joined(&self) -> String {
        Vec::from_iter(self.texts()).join(" ")
    }

    /// A message with the row's text in the middle.
    pub fn said(&self, before: &str, after: &str) -> Error {
        let text = quote(&self.joined());
        Error::at(self.line, format!("{before} {text} {after}").trim())
    }

    pub fn filled(&self) -> usize {
        self.texts().count()
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.text().is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// The cells after a separator that may be part of a clue.
    pub fn typed(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().skip(1).filter(|cell| !cell.is_whole())
    }

    /// Whether only some separators have a space after them, as in `lime,Green, sour`.
    pub fn mixes_spacing(&self) -> bool {
        let is_tight = |cell: &Cell| !cell.follows_space() && !cell.text().is_empty();
        self.typed().any(Cell::follows_space) && self.typed().any(is_tight)
    }

    /// Makes one cell of several, with their separators as they were typed.
    pub fn join(&mut self, columns: Range<usize>) {
        let tail: Vec<Cell> = self.cells.drain(columns.start + 1..columns.end).collect();
        for cell in tail {
            let joint = cell.joint.as_deref().unwrap_or(" ");
            self.cells[columns.start].raw.extend([joint, &cell.raw]);
        }
    }
}

/// The texts of a column that are not empty.
pub fn column(rows: &[Row], index: usize) -> impl Iterator<Item = &str> {
    let texts = rows.iter().map(move |row| row.text(index));
    texts.filter(|text| !text.is_empty())
}

/// The runs of rows between blank lines.
pub fn sections(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|above, below| below.line <= above.line + 1)
}

pub fn width(rows: &[Row]) -> usize {
    rows.iter().map(Row::width).max().unwrap_or(0)
}
