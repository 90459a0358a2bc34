//! Tells a title from a first entry, in a list that has no header.

use super::MAX_TITLE_ROWS;
use super::row::Row;
use crate::wordlist::shape::{self, Case, case_of, is_number, mean, share, stands_out, word_count};

pub fn is_title(row: &Row, below: &[Row]) -> bool {
    let Some(next) = below.first() else {
        return false;
    };
    let text = row.first_text();
    // The rows just below may be more of the title, or a header.
    let entries = &below[(below.len() / 3).min(MAX_TITLE_ROWS)..];
    let is_double_spaced = share(below.windows(2), |pair| pair[1].line > pair[0].line + 1) >= 0.5;
    let signs = Signs {
        row,
        text,
        below,
        entries,
        words: word_count(text),
        before_gap: next.line > row.line + 1 && !is_double_spaced,
        other_case: case_of(text) != Case::Lower
            && stands_out(text, entries.iter().map(Row::first_text)),
        title_words: shape::sounds_like_title(text),
    };
    if row.unmarked {
        true
    } else if row.filled() > 1 {
        signs.in_several_cells()
    } else if share(entries, |entry| entry.filled() > 1) >= 0.8 {
        signs.above_columns()
    } else {
        signs.above_lines()
    }
}

/// What speaks for a row being a title.
struct Signs<'a> {
    row: &'a Row,
    /// The text of its first cell, and how many words that has.
    text: &'a str,
    words: usize,
    below: &'a [Row],
    /// The rows below that are surely entries.
    entries: &'a [Row],
    before_gap: bool,
    other_case: bool,
    title_words: bool,
}

impl Signs<'_> {
    /// `Week 3: Brass`, or `Class:,4B`.
    fn in_several_cells(&self) -> bool {
        let is_label = |row: &Row| row.first_text().ends_with(':');
        let labelled = is_label(self.row) && !self.entries.iter().all(is_label);
        let form_field =
            matches!(self.text, "Title" | "Name" | "Date" | "Topic" | "Class") && self.other_case;
        let numbered = [self.text, self.row.last_text()]
            .iter()
            .any(|text| text.contains(char::is_numeric));
        let named =
            self.title_words && self.words <= 4 && (self.before_gap || self.other_case && numbered);
        let narrower = self
            .entries
            .iter()
            .all(|entry| entry.filled() > self.row.filled());
        labelled || form_field || named || narrower && self.before_gap && self.other_case
    }

    /// One cell above rows of several: a title, or an answer with no clue.
    fn above_columns(&self) -> bool {
        let only_unsplit_line = self.row.cells.len() == 1
            && case_of(self.text) == Case::Capitalized
            && self.entries.iter().all(|entry| entry.filled() > 1);
        let in_index_column = !is_number(self.text)
            && !self.row.text(0).is_empty()
            && self.entries.iter().all(|entry| is_number(entry.text(0)));
        self.before_gap
            || self.title_words
            || self.other_case
            || self.words > 3
            || only_unsplit_line
            || in_index_column
    }

    /// A line above other lines: a title, or a phrase.
    fn above_lines(&self) -> bool {
        let is_scored = |row: &Row| {
            row.first_text()
                .rsplit_once(' ')
                .is_some_and(|(_, last)| is_number(last))
        };
        if is_scored(self.row) && self.below.iter().any(is_scored) {
            return self.other_case && self.title_words;
        }
        let entry_words = mean(
            self.entries
                .iter()
                .map(|entry| word_count(entry.first_text()) as f64),
        );
        let (above_words, above_clues) = (entry_words < 2.0, entry_words >= 3.0);
        if self.words == 1 {
            return self.other_case && (self.before_gap || above_clues);
        }
        if case_of(self.text) == Case::Lower {
            return self.title_words && self.before_gap && above_words;
        }
        let unlike = self.other_case || above_words || above_clues && self.words <= 2;
        let two_signs =
            u8::from(unlike) + u8::from(self.before_gap) + u8::from(self.title_words) >= 2;
        let other_shape = entry_words < 1.5
            || above_clues && self.words <= 3
            || self.entries.iter().all(is_scored);
        two_signs || self.other_case && other_shape && self.entries.len() > 2
    }
}
