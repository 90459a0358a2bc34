//! Reads a whole list by a plan, and tells what it was not sure of.

use super::{is_like_answer, layout::Layout, plan::Plan, reshape::Shape, score, sift::sift};
use crate::wordlist::Column::{self, Clue, Points, Skip, Word};
use crate::wordlist::names::{Kind, TOTAL};
use crate::wordlist::reading::excerpt;
use crate::wordlist::row::{Cell, Cut, Row, column};
use crate::wordlist::shape::{is_among, is_number, share, whole_number};
use crate::wordlist::{Draft, Drafts, Error, FileColumn, Format, Notes, Setting};
use crate::wordlist::{MAX_COLUMNS, MAX_FIELDS, at_most, quote};

impl Plan<'_> {
    pub fn apply(mut self, lines: &[Row], notes: &mut Notes) -> Drafts {
        let rows = self.layout.rows(lines);
        at_most(rows.iter().map(Row::width).sum(), MAX_FIELDS, "fields")?;
        let rows = self.shape.entry_rows(&rows).unwrap_or(rows);
        let is_tabular = |row: &&Row| !self.roles.is_empty() || row.filled() == 1;
        let widest = rows.iter().filter(is_tabular).map(Row::width).max();
        at_most(widest.unwrap_or(0), MAX_COLUMNS, "columns")?;
        (self.header, self.entries) = sift(&rows, self.layout, self.options, notes);
        notes.reading.format = self.format();
        if self.shape == Shape::Sideways {
            let turned = Error::new("read each column as an entry");
            notes.warn(turned.advise("if the entries are the rows", Setting::Columns, ""));
        } else if self.format() == Format::Table {
            self.describe_columns(notes);
        }
        if let Layout::Separated(separator) = self.layout {
            notes.reading.separator = Some(separator.0.to_owned());
            if separator.is_csv() {
                self.check_records()?;
            }
        }
        self.warn_of_odd_rows(notes);
        let mut drafts = self.drafts();
        let points = |draft: &Draft| whole_number(&draft.points).map_or(0, u64::from);
        let sum: u64 = drafts.iter().map(points).sum();
        let adds_up = |it: &mut Draft| is_among(TOTAL, &it.answer) && points(it) * 2 == sum.max(1);
        if let Some(total) = drafts.pop_if(adds_up) {
            notes.left_out(total.line, &total.answer, "since it adds up the points");
        }
        Ok(drafts)
    }

    /// Notes the columns, and warns of those whose role may be a surprise.
    fn describe_columns(&self, notes: &mut Notes) {
        let (given, word) = (self.options.columns.as_ref(), self.position(Word));
        let lacks_clues = self.header.is_none() && self.position(Clue).is_none();
        let (header, mut described) = (self.header.clone().unwrap_or_default(), Vec::new());
        for (index, (&role, profile)) in self.roles.iter().zip(&self.columns).enumerate() {
            let samples = Vec::from_iter(column(&self.entries, index).take(3).map(excerpt));
            let is_first = Some(index) < word;
            let may_be_clues = lacks_clues && (is_first || self.options.points_unused);
            let is_plainly_unread = (profile.is(Kind::Other) || profile.is(Kind::Note))
                || profile.counts && is_first
                || self.names_answers() && !profile.numeric;
            let shown = |sample: &String| format!("column {} ({}, ...)", index + 1, quote(sample));
            match (role, samples.first().filter(|_| given.is_none()).map(shown)) {
                (Skip, Some(shown)) if !is_plainly_unread => {
                    let unread = Error::new(format!("left out {shown}"));
                    notes.warn(unread.advise("to read it", Setting::Columns, ""));
                }
                (Points, Some(shown)) if may_be_clues => {
                    let guess = Error::new(format!("took the numbers in {shown} for points"));
                    let roles = Column::list(&self.roles).replace("points", "clue");
                    notes.warn(guess.advise("if they are clues", Setting::Columns, &roles));
                }
                _ => {}
            }
            described.push(FileColumn(excerpt(header.text(index)), samples, role));
        }
        if notes.columns.is_empty() {
            notes.reading.columns = given.unwrap_or(&self.roles).clone();
            notes.columns = described;
        }
    }

    /// Refuses a row of CSV that is broken over two lines, or runs on, for want of a quote.
    fn check_records(&self) -> Result<(), Error> {
        let (width, mut above) = (self.roles.len(), &Row::default());
        let is_open = |cell: &Cell| !cell.is_whole() && cell.text().rfind('"') == Some(0);
        let lacks_points = |row: &Row| self.positions(Points).any(|at| !is_number(row.text(at)));
        let is_usually_full = self.columns.last().is_some_and(|it| it.filled > 0.5);
        for row in &self.entries {
            let is_cut_off =
                (2..width).contains(&above.width()) || above.cells.len() > 2 && lacks_points(above);
            let misfits = |at: usize| match (self.roles[at], row.text(at)) {
                (_, "") => false,
                (Word, text) if is_usually_full && !is_like_answer(text) => true,
                (_, text) => is_number(text) != self.columns[at].numeric && row.cells.len() < width,
            };
            if row.cells.iter().any(is_open) {
                return Err(row.said("a field of", "opens with a quote (\") that is not closed"));
            } else if is_cut_off && row.cells.len() > 1 && (0..width).any(misfits) {
                let mend = "put quotes round the field with the line break";
                let advice = format!("if it continues line {}, {mend}", above.line);
                return Err(row.said("", &format!("does not fit the columns; {advice}")));
            }
            above = row;
        }
        Ok(())
    }

    fn warn_of_odd_rows(&self, notes: &mut Notes) {
        let (rows, format) = (&self.entries, self.format());
        let is_bare = |row: &Row| row.cut == Cut::Bare && format != Format::Words;
        let is_told = self.options.format.is_some() || format == Format::Table;
        let is_remark = |it: &Row| it.text(0).ends_with(['.', '!']) && !is_like_answer(it.text(0));
        let (are_bare, are_prose) = (share(rows, is_bare) > 0.5, share(rows, is_remark) > 0.4);
        for row in rows {
            if is_bare(row) && !(is_told && are_bare) {
                let guess = format!("took {} for the answer", quote(row.text(0)));
                let guess = Error::at(row.line, guess + "; a tab after it would leave no doubt");
                notes.warn(guess.advise("if the lines are phrases", Setting::Format, "lines"));
            } else if row.filled() == 1 && (row.unmarked || !are_prose && is_remark(row)) {
                notes.warn(row.said("took", "for an answer, though it is unlike the others"));
            } else if format == Format::Words
                && row
                    .texts()
                    .take(1)
                    .ne(score::listed(row).into_iter().take(1))
            {
                notes.warn(row.said("took the start of", "for a heading"));
            } else if format != Format::Words && row.width() > self.roles.len() {
                notes.warn(row.said("the end of", "stands past the last column"));
            }
        }
    }

    pub fn drafts(&self) -> Vec<Draft> {
        let mut drafts = Vec::new();
        for row in &self.entries {
            let bare = |answer| Draft::new(row.line, answer, "", "");
            match self.positions(Word).count() {
                0 => drafts.extend(score::listed(row).into_iter().map(bare)),
                lists => drafts.extend((0..lists).filter_map(|list| self.draft(row, list))),
            }
        }
        drafts
    }

    /// The entry of a row in one of the lists that may stand side by side.
    fn draft(&self, row: &Row, list: usize) -> Option<Draft> {
        let cell = |role| row.cells.get(self.positions(role).nth(list)?);
        let [answer, clue, points] = [Word, Clue, Points].map(|it| cell(it).map_or("", Cell::text));
        // `"oak": "A tree",` is from a program.
        let string = regex!(r#"^["'](.*)["'][,)\]}]*$"#);
        let quoted = answer
            .ends_with(['"', '\''])
            .then(|| string.replace(clue, "$1"));
        let mut draft = Draft::new(row.line, answer, quoted.as_deref().unwrap_or(clue), points);
        // A sheet may show its points as `1,000` or `$5`.
        if let Some(value) = cell(Points).and_then(|cell| cell.value) {
            draft.points = whole_number(points).map_or(value, f64::from).to_string();
        }
        (draft.last, draft.is_named) = (row.last, self.names_answers());
        let is_told = draft.is_named || self.options.separator.is_some();
        draft.is_guessed = !is_told && cell(Clue).is_some_and(|clue| !clue.is_whole());
        (!answer.is_empty() || !clue.is_empty()).then_some(draft)
    }
}
