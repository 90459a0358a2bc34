//! What a caller can say about a file, instead of leaving it to be guessed.

use std::fmt;
use std::str::FromStr;

use super::Error;

/// Overrides for [`read`](super::read). The default guesses everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The file's name. Its extension only breaks ties: the content decides.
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
}

impl Options {
    /// Whether the file's name says that it is a table.
    pub(super) fn names_a_table(&self) -> bool {
        let extension = self
            .file_name
            .as_deref()
            .and_then(|name| name.rsplit_once('.'));
        extension.is_some_and(|(_, extension)| {
            matches!(&*extension.to_lowercase(), "csv" | "tsv" | "tab")
        })
    }
}

/// The kinds of list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Each line is one answer, which may be a phrase.
    Lines,
    /// Answers alone, several to a line.
    Words,
    /// `WORD POINTS` lines.
    Points,
    /// Each line is an answer, a space and its clue.
    Clues,
    /// Answers and clues on alternate lines.
    Pairs,
    /// Columns with a separator: CSV, TSV, `word - clue` and the like.
    Table,
    /// JSON, or one JSON value a line.
    Json,
    /// The contest's `word(Id, "SPELLING", Points)` terms.
    Terms,
    /// An Excel workbook.
    Xlsx,
    /// An OpenDocument spreadsheet.
    Ods,
}

impl Format {
    const ALL: [Self; 10] = [
        Self::Lines,
        Self::Words,
        Self::Points,
        Self::Clues,
        Self::Pairs,
        Self::Table,
        Self::Json,
        Self::Terms,
        Self::Xlsx,
        Self::Ods,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Words => "words",
            Self::Points => "points",
            Self::Clues => "clues",
            Self::Pairs => "pairs",
            Self::Table => "table",
            Self::Json => "json",
            Self::Terms => "terms",
            Self::Xlsx => "xlsx",
            Self::Ods => "ods",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.to_lowercase();
        if name == "csv" || name == "tsv" {
            return Ok(Self::Table);
        }
        let known = Self::ALL.into_iter().find(|format| format.name() == name);
        known.ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::new(format!("the formats are {names}"))
        })
    }
}

/// What a column holds. Where a table has several `Word` columns, the second goes with the second
/// `Clue` and the second `Points`, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Word => "word",
            Self::Clue => "clue",
            Self::Points => "points",
            Self::Skip => "skip",
        })
    }
}

impl FromStr for Column {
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
