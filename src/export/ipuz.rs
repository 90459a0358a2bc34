//! ipuz, the open JSON format for puzzles. Its texts are HTML.

use serde_json::{Map, Value, json};

use super::crossword::{Answer, Cell};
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
        "showenumerations": puzzle.answers.iter().any(|answer| answer.parts().is_some()),
    });
    let notes: Vec<String> = puzzle
        .word_notes()
        .iter()
        .map(|line| markup(line))
        .collect();
    if !notes.is_empty() {
        document["intro"] = json!(notes.join("<br>"));
    }
    Rendered::new(format!("{document}\n")).notice_if(
        puzzle.right_to_left,
        "ipuz cannot say that across runs from right to left, so some programs will misread the grid; .html gets it right",
    )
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
    let clue = |answer: &Answer| {
        json!({
            "number": answer.number,
            "clue": markup(puzzle.bare_clue(answer)),
            "enumeration": answer.entry.enumeration().trim_matches(['(', ')']),
        })
    };
    let list = |(name, direction): (&str, Direction)| {
        (
            name.to_owned(),
            puzzle.answers_going(direction).map(clue).collect(),
        )
    };
    [("Across", Direction::Across), ("Down", Direction::Down)]
        .into_iter()
        .map(list)
        .collect()
}
