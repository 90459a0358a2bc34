//! `klique lights`.

use super::{Failure, Status};

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        match self {}
    }
}
