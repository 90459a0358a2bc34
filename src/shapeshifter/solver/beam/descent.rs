//! One run of the beam, through all tiles that are still open.

use super::belief::Beliefs;
use super::boards::{Boards, total_need};
use super::effort::MIN_WIDTH;
use super::frontier::{Frontier, Reader};
use super::judge::{Judge, SCORE_PER_CHANGE};
use super::lanes::WORDS;
use super::model::Model;
use super::outlook::{Outlook, Score};
use super::shortlist::{Move, Shortlist};
use crate::search::{Pace, steps_in};
use crate::shapeshifter::Solution;
use crate::shapeshifter::solver::key::Keys;
use crate::vector::Instructions;

/// Once the tiles after the next have less than this share of all area, a solution stands out, and
/// the beam halves with each tile.
const TAPER_AREA: f32 = 0.2;
/// How much work is done in one call of the vector code.
const BATCH_NANOS: usize = 10_000;
const NEW_ROW_NANOS: usize = 50;

pub(super) struct Descent<'a> {
    beliefs: &'a Beliefs<'a>,
    model: &'a Model<'a>,
    boards: Boards,
    judge: Judge<'a>,
    shortlist: Shortlist,
    width: usize,
    /// Of the present tile and the later ones.
    area_left: usize,
    /// How many positions the present tile has.
    choices: usize,
    /// How many partial solutions of the present frontier have been read.
    parents: u32,
    /// The score from which the moves' scores are counted, so that they fit their type.
    origin: Option<i32>,
}

impl<'a> Descent<'a> {
    /// A descent that places the open tiles in their order, and keeps `width` partial solutions.
    pub(super) fn new(beliefs: &'a Beliefs<'a>, width: usize, max_rows: usize) -> Self {
        let (model, puzzle) = (beliefs.model, beliefs.model.puzzle);
        let tiles = beliefs.open.iter().map(|belief| &puzzle.tiles[belief.tile]);
        Self {
            beliefs,
            model,
            boards: Boards::new(puzzle.modulus, &beliefs.need, tiles.clone()),
            judge: Judge::new(model, max_rows),
            shortlist: Shortlist::new(width, puzzle.need.len()),
            width,
            area_left: tiles.map(|tile| tile.area()).sum(),
            choices: 0,
            parents: 0,
            origin: None,
        }
    }

    /// Looks for a solution in which the first tile is at none of the `barred` choices.
    pub(super) async fn run(mut self, barred: &[usize], pace: &mut Pace) -> Option<Solution> {
        let puzzle = self.model.puzzle;
        let all_area: usize = puzzle.tiles.iter().map(|tile| tile.area()).sum();
        let outlooks = Outlook::after_each(self.beliefs, pace).await;
        let mut frontier = Frontier::root();
        let mut keys = Vec::with_capacity(outlooks.len());
        for (belief, outlook) in self.beliefs.open.iter().zip(outlooks) {
            let area = puzzle.tiles[belief.tile].area();
            if ((self.area_left - area) as f32) < all_area as f32 * TAPER_AREA {
                self.width = (self.width / 2).max(MIN_WIDTH).min(self.width);
            }
            self.expand(belief.tile, &frontier, &outlook, pace).await;
            if keys.is_empty() {
                self.shortlist.strike(barred);
            }
            self.shortlist.trim(pace).await;
            let moves = self.shortlist.moves();
            if moves.is_empty() {
                return None;
            }
            keys.push(&self.model.keys[belief.tile][..]);
            frontier = frontier
                .extend(moves, &keys, Keys::new(puzzle.modulus), pace)
                .await;
            self.area_left -= area;
        }
        self.pick_winner(&frontier, pace).await
    }

    /// Fills the shortlist with moves of `tile`.
    async fn expand(
        &mut self,
        tile: usize,
        frontier: &Frontier,
        outlook: &Outlook,
        pace: &mut Pace,
    ) {
        self.judge.turn_to(tile, pace).await;
        self.shortlist.reset(self.width);
        self.choices = self.model.puzzle.tiles[tile].choices();
        (self.parents, self.origin) = (0, None);
        let board_nanos = self.judge.board_nanos();
        let batch = BATCH_NANOS.div_ceil(board_nanos);
        let mut reader = frontier.reader();
        while !reader.is_done() {
            if self.shortlist.is_full() {
                self.shortlist.trim(pace).await;
            }
            let read = self.model.instructions.run(
                #[inline(always)]
                |cpu| self.expand_some(&mut reader, outlook, batch, cpu),
            );
            let rows_made = std::mem::take(&mut self.judge.rows_made);
            pace.spend(steps_in(read * board_nanos + rows_made * NEW_ROW_NANOS))
                .await;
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

    async fn pick_winner(&mut self, frontier: &Frontier, pace: &mut Pace) -> Option<Solution> {
        let (puzzle, cpu) = (self.model.puzzle, self.model.instructions);
        let mut reader = frontier.reader();
        while let Some(unchanged) = reader.advance() {
            if total_need(self.boards.follow(&reader.path, unchanged, cpu), cpu) == 0 {
                let tiles = self.beliefs.open.iter().map(|belief| belief.tile);
                let placed = tiles
                    .zip(&reader.path)
                    .map(|(tile, &choice)| (tile, puzzle.tiles[tile].position(choice.into())));
                return puzzle.replay(placed.chain(self.beliefs.assumed.iter().copied()));
            }
            pace.spend(steps_in(puzzle.need.len())).await;
        }
        None
    }
}

#[inline(always)]
fn saturate(score: i32) -> Score {
    score.clamp(Score::MIN.into(), Score::MAX.into()) as Score
}
