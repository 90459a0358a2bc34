//! Lights Out: the board, the game's process, the solver and the commands.

mod board;
mod game;
mod model;
mod solver;

#[cfg(all(feature = "cli", unix))]
mod check;
#[cfg(feature = "cli")]
mod commands;
#[cfg(all(feature = "cli", unix))]
mod play;
#[cfg(all(feature = "cli", unix))]
#[path = "../support/signals.rs"]
mod signals;
