//! What a plan costs: each row is taken for the cheapest thing that it can be.

use super::MAX_TITLE_ROWS;
use super::fields::{answer_cost, clue_cost, is_reference};
use super::header::{Header, has_other_case};
use super::layout::Layout;
use super::plan::Plan;
use super::separator::first_field;
use super::weights::*;
use crate::wordlist::Column::{Clue, Points, Skip, Word};
use crate::wordlist::names::{Kind, is_direction, is_topic, sounds_like_title};
use crate::wordlist::row::Row;
use crate::wordlist::shape::{self, Case, case_of, is_number, mentions, share, word_count};
use crate::wordlist::{Format, Options};

/// A heading is compared with so many rows below it.
const COMPARED_ROWS: usize = 30;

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

/// How a plan reads some rows.
pub struct Verdict {
    pub parts: Vec<Part>,
    pub cost: f32,
    /// What the median entry costs.
    pub usual: f32,
}

impl Part {
    pub fn is_entry(self) -> bool {
        matches!(self, Self::Entry | Self::DoubtfulEntry)
    }
}

impl Plan<'_> {
    /// Judges rows that have been fitted to the plan.
    pub fn judge(&self, rows: &[Row], options: &Options) -> Verdict {
        let costs: Vec<f32> = rows.iter().map(|row| self.entry_cost(row)).collect();
        let usual = median(costs.iter().skip(usize::from(rows.len() > 1)).copied());
        let guessing = options.skip.is_none();
        let sectioned = guessing && is_sectioned(rows);
        let (mut parts, mut cost) = (Vec::with_capacity(rows.len()), 0.0);
        let mut last_entry: Option<&Row> = None;
        for (index, row) in rows.iter().enumerate() {
            let at_top =
                guessing && last_entry.is_none() && index < MAX_TITLE_ROWS && !self.has_header();
            let opens_section = sectioned && (index == 0 || row.line > rows[index - 1].line + 1);
            let heading = usual + self.heading_cost(row, &rows[index + 1..], at_top, opens_section);
            let kept = if at_top && heading < costs[index] + CLOSE {
                Part::DoubtfulEntry
            } else {
                Part::Entry
            };
            let left_out = if at_top { Part::Title } else { Part::Heading };
            let attached = last_entry.and_then(|entry| self.attached(row, entry));
            let choices = [(kept, costs[index]), (left_out, heading)]
                .into_iter()
                .chain(attached);
            let (part, price) = choices
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .expect("there are choices");
            last_entry = part.is_entry().then_some(row).or(last_entry);
            // Leaving a row out never makes a plan cheaper than reading it well.
            cost += match part {
                Part::Title | Part::Heading => HEADING,
                Part::DoubtfulEntry => price + IRREGULAR,
                _ => price,
            };
            parts.push(part);
        }
        let lone = last_entry.filter(|_| parts.iter().filter(|part| part.is_entry()).count() == 1);
        let is_long =
            |row: &Row| row.filled() > 1 && self.position(Clue).is_some() || usual > CLOSE;
        let ends_short = rows.last().map(Row::filled) < rows.first().map(Row::filled);
        cost += sum([
            // The last line of a run of answers holds what is left over.
            (self.roles.is_empty() && ends_short, -ALL_ANSWERS),
            (
                !self.roles.is_empty() && lone.is_some_and(is_long),
                LONE_ENTRY,
            ),
            (
                matches!(self.header, Header::Named(_)),
                NAMED_COLUMNS * (rows.len() + 1) as f32,
            ),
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
            *last = last
                .strip_prefix("and ")
                .map_or(last, |rest| rest.trim_end_matches('.'));
        }
        answers
    }

    fn entry_cost(&self, row: &Row) -> f32 {
        let base = row.doubt + sum([(row.unmarked, UNMARKED), (row.mixes_spacing(), IRREGULAR)]);
        let Some(word) = self.position(Word) else {
            let answers = self.answers(row);
            let cases = (
                case_of(answers.first().unwrap_or(&"")),
                answers.get(1).map(|text| case_of(text)),
            );
            let like_clue = matches!(
                cases,
                (Case::Lower, Some(Case::Capitalized))
                    | (Case::Upper, Some(Case::Lower | Case::Capitalized))
            );
            let texts: f32 = answers.iter().map(|text| answer_cost(text, false)).sum();
            return base
                + ALL_ANSWERS
                + texts
                + sum([
                    (like_clue || row.mixes_spacing(), CASE_CHANGE),
                    (answers.len() == 2, TERSE),
                ]);
        };
        let (answer, clue) = (row.text(word), self.position(Clue));
        let mut cost = base
            + answer_cost(answer, clue.is_some_and(|clue| !row.text(clue).is_empty()))
            + REPEATED * (1.0 - self.columns[word].variety);
        let (mut unread, mut text_before) = (0, false);
        for index in 0..row.cells.len().max(self.roles.len()).min(COMPARED_ROWS) {
            let (text, profile) = (row.text(index), self.columns.get(index));
            match (self.roles.get(index).unwrap_or(&Skip), profile) {
                (Clue | Points, Some(profile)) if text.is_empty() => {
                    cost += MISSING * profile.filled
                }
                (Points, _) => cost += sum([(!is_number(text), WRONG_KIND)]),
                (Clue, Some(profile)) => {
                    text_before |= index < word && !text.ends_with('?');

                    let is_small =
                        case_of(text) == Case::Lower && case_of(answer) == Case::Capitalized;
                    cost += sum([(
                        is_small && (index < word || answer.contains(' ')),
                        SMALL_CLUE,
                    )]);
                    cost += sum([(self.misses_cut(row, text), UNUSED_END)]);
                    cost +=
                        clue_cost(&row.cells[index], answer) + REPEATED * (1.0 - profile.variety);
                    cost += sum([
                        (true, CLUE_LATER * index.saturating_sub(word + 1) as f32),
                        (profile.kind() == Some(Kind::Note), EXAMPLE),
                    ]);
                }
                (Skip, _) if !text.is_empty() => {
                    let is_data =
                        profile.is_some_and(|profile| !profile.is_text() || profile.is_category());
                    if !is_data && !is_reference(text) && !mentions(text, answer) {
                        unread += 1;
                        text_before |= index < word && !text.contains(char::is_numeric);
                    }
                }
                _ => {}
            }
        }
        let is_typed = matches!(self.layout, Layout::Separated(_))
            && row.cells.iter().skip(1).any(|cell| !cell.is_whole());
        cost + sum([
            (
                text_before && self.columns[word].kind() != Some(Kind::Word),
                ANSWER_LATER
                    / if self.layout.format() == Format::Pairs {
                        2.0
                    } else {
                        1.0
                    },
            ),
            (unread > 0, UNREAD + EXTRA_FIELD * (unread - 1) as f32),
            (
                is_typed && row.cells.len() < self.roles.len() && self.roles.last() == Some(&Skip),
                IRREGULAR,
            ),
        ])
    }

    /// Whether a clue that was cut off on weak evidence holds a better place for the cut.
    fn misses_cut(&self, row: &Row, clue: &str) -> bool {
        let at_space = matches!(self.layout, Layout::Clues { .. });
        let at_comma = self.layout.format() == Format::Table && row.doubt == PROSE_CUT;
        let has_comma = clue.contains(", ") || clue.contains("; ");
        (at_space || at_comma) && first_field(clue).1
            || at_space && (clue.contains("  ") || shape::split_aside(clue).1.is_some())
            || at_space && has_comma && row.doubt == SPACE_CUT
    }

    /// What a line with no separator can be to the entry above it.
    fn attached(&self, row: &Row, entry: &Row) -> Option<(Part, f32)> {
        let is_unsplit = matches!(self.layout, Layout::Separated(_)) && row.cells.len() == 1;
        let (text, answer) = (row.text(0), entry.text(self.position(Word)?));
        if !is_unsplit || entry.text(self.position(Clue)?).is_empty() {
            None
        } else if mentions(text, answer) && case_of(text) != Case::Lower {
            Some((Part::Remark, REMARK))
        } else if row.indented || row.unmarked && case_of(text) == Case::Lower {
            Some((Part::Continuation, CONTINUATION))
        } else {
            let is_sentence =
                word_count(text) > 4 || word_count(text) > 2 && shape::ends_like_sentence(text);
            is_sentence.then_some((Part::Remark, REMARK))
        }
    }

    /// What it costs to take a row for a title or a heading, beyond the usual entry.
    fn heading_cost(&self, row: &Row, below: &[Row], at_top: bool, opens_section: bool) -> f32 {
        let text = row.first_text().trim_matches('*');
        let below = &below[..below.len().min(COMPARED_ROWS)];
        let alone = row.filled() == 1;
        let is_label = text.ends_with(':')
            && (at_top || alone && word_count(text) <= 3)
            && !below.iter().all(|row| row.first_text().ends_with(':'))
            || alone
                && self.is_clued()
                && (is_direction(text) || row.cells.len() == 2 && self.ends_in_colon());
        if below.is_empty() || !(at_top || opens_section || is_label) {
            return f32::INFINITY;
        }
        // The rows just below a title may be more of it, and those of later sections have their own.
        let compared = match opens_section {
            true => sections(below).next().unwrap_or_default(),
            false => &below[(below.len() / 3).min(MAX_TITLE_ROWS)..],
        };
        let unlike = stands_out(text, compared);
        let is_short_line = self.layout.format() == Format::Clues && word_count(row.text(1)) < 2;
        let titled = if row.texts().nth(1).is_some_and(is_number) || is_short_line {
            row.joined(" ")
        } else {
            text.to_owned()
        };
        let is_form_field = unlike && matches!(text, "Title" | "Name" | "Date" | "Topic" | "Class");
        let double_spaced = share(below.windows(2), |pair| pair[1].line > pair[0].line + 1) >= 0.5;
        let gap = below.len() > 1
            && below[0].line > row.line + 1
            && !double_spaced
            && self.layout.format() != Format::Pairs;
        let all_split = compared.iter().all(|row| row.filled() > 1);
        let lacks_separator =
            row.cells.len() == 1 && self.layout.format() == Format::Table && all_split;
        let cost = sum([
            (true, HEADING),
            (!at_top && !opens_section, MID_LIST),
            (
                !alone
                    && row.doubt != SPACE_CUT
                    && !(is_short_line && sounds_like_title(&titled))
                    && compared
                        .iter()
                        .any(|other| (2..=row.filled()).contains(&other.filled())),
                COMPLETE,
            ),
            (case_of(text) == Case::Lower, SMALL_HEADING),
            (gap || opens_section, SET_APART),
            (lacks_separator, SET_APART),
            (unlike, UNLIKE),
            (sounds_like_title(&titled), TITLE_WORD),
            (
                sounds_like_title(&titled) && titled.contains(char::is_numeric),
                TITLE_WORD / 2.0,
            ),
            (is_label || is_form_field, LABEL),
        ]);
        // A row is never left out only because it makes a poor entry.
        if cost < HEADING || row.unmarked {
            cost
        } else {
            f32::INFINITY
        }
    }

    /// Whether `Trees:` was cut at its colon.
    fn ends_in_colon(&self) -> bool {
        matches!(self.layout, Layout::Separated(separator) if separator.0 == ":")
    }
}

/// Parts `Trees: oak`, at the start of a line of answers, into its label and the answer.
pub fn label(text: &str) -> Option<(&str, &str)> {
    text.split_once(": ")
}

pub fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_unstable_by(f32::total_cmp);
    values
        .get(values.len().saturating_sub(1) / 2)
        .copied()
        .unwrap_or(0.0)
}

fn sections(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|above, below| below.line <= above.line + 1)
}

/// Whether blank lines part the list, and every part begins with a row that is unlike the rest.
fn is_sectioned(rows: &[Row]) -> bool {
    let mut sections = sections(rows).filter(|section| section.len() > 1);
    let has_heading = |section: &[Row]| {
        let is_title = |row: &Row| sounds_like_title(&row.joined(" "));
        let (head, entries) = (&section[0], &section[1..]);
        entries.len() > 1
            && word_count(head.first_text()) <= 3
            && (stands_out(head.first_text(), entries)
                || is_title(head) && !entries.iter().any(is_title))
    };
    sections.next().is_some_and(has_heading)
        && sections.next().is_some_and(has_heading)
        && sections.all(has_heading)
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
