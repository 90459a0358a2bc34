//! Reads rows by a plan, and tells what it was not sure of.

use super::fields::is_like_answer;
use super::header::Header;
use super::layout::Layout;
use super::plan::{Plan, fitted};
use super::reshape::Shape;
use super::score::Part;
use crate::wordlist::Column::{self, Clue, Points, Skip, Word};
use crate::wordlist::entry::Trust;
use crate::wordlist::names::{DIRECTION, Kind, TOTAL, kind_of, sounds_like_title};
use crate::wordlist::reading::excerpt;
use crate::wordlist::row::{Cell, Cut, Row, column};
use crate::wordlist::shape::{is_among, is_number, share, whole_number};
use crate::wordlist::{Draft, Drafts, Error, FileColumn, Format, Notes, Setting};
use crate::wordlist::{MAX_COLUMNS, MAX_FIELDS, at_most, quote};

impl Plan<'_> {
    /// Reads a whole list.
    pub fn apply(&self, lines: &[Row], notes: &mut Notes) -> Drafts {
        let mut rows = self.layout.rows(lines);
        at_most(rows.iter().map(Row::width).sum(), MAX_FIELDS, "fields")?;
        rows = self.shape.entry_rows(&rows).unwrap_or(rows);
        let is_tabular = |row: &&Row| !self.roles.is_empty() || row.filled() == 1;
        let widest = rows.iter().filter(is_tabular).map(Row::width).max();
        at_most(widest.unwrap_or(0), MAX_COLUMNS, "columns")?;
        let is_named = |it: &&Row| it.filled() > 1 && it.texts().all(|it| kind_of(it).is_some());
        let (index, taken, other, value) = match self.header {
            Header::Likely(index) => (index, "for a header", "if it is an entry", "no"),
            Header::Unlikely(index) => (index, "for an entry", "if it is a header", "yes"),
            _ => (usize::MAX, "", "", ""),
        };
        if let Some(row) = rows.get(index).filter(|it| value == "yes" || !is_named(it)) {
            let guess = row.said("took", taken);
            notes.warn(guess.advise(other, Setting::Header, value));
        }
        let header = self.header.take(&mut rows, notes);
        let (entries, _) = self.entries(rows, notes);
        notes.reading.format = self.format();
        if let Layout::Separated(separator) = self.layout {
            notes.reading.separator = Some(separator.0.to_owned());
        }
        if self.shape == Shape::Sideways {
            let turned = Error::new("read each column as an entry");
            notes.warn(turned.advise("if the entries are the rows", Setting::Columns, ""));
        } else if self.format() == Format::Table {
            self.describe_columns(&header, &entries, notes);
        }
        if matches!(self.layout, Layout::Separated(mark) if mark.is_csv()) {
            self.check_records(&entries)?;
        }
        Ok(self.drafts(&entries, notes))
    }

    /// The entries among the rows below the header, and the cost of all those rows.
    pub fn entries(&self, rows: Vec<Row>, notes: &mut Notes) -> (Vec<Row>, f32) {
        let rows = fitted(&self.roles, rows);
        let ((parts, cost), mut entries) = (self.judge(&rows), Vec::<Row>::new());
        for (row, part) in rows.into_iter().zip(parts) {
            match (part, entries.last_mut().zip(self.position(Clue))) {
                (Part::Title | Part::Heading, _) => {
                    let (text, first) = (row.joined(), row.first_text());
                    notes.set_aside(row.line, (part == Part::Title).then_some(&text));
                    let is_numbered = sounds_like_title(&text) && text.contains(char::is_numeric);
                    if !is_numbered && !is_among(DIRECTION, first) && is_like_answer(first) {
                        let guess = row.said("took", "for a title or heading");
                        notes.warn(guess.advise("if it is an entry", Setting::Skip, "0"));
                    }
                }
                (Part::Remark, _) => {
                    let why = "as an example or remark; an entry needs its separator";
                    notes.left_out(row.line, &row.typed_from(0), why)
                }
                (Part::Continuation, Some((above, clue))) => {
                    notes.warn(row.said("read", "as the end of the line above"));
                    above.cells[clue].raw += &format!(" {}", row.typed_from(0));
                    above.last = row.line;
                }
                (Part::DoubtfulEntry, _) if self.header == Header::None => {
                    let (guess, line) = (row.said("took", "for an entry"), row.line.to_string());
                    notes.warn(guess.advise("if it is a heading", Setting::Skip, &line));
                    entries.push(row);
                }
                _ => entries.push(row),
            }
        }
        (entries, cost)
    }

    /// Notes the columns, and warns of those whose role may be a surprise.
    fn describe_columns(&self, header: &Row, rows: &[Row], notes: &mut Notes) {
        let (given, word) = (self.options.columns.as_ref(), self.position(Word));
        let lacks_clues = !self.has_header() && self.position(Clue).is_none();
        let mut described = Vec::new();
        for (index, (&role, profile)) in self.roles.iter().zip(&self.columns).enumerate() {
            let samples = Vec::from_iter(column(rows, index).take(3).map(excerpt));
            let is_first = Some(index) < word;
            let may_be_clue = lacks_clues && (is_first || self.options.points_unused);
            let is_plainly_unread = (profile.is(Kind::Other) || profile.is(Kind::Note))
                || profile.counts && is_first
                || self.names_answers() && !profile.numeric;
            let shown = |sample: &String| format!("column {} ({}, ...)", index + 1, quote(sample));
            match (role, samples.first().filter(|_| given.is_none()).map(shown)) {
                (Skip, Some(shown)) if !is_plainly_unread => {
                    let unread = Error::new(format!("left out {shown}"));
                    notes.warn(unread.advise("to read it", Setting::Columns, ""));
                }
                (Points, Some(shown)) if may_be_clue => {
                    let guess = Error::new(format!("took the numbers in {shown} for points"));
                    let roles = Column::list(&self.roles).replace("points", "clue");
                    notes.warn(guess.advise("if they are clues", Setting::Columns, &roles));
                }
                _ => {}
            }
            described.push(FileColumn(excerpt(header.text(index)), samples, role));
        }
        if notes.columns.is_empty() {
            (notes.reading.columns, notes.columns) =
                (given.unwrap_or(&self.roles).clone(), described);
        }
    }

    /// Refuses a row of CSV that is broken over two lines, or runs on, for want of a quote.
    fn check_records(&self, rows: &[Row]) -> Result<(), Error> {
        let width = self.roles.len();
        let is_short = |row: &Row| (2..width).contains(&row.cells.len());
        let is_misplaced = |row: &Row, at: usize| match (self.roles[at], row.text(at)) {
            (_, "") => false,
            (Word, text) => !is_like_answer(text) && self.columns[width - 1].filled > 0.5,
            (_, text) if self.columns[at].numeric => !is_number(text),
            (_, text) => is_number(text) && at + 1 == row.cells.len() && is_short(row),
        };
        for (above, row) in rows.iter().zip(rows.iter().skip(1)) {
            let is_half = is_short(above) || is_short(row) && above.width() < width;
            let has_bad_points = self.positions(Points).any(|at| is_misplaced(row, at));
            let misfits = is_half && (0..width).any(|at| is_misplaced(row, at));
            if misfits || has_bad_points && is_short(row) {
                let cause = format!(
                    "does not fit the columns; if it continues line {}",
                    above.line
                );
                let advice = ", put quotes round the field with the line break";
                return Err(row.said("", &(cause + advice)));
            }
        }
        let is_open = |text: &str| text.starts_with('"') && text.matches('"').count() == 1;
        let is_typed_open = |cell: &Cell| !cell.is_whole() && is_open(cell.text());
        let runs_on = |row: &&Row| row.cells.iter().any(is_typed_open);
        let fault = |it: &Row| it.said("a field of", "opens with a quote (\") that is not closed");
        rows.iter().find(runs_on).map(fault).map_or(Ok(()), Err)
    }

    pub fn drafts(&self, rows: &[Row], notes: &mut Notes) -> Vec<Draft> {
        let is_told = self.options.format.is_some() || self.format() == Format::Table;
        let is_bare = |row: &Row| row.cut == Cut::Bare && !self.roles.is_empty();
        let is_remark =
            |row: &Row| row.text(0).ends_with(['.', '!']) && !is_like_answer(row.text(0));
        let (mostly_bare, mostly_prose) =
            (share(rows, is_bare) > 0.5, share(rows, is_remark) > 0.4);
        let mut drafts = Vec::new();
        for row in rows {
            if is_bare(row) && !(is_told && mostly_bare) {
                let guess = format!("took {} for the answer", quote(row.text(0)));
                let guess = Error::at(row.line, guess + "; a tab after it would leave no doubt");
                notes.warn(guess.advise("if the lines are phrases", Setting::Format, "lines"));
            } else if row.filled() == 1 && (row.unmarked || !mostly_prose && is_remark(row)) {
                notes.warn(row.said("took", "for an answer, though it is unlike the others"));
            }
            if self.roles.is_empty() {
                if let (Some((label, _)), 2..) = (row.first_text().split_once(": "), row.filled()) {
                    notes.warn(Error::at(
                        row.line,
                        quote(label) + " is left out as a heading",
                    ));
                }
                let draft = |answer| Draft::new(row.line, answer, "", "");
                drafts.extend(self.answers(row).into_iter().map(draft));
            } else if row.width() > self.roles.len() {
                let last = quote(row.text(row.width() - 1));
                notes.warn(Error::at(row.line, last + " stands past the last column"));
            }
            let lists = 0..self.positions(Word).count();
            drafts.extend(lists.filter_map(|list| self.draft(row, list)));
        }
        let points = |draft: &Draft| whole_number(&draft.points).map_or(0, u64::from);
        if let ([above @ .., last], Format::Table) = (&drafts[..], self.layout.format())
            && (is_among(TOTAL, &last.answer) && last.clue.is_empty())
            && points(last) == above.iter().map(points).sum::<u64>().max(1)
        {
            notes.left_out(last.line, &last.answer, "since it adds up the points");
            drafts.pop();
        }
        drafts
    }

    /// The entry of a row in one of the lists that may stand side by side.
    fn draft(&self, row: &Row, list: usize) -> Option<Draft> {
        let cell = |role| row.cells.get(self.positions(role).nth(list)?);
        let [answer, clue] = [Word, Clue].map(|role| cell(role).map_or("", |cell| cell.text()));
        // `"oak": "A tree",` is from a program.
        let string = regex!(r#"^"(.*)"[,)\]}]*$"#);
        let quoted = answer.ends_with('"').then(|| string.replace(clue, "$1"));
        let clue = quoted.as_deref().unwrap_or(clue);
        // A sheet may show its points as `1,000` or `$5`.
        let points = cell(Points).map_or(String::new(), |cell| match cell.value {
            Some(value) if whole_number(cell.text()).is_none() => value.to_string(),
            _ => cell.raw.clone(),
        });
        let mut draft = Draft::new(row.line, answer, clue, &points);
        let is_spare = |at: usize| self.columns[at].may_hold_clues() && !row.text(at).is_empty();
        (draft.last, draft.has_spare) = (row.last, self.positions(Skip).any(is_spare));
        draft.trust = match cell(Clue) {
            _ if self.names_answers() => Trust::Named,
            Some(clue) if clue.is_whole() || self.options.separator.is_some() => Trust::Cut,
            _ => Trust::Guessed,
        };
        (!answer.is_empty() || !clue.is_empty() || list == 0 && draft.has_spare).then_some(draft)
    }
}
