//! A stream-based actor engine with the semantics of KL1, a pool of anytime searches, and three
//! puzzles that run on them.

mod engine;
pub mod search;
pub mod term;

pub mod lights;
pub mod shapeshifter;
pub mod skeleton;

#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "gamefile")]
pub mod gamefile;
#[cfg(feature = "wordlist")]
pub mod wordlist;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod json;
#[cfg(feature = "web")]
mod web;

#[cfg(feature = "nats")]
pub mod nats;

mod random;

pub use engine::*;
