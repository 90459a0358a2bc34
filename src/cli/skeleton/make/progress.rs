//! What `make` does while it searches: it shows each layout, and tries the formats on an early one.

use std::time::Duration;

use serde::Serialize;

use crate::cli::follow::Update;
use crate::cli::live::Live;
use crate::cli::skeleton::board;
use crate::cli::{Failure, output};
use crate::output_lines::skeleton::Line;
use crate::skeleton::{Layout, Puzzle};

/// Fails if a format cannot hold this layout's puzzle.
pub(super) type Trial<'a> = &'a dyn Fn(&Layout) -> Result<(), Failure>;

pub(super) struct Progress<'a> {
    json: bool,
    live: Option<Live>,
    best: Option<Puzzle>,
    /// Run once, at the first tick that has a layout, so that a refusal does not cost the whole
    /// search. The list itself would be too strict a test, since some words may fit in no puzzle.
    trial: Option<Trial<'a>>,
    unprinted: &'a mut JsonLines,
}

/// Lines wait here until the trial is passed, so that a refusal prints no results.
#[derive(Default)]
pub(super) struct JsonLines(Vec<String>);

impl JsonLines {
    pub fn push(&mut self, line: &impl Serialize) {
        let line = serde_json::to_string(line);
        self.0.push(line.expect("the lines' keys are all strings"));
    }

    pub fn print(&mut self) -> Result<(), Failure> {
        self.0.drain(..).try_for_each(output::line)
    }
}

impl<'a> Progress<'a> {
    pub fn new(json: bool, trial: Option<Trial<'a>>, unprinted: &'a mut JsonLines) -> Self {
        Self {
            json,
            live: Live::on_terminal().filter(|_| !json),
            best: None,
            trial,
            unprinted,
        }
    }

    pub fn show(&mut self, update: Update<Puzzle>, elapsed: Duration) -> Result<(), Failure> {
        match (update, &self.best) {
            (Update::Better(puzzle), _) => {
                if self.json {
                    self.unprinted.push(&Line::of_puzzle(&puzzle, elapsed));
                }
                self.best = Some(puzzle);
            }
            (Update::Tick, Some(best)) => {
                if let Some(trial) = self.trial.take() {
                    trial(best.layout())?;
                }
                if let Some(live) = &mut self.live {
                    live.draw(&picture(best.layout(), elapsed));
                }
            }
            (Update::Tick, None) => {}
        }
        match self.trial {
            Some(_) => Ok(()),
            None => self.unprinted.print(),
        }
    }
}

fn picture(best: &Layout, elapsed: Duration) -> String {
    let rows = board::draw(best).join("\n");
    format!(
        "{}; {:.1} s (Ctrl-C stops)\n{rows}",
        tally(best),
        elapsed.as_secs_f64()
    )
}

/// Like `12 words on 9x10, with 14 crossings`.
pub(super) fn tally(layout: &Layout) -> String {
    let count =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (words, crossings) = (
        count(layout.places().len(), "word"),
        count(layout.crossings(), "crossing"),
    );
    format!("{words} on {}, with {crossings}", layout.size())
}
