//! Word lists, as people type and save them.
//!
//! [`read`] takes the bytes of a text file, a table, a workbook, JSON or contest terms, and works
//! out the rest. It does no input or output. A guess on thin evidence comes with a [`Warning`], a
//! file that reads two ways is an [`Error`], and [`Options`] override every guess.
//!
//! ```
//! use klique::wordlist::{self, Options};
//!
//! let list = wordlist::read(b"ice cream 5\nyo-yo 2\n", &Options::default())?;
//! let first = &list.entries()[0];
//! assert_eq!((first.word(), first.enumeration(), first.points()), ("ICECREAM", "(3,5)", 5));
//! # Ok::<(), wordlist::Error>(())
//! ```

mod answer;
mod decode;
mod entry;
mod json;
mod options;
mod report;
mod shape;
mod table;
mod terms;
mod text;
mod workbook;

pub use entry::Entry;
pub use options::{Column, Format, Options};
pub use report::{Error, Reading, Warning};

use crate::skeleton::Word;
use answer::Alphabet;
use entry::Draft;
use report::Notes;

/// The size of the largest file that [`read`] takes.
pub const MAX_BYTES: usize = 8 << 20;
/// Hundreds of times what a board holds, and still read in a moment.
const MAX_ENTRIES: usize = 100_000;
/// Leaves room for a blank line after each entry.
const MAX_LINES: usize = 2 * MAX_ENTRIES;
/// The fields of a table, the cells of a workbook or the values of a JSON file.
const MAX_FIELDS: usize = 10 * MAX_ENTRIES;
/// A workbook's XML is several times as long as the text in it.
const MAX_UNPACKED_BYTES: usize = 64 << 20;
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
    alphabet: Alphabet,
}

impl WordList {
    /// The entries in file order: at least one, and no answer twice.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What the user should be told, in file order.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// How the file was read.
    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// The entry for an answer, typed in any way that the list would have read alike.
    pub fn find(&self, typed: &str) -> Option<&Entry> {
        let word = self.alphabet.spell(typed).cells.concat();
        self.entries.iter().find(|entry| entry.word() == word)
    }

    /// The entries as words for the Skeleton solver, in the same order.
    pub fn to_words(&self) -> Vec<Word> {
        let word = |entry: &Entry| Word::from_cells(entry.id(), entry.cells(), entry.points());
        self.entries.iter().map(word).collect()
    }
}

/// Reads a word list.
///
/// # Errors
///
/// If the file holds no words, has a bad field, reads two ways, or is past a limit of size.
pub fn read(bytes: &[u8], options: &Options) -> Result<WordList, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::new(format!(
            "larger than the limit of {} MiB",
            MAX_BYTES >> 20
        )));
    }
    let mut notes = Notes::new();
    let drafts = drafts(bytes, options, &mut notes)?;
    let alphabet = Alphabet {
        dotted_i: options
            .dotted_i
            .unwrap_or_else(|| entry::guess_dotted_i(&drafts, &mut notes)),
        drop_accents: options.drop_accents,
    };
    let entries = entry::finish(drafts, alphabet, &mut notes)?;
    let Notes {
        reading,
        mut warnings,
    } = notes;
    warnings.sort_by_key(Warning::line);
    Ok(WordList {
        entries,
        warnings,
        reading,
        alphabet,
    })
}

fn drafts(bytes: &[u8], options: &Options, notes: &mut Notes) -> Result<Vec<Draft>, Error> {
    if workbook::is_meant(bytes) || matches!(options.format, Some(Format::Xlsx | Format::Ods)) {
        return workbook::read(bytes, options, notes);
    }
    if options.sheet.is_some() {
        return Err(Error::new(
            "only a workbook has sheets, and this is a text file",
        ));
    }
    let text = decode::decode(bytes, options.encoding.as_deref(), notes)?;
    let guessing = options.format.is_none() && options.separator.is_none();
    if options.format == Some(Format::Terms) || guessing && terms::is_meant(&text) {
        notes.reading.format = Format::Terms;
        terms::read(&text)
    } else if options.format == Some(Format::Json) || guessing && json::is_meant(&text) {
        notes.reading.format = Format::Json;
        json::read(&text, options, notes)
    } else {
        text::read(&text, options, notes)
    }
}
