//! `klique lights`.

mod check;
mod play;
mod setup;
mod solve;
mod stream;

pub(super) use self::setup::{Reading, spawn_game};
use super::{Failure, Status};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play in the terminal, with mouse or keys
    Play(play::Play),
    /// Find the fewest clicks that put out a board
    Solve(solve::Solve),
    /// Be the contest's game: read an event like click(0,4,O) a line, and print each reply
    Stream(stream::Stream),
    /// Judge a program that speaks the protocol of `lights stream`
    Check(check::Check),
}

impl Command {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        match self {
            Self::Play(command) => command.run().await,
            Self::Solve(command) => command.run().await,
            Self::Stream(command) => command.run().await,
            Self::Check(command) => command.run().await,
        }
    }
}
