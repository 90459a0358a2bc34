//! A saved page of the real game.
//!
//! [`markup`] collects what the page shows and [`script`] what its script says. Here they become a game.

mod markup;
mod script;

use std::collections::BTreeMap;

use super::Error;
use super::error::from_1;
use crate::shapeshifter::{Board, Game, Position};
use markup::{Cycle, Page};

/// The name of a symbol, such as `swo`, and the offset at which the page gives it.
struct Symbol {
    name: String,
    offset: usize,
}

/// The board as the page has it.
#[derive(Default)]
struct Cells {
    rows: usize,
    cols: usize,
    symbols: BTreeMap<Position, Symbol>,
}

/// What the game's page shows in words.
const SHOWN_PHRASES: [&str; 3] = ["ACTIVE SHAPE", "NEXT SHAPE", "Shapeshifter"];

/// Whether a text is a page, or what one shows.
pub(super) fn is_meant(text: &str) -> bool {
    text.contains('<') || SHOWN_PHRASES.iter().any(|phrase| text.contains(phrase))
}

/// The game, and the names of its symbols.
pub(super) fn read(html: &str) -> Result<(Game, Vec<String>), Error> {
    if is_shown_text(html) {
        return Err(Error::new(
            "this is the text that the page shows, without its pictures; press Ctrl+U on the \
             game's page and copy all of that source, or save the page as HTML",
        ));
    }
    let page = Page::scan(html)?;
    if let Some(offset) = page.won_at {
        return Err(
            Error::new("the page says \"You Won!\", so it holds no puzzle").at(html, offset),
        );
    }
    let has_board = !page.board_images.symbols.is_empty() || script::has_cells(&page.scripts);
    if !has_board {
        return Err(Error::new(
            "the page has no ShapeShifter board, or is cut off before it; save the game's page as HTML",
        ));
    }
    if page.is_cut_off {
        let cause =
            "the page is cut off: it breaks off before its shapes end; save or copy all of it";
        return Err(Error::new(cause).at(html, html.len()));
    }
    // Some browsers save a page without its scripts. The board's images then say the same.
    let cells = script::cells(html, &page.scripts)?.unwrap_or(page.board_images);
    let (names, goal) =
        symbols_and_goal(&page.cycle).map_err(|error| match page.cycle.symbols.first() {
            Some(first) => error.at(html, first.offset),
            None => error,
        })?;
    let board = board(html, &cells, &names)?;
    if page.shapes.is_empty() {
        return Err(Error::new(
            "the page has no shape after the words ACTIVE SHAPE",
        ));
    }
    let game = Game::new(board, goal, page.shapes).map_err(Error::new)?;
    Ok((game, names.into_iter().map(str::to_owned).collect()))
}

fn is_shown_text(text: &str) -> bool {
    let opens_tag = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '!');
    !text.split('<').skip(1).any(opens_tag)
        && SHOWN_PHRASES.iter().any(|phrase| text.contains(phrase))
}

/// The symbols in order, and the index of the goal. Only the cycle can tell: a board need not
/// show every symbol.
fn symbols_and_goal(cycle: &Cycle) -> Result<(Vec<&str>, u8), Error> {
    let mut names: Vec<&str> = cycle.symbols.iter().map(|symbol| &*symbol.name).collect();
    let last = names
        .pop()
        .ok_or_else(|| Error::new("the page does not show the cycle of symbols"))?;
    if names.first() != Some(&last) {
        return Err(Error::new(
            "the cycle of symbols does not end with its first symbol",
        ));
    }
    if !Board::MODULI.contains(&u8::try_from(names.len()).unwrap_or(u8::MAX)) {
        let (least, most) = Board::MODULI.into_inner();
        let cause = format!(
            "the cycle must have {least} to {most} symbols, not {}",
            names.len()
        );
        return Err(Error::new(cause));
    }
    if let Some(index) = (1..names.len()).find(|&index| names[..index].contains(&names[index])) {
        return Err(Error::new(format_args!(
            "the cycle shows {:?} twice",
            names[index]
        )));
    }
    let goal = cycle
        .goal
        .ok_or_else(|| Error::new("no symbol of the cycle is marked GOAL"))?;
    let goal = (goal % names.len()) as u8;
    Ok((names, goal))
}

fn board(html: &str, cells: &Cells, names: &[&str]) -> Result<Board, Error> {
    let outside = cells
        .symbols
        .iter()
        .find(|(at, _)| at.row >= cells.rows || at.col >= cells.cols);
    if let Some((&at, symbol)) = outside {
        let at = from_1(at);
        let cause = format!(
            "{at} is outside the board of {} by {}",
            cells.rows, cells.cols
        );
        return Err(Error::new(cause).at(html, symbol.offset));
    }
    let digit = |at: Position| {
        let (found, at) = (cells.symbols.get(&at), from_1(at));
        let missing = || Error::new(format_args!("the board has no symbol in {at}"));
        let Symbol { name, offset } = found.ok_or_else(missing)?;
        match names.iter().position(|known| known == name) {
            Some(index) => Ok(char::from(b'0' + index as u8)),
            None => Err(Error::new(format_args!(
                "{at} holds {name:?}, which is not in the cycle"
            ))
            .at(html, *offset)),
        }
    };
    let rows = (0..cells.rows).map(|row| {
        (0..cells.cols)
            .map(|col| digit(Position { row, col }))
            .collect()
    });
    let rows: Vec<String> = rows.collect::<Result<_, _>>()?;
    Board::from_rows(names.len() as u8, rows).map_err(Error::new)
}
