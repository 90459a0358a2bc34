//! Tables in which an entry is not simply a row.

use super::MAX_TITLE_ROWS;
use super::fields::answer_cost;
use super::header::has_header;
use super::layout::Layout;
use super::weights::EXTRA_WORD;
use crate::wordlist::names::name_of;
use crate::wordlist::row::{Row, width};
use crate::wordlist::shape::{is_number, mean};
use crate::wordlist::{Format, Options};

/// Drops the empty cells between two fields, where tabs only line things up.
pub fn close_up(rows: &mut [Row]) {
    let lengths = || rows.iter().filter(|row| row.filled() > 1).map(Row::width);
    let is_pair =
        |row: &Row| row.filled() <= 2 && row.cells.iter().skip(1).all(|cell| cell.is_whole());
    if lengths().min() != lengths().max() && rows.iter().all(is_pair) {
        let pairs = rows.iter_mut().filter(|row| row.filled() == 2);
        pairs.for_each(|row| row.cells.retain(|cell| !cell.is_blank()));
    }
}

/// Gives each entry a row of its own, and leaves a title as it is. Says whether they ran sideways.
pub fn to_entry_rows(layout: Layout, rows: &mut Vec<Row>, options: &Options) -> bool {
    if layout.format() != Format::Table {
        return false;
    }
    let top = rows.iter().take(MAX_TITLE_ROWS);
    let titles = top.take_while(|row| row.filled() == 1).count();
    let body = &rows[titles..];
    let sideways = options.columns.is_none() && runs_sideways(body);
    if let Some(reshaped) = sideways
        .then(|| transposed(body))
        .or_else(|| gather_labelled(body))
    {
        rows.splice(titles.., reshaped);
    }
    sideways
}

/// Whether a few long rows begin with headings, or are one of answers and one of clues.
fn runs_sideways(rows: &[Row]) -> bool {
    /// Answers, clues, points and a row of numbers.
    const MAX_ROWS: usize = 4;
    /// Three cells are more likely an answer, its clue and its points.
    const MIN_CELLS: usize = 4;
    let is_long = |row: &Row| row.filled() >= MIN_CELLS.max(rows.len() + 1) && !row.mixes_spacing();
    if !(2..=MAX_ROWS).contains(&rows.len()) || !rows.iter().all(is_long) || has_header(rows) {
        return false;
    }
    let has_heading = |row: &Row| name_of(row.first_text()).is_some_and(|name| name.exact);
    let cost = |row: &Row| mean(row.texts().map(|text| answer_cost(text, true)));
    let are_answers_and_clues = |answers: &Row, clues: &Row| {
        cost(answers) < EXTRA_WORD
            && cost(clues) > cost(answers) + EXTRA_WORD
            && !clues.texts().any(is_number)
            && !answers.texts().any(|text| name_of(text).is_some())
    };
    rows.iter().all(has_heading)
        || matches!(rows, [top, bottom]
            if are_answers_and_clues(top, bottom) || are_answers_and_clues(bottom, top))
}

fn transposed(rows: &[Row]) -> Vec<Row> {
    (0..width(rows))
        .map(|column| Row::of(rows[0].line, rows.iter().map(|row| row.text(column))))
        .filter(|row| row.filled() > 0)
        .collect()
}

/// Turns `Word: sun` and `Clue: A star`, on lines of their own, into a table with a header.
fn gather_labelled(rows: &[Row]) -> Option<Vec<Row>> {
    const MAX_LABELS: usize = 8;
    let first = rows.first().filter(|_| !has_header(&rows[..1]))?;
    let mut labels = vec![first.text(0)];
    let mut entries: Vec<Row> = Vec::new();
    for row in rows {
        let column = labels
            .iter()
            .position(|&label| label == row.text(0))
            .unwrap_or_else(|| {
                labels.push(row.text(0));
                labels.len() - 1
            });
        if column == 0 {
            entries.push(Row::of(row.line, [""; MAX_LABELS]));
        }
        let mut value = row.clone();
        value.join(1..value.width());
        *entries.last_mut()?.cells.get_mut(column)? =
            value.cells.get(1).cloned().unwrap_or_default();
    }
    let labels_used = labels.len();
    let header = match labels[..] {
        ["Q", "A"] => Row::of(first.line, ["question", "answer"]),
        _ => Row::of(first.line, labels),
    };
    let is_regular = entries.len() > 1 && rows.len() * 3 >= entries.len() * labels_used * 2;
    (is_regular && has_header(std::slice::from_ref(&header)))
        .then(|| [header].into_iter().chain(entries).collect())
}
