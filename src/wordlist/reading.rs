//! The reader's account of a file.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::Location;

use super::shape::{one_line, unquoted};
use super::{Column, Error, Format, Warning, quote};

/// How a file was read. It prints as a sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
            Format::Markdown => "Markdown",
            Format::Yaml => "YAML",
            Format::Anki => "an Anki export",
            Format::Moodle => "a Moodle glossary",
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
            write!(f, "; columns {}", Column::list(&self.columns))?;
        }
        Ok(())
    }
}

/// A column as it stands in the file, so that a user can be asked what it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileColumn {
    pub(super) heading: String,
    pub(super) samples: Vec<String>,
    pub(super) role: Column,
}

impl FileColumn {
    /// Its cell in the header, if it has one.
    pub fn heading(&self) -> Option<&str> {
        Some(&*self.heading).filter(|heading| !heading.is_empty())
    }

    /// Its first three cells that hold something.
    pub fn samples(&self) -> &[String] {
        &self.samples
    }

    /// What it was read as.
    pub fn role(&self) -> Column {
        self.role
    }
}

/// What the reader notes down as it goes.
#[derive(Default)]
pub(super) struct Notes {
    pub reading: Reading,
    pub columns: Vec<FileColumn>,
    /// The warnings of lines that gave no sound entry.
    pub faults: Vec<Error>,
    /// Warnings that one place in the reader gave are of one kind.
    kinds: BTreeMap<&'static Location<'static>, Vec<Error>>,
}

impl Notes {
    /// Keeps the first of several titles.
    pub fn set_title(&mut self, text: &str) {
        let title = unquoted(text.trim()).unwrap_or(text.trim_matches(['*', '"', ':', ' ']));
        if self.reading.title.is_none() {
            self.reading.title = Some(excerpt(title)).filter(|title| !title.is_empty());
        }
    }

    #[track_caller]
    pub fn warn(&mut self, warning: Error) {
        let kind = self.kinds.entry(Location::caller());
        kind.or_default().push(warning);
    }

    #[track_caller]
    pub fn left_out(&mut self, line: usize, text: &str, why: &str) {
        self.warn(Error::at(line, format!("left out {} {why}", quote(text))));
    }

    /// Warns of a line that gave no sound entry. A reading that is mostly such lines is refused.
    #[track_caller]
    pub fn fault(&mut self, warning: Error) {
        self.faults.push(warning.clone());
        self.warn(warning);
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.kinds.values().map(|kind| counted(kind)).collect();
        warnings.sort_by_key(Warning::line);
        warnings
    }
}

/// The first warning of a kind, with a count of the others.
fn counted(kind: &[Error]) -> Warning {
    const LINES_SHOWN: usize = 5;
    let lines = kind[1..].iter().filter_map(Error::line);
    let mut lines = lines.map(|line| line.to_string());
    let shown = Vec::from_iter(lines.by_ref().take(LINES_SHOWN)).join(", ");
    let rest = lines.next().map_or("", |_| ", ...");
    let mut warning = kind[0].clone();
    warning.cause += &match kind.len() - 1 {
        0 => String::new(),
        count if shown.is_empty() => format!(" (and {count} more like it)"),
        1 => format!(" (and 1 more like it, on line {shown})"),
        count => format!(" (and {count} more like it, on lines {shown}{rest})"),
    };
    Warning(warning)
}

/// The start of a text, on one line.
pub(super) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 200;
    one_line(&text.chars().take(MAX_CHARS).collect::<String>())
}
