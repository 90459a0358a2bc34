//! `klique lights check`: plays each script on a contestant's game and on ours, side by side.

mod contestant;
mod scripts;

use std::ffi::OsString;
use std::time::Duration;

use self::contestant::{Contestant, Fault};
use self::scripts::Script;
use super::setup::{Reading, spawn_game};
use crate::cli::budget::parse_duration;
use crate::cli::live::Live;
use crate::cli::signals::asked_to_stop;
use crate::cli::{Failure, Status, output};
use crate::lights::{Board, Request, Size};
use crate::term::Term;

/// How many of the events before a fault are shown.
const EVENTS_SHOWN: usize = 8;

#[derive(clap::Args)]
pub(in crate::cli) struct Check {
    /// The reading of redraw(O) that the program should follow
    #[arg(long, value_name = "READING", default_value = "repaint")]
    redraw: Reading,
    /// The time limit for each reply, and for exiting at the end of the input
    #[arg(long, value_name = "DURATION", default_value = "5s", value_parser = parse_duration)]
    time: Duration,
    /// The seed of the long games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The program and its arguments. It is started afresh for each game
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Check {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        // Losing the race drops the contestant, which kills it.
        tokio::select! {
            biased;
            () = asked_to_stop()? => {
                output::note("Interrupted before a verdict.");
                Ok(Status::NoAnswer)
            }
            status = self.judge() => status,
        }
    }

    async fn judge(&self) -> Result<Status, Failure> {
        let scripts = scripts::all(self.seed).await?;
        let mut live = Live::on_terminal();
        for (index, script) in scripts.iter().enumerate() {
            if let Some(live) = &mut live {
                live.draw(&format!(
                    "Game {} of {}: {}",
                    index + 1,
                    scripts.len(),
                    script.name
                ));
            }
            if let Some(complaint) = self.play(script).await? {
                drop(live);
                output::line(output::printable(complaint.trim_end()))?;
                return Ok(Status::No);
            }
        }
        drop(live);
        let replies: usize = scripts.iter().map(|script| script.events.len()).sum();
        output::line(format_args!(
            "PASS: {replies} right replies in {} games",
            scripts.len()
        ))?;
        Ok(Status::Answer)
    }

    /// The report of the first fault, if there is one.
    async fn play(&self, script: &Script) -> Result<Option<String>, Failure> {
        let ours = spawn_game(Board::all_on(Size::CONTEST), self.redraw);
        let mut theirs = Contestant::start(&self.command, self.time)?;
        for (index, &event) in script.events.iter().enumerate() {
            let expected = event.ask(&ours).await?.to_string();
            let fault = match theirs.ask(&event.to_string()).await {
                Ok(reply) if means(&reply, &expected) => continue,
                Ok(reply) => Fault::Said(reply),
                Err(fault) => fault,
            };
            let heading = format!("FAIL in {}, at event {}\n", script.name, index + 1);
            let events = describe_events(&script.events[..index], event);
            return Ok(Some(
                heading + &events + &compare(&expected, &fault, theirs).await,
            ));
        }
        let Err(fault) = theirs.finish().await else {
            return Ok(None);
        };
        let heading = format!("FAIL in {}, at the end of the input\n", script.name);
        Ok(Some(
            heading + &compare("an exit with status 0 and no more output", &fault, theirs).await,
        ))
    }
}

/// Spaces and a final full stop make no difference to a term.
fn means(reply: &str, expected: &str) -> bool {
    reply == expected
        || reply
            .parse::<Term>()
            .is_ok_and(|term| term.to_string() == expected)
}

fn describe_events(earlier: &[Request], last: Request) -> String {
    let skipped = earlier.len().saturating_sub(EVENTS_SHOWN);
    let shown: Vec<_> = earlier[skipped..].iter().map(Request::to_string).collect();
    let after = match (earlier, skipped) {
        ([], _) => String::new(),
        (_, 0) => format!("  after:    {}\n", shown.join(" ")),
        _ => format!("  after:    ... {}\n", shown.join(" ")),
    };
    format!("{after}  event:    {last}\n")
}

async fn compare(expected: &str, fault: &Fault, contestant: Contestant) -> String {
    let mut report = format!("  expected: {expected}\n  got:      {fault}\n");
    for line in contestant.last_words().await.lines() {
        report += &format!("  stderr:   {line}\n");
    }
    report
}
