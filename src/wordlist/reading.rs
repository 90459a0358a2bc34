//! The reader's account of a file.

use std::fmt;
use std::panic::Location;

use super::message::quote;
use super::shape::one_line;
use super::{Column, Error, Format, Warning};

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
pub(super) struct Notes {
    pub reading: Reading,
    pub columns: Vec<FileColumn>,
    kinds: Vec<WarningKind>,
    /// How many lines gave no sound entry, and the first of them.
    pub faults: Option<(usize, Error)>,
}

/// The warnings that one place in the reader gave.
struct WarningKind {
    origin: &'static Location<'static>,
    first: Error,
    /// The lines of the others.
    more: Vec<Option<usize>>,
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
            columns: Vec::new(),
            kinds: Vec::new(),
            faults: None,
        }
    }

    /// Keeps the first of several titles.
    pub fn set_title(&mut self, text: &str) {
        let title = super::shape::unquoted(text.trim())
            .unwrap_or_else(|| text.trim_matches(['*', '"', ':', ' ']));
        if self.reading.title.is_none() {
            self.reading.title = Some(excerpt(title)).filter(|title| !title.is_empty());
        }
    }

    /// Warnings from one call site are of one kind, and are counted instead of repeated.
    #[track_caller]
    pub fn warn(&mut self, warning: Error) {
        let origin = Location::caller();
        match self.kinds.iter_mut().find(|kind| kind.origin == origin) {
            Some(kind) => kind.more.push(warning.line()),
            None => self.kinds.push(WarningKind {
                origin,
                first: warning,
                more: Vec::new(),
            }),
        }
    }

    #[track_caller]
    pub fn warn_at(&mut self, line: usize, cause: String) {
        self.warn(Error::at(line, cause));
    }

    /// Warns of a line that gave no sound entry. A reading that is mostly such lines is refused.
    #[track_caller]
    pub fn fault(&mut self, warning: Error) {
        self.faults.get_or_insert_with(|| (0, warning.clone())).0 += 1;
        self.warn(warning);
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.kinds.iter().map(WarningKind::counted).collect();
        warnings.sort_by_key(Warning::line);
        warnings
    }
}

impl WarningKind {
    fn counted(&self) -> Warning {
        const LINES_SHOWN: usize = 5;
        let mut lines = self.more.iter().flatten().map(usize::to_string);
        let shown = lines
            .by_ref()
            .take(LINES_SHOWN)
            .collect::<Vec<_>>()
            .join(", ");
        let rest = lines.next().map_or("", |_| ", ...");
        let mut warning = self.first.clone();
        warning.cause += &match self.more.len() {
            0 => String::new(),
            count if shown.is_empty() => format!(" (and {count} more like it)"),
            1 => format!(" (and 1 more like it, on line {shown})"),
            count => format!(" (and {count} more like it, on lines {shown}{rest})"),
        };
        Warning(warning)
    }
}

/// The start of a text, on one line.
pub(super) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 200;
    one_line(&text.chars().take(MAX_CHARS).collect::<String>())
}
