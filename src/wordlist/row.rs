//! Rows of fields, from any kind of file. A line of text is a row of one field.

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

/// What shows where the cells of a row end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Cut {
    /// The file's own format, or there is only one cell.
    #[default]
    Given,
    /// A tab, a colon, a dash or the like; or the points after an answer.
    Firm,
    /// A change of letter case or script, a run of spaces, or the end of a question.
    Case,
    /// A comma or semicolon that a space follows; or the lines between two blank ones.
    Prose,
    /// A mark that answers may hold too, such as a slash; or one that the other rows do not use.
    Faint,
    /// A space or a hyphen, with nothing else to show for it.
    Bare,
    /// The end of every other line.
    Alternate,
    /// Blank lines, which part the whole list into twos.
    Paired,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: usize,
    /// The last line of a row that has taken in others.
    pub last: usize,
    pub cells: Vec<Cell>,
    /// It lacks the bullet or number that most other rows had.
    pub unmarked: bool,
    /// It stands right below another and is indented further.
    pub indented: bool,
    pub cut: Cut,
    /// How many cells too many it had, which were joined to its clue.
    pub surplus: usize,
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
    pub fn with(&self, cells: impl IntoIterator<Item = Cell>, cut: Cut) -> Self {
        let cells = Vec::from_iter(cells);
        let cut = if cells.len() > 1 { cut } else { Cut::Given };
        Self {
            cells,
            cut,
            ..*self
        }
    }

    pub fn reaching(self, last: usize) -> Self {
        Self { last, ..self }
    }

    /// Whether no blank line parts it from a row above it.
    pub fn follows(&self, above: &Self) -> bool {
        self.line <= above.line.max(above.last) + 1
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
        let text = quote(&self.typed_from(0));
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

    /// The text from a column on, with its separators as they were typed.
    pub fn typed_from(&self, column: usize) -> String {
        as_typed(&self.cells[column..]).trim().to_owned()
    }
}

/// The text of several cells, with the separators between them.
pub fn as_typed(cells: &[Cell]) -> String {
    let joints = cells.iter().map(|it| it.joint.as_deref().unwrap_or(" "));
    let texts = joints.zip(cells).flat_map(|(joint, it)| [joint, &it.raw]);
    texts.skip(1).collect()
}

/// The texts of a column that are not empty.
pub fn column(rows: &[Row], index: usize) -> impl Iterator<Item = &str> {
    let texts = rows.iter().map(move |row| row.text(index));
    texts.filter(|text| !text.is_empty())
}

/// The runs of rows between blank lines.
pub fn sections(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|above, below| below.follows(above))
}

pub fn width<'a>(rows: impl IntoIterator<Item = &'a Row>) -> usize {
    rows.into_iter().map(Row::width).max().unwrap_or(0)
}
