//! Word lists, as people type and save them.
//!
//! [`read`] takes the bytes of a file and works out the rest. It does no input or output. A format
//! that says what it is goes to its parser; for plain text, every likely reading is scored and the
//! best is taken. Either way the result is checked for sense. A close call comes with a
//! [`Warning`], a garbled list is an [`Error`], and both carry [`Advice`] on which of the
//! [`Options`] would settle it.
//!
//! ```
//! use klique::wordlist::{self, Options};
//!
//! let list = wordlist::read(b"ice cream 5\nyo-yo 2\n", &Options::default())?;
//! let first = &list.entries()[0];
//! assert_eq!((first.word(), first.enumeration(), first.points()), ("ICECREAM", "(3,5)", 5));
//! # Ok::<(), wordlist::Error>(())
//! ```

/// A regular expression that is compiled when it is first used.
macro_rules! regex {
    ($source:expr) => {{
        static REGEX: std::sync::OnceLock<regex_lite::Regex> = std::sync::OnceLock::new();
        REGEX.get_or_init(|| regex_lite::Regex::new($source).expect("the pattern is valid"))
    }};
}

mod answer;
mod draft;
mod entry;
mod formats;
mod guess;
mod headword;
mod language;
mod message;
mod names;
mod options;
mod reading;
mod row;
mod sense;
mod shape;
#[cfg(feature = "export")]
mod typed;

pub use entry::Entry;
pub use language::Language;
pub use message::{Advice, Error, Setting, Warning};
pub use options::{Column, Format, Options};
pub use reading::{FileColumn, Reading};

use crate::skeleton::Word;
pub(crate) use answer::Alphabet;
use draft::{Draft, Drafts};
use message::{at_most, quote};
use reading::Notes;
use row::{Cell, Row};

/// The size of the largest file that [`read`] takes.
pub const MAX_BYTES: usize = 8 << 20;
/// Hundreds of times what a board holds, and still read in a moment.
const MAX_ENTRIES: usize = 100_000;
/// Leaves room for a blank line after each entry.
const MAX_LINES: usize = 2 * MAX_ENTRIES;
/// The fields of a table, the cells of a workbook or the values of a JSON file.
const MAX_FIELDS: usize = 10 * MAX_ENTRIES;
/// Far more than a list needs.
const MAX_COLUMNS: usize = 256;
/// An Office file's XML is several times as long as the text in it.
const MAX_UNPACKED_MIB: usize = 64;
/// Longer than any board is wide.
const MAX_ANSWER_CELLS: usize = 200;
/// A paragraph. More than that is a quote that was never closed.
const MAX_CLUE_CHARS: usize = 2000;

/// The entries of a file, with an account of how it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordList {
    entries: Vec<Entry>,
    warnings: Vec<Warning>,
    reading: Reading,
    columns: Vec<FileColumn>,
    alphabet: Alphabet,
}

impl WordList {
    /// The entries in file order: at least one, and no answer twice.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What the user should be told, in file order. Warnings of one kind are counted in the first.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// How the file was read.
    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// The columns of a table, in the order of [`Options::columns`]; empty for other lists.
    pub fn columns(&self) -> &[FileColumn] {
        &self.columns
    }

    /// The language that was given in [`Options::language`].
    pub fn language(&self) -> Option<&Language> {
        self.alphabet.language.as_ref()
    }

    /// The entry for an answer, typed in any way that the list would have read alike.
    pub fn find(&self, typed: &str) -> Option<&Entry> {
        let word = self.alphabet.word(typed);
        self.entries.iter().find(|entry| entry.word() == word)
    }

    /// The entries as words for the Skeleton solver, in the same order.
    pub fn to_words(&self) -> Vec<Word> {
        let word = |entry: &Entry| Word::from_cells(entry.id(), entry.cells(), entry.points());
        self.entries.iter().map(word).collect()
    }

    /// The list as a tab-separated table for people to edit. It reads back with the same title,
    /// spellings, clues and points.
    ///
    /// ```
    /// use klique::wordlist::{Options, read};
    ///
    /// let list = read(br#"{"yo-yo": "Toy on a string"}"#, &Options::default())?;
    /// assert_eq!(list.to_text(), "answer\tclue\nyo-yo\tToy on a string\n");
    /// # Ok::<(), klique::wordlist::Error>(())
    /// ```
    pub fn to_text(&self) -> String {
        formats::csv::write(self.reading.title.as_deref(), &self.entries)
    }
}

/// Reads a word list.
///
/// # Errors
///
/// If the file holds no words, has a bad field, reads two ways or as nonsense, or is past a limit.
pub fn read(bytes: &[u8], options: &Options) -> Result<WordList, Error> {
    if bytes.len() > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Error::new(format!("larger than the limit of {limit} MiB")));
    }
    let mut notes = Notes::default();
    let drafts = formats::read(bytes, options, &mut notes);
    let list = drafts.and_then(|drafts| draft::finish(&drafts, options, &mut notes));
    list.map_err(|mut error| {
        error.columns.append(&mut notes.columns);
        error
    })
}

/// The text that [`read`] would read, unless the file is a workbook or no text at all.
#[cfg(feature = "web")]
pub(crate) fn source_text(bytes: &[u8], options: &Options) -> Result<String, Error> {
    formats::text(bytes, options, &mut Notes::default())
}
