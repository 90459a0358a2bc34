//! `klique skeleton`.

mod board;
mod check;
#[cfg(feature = "export")]
mod make;
mod problem;
#[cfg(feature = "export")]
mod saved;
mod solutions;
mod solve;
mod words;

use super::{Failure, Status};
use crate::Writer;
use crate::skeleton::{self, Request};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Search for the layout with the most points
    Solve(solve::Solve),
    /// Make a finished puzzle, to print or to play
    #[cfg(feature = "export")]
    Make(make::Make),
    /// Judge and score solutions
    Check(check::Check),
    /// Draw solutions as they arrive
    Show(check::Show),
    /// Show how a word list is read
    Words(words::Words),
}

impl Command {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        match self {
            Self::Solve(solve) => solve.run().await,
            #[cfg(feature = "export")]
            Self::Make(make) => make.run().await,
            Self::Check(check) => check.run(),
            Self::Show(show) => show.run(),
            Self::Words(words) => words.run(),
        }
    }
}

/// Starts the Skeleton process, and asks it for one search.
pub(super) async fn ask_solver<T: Send + 'static>(
    request: impl FnOnce(Writer<T>) -> Request,
) -> Result<T, Failure> {
    let (requests, inbox) = crate::stream();
    crate::spawn(skeleton::solver(inbox));
    Ok(requests.ask(request).await?)
}
