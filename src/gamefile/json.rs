//! Games as JSON. [`Game`]'s own `Deserialize` reads the same form, but cannot name the line of a
//! bad row, and would let a file choose its own memory limit.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::Error;
use crate::shapeshifter::{self, Board, Game, Shape};

#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(deserialize_with = "small_number")]
    modulus: u8,
    #[serde(deserialize_with = "small_number")]
    goal: u8,
    #[serde(borrow)]
    board: Vec<Row<'a>>,
    #[serde(borrow)]
    shapes: Vec<Vec<Row<'a>>>,
}

/// Borrowed from the file unless it has escapes, so its address tells where it stood.
#[derive(Deserialize)]
struct Row<'a>(#[serde(borrow)] Cow<'a, str>);

impl AsRef<str> for Row<'_> {
    fn as_ref(&self) -> &str {
        self.0.trim()
    }
}

/// Takes `3`, and also `3.0` and `"3"`, which is how some exporters write it.
fn small_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    let number = value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok());
    let exact = number.and_then(|number| (0..=u8::MAX).find(|&whole| f64::from(whole) == number));
    exact
        .ok_or_else(|| D::Error::custom(format_args!("expected a number from 0 to 9, not {value}")))
}

pub(super) fn read(text: &str) -> Result<Game, Error> {
    let fields = parse(text)?;
    let board = Board::from_rows(fields.modulus, &fields.board).map_err(|error| match error {
        shapeshifter::Error::BadModulus { .. } => {
            Error::new(error).at(text, key_offset(text, "modulus"))
        }
        _ => Error::new(format_args!("in the board, {error}"))
            .at(text, fault_offset(text, "board", &fields.board, &error)),
    })?;
    let shapes = fields.shapes.iter().zip(1..).map(|(rows, number)| {
        Shape::from_rows(rows).map_err(|error| {
            Error::new(format_args!("in shape {number}, {error}"))
                .at(text, fault_offset(text, "shapes", rows, &error))
        })
    });
    Game::new(board, fields.goal, shapes.collect::<Result<_, _>>()?)
        .map_err(|error| Error::new(error).at(text, key_offset(text, "goal")))
}

fn parse(text: &str) -> Result<Fields<'_>, Error> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let fields = Fields::deserialize(&mut parser).map_err(|error| {
        let message = error.to_string();
        let cause = message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause);
        Error::new(format_args!(
            "bad JSON at column {}: {cause}",
            error.column()
        ))
        .on_line(error.line())
    })?;
    parser.end().map_err(|error| {
        Error::new("more follows the game, but a file may hold only one").on_line(error.line())
    })?;
    Ok(fields)
}

/// Where the row stands that `error` is about, or failing that, its `key`.
fn fault_offset(text: &str, key: &str, rows: &[Row<'_>], error: &shapeshifter::Error) -> usize {
    use shapeshifter::Error::{BadSymbol, EmptyRow, RaggedRow};
    let row = match *error {
        BadSymbol { at, .. } => rows.get(at.row),
        EmptyRow { row } | RaggedRow { row, .. } => rows.get(row),
        _ => None,
    };
    match row {
        Some(Row(Cow::Borrowed(row))) => offset_in(text, row),
        _ => key_offset(text, key),
    }
}

/// Where the game's own `key` stands; an object inside it may have one of the same name.
fn key_offset(text: &str, key: &str) -> usize {
    let keys: BTreeMap<&str, IgnoredAny> = serde_json::from_str(text).unwrap_or_default();
    keys.get_key_value(key)
        .map_or(0, |(key, _)| offset_in(text, key))
}

fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
