//! ShapeShifter: place every shape once so that every cell ends at the goal.
//!
//! A cell shows one of `modulus` symbols, numbered from 0. A shape is laid wholly on the board,
//! unrotated, and moves each cell that it covers on to the next symbol; the last wraps to 0.
//! [`Game`] holds the rules, [`solve()`] searches, and [`game()`] plays a game as a process.
//!
//! ```
//! use klique::shapeshifter::{Board, Game, Position, Solution};
//!
//! let board = Board::from_rows(3, ["220", "020"])?;
//! let game = Game::new(board, 0, vec!["11".parse()?, "1".parse()?])?;
//! game.check(&Solution::new(vec![Position::new(0, 0), Position::new(1, 1)]))?;
//! # Ok::<(), klique::shapeshifter::Error>(())
//! ```

mod board;
mod error;
mod game;
mod grid;
pub mod lab;
mod level;
mod limits;
mod position;
mod process;
#[cfg(feature = "serde")]
mod serial;
mod shape;
mod solution;
mod solve;
mod solver;

pub use board::Board;
pub use error::Error;
pub use game::Game;
pub use position::Position;
pub use process::{Event, free_play, game};
pub use shape::Shape;
pub use solution::Solution;
pub use solve::solve;
pub use solver::Progress;
