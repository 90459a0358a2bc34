//! Tables in which an entry is not a row.

use super::names::name_of;
use super::row::{Row, width};
use super::{MAX_TITLE_ROWS, has_header};
use crate::wordlist::report::Notes;
use crate::wordlist::shape::{answer_likeness, is_number, mean};

/// Gives each entry a row of its own, and leaves a title as it is.
pub fn to_entry_rows(rows: &mut Vec<Row>, notes: &mut Notes) {
    let top = rows.iter().take(MAX_TITLE_ROWS);
    let titles = top.take_while(|row| row.filled() == 1).count();
    let body = &rows[titles..];
    let reshaped = if runs_sideways(body) {
        notes.warn_at(
            body[0].line,
            "read each column as an entry; if the entries are the rows, use --columns",
        );
        Some(transposed(body))
    } else {
        gather_labelled(body)
    };
    if let Some(reshaped) = reshaped {
        rows.splice(titles.., reshaped);
    }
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
    let fit = |row: &Row| mean(row.texts().map(answer_likeness));
    let are_answers_and_clues = |answers: &Row, clues: &Row| {
        fit(answers) > 0.8
            && fit(answers) - fit(clues) > 0.2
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
    const MAX_LABELS: usize = 5;
    let first = rows.first()?;
    let period = (1..rows.len().min(MAX_LABELS + 1))
        .find(|&index| rows[index].text(0) == first.text(0))
        .filter(|&period| period > 1)?;
    let labels: Vec<&str> = rows[..period].iter().map(|row| row.text(0)).collect();
    let mut labelled = rows.iter().zip(labels.iter().cycle());
    let repeats = labelled.all(|(row, label)| row.text(0) == *label);
    let header = match labels[..] {
        ["Q", "A"] => Row::of(first.line, ["question", "answer"]),
        _ => Row::of(first.line, labels),
    };
    if !repeats || !has_header(std::slice::from_ref(&header)) {
        return None;
    }
    let value = |row: &Row| {
        let mut row = row.clone();
        row.join(1..row.width());
        row.text(1).to_owned()
    };
    let entries = rows
        .chunks(period)
        .map(|group| Row::of(group[0].line, group.iter().map(value)));
    Some([header].into_iter().chain(entries).collect())
}
