//! `klique lights stream`.

use super::setup::{Reading, StartFlags, spawn_game};
use crate::cli::input::Input;
use crate::cli::{Failure, Status, output};
use crate::lights::Request;
use crate::term::Reader;

/// An event takes some twenty bytes.
const MAX_LINE_BYTES: usize = 1 << 16;

#[derive(clap::Args)]
pub(in crate::cli) struct Stream {
    #[command(flatten)]
    start: StartFlags,
    /// What redraw(O) does in the middle of a game
    #[arg(long, value_name = "READING", default_value = "repaint")]
    redraw: Reading,
}

impl Stream {
    pub(super) async fn run(self) -> Result<Status, Failure> {
        let events = spawn_game(self.start.board()?, self.redraw);
        let input = Input::stdin();
        let mut lines = input.lines()?;
        for number in 1.. {
            let line = lines
                .next(MAX_LINE_BYTES)
                .map_err(|cause| input.failure(format_args!("line {number}: {cause}")))?;
            let Some(line) = line else { break };
            for term in Reader::new(&line).starting_at_line(number) {
                let request = term.and_then(|term| Ok(Request::from_term(&term)?.0));
                let request = request.map_err(|cause| input.failure(cause))?;
                output::line(request.ask(&events).await?)?;
            }
        }
        Ok(Status::Answer)
    }
}
