//! The beam's board, and the question "what fits here?".

use super::hooks::HookSet;
use super::lexicon::{HORIZON, Lexicon, Shelf};
use crate::skeleton::Size;
use crate::skeleton::bitboard::Bitboard;
use crate::skeleton::bits::{ones, span};
use crate::skeleton::instance::Letter;
use crate::skeleton::placement::{Cell, Grid, Placement};

/// Along how many cells on each side of its anchor a word usually may touch parallel words: enough
/// for the blocks that natural words form.
pub(super) const TOUCHES: u32 = 2;

/// The cells within `radius` of `centre`, which is seen across.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Disc {
    pub(super) centre: Cell,
    pub(super) radius: f32,
}

impl Disc {
    const CORNER: Cell = Cell {
        dir: 0,
        line: 0,
        pos: 0,
    };
    pub(super) const EVERYWHERE: Self = Self {
        centre: Self::CORNER,
        radius: f32::INFINITY,
    };
    pub(super) const NOWHERE: Self = Self {
        centre: Self::CORNER,
        radius: 0.0,
    };

    pub(super) fn contains(self, cell: Cell) -> bool {
        let (row, col) = cell.row_and_col();
        let down = f32::from(row.abs_diff(self.centre.line));
        let across = f32::from(col.abs_diff(self.centre.pos));
        down * down + across * across < self.radius * self.radius
    }
}

/// The room for a word through one cell. Each pair counts cells before it and after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub(super) cell: Cell,
    /// As far as a word may reach.
    pub(super) room: [u32; 2],
    /// As far as it may reach without running beside a parallel word.
    pub(super) clear: [u32; 2],
    /// The other letters that it must cross or stop short of.
    pub(super) letters: u64,
    /// The empty cells beside a parallel word. Filling one makes a pair that a word must cover.
    pub(super) touching: u64,
}

/// The lengths of the runs of set bits on both sides of `pos`.
#[inline(always)]
pub(super) fn runs_around(bits: u64, pos: u8) -> [u32; 2] {
    let pos = pos % 64;
    [
        (bits << (63 - pos) << 1).leading_ones(),
        (bits >> pos >> 1).trailing_ones(),
    ]
}

pub(crate) struct Board {
    pub(super) cover: Bitboard,
    /// Valid where a word of the other direction is.
    letters: Grid<Letter>,
    /// For each page, the hooks of the words that are not on the board.
    unused: Vec<HookSet>,
    /// The cells of a line in each direction.
    whole_line: [u64; 2],
}

impl Board {
    pub(crate) fn new(size: Size, lexicon: &Lexicon) -> Self {
        Self {
            cover: Bitboard::EMPTY,
            letters: Grid::new(),
            unused: vec![!HookSet::EMPTY; lexicon.pages.len()],
            whole_line: [span(0, size.cols()), span(0, size.rows())],
        }
    }

    pub(super) fn clear(&mut self) {
        self.cover = Bitboard::EMPTY;
        self.unused.fill(!HookSet::EMPTY);
    }

    /// From now on, gaps lie within these positions of the lines of each direction.
    #[inline(always)]
    pub(super) fn confine(&mut self, positions: [u64; 2]) {
        self.whole_line = positions;
    }

    /// Puts a word on the board, or takes it off again.
    #[inline(always)]
    pub(crate) fn toggle(&mut self, lexicon: &Lexicon, placement: Placement) {
        let start = placement.start;
        self.cover.toggle(placement);
        for (glyph, pos) in lexicon
            .spelling(placement.word)
            .iter()
            .zip(usize::from(start.pos)..)
        {
            self.letters.set(start.at(pos).turned(), glyph.letter);
            self.unused[glyph.slot as usize / HookSet::CAPACITY].toggle(glyph.slot as usize);
        }
    }

    /// The letter that a word of the other direction puts in `cell`.
    #[inline(always)]
    pub(super) fn letter(&self, cell: Cell) -> Letter {
        self.letters.get(cell)
    }

    /// Whether a word of the direction of `cell` covers it.
    #[inline(always)]
    pub(super) fn is_along_a_word(&self, cell: Cell) -> bool {
        self.cover.line(cell, 0).0 >> (cell.pos % 64) & 1 == 1
    }

    /// Whether `cell` and a neighbour on its line are a pair of letters that no word covers.
    #[inline(always)]
    pub(super) fn is_stray(&self, cell: Cell) -> bool {
        let (along, crossing) = self.cover.line(cell, 0);
        let filled = along | crossing;
        ((filled << 1 | filled >> 1) & !along) >> (cell.pos % 64) & 1 == 1
    }

    /// The room for a word through `cell` that touches at most `touches` cells on each side of it.
    #[inline(always)]
    pub(crate) fn gap(&self, cell: Cell, touches: u32) -> Option<Gap> {
        let pos = cell.pos % 64;
        let (along, crossing) = self.cover.line(cell, 0);
        let (previous, next) = (self.cover.line(cell, -1), self.cover.line(cell, 1));
        let empty = !(crossing | 1 << pos);
        let word_ends = (previous.1 | next.1) & empty;
        let touching = (previous.0 | next.0) & empty;
        let taken = word_ends | along | along << 1 | along >> 1;
        let open = self.whole_line[usize::from(cell.dir) % 2] & !taken;
        if open >> pos & 1 == 0 {
            return None;
        }
        // What stops a word, with the nearest cell in the highest bit, and in the lowest.
        let sides = |bits: u64| [bits << (63 - pos) << 1, bits >> pos >> 1];
        let (passable, crossable) = (sides(open & !touching), sides(open));
        let mut stops = [!passable[0], !passable[1]];
        let reach = |stops: [u64; 2]| [stops[0].leading_zeros(), stops[1].trailing_zeros()];
        let clear = reach(stops);
        for _ in 0..touches {
            let nearest = 1 << 63 >> (stops[0].leading_zeros() % 64);
            stops[0] ^= nearest & crossable[0];
            stops[1] ^= stops[1] & stops[1].wrapping_neg() & crossable[1];
        }
        let room = reach(stops);
        let near = room.map(|cells| cells.min(HORIZON as u32 - 1));
        let near =
            !(u64::MAX >> 1 >> near[0]) >> 1 >> (63 - pos) | ((2 << near[1]) - 1) << pos << 1;
        let letters = crossing & near;
        Some(Gap {
            cell,
            room,
            clear,
            letters,
            touching,
        })
    }

    /// The hooks on `shelf` whose words are unused and fit in `gap`.
    #[inline(always)]
    pub(super) fn fitting(&self, lexicon: &Lexicon, gap: &Gap, shelf: &Shelf) -> HookSet {
        let page = &lexicon.pages[shelf.page];
        let mut hooks = shelf.hooks & self.unused[shelf.page] & page.within(gap.room);
        for pos in ones(gap.letters) {
            let offset = HORIZON + pos - usize::from(gap.cell.pos);
            hooks = hooks & page.agreeing(offset, self.letter(gap.cell.at(pos)));
        }
        hooks
    }

    /// Whether a word that the lexicon found for `gap` really fits, and each pair of letters that
    /// it makes can be covered.
    #[inline(always)]
    pub(super) fn is_viable(
        &self,
        lexicon: &Lexicon,
        placement: Placement,
        gap: &Gap,
        touches: u32,
    ) -> bool {
        let start = placement.start;
        for pos in ones(placement.mask() & gap.touching) {
            let letter = lexicon.spelling(placement.word)[pos - usize::from(start.pos)].letter;
            if !self.could_cover(lexicon, start.at(pos).turned(), letter, touches - 1) {
                return false;
            }
        }
        lexicon.is_exact || self.agrees_with(lexicon, placement)
    }

    /// Settles what an inexact lexicon leaves open about a placement that it found fitting.
    #[inline(always)]
    pub(super) fn agrees_with(&self, lexicon: &Lexicon, placement: Placement) -> bool {
        let (start, mask) = (placement.start, placement.mask());
        let (_, crossing) = self.cover.line(start, 0);
        let spelling = lexicon.spelling(placement.word);
        let is_shared = |pos: usize| {
            spelling[pos - usize::from(start.pos)].letter == self.letter(start.at(pos))
        };
        crossing & (mask << 1 | mask >> 1) & !mask == 0 && ones(crossing & mask).all(is_shared)
    }

    /// Whether some word could run through `cell` if it held `letter`.
    #[inline(always)]
    fn could_cover(&self, lexicon: &Lexicon, cell: Cell, letter: Letter, touches: u32) -> bool {
        let Some(gap) = self.gap(cell, touches) else {
            return false;
        };
        for shelf in lexicon.shelves(letter) {
            if !self.fitting(lexicon, &gap, shelf).is_empty() {
                return true;
            }
        }
        false
    }
}
