//! Demands that can be seen to be impossible without a search.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::instance::{Instance, families};
use super::{Direction, Place, Problem, Word};

/// Why a problem has no solution. It displays as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle(String);

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Problem {
    /// Why the demands cannot be met, where that is evident: the required words are too long or too
    /// many, two have no chain of shared letters between them, or pins clash. With `None`, the
    /// search may still prove that there is none.
    pub fn obstacle(&self) -> Option<Obstacle> {
        if self.required().is_empty() {
            return None;
        }
        find(&Instance::new(self))
    }
}

pub(super) fn find(instance: &Instance) -> Option<Obstacle> {
    let problem = &instance.problem;
    too_long(problem)
        .or_else(|| off_board(problem))
        .or_else(|| too_many(problem))
        .or_else(|| unlinked(instance))
        .or_else(|| clashing_pins(problem))
        .map(Obstacle)
}

fn too_long(problem: &Problem) -> Option<String> {
    let size = problem.size();
    let word = problem
        .required()
        .iter()
        .find(|word| word.len() > size.longer_side())?;
    Some(format!(
        "{} is required, but is longer than the {size} board",
        word.spelling()
    ))
}

fn off_board(problem: &Problem) -> Option<String> {
    let size = problem.size();
    let pin = problem.pins().iter().find(|pin| !pin.is_within(size))?;
    Some(format!(
        "{} is pinned where it leaves the {size} board",
        pin.word().spelling()
    ))
}

/// A word takes its cells and a blank from one line, which has its cells and a blank past the edge.
fn too_many(problem: &Problem) -> Option<String> {
    let (size, required) = (problem.size(), problem.required());
    let taken: usize = required.iter().map(|word| word.len() + 1).sum();
    (taken > 2 * size.area() + size.rows() + size.cols()).then(|| {
        format!(
            "the {} required words have more letters than the lines of the {size} board hold",
            required.len()
        )
    })
}

fn unlinked(instance: &Instance) -> Option<String> {
    let members = instance.entries.iter().zip(families(&instance.entries));
    let mut required = members.filter(|(entry, _)| entry.required);
    let (one, family) = required.next()?;
    let (other, _) = required.find(|&(_, other)| other != family)?;
    Some(format!(
        "{} and {} are both required, but share no letter, and no other words link them",
        one.word.spelling(),
        other.word.spelling()
    ))
}

/// The pinned words through each cell, with their letter there.
type Pinned<'a> = HashMap<(usize, usize), (&'a str, Vec<&'a Place>)>;

fn clashing_pins(problem: &Problem) -> Option<String> {
    let mut pinned = Pinned::new();
    for pin in problem.pins() {
        for (cell, letter) in pin.cells() {
            let (there, others) = pinned.entry(cell).or_insert((letter, Vec::new()));
            let clashes =
                |other: &&&Place| *there != letter || other.direction() == pin.direction();
            if let Some(other) = others.iter().find(clashes) {
                return Some(clash(other, pin, cell, "clash"));
            }
            others.push(pin);
        }
    }
    if pinned.is_empty() {
        return None;
    }
    let bigrams = problem.words().iter().flat_map(bigrams).collect();
    problem
        .pins()
        .iter()
        .find_map(|pin| bad_neighbour(pin, &pinned, &bigrams))
}

fn bigrams(word: &Word) -> impl Iterator<Item = (&str, &str)> {
    word.cells().zip(word.cells().skip(1))
}

/// A pinned letter right after or below one of `pin`'s, where no word could join the two.
fn bad_neighbour(pin: &Place, pinned: &Pinned, bigrams: &HashSet<(&str, &str)>) -> Option<String> {
    for (cell, letter) in pin.cells() {
        for direction in Direction::BOTH {
            let next_cell = direction.advance(cell, 1);
            let Some((next_letter, next)) = pinned.get(&next_cell) else {
                continue;
            };
            let along = |pins: &[&Place]| {
                pins.iter()
                    .find(|pin| pin.direction() == direction)
                    .map(|pin| pin.start())
            };
            if along(&pinned[&cell].1) != along(next) {
                return Some(clash(pin, next[0], next_cell, "need a blank between them"));
            }
            if !bigrams.contains(&(letter, next_letter)) {
                return Some(clash(
                    pin,
                    next[0],
                    next_cell,
                    "touch with letters that no word joins",
                ));
            }
        }
    }
    None
}

fn clash(one: &Place, other: &Place, (row, col): (usize, usize), how: &str) -> String {
    let (one, other) = (one.word().spelling(), other.word().spelling());
    format!("the pinned words {one} and {other} {how} at ({row},{col})")
}
