//! Reading what does not say what it is.
//!
//! 1. [`lines`] and [`markers`] drop comments, rules, bullets and numbering.
//! 2. [`layout`] lists the ways to cut the lines into fields, [`header`] finds the header of each,
//!    and [`plan`] lists the roles that its columns may have. Options only shorten these lists.
//! 3. [`score`] prices every plan on one sample, by the [`weights`].
//! 4. [`choice`] takes the cheapest. A close runner-up becomes the warning and its advice.
//! 5. [`apply`] reads the whole list by that plan, and [`checks`] looks over the result.

mod apply;
mod checks;
mod choice;
mod fields;
mod header;
mod headings;
mod layout;
mod lines;
mod markers;
mod plan;
mod reshape;
mod score;
mod separator;
mod spaces;
mod weights;

pub(super) use header::{has_header, may_be_header};
pub(super) use lines::{Line, content};
pub(super) use markers::{after_number, strip_markers};

use super::entry::Drafts;
use super::row::Row;
use super::shape::{self, Case, case_of};
use super::{Error, Format, MAX_COLUMNS, MAX_FIELDS, Notes, Options, names};
use apply::Reader;
use choice::Candidates;
use header::Header;
use layout::Layout;

/// More rows than this above a list are not a title.
const MAX_TITLE_ROWS: usize = 4;
/// The share that makes something the rule in a list.
const MOST: f32 = 0.8;
/// So much of a line or a cell is cheap to split in many ways.
const SAMPLED_BYTES: usize = 1000;

/// Whether a text alone would pass for an answer.
pub(super) fn is_like_answer(text: &str) -> bool {
    fields::answer_cost(text, true) < weights::OUTLIER
}

/// The answer that a line would have, if it reads as an entry, and whether a clue follows it.
pub(super) fn likely_answer(text: &str) -> Option<(&str, bool)> {
    let start = spaces::clue_start(text).filter(|_| !shape::ends_like_sentence(text));
    let at_case = start.map(|start| (spaces::split_after(text, start).0, true));
    let mut cuts = [separator::first_field(text)].into_iter().chain(at_case);
    cuts.find(|(answer, _)| is_like_answer(answer))
}

/// Reads the [`content`] of a text, or of a sheet's only column.
pub(super) fn read_lines(mut lines: Vec<Line>, options: &Options, notes: &mut Notes) -> Drafts {
    let scored = || lines.iter().map(Line::scored_word).collect();
    if let Some(Some(drafts)) = may_be_scored_words(&lines, options).then(scored) {
        notes.reading.format = Format::Points;
        return Ok(drafts);
    }
    strip_markers(&mut lines);
    let mut sampled = sample(&lines);
    for line in &mut sampled {
        line.text = &line.text[..line.text.floor_char_boundary(SAMPLED_BYTES)];
    }
    let mut candidates = Candidates::new(options, notes);
    for layout in Layout::candidates(&sampled, options) {
        candidates.add(layout, layout.rows(&sampled), None);
    }
    let (plan, doubt) = candidates.choose()?;
    if let Layout::Separated(separator) = plan.layout {
        let cuts = lines.iter().map(|line| separator.count_in(line.text));
        if cuts.sum::<usize>() > MAX_FIELDS {
            return Err(Error::too_many_fields());
        }
        notes.reading.separator = Some(separator.0.to_owned());
    }
    Reader::new(plan, options, notes).read(plan.layout.rows(&lines), doubt)
}

/// Reads rows that a parser gave. With `headed`, the format says that the first is the header.
pub fn read_rows(mut rows: Vec<Row>, headed: bool, options: &Options, notes: &mut Notes) -> Drafts {
    reshape::close_up(&mut rows);
    let header = (headed && options.header != Some(false)).then_some(Header::Given(0));
    let mut candidates = Candidates::new(options, notes);
    let mut sampled = sample(&rows);
    for row in &mut sampled {
        row.shorten(MAX_COLUMNS, SAMPLED_BYTES);
    }
    candidates.add(Layout::Parsed, sampled, header);
    let (plan, doubt) = candidates.choose()?;
    Reader::new(plan, options, notes).read(rows, doubt)
}

/// A list in which every line is `WORD POINTS` leaves nothing to guess, unless it is a table or
/// begins with a title such as `Week 12`.
fn may_be_scored_words(lines: &[Line], options: &Options) -> bool {
    let is_capitalized = |line: &Line| case_of(line.text) == Case::Capitalized;
    let titled = matches!(lines, [first, second, ..]
        if is_capitalized(first) && !is_capitalized(second) && names::sounds_like_title(first.text));
    let is_told = options.separator.is_some() || options.columns.is_some();
    let is_tabbed = lines.iter().all(|line| line.text.trim().contains('\t'));
    matches!(options.format, None | Some(Format::Points))
        && !(titled || is_told || is_tabbed || options.header == Some(true))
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
