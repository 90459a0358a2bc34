//! Words in their places, in the form that the searches want.
//!
//! Everything is said in terms of a direction (0 across, 1 down), a line in that direction and a
//! position on the line, so that no code exists twice.

use super::bits::{ones, span};
use super::groups::Groups;
use super::{Direction, Size};

const SIDE: usize = Size::MAX_SIDE;

/// A cell, seen along one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cell {
    pub(super) dir: u8,
    pub(super) line: u8,
    pub(super) pos: u8,
}

impl Cell {
    #[inline]
    pub(super) fn new(dir: usize, line: usize, pos: usize) -> Self {
        Self {
            dir: dir as u8,
            line: line as u8,
            pos: pos as u8,
        }
    }

    /// Its direction, line and position.
    #[inline]
    pub(super) fn indices(self) -> (usize, usize, usize) {
        (self.dir.into(), self.line.into(), self.pos.into())
    }

    /// The same cell, seen along the other direction.
    #[inline]
    pub(super) fn turned(self) -> Self {
        Self {
            dir: self.dir ^ 1,
            line: self.pos,
            pos: self.line,
        }
    }

    /// Another cell of the same line.
    #[inline]
    pub(super) fn at(self, pos: usize) -> Self {
        Self {
            pos: pos as u8,
            ..self
        }
    }

    /// In moves along rows and columns.
    #[inline]
    pub(super) fn distance(self, other: Self) -> u8 {
        let (one, other) = (self.row_and_col(), other.row_and_col());
        one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
    }

    #[inline]
    pub(super) fn row_and_col(self) -> (u8, u8) {
        if self.dir == 0 {
            (self.line, self.pos)
        } else {
            (self.pos, self.line)
        }
    }
}

/// A value for each cell and direction.
pub(super) struct Grid<T>(Box<[[[T; SIDE]; SIDE]; 2]>);

impl<T: Copy + Default> Grid<T> {
    pub(super) fn new() -> Self {
        Self(Box::new([[[T::default(); SIDE]; SIDE]; 2]))
    }

    #[inline]
    pub(super) fn get(&self, cell: Cell) -> T {
        self.0[usize::from(cell.dir) % 2][usize::from(cell.line) % SIDE]
            [usize::from(cell.pos) % SIDE]
    }

    #[inline]
    pub(super) fn set(&mut self, cell: Cell, value: T) {
        self.0[usize::from(cell.dir) % 2][usize::from(cell.line) % SIDE]
            [usize::from(cell.pos) % SIDE] = value;
    }
}

/// A [`Place`](super::Place) of a word of an instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Placement {
    /// An index into the instance's entries.
    pub(super) word: u16,
    pub(super) start: Cell,
    pub(super) len: u8,
}

impl Placement {
    pub(super) fn new(word: usize, start: Cell, len: usize) -> Self {
        Self {
            word: word as u16,
            start,
            len: len as u8,
        }
    }

    pub(super) fn direction(self) -> Direction {
        Direction::BOTH[usize::from(self.start.dir)]
    }

    /// The cells of its first and last letters.
    pub(super) fn ends(self) -> (Position, Position) {
        let (row, col) = self.start.row_and_col();
        let first = (row.into(), col.into());
        (
            first,
            self.direction().advance(first, usize::from(self.len) - 1),
        )
    }

    /// Its image in the diagonal.
    pub(super) fn mirrored(mut self) -> Self {
        self.start.dir ^= 1;
        self
    }

    /// The positions that it takes on its line.
    #[inline]
    pub(super) fn mask(self) -> u64 {
        span(self.start.pos.into(), self.len.into())
    }

    pub(super) fn crosses(self, other: Self) -> bool {
        let reaches = |one: Self, other: Self| one.mask() >> other.start.line & 1 == 1;
        self.start.dir != other.start.dir && reaches(self, other) && reaches(other, self)
    }

    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        ones(self.mask()).map(move |pos| self.start.at(pos))
    }
}

/// A row and a column.
type Position = (usize, usize);

/// The top left cell and the size of the smallest board around words with these first and last
/// cells. With no words it is one cell.
pub(super) fn extent(words: impl Iterator<Item = (Position, Position)>) -> (Position, Size) {
    let both = |(first, last): (Position, Position), (start, end): (Position, Position)| {
        (
            (first.0.min(start.0), first.1.min(start.1)),
            (last.0.max(end.0), last.1.max(end.1)),
        )
    };
    let (first, last) = words.reduce(both).unwrap_or_default();
    (
        first,
        Size::clamped(last.0 - first.0 + 1, last.1 - first.1 + 1),
    )
}

/// Splits words into the groups that crossings hold together, the largest first.
pub(super) fn groups(placements: &[Placement]) -> Vec<Vec<Placement>> {
    let mut owners = Grid::<u16>::new();
    let mut links = Groups::new(placements.len());
    for (index, placement) in placements.iter().enumerate() {
        for cell in placement.cells() {
            owners.set(cell, index as u16 + 1);
            if let Some(crossed) = owners.get(cell.turned()).checked_sub(1) {
                links.join(index, crossed.into());
            }
        }
    }
    let mut groups = vec![Vec::new(); placements.len()];
    for (index, &placement) in placements.iter().enumerate() {
        groups[links.find(index)].push(placement);
    }
    groups.retain(|group| !group.is_empty());
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

/// Takes out words, but none of the first `pins`, that lie beside another with nothing across both.
pub(super) fn drop_strays(placements: &mut Vec<Placement>, pins: usize) {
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
