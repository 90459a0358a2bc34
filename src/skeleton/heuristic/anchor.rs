//! Anchors: the letters of the board on which another word can hang.

use super::board::{Board, Gap, runs_around};
use super::hooks::HookSet;
use super::lexicon::{HORIZON, Lexicon};
use super::network::{Evaluator, FEATURE_ROWS, Features, Prospects};
use super::space::Space;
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
pub(super) struct Survey {
    features: Features,
    reach: [u8; 2],
}

impl Survey {
    /// `None` if no word fits on `cell`.
    #[inline(always)]
    pub(super) fn of(
        board: &Board,
        space: &Space,
        lexicon: &Lexicon,
        cell: Cell,
        touches: u32,
    ) -> Option<Self> {
        let gap = board.gap(cell, touches)?;
        if gap.room[0] + gap.room[1] + 1 < lexicon.shortest {
            return None;
        }
        let short_of_letters = runs_around(!gap.letters, cell.pos);
        let counts = count_words(board, lexicon, &gap, short_of_letters)?;
        let mut features = [0; _];
        for kind in 0..KINDS {
            let count = usize::from((counts[kind / 4] >> (16 * (kind % 4))) as u16);
            features[kind] = (kind * GRADES) as u8 + GRADE_OF[count.min(GRADE_OF.len() - 1)];
        }

        let free = space.free_around(board, cell);
        let flank = |free: u64| {
            let before = runs_around(free, cell.pos)[0];
            [before, runs_around(free >> 1, cell.pos)[1]].map(|run| run.min(LONGEST_FLANK))
        };
        let flanks = [flank(free[1]), flank(free[4])];
        // The shorter side comes first, so that a mirror image has the same features.
        let is_swapped = gap.clear[0] > gap.clear[1];
        for side in 0..2 {
            let run = gap.clear[side].min(short_of_letters[side]);
            let beyond = gap.room[side] - run;
            let stop = u32::from(beyond > 0) + u32::from(gap.clear[side] > run);
            let (one, other) = (flanks[0][side], flanks[1][side]);
            let first = SIDE_ROW + SIDE_ROWS * u32::from(is_swapped == (side == 0));
            let rows = [
                3 * run.min(LONGEST_RUN) + stop,
                BEYOND_ROW + beyond.min(LONGEST_BEYOND),
                FLANK_ROW + one.min(other) * (LONGEST_FLANK + 1) + one.max(other),
            ];
            for index in 0..3 {
                features[KINDS + 3 * side + index] = (first + rows[index]) as u8;
            }
        }
        // The next letter of the anchor's own word is missing, open or crossed.
        let neighbour = |offset| {
            let (along, crossing) = board.cover.line(cell, offset);
            (crossing >> (cell.pos % 64) & 1) + 3 * (along >> (cell.pos % 64) & 1)
        };
        features[KINDS + 6] = NEIGHBOUR_ROW as u8 + (neighbour(-1) + neighbour(1)) as u8;

        let [before, after] = gap.room.map(|cells| cells.min(HORIZON as u32) as u8);
        Some(Self {
            features,
            reach: [cell.pos - before, cell.pos + after],
        })
    }
}

/// How many words of each kind fit in `gap`, 16 bits for each, or `None` if no word does.
#[inline(always)]
fn count_words(
    board: &Board,
    lexicon: &Lexicon,
    gap: &Gap,
    short_of_letters: [u32; 2],
) -> Option<[u64; 2]> {
    let (mut counts, mut any) = ([0; 2], HookSet::EMPTY);
    for shelf in lexicon.shelves(board.letter(gap.cell)) {
        let page = &lexicon.pages[shelf.page];
        let fitting = board.fitting(lexicon, gap, shelf);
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
        any = any | fitting;
        if counts[0] & 0xffff >= PLENTY {
            break;
        }
    }
    (!any.is_empty()).then_some(counts)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub(super) prospects: Prospects,
    /// When the sweep reaches it.
    pub(super) turn: u16,
    /// Seen along the word that would hang on it.
    pub(super) cell: Cell,
    /// The first and the last position on its line that such a word could take.
    reach: [u8; 2],
    /// Whether some word fits without touching a parallel one.
    pub(super) is_clear: bool,
    #[cfg(test)]
    pub(super) features: Features,
}

impl Anchor {
    #[inline(always)]
    pub(super) fn new(cell: Cell, turn: u16, survey: &Survey, evaluator: &Evaluator) -> Self {
        Self {
            prospects: evaluator.prospects(&survey.features),
            turn,
            cell,
            reach: survey.reach,
            is_clear: survey.features[0] > 0,
            #[cfg(test)]
            features: survey.features,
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
