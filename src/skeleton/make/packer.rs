//! Annealing on one board: take some words off, put back what fits, and keep the result or not.

use std::sync::Arc;

use super::draft::{Draft, Run, ones};
use super::shape;
use crate::random::Rng;
use crate::skeleton::Size;
use crate::skeleton::groups::Groups;
use crate::skeleton::instance::{Instance, families};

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

/// The share of moves that force a word in; the rest clear a patch.
const FORCING_SHARE: f32 = 0.5;
/// The share of those that may move a word which is on the board.
const MOVING_SHARE: f32 = 0.2;
/// Random places tried for a forced word before the move goes on without it.
const FORCING_TRIES: usize = 8;
/// The longest side of a patch.
const PATCH_SIDE: usize = 3;
/// The spare words that a move tries, besides those that it took off.
const SPARES_TRIED: usize = 8;

// Work is counted in nanoseconds, roughly.
/// The fixed work of a move.
const MOVE_WORK: usize = 200;
/// The work of putting a word on the board and taking it off.
const WORD_WORK: usize = 90;
/// The work of looking up a word's crossings.
const LOOK_WORK: usize = 8;

/// The largest island of a draft.
pub(super) struct Island {
    pub(super) runs: Vec<Run>,
    pub(super) crossings: usize,
    pub(super) extent: Size,
}

/// A draft, and the moves on it.
pub(super) struct Packer {
    draft: Draft,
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
    taken: Vec<Run>,
    added: Vec<Run>,
    /// Estimated nanoseconds, not yet reported.
    work: usize,
}

impl Packer {
    pub(super) fn new(instance: &Arc<Instance>, seed: u64) -> Self {
        let families = families(&instance.entries);
        let mut members = vec![0; families.len()];
        families.iter().for_each(|&family| members[family] += 1);
        let largest = (0..families.len()).max_by_key(|&family| members[family]);
        let words: Vec<usize> = (0..families.len())
            .filter(|&word| Some(families[word]) == largest)
            .collect();
        Self {
            draft: Draft::new(Arc::clone(instance), instance.size),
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

    pub(super) fn words(&self) -> usize {
        self.words.len()
    }

    pub(super) fn placed(&self) -> usize {
        self.words.len() - self.spare.len()
    }

    pub(super) fn has(&self, word: usize) -> bool {
        self.words.binary_search(&word).is_ok()
    }

    pub(super) fn letters(&self) -> usize {
        self.words
            .iter()
            .map(|&word| self.draft.letters(word).len())
            .sum()
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = Run> {
        self.words
            .iter()
            .filter_map(|&word| self.draft.run_of(word))
    }

    /// When every word must go on, the long ones, which are the hard ones, count for more.
    pub(super) fn favour_long_words(&mut self, favour: bool) {
        let mean = self.letters() as f32 / self.words.len() as f32;
        for &word in &self.words {
            let excess = self.draft.letters(word).len() as f32 - mean;
            self.worth[word] =
                (1.0 + if favour { LETTER_GAIN * excess } else { 0.0 }).max(LEAST_GAIN);
        }
    }

    /// On a board with room to spare, only crossings draw the words together.
    pub(super) fn favour_crossings(&mut self, favour: bool) {
        self.crossing_gain = if favour {
            FAVOURED_CROSSING_GAIN
        } else {
            CROSSING_GAIN
        };
    }

    /// Starts again on a board of `size`, with those of `runs` that fit when it is laid over them
    /// at random.
    pub(super) fn restart(&mut self, size: Size, runs: &[Run]) {
        self.runs()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|run| self.draft.take(run));
        self.draft.resize(size);
        let lines = self.draft.lines();
        let ((top, left), extent) = shape::extent(runs.iter().map(|run| run.ends()));
        let mut shift = |first: usize, has: usize, room: usize| {
            let slack = self.rng.below(has.abs_diff(room) + 1);
            if has > room {
                first + slack
            } else {
                first.wrapping_sub(slack)
            }
        };
        let shifts = [
            shift(top, extent.rows(), lines[0]),
            shift(left, extent.cols(), lines[1]),
        ];
        // With nothing cropped, words that lie side by side may stay so.
        let is_whole = extent.rows() <= lines[0] && extent.cols() <= lines[1];
        for &run in runs {
            let line = run.line.wrapping_sub(shifts[run.axis]);
            let start = run.start.wrapping_sub(shifts[1 - run.axis]);
            let run = Run { line, start, ..run };
            if is_whole || self.is_on_board(run) && self.draft.in_the_way(run).is_none() {
                self.draft.put(run);
            }
        }
        self.spare = self
            .words
            .iter()
            .copied()
            .filter(|&word| self.draft.run_of(word).is_none())
            .collect();
        self.islands = self.regroup();
        self.work += 2 * WORD_WORK * runs.len();
    }

    /// Tries one move, and says whether it was kept.
    pub(super) fn step(&mut self, temperature: f32) -> bool {
        let before = (self.draft.crossings(), self.islands);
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
        let worth = |runs: &[Run]| runs.iter().map(|run| self.worth[run.word]).sum::<f32>();
        let gain = worth(&self.added) - worth(&self.taken)
            + self.crossing_gain * (self.draft.crossings() as f32 - before.0 as f32)
            - ISLAND_COST * (self.islands.max(1) as f32 - before.1.max(1) as f32);
        let is_kept = gain >= temperature * self.rng.unit().ln();
        if !is_kept {
            self.undo();
            self.islands = before.1;
        }
        self.work += MOVE_WORK + WORD_WORK * (self.taken.len() + self.added.len());
        is_kept
    }

    /// After a move that was kept: the largest island, if it has `at_least` words.
    pub(super) fn largest_island(&mut self, at_least: usize) -> Option<Island> {
        if self.placed() + 1 < at_least + self.islands {
            return None;
        }
        self.work += 3 * LOOK_WORK * self.words.len();
        let mut runs: Vec<Run> = self.runs().collect();
        if self.islands > 1 {
            let mut members = vec![0; self.worth.len()];
            runs.iter()
                .for_each(|run| members[self.groups.find(run.word)] += 1);
            let largest = (0..members.len()).max_by_key(|&group| members[group])?;
            runs.retain(|run| self.groups.find(run.word) == largest);
        }
        let crossings = runs
            .iter()
            .map(|&run| self.draft.crossed_by(run).count())
            .sum::<usize>()
            / 2;
        let (_, extent) = shape::extent(runs.iter().map(|run| run.ends()));
        (runs.len() >= at_least).then_some(Island {
            runs,
            crossings,
            extent,
        })
    }

    /// The steps of work since the last call.
    pub(super) fn take_steps(&mut self) -> u64 {
        let steps = self.work / 1000;
        self.work %= 1000;
        steps as u64
    }

    fn is_on_board(&self, run: Run) -> bool {
        let lines = self.draft.lines();
        run.line < lines[run.axis] && run.start.saturating_add(run.len) <= lines[1 - run.axis]
    }

    /// Puts a word across some letter that it has, and takes off whatever is in its way.
    fn force_a_word(&mut self) {
        let from = if self.spare.is_empty() || self.rng.unit() < MOVING_SHARE {
            &self.words
        } else {
            &self.spare
        };
        let word = from[self.rng.below(from.len())];
        self.remove(word);
        if let Some(run) = (0..FORCING_TRIES).find_map(|_| self.random_run(word)) {
            while let Some(other) = self.draft.in_the_way(run) {
                self.remove(other);
            }
            self.add(run);
        }
    }

    fn random_run(&mut self, word: usize) -> Option<Run> {
        let letters = self.draft.letters(word);
        let (axis, offset, len) = (
            self.rng.below(2),
            self.rng.below(letters.len()),
            letters.len(),
        );
        let lines = self.draft.lines();
        let first = self.rng.below(lines[axis]);
        let (line, start) = if self.placed() == 0 {
            (
                first,
                self.rng.below((lines[1 - axis] + 1).saturating_sub(len)),
            )
        } else {
            let cells = self.draft.cells_with(letters[offset], axis);
            let line = (first..lines[axis])
                .chain(0..first)
                .find(|&line| cells[line] != 0)?;
            let position =
                ones(cells[line]).nth(self.rng.below(cells[line].count_ones() as usize))?;
            (line, position.checked_sub(offset)?)
        };
        Some(Run {
            word,
            axis,
            line,
            start,
            len,
        })
        .filter(|&run| self.is_on_board(run))
    }

    /// Takes off the words that pass through a small rectangle.
    fn clear_a_patch(&mut self) {
        let lines = self.draft.lines();
        let [rows, cols] = lines.map(|lines| {
            let first = self.rng.below(lines);
            first..first + 1 + self.rng.below(PATCH_SIDE)
        });
        for (row, col) in rows.flat_map(|row| cols.clone().map(move |col| (row, col))) {
            for word in [self.draft.owner(0, row, col), self.draft.owner(1, col, row)] {
                word.into_iter().for_each(|word| self.remove(word));
            }
        }
    }

    fn remove(&mut self, word: usize) {
        let Some(run) = self.draft.run_of(word) else {
            return;
        };
        self.draft.take(run);
        self.taken.push(run);
        self.spare.push(word);
        while let Some(stray) = self.draft.stray_after(run) {
            self.remove(stray);
        }
    }

    fn add(&mut self, run: Run) {
        self.draft.put(run);
        self.added.push(run);
        self.unspare(run.word);
    }

    fn unspare(&mut self, word: usize) {
        if let Some(index) = self.spare.iter().rposition(|&spare| spare == word) {
            self.spare.swap_remove(index);
        }
    }

    fn undo(&mut self) {
        for &run in &self.added {
            self.draft.take(run);
            self.spare.push(run.word);
        }
        for index in 0..self.taken.len() {
            self.draft.put(self.taken[index]);
            self.unspare(self.taken[index].word);
        }
    }

    /// Works out which words are connected, and counts the islands.
    fn regroup(&mut self) -> usize {
        self.groups.reset();
        let mut islands = self.placed();
        for run in self
            .words
            .iter()
            .filter_map(|&word| self.draft.run_of(word))
        {
            if run.axis == 0 {
                for other in self.draft.crossed_by(run) {
                    islands -= usize::from(self.groups.join(run.word, other));
                }
            }
        }
        self.work += LOOK_WORK * self.words.len();
        islands
    }

    /// Tries the words just taken off and a few other spare ones, each at its best fit.
    fn refill(&mut self) {
        let count = self.spare.len();
        let tried = (self.taken.len() + SPARES_TRIED).min(count);
        let first = count - tried;
        for slot in first..count.saturating_sub(self.taken.len()).max(first) {
            self.spare.swap(slot, self.rng.below(slot + 1));
        }
        self.rng.shuffle(&mut self.spare[first..]);
        for slot in (first..count).rev() {
            if let Some(run) = self.best_fit(self.spare[slot]) {
                self.add(run);
                self.islands += 1;
                for other in self.draft.crossed_by(run) {
                    self.islands -= usize::from(self.groups.join(run.word, other));
                }
            }
        }
    }

    /// The fit that joins the most islands and crosses the most words, with chance to break ties.
    /// The place that the word has just left comes last, or most moves would change nothing.
    fn best_fit(&mut self, word: usize) -> Option<Run> {
        let lines = self.draft.lines();
        self.work += WORD_WORK + (lines[0] + lines[1]) * self.draft.letters(word).len();
        let mut best = (f32::MIN, None);

        self.draft.for_each_fit(word, |run| {
            let (mut appeal, mut last_group) = (self.rng.unit(), None);
            for other in self.draft.crossed_by(run) {
                let group = Some(self.groups.find(other));
                appeal += if std::mem::replace(&mut last_group, group) == group {
                    0.5
                } else {
                    1.0
                };
            }
            if self.taken.contains(&run) {
                appeal = 0.0;
            }
            if appeal > best.0 {
                best = (appeal, Some(run));
            }
            self.work += 3 * LOOK_WORK;
        });
        best.1
    }
}
