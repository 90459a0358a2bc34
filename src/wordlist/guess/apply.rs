//! Reads a whole list by the plan that won, and tells what is odd in it or was left out.

use super::fields::answer_cost;
use super::header::Header;
use super::layout::Layout;
use super::no_answers;
use super::plan::{Plan, fitted};
use super::reshape::entry_rows;
use super::score::{Part, median};
use super::weights::{BARE_CUT, NO_ANSWER, OUTLIER};
use crate::wordlist::Column::{self, Clue, Points, Skip, Word};
use crate::wordlist::names::{Kind, TOTAL};
use crate::wordlist::reading::excerpt;
use crate::wordlist::row::{Row, column};
use crate::wordlist::shape::{self, Case, case_of, is_number, whole_number, word_count};
use crate::wordlist::{Draft, Drafts, Error, FileColumn, Format, Notes, Setting};
use crate::wordlist::{MAX_COLUMNS, MAX_FIELDS, at_most, quote};

impl Plan<'_> {
    /// `doubt` is the warning about the runner-up.
    pub fn apply(&self, lines: &[Row], doubt: Option<Error>, notes: &mut Notes) -> Drafts {
        if let Layout::Separated(separator) = self.layout {
            let cells = lines.iter().flat_map(|line| separator.cells(line.text(0)));
            at_most(cells.count(), MAX_FIELDS, "fields")?;
            notes.reading.separator = Some(separator.0.to_owned());
        }
        let (mut rows, turned) = entry_rows(self.layout, lines, self.options);
        let is_tabular = |row: &&Row| !self.roles.is_empty() || row.filled() == 1;
        let widest = rows.iter().filter(is_tabular).map(Row::width).max();
        at_most(widest.unwrap_or(0), MAX_COLUMNS, "columns")?;
        let header = self.take_header(&mut rows, notes);

        let rows = self.entries(fitted(&self.roles, rows), notes)?;
        let Some(word) = self.position(Word) else {
            return Ok(self.every_field(&rows, doubt.is_some(), notes));
        };

        notes.reading.format = self.layout.format();
        if turned {
            let turned = Error::new("read each column as an entry");
            notes.warn(turned.advise("if the entries are the rows", Setting::Columns, ""));
        } else if self.layout.format() == Format::Table {
            self.describe_columns(&header, &rows, word, notes);
        }
        match self.layout {
            Layout::Separated(separator) if separator.is_csv() => {
                self.check_records(&rows, word)?
            }
            Layout::Scored if self.options.format.is_none() => check_points(&rows, notes)?,
            Layout::Clues(phrases) if doubt.is_none() => self.check_cuts(&rows, phrases, notes),
            Layout::CapitalsLast => self.check_cuts(&rows, true, notes),
            _ => {}
        }
        doubt.into_iter().for_each(|doubt| notes.warn(doubt));
        self.check_answers(&rows, word, notes)?;
        Ok(self.drafts(&rows, notes))
    }

    fn take_header(&self, rows: &mut Vec<Row>, notes: &mut Notes) -> Row {
        if let Header::Likely(index) | Header::Unlikely(index) = self.header
            && let Some(row) = rows.get(index)
        {
            let (taken, other, value) = match self.has_header() {
                true => ("for a header", "if it is an entry", "no"),
                false => ("for an entry", "if it is a header", "yes"),
            };
            let guess = row.said("took", taken);
            notes.warn(guess.advise(other, Setting::Header, value));
        }
        let (titles, header) = self.header.take(rows);
        titles.iter().for_each(|row| notes.set_title(&row.joined()));
        let line = header.as_ref().map(|row| row.line);
        notes.reading.header_line = notes.reading.header_line.or(line);
        header.unwrap_or_default()
    }

    /// Leaves out the rows that are no entries.
    fn entries(&self, rows: Vec<Row>, notes: &mut Notes) -> Result<Vec<Row>, Error> {
        let (parts, _) = self.judge(&rows);
        // Where more than one row in five is a remark, that is how the list is written.
        let remarks = parts.iter().filter(|&&part| part == Part::Remark).count();
        let has_remarks = remarks > 1 && remarks * 5 > parts.len();
        let mut entries: Vec<Row> = Vec::new();
        for (row, part) in rows.into_iter().zip(parts) {
            match (part, entries.last_mut().zip(self.position(Clue))) {
                (Part::Title, _) => {
                    notes.set_title(&row.joined());
                    let guess = row.said("took", "for a title or heading");
                    notes.warn(guess.advise("if it is an entry", Setting::Skip, "0"));
                }
                (Part::Heading, _) => notes.warn(row.said("left out", "as a heading")),
                (Part::Remark, _) if !has_remarks && case_of(row.text(0)) == Case::Lower => {
                    let cause = "has no separator between answer and clue; add one, or begin the \
                                 line with # to leave it out";
                    return Err(row.said("", cause));
                }
                (Part::Remark, _) => notes.warn(row.said("left out", "as an example or remark")),
                (Part::Continuation, Some((above, clue))) => {
                    notes.warn(row.said("read", "as the end of the line above"));
                    above.cells[clue].raw.extend([" ", row.text(0)]);
                }
                (Part::DoubtfulEntry, _) if self.header == Header::None => {
                    let (guess, line) = (row.said("took", "for an entry"), row.line.to_string());
                    notes.warn(guess.advise("if it is a heading", Setting::Skip, &line));
                    entries.push(row);
                }
                _ => entries.push(row),
            }
        }
        Ok(entries)
    }

    fn every_field(&self, rows: &[Row], is_close: bool, notes: &mut Notes) -> Vec<Draft> {
        (notes.reading.format, notes.reading.header_line) = (Format::Words, None);
        let guess = Error::new("read every field as an answer");
        if self.options.format.is_none() && self.layout == Layout::Words {
            notes.warn(guess.advise("if the line is one phrase", Setting::Format, "lines"));
        } else if self.options.format.is_none() && (is_close || rows.len() > 1) {
            notes.warn(guess.advise("if some are clues", Setting::Columns, "word,clue"));
        }
        let mut drafts = Vec::new();
        for row in rows {
            if let (Some((label, _)), 2..) = (row.first_text().split_once(": "), row.filled()) {
                notes.left_out(row.line, label, "as a heading");
            }
            let draft = |answer| Draft::new(row.line, answer, "", "");
            drafts.extend(self.answers(row).into_iter().map(draft));
        }
        drafts
    }

    /// Notes the columns, and warns of those whose role may be a surprise.
    fn describe_columns(&self, header: &Row, rows: &[Row], word: usize, notes: &mut Notes) {
        const SAMPLES: usize = 3;
        let given = self.options.columns.as_ref();
        let lacks_clues = !self.has_header() && self.position(Clue).is_none();
        let mut described = Vec::new();
        for (index, (&role, profile)) in self.roles.iter().zip(&self.columns).enumerate() {
            let samples = Vec::from_iter(column(rows, index).take(SAMPLES).map(excerpt));
            let is_plainly_unread = profile.is(Kind::Other)
                || profile.is(Kind::Note)
                || profile.counts && index < word
                || self.columns[word].is(Kind::Word) && !profile.numeric;
            let shown = |sample: &String| format!("column {} ({}, ...)", index + 1, quote(sample));
            match (role, samples.first().filter(|_| given.is_none()).map(shown)) {
                (Skip, Some(shown)) if !is_plainly_unread => {
                    let unread = Error::new(format!("left out {shown}"));
                    notes.warn(unread.advise("to read it", Setting::Columns, ""));
                }
                (Points, Some(shown))
                    if lacks_clues && (index < word || self.options.points_unused) =>
                {
                    let guess = Error::new(format!("took the numbers in {shown} for points"));
                    let roles = Column::list(&self.roles).replace("points", "clue");
                    notes.warn(guess.advise("if they are clues", Setting::Columns, &roles));
                }
                _ => {}
            }
            let heading = excerpt(header.text(index));
            described.push(FileColumn {
                heading,
                samples,
                role,
            });
        }
        if notes.columns.is_empty() {
            notes.reading.columns = given.unwrap_or(&self.roles).clone();
            notes.columns = described;
        }
    }

    /// Refuses a reading whose answers are sentences, and points out the odd ones of a sound one.
    fn check_answers(&self, rows: &[Row], word: usize, notes: &mut Notes) -> Result<(), Error> {
        let costs = Vec::from_iter(column(rows, word).map(|text| answer_cost(text, true)));
        let (format, usual) = (self.options.format, median(&costs));
        let is_told = self.options.columns.is_some()
            || format.is_some_and(|format| format != Format::Table)
            || self.columns[word].is(Kind::Word);
        if !is_told && self.layout != Layout::Lines && shape::mean(costs.clone()) > NO_ANSWER {
            return Err(no_answers(rows[0].line));
        }
        let answered = rows.iter().filter(|row| !row.text(word).is_empty());
        for (row, cost) in answered.zip(costs) {
            let text = row.text(word);
            let is_odd = cost > usual + OUTLIER && (word_count(text) > 2 || cost > NO_ANSWER);
            let is_doubtful = (is_odd || row.unmarked) && format != Some(Format::Lines)
                || cost > NO_ANSWER + OUTLIER && !is_told;
            if is_doubtful && text.contains(char::is_alphabetic) && shape::unquoted(text).is_none()
            {
                let advice = "a heading or a remark needs a # before it, and a clue a separator";
                let cause = format!("read {} as one answer; {advice}", quote(text));
                notes.fault(Error::at(row.line, cause));
            }
        }
        Ok(())
    }

    /// Refuses a field that runs on, for want of a quote.
    fn check_records(&self, rows: &[Row], word: usize) -> Result<(), Error> {
        let is_open = |text: &str| text.starts_with('"') && text.matches('"').count() == 1;
        let mut above = 0;
        for row in rows {
            let own = row.cells.len();
            let is_broken = above.min(own) > 1 && above + own == self.roles.len() + 1;
            if row.texts().any(is_open) && row.joined().matches('"').count() % 2 == 1 {
                return Err(row.said("a field of", "opens with a quote (\") that is not closed"));
            } else if is_broken && answer_cost(row.text(word), true) > NO_ANSWER {
                let cause = "this line and the one above have one row's columns between them; if \
                             a field holds a line break, put quotes round it";
                return Err(Error::at(row.line, cause));
            }
            above = own;
        }
        Ok(())
    }

    /// Warns where nothing but a guess says that the answer ends here.
    fn check_cuts(&self, rows: &[Row], set_off: bool, notes: &mut Notes) {
        let is_bare =
            |row: &Row| row.doubt == BARE_CUT && (!set_off || case_of(row.text(1)) == Case::Lower);
        let is_told = self.options.format.is_some() && shape::share(rows, is_bare) > 0.5;
        for row in rows {
            // `Black Hole Nothing escapes it` has two capitals at which a clue may begin.
            let mut start = row.text(1).split_whitespace().take(2).chain([row.text(0)]);
            let has_other_cut = start.all(|word| case_of(word) == Case::Capitalized);
            if word_count(row.text(0)) > 1 || has_other_cut || is_bare(row) && !is_told {
                let cause = "for the answer; a tab after it would leave no doubt";
                let guess = Error::at(row.line, format!("took {} {cause}", quote(row.text(0))));
                notes.warn(guess.advise("if the lines are phrases", Setting::Format, "lines"));
            }
        }
    }

    fn drafts(&self, rows: &[Row], notes: &mut Notes) -> Vec<Draft> {
        let [words, clues, points] =
            [Word, Clue, Points].map(|role| Vec::from_iter(self.positions(role)));
        let mut drafts = Vec::new();
        for row in rows {
            if row.width() > self.roles.len() {
                let last = row.text(row.width() - 1);
                notes.left_out(row.line, last, "since it stands past the last column");
            }
            for (list, &word) in words.iter().enumerate() {
                let clue = clues.get(list).map_or("", |&index| row.text(index));
                let cell = points.get(list).and_then(|&index| row.cells.get(index));
                // A sheet may show its points as `1,000` or `$5`.
                let points = cell.map_or(String::new(), |cell| match cell.value {
                    Some(value) if whole_number(cell.text()).is_none() => value.to_string(),
                    _ => cell.raw.clone(),
                });
                if !row.text(word).is_empty() || !clue.is_empty() {
                    drafts.push(Draft::new(row.line, row.text(word), clue, &points));
                } else if words.len() == 1 && !row.texts().all(is_number) {
                    notes.fault(row.said("left out", "since the row has no answer"));
                }
            }
        }
        let points = |draft: &Draft| whole_number(&draft.points).map_or(0, u64::from);
        if let ([above @ .., last], Format::Table) = (&drafts[..], self.layout.format())
            && (shape::is_among(TOTAL, &last.answer) && last.clue.is_empty())
            && points(last) == above.iter().map(points).sum::<u64>().max(1)
        {
            notes.left_out(last.line, &last.answer, "since it adds up the points");
            drafts.pop();
        }
        drafts
    }
}

fn check_points(rows: &[Row], notes: &mut Notes) -> Result<(), Error> {
    let (scored, mut bare): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| row.filled() > 1);
    let is_phrase = |row: &&Row| word_count(row.text(0)) > 1;
    let has_number = |row: &&&Row| row.text(0).split_whitespace().skip(1).any(is_number);
    if let Some(row) = scored.iter().find(has_number) {
        let fault = row.said("", "holds two numbers");
        return Err(fault.advise("if one is in the answer", Setting::Format, "points"));
    }
    let is_strict = scored.len() >= bare.len() && !scored.iter().any(is_phrase);
    bare.retain(|row| is_phrase(row) || is_number(row.text(0)));
    for row in &bare {
        let fault = row.said("", "does not end in a number of points");
        if is_strict && is_phrase(row) {
            return Err(fault.advise("if it is a phrase", Setting::Format, "points"));
        }
        notes.warn(fault);
    }
    Ok(())
}
