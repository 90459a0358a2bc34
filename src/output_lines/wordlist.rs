//! A word list's entries, as `klique skeleton words --json` prints them.

use serde::Serialize;

use crate::wordlist::Entry;

/// One entry. A file of these lines is itself a word list.
#[derive(Serialize)]
pub(crate) struct EntryLine<'a> {
    word: &'a str,
    points: u32,
    clue: Option<&'a str>,
    /// Only where the answer has several parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    enumeration: Option<&'a str>,
    /// Only where some cell is more than one code point.
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<&'a [String]>,
}

impl<'a> From<&'a Entry> for EntryLine<'a> {
    fn from(entry: &'a Entry) -> Self {
        let wide_cells = entry.word().chars().count() != entry.cells().len();
        Self {
            word: entry.word(),
            points: entry.points(),
            clue: entry.clue(),
            enumeration: Some(entry.enumeration()).filter(|parts| parts.contains([',', '-'])),
            cells: wide_cells.then(|| entry.cells()),
        }
    }
}
