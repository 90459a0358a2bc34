//! One run of the beam, from the empty board to the last tile.

use super::belief::Beliefs;
use super::boards::{Boards, total_need};
use super::frontier::{Frontier, Reader};
use super::judge::{Judge, SCORE_PER_CHANGE};
use super::outlook::{Outlook, Score};
use super::shortlist::{Move, Shortlist};
use super::vector::{Instructions, WORDS};
use crate::shapeshifter::Solution;
use crate::shapeshifter::solver::key::{Key, Keys};
use crate::shapeshifter::solver::pace::Pace;
use crate::shapeshifter::solver::puzzle::Puzzle;

/// How much work is done in one call of the vector code.
const BATCH_NANOS: usize = 10_000;
const NEW_ROW_NANOS: usize = 50;

/// The settings of one run.
pub(super) struct Descent<'a> {
    pub(super) beliefs: &'a Beliefs<'a>,
    /// The tiles in the order in which they are placed.
    pub(super) order: &'a [usize],
    /// By depth: how many partial solutions are kept. The first is the largest.
    pub(super) widths: &'a [usize],
    pub(super) cell_keys: &'a [Key],
    pub(super) max_rows: usize,
    pub(super) instructions: Instructions,
}

impl Descent<'_> {
    pub(super) async fn run(&self, pace: &mut Pace) -> Option<Solution> {
        let puzzle = self.beliefs.puzzle;
        let arithmetic = Keys::new(puzzle.modulus);
        let outlooks = Outlook::after_each(self.beliefs, self.order, self.instructions, pace).await;
        let mut level = Level {
            boards: Boards::new(puzzle, self.order),
            judge: Judge::new(self.beliefs, self.max_rows),
            shortlist: Shortlist::new(self.widths[0], puzzle.need.len()),
            choices: 0,
            area_left: puzzle.tiles.iter().map(|tile| tile.area()).sum(),
            parents: 0,
            origin: None,
        };
        let mut frontier = Frontier::root();
        let mut keys = Vec::new();
        for ((&index, outlook), &width) in self.order.iter().zip(outlooks).zip(self.widths) {
            let tile = &puzzle.tiles[index];
            let key = |position| arithmetic.of_tile(self.cell_keys, tile, position);
            keys.push(tile.positions().map(key).collect());
            level.judge.turn_to(index);
            level.shortlist.reset(width);
            (level.choices, level.parents, level.origin) = (tile.choices(), 0, None);
            pace.spend(10 * tile.area() * puzzle.need.len()).await;

            level
                .expand(&frontier, &outlook, self.instructions, pace)
                .await;
            if level.shortlist.moves().is_empty() {
                return None;
            }
            frontier = frontier
                .extend(level.shortlist.moves(), &keys, arithmetic, pace)
                .await;
            level.area_left -= tile.area();
        }
        self.pick_winner(puzzle, &frontier, &mut level.boards, pace)
            .await
    }

    async fn pick_winner(
        &self,
        puzzle: &Puzzle,
        frontier: &Frontier,
        boards: &mut Boards,
        pace: &mut Pace,
    ) -> Option<Solution> {
        let mut reader = frontier.reader();
        while let Some(unchanged) = reader.advance() {
            if total_need(
                boards.follow(&reader.path, unchanged, self.instructions),
                self.instructions,
            ) == 0
            {
                let choices = self.order.iter().zip(&reader.path);
                return puzzle
                    .replay(choices.map(|(&tile, &choice)| {
                        (tile, puzzle.tiles[tile].position(choice.into()))
                    }));
            }
            pace.spend(puzzle.need.len()).await;
        }
        None
    }
}

/// The work of placing one more tile in every partial solution.
struct Level<'a> {
    boards: Boards,
    judge: Judge<'a>,
    shortlist: Shortlist,
    choices: usize,
    /// Of this tile and the later ones.
    area_left: usize,
    /// How many partial solutions have been read.
    parents: u32,
    /// The score from which the moves' scores are counted, so that they fit their type.
    origin: Option<i32>,
}

impl Level<'_> {
    async fn expand(
        &mut self,
        frontier: &Frontier,
        outlook: &Outlook,
        instructions: Instructions,
        pace: &mut Pace,
    ) {
        let board_nanos = 40 + self.judge.rows_per_board();
        let batch = BATCH_NANOS.div_ceil(board_nanos);
        let mut reader = frontier.reader();
        loop {
            let read = instructions.run(
                #[inline(always)]
                |cpu| self.expand_some(&mut reader, outlook, batch, cpu),
            );
            let rows_made = std::mem::take(&mut self.judge.rows_made);
            pace.spend(read * board_nanos + rows_made * NEW_ROW_NANOS)
                .await;
            if read == 0 || self.shortlist.is_full() {
                self.shortlist.trim(pace).await;
            }
            if read == 0 {
                return;
            }
        }
    }

    /// Reads up to `batch` partial solutions, and says how many it did.
    #[inline(always)]
    fn expand_some(
        &mut self,
        reader: &mut Reader<'_>,
        outlook: &Outlook,
        batch: usize,
        cpu: Instructions,
    ) -> usize {
        let mut read = 0;
        while read < batch
            && !self.shortlist.is_full()
            && let Some(unchanged) = reader.advance()
        {
            let need = self.boards.follow(&reader.path, unchanged, cpu);
            // Otherwise the wrap budget is overdrawn.
            if total_need(need, cpu) <= self.area_left {
                let score = self.judge.judge(outlook, need, cpu);
                let base = score - *self.origin.get_or_insert(score);
                self.list_moves(base, cpu);
            }
            self.parents += 1;
            read += 1;
        }
        read
    }

    #[inline(always)]
    fn list_moves(&mut self, base: i32, cpu: Instructions) {
        let unit = i32::from(SCORE_PER_CHANGE);
        for (first, changes) in (0..self.choices).step_by(WORDS).zip(&self.judge.changes) {
            let bar = (i32::from(self.shortlist.bar()) - base).div_euclid(unit);
            let in_use = u32::MAX >> (first + WORDS).saturating_sub(self.choices);
            let mut lanes = cpu.lanes_above(*changes, saturate(bar)) & in_use;
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                lanes &= lanes - 1;
                self.shortlist.push(Move {
                    parent: self.parents,
                    choice: (first + lane) as u16,
                    score: saturate(base + unit * i32::from(changes[lane])),
                });
            }
        }
    }
}

#[inline(always)]
fn saturate(score: i32) -> Score {
    score.clamp(Score::MIN.into(), Score::MAX.into()) as Score
}
