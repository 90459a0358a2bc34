//! `klique skeleton`.

mod words;

use super::{Failure, Status};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Show how a word list is read
    Words(words::Words),
}

impl Command {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        match self {
            Self::Words(words) => words.run(),
        }
    }
}
