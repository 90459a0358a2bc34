//! The board as the page's script assigns it: `gX = 3; gY = 4; imgLocStr[x][y] = "swo"`.

use std::collections::BTreeMap;

use super::{Cells, Error, Symbol};
use crate::shapeshifter::Position;

const CELL_ARRAY: &str = "imgLocStr";

/// The text of a `<script>` element.
pub(super) struct Script {
    pub(super) text: String,
    pub(super) offset: usize,
}

pub(super) fn has_cells(scripts: &[Script]) -> bool {
    let mut uses = scripts
        .iter()
        .flat_map(|script| after_each(&script.text, CELL_ARRAY));
    uses.any(|rest| cell_assignment(Cursor(rest)).is_some())
}

/// The board, or `None` if no script assigns a cell.
pub(super) fn cells(html: &str, scripts: &[Script]) -> Result<Option<Cells>, Error> {
    let mut symbols = BTreeMap::new();
    for script in scripts {
        for rest in after_each(&script.text, CELL_ARRAY) {
            if let Some((at, name)) = cell_assignment(Cursor(rest)) {
                let offset = script.offset + script.text.len() - rest.len();
                let name = name.to_ascii_lowercase();
                if symbols
                    .get(&at)
                    .is_some_and(|earlier: &Symbol| earlier.name != name)
                {
                    return Err(Error::two_games().at(html, offset));
                }
                symbols.insert(at, Symbol { name, offset });
            }
        }
    }
    if symbols.is_empty() {
        return Ok(None);
    }
    Ok(Some(Cells {
        cols: variable(scripts, "gX")?,
        rows: variable(scripts, "gY")?,
        symbols,
    }))
}

/// The number assigned to `name`. The game's own script is asked before any that were added.
fn variable(scripts: &[Script], name: &str) -> Result<usize, Error> {
    let own = scripts
        .iter()
        .filter(|script| script.text.contains(CELL_ARRAY));
    own.chain(scripts)
        .flat_map(|script| after_each(&script.text, name))
        .find_map(|rest| Cursor(rest).skip(&['='])?.number())
        .ok_or_else(|| {
            Error::new(format_args!(
                "the page's script does not give the board's size, {name}"
            ))
        })
}

/// What follows each use of `name`, other than as the end of a longer name.
fn after_each<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let uses = text
        .match_indices(name)
        .filter(|&(start, _)| !text[..start].ends_with(is_name_char));
    uses.map(|(start, _)| &text[start + name.len()..])
}

/// Reads `[x][y] = "name"`.
fn cell_assignment(mut cursor: Cursor<'_>) -> Option<(Position, &str)> {
    const QUOTES: &[char] = &['"', '\''];
    let col = cursor.index()?;
    let row = cursor.index()?;
    let name = cursor.skip(&['='])?.skip(QUOTES)?.word();
    cursor.skip(QUOTES)?;
    Some((Position { row, col }, name))
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Text yet to be read. White space before a token is skipped.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn skip(&mut self, any_of: &[char]) -> Option<&mut Self> {
        self.0 = self.0.trim_start().strip_prefix(any_of)?;
        Some(self)
    }

    fn word(&mut self) -> &'a str {
        let text = self.0.trim_start();
        self.0 = text.trim_start_matches(is_name_char);
        &text[..text.len() - self.0.len()]
    }

    fn number(&mut self) -> Option<usize> {
        self.word().parse().ok()
    }

    fn index(&mut self) -> Option<usize> {
        let index = self.skip(&['['])?.number()?;
        self.skip(&[']'])?;
        Some(index)
    }
}
