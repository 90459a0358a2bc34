//! The reader's account of a file.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::Location;

use strum::EnumMessage;

use super::{Column, Error, Format, Warning, headword::unquoted, quote, shape::one_line};

/// So many characters of a text are kept to show it.
const EXCERPT: usize = 200;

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
    /// The other lines whose text is in no entry, such as comments, headings and prose.
    pub unused_lines: Vec<usize>,
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (columns, unused) = (&self.columns, &self.unused_lines);
        let separator = |it: &str| if it == "\t" { "tab".into() } else { quote(it) };
        let number = |line: usize| line.to_string();
        let kind = self.format.get_documentation().unwrap_or_default();
        let facts = [
            ("", Some(kind.to_owned())),
            (", in ", self.encoding.map(String::from)),
            ("; sheet ", self.sheet.as_deref().map(quote)),
            ("; separator ", self.separator.as_deref().map(separator)),
            ("; title ", self.title.as_deref().map(quote)),
            ("; header on line ", self.header_line.map(number)),
            ("; columns ", columns.first().map(|_| Column::list(columns))),
            ("; no entry on ", unused.first().map(|_| line_list(unused))),
        ];
        let mut known = facts.into_iter().filter_map(|it| Some((it.0, it.1?)));
        known.try_for_each(|(label, fact)| write!(f, "{label}{fact}"))
    }
}

/// A column as it stands in the file, so that a user can be asked what it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileColumn(pub(super) String, pub(super) Vec<String>, pub(super) Column);

impl FileColumn {
    /// Its cell in the header, if it has one.
    pub fn heading(&self) -> Option<&str> {
        Some(&*self.0).filter(|heading| !heading.is_empty())
    }

    /// Its first three cells that hold something.
    pub fn samples(&self) -> &[String] {
        &self.1
    }

    /// What it was read as.
    pub fn role(&self) -> Column {
        self.2
    }
}

/// What the reader notes down as it goes.
#[derive(Clone, Default)]
pub(super) struct Notes {
    pub reading: Reading,
    pub columns: Vec<FileColumn>,
    /// The start of each line that shows text, until something explains where that went.
    pub unused: BTreeMap<usize, String>,
    /// Warnings that one place in the reader gave are of one kind.
    kinds: BTreeMap<&'static Location<'static>, Vec<Error>>,
}

impl Notes {
    /// Records a line before anything is decided about it, so that it cannot be lost unnoticed.
    pub fn saw(&mut self, line: usize, text: &str) {
        if text.contains(char::is_alphabetic) {
            let start = text.chars().take(EXCERPT).collect();
            self.unused.insert(line, start);
        }
    }

    /// Explains a line as no entry. The first that may be the `title` is.
    pub fn set_aside(&mut self, line: usize, title: Option<&str>) {
        let was_seen = self.unused.remove(&line).is_some();
        if let (None, Some(text)) = (&self.reading.title, title) {
            let title = unquoted(text.trim()).unwrap_or(text.trim_matches(['*', '"', ':', ' ']));
            self.reading.title = Some(excerpt(title)).filter(|title| !title.is_empty());
        } else if was_seen {
            self.reading.unused_lines.push(line);
        }
    }

    #[track_caller]
    pub fn warn(&mut self, warning: Error) {
        let kind = self.kinds.entry(Location::caller());
        kind.or_default().push(warning);
    }

    #[track_caller]
    pub fn left_out(&mut self, line: usize, text: &str, why: &str) {
        self.unused.remove(&line);
        self.reading.unused_lines.push(line);
        self.warn(Error::at(line, format!("left out {} {why}", quote(text))));
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.kinds.values().map(|kind| counted(kind)).collect();
        warnings.sort_by_key(Warning::line);
        warnings
    }
}

/// The first warning of a kind, with a count of the others.
fn counted(kind: &[Error]) -> Warning {
    let lines = Vec::from_iter(kind[1..].iter().filter_map(Error::line));
    let mut warning = kind[0].clone();
    warning.cause += &match kind.len() - 1 {
        0 => String::new(),
        count if lines.is_empty() => format!(" (and {count} more like it)"),
        count => format!(" (and {count} more like it, on {})", line_list(&lines)),
    };
    warning
}

/// Like `lines 2, 5-9, 12`.
fn line_list(lines: &[usize]) -> String {
    const RUNS_SHOWN: usize = 8;
    let mut runs = lines.chunk_by(|above, below| (*above..=above + 1).contains(below));
    let shown = runs.by_ref().take(RUNS_SHOWN).map(|run| match run {
        [first, .., last] if first != last => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let shown = Vec::from_iter(shown).join(", ");
    let plural = if shown.contains([',', '-']) { "s" } else { "" };
    let more = runs.next().map_or("", |_| ", ...");
    format!("line{plural} {shown}{more}")
}

/// The start of a text, on one line.
pub(super) fn excerpt(text: &str) -> String {
    one_line(&text.chars().take(EXCERPT).collect::<String>())
}
