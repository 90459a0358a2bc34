//! The ways in which lines may be cut into rows of fields.

use super::fields::answer_cost;
use super::lines::Line;
use super::separator::{ANSWER_LABEL, Separator};
use super::spaces::{capitals_last, clue_start, points_first, points_last, split_after};
use super::weights::*;
use super::{MOST, reshape};
use crate::wordlist::Column::{self, Clue, Points, Word};
use crate::wordlist::row::{Cell, Row};
use crate::wordlist::shape::{case_of, is_number, share, word_count};
use crate::wordlist::{Format, Options};

/// An answer, its clue and two examples.
const MAX_BLOCK_LINES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout<'a> {
    /// The file's own parser gave the rows.
    Parsed,
    Separated(Separator<'a>),
    /// `polar bear`
    Lines,
    /// `tin 4`, or `4 tin`
    Scored,
    /// `oak A tree`. Only where most lines change their case after the answer may that be a phrase.
    Clues {
        phrases: bool,
    },
    /// `oak 4 A tree`
    ScoredClues,
    /// `A tree OAK`
    CapitalsLast,
    /// `oak elm ash`
    Words,
    /// Two lines an entry, after so many others.
    Pairs {
        offset: usize,
    },
    /// An entry in each run of lines between blank ones.
    Blocks,
}

impl<'a> Layout<'a> {
    /// The layouts that the options allow and the lines do not rule out. The earlier wins a tie.
    pub fn candidates(lines: &[Line], options: &'a Options) -> Vec<Self> {
        match options.separator.as_deref() {
            Some("tab" | "\\t") => return vec![Self::Separated(Separator::TAB)],
            Some(given) => return vec![Self::Separated(Separator(given))],
            None => {}
        }
        let mut layouts: Vec<Self> = Separator::found_in(lines).map(Self::Separated).collect();
        if options.columns.is_some() || options.format == Some(Format::Table) {
            layouts.push(Self::Separated(Separator::TAB));
            return layouts;
        }
        let texts = || lines.iter().map(|line| line.text.trim());
        let long = || texts().filter(|text| word_count(text) > 1);
        let most = |test: fn(&str) -> bool| share(texts(), test) > MOST;
        let phrases = share(long(), |text| clue_start(text).is_some()) > 0.5;
        let mostly_long = long().count() * 2 > lines.len();
        let has_sentence = long().any(|text| word_count(text) > 3 && clue_start(text).is_some());
        let scored = share(long(), |text| points_last(text).is_some()) >= 0.5;
        let takes_turns = |layout: Self| (layout, layout.takes_turns(lines));
        let others = [
            (Self::Lines, true),
            (
                Self::Scored,
                scored || most(|text| points_first(text).is_some()),
            ),
            (
                Self::Clues { phrases },
                phrases && has_sentence
                    || mostly_long && (phrases || !options.is_named(&["csv", "tsv"])),
            ),
            (
                Self::ScoredClues,
                !scored && most(|text| is_number(split_after(split_after(text, 1).1, 1).0)),
            ),
            (
                Self::CapitalsLast,
                most(|text| capitals_last(text).is_some()),
            ),
            (
                Self::Words,
                lines.len() == 1 && mostly_long && layouts.is_empty(),
            ),
            takes_turns(Self::Pairs { offset: 0 }),
            takes_turns(Self::Pairs { offset: 1 }),
            takes_turns(Self::Blocks),
        ];
        if options.format.is_some_and(|format| format != Format::Words) {
            layouts.clear();
        }
        let allowed = others.iter().filter(|(layout, _)| {
            options
                .format
                .is_none_or(|format| format == layout.format())
        });
        // The plain form of a format that was asked for is always tried.
        let kept = allowed
            .enumerate()
            .filter(|(index, (_, likely))| *likely || *index == 0);
        layouts.extend(kept.map(|(_, (layout, _))| *layout));
        layouts
    }

    /// Whether short and long lines take turns, or blank lines part the list into twos.
    fn takes_turns(self, lines: &[Line]) -> bool {
        let rows = self.rows(lines);
        let pairs = || rows.iter().skip_while(|row| row.cells.len() == 1);
        let lead = |row: &Row, (answer, clue): (usize, usize)| {
            let other_case = case_of(row.text(answer)) != case_of(row.text(clue));
            let cost = answer_cost(row.text(answer), true);
            let is_longer = answer_cost(row.text(clue), true) > cost + EXTRA_FIELD;
            cost < CASE_CHANGE && (is_longer || other_case || row.doubt == BLOCK_CUT)
        };
        pairs().count() > 1
            && (self == Self::Blocks || pairs().all(|row| row.cells.len() == 2))
            && share(pairs(), |row| {
                (2..=MAX_BLOCK_LINES).contains(&row.cells.len())
            }) > MOST
            && [(0, 1), (1, 0)]
                .iter()
                .any(|&order| share(pairs(), |row| lead(row, order)) > 0.7)
    }

    pub fn format(self) -> Format {
        match self {
            Self::Parsed | Self::Separated(_) => Format::Table,
            Self::Lines => Format::Lines,
            Self::Scored => Format::Points,
            Self::Clues { .. } | Self::ScoredClues | Self::CapitalsLast => Format::Clues,
            Self::Words => Format::Words,
            Self::Pairs { .. } | Self::Blocks => Format::Pairs,
        }
    }

    /// What the fields are, where the layout itself says so. With none, each is an answer.
    pub fn roles(self) -> Option<&'static [Column]> {
        match self {
            Self::Lines => Some(&[Word]),
            Self::Scored => Some(&[Word, Points]),
            Self::Clues { .. } | Self::CapitalsLast => Some(&[Word, Clue]),
            Self::ScoredClues => Some(&[Word, Points, Clue]),
            Self::Words => Some(&[]),
            _ => None,
        }
    }

    pub fn rows(self, lines: &[Line]) -> Vec<Row> {
        let group = |lines: &[Line], doubt: f32| Row {
            cells: lines
                .iter()
                .map(|line| Cell::whole(paired(line.text)))
                .collect(),
            doubt,
            ..lines[0].row()
        };
        match self {
            Self::Separated(separator) => {
                let mut rows: Vec<Row> = lines
                    .iter()
                    .map(|line| separator.split_loosely(line))
                    .collect();
                reshape::close_up(&mut rows);
                rows
            }
            Self::Pairs { offset } => {
                let (above, pairs) = lines.split_at(offset.min(lines.len()));
                above
                    .chunks(1)
                    .chain(pairs.chunks(2))
                    .map(|pair| group(pair, LINE_CUT))
                    .collect()
            }
            Self::Blocks => {
                let blocks = || lines.chunk_by(|above, below| below.number <= above.number + 1);
                let in_twos = blocks().count() > 2 && blocks().all(|block| block.len() == 2);
                blocks()
                    .map(|block| group(block, if in_twos { BLOCK_CUT } else { PROSE_CUT }))
                    .collect()
            }
            _ => lines.iter().map(|line| self.cut_at_spaces(line)).collect(),
        }
    }

    fn cut_at_spaces(self, line: &Line) -> Row {
        let text = line.text.trim().trim_end_matches([',', ';']);
        let two = |(answer, rest), doubt| (vec![answer, rest], doubt);
        let cut = match self {
            Self::Scored => points_last(text)
                .or_else(|| points_first(text))
                .map(|cut| two(cut, FIRM_CUT)),
            Self::CapitalsLast => capitals_last(text).map(|cut| two(cut, CASE_CUT)),
            Self::Words => Some((text.split_whitespace().collect(), SPACE_CUT)),
            Self::Clues { phrases } if word_count(text) > 1 => {
                let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
                let start = clue_start(text).filter(|&start| phrases || start == 1);
                Some(
                    match quoted.or(start.map(|start| split_after(text, start))) {
                        Some(cut) => two(cut, CASE_CUT),
                        None => two(split_after(text, 1), SPACE_CUT),
                    },
                )
            }
            Self::ScoredClues => {
                let (answer, rest) = split_after(text, 1);
                Some(match split_after(rest, 1) {
                    (points, clue) if is_number(points) => (vec![answer, points, clue], FIRM_CUT),
                    _ => (vec![answer, "", rest], SPACE_CUT),
                })
            }
            _ => None,
        };
        let (texts, doubt) = cut.unwrap_or((vec![text], 0.0));
        let cells = texts
            .into_iter()
            .map(|text| Cell::after(" ", text))
            .collect();
        Row {
            cells,
            doubt,
            ..line.row()
        }
    }
}

/// One line of a pair, without the `Answer:` before it or the colon after it.
fn paired(text: &str) -> &str {
    let text = text.trim();
    match text.strip_prefix(ANSWER_LABEL) {
        Some(answer) => answer,
        None if word_count(text) <= 3 => text.trim_end_matches(':'),
        None => text,
    }
}
