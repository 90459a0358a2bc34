//! Reading what does not say what it is.
//!
//! 1. [`lines`] drops comments, rules, bullets and numbering.
//! 2. [`layout`] lists the ways to cut the lines into fields, and [`reshape`] the ways in which
//!    entries may lie in them. [`header`] finds the header of each, and [`plan`] lists the roles
//!    that its columns may have. Options only shorten these lists.
//! 3. [`score`] prices every plan on one sample, by the [`weights`]. Nonsense costs extra.
//! 4. The cheapest wins, and a close runner-up becomes the warning and its advice.
//! 5. [`apply`] reads the whole list by that plan.

mod apply;
mod fields;
mod header;
mod layout;
mod lines;
mod plan;
mod reshape;
mod score;
mod separator;
mod weights;

pub(super) use fields::{is_like_answer, is_no_answer, likely_answer};
pub(super) use header::{has_header, may_be_header};
pub(super) use lines::{after_number, content};
pub(super) use separator::Separator;

use std::collections::BTreeMap;

use strum::VariantArray;

use super::headword::headword;
use super::sense;
use super::shape::{mean, word_count};
use super::{Column, Drafts, Error, Format, MAX_COLUMNS, Notes, Options, Row, Setting, quote};
use layout::Layout;
use plan::Plan;
use reshape::Shape;
use weights::{CLOSE, ODD, TIE, when};

/// More rows than this above a list are not a title.
const MAX_TITLE_ROWS: usize = 4;
/// The share that makes something the rule in a list.
const MOST: f32 = 0.8;

/// Reads the [`content`] of a text.
pub(super) fn read_lines(mut lines: Vec<Row>, options: &Options, notes: &mut Notes) -> Drafts {
    if let Some(drafts) = lines::scored_words(&lines, options) {
        notes.reading.format = Format::Points;
        return Ok(drafts);
    }
    lines::strip_markers(&mut lines);
    let sample = sample(&lines);
    let layouts = Layout::candidates(&sample, options);
    read(&lines, &layouts, options, notes)
}

/// Reads rows that a parser gave.
pub(super) fn read_rows(rows: &[Row], options: &Options, notes: &mut Notes) -> Drafts {
    rows.iter().for_each(|it| notes.saw(it.line, &it.joined()));
    read(rows, &[Layout::Parsed], options, notes)
}

/// Reads the rows of a sheet or of a document's table. One column may hold pasted lines.
pub(super) fn read_cells(rows: &[Row], options: &Options, notes: &mut Notes) -> Drafts {
    let is_pasted = |row: &Row| rows.len() == 1 && row.texts().all(|it| it.contains('\n'));
    let is_lone = |row: &Row| row.filled() == 1 && row.width() == rows[0].width() || is_pasted(row);
    let is_told = options.columns.is_some() || options.format == Some(Format::Table);
    if is_told || !rows.iter().all(is_lone) {
        return read_rows(rows, options, notes);
    }
    let mut lines = Vec::new();
    for row in rows {
        let line = |text| Row::of(row.line, [text]);
        lines.extend(row.texts().flat_map(str::lines).map(line));
    }
    read_lines(content(lines, options, notes), options, notes)
}

fn read(rows: &[Row], layouts: &[Layout], options: &Options, notes: &mut Notes) -> Drafts {
    let (sample, mut candidates, mut least) = (sample(rows), Vec::new(), f32::INFINITY);
    let lines = sample.len() as f32;
    for &layout in layouts {
        let is_free = layout.format() == Format::Table && options.columns.is_none();
        let (cut, shapes) = (layout.rows(&sample), Shape::VARIANTS.iter().copied());
        for shape in shapes.filter(|&shape| is_free || shape == Shape::Rows) {
            let Some(mut rows) = shape.entry_rows(&cut) else {
                continue;
            };
            for plan in Plan::all((layout, shape), &mut rows, options) {
                let (entries, cost) = plan.entries(rows.clone(), &mut Notes::default());
                // Only what may win or come close is worth a look at its result.
                if cost < least + CLOSE * lines {
                    let mut candidate = Candidate::new(plan, &entries);
                    candidate.cost = cost + when(!candidate.makes_sense, ODD * lines);
                    least = least.min(candidate.cost);
                    candidates.push(candidate);
                }
            }
        }
    }
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let Some((best, others)) = candidates.split_first() else {
        let line = rows.first().map_or(1, |row| row.line);
        let error = Error::at(line, "no column holds words");
        return Err(error.advise("to say which has the answers", Setting::Columns, ""));
    };
    let rivals = others.iter().filter_map(|it| Some((best.margin(it)?, it)));
    let closest = rivals.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0));
    if let Some(((margin, line), rival)) = closest {
        notes.warn(best.doubt(rival, margin, line)?);
    }
    best.plan.apply(rows, notes)
}

/// The top of a list and runs from all over the rest, without the ends of very long rows.
fn sample(rows: &[Row]) -> Vec<Row> {
    const TOP: usize = 48;
    /// Holds whole entries of two, three or four lines.
    const RUN: usize = 12;
    const RUNS: usize = 6;
    const CELL_BYTES: usize = 1000;
    let (top, rest) = rows.split_at(rows.len().min(TOP));
    // With the last rows, the sample leaves as many over from whole entries as the list does.
    let (runs, last) = rest.as_chunks::<RUN>();
    let runs = runs.iter().step_by(1 + runs.len() / RUNS).flatten();
    let mut sample: Vec<Row> = top.iter().chain(runs).chain(last).cloned().collect();
    for row in &mut sample {
        row.cells.truncate(MAX_COLUMNS);
        for cell in &mut row.cells {
            cell.raw.truncate(cell.raw.floor_char_boundary(CELL_BYTES));
        }
    }
    sample
}

/// A plan, and how it read the sample.
struct Candidate<'a> {
    plan: Plan<'a>,
    cost: f32,
    makes_sense: bool,
    /// By line.
    answers: BTreeMap<usize, Vec<String>>,
}

impl<'a> Candidate<'a> {
    fn new(plan: Plan<'a>, entries: &[Row]) -> Self {
        let drafts = plan.drafts(entries, &mut Notes::default());
        let mut answers: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for draft in &drafts {
            let answer = headword(&draft.answer);
            let bare = answer.trim_matches(|c: char| !c.is_alphanumeric());
            answers.entry(draft.line).or_default().push(bare.to_owned());
        }
        answers.retain(|_, answers| !answers.concat().is_empty());
        let makes_sense = sense::check(&drafts, &Notes::default()).is_ok();
        Self {
            plan,
            cost: 0.0,
            makes_sense,
            answers,
        }
    }

    /// If a rival came close: what it lost by on each line where the answers differ, and the first
    /// such line. A plan that no setting could choose instead of this one is no rival.
    fn margin(&self, rival: &Self) -> Option<(f32, usize)> {
        let differs = |line: &&usize| self.answers.get(line) != rival.answers.get(line);
        let lines = |it: &Self| Vec::from_iter(it.answers.keys().filter(differs).copied());
        let [own, other] = [self, rival].map(lines);
        let margin = (rival.cost - self.cost) / own.len().max(other.len()) as f32;
        let words = mean(rival.answers.values().map(|it| word_count(&it[0]) as f32));
        let is_earlier = rival.plan.position(Column::Word) < self.plan.position(Column::Word);
        let is_option = match [self, rival].map(|it| it.plan.layout.format()) {
            _ if rival.plan.roles.is_empty() => {
                rival.plan.layout != Layout::Separated(Separator("("))
            }
            // Phrases in a later column are clues.
            _ if rival.plan.layout == self.plan.layout => words < 2.5 || is_earlier,
            // A cut that nothing shows has a warning of its own.
            [Format::Clues, Format::Lines] => margin < TIE,
            [own, other] => own != other && (other != Format::Table || own == Format::Lines),
        };
        let is_whole = rival.plan.layout == Layout::Lines;
        let line = other.iter().find(|line| is_whole || own.contains(line))?;
        (is_option && rival.makes_sense && margin < CLOSE).then_some((margin, *line))
    }

    /// The warning that says what a rival would have read, and how to get that; or a tie's refusal.
    fn doubt(&self, rival: &Self, margin: f32, line: usize) -> Result<Error, Error> {
        let shown = |it: &Self| Some(quote(&it.answers.get(&line)?.join(" | ")));
        let other = shown(rival).unwrap_or_default();
        let Some(own) = shown(self) else {
            let doubt = Error::at(line, format!("took {other} for a clue or heading"));
            return Ok(doubt.advise("if every line is an answer", Setting::Format, "lines"));
        };
        let formats = [self, rival].map(|it| it.plan.layout.format());
        let is_whole = formats[0] == Format::Lines;
        if margin < TIE && formats.contains(&Format::Lines) && formats.contains(&Format::Clues) {
            let text = if is_whole { own } else { other };
            return Err(Error::at(line, text + " reads in several ways")
                .advise("if it is a phrase", Setting::Format, "lines")
                .advise("if it is an answer and its clue", Setting::Format, "clues")
                .advise("if it is several answers", Setting::Format, "words"));
        }
        let what = if is_whole { "one phrase" } else { "the answer" };
        let mut doubt = Error::at(line, format!("took {own} for {what}"));
        let (setting, value) = match (rival.plan.layout, rival.plan.position(Column::Word)) {
            (_, None) => (Setting::Format, Format::Words.to_string()),
            (layout, Some(word)) if layout == self.plan.layout => {
                let (number, roles) = (word + 1, Column::list(&rival.plan.roles));
                if self.plan.roles.is_empty() {
                    let doubt = Error::new("read every field as an answer");
                    return Ok(doubt.advise("if some are clues", Setting::Columns, &roles));
                }
                doubt.cause += &format!(", but column {number} ({other}, ...) may hold answers");
                return Ok(doubt.advise("if it does", Setting::Columns, &roles));
            }
            (Layout::Separated(mark), _) => (Setting::Separator, mark.name().into()),
            _ => (Setting::Format, formats[1].to_string()),
        };
        Ok(doubt.advise(&format!("to read {other} instead"), setting, &value))
    }
}
