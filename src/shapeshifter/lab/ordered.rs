//! The first solution in the lab's order, for games small enough to find it quickly.
//!
//! Each cell has a random 64-bit key, and a set of cells is known by the XOR of their keys, so a
//! move is one XOR on a grid of any size. Tables say what the last few shapes can flip together,
//! and a depth-first search tries the others in order. Two sets may share a key. That can add
//! false solutions but never hide a true one, so "none" is a proof, and an answer that survives
//! a replay is the first.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

use super::MODULUS;
use crate::random::Rng;
use crate::search::Outcome;
use crate::shapeshifter::{Game, Solution};

// Together these keep the attempt to some ten milliseconds and a few megabytes.
const MOST_CELL_VISITS: usize = 1 << 21;
const MOST_TABLE_ENTRIES: usize = 1 << 16;
const MOST_MOVES_TRIED: usize = 1 << 20;
const MOST_DEAD_ENDS: usize = 1 << 16;

/// A set of cells.
type Key = u64;
/// An index into a shape's positions.
type Choice = usize;
/// For each set that a shape and all those after it can flip, that shape's first such choice.
type Table = HashMap<Key, Choice, BuildHasherDefault<AlreadyRandom>>;

/// The solution that comes first when the shapes are taken as given and their positions in
/// reading order: [`Optimal`](Outcome::Optimal) with it, or [`Impossible`](Outcome::Impossible).
///
/// It returns within milliseconds, with [`NothingYet`](Outcome::NothingYet) if the game is too
/// large to settle in that time or has more than two symbols. Use
/// [`solve`](crate::shapeshifter::solve()) then.
pub fn first_solution(game: &Game) -> Outcome<Solution> {
    if game.oversized_shape().is_some() {
        return Outcome::Impossible;
    }
    let Some(search) = Search::new(game) else {
        return Outcome::NothingYet;
    };
    let choices = match search.run() {
        Ok(Some(choices)) => choices,
        Ok(None) => return Outcome::Impossible,
        Err(TooLarge) => return Outcome::NothingYet,
    };
    let moves = game.shapes().iter().zip(choices);
    let moves = moves.filter_map(|(shape, choice)| game.board().positions(shape).nth(choice));
    let solution = Solution::new(moves.collect());
    if game.check(&solution).is_ok() {
        Outcome::Optimal(solution)
    } else {
        Outcome::NothingYet
    }
}

struct TooLarge;

struct Search {
    /// The cells that are not at the goal.
    wrong: Key,
    /// For each shape, what it flips at each of its positions.
    flips: Vec<Vec<Key>>,
    /// `tables[n]` is for the last `n` shapes.
    tables: Vec<Table>,
}

impl Search {
    fn new(game: &Game) -> Option<Self> {
        let board = game.board();
        if board.modulus() != MODULUS {
            return None;
        }
        let mut rng = Rng::new(0);
        let keys: Vec<Key> = board.cells().iter().map(|_| rng.next_u64()).collect();
        let wrong = keys
            .iter()
            .zip(board.cells())
            .filter(|&(_, &cell)| cell != game.goal());
        let wrong = wrong.fold(0, |set, (key, _)| set ^ key);

        let mut visits_left = MOST_CELL_VISITS;
        let mut flips = Vec::new();
        for shape in game.shapes() {
            let offsets: Vec<_> = shape
                .cells()
                .map(|cell| cell.row * board.cols() + cell.col)
                .collect();
            let at_each_position = board.positions(shape).map(|at| {
                visits_left = visits_left.checked_sub(offsets.len() + 1)?;
                let keys = &keys[at.row * board.cols() + at.col..];
                Some(offsets.iter().fold(0, |set, &offset| set ^ keys[offset]))
            });
            flips.push(at_each_position.collect::<Option<Vec<Key>>>()?);
        }
        let tables = tabulate(&flips);
        Some(Self {
            wrong,
            flips,
            tables,
        })
    }

    /// The first choice for every shape that flips exactly the wrong cells.
    fn run(&self) -> Result<Option<Vec<Choice>>, TooLarge> {
        let untabled = self.flips.len() + 1 - self.tables.len();
        let mut dead_ends = HashSet::<(usize, Key), BuildHasherDefault<AlreadyRandom>>::default();
        let mut path = Vec::new();
        let mut wrong = self.wrong;
        let mut next_choice = 0;
        for _ in 0..MOST_MOVES_TRIED {
            let depth = path.len();
            if depth == untabled {
                if let Some(rest) = self.look_up(wrong) {
                    return Ok(Some([path, rest].concat()));
                }
            } else if let Some(flip) = self.flips[depth].get(next_choice) {
                if depth + 1 < untabled && dead_ends.contains(&(depth + 1, wrong ^ flip)) {
                    next_choice += 1;
                } else {
                    wrong ^= flip;
                    path.push(std::mem::take(&mut next_choice));
                }
                continue;
            } else if dead_ends.len() < MOST_DEAD_ENDS {
                dead_ends.insert((depth, wrong));
            }
            let Some(last_choice) = path.pop() else {
                return Ok(None);
            };
            wrong ^= self.flips[depth - 1][last_choice];
            next_choice = last_choice + 1;
        }
        Err(TooLarge)
    }

    /// The first choices for the tabled shapes that flip exactly `wrong`.
    fn look_up(&self, mut wrong: Key) -> Option<Vec<Choice>> {
        let mut choices = Vec::new();
        for count in (1..self.tables.len()).rev() {
            let choice = *self.tables[count].get(&wrong)?;
            wrong ^= self.flips[self.flips.len() - count][choice];
            choices.push(choice);
        }
        (wrong == 0).then_some(choices)
    }
}

/// Tables for no shapes, the last shape, the last two, and so on while they are small.
fn tabulate(flips: &[Vec<Key>]) -> Vec<Table> {
    let mut tables = vec![Table::from_iter([(0, 0)])];
    let mut entries = 0;
    for shape_flips in flips.iter().rev() {
        let later = &tables[tables.len() - 1];
        entries += later
            .len()
            .saturating_mul(shape_flips.len())
            .min(MOST_TABLE_ENTRIES);
        if entries >= MOST_TABLE_ENTRIES {
            break;
        }
        let mut table = Table::default();
        for (choice, flip) in shape_flips.iter().enumerate() {
            for rest in later.keys() {
                table.entry(flip ^ rest).or_insert(choice);
            }
        }
        tables.push(table);
    }
    tables
}

/// Keys need no mixing.
#[derive(Default)]
struct AlreadyRandom(u64);

impl Hasher for AlreadyRandom {
    fn write(&mut self, bytes: &[u8]) {
        bytes
            .iter()
            .for_each(|&byte| self.0 = self.0.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 ^= key;
    }

    fn write_usize(&mut self, depth: usize) {
        self.0 ^= depth as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
