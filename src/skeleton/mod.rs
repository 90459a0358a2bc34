//! Skeleton: lay words on a board, crossword fashion, for the most points.

mod board;
mod bound;
mod error;
mod exact;
mod groups;
mod instance;
mod layout;
mod make;
mod obstacle;
mod problem;
mod process;
mod rules;
mod search;
mod solve;
#[cfg(feature = "serde")]
mod wire;
mod word;

pub use board::{Direction, Place, Size};
pub use error::{Error, Rule, Violation};
pub use layout::{Layout, LeftOut, Reason};
pub use make::{Brief, Puzzle};
pub use obstacle::Obstacle;
pub use problem::Problem;
pub use process::{Request, solver};
pub use solve::solve;
pub use word::Word;
