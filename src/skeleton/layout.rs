//! Legal layouts, and the words that they leave out.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Place, Size, Violation, Word, rules};
use crate::search::Solution;

/// Words on a board that keep the five rules. Cloning is cheap.
///
/// It displays as its board, with a dot for each blank.
///
/// ```
/// use klique::skeleton::{Direction, Layout, Place, Size, Word};
///
/// let cat = Place::new(Word::new("cat", "CAT", 2), 0, 0, Direction::Across);
/// let to = Place::new(Word::new("to", "TO", 1), 0, 2, Direction::Down);
/// let layout = Layout::new(Size::new(2, 3)?, [cat, to])?;
/// assert_eq!(layout.score(), 3);
/// assert_eq!(layout.to_string(), "C A T\n. . O");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    size: Size,
    places: Arc<[Place]>,
    score: u64,
    crossings: usize,
}

impl Layout {
    /// Checks `places` against the five rules. No places at all are legal, and score 0.
    pub fn new(size: Size, places: impl IntoIterator<Item = Place>) -> Result<Self, Violation> {
        let mut places: Vec<Place> = places.into_iter().collect();
        let crossings = rules::check(size, &places)?;
        places.sort_unstable_by_key(|place| (place.start(), place.direction()));
        let score = places
            .iter()
            .map(|place| u64::from(place.word().points()))
            .sum();
        Ok(Self {
            size,
            places: places.into(),
            score,
            crossings,
        })
    }

    pub(super) fn empty(size: Size) -> Self {
        Self {
            size,
            places: Arc::new([]),
            score: 0,
            crossings: 0,
        }
    }

    /// The board that the words lie on.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The placed words, by row, then by column, and across before down.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The points of the placed words.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// The number of cells that belong to two words.
    pub fn crossings(&self) -> usize {
        self.crossings
    }

    /// The board, row by row; a blank is `None`.
    pub fn grid(&self) -> Vec<Vec<Option<&str>>> {
        let mut grid = vec![vec![None; self.size.cols()]; self.size.rows()];
        for ((row, col), letter) in self.places.iter().flat_map(Place::cells) {
            grid[row][col] = Some(letter);
        }
        grid
    }

    /// The rest of `words`, of which only those of these `lengths` could have been placed.
    pub(super) fn left_out(&self, words: &[Word], lengths: RangeInclusive<usize>) -> Vec<LeftOut> {
        let placed: HashSet<&Word> = self.places.iter().map(Place::word).collect();
        let on_board: HashSet<&str> = placed.iter().flat_map(|word| word.cells()).collect();
        let shared = shared_letters(words);
        let reason = |word: &Word| {
            if word.len() < *lengths.start() {
                Reason::OneLetter
            } else if word.len() > *lengths.end() {
                Reason::TooLong
            } else if placed.is_empty() || word.cells().any(|letter| on_board.contains(letter)) {
                Reason::NoRoom
            } else if word.cells().any(|letter| shared.contains(letter)) {
                Reason::NoLetterOnBoard
            } else {
                Reason::NoSharedLetter
            }
        };
        let absent = words.iter().filter(|word| !placed.contains(word));
        absent
            .map(|word| LeftOut {
                word: word.clone(),
                reason: reason(word),
            })
            .collect()
    }
}

/// The letters that occur in more than one of `words`.
fn shared_letters(words: &[Word]) -> HashSet<&str> {
    let mut first_seen = HashMap::new();
    let letters = words
        .iter()
        .enumerate()
        .flat_map(|(index, word)| word.cells().map(move |letter| (index, letter)));
    letters
        .filter(|&(index, letter)| *first_seen.entry(letter).or_insert(index) != index)
        .map(|(_, letter)| letter)
        .collect()
}

impl Solution for Layout {
    type Score = u64;

    fn score(&self) -> u64 {
        self.score
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |row: &Vec<Option<&str>>| {
            row.iter()
                .map(|cell| cell.unwrap_or("."))
                .collect::<Vec<_>>()
                .join(" ")
        };
        f.write_str(&self.grid().iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

/// A word of the list that a layout does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    word: Word,
    reason: Reason,
}

impl LeftOut {
    /// The word.
    pub fn word(&self) -> &Word {
        &self.word
    }

    /// Why it is not on the board.
    pub fn reason(&self) -> Reason {
        self.reason
    }
}

/// Why a word is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It is longer than both sides of the board.
    TooLong,
    /// It is a single letter, which a printed puzzle could give no number or clue.
    OneLetter,
    /// No other word of the list has any of its letters.
    NoSharedLetter,
    /// It shares letters only with words that are left out too.
    NoLetterOnBoard,
    /// The search found no better layout with room for it.
    NoRoom,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooLong => "longer than the board",
            Self::OneLetter => "only one letter",
            Self::NoSharedLetter => "shares no letter with any other word",
            Self::NoLetterOnBoard => "shares no letter with the placed words",
            Self::NoRoom => "no room found",
        })
    }
}
