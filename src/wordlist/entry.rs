//! The entries of a list.

use super::{MAX_ANSWER_CELLS, MAX_CLUE_CHARS, shape::one_line};

/// One answer of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(super) word: String,
    pub(super) cells: Vec<String>,
    pub(super) spelling: String,
    pub(super) enumeration: String,
    pub(super) points: u32,
    pub(super) clue: Option<String>,
    pub(super) id: String,
    pub(super) line: usize,
}

impl Entry {
    /// The entry of these fields, or why there can be none.
    pub(super) fn new(
        line: usize,
        [spelling, clue]: [&str; 2],
        (cells, enumeration): (Vec<String>, String),
        points: u32,
    ) -> Result<Self, String> {
        let is_letter = |cell: &String| !cell.is_empty() && !cell.contains(char::is_control);
        if cells.is_empty() || !cells.iter().all(is_letter) {
            return Err("it has no answer in letters or digits".to_owned());
        } else if cells.len() > MAX_ANSWER_CELLS {
            return Err(format!("the answer has over {MAX_ANSWER_CELLS} letters"));
        } else if clue.chars().count() > MAX_CLUE_CHARS {
            return Err(format!("the clue has over {MAX_CLUE_CHARS} characters"));
        } else if points == 0 {
            return Err("its points are not a whole number from 1 up".to_owned());
        }
        Ok(Self {
            id: cells.concat().to_lowercase(),
            word: cells.concat(),
            cells,
            spelling: one_line(spelling),
            enumeration,
            points,
            clue: Some(one_line(clue)).filter(|clue| !clue.is_empty()),
            line,
        })
    }

    /// The answer as it stands in the grid: `ICECREAM`. No two entries of a list have the same.
    pub fn word(&self) -> &str {
        &self.word
    }

    /// The answer's cells: one grapheme each, or the Dutch `IJ`, in capitals and composed (NFC).
    pub fn cells(&self) -> &[String] {
        &self.cells
    }

    /// The answer as typed: `ice cream`.
    pub fn spelling(&self) -> &str {
        &self.spelling
    }

    /// The lengths of the answer's parts: `(3,5)`, `(2-2)` or `(5)`.
    pub fn enumeration(&self) -> &str {
        &self.enumeration
    }

    /// What placing it is worth: at least 1, which is the default.
    pub fn points(&self) -> u32 {
        self.points
    }

    /// The clue as typed, on one line and without control characters.
    pub fn clue(&self) -> Option<&str> {
        self.clue.as_deref()
    }

    /// Its name in solutions: the atom of a contest term, or else the word in small letters.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its line in the file, or its row in the sheet, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }
}
