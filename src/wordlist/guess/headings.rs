//! The signs that a row is a header, a title or a heading. It takes two of them: `word,clue` is a
//! header, but `word,A unit of language` is an entry.

use super::{MAX_TITLE_ROWS, MOST, TOP, is_no_answer};
use crate::wordlist::names::{Kind, Name, TOPIC, kind_of, name_of, sounds_like_title};
use crate::wordlist::row::{Cut, Row, column};
use crate::wordlist::shape::{Case, case_of, is_among, is_number, mean, share, word_count};

/// The header, if known names show one.
pub fn find_named(rows: &[Row]) -> Option<usize> {
    const SEARCHED: usize = 12;
    let index = rows.iter().take(SEARCHED).position(names_columns)?;
    // In the middle of a list of opposites, `question,answer` is one more entry.
    let (above, header) = (&rows[..index], &rows[index]);
    let is_title = |row: &Row| {
        let is_first = index == 1 && case_of(row.first_text()) != Case::Lower;
        let is_set_apart = index <= MAX_TITLE_ROWS && !header.follows(&above[index - 1]);
        is_first || is_set_apart || row.filled() < header.filled() || is_label(row)
    };
    above.iter().all(is_title).then_some(index)
}

pub fn has_header(rows: &[Row]) -> bool {
    find_named(rows).is_some()
}

/// Whether it names the answers and another column, or else both of two columns or three of more.
fn names_columns(row: &Row) -> bool {
    let names = Vec::from_iter(row.texts().filter_map(name_of));
    let is_alike = has_one_case(row) || names.iter().filter(|name| !name.loose).count() > 2;
    let is_main = |name: &Name| matches!(name.kind, Kind::Word | Kind::Clue | Kind::Points);
    let counts = |it: &Name| is_main(it) && (is_alike || !it.loose) || is_alike && !it.loose;
    let names = names.into_iter().filter(counts);
    let (words, others): (Vec<_>, Vec<_>) = names.partition(|name| name.kind == Kind::Word);
    // A table of data leaves the heading of its row numbers empty.
    let has_other = !others.is_empty() || row.text(0).is_empty() && may_be_header(row);
    let is_named = is_alike && others.len() >= row.filled().clamp(2, 3);
    (!words.is_empty() && has_other || is_named) && !row.texts().any(is_number)
}

/// Headings are typed alike, while an answer and its clue often are not. `POS` says nothing.
fn has_one_case(row: &Row) -> bool {
    let cases = row.texts().filter(|text| text.len() > 3).map(case_of);
    let cases = Vec::from_iter(cases.filter(|&case| case != Case::None));
    cases.windows(2).all(|pair| pair[0] == pair[1])
}

/// Whether the cells are short and hold no numbers, as those of a header do.
pub fn may_be_header(row: &Row) -> bool {
    let is_short = |text: &str| word_count(text) <= 3 && !text.split(' ').any(is_number);
    (row.texts()).all(|text| is_short(text) && (text.len() < 8 || !text.ends_with('.')))
}

/// Whether it is like `Trees:` or `[Trees]`.
pub fn is_label(row: &Row) -> bool {
    let lost_colon = row.typed().any(|cell| cell.joint.as_deref() == Some(":"));
    match row.first_text().trim_matches('*').as_bytes() {
        [.., b':'] => row.filled() == 1 || row.filled() == 2 && kind_of(row.text(0)).is_some(),
        [b'[', .., b']'] => row.filled() == 1,
        b"Directions" | b"Instructions" => row.filled() == 2,
        _ => lost_colon && row.filled() == 1,
    }
}

/// How many signs there are that the first row heads the others, less those that it does not.
pub fn signs(rows: &[Row], is_set_apart: bool) -> usize {
    let (row, below) = (&rows[0], &rows[1..rows.len().min(TOP / 2)]);
    let (text, is_short) = (row.first_text(), may_be_header(row));
    let is_split = share(below, |row| row.filled() > 1) >= 0.5;
    let has_clue = row.filled() > 1 && row.cut != Cut::Bare;
    // `Week 7` and `My crossword` may have been cut in two.
    let is_cut = !has_clue || !is_short && row.filled() == 2 && word_count(row.text(1)) < 3;
    let whole = if is_cut { row.joined() } else { text.into() };
    let is_titled = sounds_like_title(&whole);
    let lacks_clue = is_split && row.filled() == 1 && !is_number(below[0].text(1));
    let pro = [
        is_set_apart || row.unmarked,
        is_titled && (!has_clue || kind_of(text).is_none()),
        is_titled && word_count(&whole) > 1,
        is_titled && has_clue && text.contains(char::is_numeric),
        lacks_clue,
        lacks_clue && row.cells.len() == 1 || row.unmarked || !has_clue && is_no_answer(text),
    ];
    let filled = (0..row.width()).filter(|&at| !row.text(at).is_empty());
    let cells = filled.take(if is_short { row.width() } else { 1 });
    let pro = (pro.into_iter()).chain(cells.flat_map(|at| cell_signs(row, at, below)));
    let is_small = case_of(text) == Case::Lower && kind_of(text).is_none();
    let con = usize::from(is_small) + usize::from(has_clue && is_split && !is_short);
    // Cells in different cases are never more than a doubt.
    let is_mixed = has_clue && is_short && !has_one_case(row);
    let count = pro.filter(|&sign| sign).count().saturating_sub(con);
    if is_mixed { count.min(1) } else { count }
}

/// A cell may have a name that suits a heading, and may be unlike the cells below it.
fn cell_signs(row: &Row, at: usize, below: &[Row]) -> [bool; 2] {
    let (text, others) = (row.text(at), Vec::from_iter(column(below, at)));
    let is_only = |test: &dyn Fn(&str) -> bool| test(text) && !others.iter().any(|it| test(it));
    let is_plural = |it: &str| it.ends_with('s') && !it.ends_with("ss") && !it.contains(' ');
    let is_named = name_of(text).is_some_and(|name| !name.loose || name.kind == Kind::Word)
        && !others.contains(&text)
        || is_only(&|it| is_among(TOPIC, it))
        || is_only(&is_plural) && row.filled() == 1 && others.len() > 1;
    // `TIN four` is in capitals, but `A young dog` is not. An acronym is so wherever it stands.
    let case = |it: &str| case_of(it.split(' ').next().filter(|it| it.len() > 1).unwrap_or(it));
    let is_acronym = case(text) == Case::Upper && matches!(text.chars().count(), 3 | 4);
    let has_capital = text.starts_with(char::is_uppercase) && !is_acronym;
    let words = mean(others.iter().map(|it| word_count(it) as f32));
    let is_unlike = is_only(&|it| case(it) == case(text)) && (has_capital || is_named)
        || share(&others, |it| is_number(it)) > MOST && !is_number(text)
        || words >= word_count(text) as f32 + 1.5 && at > 0;
    [is_named, is_unlike && (is_named || others.len() > 1)]
}
