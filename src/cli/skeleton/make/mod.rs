//! `klique skeleton make`.

mod look;
mod target;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::words::ListArgs;
use super::{ask_solver, board};
use crate::cli::budget::SearchFlags;
use crate::cli::follow::{Update, follow};
use crate::cli::live::Live;
use crate::cli::{Failure, Status, output};
use crate::export::{Crossword, Format, Options, Rendered};
use crate::output_lines::skeleton::{LastLine, Line, WHY_NO_PUZZLE};
use crate::search::{Budget, Outcome, Report, Solutions};
use crate::skeleton::{Brief, Layout, LeftOut, Puzzle, Request, Size};
use crate::wordlist::{Column, WordList};
use look::Look;
use target::Target;

const DEFAULT_TIME: Option<Duration> = Some(Duration::from_secs(2));
/// Enough to place the words of a worksheet somehow.
const REHEARSAL_STEPS: u64 = 30_000;

#[derive(clap::Args)]
#[command(
    override_usage = "klique skeleton make [OPTIONS] <FILE> [-o <OUT>...]",
    after_help = "The search takes 2s unless --time or --steps says otherwise, and ends early on a proof.",
    mut_arg("file", |file| file.required(false).default_value("").hide_default_value(true))
)]
pub(in crate::cli) struct Make {
    /// Files to write: .pdf, .svg, .html, .ipuz, .puz or .txt [default: print the puzzle as text]
    #[arg(short, long, value_name = "OUT", num_args = 1..)]
    output: Vec<PathBuf>,
    /// The board, like 15 or 12x18 [default: as small as can be found]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// Print each better layout as a line of JSON, and then the outcome
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    list: ListArgs,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    search: SearchFlags,
}

impl Make {
    pub(super) async fn run(mut self) -> Result<Status, Failure> {
        self.find_list()?;
        let targets = self
            .output
            .iter()
            .map(|path| Target::new(path, &self.list.file));
        let targets: Vec<Target> = targets.collect::<Result<_, _>>()?;
        let list = self.list.load()?;
        let options = self.look.options(&list)?;
        let brief = self.brief(&list)?;
        let budget = self.search.budget(DEFAULT_TIME)?;
        self.warn_of_unused_numbers(&list);
        rehearse(&brief, &list, &options, &targets).await?;

        let report = self.search(&brief, budget).await?;
        match report.outcome() {
            Outcome::Optimal(puzzle) | Outcome::BestSoFar(puzzle) => {
                let crossword = Crossword::new(&list, puzzle.layout(), &options)?;
                write_files(&crossword, &targets)?;
                self.print(&crossword, puzzle.layout(), &targets)?;
                self.warn_of(&brief.left_out(puzzle), &list);
            }
            Outcome::Impossible => output::note(format_args!("No puzzle: {WHY_NO_PUZZLE}.")),
            Outcome::NothingYet => output::note("No puzzle: the search was stopped too soon."),
        }
        if self.json {
            output::json(&LastLine::of_make(&brief, &report))?;
        }
        Ok(Status::of(report.outcome()))
    }

    /// In `make -o out.pdf list.txt`, the parser takes the list for one more output.
    fn find_list(&mut self) -> Result<(), Failure> {
        if self.list.file.path() == Some(Path::new("")) {
            let last = self.output.pop().filter(|_| !self.output.is_empty());
            let missing = || {
                Failure::new(
                    "no word list given, as in: klique skeleton make words.csv -o puzzle.pdf",
                )
            };
            self.list.file = last.ok_or_else(missing)?.into_os_string().into();
        }
        Ok(())
    }

    fn brief(&self, list: &WordList) -> Result<Brief, Failure> {
        let brief = Brief::new(list.to_words()).map_err(|cause| self.list.file.failure(cause))?;
        Ok(match self.size {
            Some(size) => brief.size(size),
            None => brief,
        })
    }

    async fn search(&self, brief: &Brief, budget: Budget) -> Result<Report<Puzzle>, Failure> {
        let puzzles = start(brief, budget).await?;
        let mut live = Live::on_terminal().filter(|_| !self.json);
        let mut best = None;
        follow(puzzles, move |update, search| {
            match update {
                Update::Better(puzzle) if self.json => {
                    output::json(&Line::of_puzzle(&puzzle, search.elapsed()))?
                }
                Update::Better(puzzle) => best = Some(puzzle),
                Update::Tick => {
                    if let (Some(live), Some(best)) = (&mut live, &best) {
                        live.draw(&progress(best.layout(), search.elapsed()));
                    }
                }
            }
            Ok(())
        })
        .await
    }

    /// The puzzle itself if no file holds it, and else a look at what was written.
    fn print(
        &self,
        crossword: &Crossword,
        layout: &Layout,
        targets: &[Target],
    ) -> Result<(), Failure> {
        if self.json {
            return Ok(());
        }
        let text = if targets.is_empty() {
            String::from_utf8_lossy(crossword.render(Format::Text)?.bytes()).into_owned()
        } else {
            let names: Vec<String> = targets
                .iter()
                .map(|target| target.path.display().to_string())
                .collect();
            format!("Wrote {}: {}.", names.join(", "), tally(layout))
        };
        output::line(output::printable(text.trim_end()))
    }

    /// In `Hastings,1066` the number may be meant as the clue.
    fn warn_of_unused_numbers(&self, list: &WordList) {
        let reading = list.reading();
        if reading.header_line.is_none() && reading.columns == [Column::Word, Column::Points] {
            output::warn(format_args!(
                "{}: took the numbers for points, which a puzzle does not use; if they are clues, use --columns word,clue",
                self.list.file
            ));
        }
    }

    fn warn_of(&self, left_out: &[LeftOut], list: &WordList) {
        if !self.json {
            board::list_left_out(left_out)
                .into_iter()
                .for_each(output::note);
        }
        for entry in self.look.reveal.iter().filter_map(|typed| list.find(typed)) {
            if left_out
                .iter()
                .any(|absent| absent.word().id() == entry.id())
            {
                output::warn(format_args!(
                    "cannot reveal {}, which is left out",
                    entry.word()
                ));
            }
        }
    }
}

async fn start(brief: &Brief, budget: Budget) -> Result<Solutions<Puzzle>, Failure> {
    ask_solver(|out| Request::make(brief.clone(), budget, out)).await
}

/// Renders a rough puzzle, so that a format refuses a letter before the search and not after it.
/// The list itself would be too strict a test, since some of its words may fit in no puzzle.
async fn rehearse(
    brief: &Brief,
    list: &WordList,
    options: &Options,
    targets: &[Target],
) -> Result<(), Failure> {
    if targets.is_empty() {
        return Ok(());
    }
    let budget = Budget::steps(REHEARSAL_STEPS).threads(1);
    let report = start(brief, budget).await?.finish().await;
    if let Some(puzzle) = report.outcome().best() {
        render(&Crossword::new(list, puzzle.layout(), options)?, targets)?;
    }
    Ok(())
}

fn render(crossword: &Crossword, targets: &[Target]) -> Result<Vec<Rendered>, Failure> {
    let render = |target: &Target| {
        crossword
            .render(target.format)
            .map_err(|cause| target.failure(cause))
    };
    targets.iter().map(render).collect()
}

/// Renders every file before writing any, so that a refusal leaves no old and new ones mixed.
fn write_files(crossword: &Crossword, targets: &[Target]) -> Result<(), Failure> {
    let files = render(crossword, targets)?;
    for (target, file) in targets.iter().zip(files) {
        output::write_file(&target.path, file.bytes())?;
        for notice in file.notices() {
            output::warn(format_args!("{}: {notice}", target.path.display()));
        }
    }
    Ok(())
}

fn progress(best: &Layout, elapsed: Duration) -> String {
    let rows = board::draw(best).join("\n");
    format!(
        "{}; {:.1} s (Ctrl-C stops)\n{rows}",
        tally(best),
        elapsed.as_secs_f64()
    )
}

/// Like `12 words on 9x10, with 14 crossings`.
fn tally(layout: &Layout) -> String {
    let count =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (words, crossings) = (
        count(layout.places().len(), "word"),
        count(layout.crossings(), "crossing"),
    );
    format!("{words} on {}, with {crossings}", layout.size())
}
