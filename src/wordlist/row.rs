//! Rows of fields, from any kind of file.

use std::ops::Range;

use super::Error;
use super::message::quote;
use super::shape::whole_number;

#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// The separator before it, where that may really be part of a clue.
    joint: Option<Box<str>>,
    text: String,
    /// The number in a sheet's cell, where that is shown in some other way.
    value: Option<f64>,
}

impl Cell {
    /// A field whose bounds are certain: it was quoted, or is a cell of a sheet.
    pub fn whole(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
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

    pub fn holding(self, value: Option<f64>) -> Self {
        Self { value, ..self }
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// The text as points, which a sheet may show as `1,000` or `$5`.
    pub fn number(&self) -> String {
        let value = self.value.filter(|_| whole_number(self.text()).is_none());
        value.map_or_else(|| self.text().to_owned(), |value| value.to_string())
    }

    pub fn is_blank(&self) -> bool {
        self.text().is_empty()
    }

    pub fn is_whole(&self) -> bool {
        self.joint.is_none()
    }

    /// Whether a space comes with its separator, as in a sentence.
    pub fn follows_space(&self) -> bool {
        let joint = self.joint.as_deref();
        joint.is_some_and(|joint| self.text.starts_with(' ') || !matches!(joint, "," | ";" | "|"))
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
    pub fn new(line: usize, cells: Vec<Cell>) -> Self {
        Self {
            line,
            cells,
            ..Self::default()
        }
    }

    pub fn of(line: usize, texts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::new(line, texts.into_iter().map(Cell::whole).collect())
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

    pub fn joined(&self) -> String {
        self.texts().collect::<Vec<_>>().join(" ")
    }

    /// A message with the row's text in the middle.
    pub fn said(&self, before: &str, after: &str) -> Error {
        let text = quote(&self.joined());
        Error::at(self.line, format!("{before}{text} {after}"))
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
        let later = self.cells.iter().skip(1);
        let mut typed = later.filter(|cell| !cell.is_whole() && !cell.is_blank());
        let first = typed.next().map(Cell::follows_space);
        typed.any(|cell| Some(cell.follows_space()) != first)
    }

    pub fn shorten(&mut self, cells: usize, bytes: usize) {
        self.cells.truncate(cells);
        for Cell { text, .. } in &mut self.cells {
            text.truncate(text.floor_char_boundary(bytes));
        }
    }

    /// Makes one cell of several, with their separators as they were typed.
    pub fn join(&mut self, columns: Range<usize>) {
        if columns.len() > 1 {
            let tail: Vec<Cell> = self.cells.drain(columns.start + 1..columns.end).collect();
            let parts = tail
                .iter()
                .flat_map(|cell| [cell.joint.as_deref().unwrap_or(" "), &cell.text]);
            self.cells[columns.start].text.extend(parts);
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
