//! The separate groups of the words that a beam starts with: pins, or the rest of a layout.

use crate::skeleton::demands::Worth;
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::placement::{Cell, Grid, Placement, groups};

/// A set of islands is a `u64`. Any further ones are lumped with the last, and the checker turns
/// down a layout in which they stayed apart.
pub(super) const MAX_ISLANDS: usize = 64;

pub(super) struct Island {
    pub(super) placements: Vec<Placement>,
    pub(super) worth: Worth,
    /// Its anchors and its strays.
    pub(super) shore: Vec<Cell>,
}

pub(super) struct Islands {
    /// The largest first.
    pub(super) all: Vec<Island>,
    /// For each cell that a word could cross, one more than the number of its island.
    numbers: Grid<u8>,
}

impl Islands {
    pub(super) fn new() -> Self {
        Self {
            all: Vec::new(),
            numbers: Grid::new(),
        }
    }

    /// `is_shore` picks the cells from which a search goes on once it has reached their island.
    pub(super) fn chart(
        &mut self,
        model: &Model,
        placements: &[Placement],
        is_shore: impl Fn(&Cell) -> bool,
    ) {
        self.mark(|_| 0);
        let mut groups = groups(placements);
        if groups.len() > MAX_ISLANDS {
            let rest = groups.split_off(MAX_ISLANDS).concat();
            groups[MAX_ISLANDS - 1].extend(rest);
        }
        self.all = groups
            .into_iter()
            .map(|group| Island::new(model, group, &is_shore))
            .collect();
        self.mark(|index| index as u8 + 1);
    }

    fn mark(&mut self, number: impl Fn(usize) -> u8) {
        for (index, island) in self.all.iter().enumerate() {
            for cell in island
                .placements
                .iter()
                .flat_map(|placement| placement.cells())
            {
                self.numbers.set(cell.turned(), number(index));
            }
        }
    }

    /// The set of all islands.
    pub(super) fn set(&self) -> u64 {
        ((1_u128 << self.all.len()) - 1) as u64
    }

    /// The set of the island, if any, that a word through `cell` joins.
    #[inline]
    pub(super) fn at(&self, cell: Cell) -> u64 {
        (1_u128 << self.numbers.get(cell) >> 1) as u64
    }
}

impl Island {
    fn new(model: &Model, placements: Vec<Placement>, is_shore: impl Fn(&Cell) -> bool) -> Self {
        let cells = placements
            .iter()
            .flat_map(|placement| placement.cells())
            .map(Cell::turned);
        Self {
            worth: model.worth_of(&placements),
            shore: cells.filter(is_shore).collect(),
            placements,
        }
    }
}

/// The cell of another group that is nearest to a word of the largest, seen across.
pub(crate) fn nearest_island(placements: &[Placement]) -> Option<Cell> {
    let groups = groups(placements);
    let (largest, others) = groups.split_first()?;
    let distance = |cell: &Cell| largest.iter().map(|word| word.start.distance(*cell)).min();
    let cells = others.iter().flatten().flat_map(|word| word.cells());
    let (line, pos) = cells.min_by_key(distance)?.row_and_col();
    Some(Cell { dir: 0, line, pos })
}
