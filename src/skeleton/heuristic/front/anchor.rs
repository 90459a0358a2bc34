//! Anchors: the letters of the board on which another word can hang.

use super::network::{Evaluator, FEATURE_ROWS, Prospects};
use super::space::Space;
use crate::skeleton::bits::scramble;
use crate::skeleton::heuristic::board::{Board, Gap, runs_around};
use crate::skeleton::heuristic::hooks::HookSet;
use crate::skeleton::heuristic::lexicon::{HORIZON, Lexicon};
use crate::skeleton::placement::{Cell, Placement};

/// Beyond this many fitting words, more are of no interest.
pub(super) const PLENTY: u64 = 48;

/// The kinds of fitting words that are counted, and the scale on which they are.
const KINDS: usize = 8;
const GRADES: usize = 8;
const GRADE_OF: [u8; 21] = [
    0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 7,
];

/// On each side of an anchor, the features count this many empty cells, cells past those, and
/// free corners along a flank.
const LONGEST_RUN: u32 = 8;
const LONGEST_BEYOND: u32 = 5;
const LONGEST_FLANK: u32 = 4;
/// Where the rows of a side's three features begin, and how many rows a side has.
const BEYOND_ROW: u32 = 3 * (LONGEST_RUN + 1);
const FLANK_ROW: u32 = BEYOND_ROW + LONGEST_BEYOND + 1;
const SIDE_ROWS: u32 = FLANK_ROW + (LONGEST_FLANK + 1) * (LONGEST_FLANK + 1);
const SIDE_ROW: u32 = (KINDS * GRADES) as u32;
const NEIGHBOUR_ROW: u32 = SIDE_ROW + 2 * SIDE_ROWS;
const _: () = assert!(NEIGHBOUR_ROW as usize + 9 == FEATURE_ROWS);

/// A look at what fits on a cell.
pub(crate) struct Survey {
    gap: Gap,
    /// The cells on each side of it before the next letter.
    short_of_letters: [u32; 2],
    /// How many words of each kind fit, 16 bits for each.
    counts: [u64; 2],
}

impl Survey {
    /// `None` if no word fits on `cell`. Adds the shelves that it looks at to `looks`.
    #[inline(always)]
    pub(crate) fn of(
        board: &Board,
        lexicon: &Lexicon,
        cell: Cell,
        touches: u32,
        looks: &mut usize,
    ) -> Option<Self> {
        let gap = board.gap(cell, touches)?;
        let short_of_letters = runs_around(!gap.letters, cell.pos);
        let (mut counts, mut any) = ([0; 2], false);
        for shelf in lexicon.shelves(board.letter(cell)) {
            *looks += 1;
            let page = &lexicon.pages[shelf.page];
            let fitting = board.fitting(lexicon, &gap, shelf);
            if fitting.is_empty() {
                continue;
            }
            let clear = fitting & page.within(gap.clear);
            let (worthy, touching) = (clear & page.worthy, fitting & !clear);
            let bridging = !page.within(short_of_letters);
            let flush = !page.within(gap.clear.map(|cells| cells.saturating_sub(1)));
            counts[0] += HookSet::sizes([clear, worthy, worthy & bridging, touching & page.worthy]);
            counts[1] += HookSet::sizes([
                clear & page.prime,
                clear & bridging,
                touching & bridging,
                worthy & flush,
            ]);
            any = true;
            if counts[0] & 0xffff >= PLENTY {
                break;
            }
        }
        any.then_some(Self {
            gap,
            short_of_letters,
            counts,
        })
    }

    /// Calls `visit` with each feature of the anchor, which is the number of a row of weights.
    #[inline(always)]
    pub(crate) fn describe(&self, board: &Board, space: &Space, mut visit: impl FnMut(u32)) {
        let (gap, cell) = (&self.gap, self.gap.cell);
        for kind in 0..KINDS {
            let count = usize::from((self.counts[kind / 4] >> (16 * (kind % 4))) as u16);
            visit((kind * GRADES) as u32 + u32::from(GRADE_OF[count.min(GRADE_OF.len() - 1)]));
        }

        let free = space.free_around(board, cell);
        let flank = |free: u64| {
            let before = runs_around(free, cell.pos)[0];
            [before, runs_around(free >> 1, cell.pos)[1]].map(|run| run.min(LONGEST_FLANK))
        };
        let flanks = [flank(free[1]), flank(free[4])];
        // The shorter side comes first, so that a mirror image has the same features.
        let is_swapped = gap.clear[0] > gap.clear[1];
        for side in [0, 1] {
            let run = gap.clear[side].min(self.short_of_letters[side]);
            let beyond = gap.room[side] - run;
            let stop = u32::from(beyond > 0) + u32::from(gap.clear[side] > run);
            let (one, other) = (flanks[0][side], flanks[1][side]);
            let first = SIDE_ROW + SIDE_ROWS * u32::from(is_swapped == (side == 0));
            visit(first + 3 * run.min(LONGEST_RUN) + stop);
            visit(first + BEYOND_ROW + beyond.min(LONGEST_BEYOND));
            visit(first + FLANK_ROW + one.min(other) * (LONGEST_FLANK + 1) + one.max(other));
        }
        // The next letter of the anchor's own word is missing, open or crossed.
        let neighbour = |offset| {
            let (along, crossing) = board.cover.line(cell, offset);
            (crossing >> (cell.pos % 64) & 1) + 3 * (along >> (cell.pos % 64) & 1)
        };
        visit(NEIGHBOUR_ROW + (neighbour(-1) + neighbour(1)) as u32);
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Anchor {
    pub(super) prospects: Prospects,
    /// A hash of its cell and its letter.
    pub(super) signature: u32,
    /// When the sweep reaches it.
    pub(super) turn: u16,
    /// Seen along the word that would hang on it.
    pub(crate) cell: Cell,
    /// The first and the last position on its line that such a word could take.
    reach: [u8; 2],
    /// Whether some word fits without touching a parallel one.
    pub(super) is_clear: bool,
    /// Whether its letter is in a pair that no word covers.
    pub(crate) is_stray: bool,
}

impl Anchor {
    #[inline(always)]
    pub(super) fn new(
        survey: &Survey,
        board: &Board,
        space: &Space,
        turn: u16,
        evaluator: &Evaluator,
    ) -> Self {
        let (cell, mut units) = (survey.gap.cell, evaluator.anchor_bias);
        survey.describe(
            board,
            space,
            #[inline(always)]
            |feature| evaluator.add_feature(&mut units, feature),
        );
        let [before, after] = survey.gap.room.map(|cells| cells.min(HORIZON as u32) as u8);
        let place = u64::from(turn) << 1 | u64::from(cell.dir);
        Self {
            prospects: Evaluator::prospects(&units),
            signature: scramble(place << 32 | u64::from(board.letter(cell))) as u32,
            turn,
            cell,
            reach: [cell.pos - before, cell.pos + after],
            is_clear: survey.counts[0] & 0xffff > 0,
            is_stray: board.is_stray(cell),
        }
    }

    /// A hash that is likely to be the same just where the same words fit, in the same room.
    #[inline(always)]
    pub(super) fn key(&self) -> u32 {
        let [one, other, ..] = self.prospects.map(f32::to_bits);
        self.signature ^ scramble(u64::from(one) << 32 | u64::from(other)) as u32
    }

    /// Whether `placement` comes near enough to change what fits here.
    #[inline(always)]
    pub(crate) fn is_disturbed_by(&self, placement: Placement) -> bool {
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
