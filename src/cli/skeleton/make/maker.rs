//! One run of `make`: from a document to its layouts, and on to the files.

use std::collections::HashSet;
use std::time::Duration;

use super::look::with_flag;
use super::progress::{JsonLines, Progress, tally};
use super::target::{self, Target};
use super::{Make, source};
use crate::cli::follow::follow;
use crate::cli::skeleton::{ask_solver, board};
use crate::cli::{Failure, Status, output};
use crate::export::{Crossword, Document, Format, Rendered};
use crate::output_lines::skeleton::{LastLine, Line, WHY_NO_PUZZLE};
use crate::search::{Budget, Ending, Outcome, Report};
use crate::skeleton::{self, Brief, Layout, LeftOut, Puzzle, Request};

pub(super) struct Maker<'a> {
    pub flags: &'a Make,
    /// It has no layout.
    pub document: Document,
    pub targets: Vec<Target>,
    pub unprinted: JsonLines,
}

/// A layout that is to be written.
pub(super) struct Made {
    pub layout: Layout,
    pub left_out: Vec<LeftOut>,
    /// Whether the user has asked the command to end.
    pub is_last: bool,
}

impl Maker<'_> {
    /// The saved layout if it still serves, and else what a search finds.
    pub async fn first(
        &mut self,
        earlier: Option<&Document>,
    ) -> Result<Result<Made, Status>, Failure> {
        if let Some(layout) = earlier.and_then(|earlier| self.document.layout_from(earlier)) {
            return self.saved(layout).map(Ok);
        }
        let kept = earlier.and_then(Document::layout);
        let brief = self.document.brief(kept);
        let brief = brief.map_err(|cause| self.refuse(cause))?;
        let usable = brief.words().len();
        if let Some(count) = self.flags.words.filter(|count| usable < count.get()) {
            output::warn(format_args!(
                "--words {count}: the list has only {usable} that can be used"
            ));
        }
        let budget = self.flags.search.budget_or_steps(Brief::DEFAULT_STEPS)?;
        let report = self.search(&brief, budget, true).await?;
        self.unprinted_line(&LastLine::of_make(&brief, &report));
        match report.outcome() {
            Outcome::Impossible => output::note(format_args!("No puzzle: {WHY_NO_PUZZLE}.")),
            Outcome::NothingYet => output::note("No puzzle: the search was stopped too soon."),
            Outcome::Optimal(puzzle) | Outcome::BestSoFar(puzzle) => {
                kept.inspect(|kept| source::warn_of_moves(kept, puzzle.layout()));
            }
        }
        Ok(Made::of(&brief, &report).ok_or(Status::of(report.outcome())))
    }

    fn saved(&mut self, layout: &Layout) -> Result<Made, Failure> {
        let document = self.document.clone().with_layout(layout)?;
        let puzzle = Puzzle::from(document.layout().unwrap_or(layout).clone());
        let left_out = document.left_out();
        self.unprinted_line(&Line::of_puzzle(&puzzle, Duration::ZERO));
        self.unprinted_line(&LastLine::of_saved(&puzzle, &left_out));
        Ok(Made {
            layout: puzzle.layout().clone(),
            left_out,
            is_last: false,
        })
    }

    pub fn refuse(&self, cause: skeleton::Error) -> Failure {
        let file = &self.flags.list.file;
        match cause {
            skeleton::Error::TooManyWords => {
                let advice = "choose fewer with --words, as in --words 20";
                file.failure(format_args!("{cause}; {advice}"))
            }
            _ => file.failure(cause),
        }
    }

    /// Only the first search tries the formats, and has each of its layouts printed as JSON.
    pub async fn search(
        &mut self,
        brief: &Brief,
        budget: Budget,
        is_first: bool,
    ) -> Result<Report<Puzzle>, Failure> {
        let try_formats = |layout: &Layout| {
            let crossword = [self.document.clone().with_layout(layout)?.crossword()?];
            let mut targets = self.targets.iter().filter(|target| target.is_among(1));
            targets.try_for_each(|target| target.render(&crossword).map(drop))
        };
        let trial = (is_first && !self.targets.is_empty()).then_some(&try_formats as _);
        let mut progress = Progress::new(self.flags.json && is_first, trial, &mut self.unprinted);
        let puzzles = ask_solver(|out| Request::make(brief.clone(), budget, out)).await?;
        follow(puzzles, move |update, search| {
            progress.show(update, search.elapsed())
        })
        .await
    }

    pub fn unprinted_line(&mut self, line: &impl serde::Serialize) {
        if self.flags.json {
            self.unprinted.push(line);
        }
    }

    /// Writes the files, and then says what was made.
    pub fn finish(mut self, made: &[Made]) -> Result<(), Failure> {
        let crossword = |(index, made): (usize, &Made)| {
            let mut options = self.document.options().clone();
            if self.flags.versions.is_some() {
                options = options.version(Some(index + 1));
            }
            let document = self.document.clone().with_options(options);
            document.with_layout(&made.layout)?.crossword()
        };
        let crosswords: Vec<Crossword> = made
            .iter()
            .enumerate()
            .map(crossword)
            .collect::<Result<_, _>>()?;
        let has_files = !self.targets.is_empty();
        self.targets.retain(|target| target.is_among(made.len()));
        target::write_all(&self.targets, &crosswords)?;
        if self.flags.json || made.is_empty() {
            return self.unprinted.print();
        }
        if has_files {
            let summary = format!("Wrote {}: {}.", target::names(&self.targets), summary(made));
            output::line(output::printable(&summary))?;
        } else {
            print(&crosswords)?;
        }
        for (index, version) in made.iter().enumerate() {
            if index == 0 || version.left_out != made[0].left_out {
                let whose = (index > 0).then(|| format!("In version {}:", index + 1));
                let lines = board::list_left_out(&version.left_out);
                let whose = whose.filter(|_| !lines.is_empty());
                whose.into_iter().chain(lines).for_each(output::note);
            }
        }
        Ok(())
    }
}

impl Made {
    pub fn of(brief: &Brief, report: &Report<Puzzle>) -> Option<Self> {
        let puzzle = report.outcome().best()?;
        Some(Self {
            layout: puzzle.layout().clone(),
            left_out: brief.left_out(puzzle),
            is_last: *report.ending() == Ending::Stopped,
        })
    }
}

fn summary(made: &[Made]) -> String {
    if let [only] = made {
        return tally(&only.layout);
    }
    let sizes = made.iter().map(|made| made.layout.size());
    let [least, most] = [
        sizes.clone().min_by_key(|size| size.area()),
        sizes.max_by_key(|size| size.area()),
    ];
    let boards = match least.zip(most).expect("there are several") {
        (least, most) if least.area() == most.area() => least.to_string(),
        (least, most) => format!("{least} to {most}"),
    };
    format!("{} versions, on {boards}", made.len())
}

/// The puzzles as text, when no file is to hold them.
fn print(crosswords: &[Crossword]) -> Result<(), Failure> {
    let texts = crosswords
        .iter()
        .map(|crossword| crossword.render(Format::Text));
    let texts: Vec<_> = texts.collect::<Result<_, _>>()?;
    let pages: Vec<_> = texts
        .iter()
        .map(|text| String::from_utf8_lossy(text.bytes()))
        .collect();
    output::line(output::printable(pages.join("\n").trim_end()))?;
    let mut told = HashSet::new();
    for (notice, setting) in texts.iter().flat_map(Rendered::notices_with_settings) {
        if told.insert(notice) {
            output::warn(with_flag(notice, setting));
        }
    }
    Ok(())
}
