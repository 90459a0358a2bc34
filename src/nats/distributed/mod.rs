//! One search on many machines.
//!
//! The *caller* announces its search and keeps a *desk*, which hands out the problem, checks
//! solutions and accounts for pieces. Each *worker* that joins runs a *crew*: one island, and one
//! piece after another from the search's *queue*. The caller's crew searches the whole problem.

mod caller;
mod crew;
mod desk;
mod protocol;
mod queue;
mod shift;
mod worker;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::search::Divisible;
use crate::{shapeshifter, skeleton};

pub use worker::Worker;

/// A [`Divisible`] problem that can travel, with its solutions, as JSON.
pub trait Portable:
    Divisible<Solution: Serialize + DeserializeOwned> + Serialize + DeserializeOwned
{
    /// The name by which workers know this kind of problem. Pieces add up to a proof only if every
    /// machine divides the search alike, so put a version in it.
    const KIND: &'static str;
}

// The first number in each kind is raised whenever the puzzle divides its search differently.
impl Portable for skeleton::Problem {
    const KIND: &'static str = concat!("skeleton 1 of klique ", env!("CARGO_PKG_VERSION"));
}

impl Portable for shapeshifter::Game {
    const KIND: &'static str = concat!("shapeshifter 1 of klique ", env!("CARGO_PKG_VERSION"));
}
