//! The row that names the columns.
//!
//! `word,A unit of language` is an entry and `word,clue` is not, so one known name is never enough:
//! the row must also differ from those below it.

use super::weights::*;
use super::{MAX_TITLE_ROWS, MOST};
use crate::wordlist::names::{Kind, Name, TOPIC, kind_of, name_of, sounds_like_title};
use crate::wordlist::row::{Row, column};
use crate::wordlist::shape::{Case, case_of, is_among, is_number, mean, share, word_count};
use crate::wordlist::{Format, Notes, Options};

/// Where the header is. Whatever stands above it is a title.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Header {
    None,
    /// The row may be a header, but is more likely an entry.
    Unlikely(usize),
    Likely(usize),
    /// It names the answers and another column, or the format or the options say so.
    Sure(usize),
}

impl Header {
    /// In a spreadsheet, or a file named as one, even a single column tends to have a header.
    pub fn find(rows: &[Row], options: &Options, format: Format) -> Self {
        let titled = options.skip.is_none();
        if options.header == Some(false) || rows.is_empty() {
            return Self::None;
        }
        if let Some(index) = find_named(rows).filter(|&index| titled || index == 0) {
            return Self::Sure(index);
        }
        let full = rows[rows.len() / 2].filled();
        let top = rows.iter().take(MAX_TITLE_ROWS.min(rows.len() - 1));
        let index = top.take_while(|row| titled && is_note(row, full)).count();
        let in_sheet = options.is_named(&["csv", "tsv", "tab"]) || rows[index].cells.len() > 1;
        match cost(&rows[index], &rows[index + 1..], in_sheet) {
            _ if options.header == Some(true) => Self::Sure(index),
            _ if matches!(format, Format::Pairs | Format::Clues) => Self::None,
            ..0.0 => Self::Likely(index),
            ..CLOSE => Self::Unlikely(index),
            _ => Self::None,
        }
    }

    /// How many rows it and its titles take.
    pub fn rows(self) -> usize {
        match self {
            Self::Likely(index) | Self::Sure(index) => index + 1,
            _ => 0,
        }
    }

    /// Takes the titles and the header off the rows, and any repeats of the header too.
    pub fn take(self, rows: &mut Vec<Row>, notes: &mut Notes) -> Row {
        let mut titles: Vec<Row> = rows.drain(..self.rows().min(rows.len())).collect();
        let Some(header) = titles.pop().map(|row| spaced_names(&row)) else {
            return Row::default();
        };
        notes.reading.header_line.get_or_insert(header.line);
        notes.unused.remove(&header.line);
        for row in titles {
            notes.set_aside(row.line, Some(&row.joined()));
        }
        let repeats = rows.extract_if(.., |row| row.texts().eq(header.texts()));
        repeats.for_each(|row| notes.set_aside(row.line, None));
        header
    }
}

pub fn has_header(rows: &[Row]) -> bool {
    find_named(rows).is_some()
}

/// Whether a row can be a title above rows of so many fields.
fn is_note(row: &Row, full: usize) -> bool {
    row.filled() < full.min(2)
        || row.first_text().ends_with(':')
        || row.filled() < full.max(2) && sounds_like_title(row.first_text())
}

fn find_named(rows: &[Row]) -> Option<usize> {
    const SEARCHED: usize = 12;
    let index = rows.iter().take(SEARCHED).position(names_columns)?;
    // In the middle of a list of opposites, `question,answer` is one more entry.
    let (above, header) = (&rows[..index], &rows[index]);
    let set_apart = above.last().is_some_and(|last| last.line + 1 < header.line);
    let is_title = |row: &Row| {
        let is_first = index == 1 && case_of(row.first_text()) != Case::Lower;
        is_first || row.filled() < header.filled() || is_note(row, usize::MAX)
    };
    (set_apart && index <= MAX_TITLE_ROWS || above.iter().all(is_title)).then_some(index)
}

/// The row, but with `WORD POINTS`, above lines that have no separator, as two cells.
fn spaced_names(row: &Row) -> Row {
    let words = row.text(0).split_whitespace();
    let is_name = |word| matches!(kind_of(word), Some(Kind::Word | Kind::Clue | Kind::Points));
    match row.cells.len() == 1 && words.clone().all(is_name) {
        true => Row::of(row.line, words),
        false => row.clone(),
    }
}

fn names_columns(row: &Row) -> bool {
    let row = spaced_names(row);
    let alike = has_one_case(&row);
    let counts = |name: &Name| match name.kind {
        Kind::Word | Kind::Clue | Kind::Points => alike || !name.loose,
        _ => alike && !name.loose,
    };
    let names = row.texts().filter_map(name_of).filter(counts);
    let (words, others): (Vec<_>, Vec<_>) = names.partition(|name| name.kind == Kind::Word);
    // A table of data leaves the heading of its row numbers empty.
    let has_other = !others.is_empty() || row.text(0).is_empty() && may_be_header(&row);
    !words.is_empty() && has_other && !row.texts().any(is_number)
}

/// Headings are typed alike, while an answer and its clue often are not.
fn has_one_case(row: &Row) -> bool {
    let cases = row.texts().filter(|text| text.len() > 2).map(case_of);
    let cases: Vec<Case> = cases.filter(|&case| case != Case::None).collect();
    cases.windows(2).all(|pair| pair[0] == pair[1])
}

/// Whether the cells are short and hold no numbers, as headings do.
pub fn may_be_header(row: &Row) -> bool {
    let is_heading = |text: &str| word_count(text) <= 3 && !text.split(' ').any(is_number);
    row.texts().all(is_heading)
}

/// What it costs to take a row for the header, beyond taking it for an entry.
fn cost(row: &Row, below: &[Row], in_sheet: bool) -> f32 {
    if below.is_empty() || !may_be_header(row) {
        return f32::INFINITY;
    }
    let signs = |index: usize| {
        let (text, cells) = (row.text(index), || column(below, index));
        let name = name_of(text).filter(|name| !name.loose || name.kind == Kind::Word);
        let names_words = name.is_some_and(|name| matches!(name.kind, Kind::Word | Kind::Plain));
        let is_alone = row.filled() == 1;
        let is_named = names_words || !is_alone && (name.is_some() || is_among(TOPIC, text));
        let in_other_case = match is_named {
            true => share(cells(), |cell| case_of(cell) != case_of(text)) == 1.0,
            // An acronym is in capitals wherever it stands, but `EN` and `PL` name languages.
            false if case_of(text) == Case::Upper && matches!(text.chars().count(), 3..=5) => false,
            false => cells().nth(1).is_some() && has_other_case(text, cells()),
        };
        let is_unlike = in_other_case || share(cells(), is_number) > MOST;
        let words = mean(cells().map(|cell| word_count(cell) as f32));
        let above_sentences = !is_unlike && words >= word_count(text) as f32 + 1.5;
        when(is_named, SIGN)
            + when(names_words && is_alone && in_sheet, SIGN)
            + when(is_unlike && (is_named || !is_alone), SIGN)
            + when(above_sentences, 0.7 * SIGN)
    };
    let filled = (0..row.width()).filter(|&index| !row.text(index).is_empty());
    let cost = HEADING + filled.map(signs).sum::<f32>();
    // Cells in different cases are never more than a doubt.
    cost.max(when(has_one_case(row), f32::MIN))
}

/// Whether a text begins in a letter case that none of the others has.
pub fn has_other_case<'a>(text: &str, mut others: impl Iterator<Item = &'a str>) -> bool {
    // `TIN four` is in capitals, but `A young dog` is not.
    let case = |text: &str| match text.split_once(' ') {
        Some((first, _)) if first.matches(char::is_alphabetic).count() > 1 => case_of(first),
        _ => case_of(text),
    };
    let own = case(text);
    matches!(own, Case::Upper | Case::Capitalized) && others.all(|other| case(other) != own)
}
