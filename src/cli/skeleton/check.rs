//! `klique skeleton check` and `show`: the contest's judge and its viewer.

use std::io::IsTerminal;

use serde_json::json;

use super::board;
use super::problem::ProblemArgs;
use super::solutions::{Claims, Fault};
use crate::cli::input::Input;
use crate::cli::live::Live;
use crate::cli::{Failure, Status, output};
use crate::skeleton::Layout;

#[derive(clap::Args)]
#[group(skip)]
struct Sources {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The solutions: lists of place(Id,Row,Column,lr|tb), or JSON lines; - is standard input
    #[arg(value_name = "SOLUTIONS", help_heading = None)]
    solutions: Input,
}

impl Sources {
    /// Passes on each solution's line number and verdict.
    fn judge_each(
        &self,
        mut report: impl FnMut(usize, Result<Layout, Fault>) -> Result<(), Failure>,
    ) -> Result<Status, Failure> {
        let (problem, names) = self.problem.load(Some(&self.solutions))?;
        let mut claims = Claims::open(&self.solutions)?;
        let mut status = Status::Answer;
        while let Some(claim) = claims.next()? {
            let verdict = claim.judge(&problem, &names);
            if verdict.is_err() {
                status = Status::No;
            }
            report(claim.line, verdict)?;
        }
        Ok(status)
    }
}

fn print_fault(line: usize, fault: &Fault) -> Result<(), Failure> {
    output::line(format_args!(
        "line {line}: illegal: {}",
        output::printable(&fault.why)
    ))
}

#[derive(clap::Args)]
pub(in crate::cli) struct Check {
    /// Print one JSON object for each solution
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sources: Sources,
}

impl Check {
    pub(super) fn run(self) -> Result<Status, Failure> {
        self.sources
            .judge_each(|line, verdict| match (verdict, self.json) {
                (Ok(layout), false) => output::line(format_args!(
                    "line {line}: legal: {}",
                    board::tally(&layout)
                )),
                (Ok(layout), true) => {
                    output::json(&json!({"line": line, "legal": true, "score": layout.score()}))
                }
                (Err(fault), false) => print_fault(line, &fault),
                (Err(Fault { rule, cell, why }), true) => output::json(
                    &json!({"line": line, "legal": false, "rule": rule, "cell": cell, "why": why}),
                ),
            })
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct Show {
    /// Print every board, also on a terminal, where each otherwise replaces the one before
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    sources: Sources,
}

impl Show {
    pub(super) fn run(self) -> Result<Status, Failure> {
        let mut live = Live::on_terminal().filter(|_| !self.all && std::io::stdout().is_terminal());
        let mut on_screen = None;
        let status = self.sources.judge_each(|line, verdict| match verdict {
            Ok(layout) => {
                let rows = board::draw(&layout).join("\n");
                let picture = format!("line {line}: {}\n{rows}\n", board::tally(&layout));
                let Some(live) = &mut live else {
                    return output::line(picture);
                };
                live.draw(on_screen.insert(picture));
                Ok(())
            }
            Err(fault) => {
                live.iter_mut().for_each(Live::clear);
                print_fault(line, &fault)
            }
        });
        drop(live);
        if let Some(picture) = on_screen {
            output::line(picture.trim_end())?;
        }
        status
    }
}
