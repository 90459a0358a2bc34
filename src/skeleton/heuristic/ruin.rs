//! Clearing a part of a layout, for the beam to fill again.

use super::board::Disc;
use super::model::Model;
use crate::skeleton::placement::{Placement, drop_strays, groups};

/// A group of fewer words that the clearing cuts off is in the way rather than worth reaching.
const SMALLEST_ISLAND: usize = 4;

/// Takes out the words that reach into `clearing`, and returns the rest with all pins.
pub(super) fn clear(model: &Model, placements: &[Placement], clearing: Disc) -> Vec<Placement> {
    let pins = &model.instance.demands.pins;
    let is_pin =
        |placement: &Placement| model.entry(placement.word).required && pins.contains(placement);
    let is_near = |cell| clearing.contains(cell);
    let mut kept = pins.clone();
    kept.extend(
        placements
            .iter()
            .filter(|placement| !is_pin(placement) && !placement.cells().any(is_near)),
    );
    drop_strays(&mut kept, pins.len());
    let mut islands = groups(&kept);
    let largest = islands.first().map_or(0, Vec::len);
    islands
        .retain(|island| island.len() >= SMALLEST_ISLAND.min(largest) || island.iter().any(is_pin));
    islands.concat()
}
