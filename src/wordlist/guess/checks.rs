//! The faults that remain in the best reading of a list.

use super::apply::Reader;
use super::choice::no_answers;
use super::fields::answer_cost;
use super::layout::Layout;
use super::score::median;
use super::weights::{NO_ANSWER, OUTLIER, SPACE_CUT};
use crate::wordlist::message::quote;
use crate::wordlist::names::Kind;
use crate::wordlist::row::{Row, column};
use crate::wordlist::shape::{Case, case_of, is_number, mean, share, unquoted, word_count};
use crate::wordlist::{Column, Error, Format, Setting};

impl Reader<'_> {
    /// `doubt` is the warning about the runner-up.
    pub fn check(&mut self, rows: &[Row], doubt: Option<Error>) -> Result<(), Error> {
        let word = self.plan.position(Column::Word).unwrap_or_default();
        match self.plan.layout {
            Layout::Separated(separator) if separator.is_csv() => self.check_records(rows, word)?,
            Layout::Scored if self.options.format.is_none() => self.check_points(rows)?,
            Layout::Clues { phrases } if doubt.is_none() => self.check_cuts(rows, phrases),
            Layout::CapitalsLast => self.check_cuts(rows, true),
            _ => {}
        }
        doubt.into_iter().for_each(|doubt| self.notes.warn(doubt));
        self.check_answers(rows, word)
    }

    /// Refuses a reading whose answers are sentences, and points out the odd ones of a sound one.
    fn check_answers(&mut self, rows: &[Row], word: usize) -> Result<(), Error> {
        let cost = |text| answer_cost(text, true);
        let costs: Vec<f32> = column(rows, word).map(cost).collect();
        let format = self.options.format;
        let is_told = self.options.columns.is_some()
            || format.is_some_and(|format| format != Format::Table)
            || self.plan.columns[word].kind() == Some(Kind::Word);
        if !is_told && self.plan.layout != Layout::Lines && mean(costs.clone()) > NO_ANSWER {
            return Err(no_answers(rows[0].line));
        }
        let usual = median(&costs);
        let answered = rows.iter().filter(|row| !row.text(word).is_empty());
        for (row, cost) in answered.zip(costs) {
            let text = row.text(word);
            let is_odd = cost > usual + OUTLIER && (word_count(text) > 2 || cost > NO_ANSWER);
            let is_doubtful = (is_odd || row.unmarked) && format != Some(Format::Lines)
                || cost > NO_ANSWER + OUTLIER && !is_told;
            if is_doubtful && text.contains(char::is_alphabetic) && unquoted(text).is_none() {
                let advice = "a heading or a remark needs a # before it, and a clue a separator";
                let cause = format!("read {} as one answer; {advice}", quote(text));
                self.notes.fault(Error::at(row.line, cause));
            }
        }
        Ok(())
    }

    /// Refuses a field that runs on, for want of a quote.
    fn check_records(&self, rows: &[Row], word: usize) -> Result<(), Error> {
        let mut above = 0;
        for row in rows {
            let is_open = |text: &str| text.starts_with('"') && text.matches('"').count() == 1;
            if row.texts().any(is_open) && row.joined().matches('"').count() % 2 == 1 {
                let cause = "a field opens with a quote (\") that is not properly closed";
                return Err(Error::at(row.line, cause));
            }
            let own = row.cells.len();
            let is_broken = above.min(own) > 1 && above + own == self.plan.roles.len() + 1;
            if is_broken && answer_cost(row.text(word), true) > NO_ANSWER {
                let cause = "this line and the one above have one row's columns between them; if \
                             a field holds a line break, put quotes round it";
                return Err(Error::at(row.line, cause));
            }
            above = own;
        }
        Ok(())
    }

    fn check_points(&mut self, rows: &[Row]) -> Result<(), Error> {
        let scored: Vec<&Row> = rows.iter().filter(|row| row.filled() > 1).collect();
        let has_phrases = scored.iter().any(|row| word_count(row.text(0)) > 1);
        for row in rows {
            let (answer, is_scored) = (row.text(0), row.filled() > 1);
            if is_scored && answer.split_whitespace().skip(1).any(is_number) {
                let fault = row.said("", "holds two numbers");
                return Err(fault.advise("if one is in the answer", Setting::Format, "points"));
            }
            if !is_scored && (word_count(answer) > 1 || is_number(answer)) {
                let fault = row.said("", "does not end in a number of points");
                if word_count(answer) > 1 && !has_phrases && scored.len() * 2 >= rows.len() {
                    return Err(fault.advise("if it is a phrase", Setting::Format, "points"));
                }
                self.notes.warn(fault);
            }
        }
        Ok(())
    }

    /// Warns where nothing but a guess says that the answer ends here.
    fn check_cuts(&mut self, rows: &[Row], set_off: bool) {
        let is_bare =
            |row: &Row| row.doubt == SPACE_CUT && (!set_off || case_of(row.text(1)) == Case::Lower);
        let is_told = self.options.format.is_some() && share(rows, is_bare) > 0.5;
        // `Black Hole Nothing escapes it` has two capitals at which a clue may begin.
        let has_other_cut = |row: &Row| {
            case_of(row.text(0)) == Case::Capitalized
                && row
                    .text(1)
                    .split_whitespace()
                    .take(2)
                    .all(|word| case_of(word) == Case::Capitalized)
        };
        let is_guessed = |row: &&Row| {
            word_count(row.text(0)) > 1 || has_other_cut(row) || is_bare(row) && !is_told
        };
        for row in rows.iter().filter(is_guessed) {
            let answer = quote(row.text(0));
            let cause =
                format!("took {answer} for the answer; a tab after it would leave no doubt");
            let guess = Error::at(row.line, cause);
            self.notes
                .warn(guess.advise("if the lines are phrases", Setting::Format, "lines"));
        }
    }
}
