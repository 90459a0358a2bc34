//! Clearing a part of a layout, for the beam to fill again.

use super::board::{Cell, Disc, Grid, Placement};
use super::islands::groups;
use super::model::Model;

/// A group of fewer words that the clearing cuts off is in the way rather than worth reaching.
const SMALLEST_ISLAND: usize = 4;

/// Takes out the words that reach into `clearing`, and returns the rest with all pins.
pub(super) fn clear(model: &Model, placements: &[Placement], clearing: Disc) -> Vec<Placement> {
    let is_pin = |placement: &Placement| {
        model.entry(placement.word).required && model.pins.contains(placement)
    };
    let is_near = |cell| clearing.contains(cell);
    let mut kept = model.pins.clone();
    kept.extend(
        placements
            .iter()
            .filter(|placement| !is_pin(placement) && !placement.cells().any(is_near)),
    );
    drop_strays(&mut kept, model.pins.len());
    let mut islands = groups(&kept);
    let largest = islands.first().map_or(0, Vec::len);
    islands
        .retain(|island| island.len() >= SMALLEST_ISLAND.min(largest) || island.iter().any(is_pin));
    islands.concat()
}

/// Takes out words, but none of the first `pins`, that lie beside another with nothing across both.
pub(in crate::skeleton) fn drop_strays(placements: &mut Vec<Placement>, pins: usize) {
    let mut covered = Grid::<bool>::new();
    placements
        .iter()
        .flat_map(|placement| placement.cells())
        .for_each(|cell| covered.set(cell, true));
    loop {
        let is_beside_another = |cell: Cell| {
            let lines = [
                cell.line.checked_sub(1),
                Some(cell.line + 1).filter(|&line| line < 64),
            ];
            !covered.get(cell.turned())
                && lines
                    .into_iter()
                    .flatten()
                    .any(|line| covered.get(Cell { line, ..cell }))
        };
        let Some(index) = placements[pins..]
            .iter()
            .position(|placement| placement.cells().any(is_beside_another))
        else {
            return;
        };
        placements
            .swap_remove(pins + index)
            .cells()
            .for_each(|cell| covered.set(cell, false));
    }
}
