//! Reading what does not say what it is.
//!
//! 1. [`lines`] drops comments, rules, bullets and numbering.
//! 2. [`layout`] lists the ways to cut the lines into fields, [`header`] finds the header of each,
//!    and [`plan`] lists the roles that its columns may have. Options only shorten these lists.
//! 3. [`score`] prices every plan on one sample, by the [`weights`].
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

pub(super) use fields::{is_like_answer, likely_answer};
pub(super) use header::{has_header, may_be_header};
pub(super) use lines::{after_number, content, strip_markers};

use std::collections::BTreeMap;

use super::shape::split_aside;
use super::{Column, Drafts, Error, Format, MAX_COLUMNS, Notes, Options, Row, Setting, quote};
use layout::Layout;
use plan::Plan;
use weights::{CLOSE, TIE};

/// More rows than this above a list are not a title.
const MAX_TITLE_ROWS: usize = 4;
/// The share that makes something the rule in a list.
const MOST: f32 = 0.8;

/// Reads the [`content`] of a text, or of a sheet's only column.
pub(super) fn read_lines(mut lines: Vec<Row>, options: &Options, notes: &mut Notes) -> Drafts {
    if let Some(drafts) = lines::scored_words(&lines, options) {
        notes.reading.format = Format::Points;
        return Ok(drafts);
    }
    strip_markers(&mut lines);
    let layouts = Layout::candidates(&sample(&lines), options);
    read(&lines, &layouts, options, notes)
}

/// Reads rows that a parser gave.
pub(super) fn read_rows(rows: &[Row], options: &Options, notes: &mut Notes) -> Drafts {
    read(rows, &[Layout::Parsed], options, notes)
}

fn read(rows: &[Row], layouts: &[Layout], options: &Options, notes: &mut Notes) -> Drafts {
    let (sample, mut candidates) = (sample(rows), Vec::new());
    for &layout in layouts {
        let (plans, rows) = Plan::all(layout, &sample, options);
        candidates.extend(plans.into_iter().map(|it| Candidate::new(it, &rows)));
    }
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let (best, others) = candidates.split_first().ok_or_else(|| no_answers(1))?;
    let rivals = others.iter().filter_map(|it| Some((best.margin(it)?, it)));
    let closest = rivals.min_by(|(a, _), (b, _)| a.0.total_cmp(&b.0));
    let doubt = closest.map(|((margin, line), rival)| best.doubt(rival, margin, line));
    best.plan.apply(rows, doubt.transpose()?, notes)
}

/// The top of a list and runs from all over the rest, without the ends of very long rows.
fn sample(rows: &[Row]) -> Vec<Row> {
    const TOP: usize = 48;
    /// Holds whole entries of two, three or four lines.
    const RUN: usize = 12;
    const RUNS: usize = 6;
    const CELL_BYTES: usize = 1000;
    let (top, rest) = rows.split_at(rows.len().min(TOP));
    let runs = rest.chunks(RUN).step_by(1 + rest.len() / (RUN * RUNS));
    let mut sample: Vec<Row> = top.iter().chain(runs.flatten()).cloned().collect();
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
    /// By line.
    answers: BTreeMap<usize, Vec<String>>,
}

impl<'a> Candidate<'a> {
    fn new(plan: Plan<'a>, sample: &[Row]) -> Self {
        let rows = plan::fitted(&plan.roles, sample.to_vec());
        let (parts, cost) = plan.judge(&rows);
        let mut answers: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (row, _) in rows.iter().zip(parts).filter(|(_, part)| part.is_entry()) {
            for (answer, _) in plan.answers(row).into_iter().map(split_aside) {
                let bare = answer.trim_matches(|c: char| !c.is_alphanumeric());
                answers.entry(row.line).or_default().push(bare.to_owned());
            }
        }
        Self {
            plan,
            cost,
            answers,
        }
    }

    /// If a rival came close: what it lost by on each line where the answers differ, and the first
    /// such line. A plan that no setting could choose instead of this one is no rival.
    fn margin(&self, rival: &Self) -> Option<(f32, usize)> {
        let differs = |line: &&usize| self.answers.get(line) != rival.answers.get(line);
        let [own, other] =
            [self, rival].map(|it| Vec::from_iter(it.answers.keys().filter(differs)));
        let margin = (rival.cost - self.cost) / own.len().max(other.len()) as f32;
        let format = rival.plan.layout.format();
        let has_setting = format == Format::Table || format != self.plan.layout.format();
        (has_setting && margin < CLOSE).then_some((margin, **own.first().or(other.first())?))
    }

    /// The warning that says what a rival would have read, and how to get that; or a tie's refusal.
    fn doubt(&self, rival: &Self, margin: f32, line: usize) -> Result<Error, Error> {
        let shown = |it: &Self| Some(quote(&it.answers.get(&line)?.join(" | ")));
        let [own, other] = [self, rival].map(|it| shown(it).unwrap_or("nothing".into()));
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
                doubt.cause += &format!(", but column {number} ({other}, ...) may hold answers");
                return Ok(doubt.advise("if it does", Setting::Columns, &roles));
            }
            (Layout::Separated(mark), _) => (Setting::Separator, mark.0.replace('\t', "tab")),
            _ => (Setting::Format, formats[1].to_string()),
        };
        Ok(doubt.advise(&format!("to read {other} instead"), setting, &value))
    }
}

fn no_answers(line: usize) -> Error {
    let error = Error::at(line, "no column looks like answers");
    error.advise("to say which it is", Setting::Columns, "")
}
