//! The other ways in which people write a board. Each is turned into lines of digits.

use std::str::FromStr;

use super::Board;
use super::error::{Cause, Error};
use super::text::{after_comment, is_padding, read_digits};

const ON: &str = "1xX*#+@●■█";
const OFF: &str = "0-._·○□░";
/// These are on beside a dot or a dash. Beside an `x`, either may be.
const EITHER: &str = "oO";
/// What the lab's programs write before a board.
const LAB_LABEL: &str = "Grid:";

/// Reads lines of `0` and `1` or of two symbols such as `x` and `-`, the rows of a square on one
/// line, or a JSON array of rows.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let content = text.trim_start_matches(is_padding);
        if content.starts_with('[') {
            let rows = json_rows(content).ok_or(Cause::NotRows)?;
            return read_lines(&rows).map_err(Error::in_rows);
        }
        if let Some(rest) = content.strip_prefix(LAB_LABEL) {
            return read_groups(rest.lines().next().unwrap_or_default());
        }
        let board = match read_lines(text) {
            Err(_)
                if content.contains('/')
                    && content.trim_end().lines().count() == 1
                    && !content.contains('#') =>
            {
                return read_groups(content);
            }
            board => board?,
        };
        if board.size().rows() > 1 {
            return Ok(board);
        }
        // One line of groups is the lab's form if they make a square.
        let mut lines = content
            .split(['\n', '\r'])
            .map(|line| line.split(" # ").next().unwrap_or(line).trim());
        let line = lines
            .find(|line| !line.is_empty() && after_comment(line).is_none())
            .unwrap_or_default();
        let groups = line.split_whitespace().count();
        if groups <= 1 || groups >= board.size().cols() || line.contains([',', ';']) {
            return Ok(board);
        }
        let square = read_groups(line)
            .ok()
            .filter(|rows| rows.size().cols() == groups);
        square.ok_or_else(|| Cause::Groups.into())
    }
}

fn read_groups(line: &str) -> Result<Board, Error> {
    let rows = if line.contains('/') {
        line.replace('/', "\n")
    } else {
        line.replace(char::is_whitespace, "\n")
    };
    read_lines(&rows).map_err(Error::in_rows)
}

fn read_lines(text: &str) -> Result<Board, Error> {
    read_digits(text).or_else(|error| {
        let uncommented = || {
            let lines = text.split_inclusive(['\n', '\r']);
            lines.map(|line| after_comment(line.trim_start()).unwrap_or(line))
        };
        // `# . #` is a row if the board is drawn in those two symbols, and otherwise a comment.
        let digits =
            as_digits(text.chars()).or_else(|| as_digits(uncommented().flat_map(str::chars)));
        read_digits(&digits.ok_or(error)??)
    })
}

/// The same text in digits, if it is drawn in no more than two known symbols.
fn as_digits(text: impl Iterator<Item = char> + Clone) -> Option<Result<String, Cause>> {
    let mut symbols: Vec<char> = Vec::new();
    for symbol in text
        .clone()
        .filter(|&c| !is_padding(c) && c != ',' && c != ';')
    {
        let is_known = [ON, OFF, EITHER].iter().any(|known| known.contains(symbol));
        if !symbols
            .iter()
            .any(|seen| seen.eq_ignore_ascii_case(&symbol))
        {
            symbols.push(symbol);
        }
        if !is_known || symbols.len() > 2 {
            return None;
        }
    }
    let off: Vec<char> = symbols
        .iter()
        .copied()
        .filter(|&c| OFF.contains(c))
        .collect();
    let is_clear = match symbols[..] {
        [] => return None,
        [only] => !EITHER.contains(only),
        _ => off.len() == 1,
    };
    let digit = |c: char| match symbols.iter().any(|symbol| symbol.eq_ignore_ascii_case(&c)) {
        true if off.contains(&c) => '0',
        true => '1',
        false => c,
    };
    Some(
        is_clear
            .then(|| text.map(digit).collect())
            .ok_or(Cause::Symbols(symbols[0])),
    )
}

/// A line for each row of `["011","100"]` or `[[0,1,1],[1,0,0]]`.
fn json_rows(text: &str) -> Option<String> {
    let is_between = |c: char| c.is_whitespace() || c == ',';
    let inside = text
        .trim_end_matches(is_padding)
        .strip_prefix('[')?
        .strip_suffix(']')?;
    let (mut rest, mut rows) = (inside.trim_start(), String::new());
    while let Some(opening) = rest.chars().next() {
        let closing = match opening {
            '[' => ']',
            '"' | '\'' => opening,
            _ => return None,
        };
        let (row, after) = rest[1..]
            .split_once(closing)
            .filter(|(row, _)| !row.trim().is_empty())?;
        rows.extend(
            row.chars()
                .map(|c| if c.is_whitespace() { ' ' } else { c })
                .chain(['\n']),
        );
        rest = after.trim_start_matches(is_between);
    }
    Some(rows.replace("true", "1").replace("false", "0"))
}
