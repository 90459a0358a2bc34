//! `klique skeleton solve`.

use std::time::Duration;

use super::problem::{Names, ProblemArgs};
use super::solutions::Claims;
use super::{ask_solver, board};
use crate::cli::budget::SearchFlags;
use crate::cli::follow::{Update, follow};
use crate::cli::input::Input;
use crate::cli::live::Live;
use crate::cli::{Failure, Status, output};
use crate::output_lines::skeleton::{LastLine, Line, why_impossible};
use crate::search::{Outcome, Report, Solutions};
use crate::skeleton::{Layout, Problem, Request};

const DEFAULT_TIME: Option<Duration> = Some(Duration::from_secs(2));

#[derive(clap::Args)]
#[command(
    after_help = "The search takes 2s unless --time or --steps says otherwise, and ends early on a proof."
)]
pub(in crate::cli) struct Solve {
    /// Print each better layout as a line of JSON, and then the outcome
    #[arg(long)]
    json: bool,
    /// Improve on the last solution in this file (terms or JSON lines)
    #[arg(long, value_name = "SOLUTIONS")]
    start: Option<Input>,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    search: SearchFlags,
    #[cfg(feature = "nats")]
    #[command(flatten)]
    cluster: crate::cli::cluster::ClusterFlags,
}

impl Solve {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        let (mut problem, names) = self.problem.load(self.start.as_ref())?;
        if let Some(start) = &self.start {
            problem = start_from(start, problem, &names)?;
        }
        let solutions = self.start_search(&problem).await?;
        let report = if self.json {
            let report = follow(solutions, print_json).await?;
            output::json(&LastLine::of_solve(&problem, &report))?;
            report
        } else {
            let report = watch(solutions, self.search.time_limit(DEFAULT_TIME)).await?;
            output::line(output::printable(&summary(&problem, &report)))?;
            report
        };
        Ok(Status::of(report.outcome()))
    }

    async fn start_search(&self, problem: &Problem) -> Result<Solutions<Layout>, Failure> {
        #[cfg(feature = "nats")]
        if let Some(solutions) = self
            .cluster
            .solve(problem, &self.search, DEFAULT_TIME)
            .await?
        {
            return Ok(solutions);
        }
        let budget = self.search.budget(DEFAULT_TIME)?;
        ask_solver(|out| Request::solve(problem.clone(), budget, out)).await
    }
}

fn start_from(input: &Input, problem: Problem, names: &Names) -> Result<Problem, Failure> {
    let mut claims = Claims::open(input)?;
    let mut last = None;
    while let Some(claim) = claims.next()? {
        last = Some(claim);
    }
    let Some(claim) = last else {
        return Ok(problem);
    };
    let failure = |cause: String| input.failure(format_args!("line {}: {cause}", claim.line));
    let places = claim.places(names).map_err(|fault| failure(fault.why))?;
    problem
        .start_from(places)
        .map_err(|cause| failure(cause.to_string()))
}

fn print_json(update: Update<Layout>, search: &Solutions<Layout>) -> Result<(), Failure> {
    match update {
        Update::Better(layout) => output::json(&Line::of_layout(&layout, search.elapsed())),
        Update::Tick => Ok(()),
    }
}

/// Follows the search, with its best board on the terminal if there is one.
async fn watch(
    solutions: Solutions<Layout>,
    limit: Option<Duration>,
) -> Result<Report<Layout>, Failure> {
    let mut live = Live::on_terminal();
    let mut best = None;
    follow(solutions, move |update, search| {
        match (update, &mut live) {
            (Update::Better(layout), _) => best = Some(layout),
            (Update::Tick, Some(live)) => {
                live.draw(&progress(best.as_ref(), search.elapsed(), limit))
            }
            (Update::Tick, None) => {}
        }
        Ok(())
    })
    .await
}

fn progress(best: Option<&Layout>, elapsed: Duration, limit: Option<Duration>) -> String {
    let clock = match limit {
        Some(limit) => format!("{:.1} s left", limit.saturating_sub(elapsed).as_secs_f64()),
        None => format!("{:.1} s so far", elapsed.as_secs_f64()),
    };
    let tally = best.map_or("no layout yet".to_owned(), board::tally);
    let rows = best.map(board::draw).unwrap_or_default().join("\n");
    format!("{tally}; {clock} (Ctrl-C stops)\n{rows}")
}

fn summary(problem: &Problem, report: &Report<Layout>) -> String {
    let (layout, standing) = match (report.outcome(), report.bound()) {
        (Outcome::Optimal(best), _) => (best, "proved optimal".to_owned()),
        (Outcome::BestSoFar(best), Some(bound)) => {
            (best, format!("the best found; none can pass {bound}"))
        }
        (Outcome::BestSoFar(best), None) => (best, "the best found".to_owned()),
        (Outcome::Impossible, _) => return format!("Impossible: {}.", why_impossible(problem)),
        (Outcome::NothingYet, _) => {
            return "No layout found yet; there may still be one.".to_owned();
        }
    };
    let mut lines = board::draw(layout);
    lines.push(format!("\n{}: {standing}.", board::tally(layout)));
    lines.extend(board::list_left_out(&problem.left_out(layout)));
    lines.join("\n")
}
