//! Reads a whole list by the plan that won, and tells what that left out.

use super::header::Header;
use super::layout::Layout;
use super::plan::Plan;
use super::reshape::to_entry_rows;
use super::score::{Part, label};
use crate::wordlist::Column::{self, Clue, Points, Skip, Word};
use crate::wordlist::entry::{Draft, Drafts};
use crate::wordlist::message::quote;
use crate::wordlist::names::{Kind, is_total};
use crate::wordlist::reading::excerpt;
use crate::wordlist::row::{Cell, Row, column};
use crate::wordlist::shape::{Case, case_of, is_number, whole_number};
use crate::wordlist::{Error, FileColumn, Format, MAX_COLUMNS, Notes, Options, Setting};

/// How many cells of each column a front end gets to show.
const SAMPLES: usize = 3;
/// Where more than one row in so many is a remark, that is how the list is written.
const USUAL_REMARKS: usize = 5;

pub struct Reader<'a> {
    pub plan: &'a Plan<'a>,
    pub options: &'a Options,
    pub notes: &'a mut Notes,
}

impl<'a> Reader<'a> {
    pub fn new(plan: &'a Plan, options: &'a Options, notes: &'a mut Notes) -> Self {
        Self {
            plan,
            options,
            notes,
        }
    }

    pub fn read(mut self, mut rows: Vec<Row>, doubt: Option<Error>) -> Drafts {
        let plan = self.plan;
        let sideways = to_entry_rows(plan.layout, &mut rows, self.options);
        let has_columns = |row: &&Row| !plan.roles.is_empty() || row.filled() == 1;
        if let Some(wide) = rows
            .iter()
            .filter(has_columns)
            .find(|row| row.width() > MAX_COLUMNS)
        {
            return Err(wide.said("", &format!("has more than {MAX_COLUMNS} columns")));
        }
        let header = self.take_header(&mut rows);
        let rows = self.entry_rows(plan.fitted(rows))?;
        if plan.roles.is_empty() {
            return Ok(self.every_field(&rows, doubt.is_some()));
        }
        self.notes.reading.format = plan.layout.format();
        if plan.layout.format() == Format::Table {
            self.describe_columns(header.as_ref(), &rows);
        }
        if sideways {
            let turned = Error::new("read each column as an entry");
            self.notes
                .warn(turned.advise("if the entries are the rows", Setting::Columns, ""));
            self.notes.columns.clear();
        }
        self.check(&rows, doubt)?;
        Ok(self.drafts(&rows))
    }

    fn take_header(&mut self, rows: &mut Vec<Row>) -> Option<Row> {
        if let Header::Likely(index) | Header::Unlikely(index) = self.plan.header
            && let Some(row) = rows.get(index)
        {
            let (taken, other, value) = match self.plan.has_header() {
                true => ("for a header", "if it is an entry", "no"),
                false => ("for an entry", "if it is a header", "yes"),
            };
            let guess = row.said("took ", taken);
            self.notes.warn(guess.advise(other, Setting::Header, value));
        }
        let (titles, header) = self.plan.header.take(rows);
        for title in titles {
            self.notes.set_title(&title.joined());
        }
        self.notes
            .reading
            .header_line
            .get_or_insert(header.as_ref()?.line);
        header
    }

    /// Leaves out the rows that are no entries.
    fn entry_rows(&mut self, rows: Vec<Row>) -> Result<Vec<Row>, Error> {
        let Self { plan, notes, .. } = self;
        let parts = plan.judge(&rows, self.options).parts;
        let remarks = parts.iter().filter(|&&part| part == Part::Remark).count();
        let has_remarks = remarks > 1 && remarks * USUAL_REMARKS > parts.len();
        let mut entries: Vec<Row> = Vec::with_capacity(rows.len());
        for (row, part) in rows.into_iter().zip(parts) {
            match (part, entries.last_mut().zip(plan.position(Clue))) {
                (Part::Title, _) => {
                    notes.set_title(&row.joined());
                    let guess = row.said("took ", "for a title or heading");
                    notes.warn(guess.advise("if it is an entry", Setting::Skip, "0"));
                }
                (Part::Heading, _) => notes.warn(row.said("left out ", "as a heading")),
                (Part::Remark, _) if !has_remarks && case_of(row.text(0)) == Case::Lower => {
                    let cause = "has no separator between answer and clue; add one, or begin the \
                                 line with # to leave it out";
                    return Err(row.said("", cause));
                }
                (Part::Remark, _) => notes.warn(row.said("left out ", "as an example or remark")),
                (Part::Continuation, Some((above, clue))) => {
                    notes.warn(row.said("read ", "as the end of the line above"));
                    above.cells.insert(clue + 1, Cell::whole(row.text(0)));
                    above.join(clue..clue + 2);
                }
                (Part::DoubtfulEntry, _) if plan.header == Header::None => {
                    let (guess, line) = (row.said("took ", "for an entry"), row.line.to_string());
                    notes.warn(guess.advise("if it is a heading", Setting::Skip, &line));
                    entries.push(row);
                }
                _ => entries.push(row),
            }
        }
        Ok(entries)
    }

    fn every_field(&mut self, rows: &[Row], is_close: bool) -> Vec<Draft> {
        self.notes.reading.format = Format::Words;
        let guess = Error::new("read every field as an answer");
        let is_spaced = self.plan.layout == Layout::Words;
        if self.options.format.is_none() && (is_spaced || is_close || rows.len() > 1) {
            self.notes.warn(match is_spaced {
                true => guess.advise("if the line is one phrase", Setting::Format, "lines"),
                false => guess.advise("if some are clues", Setting::Columns, "word,clue"),
            });
        }
        let mut drafts = Vec::new();
        for row in rows {
            if let Some((heading, _)) = label(row.first_text()).filter(|_| row.filled() > 1) {
                let cause = format!("left out {} as a heading", quote(heading));
                self.notes.warn_at(row.line, cause);
            }
            let draft = |answer| Draft::new(row.line, answer, "", "");
            drafts.extend(self.plan.answers(row).into_iter().map(draft));
        }
        drafts
    }

    /// Notes the columns, and warns of those whose role may be a surprise.
    fn describe_columns(&mut self, header: Option<&Row>, rows: &[Row]) {
        let Self { plan, notes, .. } = self;
        let describe = |(index, &role): (usize, &Column)| FileColumn {
            heading: excerpt(header.map_or("", |header| header.text(index))),
            samples: column(rows, index).take(SAMPLES).map(excerpt).collect(),
            role,
        };
        let columns: Vec<FileColumn> = plan.roles.iter().enumerate().map(describe).collect();
        let word = plan.position(Word).unwrap_or_default();
        let is_named = plan.columns[word].kind() == Some(Kind::Word);
        let lacks_clues = !plan.has_header() && plan.position(Clue).is_none();
        let given = &self.options.columns;
        for (index, profile) in plan.columns.iter().enumerate() {
            let Some(sample) = columns[index].samples.first().filter(|_| given.is_none()) else {
                continue;
            };
            let shown = format!("column {} ({}, ...)", index + 1, quote(sample));
            let is_plainly_unread = matches!(profile.kind(), Some(Kind::Other | Kind::Note))
                || profile.counts && index < word
                || is_named && !profile.numeric;
            let mut roles = plan.roles.clone();
            match std::mem::replace(&mut roles[index], Clue) {
                Skip if !is_plainly_unread => {
                    let unread = Error::new(format!("left out {shown}"));
                    notes.warn(unread.advise("to read it", Setting::Columns, ""));
                }
                Points if lacks_clues && (index < word || self.options.points_unused) => {
                    let guess = Error::new(format!("took the numbers in {shown} for points"));
                    let roles = Column::list(&roles);
                    notes.warn(guess.advise("if they are clues", Setting::Columns, &roles));
                }
                _ => {}
            }
        }
        if notes.columns.is_empty() {
            notes.reading.columns = given.as_ref().unwrap_or(&plan.roles).clone();
            notes.columns = columns;
        }
    }

    fn drafts(&mut self, rows: &[Row]) -> Vec<Draft> {
        let Self { plan, notes, .. } = self;
        let [words, clues, points] =
            [Word, Clue, Points].map(|role| Vec::from_iter(plan.positions(role)));
        let mut drafts = Vec::with_capacity(rows.len());
        for row in rows {
            if row.width() > plan.roles.len() {
                let last = quote(row.text(row.width() - 1));
                let cause = format!("left out {last}, which stands past the last column");
                notes.warn_at(row.line, cause);
            }
            for (list, &word) in words.iter().enumerate() {
                let clue = clues.get(list).map_or("", |&index| row.text(index));
                let points = points.get(list).and_then(|&index| row.cells.get(index));
                let points = points.map(Cell::number).unwrap_or_default();
                if !row.text(word).is_empty() || !clue.is_empty() {
                    drafts.push(Draft::new(row.line, row.text(word), clue, &points));
                } else if words.len() == 1 && !row.texts().all(is_number) {
                    notes.fault(row.said("left out ", "since the row has no answer"));
                }
            }
        }
        let points = |draft: &Draft| whole_number(&draft.points).map_or(0, u64::from);
        if let [above @ .., last] = &drafts[..]
            && (plan.layout.format() == Format::Table
                && is_total(&last.answer)
                && last.clue.is_empty())
            && points(last) == above.iter().map(points).sum::<u64>().max(1)
        {
            let cause = format!("left out {}, which adds up the points", quote(&last.answer));
            notes.warn_at(last.line, cause);
            drafts.pop();
        }
        drafts
    }
}
