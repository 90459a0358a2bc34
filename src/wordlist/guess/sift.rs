//! Parts the entries from the other rows: the header, titles, headings and remarks.

use super::headings::{find_named, is_label, may_be_header, signs};
use super::{MAX_TITLE_ROWS, is_like_answer, layout::Layout};
use crate::wordlist::names::{DIRECTION, Kind, is_lesson, is_topic, kind_of, sounds_like_title};
use crate::wordlist::row::{Cut, Row, as_typed, sections};
use crate::wordlist::shape::{self, Case, case_of, ends_like_sentence, share, word_count};
use crate::wordlist::{Format, Notes, Options, Setting};

/// The header, and the entries.
pub type Table = (Option<Row>, Vec<Row>);

pub fn sift(rows: &[Row], layout: Layout, options: &Options, notes: &mut Notes) -> Table {
    let (format, finds_titles) = (layout.format(), options.skip.is_none());
    let is_split = format == Format::Table && share(rows, |row| row.cells.len() > 1) > 0.4;
    let is_full = |row: &Row| row.filled() > 1 || !is_split || !finds_titles;
    let named = find_named(rows).filter(|&at| finds_titles || at == 0);
    let known = match options.header {
        Some(true) => named.or(rows.iter().position(is_full)),
        told => named.filter(|_| told.is_none()),
    };
    let blocks = Vec::from_iter(sections(rows).filter(|section| section.len() > 1));
    let is_headed = |block: &&[Row]| block.len() > 2 && signs(block, true) > 1;
    let is_sectioned = blocks.len() > 1 && blocks.iter().all(is_headed);
    let are_labels = share(rows, is_label) < 0.5;
    let (mut header, mut entries) = (None::<Row>, Vec::<Row>::new());
    for section in sections(rows) {
        let may_be_headed = is_sectioned || is_split && section[0].cells.len() == 1;
        for row in section {
            let index = rows.element_offset(row).unwrap_or_default();
            let at_top = entries.is_empty() && header.is_none() && index + 1 < rows.len();
            let may_be_top = at_top && is_full(row) && is_like_header(row, format);
            let as_header = known.map_or(may_be_top, |at| at == index);
            let is_direction = row.filled() == 1 && shape::is_among(DIRECTION, row.first_text());
            let is_heading = match known {
                Some(at) if index <= at => true,
                _ if header.iter().any(|it| it.texts().eq(row.texts())) => true,
                _ if are_labels && is_label(row) => true,
                _ if is_direction && (is_split || format == Format::Clues) => true,
                _ if as_header && options.header.is_some() || !as_header && !finds_titles => false,
                _ if is_split && row.filled() == 1 && is_lesson(row.first_text()) => true,
                _ if may_be_headed && section.len() > 1 && row.line == section[0].line => {
                    is_guessed(section, true, false, notes)
                }
                _ if at_top && index < MAX_TITLE_ROWS => {
                    // In a spreadsheet, even a single column tends to have a header.
                    let in_sheet = row.filled() == 1 && options.is_named(&["csv", "tsv"]);
                    let has_gap = !rows[index + 1].follows(row) && !blocks.is_empty();
                    let is_set_apart = has_gap || as_header && in_sheet;
                    is_guessed(&rows[index..], is_set_apart, as_header, notes)
                }
                _ => false,
            };
            let is_typed = is_split && layout != Layout::Parsed;
            let above = entries.last_mut().filter(|it| is_typed && it.filled() > 1);
            if is_heading && as_header {
                notes.reading.header_line.get_or_insert(row.line);
                notes.unused.remove(&row.line);
                header = Some(row.clone());
            } else if is_heading {
                let cells = &row.cells[..row.width()];
                let typed = if cells.len() == row.filled() {
                    as_typed(cells)
                } else {
                    row.joined()
                };
                let title = (at_top && !is_direction).then_some(typed);
                notes.set_aside(row.line, title.as_deref());
            } else if !above.is_some_and(|entry| is_attached(row, entry, notes)) {
                entries.push(row.clone());
            }
        }
    }
    (header, entries)
}

fn is_like_header(row: &Row, format: Format) -> bool {
    let names_words = matches!(kind_of(row.text(0)), Some(Kind::Word | Kind::Plain));
    let has_columns = !matches!(format, Format::Pairs | Format::Clues) && !is_label(row);
    let is_name = row.filled() > 1 || names_words && !row.text(0).contains(' ');
    has_columns && is_name && may_be_header(row)
}

/// Whether the first row heads the others. A close call comes with a warning.
fn is_guessed(rows: &[Row], is_set_apart: bool, as_header: bool, notes: &mut Notes) -> bool {
    let (row, signs, line) = (&rows[0], signs(rows, is_set_apart), rows[0].line);
    let (what, setting, to_keep, to_drop) = match as_header {
        true => ("a header", Setting::Header, "no", "yes".into()),
        false => ("a title or heading", Setting::Skip, "0", line.to_string()),
    };
    let is_numbered = sounds_like_title(&row.joined()) && row.joined().contains(char::is_numeric);
    if signs > 1 && !is_numbered && is_like_answer(row.first_text()) {
        let guess = row.said("took", &format!("for {what}"));
        notes.warn(guess.advise("if it is an entry", setting, to_keep));
    } else if signs == 1 && (as_header || row.filled() == 1 && is_topic(row.first_text())) {
        let guess = row.said("took", "for an entry");
        notes.warn(guess.advise(&format!("if it is {what}"), setting, &to_drop));
    }
    signs > 1
}

/// Whether a line belongs to the entry above it, as the wrapped end of its clue or as a remark.
fn is_attached(row: &Row, entry: &mut Row, notes: &mut Notes) -> bool {
    /// An editor wraps no line that is shorter.
    const WRAPPED_BYTES: usize = 55;
    let (text, is_whole) = (row.text(0), row.cells.len() == 1);
    let (words, is_small) = (word_count(text), case_of(text) == Case::Lower);
    let is_indented = row.indented && !entry.indented;
    // A separator speaks for an entry, but a sentence may hold one too.
    let is_broken = words > 2
        && (row.cut == Cut::Prose && entry.cut == Cut::Firm || is_whole && entry.cells.len() > 2);
    let is_loose = is_whole || is_broken || words > 2 && is_indented;
    let may_show = !is_small
        && (is_loose
            || words > 4 && !row.texts().any(is_like_answer)
            || kind_of(text) == Some(Kind::Note));
    let is_example = may_show && shape::mentions(&row.joined(), entry.first_text());
    let is_tail = is_small && (text.ends_with('.') || row.unmarked || is_broken);
    let is_full = |above: &str| above.len() > WRAPPED_BYTES && is_whole && (is_small || words > 3);
    let is_open = |above: &str| !ends_like_sentence(above) && (is_tail || is_full(above));
    let is_sentence = is_whole && (words > 4 || words > 2 && ends_like_sentence(text));
    if is_loose && !is_example && (is_indented || row.follows(entry) && is_open(&entry.joined())) {
        notes.warn(row.said("read", "as the end of the line above"));
        let clue = entry.width() - 1;
        entry.cells[clue].raw += &format!(" {}", row.typed_from(0));
        entry.last = row.line;
    } else if is_example || is_sentence {
        let why = "as an example or remark; an entry needs its separator";
        notes.left_out(row.line, &row.typed_from(0), why);
    }
    entry.last == row.line && entry.line < row.line || is_example || is_sentence
}
