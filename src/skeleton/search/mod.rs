//! The heuristic search for Skeleton layouts. `docs/skeleton-search.md` tells how it works.

mod anchor;
mod beam;
mod bits;
mod board;
mod builder;
mod hooks;
mod islands;
mod lexicon;
mod model;
mod portfolio;
mod prices;
mod ruin;
mod simd;
mod space;
mod sweep;
mod weights;

use std::sync::Arc;

use self::portfolio::Constructor;
use self::simd::Simd;
use super::Layout;
use super::exact::Exact;
use super::instance::Instance;
use crate::search::{Piece, Task};

/// The root task of the heuristics and the exact search together. `instance` must have entries.
pub(super) fn portfolio(instance: Arc<Instance>) -> impl Task<Layout> {
    let exact = Exact::new(Arc::clone(&instance), Piece::WHOLE);
    Constructor::new(instance, Simd::widest(), Some(Box::new(exact)))
}

/// The root task of the heuristics alone. `instance` must have entries.
pub(super) fn island(instance: Arc<Instance>) -> impl Task<Layout> {
    Constructor::new(instance, Simd::widest(), None)
}
