//! What the entries of a plan cost.

use super::fields::{answer_cost, clue_cost};
use super::separator::{Separator, first_field};
use super::{has_header, layout::Layout, plan::Plan, weights::*};
use crate::wordlist::Column::{Clue, Points, Skip, Word};
use crate::wordlist::names::{Kind, is_aside};
use crate::wordlist::row::{Cut, Row};
use crate::wordlist::shape::Case::{self, Capitalized, Lower, Upper};
use crate::wordlist::shape::{self, case_of, is_number, word_count};

impl Plan<'_> {
    pub fn price(&self) -> f32 {
        let rows = &self.entries[..];
        let cost: f32 = rows.iter().map(|row| self.entry_cost(row)).sum();
        cost + match rows {
            // The last line of a run of answers holds what is left over.
            [first, .., last] if self.roles.is_empty() => {
                -when(last.filled() < first.filled(), ALL_ANSWERS)
            }
            _ if has_header(self.header.as_slice()) => -WRONG * (rows.len() + 1) as f32,
            // A list of one entry is more likely a line of several answers.
            [only] if !self.roles.is_empty() && (cost > CLOSE || only.filled() > 1) => {
                let marks = Separator::all_in(&only.joined()).skip(1).count();
                UNLIKELY * (1 + self.positions(Skip).count()) as f32 + ODD * marks as f32
            }
            _ => 0.0,
        }
    }

    fn entry_cost(&self, row: &Row) -> f32 {
        let cuts = of_cut(row.cut) + when(row.unmarked, WRONG) + when(row.mixes_spacing(), ODD);
        let word = self.position(Word);
        cuts + word.map_or_else(|| list_cost(row), |word| self.columns_cost(row, word))
    }

    fn columns_cost(&self, row: &Row, word: usize) -> f32 {
        /// Further columns are too far from the answer to say anything about it.
        const JUDGED: usize = 30;
        let answer = row.text(word);
        let has_clue = self.positions(Clue).any(|clue| !row.text(clue).is_empty());
        let mut cost = answer_cost(answer, has_clue) + UNLIKELY * self.columns[word].repeats;
        let (mut unread, mut text_before) = (0.0, false);
        for (index, column) in self.columns.iter().enumerate().take(JUDGED) {
            match (self.roles[index], row.text(index)) {
                // A cut that leaves the columns of the options empty is not the one that was meant.
                (Clue, "") if self.options.columns.is_some() => cost += 2.0 * WRONG,
                (Clue | Points, "") => cost += ODD * column.filled,
                (Points, text) if !is_number(text) => cost += WRONG,
                (Clue, text) => {
                    text_before |= index < word && !text.ends_with('?');
                    cost += self.clue_column_cost(row, index, word);
                }
                (Skip, text) if is_aside(text) || shape::mentions(text, answer) => {}
                (Skip, text) if column.is_varied_text() && !text.is_empty() => {
                    text_before |= index < word && !text.contains(char::is_numeric);
                    unread += 1.0;
                }
                _ => {}
            }
        }
        let is_weak_cut = row.cut == Cut::Bare || matches!(self.layout, Layout::Clues(_));
        let is_later = text_before && !self.columns[word].is(Kind::Word);
        cost + when(is_later, ODD + when(self.header.is_some(), TRIFLE))
            + when(is_weak_cut && opens_phrase(answer), 2.0 * WRONG)
            + when(unread > 0.0, UNLIKELY + TRIFLE * (unread - 1.0))
    }

    fn clue_column_cost(&self, row: &Row, clue: usize, word: usize) -> f32 {
        let (text, answer, column) = (row.text(clue), row.text(word), &self.columns[clue]);
        // German nouns have capitals, and some clues never do, so it takes a second sign.
        let cases = (case_of(text), case_of(answer));
        let is_telling = clue < word && word_count(text) < 3 || clue > word && answer.contains(' ');
        // A clue that was cut off on weak evidence may hold a better place for the cut.
        let at_space = matches!(self.layout, Layout::Clues(_));
        let is_bare = at_space && row.cut == Cut::Bare;
        let misses_cut = at_space
            && (first_field(text).is_some() || text.contains("  ") || text.ends_with(')'))
            || is_bare && text.contains([',', ';']);
        let skips_cut = row.cut == Cut::Prose && first_field(text).is_some();
        // `chevaux` is a form of `cheval`, and gives it away.
        let shared = text.chars().zip(answer.chars()).take_while(|(a, b)| a == b);
        clue_cost(&row.cells[clue], answer)
            + when(shared.count() > 3 && self.columns.len() > 2, TRIFLE)
            + TRIFLE * row.surplus as f32
            + UNLIKELY * column.repeats
            + TRIFLE / 5.0 * clue.saturating_sub(word + 1) as f32
            + when(cases == (Lower, Capitalized) && is_telling, SLIGHT)
            + when(cases == (Upper, Capitalized) && answer.contains(' '), ODD)
            + when(misses_cut, if is_bare { WRONG } else { ODD })
            + when(skips_cut, UNLIKELY)
            + when(
                column.is(Kind::Note) || is_aside(text) && self.columns.len() > 2,
                ODD,
            )
    }
}

/// Whether a word is more likely to begin an idiom than to be an answer.
fn opens_phrase(word: &str) -> bool {
    let light = "be get go have keep make take put give come let by out up no not as all";
    shape::is_small_word(word) || shape::is_among(light, word)
}

/// The answers in a row that holds nothing else, such as `Colours: red, green, and blue.`
pub fn listed(row: &Row) -> Vec<&str> {
    let mut answers: Vec<&str> = row.texts().collect();
    if let [first, .., last] = &mut answers[..] {
        *first = first.split_once(": ").map_or(first, |(_, answer)| answer);
        let rest = last.strip_prefix("and ");
        *last = rest.map_or(last, |rest| rest.trim_end_matches('.'));
    }
    answers
}

fn list_cost(row: &Row) -> f32 {
    let answers = listed(row);
    let has_clue = match Vec::from_iter(answers.iter().map(|text| case_of(text)))[..] {
        [Lower | Upper, Capitalized, ..] | [Upper, Lower, ..] => true,
        ref cases => cases.contains(&Case::None) && cases.contains(&Lower) || row.mixes_spacing(),
    };
    let texts: f32 = answers.iter().map(|text| answer_cost(text, false)).sum();
    ALL_ANSWERS + texts + when(has_clue, UNLIKELY) + when(answers.len() == 2, SLIGHT)
}
