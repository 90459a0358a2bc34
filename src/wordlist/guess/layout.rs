//! The ways in which lines may be cut into rows of fields.

use super::MOST;
use super::fields::{answer_cost, clue_start, split_after};
use super::separator::Separator;
use super::weights::{TRIFLE, UNLIKELY};
use crate::wordlist::Column::{self, Clue, Points, Word};
use crate::wordlist::names::{Kind, is_aside, kind_of};
use crate::wordlist::row::{Cell, Cut, Row, sections};
use crate::wordlist::shape::{Case, case_of, ends_like_sentence, is_number, share, word_count};
use crate::wordlist::{Format, Options};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout<'a> {
    /// The file's own parser gave the rows.
    Parsed,
    Separated(Separator<'a>),
    /// `polar bear`
    Lines,
    /// `tin 4`, or `4 tin`. Says whether an answer may be a phrase.
    Scored(bool),
    /// `oak A tree`. Says whether most lines change their case after the answer, which may then be
    /// a phrase.
    Clues(bool),
    /// `oak 4 A tree`
    ScoredClues,
    /// `A tree OAK`
    CapitalsLast,
    /// `oak elm ash`
    Words,
    /// So many lines an entry, after so many others.
    Runs(usize, usize),
    /// An entry in each run of lines between blank ones, or in each line and those indented below it.
    Blocks,
}

use Layout::*;

impl<'a> Layout<'a> {
    /// The layouts that the options allow and the lines do not rule out. The earlier wins a tie.
    pub fn candidates(lines: &'a [Row], options: &'a Options) -> Vec<Self> {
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
        let cuts = Vec::from_iter(texts().filter_map(points_last));
        let is_phrase = |text: &str| word_count(text) > 1 && !text.split(' ').any(is_number);
        let scored_phrases = options.format.is_some()
            || cuts.len() * 2 < lines.len()
            || cuts.iter().any(|(answer, _)| is_phrase(answer));
        let is_likely = |layout: Self| match layout {
            Scored(_) if scored => true,
            ScoredClues if scored => false,
            Clues(true) if long().any(|text| word_count(text) > 3) => true,
            Clues(_) => mostly_long && (phrases || !options.is_named(&["csv", "tsv"])),
            Words => lines.len() == 1 && mostly_long && layouts.is_empty(),
            Runs(..) | Blocks => layout.takes_turns(lines),
            _ => mostly_long && share(long(), |text| layout.cut(text).is_some()) > MOST,
        };
        let (points, clues) = (Scored(scored_phrases), Clues(phrases));
        let spaced = [Lines, points, clues, ScoredClues, CapitalsLast, Words];
        let stacked = [Runs(2, 0), Runs(2, 1), Blocks, Runs(3, 0), Runs(3, 1)];
        let is_allowed = |it: &Self| options.format.is_none_or(|format| format == it.format());
        let mut others = spaced.into_iter().chain(stacked).filter(is_allowed);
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
            cost < UNLIKELY
                && (is_longer || case_of(answer) != case_of(clue) || row.cut == Cut::Paired)
        };
        pairs().count() > 1
            && !matches!(self, Runs(size, above) if lines.len() % size != above)
            && share(pairs(), |row| (2..=MAX_LINES).contains(&row.cells.len())) > MOST
            && (0..2).any(|answer| share(pairs(), |row| leads(row, answer)) > 0.7)
    }

    pub fn format(self) -> Format {
        match self {
            Parsed | Separated(_) => Format::Table,
            Lines => Format::Lines,
            Scored(_) => Format::Points,
            Clues(_) | ScoredClues | CapitalsLast => Format::Clues,
            Words => Format::Words,
            Runs(..) | Blocks => Format::Pairs,
        }
    }

    /// What the fields are, where the layout itself says so.
    pub fn roles(self) -> Option<&'static [Column]> {
        match self {
            Lines => Some(&[Word]),
            Scored(_) => Some(&[Word, Points]),
            Clues(_) | CapitalsLast => Some(&[Word, Clue]),
            ScoredClues => Some(&[Word, Points, Clue]),
            Words => Some(&[]),
            _ => None,
        }
    }

    pub fn rows(self, lines: &[Row]) -> Vec<Row> {
        let cut = |line: &Row| {
            let text = line.text(0).trim_end_matches([',', ';']);
            let (texts, cut) = self.cut(text).unwrap_or((vec![text], Cut::Given));
            line.with(texts.iter().map(|text| Cell::after(" ", text)), cut)
        };
        match self {
            Parsed => lines.to_vec(),
            Separated(separator) => separator.rows(lines),
            Runs(size, above) => {
                let (above, runs) = lines.split_at(above.min(lines.len()));
                let runs = above.chunks(1).chain(runs.chunks(size));
                runs.map(|run| group(run, Cut::Alternate)).collect()
            }
            Blocks if share(lines, |line| line.indented) > 0.4 => {
                let blocks = lines.chunk_by(|_, below| below.indented);
                blocks.map(|block| group(block, Cut::Firm)).collect()
            }
            Blocks => {
                // A title may stand right above the first answer.
                let cost = |line: &Row| answer_cost(line.text(0), true);
                let titled = sections(lines).skip(1).all(|block| block.len() == 2)
                    && matches!(sections(lines).next(), Some([_, a, b]) if cost(a) < cost(b));
                let (title, lines) = lines.split_at(usize::from(titled));
                let in_twos = sections(lines).all(|block| block.len() == 2) && lines.len() > 4;
                let cut = if in_twos { Cut::Paired } else { Cut::Prose };
                let blocks = title.chunks(1).chain(sections(lines));
                blocks.map(|block| group(block, cut)).collect()
            }
            _ => lines.iter().map(cut).collect(),
        }
    }

    /// The fields of a line that has no separator but spaces, in the order of their roles.
    fn cut(self, text: &str) -> Option<(Vec<&str>, Cut)> {
        let (first, rest) = split_after(text, 1);
        let ((answer, other), cut) = match self {
            Words => return Some((text.split_whitespace().collect(), Cut::Bare)),
            Scored(_) if is_number(first) && word_count(rest) == 1 && !is_number(rest) => {
                ((rest, first), Cut::Firm)
            }
            Scored(true) => (points_last(text)?, Cut::Firm),
            Scored(false) if !rest.is_empty() => ((first, rest), Cut::Firm),
            CapitalsLast => (capitals_last(text)?, Cut::Case),
            ScoredClues => {
                let (points, clue) = split_after(rest, 1);
                return is_number(points).then(|| (vec![first, points, clue], Cut::Firm));
            }
            Clues(phrases) if !rest.is_empty() => {
                let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
                let start = clue_start(text).filter(|&start| phrases || start == 1);
                // `Black Hole Nothing escapes it` has two capitals at which a clue may begin.
                let is_capitalized = |word| case_of(word) == Case::Capitalized;
                let has_two = start == Some(1) && text.split(' ').take(3).all(is_capitalized);
                let shown = quoted.or(start.filter(|_| !has_two).map(|at| split_after(text, at)));
                shown.map_or(((first, rest), Cut::Bare), |cut| (cut, Cut::Case))
            }
            _ => return None,
        };
        Some((vec![answer, other], cut))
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

/// One row of several lines, without labels such as `Answer:`. A wrapped sentence is one cell.
fn group(lines: &[Row], cut: Cut) -> Row {
    let wraps = |above: &Row, below: &Row| {
        let is_open = word_count(above.text(0)) > 4 && !ends_like_sentence(above.text(0));
        cut != Cut::Alternate && is_open && case_of(below.text(0)) == Case::Lower
    };
    let cell = |run: &[Row]| {
        let text = Vec::from_iter(run.iter().map(Row::first_text)).join(" ");
        Cell::whole(match text.split_once(':') {
            Some((term, "")) if word_count(term) <= 3 => term,
            Some(("Q" | "A", rest)) => rest,
            Some((label, rest)) if matches!(kind_of(label), Some(Kind::Word | Kind::Clue)) => rest,
            _ => &text,
        })
    };
    let mut runs = Vec::from_iter(lines.chunk_by(wraps));
    let inner = runs.iter().take(runs.len() - 1).skip(1);
    let asides = inner.take_while(|run| is_aside(run[0].text(0))).count();
    runs.drain(1..1 + asides);
    // What comes after the answer and its clue is left to be accounted for.
    let last = runs.iter().take(2).copied().flatten().last();
    let row = lines[0].with(runs.into_iter().map(cell), cut);
    row.reaching(last.map_or(0, |last| last.line))
}
