//! Reads a whole list by the plan that won, and tells what that left out.

use super::fields::answer_cost;
use super::header::Header;
use super::layout::Layout;
use super::plan::{Plan, fit};
use super::score::{Part, label, median};
use super::weights::{NO_ANSWER, OUTLIER, SPACE_CUT};
use crate::wordlist::Column::{self, Clue, Points, Skip, Word};
use crate::wordlist::entry::Draft;
use crate::wordlist::message::quote;
use crate::wordlist::names::{Kind, is_total};
use crate::wordlist::reading::excerpt;
use crate::wordlist::row::{Cell, Row, column};
use crate::wordlist::shape::{
    self, Case, case_of, is_number, mean, share, whole_number, word_count,
};
use crate::wordlist::{Error, FileColumn, Format, MAX_COLUMNS, Notes, Options, Setting};

/// Says whether the table ran sideways.
pub fn reshape(layout: Layout, rows: &mut Vec<Row>, options: &Options) -> bool {
    layout.format() == Format::Table
        && options.columns.is_none()
        && super::reshape::to_entry_rows(rows)
}

pub fn no_answers(line: usize) -> Error {
    Error::at(line, "no column looks like answers").advise(
        "to say which it is",
        Setting::Columns,
        "",
    )
}

pub fn read(
    plan: &Plan,
    mut rows: Vec<Row>,
    doubt: Option<Error>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Draft>, Error> {
    if reshape(plan.layout, &mut rows, options) {
        let sideways = Error::at(rows[0].line, "read each column as an entry");
        notes.warn(sideways.advise("if the entries are the rows", Setting::Columns, ""));
    }
    if let Some(wide) = rows
        .iter()
        .find(|row| row.width() > MAX_COLUMNS && (!plan.roles.is_empty() || row.filled() == 1))
    {
        return Err(Error::at(
            wide.line,
            format!("more than {MAX_COLUMNS} columns"),
        ));
    }
    notes.reading.format = if plan.roles.is_empty() {
        Format::Words
    } else {
        plan.layout.format()
    };
    let header = take_header(plan, &mut rows, notes);
    rows.iter_mut().for_each(|row| fit(row, &plan.roles));
    let rows = entry_rows(plan, rows, options, notes)?;
    if plan.roles.is_empty() {
        return Ok(every_field(plan, &rows, doubt, options, notes));
    }
    if plan.layout.format() == Format::Table {
        describe_columns(plan, header.as_ref(), &rows, options, notes);
    }
    check_answers(plan, &rows, options, notes)?;
    match plan.layout {
        Layout::Scored if options.format.is_none() => check_points(&rows, notes)?,
        Layout::Clues { phrases } if doubt.is_none() => check_cuts(&rows, phrases, options, notes),
        Layout::CapitalsLast => check_cuts(&rows, true, options, notes),
        _ => {}
    }
    doubt.into_iter().for_each(|doubt| notes.warn(doubt));
    Ok(drafts(plan, &rows, notes))
}

fn take_header(plan: &Plan, rows: &mut Vec<Row>, notes: &mut Notes) -> Option<Row> {
    if let Header::Likely(index) | Header::Unlikely(index) = plan.header
        && let Some(row) = rows.get(index)
    {
        let took = |what| {
            Error::at(
                row.line,
                format!("took {} for {what}", quote(&row.joined(", "))),
            )
        };
        notes.warn(match plan.has_header() {
            true => took("a header").advise("if it is an entry", Setting::Header, "no"),
            false => took("an entry").advise("if it is a header", Setting::Header, "yes"),
        });
    }
    let (titles, header) = plan.header.take(rows);
    titles
        .iter()
        .for_each(|title| notes.set_title(&title.joined(" ")));
    notes.reading.header_line = notes
        .reading
        .header_line
        .or(header.as_ref().map(|row| row.line));
    header
}

/// Leaves out the rows that are no entries.
fn entry_rows(
    plan: &Plan,
    rows: Vec<Row>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Row>, Error> {
    let parts = plan.judge(&rows, options).parts;
    // Where many entries have a remark, that is how the list is written.
    let remarks = parts.iter().filter(|&&part| part == Part::Remark).count();
    let remarks_are_usual = remarks > 1 && remarks * 5 > parts.len();
    let mut entries: Vec<Row> = Vec::with_capacity(rows.len());
    for (row, part) in rows.into_iter().zip(parts) {
        let said = |before: &str, after: &str| {
            Error::at(
                row.line,
                format!("{before}{} {after}", quote(&row.joined(" "))),
            )
        };
        match (part, entries.last_mut().zip(plan.position(Clue))) {
            (Part::Title, _) => {
                notes.set_title(&row.joined(" "));
                notes.warn(said("took ", "for a title or heading").advise(
                    "if it is an entry",
                    Setting::Skip,
                    "0",
                ));
            }
            (Part::Heading, _) => notes.warn(said("left out ", "as a heading")),
            (Part::Remark, _) if !remarks_are_usual && case_of(row.text(0)) == Case::Lower => {
                return Err(said(
                    "",
                    "has no separator between answer and clue; add one, or begin the line with # to leave it out",
                ));
            }
            (Part::Remark, _) => notes.warn(said(
                "left out ",
                "as an example or a remark, since it has no separator",
            )),
            (Part::Continuation, Some((above, clue))) => {
                notes.warn(said("read ", "as the end of the line above"));
                above.cells.insert(clue + 1, Cell::whole(row.text(0)));
                above.join(clue..clue + 2);
            }
            (Part::DoubtfulEntry, _) if plan.header == Header::None => {
                notes.warn(said("took ", "for an entry").advise(
                    "if it is a heading",
                    Setting::Skip,
                    &row.line.to_string(),
                ));
                entries.push(row);
            }
            _ => entries.push(row),
        }
    }
    Ok(entries)
}

fn every_field(
    plan: &Plan,
    rows: &[Row],
    doubt: Option<Error>,
    options: &Options,
    notes: &mut Notes,
) -> Vec<Draft> {
    let guess = Error::new("read every field as an answer");
    match plan.layout {
        _ if options.format.is_some() => {}
        Layout::Words => {
            notes.warn(guess.advise("if the line is one phrase", Setting::Format, "lines"))
        }
        _ if rows.len() > 1 || doubt.is_some() => {
            notes.warn(guess.advise("if some are clues", Setting::Columns, "word,clue"))
        }
        _ => {}
    }
    let mut drafts = Vec::new();
    for row in rows {
        if let Some((heading, _)) = label(row.first_text()).filter(|_| row.filled() > 1) {
            notes.warn_at(
                row.line,
                format!("left out {} as a heading", quote(heading)),
            );
        }
        drafts.extend(
            plan.answers(row)
                .into_iter()
                .map(|answer| Draft::new(row.line, answer, "", "")),
        );
    }
    drafts
}

/// Notes the columns, and warns of those whose role may be a surprise.
fn describe_columns(
    plan: &Plan,
    header: Option<&Row>,
    rows: &[Row],
    options: &Options,
    notes: &mut Notes,
) {
    const SAMPLES: usize = 3;
    let describe = |(index, &role): (usize, &Column)| FileColumn {
        heading: excerpt(header.map_or("", |header| header.text(index))),
        samples: column(rows, index).take(SAMPLES).map(excerpt).collect(),
        role,
    };
    let columns: Vec<FileColumn> = plan.roles.iter().enumerate().map(describe).collect();
    let word = plan.position(Word).unwrap_or_default();
    let is_named = plan.columns[word].kind() == Some(Kind::Word);
    for (index, (column, profile)) in columns.iter().zip(&plan.columns).enumerate() {
        let Some(sample) = column.samples.first().filter(|_| options.columns.is_none()) else {
            continue;
        };
        let shown = format!("column {} ({}, ...)", index + 1, quote(sample));
        let expected = matches!(profile.kind(), Some(Kind::Other | Kind::Note))
            || profile.counts && index < word
            || is_named && !profile.numeric;
        let may_be_clues = !plan.has_header()
            && plan.position(Clue).is_none()
            && (index < word || options.points_unused);
        let mut as_clues = plan.roles.clone();
        as_clues[index] = Clue;
        match column.role {
            Skip if !expected => notes.warn(Error::new(format!("left out {shown}")).advise(
                "to read it",
                Setting::Columns,
                "",
            )),
            Points if may_be_clues => {
                let points = Error::new(format!("took the numbers in {shown} for points"));
                notes.warn(points.advise(
                    "if they are clues",
                    Setting::Columns,
                    &Column::list(&as_clues),
                ));
            }
            _ => {}
        }
    }
    if notes.columns.is_empty() {
        notes.reading.columns = options.columns.clone().unwrap_or(plan.roles.clone());
        notes.columns = columns;
    }
}

/// Refuses a reading whose answers are sentences, and points out the odd ones of a sound reading.
fn check_answers(
    plan: &Plan,
    rows: &[Row],
    options: &Options,
    notes: &mut Notes,
) -> Result<(), Error> {
    let word = plan.position(Word).unwrap_or_default();
    let costs: Vec<f32> = rows
        .iter()
        .map(|row| answer_cost(row.text(word), true))
        .collect();
    let usual = median(costs.iter().copied());
    let is_told = options.columns.is_some()
        || options.format.is_some_and(|format| format != Format::Table)
        || plan.columns[word].kind() == Some(Kind::Word);
    let filled = rows
        .iter()
        .zip(&costs)
        .filter(|(row, _)| !row.text(word).is_empty());
    if !is_told && plan.layout != Layout::Lines && mean(filled.map(|(_, &cost)| cost)) > NO_ANSWER {
        return Err(no_answers(rows[0].line));
    }
    let is_csv = matches!(plan.layout, Layout::Separated(separator) if separator.is_csv());
    for (index, (row, &cost)) in rows.iter().zip(&costs).enumerate() {
        let text = row.text(word);
        let opens_quote =
            |cell: &Cell| cell.text().starts_with('"') && cell.text().matches('"').count() == 1;
        if is_csv
            && row.cells.iter().any(opens_quote)
            && row.joined("").matches('"').count() % 2 == 1
        {
            return Err(Error::at(
                row.line,
                "a field opens with a quote (\") that is not properly closed",
            ));
        }
        let above = index
            .checked_sub(1)
            .map_or(0, |above| rows[above].cells.len());
        if is_csv
            && cost > NO_ANSWER
            && above.min(row.cells.len()) > 1
            && above + row.cells.len() == plan.roles.len() + 1
        {
            let cause = "this line and the one above have one row's columns between them; if a field holds a line break, put quotes round it";
            return Err(Error::at(row.line, cause));
        }
        let is_odd =
            cost > usual + OUTLIER && (word_count(text) > 2 || cost > NO_ANSWER) || row.unmarked;
        if !text.contains(char::is_alphabetic) || shape::unquoted(text).is_some() {
        } else if cost > NO_ANSWER + OUTLIER && !is_told
            || is_odd && options.format != Some(Format::Lines)
        {
            let advice = "if it is a heading or a remark, begin the line with #, and if it is several fields, separate them as on the other lines";
            notes.fault(Error::at(
                row.line,
                format!("read {} as one answer; {advice}", quote(text)),
            ));
        }
    }
    Ok(())
}

fn check_points(rows: &[Row], notes: &mut Notes) -> Result<(), Error> {
    let scored = || rows.iter().filter(|row| row.filled() > 1);
    let expects_words =
        scored().count() * 2 >= rows.len() && scored().all(|row| word_count(row.text(0)) == 1);
    for row in rows {
        let answer = row.text(0);
        let fault = |what| Error::at(row.line, format!("{} {what}", quote(&row.joined(" "))));
        let unscored = || fault("does not end in a number of points");
        match row.filled() > 1 {
            true if answer.split_whitespace().skip(1).any(is_number) => {
                return Err(fault("holds two numbers").advise(
                    "if the first is part of the answer",
                    Setting::Format,
                    "points",
                ));
            }
            false if word_count(answer) > 1 && expects_words => {
                return Err(unscored().advise("if it is a phrase", Setting::Format, "points"));
            }
            false if word_count(answer) > 1 || is_number(answer) => notes.warn(unscored()),
            _ => {}
        }
    }
    Ok(())
}

/// Warns where nothing but a guess says that the answer ends here.
fn check_cuts(rows: &[Row], set_off: bool, options: &Options, notes: &mut Notes) {
    let is_bare =
        |row: &Row| row.doubt == SPACE_CUT && (!set_off || case_of(row.text(1)) == Case::Lower);
    let is_told = options.format.is_some() && share(rows, is_bare) > 0.5;
    for row in rows
        .iter()
        .filter(|row| word_count(row.text(0)) > 1 || is_bare(row) && !is_told)
    {
        let took = format!(
            "took {} for the answer; a tab or a dash after it would leave no doubt",
            quote(row.text(0))
        );
        notes.warn(Error::at(row.line, took).advise(
            "if the lines are phrases",
            Setting::Format,
            "lines",
        ));
    }
}

fn drafts(plan: &Plan, rows: &[Row], notes: &mut Notes) -> Vec<Draft> {
    let all = |role: Column| {
        (0..plan.roles.len())
            .filter(|&index| plan.roles[index] == role)
            .collect::<Vec<_>>()
    };
    let (words, clues, points) = (all(Word), all(Clue), all(Points));
    let mut drafts = Vec::with_capacity(rows.len());
    for row in rows {
        let left_out =
            |text: &str, why: &str| Error::at(row.line, format!("left out {}{why}", quote(text)));
        if row.width() > plan.roles.len() {
            notes.warn(left_out(
                row.text(row.width() - 1),
                ", which stands past the last column",
            ));
        }
        for (list, &word) in words.iter().enumerate() {
            let clue = clues.get(list).map_or("", |&index| row.text(index));
            let points = points.get(list).and_then(|&index| row.cells.get(index));
            if !row.text(word).is_empty() || !clue.is_empty() {
                drafts.push(Draft::new(
                    row.line,
                    row.text(word),
                    clue,
                    &points.map(points_in).unwrap_or_default(),
                ));
            } else if words.len() == 1 && !row.texts().all(is_number) {
                notes.fault(left_out(row.first_text(), ": the row has no answer"));
            }
        }
    }
    let points = |draft: &Draft| whole_number(&draft.points).map_or(0, u64::from);
    if let [above @ .., last] = &drafts[..]
        && is_total(&last.answer)
        && last.clue.is_empty()
        && plan.layout.format() == Format::Table
        && points(last) == above.iter().map(points).sum::<u64>().max(1)
    {
        notes.warn_at(
            last.line,
            format!("left out {}, which adds up the points", quote(&last.answer)),
        );
        drafts.pop();
    }
    drafts
}

/// A sheet may show its points as `1,000` or `$5`.
fn points_in(cell: &Cell) -> String {
    let value = cell.value().filter(|_| whole_number(cell.text()).is_none());
    value.map_or_else(|| cell.text().to_owned(), |value| value.to_string())
}
