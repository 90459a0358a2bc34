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
#![allow(dead_code)]

mod answer;
mod entry;
mod options;
mod report;
mod shape;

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
    let mut notes = Notes::new();
    let text = String::from_utf8_lossy(bytes);
    let drafts = text
        .lines()
        .zip(1..)
        .map(|(text, line)| match text.trim().rsplit_once(' ') {
            Some((answer, points)) if shape::is_number(points) => {
                Draft::new(line, answer, "", points)
            }
            _ => match text.split_once(',') {
                Some((answer, clue)) => Draft::new(line, answer, clue, ""),
                None => Draft::new(line, text, "", ""),
            },
        });
    let drafts: Vec<_> = drafts.collect();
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
