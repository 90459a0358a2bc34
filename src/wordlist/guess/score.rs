//! What a plan costs: each row is taken for the cheapest thing that it can be.

use super::MAX_TITLE_ROWS;
use super::fields::{answer_cost, clue_cost, is_reference};
use super::header::Header;
use super::headings::{Place, is_sectioned};
use super::layout::Layout;
use super::plan::Plan;
use super::separator::first_field;
use super::weights::*;
use crate::wordlist::Column::{Clue, Points, Skip, Word};
use crate::wordlist::names::Kind;
use crate::wordlist::row::Row;
use crate::wordlist::shape::{self, Case, case_of, is_number, mentions, word_count};
use crate::wordlist::{Format, Options};

/// Further columns are too far from the answer to say anything about it.
const JUDGED_COLUMNS: usize = 30;

/// An example or the end of a clue stands within so many lines of its entry.
const ATTACHED_LINES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Entry,
    /// An entry that was nearly taken for a title.
    DoubtfulEntry,
    Title,
    Heading,
    Remark,
    Continuation,
}

impl Part {
    pub fn is_entry(self) -> bool {
        matches!(self, Self::Entry | Self::DoubtfulEntry)
    }
}

/// How a plan reads some rows.
pub struct Verdict {
    pub parts: Vec<Part>,
    pub cost: f32,
    /// What the median entry costs.
    pub usual: f32,
}

impl Plan<'_> {
    /// Judges rows that have been fitted to the plan.
    pub fn judge(&self, rows: &[Row], options: &Options) -> Verdict {
        let costs: Vec<f32> = rows.iter().map(|row| self.entry_cost(row)).collect();
        // The first row may be a title.
        let usual = median(&costs[usize::from(rows.len() > 1)..]);
        let guessing = options.skip.is_none();
        let sectioned = guessing && is_sectioned(rows);
        let (mut parts, mut cost) = (Vec::with_capacity(rows.len()), 0.0);
        let mut entries: Vec<&Row> = Vec::new();
        for (index, (row, &entry)) in rows.iter().zip(&costs).enumerate() {
            let at_top =
                guessing && entries.is_empty() && index < MAX_TITLE_ROWS && !self.has_header();
            let place = match index == 0 || row.line > rows[index - 1].line + 1 {
                true if sectioned => Place::Section,
                _ if at_top => Place::Top,
                _ => Place::Elsewhere,
            };
            let heading = usual.min(entry) + self.heading_cost(row, &rows[index + 1..], place);
            let (part, price) = match entries.last().and_then(|above| self.attached(row, above)) {
                Some((part, price)) if price < entry.min(heading) => (part, price),
                _ if heading < entry && at_top => (Part::Title, HEADING),
                _ if heading < entry => (Part::Heading, HEADING),
                _ if heading < entry + CLOSE && at_top => (Part::DoubtfulEntry, entry + IRREGULAR),
                _ => (Part::Entry, entry),
            };
            entries.extend(part.is_entry().then_some(row));
            parts.push(part);
            cost += price;
        }
        let is_long = |row: &Row| row.filled() > 1 && self.roles.contains(&Clue) || usual > CLOSE;
        let is_lone = matches!(entries[..], [only] if is_long(only));
        let ends_short = rows.last().map(Row::filled) < rows.first().map(Row::filled);
        let is_named = matches!(self.header, Header::Named(_));
        cost += sum([
            // The last line of a run of answers holds what is left over.
            (self.roles.is_empty() && ends_short, -ALL_ANSWERS),
            (
                !self.roles.is_empty() && is_lone,
                LONE_ENTRY + EXTRA_FIELD * self.positions(Skip).count() as f32,
            ),
            (is_named, NAMED_COLUMNS * (rows.len() + 1) as f32),
        ]);
        Verdict { parts, cost, usual }
    }

    /// The answers in a row, with their asides.
    pub fn answers<'r>(&self, row: &'r Row) -> Vec<&'r str> {
        if let Some(word) = self.position(Word) {
            return vec![row.text(word)];
        }
        let mut answers: Vec<&str> = row.texts().collect();
        if let [first, .., last] = &mut answers[..] {
            *first = label(first).map_or(first, |(_, answer)| answer);
            // `red, green, and blue.`
            if let Some(rest) = last.strip_prefix("and ") {
                *last = rest.trim_end_matches('.');
            }
        }
        answers
    }

    fn entry_cost(&self, row: &Row) -> f32 {
        let fields = match self.position(Word) {
            Some(word) => self.columns_cost(row, word),
            None => self.every_field_cost(row),
        };
        row.doubt + fields + sum([(row.unmarked, UNMARKED), (row.mixes_spacing(), IRREGULAR)])
    }

    fn every_field_cost(&self, row: &Row) -> f32 {
        use Case::{Capitalized, Lower, Upper};
        let answers = self.answers(row);
        let cases: Vec<Case> = answers.iter().take(2).map(|text| case_of(text)).collect();
        let has_clue = matches!(
            cases[..],
            [Lower, Capitalized] | [Upper, Lower | Capitalized]
        );
        let texts: f32 = answers.iter().map(|text| answer_cost(text, false)).sum();
        let like_clue = has_clue || row.mixes_spacing();
        ALL_ANSWERS + texts + sum([(like_clue, CASE_CHANGE), (answers.len() == 2, TERSE)])
    }

    fn columns_cost(&self, row: &Row, word: usize) -> f32 {
        let answer = row.text(word);
        let has_clue = self.positions(Clue).any(|clue| !row.text(clue).is_empty());
        let mut cost = answer_cost(answer, has_clue) + REPEATED * self.columns[word].repeats;
        let (mut unread, mut text_before) = (0, false);
        for index in 0..row.cells.len().max(self.roles.len()).min(JUDGED_COLUMNS) {
            let (text, profile) = (row.text(index), self.columns.get(index));
            match (self.roles.get(index).unwrap_or(&Skip), profile) {
                (Clue | Points, Some(column)) if text.is_empty() => cost += MISSING * column.filled,
                (Points, _) if !is_number(text) => cost += WRONG_KIND,
                (Clue, _) => {
                    text_before |= index < word && !text.ends_with('?');
                    cost += self.clue_column_cost(row, index, word);
                }
                (Skip, Some(column)) if !column.is_text() || column.is_category() => {}
                (Skip, _) if !text.is_empty() && !is_reference(text) && !mentions(text, answer) => {
                    text_before |= index < word && !text.contains(char::is_numeric);
                    unread += 1;
                }
                _ => {}
            }
        }
        let is_later = text_before && self.columns[word].kind() != Some(Kind::Word);
        let in_pairs = self.layout.format() == Format::Pairs;
        let is_typed = row.cells.iter().skip(1).any(|cell| !cell.is_whole());
        let is_short = row.cells.len() < self.roles.len() && self.roles.last() == Some(&Skip);
        cost + sum([
            (is_later, ANSWER_LATER / if in_pairs { 2.0 } else { 1.0 }),
            (unread > 0, UNREAD + EXTRA_FIELD * (unread - 1) as f32),
            (is_typed && is_short, IRREGULAR),
        ])
    }

    fn clue_column_cost(&self, row: &Row, clue: usize, word: usize) -> f32 {
        let (text, answer, profile) = (row.text(clue), row.text(word), &self.columns[clue]);
        let is_small = case_of(text) == Case::Lower && case_of(answer) == Case::Capitalized;
        // German nouns have capitals, and some clues never do, so it takes a second sign.
        let is_telling = if clue < word {
            word_count(text) == 1
        } else {
            answer.contains(' ')
        };
        // A clue that was cut off on weak evidence may hold a better place for the cut.
        let at_space = matches!(self.layout, Layout::Clues { .. });
        let at_comma = self.layout.format() == Format::Table && row.doubt == PROSE_CUT;
        let misses_cut = (at_space || at_comma) && first_field(text).1
            || at_space && (text.contains("  ") || shape::split_aside(text).1.is_some())
            || at_space && row.doubt == SPACE_CUT && (text.contains(", ") || text.contains("; "));
        sum([
            (true, clue_cost(&row.cells[clue], answer)),
            (true, REPEATED * profile.repeats),
            (true, CLUE_LATER * clue.saturating_sub(word + 1) as f32),
            (is_small && is_telling, SMALL_CLUE),
            (misses_cut, UNUSED_END),
            (misses_cut && row.doubt == SPACE_CUT, UNUSED_END),
            (profile.kind() == Some(Kind::Note), EXAMPLE),
        ])
    }

    /// What a line with no separator can be to the entry above it.
    fn attached(&self, row: &Row, entry: &Row) -> Option<(Part, f32)> {
        let is_unsplit = matches!(self.layout, Layout::Separated(_)) && row.cells.len() == 1;
        if !is_unsplit
            || row.line > entry.line + ATTACHED_LINES
            || entry.text(self.position(Clue)?).is_empty()
        {
            return None;
        }
        let (text, answer) = (row.text(0), entry.text(self.position(Word)?));
        let is_small = case_of(text) == Case::Lower;
        let is_example = mentions(text, answer) && !is_small;
        if !is_example && (row.indented || row.unmarked && is_small) {
            return Some((Part::Continuation, CONTINUATION));
        }
        let least_words = if shape::ends_like_sentence(text) {
            3
        } else {
            5
        };
        (is_example || word_count(text) >= least_words).then_some((Part::Remark, REMARK))
    }
}

/// Parts `Trees: oak`, at the start of a line of answers, into its label and the answer.
pub fn label(text: &str) -> Option<(&str, &str)> {
    text.split_once(": ")
}

/// The lower one, of an even number.
pub fn median(values: &[f32]) -> f32 {
    let mut values = values.to_vec();
    values.sort_unstable_by(f32::total_cmp);
    values.truncate(values.len().div_ceil(2));
    values.pop().unwrap_or(0.0)
}
