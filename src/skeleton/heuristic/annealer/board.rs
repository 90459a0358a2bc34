//! A board that words are put on and taken off. It may fall into islands, but keeps the other rules.

use std::sync::Arc;

use crate::skeleton::Size;
use crate::skeleton::bitboard::{Bitboard, MARGIN};
use crate::skeleton::bits::ones;
use crate::skeleton::instance::{Instance, Letter};
use crate::skeleton::placement::{Cell, Placement};

const SIDE: usize = Size::MAX_SIDE;
/// Rarer letters than this many are never crossed, which keeps the table of letters to 4 MiB.
const MOST_LETTERS: usize = 4096;
const NOBODY: u16 = u16::MAX;

/// A bit for each cell of each line, for the rows and for the columns.
type Masks = [[u64; SIDE]; 2];

pub(super) struct Board {
    instance: Arc<Instance>,
    /// The number of rows and of columns.
    lines: [usize; 2],
    cover: Box<Bitboard>,
    /// The cells of the words that cross each line, letter by letter. The last is for the letters
    /// that are never crossed.
    by_letter: Vec<Masks>,
    /// The word along each line at each cell.
    owners: Box<[[[u16; SIDE]; SIDE]; 2]>,
    placements: Vec<Option<Placement>>,
    crossings: usize,
    points: u64,
}

impl Board {
    pub(super) fn new(instance: Arc<Instance>, size: Size) -> Self {
        Self {
            lines: [size.rows(), size.cols()],
            cover: Box::new(Bitboard::EMPTY),
            points: 0,
            by_letter: vec![[[0; SIDE]; 2]; instance.crossable.min(MOST_LETTERS) + 1],
            owners: Box::new([[[NOBODY; SIDE]; SIDE]; 2]),
            placements: vec![None; instance.entries.len()],
            crossings: 0,
            instance,
        }
    }

    pub(super) fn lines(&self) -> [usize; 2] {
        self.lines
    }

    /// For an empty board.
    pub(super) fn resize(&mut self, size: Size) {
        self.lines = [size.rows(), size.cols()];
    }

    pub(super) fn crossings(&self) -> usize {
        self.crossings
    }

    pub(super) fn points(&self) -> u64 {
        self.points
    }

    pub(super) fn points_of(&self, word: usize) -> u64 {
        self.instance.entries[word].points.into()
    }

    pub(super) fn placement_of(&self, word: usize) -> Option<Placement> {
        self.placements[word]
    }

    pub(super) fn letters(&self, word: usize) -> &[Letter] {
        &self.instance.entries[word].letters
    }

    /// The word along `line` of `axis` at `position`, if that is on the board.
    pub(super) fn owner(&self, axis: usize, line: usize, position: usize) -> Option<usize> {
        let &word = self.owners[axis].get(line)?.get(position)?;
        (word != NOBODY).then_some(word.into())
    }

    /// The words that `placement` crosses, or would cross.
    pub(super) fn crossed_by(&self, placement: Placement) -> impl Iterator<Item = usize> {
        let (axis, line, _) = placement.start.indices();
        ones(self.cover.crossed(placement))
            .map(move |position| self.owners[1 - axis][position][line].into())
    }

    pub(super) fn put(&mut self, placement: Placement) {
        self.placements[usize::from(placement.word)] = Some(placement);
        self.points += self.points_of(placement.word.into());
        self.crossings += self.toggle(placement, placement.word);
    }

    pub(super) fn take(&mut self, placement: Placement) {
        self.placements[usize::from(placement.word)] = None;
        self.points -= self.points_of(placement.word.into());
        self.crossings -= self.toggle(placement, NOBODY);
    }

    /// Returns the crossings of `placement`.
    fn toggle(&mut self, placement: Placement, owner: u16) -> usize {
        let ((axis, line, start), rare) = (placement.start.indices(), self.by_letter.len() - 1);
        self.cover.toggle(placement);
        for (&letter, position) in self.instance.entries[usize::from(placement.word)]
            .letters
            .iter()
            .zip(start..)
        {
            self.owners[axis][line][position] = owner;
            self.by_letter[rare.min(letter as usize)][1 - axis][position] ^= 1 << line;
        }
        self.cover.crossed(placement).count_ones() as usize
    }

    /// A word whose letter touches another with no word to join them, now that `gone` is taken.
    pub(super) fn stray_after(&self, gone: Placement) -> Option<usize> {
        let (axis, line, _) = gone.start.indices();
        let position = ones(self.cover.stray_pairs(gone.start) & gone.mask()).next()?;
        self.owner(1 - axis, position, line)
    }

    /// A word that must go before `placement` can be put.
    pub(super) fn in_the_way(&self, placement: Placement) -> Option<usize> {
        let ((axis, line, start), len) = (placement.start.indices(), usize::from(placement.len));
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
                self.letters(placement.word.into())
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
    pub(super) fn for_each_fit(&self, word: usize, mut visit: impl FnMut(Placement)) {
        let letters = self.letters(word);
        let len = letters.len();
        for axis in 0..2 {
            let (lines, cells) = (self.lines[axis], self.lines[1 - axis]);
            if len > cells {
                continue;
            }
            let (along, crossing) = self.cover.lines(axis);
            let (along, crossing) = (&along[MARGIN..][..lines], &crossing[MARGIN..][..lines]);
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
                    visit(Placement::new(word, Cell::new(axis, line, start), len));
                }
            }
        }
    }
}
