//! Writes the fields that every crossword program reads, and ours beside them.

use serde_json::{Map, Value, json};

use super::{BLOCK, extension};
use crate::export::crossword::{Answer, Cell, Position, UNTITLED};
use crate::export::escape::markup;
use crate::export::{Crossword, Document, Rendered};
use crate::skeleton::Direction;

pub fn render(puzzle: &Crossword) -> Rendered {
    // Programs expect 0, but would take the digit in an answer for a cell with no answer.
    let has_zero = puzzle.cells.values().any(|cell| cell.letter == "0");
    let empty = if has_zero { json!("-") } else { json!(0) };
    let mut file = json!({
        "title": markup(&puzzle.heading()),
        "dimensions": { "width": puzzle.cols, "height": puzzle.rows },
        "empty": empty,
        "puzzle": grid(puzzle, |cell| unsolved(cell, &empty)),
        "solution": grid(puzzle, |cell| json!(cell.letter)),
        "clues": clues(puzzle),
        // Lengths are in the clue's text, since Crossword Nexus never shows `enumeration`.
        "showenumerations": false,
    });
    let notes: Vec<String> = puzzle
        .word_notes()
        .iter()
        .map(|line| markup(line))
        .collect();
    if !notes.is_empty() {
        file["intro"] = json!(notes.join("<br>"));
    }
    finish(file, &puzzle.document, Some(puzzle))
}

/// The format demands a grid, so a list that has none yet gets one of a single block.
pub fn render_without_grid(document: &Document) -> Rendered {
    let title = document.options().look.title.as_deref();
    let file = json!({
        "title": markup(title.unwrap_or(UNTITLED[0])),
        "dimensions": { "width": 1, "height": 1 },
        "puzzle": [[BLOCK]],
        "solution": [[BLOCK]],
    });
    finish(file, document, None)
}

fn finish(mut file: Value, document: &Document, puzzle: Option<&Crossword>) -> Rendered {
    file["version"] = json!("http://ipuz.org/v2");
    file["kind"] = json!(["http://ipuz.org/crossword#1"]);
    file["origin"] = json!("klique");
    file["block"] = json!(BLOCK);
    if let Some(author) = &document.options().look.author {
        file["author"] = json!(markup(author));
    }
    file[extension::NAME] = extension::write(document, puzzle);
    Rendered::new(format!("{file}\n"))
}

fn grid(puzzle: &Crossword, value: impl Fn(&Cell) -> Value) -> Value {
    let row = |row: Vec<Option<&Cell>>| {
        row.into_iter()
            .map(|cell| cell.map_or(json!(BLOCK), &value))
            .collect::<Value>()
    };
    puzzle.seen().into_iter().map(row).collect()
}

fn unsolved(cell: &Cell, empty: &Value) -> Value {
    let number = cell.number.map_or(empty.clone(), Value::from);
    if cell.revealed {
        json!({ "cell": number, "value": cell.letter })
    } else {
        number
    }
}

fn clues(puzzle: &Crossword) -> Map<String, Value> {
    let list = |(name, direction): (&str, Direction)| {
        let answers = puzzle.answers_going(direction);
        let clues = answers.map(|answer| clue(puzzle, answer));
        (name.to_owned(), clues.collect())
    };
    [("Across", Direction::Across), ("Down", Direction::Down)]
        .into_iter()
        .map(list)
        .collect()
}

fn clue(puzzle: &Crossword, answer: &Answer) -> Value {
    let mut clue = json!({
        "number": answer.number,
        "clue": markup(&puzzle.clue(answer)),
        "enumeration": answer.entry.enumeration().trim_matches(['(', ')']),
    });
    // Without `cells` a reader finds the words from left to right. Some validators reject the
    // field, so no other puzzle has it; Crossword Nexus needs it on every clue or on none.
    if puzzle.right_to_left {
        let from_one = |&(row, col): &Position| json!([puzzle.cols - col, row + 1]);
        clue["cells"] = answer.positions.iter().map(from_one).collect();
    }
    clue
}
