//! A stream-based actor engine with the semantics of KL1 on tokio, a pool of anytime searches, and
//! three puzzles that run on them.
//!
//! The README has a first example, and `docs/engine.md` a guide for tokio users.
//!
//! | For | See |
//! |---|---|
//! | variables and streams | [`var()`], [`stream()`], [`bounded`], [`merger`], [`Choice`] |
//! | a service's inbox | [`address()`], [`Address`] |
//! | goals, priorities and nodes | [`spawn`], [`Goal`], [`lower_priority`], [`Node`], [`Nodes`] |
//! | life cycle and deadlock | [`Group`], [`supervise_with`], [`closed_scope`], [`suspended`] |
//! | searches of your own | [`search`] |
//! | the puzzles | [`lights`], [`skeleton`], [`shapeshifter`] |
//! | KL1 notation | [`term`] |
//!
//! All of that needs no feature. The features `wordlist`, `gamefile`, `export` and `nats` each add
//! the module of that name, `serde` adds serialization, `test-util` the schedule explorer,
//! and `cli` and `web` build the programs.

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
mod output_lines;
#[cfg(feature = "web")]
mod web;

#[cfg(feature = "nats")]
pub mod nats;

mod dimensions;
#[cfg(any(feature = "wordlist", feature = "gamefile"))]
mod html;
mod panics;
mod random;
#[cfg(any(feature = "wordlist", feature = "gamefile"))]
mod text;
mod vector;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/skeleton.md")]
struct SkeletonManual;

pub use engine::*;
