//! What stands above the entries: a title, and a header.
//!
//! `word,A unit of language` is an entry and `word,clue` is not, so a known name is never enough:
//! the row must also differ from those below it.

use super::MAX_TITLE_ROWS;
use super::names::{Kind, Name, name_of};
use super::row::{Row, column};
use super::title::is_title;
use crate::wordlist::Options;
use crate::wordlist::report::{Notes, quote};
use crate::wordlist::shape::{self, Case, case_of, is_number, mean, share, stands_out, word_count};

/// So many rows show what the rest are like.
const BODY_SAMPLE: usize = 100;

/// Takes the title and the header off the rows, and returns the header.
pub fn drop_preamble(rows: &mut Vec<Row>, options: &Options, notes: &mut Notes) -> Option<Row> {
    let plain_header = find_plain_header(rows)
        .filter(|&index| options.header != Some(false) && (options.skip.is_none() || index == 0));
    let titles = match (plain_header, options.skip) {
        (Some(index), _) => index,
        (None, Some(_)) => 0,
        (None, None) => (0..MAX_TITLE_ROWS)
            .take_while(|&index| {
                rows.get(index..)
                    .and_then(split_first)
                    .is_some_and(|(row, body)| is_title(row, body))
            })
            .count(),
    };
    for row in rows.drain(..titles) {
        let text = row.texts().collect::<Vec<_>>().join(" ");
        notes.set_title(&text);
        if plain_header.is_none() {
            notes.warn_at(
                row.line,
                format!(
                    "took {} for a title; if it is an entry, use --skip 0",
                    quote(&text)
                ),
            );
        }
    }
    let (first, body) = split_first(rows)?;
    let is_header = options
        .header
        .unwrap_or_else(|| plain_header.is_some() || guess_header(first, body, options, notes));
    is_header.then(|| {
        notes.reading.header_line = Some(rows[0].line);
        rows.remove(0)
    })
}

fn split_first(rows: &[Row]) -> Option<(&Row, &[Row])> {
    let (first, body) = rows.split_first()?;
    Some((first, &body[..body.len().min(BODY_SAMPLE)]))
}

/// The row that names the answers and another column beyond doubt.
pub fn find_plain_header(rows: &[Row]) -> Option<usize> {
    const SEARCHED: usize = 12;
    let index = rows
        .iter()
        .take(SEARCHED)
        .position(|row| is_plain_header(&headings(row, rows)))?;
    // In the middle of a list of opposites, `question,answer` is one more entry.
    let (above, header) = (&rows[..index], &rows[index]);
    let set_apart =
        above.last().is_some_and(|last| last.line + 1 < header.line) && index <= MAX_TITLE_ROWS;
    let is_note = |row: &Row| {
        row.filled() < header.filled()
            || row.first_text().ends_with(':')
            || shape::sounds_like_title(row.first_text())
    };
    (set_apart
        || above.iter().all(is_note)
        || index == 1 && case_of(above[0].first_text()) != Case::Lower)
        .then_some(index)
}

/// The cells of a row; or in a list with no separator, its words, as in `WORD POINTS`.
fn headings<'a>(row: &'a Row, rows: &[Row]) -> Vec<&'a str> {
    const MAX_HEADINGS: usize = 50;
    let has_columns = rows.iter().take(BODY_SAMPLE).any(|row| row.cells.len() > 1);
    let words = row.text(0).split_whitespace();
    match has_columns {
        true => row.texts().take(MAX_HEADINGS).collect(),
        false
            if words.clone().all(|word| {
                name_of(word)
                    .is_some_and(|name| matches!(name.kind, Kind::Word | Kind::Clue | Kind::Points))
            }) =>
        {
            words.take(MAX_HEADINGS).collect()
        }
        false => Vec::new(),
    }
}

fn is_plain_header(headings: &[&str]) -> bool {
    let alike = have_one_case(headings.iter().copied());
    let trusted = |name: &Name| match name.kind {
        Kind::Word | Kind::Clue | Kind::Points => alike || name.exact,
        _ => alike && name.exact,
    };
    let kinds: Vec<Kind> = headings
        .iter()
        .filter_map(|heading| name_of(heading))
        .filter(trusted)
        .map(|name| name.kind)
        .collect();
    kinds.contains(&Kind::Word)
        && kinds.iter().any(|&kind| kind != Kind::Word)
        && !headings.iter().any(|heading| is_number(heading))
}

/// Headings are typed alike, while an answer and its clue often are not.
fn have_one_case<'a>(texts: impl Iterator<Item = &'a str>) -> bool {
    let mut cases = texts
        .filter(|text| text.len() > 2)
        .map(case_of)
        .filter(|&case| case != Case::None);
    cases
        .next()
        .is_none_or(|first| cases.all(|case| case == first))
}

/// Decides on a first row that is no plain header, and says so if it could go either way.
fn guess_header(first: &Row, body: &[Row], options: &Options, notes: &mut Notes) -> bool {
    if body.is_empty()
        || first
            .texts()
            .any(|text| word_count(text) > 3 || text.split(' ').any(is_number))
        || first.filled() > BODY_SAMPLE
    {
        return false;
    }
    let names: Vec<Name> = first.texts().filter_map(name_of).collect();
    let names_words = names.iter().any(|name| name.kind == Kind::Word);
    let is_numeric = |index: usize| share(column(body, index), is_number) > 0.8;
    if names_words && first.text(0).is_empty() && is_numeric(0) {
        return true;
    }
    let is_header = match first.filled() {
        1 if body.iter().any(|row| row.filled() > 1) => names_words && first.cells.len() == 1,
        1 => {
            let text = first.first_text();
            let apart = stands_out(text, body.iter().map(Row::first_text));
            names_words
                && (apart
                    || names[0].exact && (options.names_a_table() || notes.reading.sheet.is_some()))
        }
        _ => differs_as_header(first, &names, body),
    };
    let text = quote(&first.texts().collect::<Vec<_>>().join(", "));
    if is_header {
        notes.warn_at(
            first.line,
            format!("took {text} for a header; if it is an entry, use --header no"),
        );
    } else if is_lone_capital(first, body)
        || names
            .iter()
            .any(|name| name.exact && matches!(name.kind, Kind::Word | Kind::Clue))
    {
        notes.warn_at(
            first.line,
            format!("took {text} for an entry; if it is a header, use --header yes"),
        );
    }
    is_header
}

/// `Animals` above `cat`, `dog` and `cow`, which may as well be a keyboard's doing.
fn is_lone_capital(first: &Row, body: &[Row]) -> bool {
    let text = first.first_text();
    (3..BODY_SAMPLE).contains(&body.len())
        && case_of(text) == Case::Capitalized
        && stands_out(text, body.iter().map(Row::first_text))
}

fn differs_as_header(first: &Row, names: &[Name], body: &[Row]) -> bool {
    let mut columns = (0..first.width()).filter(|&index| !first.text(index).is_empty());
    let over_numbers = |index: usize| share(column(body, index), is_number) > 0.8;
    let other_case = |index: usize| stands_out(first.text(index), column(body, index));
    let over_sentences = |index: usize| {
        mean(column(body, index).map(|text| word_count(text) as f64))
            >= word_count(first.text(index)) as f64 + 1.5
    };
    let all_named = names.len() == first.filled()
        && names
            .iter()
            .any(|name| name.kind != names[0].kind || name.kind == Kind::Plain);
    let some_named = names
        .iter()
        .any(|name| name.exact && name.kind != Kind::Other);
    let some_differ = columns
        .clone()
        .any(|index| over_numbers(index) || other_case(index) || over_sentences(index));
    let all_differ = body.len() > 1
        && case_of(first.first_text()) != Case::Lower
        && columns.all(|index| other_case(index) || over_sentences(index));
    have_one_case(first.texts()) && (all_named || some_named && some_differ || all_differ)
}
