//! `klique skeleton make`.

mod guard;
mod look;
mod maker;
mod progress;
mod source;
mod target;
mod versions;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::words::ListArgs;
use crate::cli::budget::SearchFlags;
use crate::cli::input::Input;
use crate::cli::{Failure, Status};
use crate::skeleton::Size;
use guard::Guard;
use look::Look;
use maker::Maker;
use progress::JsonLines;
use source::Source;
use target::Target;

/// More than any class has pupils.
const MOST_VERSIONS: i64 = 200;

#[derive(clap::Args)]
#[command(
    override_usage = "klique skeleton make [OPTIONS] <FILE> [-o <OUT>...]",
    after_help = "The search takes a few seconds at most. Unless --time is given, the same list, flags and seed\n\
        give the same puzzle, on any number of threads.\n\
        FILE may be a saved .ipuz puzzle, which is printed again with no search.",
    mut_arg("file", |file| file.required(false).default_value("").hide_default_value(true))
)]
pub(in crate::cli) struct Make {
    /// Files to write: .pdf, .svg, .html, .ipuz, .puz or .txt [default: print the puzzle as text]
    #[arg(short, long, value_name = "OUT", num_args = 1..)]
    output: Vec<PathBuf>,
    /// Replace a file even if that loses something, such as a .txt file that is no puzzle
    #[arg(long)]
    force: bool,
    /// The board, like 15 or 12x18 [default: as small as can be found]
    #[arg(long, value_name = "RxC")]
    size: Option<Size>,
    /// Use this many of the list's words, chosen by the seed [default: all]
    #[arg(long, value_name = "N")]
    words: Option<NonZeroUsize>,
    /// Keep the words of this saved .ipuz puzzle where they are, and take its settings
    #[arg(long, value_name = "PUZZLE")]
    start: Option<Input>,
    /// Lay the words of a saved puzzle out anew
    #[arg(long)]
    fresh: bool,
    /// Make this many different grids: one PDF of them all, and NAME-1.html and so on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_VERSIONS))]
    versions: Option<u16>,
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
        let is_list_last = self.find_list()?;
        let source = Source::read(&self)?;
        let guard = Guard {
            file: &self.list.file,
            origin: source.origin,
            list: source.document.list(),
            is_list_last,
            force: self.force,
        };
        let mut targets = Vec::new();
        for path in &self.output {
            targets.extend(Target::for_versions(
                path,
                self.versions.map(usize::from),
                &guard,
            )?);
        }
        let mut maker = Maker {
            flags: &self,
            document: source.document,
            targets,
            unprinted: JsonLines::default(),
        };
        let (made, status) = match maker.first(source.earlier.as_ref()).await? {
            Ok(first) => versions::make(&mut maker, first).await?,
            Err(status) => (Vec::new(), status),
        };
        maker.finish(&made)?;
        Ok(status)
    }

    /// In `make -o out.pdf list.txt`, the parser takes the list for one more output. Says
    /// whether it did.
    fn find_list(&mut self) -> Result<bool, Failure> {
        let is_last = self.list.file.path() == Some(Path::new(""));
        if is_last {
            let last = self.output.pop().filter(|_| !self.output.is_empty());
            let missing = || {
                Failure::new(
                    "no word list given, as in: klique skeleton make words.csv -o puzzle.pdf",
                )
            };
            self.list.file = last.ok_or_else(missing)?.into_os_string().into();
        }
        Ok(is_last)
    }
}
