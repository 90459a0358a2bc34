//! Finished puzzles, through the library and through `klique skeleton make`.
//!
//! These tests need no system fonts and no outside tools. `check.py`, next to them, reads the same
//! formats with other people's programs.
#![cfg(feature = "export")]

mod blanks;
#[cfg(feature = "cli")]
mod command;
mod document;
mod fill_in;
#[cfg(feature = "cli")]
mod folder;
mod fonts;
mod notices;
mod other_ipuz;
mod puz;
#[cfg(feature = "cli")]
mod saved;
#[cfg(feature = "cli")]
mod versions;
mod worksheet;

use klique::export::{Crossword, Format, Options};
use klique::skeleton::Direction::{self, Across, Down};
use klique::skeleton::{Layout, Place, Size};
use klique::wordlist::{self, WordList};
use serde_json::Value;

/// An answer, its clue or nothing, and its row, column and direction.
type Placed<'a> = (&'a str, &'a str, usize, usize, Direction);

const ANIMALS: [Placed; 3] = [
    ("cat", "It purrs", 0, 0, Across),
    ("cow", "It moos", 0, 0, Down),
    ("ten", "Five twice", 0, 2, Down),
];

fn list_of(placed: &[Placed]) -> WordList {
    let entries = placed
        .iter()
        .map(|&(word, clue, ..)| serde_json::json!({ "word": word, "clue": clue }));
    wordlist::read(
        entries.collect::<Value>().to_string().as_bytes(),
        &Default::default(),
    )
    .unwrap()
}

/// The words on the smallest board that holds them.
fn layout_of(placed: &[Placed]) -> Layout {
    let words = list_of(placed).to_words().into_iter().zip(placed);
    let places: Vec<Place> = words
        .map(|(word, &(.., row, col, direction))| Place::new(word, row, col, direction))
        .collect();
    let cells = places.iter().flat_map(Place::cells);
    let (rows, cols) = cells.fold((0, 0), |(rows, cols), ((row, col), _)| {
        (rows.max(row + 1), cols.max(col + 1))
    });
    Layout::new(Size::new(rows, cols).unwrap(), places).unwrap()
}

fn crossword(placed: &[Placed], options: Options) -> Crossword {
    Crossword::new(
        &list_of(placed),
        &layout_of(placed),
        &options.system_fonts(false),
    )
    .unwrap()
}

fn text_of(puzzle: &Crossword, format: Format) -> String {
    String::from_utf8(puzzle.render(format).unwrap().into_bytes()).unwrap()
}

fn ipuz_of(puzzle: &Crossword) -> Value {
    serde_json::from_str(&text_of(puzzle, Format::Ipuz)).unwrap()
}
