//! Puts together the clues that were cut at a separator which nobody quoted.

use super::row::{Cell, Row, column, width};
use crate::wordlist::report::{Notes, quote};
use crate::wordlist::shape::{answer_likeness, is_number, mean, share, variety};

/// Where the columns are known, the cells that a row has too many belong to its clue.
pub fn to_width(rows: &mut [Row], columns: usize, clue: Option<usize>, notes: &mut Notes) {
    for row in rows.iter_mut().filter(|row| row.width() > columns) {
        let surplus = row.width() - columns;
        match clue.filter(|&clue| {
            !row.cells[clue + 1..=clue + surplus]
                .iter()
                .any(Cell::is_whole)
        }) {
            Some(clue) => {
                // The last column may be empty, so the surplus can be more than it seems.
                let spaced = row.cells[clue + 1..]
                    .iter()
                    .take_while(|cell| cell.follows_space())
                    .count();
                let is_tight = !row.cells[clue].follows_space() && clue > 0;
                let extra = if is_tight {
                    spaced.clamp(surplus, row.cells.len() - columns)
                } else {
                    surplus
                };
                row.join(clue..clue + extra + 1);
            }
            None => notes.warn_at(
                row.line,
                format!(
                    "left out {}, which stands past the last column",
                    quote(row.last_text())
                ),
            ),
        }
    }
}

/// With no header, an uneven table is an answer and a clue, and perhaps a number at either end.
pub fn without_header(rows: &mut [Row]) {
    let later_cells = || rows.iter().flat_map(|row| row.cells.iter().skip(1));
    if later_cells().all(Cell::is_whole) {
        // Tabs that only line things up.
        if !is_even(rows) && rows.iter().all(|row| row.filled() <= 2) {
            rows.iter_mut()
                .for_each(|row| row.cells.retain(|cell| !cell.is_blank()));
        }
        return;
    }
    if has_real_columns(rows) {
        return;
    }
    let is_numeric = |index: usize| share(column(rows, index), is_number) > 0.8;
    let start = usize::from(is_numeric(0) || column(rows, 0).next().is_none());
    let points_second =
        is_numeric(start + 1) && share(rows.iter(), |row| is_number(row.text(start + 1))) >= 0.5;
    let ends_in_number = |row: &Row| {
        let in_sentence = || row.mixes_spacing() && row.cells[row.width() - 1].follows_space();
        row.width() > start + 2 && is_number(row.last_text()) && !in_sentence()
    };
    let points_last = !points_second && share(rows.iter(), ends_in_number) >= 0.4;
    let end = |row: &Row| row.width() - usize::from(points_last && ends_in_number(row));

    // The answer is at the end that looks more like one, and has no space beside its separator.
    let cut = || rows.iter().filter(|row| end(row) > start + 1);
    let fit = |answer: &Cell, joined: &Cell| {
        answer_likeness(answer.text()) + if joined.follows_space() { 0.0 } else { 0.3 }
    };
    let first = mean(cut().map(|row| fit(&row.cells[start], &row.cells[start + 1])));
    let last = mean(cut().map(|row| fit(&row.cells[end(row) - 1], &row.cells[end(row) - 1])));
    for row in rows {
        let end = end(row);
        match last > first + 0.15 && !points_second {
            true => row.join(start..end.saturating_sub(1)),
            false => row.join(start + 1 + usize::from(points_second)..end),
        }
    }
}

fn is_even(rows: &[Row]) -> bool {
    let lengths = || {
        rows.iter()
            .filter(|row| row.filled() > 1)
            .map(|row| row.cells.len())
    };
    lengths().min() == lengths().max()
}

/// Whether the rows are of one length by design, and not because each clue has one comma.
pub fn has_real_columns(rows: &[Row]) -> bool {
    let cells = || {
        rows.iter()
            .flat_map(|row| row.cells.iter().skip(1))
            .filter(|cell| !cell.is_blank())
    };
    let is_category =
        |index: usize| column(rows, index).next().is_some() && variety(column(rows, index)) < 0.6;
    let has_category = || (0..width(rows).min(super::MAX_COLUMNS)).any(is_category);
    is_even(rows)
        && !rows.iter().any(Row::mixes_spacing)
        && (cells().any(Cell::is_whole) || !cells().any(Cell::follows_space) || has_category())
}
