//! The parts of a move: taking words off, putting back what fits, and undoing both.

use super::{Annealer, LOOK_WORK, WORD_WORK};
use crate::skeleton::bits::ones;
use crate::skeleton::placement::Placement;

/// The share of the forcing moves that may move a word which is on the board.
const MOVING_SHARE: f32 = 0.2;
/// Random places tried for a forced word before the move goes on without it.
const FORCING_TRIES: usize = 8;
/// The longest side of a patch.
const PATCH_SIDE: usize = 3;
/// The spare words that a move tries, besides those that it took off.
const SPARES_TRIED: usize = 8;

impl Annealer {
    /// Puts a word across some letter that it has, and takes off whatever is in its way.
    pub(super) fn force_a_word(&mut self) {
        let from = if self.spare.is_empty() || self.rng.unit() < MOVING_SHARE {
            &self.words
        } else {
            &self.spare
        };
        let word = from[self.rng.below(from.len())];
        self.remove(word);
        if let Some(placement) = (0..FORCING_TRIES).find_map(|_| self.random_placement(word)) {
            while let Some(other) = self.board.in_the_way(placement) {
                self.remove(other);
            }
            self.add(placement);
        }
    }

    fn random_placement(&mut self, word: usize) -> Option<Placement> {
        let letters = self.board.letters(word);
        let (axis, offset, len) = (
            self.rng.below(2),
            self.rng.below(letters.len()),
            letters.len(),
        );
        let lines = self.board.lines();
        let first = self.rng.below(lines[axis]);
        let (line, start) = if self.placed() == 0 {
            (
                first,
                self.rng.below((lines[1 - axis] + 1).saturating_sub(len)),
            )
        } else {
            let cells = self.board.cells_with(letters[offset], axis);
            let line = (first..lines[axis])
                .chain(0..first)
                .find(|&line| cells[line] != 0)?;
            let position =
                ones(cells[line]).nth(self.rng.below(cells[line].count_ones() as usize))?;
            (line, position.checked_sub(offset)?)
        };
        self.on_board(word, axis, line, start)
    }

    /// Takes off the words that pass through a small rectangle.
    pub(super) fn clear_a_patch(&mut self) {
        let word = self.words[self.rng.below(self.words.len())];
        let Some(placement) = self.board.placement_of(word) else {
            return;
        };
        let centre = placement
            .direction()
            .advance(placement.ends().0, self.rng.below(placement.len.into()));
        let [rows, cols] = [centre.0, centre.1].map(|centre| {
            let side = 1 + self.rng.below(PATCH_SIDE);
            let first = centre.saturating_sub(self.rng.below(side));
            first..first + side
        });
        for (row, col) in rows.flat_map(|row| cols.clone().map(move |col| (row, col))) {
            for word in [self.board.owner(0, row, col), self.board.owner(1, col, row)] {
                word.into_iter().for_each(|word| self.remove(word));
            }
        }
    }

    fn remove(&mut self, word: usize) {
        let Some(placement) = self.board.placement_of(word) else {
            return;
        };
        self.board.take(placement);
        self.taken.push(placement);
        self.spare.push(word);
        while let Some(stray) = self.board.stray_after(placement) {
            self.remove(stray);
        }
    }

    fn add(&mut self, placement: Placement) {
        self.board.put(placement);
        self.added.push(placement);
        self.unspare(placement.word.into());
    }

    fn unspare(&mut self, word: usize) {
        if let Some(index) = self.spare.iter().rposition(|&spare| spare == word) {
            self.spare.swap_remove(index);
        }
    }

    pub(super) fn undo(&mut self) {
        for &placement in &self.added {
            self.board.take(placement);
            self.spare.push(placement.word.into());
        }
        for index in 0..self.taken.len() {
            self.board.put(self.taken[index]);
            self.unspare(self.taken[index].word.into());
        }
    }

    /// Works out which words are connected, and counts the islands.
    pub(super) fn regroup(&mut self) -> usize {
        self.groups.reset();
        let mut islands = self.placed();
        for placement in self
            .words
            .iter()
            .filter_map(|&word| self.board.placement_of(word))
        {
            if placement.start.dir == 0 {
                for other in self.board.crossed_by(placement) {
                    islands -= usize::from(self.groups.join(placement.word.into(), other));
                }
            }
        }
        self.work += LOOK_WORK * self.words.len();
        islands
    }

    /// Tries the words just taken off and a few other spare ones, each at its best fit.
    pub(super) fn refill(&mut self) {
        let count = self.spare.len();
        let tried = (self.taken.len() + SPARES_TRIED).min(count);
        let first = count - tried;
        for slot in first..count.saturating_sub(self.taken.len()).max(first) {
            self.spare.swap(slot, self.rng.below(slot + 1));
        }
        self.rng.shuffle(&mut self.spare[first..]);
        for slot in (first..count).rev() {
            if let Some(placement) = self.best_fit(self.spare[slot]) {
                self.add(placement);
                self.islands += 1;
                for other in self.board.crossed_by(placement) {
                    self.islands -= usize::from(self.groups.join(placement.word.into(), other));
                }
            }
        }
    }

    /// The fit that joins the most islands and crosses the most words, with chance to break ties.
    /// The place that the word has just left comes last, or most moves would change nothing.
    fn best_fit(&mut self, word: usize) -> Option<Placement> {
        let lines = self.board.lines();
        self.work += WORD_WORK + (lines[0] + lines[1]) * self.board.letters(word).len();
        let mut best = (f32::MIN, None);

        self.board.for_each_fit(word, |placement| {
            let (mut appeal, mut last_group) = (self.rng.unit(), None);
            for other in self.board.crossed_by(placement) {
                let group = Some(self.groups.find(other));
                appeal += if std::mem::replace(&mut last_group, group) == group {
                    0.5
                } else {
                    1.0
                };
            }
            if self.taken.contains(&placement) {
                appeal = 0.0;
            }
            if appeal > best.0 {
                best = (appeal, Some(placement));
            }
            self.work += 3 * LOOK_WORK;
        });
        best.1
    }
}
