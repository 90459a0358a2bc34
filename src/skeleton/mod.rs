//! Skeleton: lay words on a board, crossword fashion, for the most points.
//!
//! 1. A word reads left to right or top to bottom.
//! 2. A word is used at most once.
//! 3. The words form one connected group.
//! 4. Two words on one row or column have a blank between them.
//! 5. Two letters are adjacent only as neighbours within a placed word.
//!
//! ```
//! use std::time::Duration;
//!
//! use futures::StreamExt;
//! use klique::search::Budget;
//! use klique::skeleton::{self, Word};
//!
//! # #[tokio::main] async fn main() -> Result<(), skeleton::Error> {
//! let words = [Word::new("klic", "KLIC", 13), Word::new("cont", "CONTEST", 9)];
//! let mut solutions = skeleton::solve(9, words, Budget::time(Duration::from_secs(60)))?;
//! while let Some(layout) = solutions.next().await {
//!     println!("{} points\n{layout}", layout.score());
//! }
//! assert_eq!(solutions.finish().await.bound(), Some(&22), "both words fit, which ends it");
//! # Ok(()) }
//! ```
//!
//! A [`Problem`] adds rectangular boards, required and pinned words, and a layout to start from.
//! A [`Brief`] asks for all the words on a small board instead. [`solver`] is the process that
//! serves both.

mod bitboard;
mod bits;
mod board;
mod bound;
mod demands;
mod error;
mod exact;
mod fills;
mod groups;
mod heuristic;
mod instance;
mod keep;
mod layout;
mod make;
mod memory;
mod obstacle;
mod placement;
mod problem;
mod process;
mod rules;
mod solve;
#[cfg(any(test, feature = "train"))]
#[doc(hidden)]
pub mod training;
#[cfg(feature = "serde")]
mod wire;
mod word;

pub use board::{Direction, Place, Size};
pub use error::{Error, Rule, Violation};
pub use fills::Fills;
pub use layout::{Layout, LeftOut, Reason};
pub use make::{Brief, Puzzle};
pub use obstacle::Obstacle;
pub use problem::Problem;
pub use process::{Request, solver};
pub use solve::solve;
pub use word::Word;
