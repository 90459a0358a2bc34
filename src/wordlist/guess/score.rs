//! What a plan costs: each row is taken for the cheapest thing that it can be.

use super::MAX_TITLE_ROWS;
use super::fields::{answer_cost, clue_cost};
use super::header::{Header, has_other_case};
use super::layout::Layout;
use super::plan::Plan;
use super::separator::{Separator, first_field};
use super::weights::*;
use crate::wordlist::Column::{Clue, Points, Skip, Word};
use crate::wordlist::Format;
use crate::wordlist::headword::asides;
use crate::wordlist::names::{DIRECTION, Kind, TOPIC, kind_of, sounds_like_title};
use crate::wordlist::row::{Cut, Row, sections};
use crate::wordlist::shape::Case::{self, Capitalized, Lower, Upper};
use crate::wordlist::shape::{self, case_of, is_among, is_number, mentions, share, word_count};

/// The most words in a heading among the entries.
const MAX_HEADING_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Entry,
    /// An entry that was nearly taken for a title.
    DoubtfulEntry,
    Title,
    Heading,
    /// A sentence below an entry, such as an example.
    Remark,
    /// A wrapped end of the clue above.
    Continuation,
}

impl Plan<'_> {
    /// The part of each row, which has been fitted to the plan, and the cost of them all.
    pub fn judge(&self, rows: &[Row]) -> (Vec<Part>, f32) {
        let costs: Vec<f32> = rows.iter().map(|row| self.entry_cost(row)).collect();
        // The first row may be a title.
        let usual = median(&costs[usize::from(rows.len() > 1)..]);
        let guessing = self.options.skip.is_none();
        let sectioned = guessing && is_sectioned(rows);
        let all_split = guessing && self.is_mostly_split(rows);
        let (mut parts, mut entries) = (Vec::new(), Vec::new());
        let mut total = usual * self.header.rows() as f32;
        for (index, (row, entry)) in rows.iter().zip(costs).enumerate() {
            let at_top =
                guessing && entries.is_empty() && index < MAX_TITLE_ROWS && !self.has_header();
            let after_gap = index == 0 || !row.follows(&rows[index - 1]);
            let opens = after_gap && (sectioned || all_split && row.cells.len() == 1);
            let heading = usual.min(entry) + self.heading_cost(&rows[index..], at_top, opens);
            let attached = |above: &&Row| self.attached(row, &rows[index - 1], above);
            let (part, cost) = match entries.last().and_then(attached) {
                Some((part, cost)) if cost < entry.min(heading) => (part, cost),
                _ if heading < entry && at_top => (Part::Title, HEADING),
                _ if heading < entry => (Part::Heading, HEADING),
                _ if heading < entry + CLOSE && at_top && may_be_topic(&rows[index..]) => {
                    (Part::DoubtfulEntry, entry + ODD)
                }
                _ => (Part::Entry, entry),
            };
            entries.extend(matches!(part, Part::Entry | Part::DoubtfulEntry).then_some(row));
            parts.push(part);
            total += cost;
        }
        if self.roles.is_empty() {
            // The last line of a run of answers holds what is left over.
            let ends_short = rows.last().map(Row::filled) < rows.first().map(Row::filled);
            total -= when(ends_short, ALL_ANSWERS);
        } else if self.has_header() {
            // A header of several names speaks against lines that are not cut.
            let fits = self.layout != Layout::Lines || self.options.header.is_some();
            let is_named = self.names_answers() && fits && matches!(self.header, Header::Sure(_));
            total -= when(is_named, HEADING * (rows.len() + 1) as f32);
        } else if let [only] = entries[..]
            && (usual > CLOSE || only.filled() > 1 && self.roles.contains(&Clue))
        {
            // A list of one entry is more likely a line of several answers.
            let marks = Separator::all_in(&only.joined()).count().saturating_sub(1);
            total += UNLIKELY + TRIFLE * self.positions(Skip).count() as f32 + ODD * marks as f32;
        }
        (parts, total)
    }

    /// The answers in a row, with their asides.
    pub fn answers<'r>(&self, row: &'r Row) -> Vec<&'r str> {
        if let Some(word) = self.position(Word) {
            return vec![row.text(word)];
        }
        let mut answers: Vec<&str> = row.texts().collect();
        // `Colours: red, green, and blue.`
        if let [first, .., last] = &mut answers[..] {
            *first = first.split_once(": ").map_or(first, |(_, answer)| answer);
            let rest = last.strip_prefix("and ");
            *last = rest.map_or(last, |rest| rest.trim_end_matches('.'));
        }
        answers
    }

    fn entry_cost(&self, row: &Row) -> f32 {
        let cuts = of_cut(row.cut) + when(row.unmarked, WRONG) + when(row.mixes_spacing(), ODD);
        if let Some(word) = self.position(Word) {
            return cuts + self.columns_cost(row, word);
        }
        let answers = self.answers(row);
        let cases = Vec::from_iter(answers.iter().map(|text| case_of(text)));
        let has_clue = matches!(
            cases[..],
            [Lower | Upper, Capitalized, ..] | [Upper, Lower, ..]
        ) || cases.contains(&Case::None) && cases.contains(&Lower);
        let texts: f32 = answers.iter().map(|text| answer_cost(text, false)).sum();
        (cuts + texts + ALL_ANSWERS)
            + when(has_clue || row.mixes_spacing(), UNLIKELY)
            + when(answers.len() == 2, SLIGHT)
    }

    fn columns_cost(&self, row: &Row, word: usize) -> f32 {
        /// Further columns are too far from the answer to say anything about it.
        const JUDGED: usize = 30;
        let answer = row.text(word);
        let has_clue = self.positions(Clue).any(|clue| !row.text(clue).is_empty());
        let mut cost = answer_cost(answer, has_clue) + UNLIKELY * self.columns[word].repeats;
        let (mut unread, mut text_before) = (0.0, false);
        for index in 0..row.cells.len().max(self.roles.len()).min(JUDGED) {
            let (text, profile) = (row.text(index), self.columns.get(index));
            match (self.roles.get(index).unwrap_or(&Skip), profile) {
                (Clue | Points, Some(column)) if text.is_empty() => cost += ODD * column.filled,
                (Points, _) if !is_number(text) => cost += WRONG,
                (Clue, _) => {
                    text_before |= index < word && !text.ends_with('?');
                    cost += self.clue_column_cost(row, index, word);
                }
                (Skip, Some(column)) if !column.is_varied_text() => {}
                (Skip, _) if shape::is_reference(text) || mentions(text, answer) => {}
                (Skip, _) if !text.is_empty() => {
                    text_before |= index < word && !text.contains(char::is_numeric);
                    unread += 1.0;
                }
                _ => {}
            }
        }
        let is_later = text_before && !self.columns[word].is(Kind::Word);
        let opens_phrase = row.cut == Cut::Bare && shape::opens_phrase(answer);
        let in_pairs = self.layout.format() == Format::Pairs;
        let is_short = row.cells.len() < self.roles.len() && self.roles.last() == Some(&Skip);
        cost + when(is_later, if in_pairs { SLIGHT } else { ODD })
            + when(opens_phrase, 2.0 * WRONG)
            + when(unread > 0.0, UNLIKELY + TRIFLE * (unread - 1.0))
            + when(is_short && row.typed().count() > 0, ODD)
    }

    fn clue_column_cost(&self, row: &Row, clue: usize, word: usize) -> f32 {
        let (text, answer, column) = (row.text(clue), row.text(word), &self.columns[clue]);
        // German nouns have capitals, and some clues never do, so it takes a second sign.
        let is_small = case_of(text) == Lower && case_of(answer) == Capitalized;
        let is_telling =
            clue < word && word_count(text) <= 2 || clue > word && answer.contains(' ');
        // A clue that was cut off on weak evidence may hold a better place for the cut.
        let at_space = matches!(self.layout, Layout::Clues(_));
        let at_comma = self.layout.format() == Format::Table && row.cut == Cut::Prose;
        let is_bare = at_space && row.cut == Cut::Bare;
        let misses_cut = (at_space || at_comma) && first_field(text).is_some()
            || at_space
                && (text.contains("  ")
                    || asides(text).last().is_some_and(|it| it.end == text.len()))
            || is_bare && (text.contains(", ") || text.contains("; "));
        // A number at the end might have been the points.
        let ends_in_number = text.rsplit([',', ';']).next().is_some_and(is_number);
        // `chevaux` is a form of `cheval`, and gives it away.
        let shared = text.chars().zip(answer.chars()).take_while(|(a, b)| a == b);
        clue_cost(&row.cells[clue], answer)
            // Where the clue comes first, nothing but the end of the line shows its own end.
            + TRIFLE * if clue == 0 { 2 * row.surplus } else { row.surplus } as f32
            + when(row.surplus > 0 && ends_in_number, SLIGHT)
            + when(shared.count() > 3 && self.columns.len() > 2, TRIFLE)
            + UNLIKELY * column.repeats
            + TRIFLE / 5.0 * clue.saturating_sub(word + 1) as f32
            + when(is_small && is_telling, SLIGHT)
            + when(misses_cut, if is_bare { WRONG } else { ODD })
            + when(column.is(Kind::Note), ODD)
    }

    /// What a line can be to the last entry, if it is none itself.
    fn attached(&self, row: &Row, above: &Row, entry: &Row) -> Option<(Part, f32)> {
        const REACH: usize = 20;
        /// An editor wraps no line that is shorter.
        const WRAPPED_BYTES: usize = 55;
        let has_clue = !entry.text(self.position(Clue)?).is_empty();
        let is_typed = matches!(self.layout, Layout::Separated(_));
        if !is_typed || !has_clue || row.line > entry.line + REACH {
            return None;
        }
        let (text, previous) = (row.text(0), above.joined());
        let (words, is_small) = (word_count(text), case_of(text) == Lower);
        let is_example = !is_small && mentions(&row.joined(), entry.text(self.position(Word)?));
        let is_wrapped = (row.follows(above) && !shape::ends_like_sentence(&previous))
            && (previous.len() > WRAPPED_BYTES && (is_small || words > 3)
                || is_small && row.cells.len() == 1 && text.ends_with('.'));
        let is_sentence = words > 4 || words > 2 && shape::ends_like_sentence(text);
        // A separator speaks for an entry, but a sentence may hold one too.
        let split = when(row.cells.len() > 1, WRONG);
        let is_tail =
            self.roles.last() == Some(&Clue) && row.follows(above) && is_small && words > 2;
        // In a CSV file, these are the rest of a clue that has a line break and no quotes.
        let is_broken = row.cut == Cut::Prose && above.cut == Cut::Firm
            || row.cells.len() == 1 && self.roles.len() > 2;
        if is_example && kind_of(text) == Some(Kind::Note) {
            Some((Part::Remark, 0.0))
        } else if is_tail && is_broken {
            Some((Part::Continuation, SLIGHT))
        } else if !is_example && (row.indented || is_wrapped || row.unmarked && is_small) {
            Some((Part::Continuation, SLIGHT + split))
        } else if is_example {
            Some((Part::Remark, UNLIKELY + split / 4.0)).filter(|_| is_sentence || split == 0.0)
        } else {
            (is_sentence && split == 0.0).then_some((Part::Remark, UNLIKELY))
        }
    }

    /// The cost, beyond that of the usual entry, of taking the first of these rows for a title or
    /// a heading. With no sign of one it is infinite, so that none is left out only for being poor.
    fn heading_cost(&self, rows: &[Row], at_top: bool, opens_section: bool) -> f32 {
        /// In a long list, one capital among the first few words says little.
        const COMPARED: usize = 200;
        let (row, below) = (&rows[0], &rows[1..rows.len().min(COMPARED)]);
        let (text, format) = (row.first_text().trim_matches('*'), self.layout.format());
        // A label is like `Trees:` or `[Trees]`, or is `Across` among clues.
        let is_marked = |row: &Row| {
            let text = row.first_text().trim_matches('*');
            text.ends_with(':') || text.starts_with('[') && text.ends_with(']')
        };
        let is_short = row.filled() == 1 && word_count(text) <= MAX_HEADING_WORDS;
        let lost_colon = self.layout == Layout::Separated(Separator(":")) && row.cells.len() == 2;
        let is_filled = |clue: usize| self.columns[clue].filled >= 0.5;
        let has_clues = self.positions(Clue).any(is_filled);
        let is_label = is_marked(row) && (at_top || is_short) && !below.iter().all(is_marked)
            || is_short && has_clues && (lost_colon || is_among(DIRECTION, text));
        if below.is_empty() || !(is_label || at_top || opens_section) {
            return f32::INFINITY;
        }
        // The rows just below a title may be more of it, and later sections have their own.
        let section = sections(below).next().filter(|_| opens_section);
        let compared = section.unwrap_or(&below[(below.len() / 3).min(MAX_TITLE_ROWS)..]);
        let unlike = stands_out(text, compared);
        let is_name =
            is_short && kind_of(text).is_some() || is_among("title name date topic class", text);
        if is_label || unlike && is_name || matches!(text, "Directions" | "Instructions") {
            return SIGN;
        }
        // `Week 7` and `My crossword` may have been cut in two.
        let is_cut =
            is_number(row.text(1)) || format == Format::Clues && word_count(row.text(1)) < 2;
        let whole = if is_cut { row.joined() } else { text.into() };
        let titled = sounds_like_title(&whole);
        let is_firmly_cut = match format {
            Format::Clues => row.cut != Cut::Bare && !titled,
            _ => !(is_cut && titled && unlike),
        };
        let is_as_full = |other: &Row| (2..=row.filled()).contains(&other.filled());
        let double_spaced = sections(below).count() * 2 > below.len() + 1 || below.len() == 1;
        let gap = !below[0].follows(row) && !double_spaced && format != Format::Pairs;
        let signs = when(is_firmly_cut && compared.iter().any(is_as_full), HEADING)
            + when(case_of(text) == Lower, -SIGN)
            + when(gap || opens_section, SIGN)
            + when(row.cells.len() == 1 && self.is_mostly_split(compared), SIGN)
            + when(unlike, SIGN)
            + when(titled, 1.5 * SIGN)
            + when(titled && whole.contains(char::is_numeric), 0.7 * SIGN);
        HEADING + signs + when(signs >= 0.0 && !row.unmarked, f32::INFINITY)
    }

    fn is_mostly_split(&self, rows: &[Row]) -> bool {
        self.layout.format() == Format::Table && share(rows, |row| row.filled() > 1) > 0.6
    }
}

/// Whether blank lines part the list, and every part begins with a row that is unlike the rest.
fn is_sectioned(rows: &[Row]) -> bool {
    let is_title = |row: &Row| sounds_like_title(&row.joined());
    let has_heading = |section: &[Row]| {
        let (head, entries) = (section[0].first_text(), &section[1..]);
        let is_only_title = is_title(&section[0]) && !entries.iter().any(is_title);
        let is_unlike = is_only_title || stands_out(head, entries);
        entries.len() > 1 && word_count(head) <= MAX_HEADING_WORDS && is_unlike
    };
    let sections = || sections(rows).filter(|section| section.len() > 1);
    sections().count() > 1 && sections().all(has_heading)
}

/// Whether a row that is nearly a title has more to show for it than a capital letter.
fn may_be_topic(rows: &[Row]) -> bool {
    let (text, is_set_apart) = (rows[0].first_text(), !rows[1].follows(&rows[0]));
    let is_topic = is_among(TOPIC, text) || text.ends_with('s') || sounds_like_title(text);
    rows[0].filled() == 1 && (is_topic || is_set_apart)
}

/// Whether a text is unlike those below it: in its case, as their topic, or as the only plural.
fn stands_out(text: &str, below: &[Row]) -> bool {
    let texts = || below.iter().map(Row::first_text);
    let is_plural = |it: &str| it.ends_with('s') && !it.ends_with("ss") && !it.contains(' ');
    has_other_case(text, texts())
        || is_among(TOPIC, text) && !texts().any(|other| is_among(TOPIC, other))
        || is_plural(text) && below.len() > 1 && !texts().any(is_plural)
}

/// The lower one, of an even number.
fn median(values: &[f32]) -> f32 {
    let mut values = values.to_vec();
    values.sort_unstable_by(f32::total_cmp);
    let middle = values.len().saturating_sub(1) / 2;
    values.get(middle).copied().unwrap_or(0.0)
}
