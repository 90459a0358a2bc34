//! Skeleton: lay words on a board, crossword fashion, for the most points.

mod board;
mod error;
mod groups;
mod instance;
mod layout;
mod problem;
mod rules;
#[cfg(feature = "serde")]
mod wire;
mod word;

pub use board::{Direction, Place, Size};
pub use error::{Error, Rule, Violation};
pub use layout::{Layout, LeftOut, Reason};
pub use problem::Problem;
pub use word::Word;
