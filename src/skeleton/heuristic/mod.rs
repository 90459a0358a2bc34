//! The heuristic search for Skeleton layouts. `docs/skeleton-search.md` tells how it works.

mod anchor;
mod annealer;
mod beam;
mod board;
mod builder;
mod chains;
mod difficulty;
#[cfg(test)]
mod fitting;
mod floating;
mod hooks;
mod islands;
mod lexicon;
mod model;
mod network;
mod portfolio;
mod prices;
mod ruin;
mod space;
mod sweep;
#[cfg(test)]
mod tests;
mod weights;

use std::sync::Arc;

pub(super) use self::annealer::Annealer;
use self::portfolio::{Rival, constructor};
use super::Layout;
use super::exact::level_by_size;
use super::instance::Instance;
use crate::search::Task;
use crate::vector::Instructions;

/// Where a proof is likely, the heuristics run this many levels below the exact search. They get
/// the time back when it sees that the proof is out of reach, and lowers itself further.
const LEVELS_BELOW_A_PROOF: u32 = 3;

/// The root task of the heuristics and the exact search together. `instance` must have entries.
pub(super) fn portfolio(
    instance: Arc<Instance>,
    exact: Box<dyn Task<Layout>>,
) -> impl Task<Layout> {
    let is_small = level_by_size(&instance) == 0;
    let exact = Rival {
        task: exact,
        head_start: if is_small { LEVELS_BELOW_A_PROOF } else { 0 },
    };
    constructor(instance, Instructions::fastest(), Some(exact))
}

/// The root task of the heuristics alone. `instance` must have entries.
pub(super) fn island(instance: Arc<Instance>) -> impl Task<Layout> {
    constructor(instance, Instructions::fastest(), None)
}
