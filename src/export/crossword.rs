//! A layout made into a puzzle: numbered, with its clues and its revealed letters.

use std::collections::{BTreeMap, HashMap};

use unicode_bidi::get_base_direction;

use super::{Error, Options};
use crate::skeleton::{Direction, Layout, Place};
use crate::wordlist::{Entry, WordList};

/// A row and a column. Columns count from the side where reading starts, which for a
/// right-to-left script is the right.
pub type Position = (usize, usize);

/// A finished puzzle, ready to [`render`](Self::render).
///
/// If most answers are in a script such as Hebrew or Arabic, the grid is the mirror image of the
/// layout: across runs from right to left, and the numbering starts at the top right.
#[derive(Clone, Debug)]
pub struct Crossword {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) cells: BTreeMap<Position, Cell>,
    /// By number, and across before down.
    pub(super) answers: Vec<Answer>,
    pub(super) right_to_left: bool,
    /// Whether no answer has a clue.
    pub(super) fill_in: bool,
    pub(super) options: Options,
}

#[derive(Clone, Debug)]
pub struct Cell {
    pub letter: String,
    pub number: Option<usize>,
    pub revealed: bool,
}

/// A word in the grid.
#[derive(Clone, Debug)]
pub struct Answer {
    pub number: usize,
    pub direction: Direction,
    pub positions: Vec<Position>,
    pub entry: Entry,
}

impl Crossword {
    /// Makes a puzzle of `layout`, whose words come from [`WordList::to_words`].
    ///
    /// # Errors
    ///
    /// If the layout has no words, or a word in it or a word to reveal is not in `list`.
    pub fn new(list: &WordList, layout: &Layout, options: &Options) -> Result<Self, Error> {
        // A lone cell is no word of a crossword.
        let places = layout
            .places()
            .iter()
            .filter(|place| place.word().len() > 1);
        let answers = numbered(places.clone(), list)?;
        if answers.is_empty() {
            return Err(Error::NoWords);
        }
        let blank = |letter: &str| Cell {
            letter: letter.to_owned(),
            number: None,
            revealed: false,
        };
        let mut cells: BTreeMap<Position, Cell> = places
            .flat_map(Place::cells)
            .map(|(position, letter)| (position, blank(letter)))
            .collect();

        let revealed = options.revealed_entries(list)?;
        for answer in &answers {
            cells
                .entry(answer.positions[0])
                .and_modify(|cell| cell.number = Some(answer.number));
            for &position in answer
                .positions
                .iter()
                .filter(|_| revealed.contains(&&answer.entry))
            {
                cells
                    .entry(position)
                    .and_modify(|cell| cell.revealed = true);
            }
        }
        Ok(Self {
            rows: layout.size().rows(),
            cols: layout.size().cols(),
            cells,
            right_to_left: mostly_right_to_left(&answers),
            fill_in: answers.iter().all(|answer| answer.entry.clue().is_none()),
            answers,
            options: options.completed_by(list),
        })
    }

    /// Whether across runs from right to left.
    pub fn is_right_to_left(&self) -> bool {
        self.right_to_left
    }

    pub(super) fn title(&self) -> &str {
        let untitled = if self.fill_in {
            "Fill-in puzzle"
        } else {
            "Crossword"
        };
        self.options.title.as_deref().unwrap_or(untitled)
    }

    /// A fill-in puzzle has no clues for numbers to point to.
    pub(super) fn shown_number(&self, cell: &Cell) -> Option<usize> {
        cell.number.filter(|_| !self.fill_in)
    }

    /// The grid as it is seen, each row from left to right.
    pub(super) fn seen(&self) -> Vec<Vec<Option<&Cell>>> {
        let from_left = |col| {
            if self.right_to_left {
                self.cols - 1 - col
            } else {
                col
            }
        };
        let row = |row| {
            (0..self.cols)
                .map(|col| self.cells.get(&(row, from_left(col))))
                .collect()
        };
        (0..self.rows).map(row).collect()
    }
}

/// Numbers the places, which a layout keeps in reading order. Two that start together share a number.
fn numbered<'a>(
    places: impl Iterator<Item = &'a Place>,
    list: &WordList,
) -> Result<Vec<Answer>, Error> {
    let entries: HashMap<&str, &Entry> = list
        .entries()
        .iter()
        .map(|entry| (entry.word(), entry))
        .collect();
    let mut answers: Vec<Answer> = Vec::new();
    for place in places {
        let word = place.word().spelling();
        let entry = *entries
            .get(word)
            .ok_or_else(|| Error::NotInList(word.to_owned()))?;
        let positions: Vec<Position> = place.cells().map(|(position, _)| position).collect();
        let number = answers.last().map_or(1, |last| {
            last.number + usize::from(last.positions[0] != positions[0])
        });
        answers.push(Answer {
            number,
            direction: place.direction(),
            positions,
            entry: entry.clone(),
        });
    }
    Ok(answers)
}

fn mostly_right_to_left(answers: &[Answer]) -> bool {
    let count = |direction: unicode_bidi::Direction| {
        answers
            .iter()
            .filter(|answer| get_base_direction(answer.entry.word()) == direction)
            .count()
    };
    count(unicode_bidi::Direction::Rtl) > count(unicode_bidi::Direction::Ltr)
}
