//! What it costs to take a row for a title or a heading.

use super::header::has_other_case;
use super::layout::Layout;
use super::plan::Plan;
use super::separator::Separator;
use super::weights::*;
use super::{MAX_TITLE_ROWS, MOST};
use crate::wordlist::names::{is_direction, is_topic, sounds_like_title};
use crate::wordlist::row::Row;
use crate::wordlist::shape::{Case, case_of, is_number, share, word_count};
use crate::wordlist::{Column, Format};

/// A heading is compared with so many rows below it.
const COMPARED_ROWS: usize = 30;
/// The most words in a heading among the entries.
const MAX_WORDS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Above every entry.
    Top,
    /// At the start of a section, in a list whose sections all have headings.
    Section,
    Elsewhere,
}

impl Plan<'_> {
    /// The cost beyond that of the usual entry. It is infinite for a row with no sign of a heading,
    /// so that none is left out only because it makes a poor entry.
    pub fn heading_cost(&self, row: &Row, below: &[Row], place: Place) -> f32 {
        let (text, format) = (row.first_text().trim_matches('*'), self.layout.format());
        let below = &below[..below.len().min(COMPARED_ROWS)];
        let is_label = self.is_label(row, below, place);
        if below.is_empty() || place == Place::Elsewhere && !is_label {
            return f32::INFINITY;
        }
        // The rows just below a title may be more of it, and later sections have their own.
        let compared = match sections(below).next() {
            Some(section) if place == Place::Section => section,
            _ => &below[(below.len() / 3).min(MAX_TITLE_ROWS)..],
        };
        let unlike = stands_out(text, compared);
        let is_form_field = matches!(text, "Title" | "Name" | "Date" | "Topic" | "Class");
        // `Week 7` and `My crossword` may have been cut in two.
        let is_cut =
            is_number(row.text(1)) || format == Format::Clues && word_count(row.text(1)) < 2;
        let whole = if is_cut { row.joined() } else { text.into() };
        let titled = sounds_like_title(&whole);
        let is_firmly_cut = row.doubt != SPACE_CUT && !(titled && format == Format::Clues);
        let is_as_full = |other: &Row| (2..=row.filled()).contains(&other.filled());
        let double_spaced = sections(below).count() * 2 > below.len() + 1 || below.len() == 1;
        let gap = below[0].line > row.line + 1 && !double_spaced && format != Format::Pairs;
        let all_split = format == Format::Table && share(compared, |row| row.filled() > 1) >= MOST;
        let cost = sum([
            (true, HEADING),
            (place == Place::Elsewhere, MID_LIST),
            (is_firmly_cut && compared.iter().any(is_as_full), COMPLETE),
            (case_of(text) == Case::Lower, SMALL_HEADING),
            (gap || place == Place::Section, SET_APART),
            (row.cells.len() == 1 && all_split, SET_APART),
            (unlike, UNLIKE),
            (titled, TITLE_WORD),
            (titled && whole.contains(char::is_numeric), TITLE_WORD / 2.0),
            (is_label || is_form_field && unlike, LABEL),
        ]);
        if cost < HEADING || row.unmarked {
            cost
        } else {
            f32::INFINITY
        }
    }

    /// Whether a row is like `Trees:`, or is `Across` among clues.
    fn is_label(&self, row: &Row, below: &[Row], place: Place) -> bool {
        let has_colon = |row: &Row| row.first_text().trim_matches('*').ends_with(':');
        let is_short = row.filled() == 1 && word_count(row.first_text()) <= MAX_WORDS;
        let lost_colon = self.layout == Layout::Separated(Separator(":")) && row.cells.len() == 2;
        let clues = self
            .position(Column::Clue)
            .map(|clue| self.columns[clue].filled);
        has_colon(row) && (place == Place::Top || is_short) && !below.iter().all(has_colon)
            || is_short && clues >= Some(0.5) && (lost_colon || is_direction(row.first_text()))
    }
}

/// The runs of rows between blank lines.
fn sections(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|above, below| below.line <= above.line + 1)
}

/// Whether blank lines part the list, and every part begins with a row that is unlike the rest.
pub fn is_sectioned(rows: &[Row]) -> bool {
    let is_title = |row: &Row| sounds_like_title(&row.joined());
    let has_heading = |section: &[Row]| {
        let (head, entries) = (section[0].first_text(), &section[1..]);
        let is_only_title = is_title(&section[0]) && !entries.iter().any(is_title);
        let is_unlike = is_only_title || stands_out(head, entries);
        entries.len() > 1 && word_count(head) <= MAX_WORDS && is_unlike
    };
    let sections = || sections(rows).filter(|section| section.len() > 1);
    sections().count() > 1 && sections().all(has_heading)
}

/// Whether a text is unlike those below it: in its case, as their topic, or as the only plural.
fn stands_out(text: &str, below: &[Row]) -> bool {
    let texts = || below.iter().map(Row::first_text);
    let is_plural =
        |text: &str| text.ends_with('s') && !text.ends_with("ss") && !text.contains(' ');
    has_other_case(text, texts())
        || is_topic(text) && !texts().any(is_topic)
        || is_plural(text) && below.len() > 1 && !texts().any(is_plural)
}
