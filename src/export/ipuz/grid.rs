//! Reads an ipuz file's two grids, `puzzle` and `solution`, as one.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use super::BLOCK;
use crate::export::crossword::Position;
use crate::skeleton::{Direction, Layout, Place, Size, Word};
use crate::wordlist::Alphabet;

#[derive(Clone)]
pub struct Square {
    pub letter: String,
    /// What stands in its corner, which is usually a clue's number.
    pub label: Option<String>,
    pub is_given: bool,
}

pub struct Grid {
    size: Size,
    pub squares: BTreeMap<Position, Square>,
}

impl Grid {
    pub fn read(file: &Value) -> Result<Self, String> {
        let side = |name| scalar(&file["dimensions"][name])?.parse().ok();
        let (rows, cols) = side("height")
            .zip(side("width"))
            .ok_or("\"dimensions\" needs a width and a height")?;
        let size = Size::new(rows, cols).map_err(|_| {
            let most = Size::MAX_SIDE;
            format!("the grid is {rows}x{cols}, but each side must be from 1 to {most}")
        })?;
        if file["solution"].is_null() {
            return Err("it has no \"solution\", so its answers are not known".to_owned());
        }
        for name in ["puzzle", "solution"] {
            let is_row = |row: &Value| row.as_array().is_some_and(|row| row.len() == cols);
            let grid = file[name].as_array();
            if !grid.is_some_and(|grid| grid.len() == rows && grid.iter().all(is_row)) {
                return Err(format!(
                    "{name:?} is not {rows} rows of {cols}, as \"dimensions\" says"
                ));
            }
        }
        let mut squares = BTreeMap::new();
        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let square = square(file, &file["puzzle"][row][col], &file["solution"][row][col])
                .map_err(|cause| format!("{} {cause}", name((row, col))))?;
            squares.extend(square.map(|square| ((row, col), square)));
        }
        Ok(Self { size, squares })
    }

    /// As it is for those who read from right to left.
    pub fn mirrored(&self) -> Self {
        let mirror = |(&(row, col), square): (&Position, &Square)| {
            ((row, self.size.cols() - 1 - col), square.clone())
        };
        Self {
            size: self.size,
            squares: self.squares.iter().map(mirror).collect(),
        }
    }

    /// Every run of two letters or more, in reading order.
    pub fn places(&self) -> Vec<Place> {
        let run = |(row, col): Position, direction: Direction| {
            let before = match direction {
                Direction::Across => (row, col.wrapping_sub(1)),
                Direction::Down => (row.wrapping_sub(1), col),
            };
            if self.squares.contains_key(&before) {
                return None;
            }
            let squares =
                (0..).map_while(|step| self.squares.get(&direction.advance((row, col), step)));
            let word = Word::from_cells("", squares.map(|square| &square.letter), 1);
            (word.len() > 1).then(|| Place::new(word, row, col, direction))
        };
        let starts = self.squares.keys();
        starts
            .flat_map(|&start| Direction::BOTH.map(|direction| run(start, direction)))
            .flatten()
            .collect()
    }

    pub fn label(&self, place: &Place) -> Option<&str> {
        self.squares[&(place.row(), place.col())].label.as_deref()
    }

    pub fn layout(&self) -> Result<Layout, String> {
        let refuse = |why: String| format!("its grid cannot be used here: {why}");
        let layout =
            Layout::new(self.size, self.places()).map_err(|why| refuse(why.to_string()))?;
        let letters = layout.grid();
        match self
            .squares
            .keys()
            .find(|&&(row, col)| letters[row][col].is_none())
        {
            Some(&lone) => Err(refuse(format!("{} is in no word", name(lone)))),
            None => Ok(layout),
        }
    }
}

/// A number or a string, which the format takes for the same.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn name((row, col): Position) -> String {
    format!("the cell in row {}, column {}", row + 1, col + 1)
}

/// `None` for a block or an omitted cell.
fn square(file: &Value, shown: &Value, solved: &Value) -> Result<Option<Square>, &'static str> {
    let block = scalar(&file["block"]).unwrap_or(BLOCK.to_owned());
    let empty = file.get("empty").cloned().unwrap_or(json!(0));
    let (label, answer) = (
        shown.get("cell").unwrap_or(shown),
        solved.get("value").unwrap_or(solved),
    );
    let is_block = |value: &Value| scalar(value).is_some_and(|text| text == block);
    if is_block(label) || is_block(answer) || label.is_null() || answer.is_null() {
        return Ok(None);
    }
    let style = &shown["style"];
    let style = style.as_str().map_or(style, |name| &file["styles"][name]);
    if style["barred"]
        .as_str()
        .is_some_and(|bars| !bars.is_empty())
    {
        return Err("has a bar, but here only blocks can end a word");
    }
    // Beside an `empty` that is the number 0, the text "0" is a digit of an answer.
    let letter = scalar(answer)
        .filter(|_| *answer != empty)
        .unwrap_or_default();
    let capital = Alphabet::default().word(&letter);
    if capital.is_empty() {
        return Err("has no letter or digit in \"solution\"");
    }
    Ok(Some(Square {
        letter: if letter.contains(char::is_lowercase) {
            capital
        } else {
            letter.nfc().collect()
        },
        label: scalar(label).filter(|label| Some(label) != scalar(&empty).as_ref()),
        is_given: scalar(&shown["value"]).is_some_and(|value| !value.is_empty()),
    }))
}
