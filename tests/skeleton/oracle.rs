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

/// Every legal layout: each word goes everywhere or nowhere.
pub fn all_layouts(size: Size, words: &[Word]) -> Vec<Vec<Place>> {
    let mut layouts = Vec::new();
    extend(size, words, &mut Vec::new(), &mut layouts);
    layouts
}

fn extend(size: Size, words: &[Word], places: &mut Vec<Place>, layouts: &mut Vec<Vec<Place>>) {
    let Some((word, rest)) = words.split_first() else {
        if is_legal(size, places) {
            layouts.push(places.clone());
        }
        return;
    };
    extend(size, rest, places, layouts);
    for (row, col) in (0..size.rows()).flat_map(|row| (0..size.cols()).map(move |col| (row, col))) {
        for direction in [Direction::Across, Direction::Down] {
            places.push(Place::new(word.clone(), row, col, direction));
            if may_become_legal(size, places) {
                extend(size, rest, places, layouts);
            }
            places.pop();
        }
    }
}

/// More words cannot mend a clash of letters, or a letter at the end of a word.
fn may_become_legal(size: Size, places: &[Place]) -> bool {
    write(size, places).is_some_and(|grid| {
        let runs = runs(&grid);
        let is_run = |place: &Place| {
            runs.contains(&(
                (place.row(), place.col()),
                place.direction(),
                place.word().len(),
            ))
        };
        places.iter().all(is_run)
    })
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
