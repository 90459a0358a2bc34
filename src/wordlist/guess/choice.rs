//! The cheapest plan, and the one that came closest to it.

use std::collections::BTreeMap;

use super::header::Header;
use super::layout::Layout;
use super::plan::Plan;
use super::reshape::to_entry_rows;
use super::weights::{CLOSE, TIE};
use crate::wordlist::message::quote;
use crate::wordlist::row::Row;
use crate::wordlist::shape::split_aside;
use crate::wordlist::{Column, Error, Format, MAX_ANSWER_CELLS, Notes, Options, Setting};

pub struct Candidates<'a> {
    all: Vec<Candidate<'a>>,
    options: &'a Options,
    in_sheet: bool,
}

/// A plan, and how it read the sample.
struct Candidate<'a> {
    plan: Plan<'a>,
    cost: f32,
    has_header: bool,
    /// By line.
    answers: BTreeMap<usize, Vec<String>>,
}

impl<'a> Candidates<'a> {
    pub fn new(options: &'a Options, notes: &Notes) -> Self {
        let in_sheet = notes.reading.sheet.is_some() || options.is_named(&["csv", "tsv", "tab"]);
        Self {
            all: Vec::new(),
            options,
            in_sheet,
        }
    }

    /// Scores every plan for the sample in one layout.
    pub fn add(&mut self, layout: Layout<'a>, mut rows: Vec<Row>, given: Option<Header>) {
        to_entry_rows(layout, &mut rows, self.options);
        let mut at = given.unwrap_or_else(|| Header::find(&rows, self.options, self.in_sheet));
        let has_columns = !matches!(layout.format(), Format::Pairs | Format::Clues);
        if !has_columns && matches!(at, Header::Likely(_) | Header::Unlikely(_)) {
            at = Header::None;
        }
        let (titles, header) = at.take(&mut rows);
        let above = titles.len() + usize::from(header.is_some());
        for plan in Plan::candidates(layout, at, header.as_ref(), &rows, self.options) {
            let rows = plan.fitted(rows.clone());
            let verdict = plan.judge(&rows, self.options);
            let mut answers: BTreeMap<usize, Vec<String>> = BTreeMap::new();
            for (row, part) in rows.iter().zip(&verdict.parts) {
                for answer in plan.answers(row).iter().filter(|_| part.is_entry()) {
                    let (named, _) = split_aside(answer);
                    let bare = named.trim_matches(|c: char| !c.is_alphanumeric());
                    answers.entry(row.line).or_default().push(bare.to_owned());
                }
            }
            let cost = verdict.cost + verdict.usual * above as f32;
            self.all.push(Candidate {
                plan,
                cost,
                has_header: header.is_some(),
                answers,
            });
        }
    }

    /// The cheapest plan, and the warning if one with other answers came close.
    pub fn choose(&self) -> Result<(&Plan<'a>, Option<Error>), Error> {
        let given = self.options.columns.as_ref();
        if given.is_some_and(|roles| !roles.contains(&Column::Word)) {
            return Err(Error::new("one of the columns must be word"));
        }
        let by_cost = |a: &&Candidate, b: &&Candidate| a.cost.total_cmp(&b.cost);
        let cheapest = self.all.iter().min_by(by_cost);
        let mut best = cheapest.ok_or_else(|| no_answers(1))?;
        // Hundreds of idle columns cost more than their header does as one impossible answer.
        if best.begins_overlong() {
            let headed = self.all.iter().filter(|other| other.has_header);
            best = headed.min_by(by_cost).unwrap_or(best);
        }
        let dearer = self.all.iter().filter(|rival| rival.cost >= best.cost);
        let rivals = dearer.filter_map(|rival| best.margin(rival));
        let closest = rivals.min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((margin, line, rival)) = closest.filter(|(margin, ..)| *margin < CLOSE) else {
            return Ok((&best.plan, None));
        };
        let whole = match [best, rival].map(|candidate| candidate.plan.layout.format()) {
            [Format::Lines, Format::Clues] if margin < TIE => best,
            [Format::Clues, Format::Lines] if margin < TIE => rival,
            _ => return Ok((&best.plan, Some(best.doubt(rival, line)))),
        };
        let cause = format!("{} reads in several ways", whole.shown(line));
        Err(Error::at(line, cause)
            .advise("if it is a phrase", Setting::Format, "lines")
            .advise("if it is an answer and its clue", Setting::Format, "clues")
            .advise("if it is several answers", Setting::Format, "words"))
    }
}

impl Candidate<'_> {
    /// By how much a rival lost on each line where the answers differ, and the first such line.
    /// A plan that no setting could choose instead of this one is no rival.
    fn margin<'r, 'a>(&self, rival: &'r Candidate<'a>) -> Option<(f32, usize, &'r Candidate<'a>)> {
        let differs = |line: &&usize| self.answers.get(line) != rival.answers.get(line);
        let own: Vec<&usize> = self.answers.keys().filter(differs).collect();
        let other: Vec<&usize> = rival.answers.keys().filter(differs).collect();
        let first = **own.first().or(other.first())?;
        let margin = (rival.cost - self.cost) / own.len().max(other.len()) as f32;
        let format = rival.plan.layout.format();
        (format == Format::Table || format != self.plan.layout.format())
            .then_some((margin, first, rival))
    }

    fn begins_overlong(&self) -> bool {
        let first = self.answers.values().flatten().next();
        first.is_some_and(|answer| answer.chars().count() > MAX_ANSWER_CELLS)
    }

    fn shown(&self, line: usize) -> String {
        let answers = self.answers.get(&line);
        answers.map_or("nothing".to_owned(), |answers| quote(&answers.join(" | ")))
    }

    /// Says what the rival would have read on a line, and how to get that.
    fn doubt(&self, rival: &Self, line: usize) -> Error {
        let (own, other) = (self.shown(line), rival.shown(line));
        let is_whole = self.plan.layout == Layout::Lines;
        let what = if is_whole { "one phrase" } else { "the answer" };
        let mut cause = format!("took {own} for {what}");
        let (setting, value) = match (rival.plan.layout, rival.plan.position(Column::Word)) {
            (_, None) => (Setting::Format, Format::Words.to_string()),
            (layout, Some(word)) if layout == self.plan.layout => {
                cause += &format!(", but column {} ({other}, ...) may hold answers", word + 1);
                let roles = Column::list(&rival.plan.roles);
                return Error::at(line, cause).advise("if it does", Setting::Columns, &roles);
            }
            (Layout::Separated(mark), _) => (Setting::Separator, mark.0.replace('\t', "tab")),
            (layout, _) => (Setting::Format, layout.format().to_string()),
        };
        Error::at(line, cause).advise(&format!("to read {other} instead"), setting, &value)
    }
}

pub fn no_answers(line: usize) -> Error {
    let error = Error::at(line, "no column looks like answers");
    error.advise("to say which it is", Setting::Columns, "")
}
