//! What a caller can say about a file, instead of leaving it to be guessed.

use strum::{Display, EnumMessage, EnumString, VariantArray};

use super::{Error, Language};

/// Overrides for [`read`](super::read). The default guesses everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The file's name. Its extension counts only where the content could be either of two kinds.
    pub file_name: Option<String>,
    /// The kind of list.
    pub format: Option<Format>,
    /// The encoding of a text file, by its WHATWG label, such as `windows-1251`.
    pub encoding: Option<String>,
    /// What stands between the columns of a text table. `tab` and `\t` spell a tab.
    pub separator: Option<String>,
    /// How many lines stand above the header or the first word. With 0, no line is a title.
    pub skip: Option<usize>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// What each column holds, from the left. Further columns are not read.
    pub columns: Option<Vec<Column>>,
    /// A workbook's sheet, by name or by number from 1.
    pub sheet: Option<String>,
    /// Whether the capital of `i` is `İ`, as in Turkish. Guessed from the answers' letters.
    pub dotted_i: Option<bool>,
    /// Whether to drop accents, so that `É` crosses `E`.
    pub drop_accents: bool,
    /// The language of the answers, whose crossword customs then apply.
    pub language: Option<Language>,
    /// Whether the list is wanted for all its words, whatever they are worth. A column of numbers
    /// is then more likely to be clues, and gets a warning.
    pub points_unused: bool,
}

impl Options {
    /// Whether the file's name ends in one of these extensions.
    pub(super) fn is_named(&self, extensions: &[&str]) -> bool {
        let name = self.file_name.as_deref().unwrap_or_default().to_lowercase();
        name.rsplit_once('.')
            .is_some_and(|(_, end)| extensions.contains(&end))
    }

    /// For rows that a parser gave: they have no title, and the format tells if they have a header.
    pub(super) fn for_table(&self, headed: bool) -> Self {
        Self {
            skip: Some(0),
            format: self.format.or(Some(Format::Table)),
            header: self.header.or(Some(headed)),
            ..self.clone()
        }
    }
}

/// The kinds of list, each described as a [`Reading`](super::Reading) prints it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, EnumString, VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = unknown_format)]
#[non_exhaustive]
pub enum Format {
    /// one answer a line
    #[default]
    Lines,
    /// several answers a line
    Words,
    /// an answer and its points on each line
    Points,
    /// an answer and its clue on each line
    Clues,
    /// answers and clues on alternate lines
    Pairs,
    /// a table
    #[strum(to_string = "table", serialize = "csv", serialize = "tsv")]
    Table,
    /// JSON
    Json,
    /// contest terms
    Terms,
    /// an Excel workbook
    Xlsx,
    /// an OpenDocument spreadsheet
    Ods,
    /// Markdown
    #[strum(to_string = "markdown", serialize = "md")]
    Markdown,
    /// YAML
    #[strum(to_string = "yaml", serialize = "yml")]
    Yaml,
    /// an Anki export
    Anki,
    /// a Moodle glossary
    Moodle,
    /// a Word document
    Docx,
}

fn unknown_format(_: &str) -> Error {
    let names: Vec<_> = Format::VARIANTS.iter().map(Format::to_string).collect();
    Error::new(format!("the formats are {}", names.join(", ")))
}

/// What a column holds. Where a table has several `Word` columns, the second goes with the second
/// `Clue` and the second `Points`, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Column {
    /// Answers.
    Word,
    /// Clues.
    Clue,
    /// Points.
    Points,
    /// Anything else.
    Skip,
}

impl Column {
    /// Like `clue,word`.
    pub(super) fn list(columns: &[Self]) -> String {
        let names: Vec<_> = columns.iter().map(Self::to_string).collect();
        names.join(",")
    }
}

impl std::str::FromStr for Column {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_lowercase().as_str() {
            "word" | "answer" => Ok(Self::Word),
            "clue" => Ok(Self::Clue),
            "points" => Ok(Self::Points),
            "skip" | "" => Ok(Self::Skip),
            _ => Err(Error::new("a column is word, clue, points or skip")),
        }
    }
}
