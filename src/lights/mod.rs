//! Lights Out: a click flips a light and its four neighbours, and the aim is a dark board.
//!
//! [`game`] is the contest's `lo:game` process, [`Game`] is the same process with a choice of board
//! and of [`Redraw`] reading, and [`solve`] finds the fewest clicks.
//!
//! ```
//! use klique::lights::{self, Event};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let (events, inbox) = klique::stream();
//! klique::spawn(lights::game(inbox));
//! let flipped = events.ask(|out| Event::click(0, 4, out)).await??;
//! assert_eq!(flipped.to_string(), "[reset(0,3),reset(0,4),reset(1,4)]");
//! # Ok(()) }
//! ```

mod bits;
mod board;
mod error;
pub(crate) mod event;
mod flips;
mod game;
pub(crate) mod message;
mod notation;
mod size;
mod solver;
mod text;

pub use board::Board;
pub use error::Error;
pub use event::{Event, Hint, Progress};
pub use flips::{Flips, Light, OffBoard};
pub use game::{Game, Redraw, game};
pub use message::{Reply, Request};
pub use size::Size;
pub use solver::{Solution, solve};
