//! The flags that set up a game, and board files.

use std::hash::{BuildHasher, RandomState};

use crate::Sender;
use crate::cli::Failure;
use crate::cli::input::Input;
use crate::lights::{Board, Event, Game, Redraw, Size};

/// Room for the largest board, written without separators.
const MAX_FILE_BYTES: usize = 1 << 30;

#[derive(clap::Args)]
pub(super) struct StartFlags {
    /// The board's size, like 5 or 4x7 (rows first)
    #[arg(long, value_name = "N|RxC", default_value = "5")]
    size: Size,
    /// Start from a random board that can be solved, not from all on; a seed repeats it
    #[arg(long, value_name = "SEED")]
    random: Option<Option<u64>>,
    /// Start from this file, which has a line of 0s and 1s for each row
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "random"])]
    board: Option<Input>,
}

impl StartFlags {
    pub(super) fn board(&self) -> Result<Board, Failure> {
        Ok(match (&self.board, self.random) {
            (Some(file), _) => read_board(file)?,
            (None, Some(seed)) => Board::random(self.size, seed.unwrap_or_else(fresh_seed)),
            (None, None) => Board::all_on(self.size),
        })
    }
}

/// The readings of `redraw`.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(in crate::cli) enum Reading {
    /// The reply lists the lights as they stand, and the game goes on
    Repaint,
    /// The game starts again, and the reply lists the start position
    Restart,
}

impl From<Reading> for Redraw {
    fn from(reading: Reading) -> Self {
        match reading {
            Reading::Repaint => Self::Repaint,
            Reading::Restart => Self::Restart,
        }
    }
}

pub(super) fn read_board(file: &Input) -> Result<Board, Failure> {
    file.text(MAX_FILE_BYTES)?
        .parse()
        .map_err(|cause| file.failure(cause))
}

/// Starts the game's process, which ends when the sender is dropped.
pub(in crate::cli) fn spawn_game(start: Board, reading: Reading) -> Sender<Event> {
    let (events, inbox) = crate::stream();
    crate::spawn(Game::new(start).on_redraw(reading.into()).serve(inbox));
    events
}

/// Differs from call to call and from run to run.
pub(super) fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}
