//! The ways in which lines may be cut into rows of fields.

use super::MOST;
use super::fields::{answer_cost, clue_start, split_after};
use super::separator::{ANSWER, Separator};
use super::weights::*;
use crate::wordlist::Column::{self, Clue, Points, Word};
use crate::wordlist::shape::{Case, case_of, is_number, share, word_count};
use crate::wordlist::{Cell, Format, Options, Row, row::sections};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout<'a> {
    /// The file's own parser gave the rows.
    Parsed,
    Separated(Separator<'a>),
    /// `polar bear`
    Lines,
    /// `tin 4`, or `4 tin`
    Scored,
    /// `oak A tree`. Says whether most lines change their case after the answer, which may then be
    /// a phrase.
    Clues(bool),
    /// `oak 4 A tree`
    ScoredClues,
    /// `A tree OAK`
    CapitalsLast,
    /// `oak elm ash`
    Words,
    /// Two lines an entry, after so many others.
    Pairs(usize),
    /// An entry in each run of lines between blank ones.
    Blocks,
}

use Layout::*;

impl<'a> Layout<'a> {
    /// The layouts that the options allow and the lines do not rule out. The earlier wins a tie.
    pub fn candidates(lines: &[Row], options: &'a Options) -> Vec<Self> {
        if let Some(given) = &options.separator {
            return vec![Separated(Separator(given))];
        }
        let mut layouts = Vec::from_iter(Separator::found_in(lines).into_iter().map(Separated));
        if options.columns.is_some() || options.format == Some(Format::Table) {
            layouts.push(Separated(Separator("\t")));
            return layouts;
        }
        let texts = || lines.iter().map(|line| line.text(0));
        let long = || texts().filter(|text| word_count(text) > 1);
        let phrases = share(long(), |text| clue_start(text).is_some()) > 0.5;
        let mostly_long = long().count() * 2 > lines.len();
        let scored = share(long(), |text| points_last(text).is_some()) >= 0.5;
        let is_likely = |layout: Self| match layout {
            Scored if scored => true,
            ScoredClues if scored => false,
            Clues(true) if long().any(|text| word_count(text) > 3) => true,
            Clues(_) => mostly_long && (phrases || !options.is_named(&["csv", "tsv"])),
            Words => lines.len() == 1 && mostly_long && layouts.is_empty(),
            Pairs(_) | Blocks => layout.takes_turns(lines),
            _ => share(texts(), |text| layout.cut(text).is_some()) > MOST,
        };
        let spaced = [Lines, Scored, Clues(phrases), ScoredClues, CapitalsLast];
        let others = [&spaced[..], &[Words, Pairs(0), Pairs(1), Blocks]].concat();
        let is_allowed = |it: &Self| options.format.is_none_or(|format| format == it.format());
        let mut others = others.into_iter().filter(is_allowed);
        // The plain form of a format that was asked for is always tried.
        let plain = Vec::from_iter(others.next());
        let likely = others.filter(|&layout| is_likely(layout)).collect();
        layouts.retain(|_| matches!(options.format, None | Some(Format::Words)));
        [layouts, plain, likely].concat()
    }

    /// Whether short and long lines take turns, or blank lines part the list into twos.
    fn takes_turns(self, lines: &[Row]) -> bool {
        /// An answer, its clue and two examples.
        const MAX_LINES: usize = 4;
        let rows = self.rows(lines);
        let pairs = || rows.iter().skip_while(|row| row.cells.len() == 1);
        let leads = |row: &Row, answer: usize| {
            let (answer, clue) = (row.text(answer), row.text(1 - answer));
            let cost = answer_cost(answer, true);
            let is_longer = answer_cost(clue, true) > cost + TRIFLE;
            cost < UNLIKELY && (is_longer || case_of(answer) != case_of(clue) || row.doubt < 0.0)
        };
        pairs().count() > 1
            && (self == Blocks || pairs().all(|row| row.cells.len() == 2))
            && share(pairs(), |row| (2..=MAX_LINES).contains(&row.cells.len())) > MOST
            && (0..2).any(|answer| share(pairs(), |row| leads(row, answer)) > 0.7)
    }

    pub fn format(self) -> Format {
        match self {
            Parsed | Separated(_) => Format::Table,
            Lines => Format::Lines,
            Scored => Format::Points,
            Clues(_) | ScoredClues | CapitalsLast => Format::Clues,
            Words => Format::Words,
            Pairs(_) | Blocks => Format::Pairs,
        }
    }

    /// What the fields are, where the layout itself says so.
    pub fn roles(self) -> Option<&'static [Column]> {
        match self {
            Lines => Some(&[Word]),
            Scored => Some(&[Word, Points]),
            Clues(_) | CapitalsLast => Some(&[Word, Clue]),
            ScoredClues => Some(&[Word, Points, Clue]),
            Words => Some(&[]),
            _ => None,
        }
    }

    pub fn rows(self, lines: &[Row]) -> Vec<Row> {
        let group = |lines: &[Row], doubt| lines[0].cut(lines.iter().map(paired), doubt);
        let cut = |line: &Row| {
            let text = line.text(0).trim_end_matches([',', ';']);
            let (texts, doubt) = self.cut(text).unwrap_or((vec![text], 0.0));
            line.cut(texts.iter().map(|text| Cell::after(" ", text)), doubt)
        };
        match self {
            Parsed => lines.to_vec(),
            Separated(mark) => lines.iter().map(|line| mark.split_loosely(line)).collect(),
            Pairs(above) => {
                let (above, pairs) = lines.split_at(above.min(lines.len()));
                let groups = above.chunks(1).chain(pairs.chunks(2));
                groups.map(|pair| group(pair, BARE_CUT)).collect()
            }
            Blocks => {
                let in_twos = sections(lines).all(|block| block.len() == 2) && lines.len() > 4;
                let doubt = if in_twos { -BARE_CUT } else { PROSE_CUT };
                sections(lines).map(|block| group(block, doubt)).collect()
            }
            _ => lines.iter().map(cut).collect(),
        }
    }

    /// The fields of a line that has no separator but spaces, in the order of their roles.
    fn cut(self, text: &str) -> Option<(Vec<&str>, f32)> {
        let (first, rest) = split_after(text, 1);
        let ((answer, other), doubt) = match self {
            Words => return Some((text.split_whitespace().collect(), BARE_CUT)),
            Scored if is_number(first) && word_count(rest) == 1 && !is_number(rest) => {
                ((rest, first), FIRM_CUT)
            }
            Scored => (points_last(text)?, FIRM_CUT),
            CapitalsLast => (capitals_last(text)?, CASE_CUT),
            ScoredClues => {
                let (points, clue) = split_after(rest, 1);
                return is_number(points).then(|| (vec![first, points, clue], FIRM_CUT));
            }
            Clues(phrases) if !rest.is_empty() => {
                let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
                let start = clue_start(text).filter(|&start| phrases || start == 1);
                let shown = quoted.or(start.map(|start| split_after(text, start)));
                shown.map_or(((first, rest), BARE_CUT), |cut| (cut, CASE_CUT))
            }
            _ => return None,
        };
        Some((vec![answer, other], doubt))
    }
}

/// `cast iron 4` or `zinc 3 points`, as answer and points.
fn points_last(text: &str) -> Option<(&str, &str)> {
    let spaces = text.rmatch_indices(char::is_whitespace).take(3);
    let mut cuts = spaces.map(|(offset, _)| text.split_at(offset));
    cuts.find(|(_, points)| is_number(points))
}

/// `A young dog PUPPY`, as answer and clue.
fn capitals_last(text: &str) -> Option<(&str, &str)> {
    let is_capitals = |word: &&str| word.len() > 1 && case_of(word) == Case::Upper;
    let words: Vec<&str> = text.split_whitespace().collect();
    let before = words.iter().rposition(|word| !is_capitals(word))?;
    let (clue, answer) = split_after(text, before + 1);
    (before > 0 && !answer.is_empty() && !is_capitals(&words[0])).then_some((answer, clue))
}

/// One line of a pair, without the `Answer:` before it or the colon after it.
fn paired(line: &Row) -> Cell {
    let text = line.text(0).trim_start_matches(ANSWER);
    Cell::whole(text.trim_end_matches(|c| c == ':' && word_count(text) <= 3))
}
