//! Everything that a puzzle prints, shaped once and then laid out at as many sizes as it takes.

use super::columns::{Item, List};
use super::paragraph::Paragraph;
use super::shape::{Shaper, Weight};
use crate::export::lists::Section;
use crate::export::{Crossword, Label};

/// A worksheet or its key.
pub struct Content {
    pub title: Paragraph,
    /// Lines for the solver to fill in, above the title.
    pub blanks: Vec<Paragraph>,
    pub subtitle: Option<Paragraph>,
    pub grid: Grid,
    /// Clues or answers, set in two or three wide columns.
    pub numbered: Vec<List>,
    /// The words that the solver is given, set in as many narrow columns as fit.
    pub words: Vec<List>,
}

/// Without the empty rows and columns at the edges of the board, which would not show.
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub cells: Vec<GridCell>,
}

pub struct GridCell {
    pub row: usize,
    pub col: usize,
    pub number: Option<Paragraph>,
    pub letter: Option<Paragraph>,
}

impl Content {
    pub fn worksheet(puzzle: &Crossword, shaper: &mut Shaper<'_>) -> Self {
        let blanks = [Label::Name, Label::Date]
            .map(|label| shaper.shape(puzzle.options.wording(label), Weight::Regular));
        Self {
            title: shaper.shape(puzzle.title(), Weight::Bold),
            blanks: blanks.into(),
            subtitle: None,
            grid: grid(puzzle, false, shaper),
            numbered: lists(&puzzle.clue_sections(), shaper),
            words: lists(&puzzle.word_sections(), shaper),
        }
    }

    pub fn key(puzzle: &Crossword, shaper: &mut Shaper<'_>) -> Self {
        Self {
            title: shaper.shape(puzzle.title(), Weight::Bold),
            blanks: Vec::new(),
            subtitle: Some(shaper.shape(puzzle.options.wording(Label::Key), Weight::Regular)),
            grid: grid(puzzle, true, shaper),
            numbered: lists(&puzzle.answer_sections(), shaper),
            words: Vec::new(),
        }
    }
}

fn grid(puzzle: &Crossword, solved: bool, shaper: &mut Shaper<'_>) -> Grid {
    let top = puzzle.cells.keys().map(|&(row, _)| row).min().unwrap_or(0);
    let left = puzzle.cells.keys().map(|&(_, col)| col).min().unwrap_or(0);
    let cells = puzzle.cells.iter().map(|(&(row, col), cell)| GridCell {
        row: row - top,
        col: col - left,
        number: puzzle
            .shown_number(cell)
            .map(|number| shaper.shape(&number.to_string(), Weight::Regular)),
        letter: (solved || cell.revealed).then(|| shaper.shape(&cell.letter, Weight::Regular)),
    });
    let cells: Vec<GridCell> = cells.collect();
    let rows = cells.iter().map(|cell| cell.row + 1).max().unwrap_or(1);
    let cols = cells.iter().map(|cell| cell.col + 1).max().unwrap_or(1);
    Grid { rows, cols, cells }
}

fn lists(sections: &[Section<'_>], shaper: &mut Shaper<'_>) -> Vec<List> {
    let list = |section: &Section<'_>| {
        let heading = shaper.shape(&section.heading, Weight::Bold);
        let items = section.items.iter().map(|item| Item {
            number: item
                .number
                .map(|number| shaper.shape(&number.to_string(), Weight::Bold)),
            text: shaper.shape(&item.text, Weight::Regular),
        });
        List {
            heading,
            items: items.collect(),
        }
    };
    sections.iter().map(list).collect()
}
