//! Games as JSON. [`Game`]'s own `Deserialize` reads the same form, but cannot name the line of a
//! bad row, and would let a file choose its own memory limit.

use std::borrow::Cow;
use std::collections::BTreeMap;

use std::fmt;

use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Error, MAX_SHAPES};
use crate::shapeshifter::{self, Board, Game, Shape};

#[derive(Deserialize)]
struct Fields<'a> {
    modulus: Number,
    goal: Number,
    #[serde(borrow)]
    board: Limited<Row<'a>>,
    #[serde(borrow)]
    shapes: Limited<Limited<Row<'a>>>,
}

/// An array that is refused as soon as it is too long.
struct Limited<T>(Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Limited<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Limited<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            if self.0.len() == MAX_SHAPES {
                return Err(de::Error::custom(format_args!(
                    "there are more than {MAX_SHAPES} shapes or rows"
                )));
            }
            self.0.push(item);
        }
        Ok(self)
    }
}

/// Borrowed from the file unless it has escapes, so its address tells where it stood.
struct Row<'a>(Cow<'a, str>);

impl<'de: 'a, 'a> Deserialize<'de> for Row<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Row(Cow::Borrowed("")))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Row<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a row such as \"011\" or [0,1,1]")
    }

    fn visit_borrowed_str<E>(self, row: &'de str) -> Result<Self, E> {
        Ok(Self(row.into()))
    }

    fn visit_str<E>(self, row: &str) -> Result<Self, E> {
        Ok(Self(row.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<Self, A::Error> {
        let mut row = String::new();
        while let Some(Number(cell)) = cells.next_element()? {
            row.push(char::from_digit(cell.into(), 10).ok_or_else(|| no_digit(cell))?);
        }
        Ok(Self(row.into()))
    }
}

impl AsRef<str> for Row<'_> {
    fn as_ref(&self) -> &str {
        self.0.trim()
    }
}

/// Takes `3`, and also `3.0` and `"3"`, which is how some exporters write it.
#[derive(Clone, Copy)]
struct Number(u8);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(0))
    }
}

impl Visitor<'_> for Number {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number from 0 to 9")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        let whole = Some(number as u8).filter(|&whole| f64::from(whole) == number);
        whole.map(Self).ok_or_else(|| no_digit(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_bool<E>(self, covered: bool) -> Result<Self, E> {
        Ok(Self(covered.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        self.visit_f64(
            text.trim()
                .parse()
                .map_err(|_| no_digit::<E>(format_args!("{text:?}")))?,
        )
    }
}

fn no_digit<E: de::Error>(found: impl fmt::Display) -> E {
    E::custom(format_args!("expected a number from 0 to 9, not {found}"))
}

pub(super) fn read(text: &str) -> Result<Game, Error> {
    let fields = parse(text)?;
    let board =
        Board::from_rows(fields.modulus.0, &fields.board.0).map_err(|error| match error {
            shapeshifter::Error::BadModulus { .. } => {
                Error::new(error).at(text, key_offset(text, "modulus"))
            }
            _ => Error::in_rows("the board", error.clone())
                .at(text, fault_offset(text, "board", &fields.board.0, &error)),
        })?;
    let shapes = fields
        .shapes
        .0
        .iter()
        .zip(1..)
        .map(|(Limited(rows), number)| {
            Shape::from_rows(rows).map_err(|error| {
                Error::in_rows(format_args!("shape {number}"), error.clone())
                    .at(text, fault_offset(text, "shapes", rows, &error))
            })
        });
    Game::new(board, fields.goal.0, shapes.collect::<Result<_, _>>()?)
        .map_err(|error| Error::new(error).at(text, key_offset(text, "goal")))
}

fn parse(text: &str) -> Result<Fields<'_>, Error> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let fields = Fields::deserialize(&mut parser).map_err(|error| {
        let message = error.to_string();
        let cause = message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause);
        let fault = if error.is_eof() {
            "the JSON is cut off"
        } else {
            "bad JSON"
        };
        Error::new(format_args!(
            "{fault} at column {}: {cause}",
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
