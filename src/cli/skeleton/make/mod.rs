//! `klique skeleton make`.

mod look;
mod progress;
mod target;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::words::ListArgs;
use super::{ask_solver, board};
use crate::cli::budget::SearchFlags;
use crate::cli::follow::follow;
use crate::cli::{Failure, Status, output};
use crate::export::{Crossword, Format, Options};
use crate::output_lines::skeleton::{LastLine, WHY_NO_PUZZLE};
use crate::search::Outcome;
use crate::skeleton::{self, Brief, Layout, Request, Size};
use crate::wordlist::WordList;
use look::{Look, with_flag};
use progress::{JsonLines, Progress, tally};
use target::Target;

const DEFAULT_TIME: Option<Duration> = Some(Duration::from_secs(2));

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
    /// Replace a .txt file even if it holds something other than a puzzle
    #[arg(long)]
    force: bool,
    /// The board, like 15 or 12x18 [default: as small as can be found]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// Use this many of the list's words, chosen by the seed [default: all]
    #[arg(long, value_name = "N")]
    words: Option<NonZeroUsize>,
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
            .map(|path| Target::new(path, &self.list.file, self.force));
        let targets: Vec<Target> = targets.collect::<Result<_, _>>()?;
        let list = self.list.load_for_all_words()?;
        let options = self.look.options(&list)?;
        let brief = self.brief(&list, &options)?;
        let budget = self.search.budget(DEFAULT_TIME)?;

        let crossword = |layout: &Layout| Crossword::new(&list, layout, &options);
        let try_formats = |layout: &Layout| {
            let crossword = crossword(layout)?;
            let mut targets = targets.iter();
            targets.try_for_each(|target| target.render(&crossword).map(drop))
        };
        let mut unprinted = JsonLines::default();
        let trial = (!targets.is_empty()).then_some(&try_formats as _);
        let mut progress = Progress::new(self.json, trial, &mut unprinted);
        let puzzles = ask_solver(|out| Request::make(brief.clone(), budget, out)).await?;
        let report = follow(puzzles, move |update, search| {
            progress.show(update, search.elapsed())
        })
        .await?;
        match report.outcome() {
            Outcome::Optimal(puzzle) | Outcome::BestSoFar(puzzle) => {
                let crossword = crossword(puzzle.layout())?;
                target::write_all(&targets, &crossword)?;
                unprinted.print()?;
                self.print(&crossword, puzzle.layout(), &targets)?;
                if !self.json {
                    let lines = board::list_left_out(&brief.left_out(puzzle));
                    lines.into_iter().for_each(output::note);
                }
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

    fn brief(&self, list: &WordList, options: &Options) -> Result<Brief, Failure> {
        let count = self.words.map(NonZeroUsize::get);
        let brief = options.brief(list, self.size, count, self.search.seed);
        let brief = brief.map_err(|cause| match cause {
            skeleton::Error::TooManyWords => {
                let advice = "choose fewer with --words, as in --words 20";
                self.list.file.failure(format_args!("{cause}; {advice}"))
            }
            _ => self.list.file.failure(cause),
        })?;
        let usable = brief.words().len();
        if let Some(count) = count.filter(|&count| usable < count) {
            output::warn(format_args!(
                "--words {count}: the list has only {usable} that can be used"
            ));
        }
        Ok(brief)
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
        if !targets.is_empty() {
            let summary = format!("Wrote {}: {}.", target::names(targets), tally(layout));
            return output::line(output::printable(&summary));
        }
        let text = crossword.render(Format::Text)?;
        output::line(output::printable(
            String::from_utf8_lossy(text.bytes()).trim_end(),
        ))?;
        for (notice, setting) in text.notices_with_settings() {
            output::warn(with_flag(notice, setting));
        }
        Ok(())
    }
}
