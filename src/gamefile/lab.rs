//! The output of `ss_random_game`.

use super::{Error, MAX_SHAPES};
use crate::shapeshifter::lab::{GOAL, MODULUS};
use crate::shapeshifter::{Board, Game, Shape};

const GRID_LABEL: &str = "Grid:";
const SHAPES_LABEL: &str = "Shapes:";

pub(super) fn is_game(text: &str) -> bool {
    after_label(text, GRID_LABEL).is_some()
}

pub(super) fn read(text: &str) -> Result<Game, Error> {
    let mut lines = numbered_lines(text);
    let (grid_line, rows) = labelled(lines.next(), GRID_LABEL, 1)?;
    let board = Board::from_rows(MODULUS, rows.split_whitespace())
        .map_err(|error| Error::in_rows("the grid", error).on_line(grid_line))?;
    let (shapes_line, rest) = labelled(lines.next(), SHAPES_LABEL, grid_line + 1)?;
    if !rest.is_empty() {
        return Err(Error::new("each shape needs a line of its own").on_line(shapes_line));
    }
    Game::new(board, GOAL, shapes(lines)?).map_err(Error::new)
}

/// A game in this format and no other.
#[cfg(feature = "cli")]
pub(crate) fn read_game(bytes: &[u8]) -> Result<Game, Error> {
    read(&super::plain_text(bytes)?)
}

/// Shapes alone, one a line, as `ss_solver` takes them.
#[cfg(feature = "cli")]
pub(crate) fn read_shapes(bytes: &[u8]) -> Result<Vec<Shape>, Error> {
    shapes(numbered_lines(&super::plain_text(bytes)?))
}

fn shapes<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<Shape>, Error> {
    let shape = |(index, (number, line)): (usize, (usize, &str))| {
        let shape = match line.parse() {
            _ if index == MAX_SHAPES => Err(Error::too_many_shapes()),
            Err(_) if line.contains(GRID_LABEL) => Err(Error::two_games()),
            parsed => parsed.map_err(|error| Error::in_rows("the shape", error)),
        };
        shape.map_err(|error| error.on_line(number))
    };
    lines.enumerate().map(shape).collect()
}

/// The lines that are not blank, trimmed.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty())
}

/// The number of a line that must start with `label`, and the rest of it.
fn labelled<'a>(
    line: Option<(usize, &'a str)>,
    label: &str,
    number_if_missing: usize,
) -> Result<(usize, &'a str), Error> {
    let (number, text) = line.unwrap_or((number_if_missing, ""));
    let rest = after_label(text, label);
    Ok((
        number,
        rest.ok_or_else(|| Error::new(format_args!("expected `{label}`")).on_line(number))?,
    ))
}

fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(label.len())?;
    start.eq_ignore_ascii_case(label).then_some(rest)
}
