//! `klique shapeshifter`.

mod draw;
mod solve;

use super::{Failure, Status, output};
use crate::shapeshifter::Game;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Find where each shape goes, or prove that there is no way
    Solve(Box<solve::Solve>),
    /// Print a random, solvable game like one of the real game's levels, as JSON
    Generate {
        /// From 1, a 3x3 board with two shapes, to 100, a 14x14 board with 36
        #[arg(long, value_name = "N")]
        level: u32,
        /// The same seed gives the same game
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
    },
}

impl Command {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        match self {
            Self::Solve(solve) => solve.run().await,
            Self::Generate { level, seed } => {
                output::json(&Game::level(level, seed)?)?;
                Ok(Status::Answer)
            }
        }
    }
}
