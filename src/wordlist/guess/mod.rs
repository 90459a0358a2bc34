//! Reading what does not say what it is.
//!
//! 1. [`lines`] drops comments, rules, bullets and numbering.
//! 2. [`layout`] lists the ways to cut the lines into fields, and [`reshape`] the ways in which
//!    entries may lie in them. Options only shorten these lists.
//! 3. [`sift`] parts the entries of each from its [`headings`] and remarks.
//! 4. [`plan`] lists the roles that the columns may have, and [`score`] prices each plan.
//! 5. [`choice`] takes the cheapest on a sample, and a close runner-up becomes the warning.
//! 6. [`apply`] reads the whole list by that plan.

mod apply;
mod choice;
mod fields;
mod headings;
mod layout;
mod lines;
mod plan;
mod reshape;
mod score;
mod separator;
mod sift;
mod weights;

pub(super) use fields::{is_like_answer, is_no_answer, likely_answer};
pub(super) use headings::{has_header, may_be_header};
pub(super) use lines::after_number;
pub(super) use separator::Separator;

use super::{Drafts, Format, MAX_COLUMNS, Notes, Options, Row};
use {layout::Layout, plan::Plan};

/// More rows than this above a list are not a title.
const MAX_TITLE_ROWS: usize = 4;
/// So many rows at the top of a list are in its sample, and show what is usual in it.
const TOP: usize = 48;
/// The share that makes something the rule in a list.
const MOST: f32 = 0.8;

/// Reads the lines of a text, each a row of one cell.
pub(super) fn read_lines(lines: Vec<Row>, options: &Options, notes: &mut Notes) -> Drafts {
    let mut lines = lines::content(lines, options, notes);
    if let Some(drafts) = lines::scored_words(&lines, options) {
        notes.reading.format = Format::Points;
        return Ok(drafts);
    }
    lines::strip_markers(&mut lines);
    let sample = sample(&lines);
    let layouts = Layout::candidates(&sample, options).into_iter();
    let plans = layouts.flat_map(|layout| Plan::all(layout, &sample, options));
    choice::best(plans.collect(), notes)?.apply(&lines, notes)
}

/// Reads rows that a parser gave.
pub(super) fn read_rows(rows: &[Row], options: &Options, notes: &mut Notes) -> Drafts {
    rows.iter().for_each(|it| notes.saw(it.line, &it.joined()));
    let plans = Plan::all(Layout::Parsed, &sample(rows), options);
    choice::best(plans, notes)?.apply(rows, notes)
}

/// Reads the rows of a sheet or of a document's table. One column may hold pasted lines.
pub(super) fn read_cells(rows: &[Row], options: &Options, notes: &mut Notes) -> Drafts {
    let is_pasted = |row: &Row| rows.len() == 1 && row.texts().all(|it| it.contains('\n'));
    let is_lone = |row: &Row| row.filled() == 1 && row.width() == rows[0].width() || is_pasted(row);
    let is_told = options.columns.is_some() || options.format == Some(Format::Table);
    if is_told || !rows.iter().all(is_lone) {
        return read_rows(rows, options, notes);
    }
    let lines = rows.iter().flat_map(|row| {
        let texts = row.texts().flat_map(str::lines);
        texts.map(|text| Row::of(row.line, [text]))
    });
    read_lines(lines.collect(), options, notes)
}

/// The top of a list and runs from all over the rest, without the ends of very long rows.
fn sample(rows: &[Row]) -> Vec<Row> {
    /// Holds whole entries of two, three or four lines.
    const RUN: usize = 12;
    const RUNS: usize = 6;
    const CELL_BYTES: usize = 1000;
    let (top, rest) = rows.split_at(rows.len().min(TOP));
    // With the last rows, the sample leaves as many over from whole entries as the list does.
    let (runs, last) = rest.as_chunks::<RUN>();
    let runs = runs.iter().step_by(1 + runs.len() / RUNS).flatten();
    let mut sample: Vec<Row> = top.iter().chain(runs).chain(last).cloned().collect();
    for row in &mut sample {
        row.cells.truncate(MAX_COLUMNS);
        for cell in &mut row.cells {
            cell.raw.truncate(cell.raw.floor_char_boundary(CELL_BYTES));
        }
    }
    sample
}
