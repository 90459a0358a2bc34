//! Annealing on one board: take some words off, put back what fits, and keep the result or not.

mod board;
mod moves;

use std::sync::Arc;

use self::board::Board;
use crate::random::Rng;
use crate::search::Pace;
use crate::skeleton::Size;
use crate::skeleton::groups::Groups;
use crate::skeleton::instance::{Instance, families};
use crate::skeleton::placement::{Cell, Placement, extent};

// Gains and costs are in words of average length.
/// The cost of each island after the first. Letting them stand for a while frees whole regions.
const ISLAND_COST: f32 = 0.8;
/// The gain of a crossing, which saves a cell.
const CROSSING_GAIN: f32 = 0.15;
/// The same, when crossings are favoured.
const FAVOURED_CROSSING_GAIN: f32 = 0.8;
/// The gain of each letter past the average, when long words are favoured.
const LETTER_GAIN: f32 = 0.2;
/// The least gain of a word, however short.
const LEAST_GAIN: f32 = 0.3;

/// The temperatures at the start and the end of a round, in words of average length.
const HOT: f32 = 0.45;
const COLD: f32 = 0.2;
/// The moves between two looks at the clock.
const MOVES_A_LOOK: usize = 8;

/// The share of moves that force a word in; the rest clear a patch.
const FORCING_SHARE: f32 = 0.5;

// Work is counted in nanoseconds, roughly.
/// The fixed work of a move.
const MOVE_WORK: usize = 200;
/// The work of putting a word on the board and taking it off.
const WORD_WORK: usize = 90;
/// The work of looking up a word's crossings.
const LOOK_WORK: usize = 8;

/// The largest island of a board.
pub(in crate::skeleton) struct Island {
    pub(in crate::skeleton) placements: Vec<Placement>,
    pub(in crate::skeleton) crossings: usize,
    pub(in crate::skeleton) extent: Size,
}

/// A board, and the moves on it.
pub(in crate::skeleton) struct Annealer {
    board: Board,
    rng: Rng,
    /// The words of the largest family; no others could join them.
    words: Vec<usize>,
    /// Those that are not on the board.
    spare: Vec<usize>,
    /// What each word is worth on the board.
    worth: Vec<f32>,
    crossing_gain: f32,
    groups: Groups,
    islands: usize,
    /// What this move took off and put on.
    taken: Vec<Placement>,
    added: Vec<Placement>,
    /// Estimated nanoseconds, not yet reported.
    work: usize,
}

impl Annealer {
    pub(in crate::skeleton) fn new(instance: &Arc<Instance>, seed: u64) -> Self {
        let families = families(&instance.entries);
        let mut members = vec![0; families.len()];
        families.iter().for_each(|&family| members[family] += 1);
        let largest = (0..families.len()).max_by_key(|&family| members[family]);
        let words: Vec<usize> = (0..families.len())
            .filter(|&word| Some(families[word]) == largest)
            .collect();
        Self {
            board: Board::new(Arc::clone(instance), instance.size),
            rng: Rng::new(seed),
            spare: words.clone(),
            words,
            worth: vec![1.0; families.len()],
            crossing_gain: CROSSING_GAIN,
            groups: Groups::new(families.len()),
            islands: 0,
            taken: Vec::new(),
            added: Vec::new(),
            work: 0,
        }
    }

    pub(in crate::skeleton) fn words(&self) -> usize {
        self.words.len()
    }

    pub(in crate::skeleton) fn placed(&self) -> usize {
        self.words.len() - self.spare.len()
    }

    pub(in crate::skeleton) fn letters(&self) -> usize {
        self.words
            .iter()
            .map(|&word| self.board.letters(word).len())
            .sum()
    }

    pub(in crate::skeleton) fn placements(&self) -> impl Iterator<Item = Placement> {
        self.words
            .iter()
            .filter_map(|&word| self.board.placement_of(word))
    }

    /// When every word must go on, the long ones, which are the hard ones, count for more.
    pub(in crate::skeleton) fn favour_long_words(&mut self, favour: bool) {
        let mean = self.letters() as f32 / self.words.len() as f32;
        for &word in &self.words {
            let excess = self.board.letters(word).len() as f32 - mean;
            self.worth[word] =
                (1.0 + if favour { LETTER_GAIN * excess } else { 0.0 }).max(LEAST_GAIN);
        }
    }

    /// Makes each word count for its points.
    pub(in crate::skeleton) fn favour_points(&mut self) {
        let points = |&word: &usize| self.board.points_of(word) as f32;
        let mean = self.words.iter().map(points).sum::<f32>() / self.words.len() as f32;
        for word in &self.words {
            self.worth[*word] = points(word) / mean.max(f32::MIN_POSITIVE);
        }
    }

    /// On a board with room to spare, only crossings draw the words together.
    pub(in crate::skeleton) fn favour_crossings(&mut self, favour: bool) {
        self.crossing_gain = if favour {
            FAVOURED_CROSSING_GAIN
        } else {
            CROSSING_GAIN
        };
    }

    /// Starts again on a board of `size`, with those of `placements` that fit when it is laid over them
    /// at random.
    pub(in crate::skeleton) fn restart(&mut self, size: Size, placements: &[Placement]) {
        self.placements()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|placement| self.board.take(placement));
        self.board.resize(size);
        let lines = self.board.lines();
        let ((top, left), taken) = extent(placements.iter().map(|placement| placement.ends()));
        let mut shift = |first: usize, has: usize, room: usize| {
            let slack = self.rng.below(has.abs_diff(room) + 1);
            if has > room {
                first + slack
            } else {
                first.wrapping_sub(slack)
            }
        };
        let shifts = [
            shift(top, taken.rows(), lines[0]),
            shift(left, taken.cols(), lines[1]),
        ];
        // With nothing cropped, words that lie side by side may stay so.
        let is_whole = taken.rows() <= lines[0] && taken.cols() <= lines[1];
        for &placement in placements
            .iter()
            .filter(|placement| self.words.binary_search(&placement.word.into()).is_ok())
        {
            let (axis, line, start) = placement.start.indices();
            let (line, start) = (
                line.wrapping_sub(shifts[axis]),
                start.wrapping_sub(shifts[1 - axis]),
            );
            let moved = self.on_board(placement.word.into(), axis, line, start);
            if let Some(placement) =
                moved.filter(|&placement| is_whole || self.board.in_the_way(placement).is_none())
            {
                self.board.put(placement);
            }
        }
        self.spare = self
            .words
            .iter()
            .copied()
            .filter(|&word| self.board.placement_of(word).is_none())
            .collect();
        self.islands = self.regroup();
        self.work += 2 * WORD_WORK * placements.len();
    }

    /// Cools from hot to cold in `steps`, unless `harvest`, which sees each move that is kept, says
    /// that it has what it wanted. Returns whether it did.
    pub(in crate::skeleton) async fn cool(
        &mut self,
        steps: u64,
        harvest: &mut (dyn FnMut(&mut Self) -> bool + Send),
        pace: &mut Pace,
    ) -> bool {
        let (mut spent, whole) = (0, steps.saturating_mul(1000));
        while spent < whole {
            let temperature = HOT + (COLD - HOT) * spent as f32 / whole as f32;
            for _ in 0..MOVES_A_LOOK {
                if self.step(temperature) && harvest(self) {
                    return true;
                }
            }
            spent += self.work as u64;
            pace.spend(crate::search::steps_in(std::mem::take(&mut self.work)))
                .await;
        }
        false
    }

    /// Tries one move, and says whether it was kept.
    fn step(&mut self, temperature: f32) -> bool {
        let before = (self.board.crossings(), self.islands);
        self.taken.clear();
        self.added.clear();
        if self.placed() == 0 || self.rng.unit() < FORCING_SHARE {
            self.force_a_word();
        } else {
            self.clear_a_patch();
        }
        if self.taken.is_empty() && self.added.is_empty() {
            self.work += MOVE_WORK;
            return false;
        }
        self.islands = self.regroup();
        self.refill();
        let worth = |placements: &[Placement]| {
            let words = placements
                .iter()
                .map(|placement| usize::from(placement.word));
            words.map(|word| self.worth[word]).sum::<f32>()
        };
        let gain = worth(&self.added) - worth(&self.taken)
            + self.crossing_gain * (self.board.crossings() as f32 - before.0 as f32)
            - ISLAND_COST * (self.islands.max(1) as f32 - before.1.max(1) as f32);
        let is_kept = gain >= temperature * self.rng.unit().ln();
        if !is_kept {
            self.undo();
            self.islands = before.1;
        }
        self.work += MOVE_WORK + WORD_WORK * (self.taken.len() + self.added.len());
        is_kept
    }

    /// After a move that was kept: the largest island, if it has `at_least` points.
    pub(in crate::skeleton) fn largest_island(&mut self, at_least: u64) -> Option<Island> {
        if self.board.points() + 1 < at_least + self.islands.max(1) as u64 {
            return None;
        }
        self.work += 3 * LOOK_WORK * self.words.len();
        let mut placements: Vec<Placement> = self.placements().collect();
        if self.islands > 1 {
            let mut members = vec![0; self.worth.len()];
            placements
                .iter()
                .for_each(|placement| members[self.groups.find(placement.word.into())] += 1);
            let largest = (0..members.len()).max_by_key(|&group| members[group])?;
            placements.retain(|placement| self.groups.find(placement.word.into()) == largest);
        }
        let crossings = placements
            .iter()
            .map(|&placement| self.board.crossed_by(placement).count())
            .sum::<usize>()
            / 2;
        let (_, extent) = extent(placements.iter().map(|placement| placement.ends()));
        let points: u64 = placements
            .iter()
            .map(|placement| self.board.points_of(placement.word.into()))
            .sum();
        (points >= at_least).then_some(Island {
            placements,
            crossings,
            extent,
        })
    }

    fn on_board(&self, word: usize, axis: usize, line: usize, start: usize) -> Option<Placement> {
        let (lines, len) = (self.board.lines(), self.board.letters(word).len());
        let fits = line < lines[axis] && start.saturating_add(len) <= lines[1 - axis];
        fits.then(|| Placement::new(word, Cell::new(axis, line, start), len))
    }
}
