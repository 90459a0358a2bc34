//! Layouts as text for the terminal.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use crate::cli::output::printable;
use crate::skeleton::{Layout, LeftOut};

const BLANK: &str = ".";
/// Lists of words are broken into lines of about this many columns.
const LINE_WIDTH: usize = 80;

/// The rows of the board, in columns as wide as its widest letter.
pub(super) fn draw(layout: &Layout) -> Vec<String> {
    let grid = layout.grid();
    let letters = grid.iter().flatten().flatten();
    let widest = letters
        .map(|letter| letter.width())
        .fold(BLANK.len(), usize::max);
    let pad = |cell: &Option<&str>| {
        let letter = cell.unwrap_or(BLANK);
        printable(letter).into_owned() + &" ".repeat(1 + widest - letter.width())
    };
    let line = |row: &Vec<Option<&str>>| {
        row.iter()
            .map(pad)
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    grid.iter().map(line).collect()
}

/// Like `56 points, 7 words`.
pub(super) fn tally(layout: &Layout) -> String {
    let count =
        |count: u64, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    format!(
        "{}, {}",
        count(layout.score(), "point"),
        count(layout.places().len() as u64, "word")
    )
}

/// A paragraph for each reason, with the words that it applies to.
pub(super) fn list_left_out(left_out: &[LeftOut]) -> Vec<String> {
    let mut by_reason: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for absent in left_out {
        by_reason
            .entry(absent.reason().to_string())
            .or_default()
            .push(absent.word().spelling());
    }
    let mut lines = Vec::new();
    for (reason, words) in by_reason {
        let mut line = format!("Left out ({reason}):");
        for word in words {
            if line.width() + word.width() >= LINE_WIDTH {
                lines.push(std::mem::replace(&mut line, " ".to_owned()));
            }
            line.push(' ');
            line.push_str(&printable(word));
        }
        lines.push(line);
    }
    lines
}
