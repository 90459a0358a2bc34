//! Lists that are rows and columns, whichever kind of file they came from.

mod columns;
mod mend;
mod names;
mod preamble;
mod reshape;
mod row;
mod title;

pub(super) use names::{Kind, name_of};
pub(super) use preamble::drop_preamble;
pub(super) use row::{Cell, Row};

use super::entry::Draft;
use super::report::{Notes, quote};
use super::{Column, Error, Format, Options, shape};

/// More rows than this above a list are not a title.
pub(super) const MAX_TITLE_ROWS: usize = 4;
/// Far more than a list needs, and few enough to compare them all.
pub(super) const MAX_COLUMNS: usize = 256;

/// Whether some row near the top plainly names the columns.
pub(super) fn has_header(rows: &[Row]) -> bool {
    preamble::find_plain_header(rows).is_some()
}

pub(super) fn read(
    mut rows: Vec<Row>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Draft>, Error> {
    if options.columns.is_none() {
        reshape::to_entry_rows(&mut rows, notes);
    }
    let header = drop_preamble(&mut rows, options, notes);
    read_body(rows, header.as_ref(), options, notes)
}

/// Reads rows that are all entries.
pub(super) fn read_body(
    mut rows: Vec<Row>,
    header: Option<&Row>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Draft>, Error> {
    if let Some(header) = header {
        rows.retain(|row| !row.texts().eq(header.texts()));
    }
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let unguided = header.is_none() && options.columns.is_none();
    let may_be_words = unguided && options.format != Some(Format::Table);
    if options.format == Some(Format::Words) || may_be_words && columns::are_all_answers(&rows) {
        return Ok(every_cell(&rows, options, notes));
    }
    if unguided {
        mend::without_header(&mut rows);
    }
    if let Some(wide) = rows
        .iter()
        .chain(header)
        .find(|row| row.width() > MAX_COLUMNS)
    {
        return Err(Error::at(
            wide.line,
            format!("more than {MAX_COLUMNS} columns"),
        ));
    }
    let roles = match (&options.columns, header) {
        (Some(given), _) => given_roles(given, &mut rows, header, notes)?,
        (None, Some(header)) => {
            let is_clue =
                |cell: &Cell| name_of(cell.text()).is_some_and(|name| name.kind == Kind::Clue);
            let clue = header
                .cells
                .iter()
                .position(is_clue)
                .or((header.width() == 2).then_some(1));
            let names_all = header.filled() > 1 && !mend::has_real_columns(&rows);
            let count = header
                .width()
                .max(if names_all { 0 } else { row::width(&rows) });
            mend::to_width(&mut rows, count, clue, notes);
            columns::assign(&rows, Some(header), notes)?
        }
        (None, None) => columns::assign(&rows, None, notes)?,
    };
    let drafts = drafts(&rows, &roles, notes)?;
    notes.reading.columns = roles;
    Ok(drafts)
}

fn given_roles(
    given: &[Column],
    rows: &mut [Row],
    header: Option<&Row>,
    notes: &mut Notes,
) -> Result<Vec<Column>, Error> {
    if !given.contains(&Column::Word) {
        return Err(Error::new("--columns must name a word column"));
    }
    let clue = given.iter().position(|&role| role == Column::Clue);
    let shortest = rows
        .iter()
        .filter(|row| row.filled() > 1)
        .map(|row| row.cells.len())
        .min();
    let has_prose = rows
        .iter()
        .any(|row| row.cells.iter().skip(given.len()).any(Cell::follows_space));
    let count = header
        .map(Row::width)
        .or(shortest.filter(|_| !has_prose))
        .unwrap_or(0)
        .max(given.len());
    mend::to_width(rows, count, clue, notes);
    Ok(given.to_vec())
}

fn every_cell(rows: &[Row], options: &Options, notes: &mut Notes) -> Vec<Draft> {
    if notes.reading.format == Format::Table {
        notes.reading.format = Format::Words;
    }
    if options.format.is_none() && (rows.len() > 1 || rows[0].filled() == 2) {
        notes.warn("read every field as an answer; if some are clues, use --columns, such as --columns word,clue");
    }
    let mut drafts = Vec::new();
    for row in rows {
        drafts.extend(row.texts().map(|text| Draft::new(row.line, text, "", "")));
    }
    // `red, green, and blue.`
    if let Some(last) = drafts.last_mut()
        && let Some(answer) = last.answer.strip_prefix("and ")
    {
        last.answer = answer.to_owned();
    }
    drafts
}

fn drafts(rows: &[Row], roles: &[Column], notes: &mut Notes) -> Result<Vec<Draft>, Error> {
    /// A lone field of so many words is a line that did not split, not an answer with no clue.
    const SENTENCE_WORDS: usize = 5;
    let all = |wanted: Column| {
        (0..roles.len())
            .filter(|&index| roles[index] == wanted)
            .collect::<Vec<_>>()
    };
    let (words, clues, points) = (all(Column::Word), all(Column::Clue), all(Column::Points));
    let mut drafts = Vec::with_capacity(rows.len());
    for row in rows {
        if !clues.is_empty()
            && row.cells.len() == 1
            && notes.reading.separator.is_some()
            && shape::word_count(row.text(0)) >= SENTENCE_WORDS
        {
            let cause = format!(
                "{} has no separator between answer and clue; add one, or begin the line with # to leave it out",
                quote(row.text(0))
            );
            return Err(Error::at(row.line, cause));
        }
        for (list, &word) in words.iter().enumerate() {
            let text = |columns: &[usize]| columns.get(list).map_or("", |&index| row.text(index));
            let draft = Draft::new(row.line, row.text(word), text(&clues), text(&points));
            if !draft.answer.is_empty() || !draft.clue.is_empty() {
                drafts.push(draft);
            } else if words.len() == 1 && !row.texts().all(shape::is_number) {
                notes.warn_at(
                    row.line,
                    format!(
                        "left out {}: the row has no answer",
                        quote(row.first_text())
                    ),
                );
            }
        }
    }
    drop_total(&mut drafts, notes);
    Ok(drafts)
}

/// Drops a last row that adds up the points above it.
fn drop_total(drafts: &mut Vec<Draft>, notes: &mut Notes) {
    const LABELS: [&str; 7] = [
        "total",
        "totals",
        "sum",
        "summe",
        "gesamt",
        "totale",
        "итого",
    ];
    let points = |draft: &Draft| shape::whole_number(&draft.points).map_or(0, u64::from);
    if let [above @ .., last] = &drafts[..]
        && LABELS.contains(&last.answer.trim_end_matches(':').to_lowercase().as_str())
        && last.clue.is_empty()
        && points(last) > 0
        && points(last) == above.iter().map(points).sum::<u64>()
    {
        notes.warn_at(
            last.line,
            format!("left out {}, which adds up the points", quote(&last.answer)),
        );
        drafts.pop();
    }
}
