//! `klique lights solve`.

use std::io::Write;
use std::time::Duration;

use super::setup::read_board;
use crate::cli::budget::SearchFlags;
use crate::cli::follow::{Update, follow};
use crate::cli::input::Input;
use crate::cli::live::Live;
use crate::cli::{Failure, Status, output};
use crate::lights::{self, Board, Size, Solution};
use crate::output_lines::lights::{Last, Shorter};
use crate::search::Outcome;

/// Most boards are proved at once; this ends the search on those that never could be.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(after_help = "Without --time or --steps, the search ends on a proof or after 60s.")]
pub(in crate::cli) struct Solve {
    /// A board with a line of 0s (off) and 1s (on) for each row
    #[arg(required_unless_present = "size")]
    file: Option<Input>,
    /// Solve an all-on board of this size instead, like 5 or 4x7 (rows first)
    #[arg(long, value_name = "N|RxC", conflicts_with = "file")]
    size: Option<Size>,
    /// Print JSON lines: the count of each shorter solution, then the outcome and the clicks
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Solve {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        let budget = self.search.budget(Some(DEFAULT_TIME))?;
        let board = match &self.file {
            Some(file) => read_board(file)?,
            None => Board::all_on(self.size.unwrap_or(Size::CONTEST)),
        };
        let time_limit = self.search.time_limit(Some(DEFAULT_TIME));
        let json = self.json;
        let mut live = Live::on_terminal().filter(|_| !json);
        let mut fewest = None;
        let report = follow(lights::solve(board, budget), move |update, search| {
            match (update, &mut live) {
                (Update::Better(best), _) if json => {
                    output::json(&Shorter::new(&best, search.elapsed()))?
                }
                (Update::Better(best), _) => fewest = Some(best.count()),
                (Update::Tick, Some(live)) => {
                    live.draw(&progress(fewest, search.elapsed(), time_limit))
                }
                (Update::Tick, None) => {}
            }
            Ok(())
        })
        .await?;
        if json {
            output::json(&Last::new(&report))?;
        } else {
            print(report.outcome())?;
        }
        Ok(Status::of(report.outcome()))
    }
}

fn progress(fewest: Option<usize>, elapsed: Duration, time_limit: Option<Duration>) -> String {
    let best = fewest.map_or("No solution yet".to_owned(), |count| {
        format!("{count} clicks so far")
    });
    match time_limit {
        Some(limit) => format!(
            "{best}, {:.0} s left",
            limit.saturating_sub(elapsed).as_secs_f64()
        ),
        None => format!("{best}, after {:.0} s", elapsed.as_secs_f64()),
    }
}

/// The verdict under a solution is a comment, so that the output reads back as a board.
fn print(outcome: &Outcome<Solution>) -> Result<(), Failure> {
    let (best, verdict) = match outcome {
        Outcome::Optimal(best) => (best, "proved the fewest"),
        Outcome::BestSoFar(best) => (best, "not proved the fewest"),
        Outcome::Impossible => return output::line("Impossible: this board has no solution."),
        Outcome::NothingYet => return output::line("Stopped before any solution was found."),
    };
    let plural = if best.count() == 1 { "" } else { "s" };
    output::with_stdout(|out| {
        write!(out, "{}", best.clicks())?;
        writeln!(
            out,
            "# {} click{plural} (at the 1s), {verdict}",
            best.count()
        )
    })
}
