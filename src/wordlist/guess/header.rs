//! The row that names the columns.
//!
//! `word,A unit of language` is an entry and `word,clue` is not, so one known name is never enough:
//! the row must also differ from those below it.

use super::weights::*;
use super::{MAX_TITLE_ROWS, MOST};
use crate::wordlist::Options;
use crate::wordlist::names::{Kind, is_topic, kind_of, name_of, sounds_like_title};
use crate::wordlist::row::{Row, column};
use crate::wordlist::shape::{Case, case_of, is_number, mean, share, word_count};

/// So many rows show what the rest are like.
const BODY_SAMPLE: usize = 100;

/// Where the header is. Whatever stands above it is a title.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Header {
    None,
    /// The row may be a header, but is more likely an entry.
    Unlikely(usize),
    Likely(usize),
    /// The file's format or the options say so.
    Given(usize),
    /// It names the answers and another column.
    Named(usize),
}

impl Header {
    /// In a spreadsheet, or a file named as one, even a single column tends to have a header.
    pub fn find(rows: &[Row], options: &Options, in_sheet: bool) -> Self {
        let titled = options.skip.is_none();
        if options.header == Some(false) || rows.is_empty() {
            return Self::None;
        }
        if let Some(index) = find_named(rows).filter(|&index| titled || index == 0) {
            return Self::Named(index);
        }
        let rows = &rows[..rows.len().min(BODY_SAMPLE)];
        let full = rows[rows.len() / 2].filled();
        let titles = rows[..rows.len() - 1]
            .iter()
            .take(if titled { MAX_TITLE_ROWS } else { 0 });
        let index = titles.take_while(|row| is_note(row, full)).count();
        match cost(&rows[index], &rows[index + 1..], in_sheet) {
            _ if options.header == Some(true) => Self::Given(index),
            ..0.0 => Self::Likely(index),
            ..CLOSE => Self::Unlikely(index),
            _ => Self::None,
        }
    }

    /// Takes the titles and the header off the rows.
    pub fn take(self, rows: &mut Vec<Row>) -> (Vec<Row>, Option<Row>) {
        let (Self::Likely(index) | Self::Given(index) | Self::Named(index)) = self else {
            return (Vec::new(), None);
        };
        let mut titles: Vec<Row> = rows.drain(..rows.len().min(index + 1)).collect();
        let header = titles.pop().map(|row| spaced_names(&row).unwrap_or(row));
        let names: Vec<&str> = header.iter().flat_map(Row::texts).collect();
        rows.retain(|row| !row.texts().eq(names.iter().copied()));
        (titles, header)
    }
}

pub fn has_header(rows: &[Row]) -> bool {
    find_named(rows).is_some()
}

/// Whether a row can be a title above rows of so many fields.
fn is_note(row: &Row, full: usize) -> bool {
    let text = row.first_text();
    row.filled() < full.min(2)
        || text.ends_with(':')
        || row.filled() < full.max(2) && sounds_like_title(text)
}

fn find_named(rows: &[Row]) -> Option<usize> {
    const SEARCHED: usize = 12;
    let named = |row: &Row| names_columns(spaced_names(row).as_ref().unwrap_or(row));
    let index = rows.iter().take(SEARCHED).position(named)?;
    // In the middle of a list of opposites, `question,answer` is one more entry.
    let (above, header) = (&rows[..index], &rows[index]);
    let set_apart = above.last().is_some_and(|last| last.line + 1 < header.line);
    let is_title = |row: &Row| {
        row.filled() < header.filled()
            || is_note(row, usize::MAX)
            || index == 1 && case_of(row.first_text()) != Case::Lower
    };
    (set_apart && index <= MAX_TITLE_ROWS || above.iter().all(is_title)).then_some(index)
}

/// The header `WORD POINTS`, above lines that have no separator.
fn spaced_names(row: &Row) -> Option<Row> {
    let words = row.text(0).split_whitespace();
    let is_name = |word| matches!(kind_of(word), Some(Kind::Word | Kind::Clue | Kind::Points));
    (row.cells.len() == 1 && words.clone().all(is_name)).then(|| Row::of(row.line, words))
}

fn names_columns(row: &Row) -> bool {
    let alike = has_one_case(row);
    let kinds = row
        .texts()
        .take(BODY_SAMPLE)
        .filter_map(name_of)
        .filter(|name| match name.kind {
            Kind::Word | Kind::Clue | Kind::Points => alike || name.exact,
            _ => alike && name.exact,
        });
    let (words, others): (Vec<_>, Vec<_>) = kinds.partition(|name| name.kind == Kind::Word);
    // A table of data leaves the heading of its row numbers empty.
    let has_other = !others.is_empty() || row.text(0).is_empty() && row.width() == 2;
    !words.is_empty() && has_other && !row.texts().any(is_number)
}

/// Headings are typed alike, while an answer and its clue often are not.
fn has_one_case(row: &Row) -> bool {
    let cases = row.texts().filter(|text| text.len() > 2).map(case_of);
    let mut cases = cases.filter(|&case| case != Case::None);
    cases
        .next()
        .is_none_or(|first| cases.all(|case| case == first))
}

/// Whether the cells are short and hold no numbers, as headings do.
pub fn may_be_header(row: &Row) -> bool {
    let is_heading = |text: &str| word_count(text) <= 3 && !text.split(' ').any(is_number);
    row.filled() <= BODY_SAMPLE && row.texts().all(is_heading)
}

/// What it costs to take a row for the header, beyond taking it for an entry.
fn cost(row: &Row, below: &[Row], in_sheet: bool) -> f32 {
    if below.is_empty() || !may_be_header(row) {
        return f32::INFINITY;
    }
    let signs = |index: usize| {
        let (text, cells) = (row.text(index), || column(below, index));
        let name = name_of(text).filter(|name| name.exact || name.kind == Kind::Word);
        let names_words = name.is_some_and(|name| matches!(name.kind, Kind::Word | Kind::Plain));
        let is_named = names_words || row.filled() > 1 && (name.is_some() || is_topic(text));
        let words = mean(cells().map(|cell| word_count(cell) as f32));
        let in_other_case = match is_named {
            true => cells().next().is_some() && cells().all(|cell| case_of(cell) != case_of(text)),
            false => cells().nth(1).is_some() && has_other_case(text, cells()),
        };
        let is_unlike = share(cells(), is_number) > MOST || in_other_case;
        sum([
            (is_named, COLUMN_NAME),
            (names_words && row.filled() == 1 && in_sheet, COLUMN_NAME),
            (is_unlike && (is_named || row.filled() > 1), UNLIKE),
            (
                !is_unlike && words >= word_count(text) as f32 + 1.5,
                ABOVE_SENTENCES,
            ),
        ])
    };
    let filled = (0..row.width()).filter(|&index| !row.text(index).is_empty());
    let cost = HEADING + filled.map(signs).sum::<f32>();
    if has_one_case(row) {
        cost
    } else {
        cost.max(0.0)
    }
}

/// Whether a text begins in a letter case that none of the others has.
pub fn has_other_case<'a>(text: &str, mut others: impl Iterator<Item = &'a str>) -> bool {
    // `TIN four` is in capitals, but `A young dog` is not.
    let case = |text: &str| match text.split_once(' ') {
        Some((first, _)) if first.chars().filter(|c| c.is_alphabetic()).count() > 1 => {
            case_of(first)
        }
        _ => case_of(text),
    };
    let own = case(text);
    matches!(own, Case::Upper | Case::Capitalized) && others.all(|other| case(other) != own)
}
