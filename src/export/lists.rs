//! The lists that go with a grid, worded once for every format.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::crossword::Answer;
use super::{Crossword, Label};
use crate::skeleton::Direction;
use crate::wordlist::Entry;

pub struct Section<'a> {
    pub heading: String,
    pub items: Vec<Item<'a>>,
}

pub struct Item<'a> {
    pub number: Option<usize>,
    pub text: String,
    pub answer: &'a Answer,
}

impl Answer {
    /// What a notice calls this answer's clue.
    pub fn name_of_clue(&self) -> String {
        format!("the clue of {}", self.entry.word())
    }
}

impl Crossword {
    /// The clue, or a pointer to the word bank, and then the answer's length unless the clue's
    /// writer has put it there. A phrase always gets its lengths, since the grid shows only their sum.
    pub(super) fn clue(&self, answer: &Answer) -> String {
        let entry = &answer.entry;
        let clue = answer.blanked.as_deref().or(entry.clue());
        let clue = clue.unwrap_or(self.look().wording(Label::NoClue));
        let lengths = entry.enumeration();
        let is_wanted = self.look().lengths || lengths.contains([',', '-']);
        if is_wanted && !clue.replace(' ', "").ends_with(lengths) {
            format!("{clue} {lengths}")
        } else {
            clue.to_owned()
        }
    }

    /// The clues across and down. A fill-in puzzle has none.
    pub(super) fn clue_sections(&self) -> Vec<Section<'_>> {
        self.by_direction(|answer| self.clue(answer))
    }

    /// The answers across and down, as they were typed.
    pub(super) fn answer_sections(&self) -> Vec<Section<'_>> {
        self.by_direction(|answer| answer.entry.spelling().to_owned())
    }

    /// The words that the solver is given: by length for a fill-in puzzle, and else as a word bank.
    /// They are sorted, so that their order gives nothing away.
    pub(super) fn word_sections(&self) -> Vec<Section<'_>> {
        let is_given = |answer: &&Answer| self.look().word_bank || answer.entry.clue().is_none();
        let group = |answer: &Answer| self.fill_in.then_some(answer.positions.len());
        let mut given: Vec<&Answer> = self.answers.iter().filter(is_given).collect();
        given.sort_by_cached_key(|answer| (group(answer), sort_key(&answer.entry)));

        let groups = given.chunk_by(|first, second| group(first) == group(second));
        let sections = groups.map(|answers| Section {
            heading: match group(answers[0]) {
                Some(length) => format!("{length} {}", self.look().wording(Label::Letters)),
                None => self.look().wording(Label::WordBank).to_owned(),
            },
            items: answers
                .iter()
                .map(|&answer| Item {
                    number: None,
                    text: answer.entry.spelling().to_owned(),
                    answer,
                })
                .collect(),
        });
        sections.collect()
    }

    /// The word sections, a line each, for the formats that have only a note to put them in.
    pub(super) fn word_notes(&self) -> Vec<String> {
        let line = |section: Section<'_>| {
            let words: Vec<String> = section.items.into_iter().map(|item| item.text).collect();
            format!("{}: {}", section.heading, words.join(", "))
        };
        self.word_sections().into_iter().map(line).collect()
    }

    pub(super) fn answers_going(&self, direction: Direction) -> impl Iterator<Item = &Answer> {
        self.answers
            .iter()
            .filter(move |answer| answer.direction == direction)
    }

    pub(super) fn direction_label(&self, direction: Direction) -> &str {
        self.look().wording(match direction {
            Direction::Across => Label::Across,
            Direction::Down => Label::Down,
        })
    }

    fn by_direction(&self, text: impl Fn(&Answer) -> String) -> Vec<Section<'_>> {
        let section = |direction| Section {
            heading: self.direction_label(direction).to_owned(),
            items: self
                .answers_going(direction)
                .map(|answer| Item {
                    number: Some(answer.number),
                    text: text(answer),
                    answer,
                })
                .collect(),
        };
        let sections = Direction::BOTH.into_iter().map(section);
        sections
            .filter(|section| !self.fill_in && !section.items.is_empty())
            .collect()
    }
}

/// Parts `Cold treat (3,5)` into `Cold treat` and `(3,5)`. Other text has no second part.
pub fn split_lengths(clue: &str) -> (&str, &str) {
    let is_lengths = |&open: &usize| {
        let inside = clue[open + 1..].strip_suffix(')').unwrap_or_default();
        let is_part = |byte: u8| byte.is_ascii_digit() || b",- ".contains(&byte);
        !inside.is_empty() && inside.bytes().all(is_part)
    };
    let open = clue.rfind('(').filter(is_lengths).unwrap_or(clue.len());
    (clue[..open].trim_end(), &clue[open..])
}

/// Puts É among the Es, not after Z.
fn sort_key(entry: &Entry) -> (String, String) {
    let bare = entry
        .word()
        .nfd()
        .filter(|&letter| !is_combining_mark(letter));
    (bare.collect(), entry.word().to_owned())
}
