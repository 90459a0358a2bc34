//! The ShapeShifter of the University of Tennessee's programming lab: two symbols, and the goal
//! is all ones. These are the parts of its programs that do no input or output.

mod bit_strings;
mod ordered;
mod random_game;

pub use bit_strings::BitStrings;
pub use ordered::first_solution;
pub use random_game::{Start, random_game};

/// The number of symbols in a lab game.
pub(crate) const MODULUS: u8 = 2;
/// The symbol at which every cell of a lab game must end.
pub(crate) const GOAL: u8 = 1;
