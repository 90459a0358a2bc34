//! What the reader has to say: errors, warnings, and its account of a file.

use std::fmt;

use super::entry::one_line;
use super::{Column, Format, MAX_FIELDS};

/// Why a file was not read. Where an option would settle it, the message names the flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    line: Option<usize>,
    cause: String,
}

impl Error {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self {
            line: None,
            cause: cause.into(),
        }
    }

    pub(super) fn at(line: usize, cause: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            cause: cause.into(),
        }
    }

    pub(super) fn too_many_fields() -> Self {
        Self::new(format!("the file has more than {MAX_FIELDS} fields"))
    }

    /// The line, or the sheet's row, counted from 1, if the fault has one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Error {}

/// Something that was left out, merged or guessed on thin evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(Error);

impl Warning {
    /// The line, or the sheet's row, counted from 1, unless the warning is about the whole file.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// How a file was read. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The kind of list.
    pub format: Format,
    /// The encoding of a text file.
    pub encoding: Option<&'static str>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// What stands between the columns of a text table.
    pub separator: Option<String>,
    /// The line that names the columns.
    pub header_line: Option<usize>,
    /// What each column of a table holds; empty for other lists.
    pub columns: Vec<Column>,
    /// The title that stands above the list.
    pub title: Option<String>,
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.format {
            Format::Lines => "one answer a line",
            Format::Words => "several answers a line",
            Format::Points => "an answer and its points on each line",
            Format::Clues => "an answer and its clue on each line",
            Format::Pairs => "answers and clues on alternate lines",
            Format::Table => "a table",
            Format::Json => "JSON",
            Format::Terms => "contest terms",
            Format::Xlsx => "an Excel workbook",
            Format::Ods => "an OpenDocument spreadsheet",
        })?;
        if let Some(encoding) = self.encoding {
            write!(f, ", in {encoding}")?;
        }
        if let Some(sheet) = &self.sheet {
            write!(f, "; sheet {}", quote(sheet))?;
        }
        match self.separator.as_deref() {
            Some("\t") => f.write_str("; separator tab")?,
            Some(separator) => write!(f, "; separator {}", quote(separator))?,
            None => {}
        }
        if let Some(title) = &self.title {
            write!(f, "; title {}", quote(title))?;
        }
        if let Some(line) = self.header_line {
            write!(f, "; header on line {line}")?;
        }
        if !self.columns.is_empty() {
            write!(f, "; columns {}", spell_columns(&self.columns))?;
        }
        Ok(())
    }
}

/// What the stages of the reader note down as they go.
#[derive(Clone, Debug)]
pub(super) struct Notes {
    pub reading: Reading,
    pub warnings: Vec<Warning>,
}

impl Notes {
    pub fn new() -> Self {
        let reading = Reading {
            format: Format::Lines,
            encoding: None,
            sheet: None,
            separator: None,
            header_line: None,
            columns: Vec::new(),
            title: None,
        };
        Self {
            reading,
            warnings: Vec::new(),
        }
    }

    /// Keeps the first of several titles.
    pub fn set_title(&mut self, text: &str) {
        const MAX_CHARS: usize = 200;
        let text: String = text
            .trim_matches(['*', '"', ':', ' '])
            .chars()
            .take(MAX_CHARS)
            .collect();
        self.reading.title.get_or_insert_with(|| one_line(&text));
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.warnings.push(Warning(Error::new(message)));
    }

    pub fn warn_at(&mut self, line: usize, message: impl Into<String>) {
        self.warnings.push(Warning(Error::at(line, message)));
    }
}

/// Columns as the `--columns` flag takes them.
pub(super) fn spell_columns(columns: &[Column]) -> String {
    let names: Vec<_> = columns.iter().map(Column::to_string).collect();
    names.join(",")
}

/// The user's text as a message shows it: quoted, short, and without control characters.
pub(super) fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let visible = |c: char| {
        if c.is_control() {
            char::REPLACEMENT_CHARACTER
        } else {
            c
        }
    };
    let mut chars = text
        .chars()
        .map(|c| if c.is_whitespace() { ' ' } else { visible(c) });
    let shown: String = chars.by_ref().take(SHOWN).collect();
    let more = if chars.next().is_some() { "..." } else { "" };
    format!("\"{shown}{more}\"")
}
