//! Anchors: the letters of the board on which another word can hang.

use super::board::{Board, runs_around};
use super::hooks::HookSet;
use super::lexicon::{HORIZON, Lexicon};
use super::weights::Weights;
use crate::skeleton::placement::{Cell, Placement};

/// Beyond this many fitting words, more are of no interest.
pub(super) const PLENTY: u64 = 48;

/// How many words fit on an anchor: those that touch nothing, the worthy ones among them, the
/// worthy ones that cross a second letter too, and the worthy ones that touch a parallel word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prospects(u64);

impl Prospects {
    pub(super) const KINDS: usize = 4;
    pub(super) const GRADES: usize = 6;

    /// One of the counts, on a scale of 0, 1, 2-3, 4-7, 8-15 and more.
    #[inline(always)]
    pub(super) fn grade(self, kind: usize) -> usize {
        let count = u32::from((self.0 >> (16 * kind)) as u16);
        ((u32::BITS - count.leading_zeros()) as usize).min(Self::GRADES - 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    /// What the anchor adds to the promise of a layout.
    pub(super) worth: f32,
    /// When the sweep reaches it.
    pub(super) turn: u16,
    /// Seen along the word that would hang on it.
    pub(super) cell: Cell,
    /// The first and the last position on its line that such a word could take.
    reach: [u8; 2],
    /// Whether some word fits without touching a parallel one.
    pub(super) is_clear: bool,
}

impl Anchor {
    /// The prospects of `cell` and its reach, or `None` if no word fits on it.
    #[inline(always)]
    pub(super) fn survey(
        board: &Board,
        lexicon: &Lexicon,
        cell: Cell,
        touches: u32,
    ) -> Option<(Prospects, [u8; 2])> {
        let gap = board.gap(cell, touches)?;
        if gap.room[0] + gap.room[1] + 1 < lexicon.shortest {
            return None;
        }
        let short_of_letters = runs_around(!gap.letters, cell.pos);
        let (mut counts, mut any) = (0, HookSet::EMPTY);
        for shelf in lexicon.shelves(board.letter(cell)) {
            let page = &lexicon.pages[shelf.page];
            let fitting = board.fitting(lexicon, &gap, shelf);
            let clear = fitting & page.within(gap.clear);
            let worthy = clear & page.worthy;
            let bridging = worthy & !page.within(short_of_letters);
            counts += HookSet::sizes([clear, worthy, bridging, fitting & !clear & page.worthy]);
            any = any | fitting;
            if counts & 0xffff >= PLENTY {
                break;
            }
        }
        let [before, after] = gap.room.map(|cells| cells.min(HORIZON as u32) as u8);
        (!any.is_empty()).then_some((Prospects(counts), [cell.pos - before, cell.pos + after]))
    }

    #[inline(always)]
    pub(super) fn new(
        cell: Cell,
        turn: u16,
        (prospects, reach): (Prospects, [u8; 2]),
        weights: &Weights,
    ) -> Self {
        let worth = weights.anchor(prospects);
        Self {
            worth,
            turn,
            cell,
            reach,
            is_clear: prospects.grade(0) > 0,
        }
    }

    /// Whether `placement` comes near enough to change what fits here.
    #[inline(always)]
    pub(super) fn is_disturbed_by(&self, placement: Placement) -> bool {
        let start = placement.start;
        let (length, breadth) = ([start.pos, start.pos + placement.len - 1], [start.line; 2]);
        let (positions, lines) = if start.dir == self.cell.dir {
            (length, breadth)
        } else {
            (breadth, length)
        };
        let meet =
            |one: [u8; 2], other: [u8; 2]| (one[0] <= other[1] + 1) & (other[0] <= one[1] + 1);
        meet(positions, self.reach) & meet(lines, [self.cell.line; 2])
    }
}
