//! A board that words are put on and taken off. It may fall into islands, but keeps the other rules.

use std::sync::Arc;

use crate::skeleton::instance::{Instance, Letter, Spot};
use crate::skeleton::{Direction, Size};

const SIDE: usize = Size::MAX_SIDE;
/// Rarer letters than this many are never crossed, which keeps the table of letters to 4 MiB.
const MOST_LETTERS: usize = 4096;
const NOBODY: u16 = u16::MAX;

/// A bit for each cell of each line, for the rows and for the columns.
type Masks = [[u64; SIDE]; 2];

/// A word on a row (`axis` 0) or a column (`axis` 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Run {
    pub(super) word: usize,
    pub(super) axis: usize,
    pub(super) line: usize,
    pub(super) start: usize,
    pub(super) len: usize,
}

impl Run {
    pub(super) fn of(spot: Spot, len: usize) -> Self {
        let (axis, cell) = (
            spot.direction as usize,
            [spot.row, spot.col].map(usize::from),
        );
        Self {
            word: spot.entry.into(),
            axis,
            line: cell[axis],
            start: cell[1 - axis],
            len,
        }
    }

    fn cells(self) -> u64 {
        (u64::MAX >> (64 - self.len)) << self.start
    }

    /// The `(row, col)` of its first and last letters.
    pub(super) fn ends(self) -> ((usize, usize), (usize, usize)) {
        let cell = |position| {
            if self.axis == 0 {
                (self.line, position)
            } else {
                (position, self.line)
            }
        };
        (cell(self.start), cell(self.start + self.len - 1))
    }

    pub(super) fn spot(self) -> Spot {
        let (row, col) = self.ends().0;
        let direction = Direction::BOTH[self.axis];
        Spot {
            entry: self.word as u16,
            row: row as u8,
            col: col as u8,
            direction,
        }
    }
}

pub(super) fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

pub(super) struct Draft {
    instance: Arc<Instance>,
    /// The number of rows and of columns.
    lines: [usize; 2],
    /// The cells of the words along each line.
    along: Masks,
    /// The cells of the words that cross each line.
    crossing: Masks,
    /// `crossing`, letter by letter. The last is for the letters that are never crossed.
    by_letter: Vec<Masks>,
    /// The word along each line at each cell.
    owners: Box<[[[u16; SIDE]; SIDE]; 2]>,
    runs: Vec<Option<Run>>,
    crossings: usize,
}

impl Draft {
    pub(super) fn new(instance: Arc<Instance>, size: Size) -> Self {
        Self {
            lines: [size.rows(), size.cols()],
            along: [[0; SIDE]; 2],
            crossing: [[0; SIDE]; 2],
            by_letter: vec![[[0; SIDE]; 2]; instance.crossable.min(MOST_LETTERS) + 1],
            owners: Box::new([[[NOBODY; SIDE]; SIDE]; 2]),
            runs: vec![None; instance.entries.len()],
            crossings: 0,
            instance,
        }
    }

    pub(super) fn lines(&self) -> [usize; 2] {
        self.lines
    }

    /// For an empty draft.
    pub(super) fn resize(&mut self, size: Size) {
        self.lines = [size.rows(), size.cols()];
    }

    pub(super) fn crossings(&self) -> usize {
        self.crossings
    }

    pub(super) fn run_of(&self, word: usize) -> Option<Run> {
        self.runs[word]
    }

    pub(super) fn letters(&self, word: usize) -> &[Letter] {
        &self.instance.entries[word].letters
    }

    /// The word along `line` of `axis` at `position`, if that is on the board.
    pub(super) fn owner(&self, axis: usize, line: usize, position: usize) -> Option<usize> {
        let &word = self.owners[axis].get(line)?.get(position)?;
        (word != NOBODY).then_some(word.into())
    }

    /// The words that `run` crosses, or would cross.
    pub(super) fn crossed_by(&self, run: Run) -> impl Iterator<Item = usize> {
        let crossed = ones(self.crossing[run.axis][run.line] & run.cells());
        crossed.map(move |position| self.owners[1 - run.axis][position][run.line].into())
    }

    pub(super) fn put(&mut self, run: Run) {
        self.runs[run.word] = Some(run);
        self.crossings += self.toggle(run, run.word as u16);
    }

    pub(super) fn take(&mut self, run: Run) {
        self.runs[run.word] = None;
        self.crossings -= self.toggle(run, NOBODY);
    }

    /// Returns the crossings of `run`.
    fn toggle(&mut self, run: Run, owner: u16) -> usize {
        let rare = self.by_letter.len() - 1;
        self.along[run.axis][run.line] ^= run.cells();
        for (&letter, position) in self.instance.entries[run.word]
            .letters
            .iter()
            .zip(run.start..)
        {
            self.owners[run.axis][run.line][position] = owner;
            self.crossing[1 - run.axis][position] ^= 1 << run.line;
            self.by_letter[rare.min(letter as usize)][1 - run.axis][position] ^= 1 << run.line;
        }
        (self.crossing[run.axis][run.line] & run.cells()).count_ones() as usize
    }

    /// A word whose letter touches another with no word to join them, now that `gone` is taken.
    pub(super) fn stray_after(&self, gone: Run) -> Option<usize> {
        let left = self.crossing[gone.axis][gone.line] & gone.cells();
        let position = ones(left & left >> 1).next()?;
        self.owner(1 - gone.axis, position, gone.line)
    }

    /// A word that must go before `run` can be put.
    pub(super) fn in_the_way(&self, run: Run) -> Option<usize> {
        let Run {
            axis,
            line,
            start,
            len,
            ..
        } = run;
        let anyone = |line, position| {
            self.owner(axis, line, position)
                .or_else(|| self.owner(1 - axis, position, line))
        };
        let at_letter = |(&letter, position): (&Letter, usize)| {
            self.owner(axis, line, position).or_else(|| {
                match self.owner(1 - axis, position, line) {
                    Some(other) => {
                        (self.cells_with(letter, axis)[line] >> position & 1 == 0).then_some(other)
                    }
                    None => anyone(line.wrapping_sub(1), position)
                        .or_else(|| anyone(line + 1, position)),
                }
            })
        };
        anyone(line, start.wrapping_sub(1))
            .or_else(|| anyone(line, start + len))
            .or_else(|| {
                self.letters(run.word)
                    .iter()
                    .zip(start..)
                    .find_map(at_letter)
            })
    }

    /// The cells where a word along `axis` could cross `letter`, line by line.
    pub(super) fn cells_with(&self, letter: Letter, axis: usize) -> &[u64; SIDE] {
        const NOWHERE: [u64; SIDE] = [0; SIDE];
        let crossable = &self.by_letter[..self.by_letter.len() - 1];
        crossable
            .get(letter as usize)
            .map_or(&NOWHERE, |masks| &masks[axis])
    }

    /// Calls `visit` with every way to put `word` across a word that is there.
    pub(super) fn for_each_fit(&self, word: usize, mut visit: impl FnMut(Run)) {
        let letters = self.letters(word);
        let len = letters.len();
        for axis in 0..2 {
            let (lines, cells) = (self.lines[axis], self.lines[1 - axis]);
            if len > cells {
                continue;
            }
            let (along, crossing) = (&self.along[axis][..lines], &self.crossing[axis][..lines]);
            let mut filled = [0; SIDE + 2];
            for line in 0..lines {
                filled[line + 1] = along[line] | crossing[line];
            }
            let (mut free, mut starts, mut touching) = ([0; SIDE], [0; SIDE], [0; SIDE]);
            for line in 0..lines {
                free[line] = !(filled[line] | filled[line + 1] | filled[line + 2]);
                let blocked = filled[line + 1] << 1 | filled[line + 1] >> 1 >> (len - 1);
                starts[line] = u64::MAX >> (63 - (cells - len)) & !blocked;
            }
            for (offset, &letter) in letters.iter().enumerate() {
                let same = &self.cells_with(letter, axis)[..lines];
                for line in 0..lines {
                    let crossable = same[line] & !along[line];
                    starts[line] &= (free[line] | crossable) >> offset;
                    touching[line] |= crossable >> offset;
                }
            }
            for line in 0..lines {
                for start in ones(starts[line] & touching[line]) {
                    visit(Run {
                        word,
                        axis,
                        line,
                        start,
                        len,
                    });
                }
            }
        }
    }
}
