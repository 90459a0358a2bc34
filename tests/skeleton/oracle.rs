//! The rules again, in the plainest way, and a search that tries everything.

use std::collections::{BTreeMap, BTreeSet};

use klique::skeleton::{Direction, Place, Size, Word};

type Cell = (usize, usize);
type Grid<'a> = BTreeMap<Cell, &'a str>;

/// Every maximal run of two letters or more is a placed word, every placed word is a maximal run,
/// and the letters are connected.
pub fn is_legal(size: Size, places: &[Place]) -> bool {
    let Some(grid) = write(size, places) else {
        return false;
    };
    let distinct: BTreeSet<&str> = places.iter().map(|place| place.word().spelling()).collect();
    let claim = |place: &Place| {
        (
            (place.row(), place.col()),
            place.direction(),
            place.word().len(),
        )
    };
    let claimed: BTreeSet<_> = places.iter().map(claim).collect();
    let runs = runs(&grid);
    distinct.len() == places.len()
        && claimed.is_subset(&runs)
        && runs.difference(&claimed).all(|&(_, _, len)| len == 1)
        && is_connected(&grid)
}

fn write(size: Size, places: &[Place]) -> Option<Grid<'_>> {
    let mut grid = Grid::new();
    for ((row, col), letter) in places.iter().flat_map(Place::cells) {
        if row >= size.rows()
            || col >= size.cols()
            || *grid.entry((row, col)).or_insert(letter) != letter
        {
            return None;
        }
    }
    Some(grid)
}

fn runs(grid: &Grid) -> BTreeSet<(Cell, Direction, usize)> {
    let mut runs = BTreeSet::new();
    for &(row, col) in grid.keys() {
        for (direction, down, across) in [(Direction::Across, 0, 1), (Direction::Down, 1, 0)] {
            if !grid.contains_key(&(row.wrapping_sub(down), col.wrapping_sub(across))) {
                let is_filled =
                    |steps: &usize| grid.contains_key(&(row + down * steps, col + across * steps));
                runs.insert(((row, col), direction, (0..).take_while(is_filled).count()));
            }
        }
    }
    runs
}

fn is_connected(grid: &Grid) -> bool {
    let mut unseen: BTreeSet<Cell> = grid.keys().copied().collect();
    let mut stack: Vec<Cell> = unseen.pop_first().into_iter().collect();
    while let Some((row, col)) = stack.pop() {
        let near = [
            (row + 1, col),
            (row.wrapping_sub(1), col),
            (row, col + 1),
            (row, col.wrapping_sub(1)),
        ];
        stack.extend(near.into_iter().filter(|cell| unseen.remove(cell)));
    }
    unseen.is_empty()
}

/// The cells that a partial layout fills, on a board of up to 6x6 with a margin, 8 bits to a row.
#[derive(Clone, Copy, Default)]
struct Ink {
    /// The cells with an A, a B and a C.
    letters: [u64; 3],
    /// The cells at the ends of words.
    blanks: u64,
    /// How many pairs of neighbours the words join.
    joins: u32,
}

impl Ink {
    fn with(mut self, place: &Place) -> Self {
        let stride = if place.direction() == Direction::Across {
            1
        } else {
            8
        };
        let first = 9 + 8 * place.row() + place.col();
        for (steps, letter) in place.word().spelling().bytes().enumerate() {
            self.letters[usize::from(letter - b'A')] |= 1 << (first + steps * stride);
        }
        self.blanks |= 1 << (first - stride) | 1 << (first + place.word().len() * stride);
        self.joins += place.word().len() as u32 - 1;
        self
    }

    /// More words cannot mend a clash of letters, or a letter at the end of a word.
    fn is_spoilt(self) -> bool {
        let [a, b, c] = self.letters;
        (a & b) | (a & c) | (b & c) | ((a | b | c) & self.blanks) != 0
    }

    fn joins_all_neighbours(self) -> bool {
        let filled = self.letters.iter().fold(0, |filled, cells| filled | cells);
        (filled & filled >> 1).count_ones() + (filled & filled >> 8).count_ones() == self.joins
    }
}

/// Every legal layout of words over A, B and C: each word goes everywhere or nowhere.
pub fn all_layouts(size: Size, words: &[Word]) -> Vec<Vec<Place>> {
    let everywhere = |word: &Word| {
        let cells = (0..size.area()).map(|cell| (cell / size.cols(), cell % size.cols()));
        let both_ways = |(row, col)| {
            [Direction::Across, Direction::Down]
                .map(|direction| Place::new(word.clone(), row, col, direction))
        };
        cells
            .flat_map(both_ways)
            .filter(|place| write(size, std::slice::from_ref(place)).is_some())
            .collect()
    };
    let choices: Vec<Vec<Place>> = words.iter().map(everywhere).collect();
    let mut layouts = Vec::new();
    extend(&choices, Ink::default(), &mut Vec::new(), &mut layouts);
    layouts.retain(|places| is_legal(size, places));
    layouts
}

fn extend(
    choices: &[Vec<Place>],
    ink: Ink,
    places: &mut Vec<Place>,
    layouts: &mut Vec<Vec<Place>>,
) {
    let Some((first, rest)) = choices.split_first() else {
        if ink.joins_all_neighbours() {
            layouts.push(places.clone());
        }
        return;
    };
    extend(rest, ink, places, layouts);
    for place in first.iter().filter(|place| !ink.with(place).is_spoilt()) {
        places.push(place.clone());
        extend(rest, ink.with(place), places, layouts);
        places.pop();
    }
}

pub fn score(places: &[Place]) -> u64 {
    places
        .iter()
        .map(|place| u64::from(place.word().points()))
        .sum()
}

/// Whether four letters fill a 2x2 square.
pub fn has_block(places: &[Place]) -> bool {
    let cells: BTreeSet<Cell> = places
        .iter()
        .flat_map(Place::cells)
        .map(|(cell, _)| cell)
        .collect();
    let is_corner = |&(row, col): &Cell| {
        [(row + 1, col), (row, col + 1), (row + 1, col + 1)]
            .iter()
            .all(|cell| cells.contains(cell))
    };
    cells.iter().any(is_corner)
}
