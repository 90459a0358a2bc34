//! The ways in which lines may be cut into rows of fields.

use super::fields::{answer_cost, clue_start, split_after};
use super::weights::{SLIGHT, UNLIKELY, WRONG};
use super::{MOST, Separator, separator::first_field};
use crate::wordlist::Column::{self, Clue, Points, Word};
use crate::wordlist::names::{Kind, is_aside, kind_of};
use crate::wordlist::row::{Cell, Cut, Row, sections};
use crate::wordlist::shape::Case::{Capitalized, Lower, Upper};
use crate::wordlist::shape::{case_of, ends_like_sentence, is_number, share, word_count};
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
    /// The lines between blank ones, after so many others.
    Blocks(usize),
    /// A line and those that are indented below it, or lack its bullet.
    Hanging,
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
            return [layouts, vec![Separated(Separator("\t"))]].concat();
        }
        let texts = lines.iter().map(|line| line.text(0));
        let long = Vec::from_iter(texts.filter(|text| word_count(text) > 1));
        let mostly_long = long.len() * 2 > lines.len();
        let phrases = share(&long, |text| clue_start(text).is_some()) > 0.5;
        let scored = Vec::from_iter(long.iter().filter_map(|text| points_last(text)));
        let is_phrase = |text: &str| word_count(text) > 1 && !text.split(' ').any(is_number);
        let is_free = options.format.is_some() || scored.len() * 2 < lines.len();
        let points = Scored(is_free || scored.iter().any(|it| is_phrase(it.0)));
        let is_likely = |layout: Self| match layout {
            Scored(_) | ScoredClues if scored.len() * 2 >= long.len().max(1) => layout == points,
            Clues(true) => mostly_long || long.iter().any(|text| word_count(text) > 3),
            Clues(false) => mostly_long && !options.is_named(&["csv", "tsv"]),
            Words => lines.len() == 1 && mostly_long && layouts.is_empty(),
            Runs(size, above) if lines.len() % size != above => false,
            Runs(..) | Blocks(_) | Hanging => takes_turns(&layout.rows(lines)),
            _ => mostly_long && share(&long, |text| layout.cut(text).is_some()) > MOST,
        };
        let mut others = vec![Lines, points, Clues(phrases), ScoredClues, CapitalsLast];
        others.extend([Words, Runs(2, 0), Runs(2, 1), Blocks(0), Blocks(1)]);
        others.extend([Hanging, Runs(3, 0), Runs(3, 1)]);
        others.retain(|it| options.format.is_none_or(|format| format == it.format()));
        // The plain form of a format that was asked for is always tried.
        let plain = others.first().copied();
        others.retain(|&layout| Some(layout) == plain || is_likely(layout));
        layouts.retain(|_| matches!(options.format, None | Some(Format::Words)));
        [layouts, others].concat()
    }

    pub fn format(self) -> Format {
        match self {
            Parsed | Separated(_) => Format::Table,
            Lines => Format::Lines,
            Scored(_) => Format::Points,
            Clues(_) | ScoredClues | CapitalsLast => Format::Clues,
            Words => Format::Words,
            Runs(..) | Blocks(_) | Hanging => Format::Pairs,
        }
    }

    /// What the fields are, where the layout itself says so.
    pub fn roles(self) -> Option<&'static [Column]> {
        match self {
            Lines => Some(&[Word]),
            Scored(_) => Some(&[Word, Points]),
            Clues(_) | CapitalsLast => Some(&[Word, Clue]),
            ScoredClues => Some(&[Word, Points, Clue]),
            _ => None,
        }
    }

    pub fn rows(self, lines: &[Row]) -> Vec<Row> {
        let cut = |line: &Row| {
            let text = line.text(0).trim_end_matches([',', ';']);
            let (texts, cut) = self.cut(text).unwrap_or((vec![text], Cut::Given));
            line.with(texts.iter().map(|text| Cell::after(" ", text)), cut)
        };
        let hangs = |_: &Row, below: &Row| below.indented || below.unmarked;
        let below = |above: usize| lines.get(above..).unwrap_or_default();
        let (above, blocks, cut): (_, Vec<_>, _) = match self {
            Parsed => return lines.to_vec(),
            Separated(separator) => return separator.rows(lines),
            Runs(size, above) => (above, below(above).chunks(size).collect(), Cut::Alternate),
            Blocks(above) => (above, sections(below(above)).collect(), Cut::Prose),
            Hanging => (0, lines.chunk_by(hangs).collect(), Cut::Firm),
            _ => return lines.iter().map(cut).collect(),
        };
        let sizes = || blocks.iter().map(|it| it.len()).skip_while(|&it| it == 1);
        let in_twos = cut != Cut::Alternate && sizes().count() > 2 && sizes().all(|it| it == 2);
        let blocks = lines.chunks(1).take(above).chain(blocks);
        Vec::from_iter(blocks.map(|block| group(block, if in_twos { Cut::Paired } else { cut })))
    }

    /// The fields of a line that has no separator but spaces, in the order of their roles.
    fn cut(self, text: &str) -> Option<(Vec<&str>, Cut)> {
        let (first, rest) = split_after(text, 1);
        let (second, tail) = split_after(rest, 1);
        let is_reversed = is_number(first) && tail.is_empty() && !is_number(rest);
        let ((answer, other), cut) = match self {
            _ if rest.is_empty() => return None,
            Words => return Some((text.split_whitespace().collect(), Cut::Bare)),
            ScoredClues => {
                return (is_number(second) && !is_number(first))
                    .then(|| (vec![first, second, tail], Cut::Firm));
            }
            Scored(_) if is_reversed => ((rest, first), Cut::Firm),
            Scored(true) => (points_last(text)?, Cut::Firm),
            Scored(false) => ((first, rest), Cut::Firm),
            CapitalsLast => (capitals_last(text)?, Cut::Case),
            Clues(phrases) => {
                let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
                // `Black Hole Nothing escapes it` has two capitals at which a clue may begin.
                let has_two = text.split(' ').take(3).all(|it| case_of(it) == Capitalized);
                let start = clue_start(text).filter(|&at| if at == 1 { !has_two } else { phrases });
                let shown = quoted.or(start.map(|at| split_after(text, at)));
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
    let is_capitals = |word: &&str| word.len() > 1 && case_of(word) == Upper;
    let words: Vec<&str> = text.split_whitespace().collect();
    let before = words.iter().rposition(|word| !is_capitals(word))?;
    let (clue, answer) = split_after(text, before + 1);
    (before > 0 && !answer.is_empty() && !is_capitals(&words[0])).then_some((answer, clue))
}

/// One row of several lines, without labels such as `Answer:`. A wrapped sentence is one cell.
fn group(lines: &[Row], cut: Cut) -> Row {
    let wraps = |above: &Row, below: &Row| {
        let is_open = word_count(above.text(0)) > 4 && !ends_like_sentence(above.text(0));
        let are_entries = is_whole_entry(above.text(0)) && is_whole_entry(below.text(0));
        let goes_on = is_open && case_of(below.text(0)) == Lower && !are_entries;
        lines.len() > 2 && cut != Cut::Alternate && goes_on
    };
    let cell = |run: &[Row]| {
        let text = Vec::from_iter(run.iter().map(Row::first_text)).join(" ");
        Cell::whole(match text.split_once(':') {
            Some((term, "")) if lines.len() > 1 && word_count(term) <= 3 => term,
            Some(("Q" | "A", rest)) => rest,
            Some((label, rest)) if matches!(kind_of(label), Some(Kind::Word | Kind::Clue)) => rest,
            _ => &text,
        })
    };
    let mut runs = Vec::from_iter(lines.chunk_by(wraps));
    while runs.len() > 2 && is_aside(runs[1][0].text(0)) {
        runs.remove(1);
    }
    // What comes after the answer and its clue is left to be accounted for.
    let last = runs.iter().take(2).copied().flatten().last();
    let row = lines[0].with(runs.into_iter().map(cell), cut);
    row.reaching(last.map_or(0, |last| last.line))
}

/// Whether a line has a separator of its own, and not just a label such as `Example:`.
fn is_whole_entry(line: &str) -> bool {
    first_field(line).is_some_and(|answer| kind_of(answer).is_none())
}

/// Whether one of the first two lines of each entry is mostly more like an answer than the other.
fn takes_turns(rows: &[Row]) -> bool {
    /// An answer, its clue and two examples.
    const MAX_LINES: usize = 4;
    let pairs = || rows.iter().skip_while(|row| row.cells.len() == 1);
    let leads = |row: &Row, at: usize| {
        let [answer, clue] = [at, 1 - at].map(|at| answer_cost(row.text(at), true));
        let differ = clue > answer + SLIGHT || case_of(row.text(0)) != case_of(row.text(1));
        answer < UNLIKELY && differ || row.cut == Cut::Paired && answer < WRONG
    };
    let is_list = |row: &Row| row.texts().filter(|it| is_whole_entry(it)).count() > 1;
    let fits = |row: &Row| (2..=MAX_LINES).contains(&row.cells.len()) && !is_list(row);
    pairs().count() > 1
        && share(pairs(), fits) > MOST
        && (0..2).any(|at| share(pairs(), |row| leads(row, at)) > 0.7)
}
