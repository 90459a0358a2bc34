//! The `klique` command and the lab's programs. This is no part of the library's interface: it is
//! public only so that the thin mains in `src/bin` can call it.

mod budget;
mod child;
mod files;
mod follow;
mod input;
mod live;
mod output;
mod signals;
mod status;

#[cfg(feature = "nats")]
mod cluster;
pub mod lab;
mod lights;
mod manual;
mod query;
#[cfg(feature = "web")]
mod serve;
mod shapeshifter;
mod skeleton;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use status::{Failure, Status};

const AFTER_HELP: &str = "\
A file named - is standard input. Durations are like 250ms, 2s or 5m.

Exit status:
  0  there is an answer
  1  the answer is no: illegal, or proved impossible
  2  bad usage or input
  3  stopped with no answer";

/// Solve and play Lights Out, Skeleton crosswords and ShapeShifter.
#[derive(Parser)]
#[command(name = "klique", version, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Criss-cross crosswords: search for the best layout, or make a puzzle to print
    #[command(subcommand)]
    Skeleton(Box<skeleton::Command>),
    /// Lights Out: play, solve, or check another program's game
    #[command(subcommand)]
    Lights(lights::Command),
    /// ShapeShifter: solve a level
    #[command(subcommand)]
    Shapeshifter(shapeshifter::Command),
    /// Make crosswords and play the puzzles in a browser
    #[cfg(feature = "web")]
    Serve(serve::Serve),
    /// Run lo:game or skeleton:solve in the contest's KL1 notation
    Query(query::Query),
    /// Lend this machine's cores to searches that are started with --nats
    #[cfg(feature = "nats")]
    Worker(cluster::Work),
    /// Print a script that completes commands and flags in your shell
    Completions(manual::Completions),
    /// Print the manual page, or write one for every command
    Man(manual::Manual),
}

impl Command {
    async fn run(self) -> Result<Status, Failure> {
        let ended = match self {
            Self::Skeleton(command) => command.run().await,
            Self::Lights(command) => command.run().await,
            Self::Shapeshifter(command) => command.run().await,
            #[cfg(feature = "web")]
            Self::Serve(command) => command.run().await,
            Self::Query(command) => command.run().await,
            #[cfg(feature = "nats")]
            Self::Worker(command) => command.run().await,
            Self::Completions(command) => command.run(Arguments::command()),
            Self::Man(command) => command.run(Arguments::command()),
        };
        #[cfg(feature = "nats")]
        cluster::settle().await;
        ended
    }
}

/// Runs `klique` on the process's arguments.
pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    status::exit(block_on(command.run()).flatten(), |message| {
        output::note(format_args!("error: {message}"));
        ExitCode::from(2)
    })
}

/// One thread is enough for a front end: searches have the pool's.
fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|cause| Failure::about("starting the runtime", cause))?;
    let result = runtime.block_on(work);
    // A pending read of standard input would hold up an orderly shutdown for ever.
    runtime.shutdown_background();
    Ok(result)
}
