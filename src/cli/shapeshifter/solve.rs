//! `klique shapeshifter solve`.

use std::time::Duration;

use super::draw::{KEY, Picture};
use crate::cli::budget::SearchFlags;
use crate::cli::follow::{Update, follow};
use crate::cli::input::Input;
use crate::cli::live::Live;
use crate::cli::{Failure, Status, output};
use crate::search::{Ending, Outcome, Report, Solutions};
use crate::shapeshifter::{self, Event, Game, Progress, Solution};
use crate::{Sender, gamefile, output_lines};

/// The search goes on until it has an answer, unless --time, --steps or Ctrl-C ends it.
#[derive(clap::Args)]
pub(in crate::cli) struct Solve {
    /// The game: JSON, the output of ss_random_game, or a saved page of the real game
    file: Input,
    /// Print the outcome and the moves as a line of JSON
    #[arg(long)]
    json: bool,
    /// The most memory for the search's tables, like 64M or 2G; a bare number is MiB [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<usize>,
    #[command(flatten)]
    search: SearchFlags,
    #[cfg(feature = "nats")]
    #[command(flatten)]
    cluster: crate::cli::cluster::ClusterFlags,
}

impl Solve {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        let game = gamefile::read(&self.file.bytes(gamefile::MAX_BYTES)?)
            .map_err(|error| self.file.failure(error))?
            .with_memory_limit(self.memory.unwrap_or(Game::DEFAULT_MEMORY_LIMIT));
        if let Some(index) = game.oversized_shape() {
            output::warn(format_args!(
                "{}: shape {} does not fit on the board",
                self.file,
                index + 1
            ));
        }
        let (events, inbox) = crate::stream();
        crate::spawn(shapeshifter::game(game.clone(), inbox));

        let report = self.search(&game, &events).await?;
        if self.json {
            output::json(&output_lines::shapeshifter::End::new(&report))?;
        } else if let Some(solution) = report.outcome().best() {
            play(&game, solution, &events).await?;
        } else {
            output::line(without_solution(&report))?;
        }
        Ok(Status::of(report.outcome()))
    }

    async fn search(
        &self,
        game: &Game,
        events: &Sender<Event>,
    ) -> Result<Report<Solution>, Failure> {
        #[cfg(feature = "nats")]
        if let Some(solutions) = self.cluster.solve(game, &self.search, None).await? {
            return watch(game, solutions, None).await;
        }
        let budget = self.search.budget(None)?;
        let watched = Progress::default();
        let progress = watched.clone();
        let solutions = events
            .ask(|reply| Event::Solve {
                budget,
                progress,
                reply,
            })
            .await?;
        watch(game, solutions, Some(&watched)).await
    }
}

/// Follows the search, with its progress on the terminal if there is one.
async fn watch(
    game: &Game,
    solutions: Solutions<Solution>,
    progress: Option<&Progress>,
) -> Result<Report<Solution>, Failure> {
    let mut live = Live::on_terminal();
    follow(solutions, move |update, solutions| {
        if let (Update::Tick, Some(live)) = (update, &mut live) {
            live.draw(&progress_text(game, progress, solutions.elapsed()));
        }
        Ok(())
    })
    .await
}

fn summary(game: &Game) -> String {
    let (board, shapes) = (game.board(), game.shapes().len());
    let (rows, cols, symbols) = (board.rows(), board.cols(), board.modulus());
    let plural = if shapes == 1 { "" } else { "s" };
    format!(
        "{rows}x{cols} board, {symbols} symbols, goal {}, {shapes} shape{plural}",
        game.goal()
    )
}

/// A search on several machines has no `progress` of its own.
fn progress_text(game: &Game, progress: Option<&Progress>, elapsed: Duration) -> String {
    let state = progress.map_or("searching with the workers".to_owned(), |progress| {
        let (width, percent) = (progress.beam_width(), 100.0 * progress.searched());
        format!("beam {width} wide, {percent:.2}% ruled out")
    });
    let seconds = elapsed.as_secs_f64();
    format!("{}\n{seconds:.1} s: {state}. Ctrl-C stops.", summary(game))
}

/// Makes each move on the process, and draws it.
async fn play(game: &Game, solution: &Solution, events: &Sender<Event>) -> Result<(), Failure> {
    output::line(format_args!("{}\n{KEY}", summary(game)))?;
    let mut board = game.board().clone();
    for ((shape, &at), number) in game.shapes().iter().zip(solution.moves()).zip(1..) {
        let picture = Picture {
            board: &board,
            shape: Some((shape, at)),
        };
        output::line(format_args!(
            "\nMove {number} of {}: {at}\n{picture}",
            game.shapes().len()
        ))?;
        board = events
            .ask(|reply| Event::Apply {
                shape: shape.clone(),
                at,
                reply,
            })
            .await??;
    }
    output::line(format_args!(
        "\nSolved:\n{}",
        Picture {
            board: &board,
            shape: None
        }
    ))
}

fn without_solution(report: &Report<Solution>) -> &'static str {
    match (report.outcome(), report.ending()) {
        (Outcome::Impossible, _) => "Impossible: no way of placing these shapes reaches the goal.",
        (_, Ending::Deadline) => {
            "Nothing found before the deadline. There may still be a solution."
        }
        _ => "Stopped with nothing found. There may still be a solution.",
    }
}

/// Units are powers of 1024, with or without `B` or `iB`.
fn parse_size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match &*unit.to_ascii_lowercase() {
        "k" | "kb" | "kib" => Some(10),
        "" | "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        _ => None,
    };
    let number = number
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|&number| number > 0.0);
    let bytes = number
        .zip(shift)
        .map(|(number, shift)| (number * f64::from(1 << shift)) as usize);
    bytes.ok_or_else(|| "expected a size like 64M or 2G".to_owned())
}
