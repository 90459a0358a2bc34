//! Reading what does not say what it is.
//!
//! 1. [`lines`] and [`markers`] drop comments, rules, bullets and numbering.
//! 2. [`layout`] lists the ways to cut the lines into fields, [`header`] finds the header of each,
//!    and [`plan`] lists the roles that its columns may have. Options only shorten these lists.
//! 3. [`score`] prices every plan on one sample, by the [`weights`], and the cheapest wins.
//! 4. [`apply`] reads the whole list by it. A close runner-up becomes the warning and its advice.

mod apply;
mod fields;
mod header;
mod layout;
mod lines;
mod markers;
mod plan;
mod reshape;
mod score;
mod separator;
mod spaces;
mod weights;

use std::collections::BTreeMap;

pub(super) use header::{has_header, may_be_header};
pub(super) use lines::{Line, content};
pub(super) use markers::{after_number, strip_markers};

use super::entry::Draft;
use super::message::quote;
use super::row::Row;
use super::shape::{self, Case, case_of};
use super::{Column, Error, Format, MAX_FIELDS, Notes, Options, Setting, names};
use header::Header;
use layout::Layout;
use plan::Plan;

/// More rows than this above a list are not a title.
const MAX_TITLE_ROWS: usize = 4;
/// The share that makes something the rule in a list.
const MOST: f32 = 0.8;

/// Whether a text alone would pass for an answer.
pub(super) fn is_like_answer(text: &str) -> bool {
    fields::answer_cost(text, true) < weights::OUTLIER
}

/// The answer that a line would have, if it reads as an entry, and whether a clue follows it.
pub(super) fn likely_answer(text: &str) -> Option<(&str, bool)> {
    let at_case = spaces::clue_start(text).map(|start| (spaces::split_after(text, start).0, true));
    let cuts = [separator::first_field(text)]
        .into_iter()
        .chain(at_case.filter(|_| !shape::ends_like_sentence(text)));
    cuts.into_iter().find(|(answer, _)| is_like_answer(answer))
}

/// Reads the [`content`] of a text, or of a sheet's only column.
pub(super) fn read_lines(
    mut lines: Vec<Line>,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Draft>, Error> {
    if let Some(drafts) = scored_words(&lines, options) {
        notes.reading.format = Format::Points;
        return Ok(drafts);
    }
    strip_markers(&mut lines);
    let mut sampled = sample(&lines);
    for line in &mut sampled {
        /// Cheap to split in many ways.
        const SAMPLED_BYTES: usize = 1000;
        line.text = &line.text[..line.text.floor_char_boundary(SAMPLED_BYTES)];
    }
    let mut candidates = Vec::new();
    for layout in Layout::candidates(&sampled, options) {
        candidates.extend(Candidate::all(
            layout,
            layout.rows(&sampled),
            None,
            options,
            notes,
        ));
    }
    let (plan, doubt) = choose(candidates, options)?;
    if let Layout::Separated(separator) = plan.layout {
        if lines
            .iter()
            .map(|line| separator.count_in(line.text))
            .sum::<usize>()
            > MAX_FIELDS
        {
            return Err(Error::too_many_fields());
        }
        notes.reading.separator = Some(separator.0.to_owned());
    }
    apply::read(&plan, plan.layout.rows(&lines), doubt, options, notes)
}

/// Reads rows that a parser gave. With `headed`, the format says that the first is the header.
pub(super) fn read_rows(
    mut rows: Vec<Row>,
    headed: bool,
    options: &Options,
    notes: &mut Notes,
) -> Result<Vec<Draft>, Error> {
    reshape::close_up(&mut rows);
    let header = (headed && options.header != Some(false)).then_some(Header::Given(0));
    let candidates = Candidate::all(Layout::Parsed, sample(&rows), header, options, notes);
    let (plan, doubt) = choose(candidates, options)?;
    apply::read(&plan, rows, doubt, options, notes)
}

/// A list in which every line is `WORD POINTS` leaves nothing to guess.
fn scored_words(lines: &[Line], options: &Options) -> Option<Vec<Draft>> {
    let is_table = options.separator.is_some()
        || options.columns.is_some()
        || options.header == Some(true)
        || lines.iter().all(|line| line.text.trim().contains('\t'));
    // `Week 12` above lines in another case is a title.
    let is_capitalized = |line: &Line| case_of(line.text) == Case::Capitalized;
    let titled = matches!(lines, [first, second, ..] if is_capitalized(first) && !is_capitalized(second) && names::sounds_like_title(first.text));
    if is_table || titled || !matches!(options.format, None | Some(Format::Points)) {
        return None;
    }
    let draft = |line: &Line| {
        line.scored_word()
            .map(|(word, points)| Draft::new(line.number, word, "", points))
    };
    lines.iter().map(draft).collect()
}

/// The top of a list, and runs from all over the rest.
fn sample<T: Clone>(items: &[T]) -> Vec<T> {
    const TOP: usize = 48;
    /// Holds whole entries of two, three or four lines.
    const RUN: usize = 12;
    const RUNS: usize = 6;
    let (top, rest) = items.split_at(items.len().min(TOP));
    let runs = rest.chunks(RUN).step_by(1 + rest.len() / (RUN * RUNS));
    top.iter().chain(runs.flatten()).cloned().collect()
}

/// A plan, and how it read the sample.
struct Candidate<'a> {
    plan: Plan<'a>,
    cost: f32,
    /// By line.
    answers: BTreeMap<usize, Vec<String>>,
}

impl<'a> Candidate<'a> {
    fn all(
        layout: Layout<'a>,
        mut rows: Vec<Row>,
        header: Option<Header>,
        options: &Options,
        notes: &Notes,
    ) -> Vec<Self> {
        apply::reshape(layout, &mut rows, options);
        let in_sheet = notes.reading.sheet.is_some() || options.is_named(&["csv", "tsv", "tab"]);
        let at = match header.unwrap_or_else(|| Header::find(&rows, options, in_sheet)) {
            Header::Likely(_) | Header::Unlikely(_)
                if matches!(layout.format(), Format::Pairs | Format::Clues) =>
            {
                Header::None
            }
            found => found,
        };
        let (titles, header) = at.take(&mut rows);
        let judge = |plan: Plan<'a>| {
            let mut rows = rows.clone();
            rows.iter_mut().for_each(|row| plan::fit(row, &plan.roles));
            let verdict = plan.judge(&rows, options);
            let mut answers: BTreeMap<usize, Vec<String>> = BTreeMap::new();
            for (row, _) in rows
                .iter()
                .zip(&verdict.parts)
                .filter(|(_, part)| part.is_entry())
            {
                let bare = |answer| {
                    shape::split_aside(answer)
                        .0
                        .trim_matches(|c: char| !c.is_alphanumeric())
                        .to_owned()
                };
                answers
                    .entry(row.line)
                    .or_default()
                    .extend(plan.answers(row).into_iter().map(bare));
            }
            let above = titles.len() + usize::from(header.is_some());
            Self {
                plan,
                cost: verdict.cost + verdict.usual * above as f32,
                answers,
            }
        };
        Plan::candidates(layout, at, header.as_ref(), &rows, options)
            .into_iter()
            .map(judge)
            .collect()
    }

    /// By how much a rival lost on each line where the answers differ, and the first such line.
    fn margin(&self, rival: &Self) -> Option<(f32, usize)> {
        let differs = |line: &&usize| self.answers.get(line) != rival.answers.get(line);
        let own: Vec<&usize> = self.answers.keys().filter(differs).collect();
        let other: Vec<&usize> = rival.answers.keys().filter(differs).collect();
        let lines = own.len().max(other.len()) as f32;
        Some((
            (rival.cost - self.cost) / lines,
            **own.first().or(other.first())?,
        ))
    }

    /// Says what the rival would have read on a line, and how to get that.
    fn doubt(&self, rival: &Self, line: usize) -> Error {
        let shown = |candidate: &Self| {
            candidate
                .answers
                .get(&line)
                .map(|answers| quote(&answers.join(" | ")))
        };
        let (own, other) = (shown(self).unwrap_or_default(), shown(rival));
        let what = if self.plan.layout == Layout::Lines {
            "one phrase"
        } else {
            "the answer"
        };
        let (plan, took) = (
            &rival.plan,
            if own.is_empty() {
                "found no answer here".to_owned()
            } else {
                format!("took {own} for {what}")
            },
        );
        let condition = other.as_ref().map_or("if it is none".to_owned(), |other| {
            format!("if it is {other}")
        });
        let (setting, value) = match (plan.layout, plan.position(Column::Word)) {
            (_, None) => (Setting::Format, Format::Words.to_string()),
            (layout, Some(word))
                if layout == self.plan.layout && layout.format() == Format::Table =>
            {
                let cause = format!(
                    "{took}, but column {} ({}, ...) may hold answers",
                    word + 1,
                    other.unwrap_or_default()
                );
                return Error::at(line, cause).advise(
                    "if it does",
                    Setting::Columns,
                    &Column::list(&plan.roles),
                );
            }
            (Layout::Separated(separator), _) => {
                (Setting::Separator, separator.0.replace('\t', "tab"))
            }

            (layout, _) => (Setting::Format, layout.format().to_string()),
        };
        Error::at(line, took).advise(&condition, setting, &value)
    }
}

/// The cheapest plan, and the warning if another came close.
fn choose<'a>(
    candidates: Vec<Candidate<'a>>,
    options: &Options,
) -> Result<(Plan<'a>, Option<Error>), Error> {
    if options
        .columns
        .as_ref()
        .is_some_and(|roles| !roles.contains(&Column::Word))
    {
        return Err(Error::new("one of the columns must be word"));
    }

    let best = candidates
        .iter()
        .min_by(|a, b| a.cost.total_cmp(&b.cost))
        .ok_or_else(|| apply::no_answers(1))?;
    let rivals = candidates
        .iter()
        .filter(|rival| {
            rival.plan.layout.format() == Format::Table
                || rival.plan.layout.format() != best.plan.layout.format()
        })
        .filter_map(|rival| Some((best.margin(rival)?, rival)));
    let closest = rivals.min_by(|((a, _), _), ((b, _), _)| a.total_cmp(b));
    let Some(((margin, line), rival)) = closest.filter(|((margin, _), _)| *margin < weights::CLOSE)
    else {
        return Ok((best.plan.clone(), None));
    };
    let formats = [best, rival].map(|candidate| candidate.plan.layout.format());
    if margin < weights::TIE && formats.contains(&Format::Lines) && formats.contains(&Format::Clues)
    {
        let whole = if formats[0] == Format::Lines {
            best
        } else {
            rival
        };
        let text = whole
            .answers
            .get(&line)
            .map_or_else(String::new, |answers| answers.concat());
        return Err(
            Error::at(line, format!("{} reads in several ways", quote(&text)))
                .advise("if it is a phrase", Setting::Format, "lines")
                .advise("if it is an answer and its clue", Setting::Format, "clues")
                .advise("if it is several answers", Setting::Format, "words"),
        );
    }
    Ok((best.plan.clone(), Some(best.doubt(rival, line))))
}
