//! Everything that a puzzle prints, shaped once and then laid out at as many sizes as it takes.

use super::columns::{Item, List};
use super::paragraph::Paragraph;
use super::shape::{Shaper, Weight};
use super::sizes::{self, Sizes};
use crate::export::lists::Section;
use crate::export::{Crossword, Label};

/// A worksheet or its key.
pub struct Content {
    pub sizes: &'static Sizes,
    pub title: Paragraph,
    /// Lines for the solver to fill in, above the title.
    pub blanks: Vec<Paragraph>,
    pub subtitles: Vec<Paragraph>,
    pub grid: Grid,
    /// Clues or answers, set in two to four columns.
    pub numbered: Vec<List>,
    /// The words that the solver is given, set in as many narrow columns as fit.
    pub words: Vec<List>,
}

/// Without the empty rows and columns at the edges of the board, which would not show.
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    pub cells: Vec<GridCell>,
    pub is_shaded: bool,
    /// The gaps that have a cell on every side, each a row and a column.
    pub holes: Vec<(usize, usize)>,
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
            .map(|label| shaper.shape(puzzle.look().wording(label), Weight::Regular));
        Self {
            sizes: sizes_of(puzzle),
            title: shaper.shape(&puzzle.heading(), Weight::Bold),
            blanks: blanks.into(),
            subtitles: subtitles(puzzle, None, shaper),
            grid: grid(puzzle, false, shaper),
            numbered: lists(&puzzle.clue_sections(), shaper),
            words: lists(&puzzle.word_sections(), shaper),
        }
    }

    pub fn key(puzzle: &Crossword, shaper: &mut Shaper<'_>) -> Self {
        Self {
            sizes: sizes_of(puzzle),
            title: shaper.shape(&puzzle.heading(), Weight::Bold),
            blanks: Vec::new(),
            subtitles: subtitles(puzzle, Some(Label::Key), shaper),
            grid: grid(puzzle, true, shaper),
            numbered: lists(&puzzle.answer_sections(), shaper),
            words: Vec::new(),
        }
    }
}

pub fn sizes_of(puzzle: &Crossword) -> &'static Sizes {
    if puzzle.look().large_print {
        &sizes::LARGE
    } else {
        &sizes::ORDINARY
    }
}

fn subtitles(puzzle: &Crossword, label: Option<Label>, shaper: &mut Shaper<'_>) -> Vec<Paragraph> {
    let label = label.map(|label| puzzle.look().wording(label));
    let lines = puzzle.author().into_iter().chain(label);
    lines
        .map(|line| shaper.shape(line, Weight::Regular))
        .collect()
}

fn grid(puzzle: &Crossword, solved: bool, shaper: &mut Shaper<'_>) -> Grid {
    let [rows, cols] = puzzle.extent();
    let cells = puzzle.cells.iter().map(|(&(row, col), cell)| GridCell {
        row: row - rows.start,
        col: col - cols.start,
        number: puzzle
            .shown_number(cell)
            .map(|number| shaper.shape(&number.to_string(), Weight::Regular)),
        letter: (solved || cell.revealed).then(|| shaper.shape(&cell.letter, Weight::Regular)),
    });
    let is_cell = |position| puzzle.cells.contains_key(&position);
    let below_cells = puzzle.cells.keys().map(|&(row, col)| (row + 1, col));
    let holes = below_cells.filter(|&(row, col)| {
        let sides = [(row + 1, col), (row, col + 1), (row, col.wrapping_sub(1))];
        !is_cell((row, col)) && sides.into_iter().all(is_cell)
    });
    Grid {
        rows: rows.len(),
        cols: cols.len(),
        cells: cells.collect(),
        is_shaded: puzzle.look().shading,
        holes: holes
            .map(|(row, col)| (row - rows.start, col - cols.start))
            .collect(),
    }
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
