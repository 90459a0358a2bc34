//! Tables in which an entry is not simply a row.

use super::MAX_TITLE_ROWS;
use super::fields::answer_cost;
use super::header::has_header;
use super::layout::Layout;
use super::weights::SLIGHT;
use crate::wordlist::names::name_of;
use crate::wordlist::row::{Row, width};
use crate::wordlist::shape::{is_number, mean};
use crate::wordlist::{Format, Options};

/// Gives each entry a row of its own, and leaves a title as it is. Says whether they ran sideways.
pub fn entry_rows(layout: Layout, lines: &[Row], options: &Options) -> (Vec<Row>, bool) {
    let mut rows = layout.rows(lines);
    if layout.format() != Format::Table {
        return (rows, false);
    }
    // Tabs that only line things up leave empty cells between two fields.
    let widths = || rows.iter().filter(|row| row.filled() > 1).map(Row::width);
    let is_pair = |row: &Row| row.filled() <= 2 && row.typed().count() == 0;
    if widths().min() != widths().max() && rows.iter().all(is_pair) {
        let pairs = rows.iter_mut().filter(|row| row.filled() == 2);
        pairs.for_each(|row| row.cells.retain(|cell| !cell.text().is_empty()));
    }
    let top = rows.iter().take(MAX_TITLE_ROWS);
    let titles = top.take_while(|row| row.filled() == 1).count();
    let body = &rows[titles..];
    let sideways = options.columns.is_none() && runs_sideways(body);
    let column = |index| Row::of(body[0].line, body.iter().map(|row| row.text(index)));
    let turned = sideways.then(|| (0..width(body)).map(column).collect());
    if let Some(reshaped) = turned.or_else(|| gather_labelled(body)) {
        rows.splice(titles.., reshaped);
        rows.retain(|row| row.filled() > 0);
    }
    (rows, sideways)
}

/// Whether a few long rows begin with headings, or are one of answers and one of clues.
fn runs_sideways(rows: &[Row]) -> bool {
    /// An answer, its clue, its points and a number.
    const FIELDS: usize = 4;
    let is_long = |row: &Row| row.filled() >= FIELDS.max(rows.len() + 1) && !row.mixes_spacing();
    let has_heading = |row: &Row| name_of(row.first_text()).is_some_and(|name| !name.loose);
    let cost = |row: &Row| mean(row.texts().map(|text| answer_cost(text, true)));
    let are_paired = |answers: &Row, clues: &Row| {
        cost(answers) < SLIGHT.min(cost(clues) - SLIGHT)
            && !clues.texts().any(is_number)
            && answers.texts().all(|text| name_of(text).is_none())
    };
    let is_paired = || matches!(rows, [a, b] if are_paired(a, b) || are_paired(b, a));
    let fits = (2..=FIELDS).contains(&rows.len()) && rows.iter().all(is_long);
    fits && !has_header(rows) && (rows.iter().all(has_heading) || is_paired())
}

/// Turns `Word: sun` and `Clue: A star`, on lines of their own, into a table with a header.
fn gather_labelled(rows: &[Row]) -> Option<Vec<Row>> {
    const MAX_LABELS: usize = 8;
    let first = rows.first().filter(|_| !has_header(&rows[..1]))?;
    let (mut labels, mut table) = (Vec::new(), Vec::new());
    for row in rows {
        if !labels.contains(&row.text(0)) {
            labels.push(row.text(0));
        }
        let column = labels.iter().position(|&label| label == row.text(0))?;
        table.extend((column == 0).then(|| Row::of(row.line, [""; MAX_LABELS])));
        let mut value = row.clone();
        value.cells.resize(row.width().max(2), Default::default());
        value.join(1..value.cells.len());
        *table.last_mut()?.cells.get_mut(column)? = value.cells.pop()?;
    }
    let is_regular = table.len() > 1 && rows.len() * 3 >= table.len() * labels.len() * 2;
    if labels == ["Q", "A"] {
        labels = vec!["question", "answer"];
    }
    table.insert(0, Row::of(first.line, labels));
    (is_regular && has_header(&table[..1])).then_some(table)
}
