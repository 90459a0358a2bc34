//! The heuristic search for Skeleton layouts. `docs/skeleton-search.md` tells how it works.

pub(super) mod beam;
pub(super) mod board;
pub(super) mod builder;
mod chains;
mod difficulty;
mod floating;
pub(super) mod front;
pub(super) mod hooks;
mod lexicon;
pub(super) mod model;
mod portfolio;
pub(super) mod prices;
mod ruin;
mod shift;
mod strategy;
#[cfg(test)]
mod tests;
pub(super) mod weights;

use std::sync::Arc;

use self::builder::{Builder, Manner};
use self::model::Model;
use self::portfolio::constructor;
use self::prices::Aim;
use self::shift::Shift;
use super::instance::Instance;
use super::{Layout, Problem};
use crate::search::{self, Step, Task};
use crate::vector::Instructions;

/// The root task of the heuristics and the exact search together. `instance` must have entries.
pub(super) fn portfolio(
    instance: Arc<Instance>,
    exact: Box<dyn Task<Layout>>,
) -> impl Task<Layout> {
    constructor(instance, Instructions::fastest(), Some(exact))
}

/// The root task of the heuristics alone. `instance` must have entries.
pub(super) fn island(instance: Arc<Instance>) -> impl Task<Layout> {
    constructor(instance, Instructions::fastest(), None)
}

/// A task that seeks the most crossings for a list that is known to fit: one sweep for every word,
/// as wide as the budget allows.
pub(super) fn interlocking(problem: &Problem) -> impl Task<Layout> + use<> {
    let instance = Arc::new(Instance::new(problem));
    search::paced("skeleton interlocking", async move |pace, slice| {
        let mut shift = Shift::new(&instance, Instructions::fastest(), pace, slice);
        let model = Model::new(instance, Aim::EveryWord, &mut shift.pace).await;
        let mut builder = Builder::new(Arc::new(model), &mut shift);
        builder
            .sweep(Manner::FromACorner, shift.left(), &mut shift)
            .await;
        Step::Done
    })
}
