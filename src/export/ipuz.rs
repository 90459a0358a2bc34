//! ipuz, the open JSON format for puzzles. Its texts are HTML.

use serde_json::{Map, Value, json};

use super::crossword::{Answer, Cell, Position};
use super::escape::markup;
use super::{Crossword, Rendered};
use crate::skeleton::Direction;

const BLOCK: &str = "#";
const UNNUMBERED: usize = 0;

pub fn render(puzzle: &Crossword) -> Rendered {
    let mut document = json!({
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/crossword#1"],
        "origin": "klique",
        "title": markup(puzzle.title()),
        "dimensions": { "width": puzzle.cols, "height": puzzle.rows },
        "block": BLOCK,
        "empty": UNNUMBERED,
        "puzzle": grid(puzzle, unsolved),
        "solution": grid(puzzle, |cell| json!(cell.letter)),
        "clues": clues(puzzle),
        // Lengths are in the clue's text, since Crossword Nexus never shows `enumeration`.
        "showenumerations": false,
    });
    if let Some(author) = puzzle.author() {
        document["author"] = json!(markup(author));
    }
    let notes: Vec<String> = puzzle
        .word_notes()
        .iter()
        .map(|line| markup(line))
        .collect();
    if !notes.is_empty() {
        document["intro"] = json!(notes.join("<br>"));
    }
    Rendered::new(format!("{document}\n"))
}

fn grid(puzzle: &Crossword, value: impl Fn(&Cell) -> Value) -> Value {
    let row = |row: Vec<Option<&Cell>>| {
        row.into_iter()
            .map(|cell| cell.map_or(json!(BLOCK), &value))
            .collect::<Value>()
    };
    puzzle.seen().into_iter().map(row).collect()
}

fn unsolved(cell: &Cell) -> Value {
    let number = cell.number.unwrap_or(UNNUMBERED);
    if cell.revealed {
        json!({ "cell": number, "value": cell.letter })
    } else {
        json!(number)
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
