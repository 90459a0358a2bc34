//! The messages from regions to tiles, by the forward-backward algorithm over the tiles.

use super::belief::{Belief, Link};
use super::floats::{Floats, LANES, keep_loop_scalar};
use super::footprint::Footprint;
use super::model::Model;
use super::region::{LEAST_CHANCE, Region};
use crate::search::{Pace, steps_in};

/// The weight of a wrong cell. With none allowed, beliefs lock on to wrong positions.
const LENIENCY: f32 = 0.015;
/// How far a message moves towards its new value in a round. Whole steps oscillate.
const DAMPING: f32 = 0.5;
/// The most that one message may say, in bits; single precision cannot divide out more.
const LOUDEST_MESSAGE: f32 = 16.0;
/// No region rules a pattern out: each gets at least this share of the mean support.
const LEAST_SUPPORT: f32 = 1e-4;

/// Working space for one kind of region, which is handled a block at a time.
pub(super) struct Pass<'a> {
    model: &'a Model<'a>,
    kind: usize,
    region: &'a Region,
    /// By open tile and state: the chance that the tiles after it clear the state.
    later: Vec<Vec<Floats>>,
    /// By state: the chance that the tiles before the present one leave it.
    left: Vec<Floats>,
    next_left: Vec<Floats>,
    /// By pattern of the present tile: the chance that the region is cleared.
    support: Vec<Floats>,
}

impl<'a> Pass<'a> {
    pub(super) fn new(model: &'a Model<'a>, kind: usize) -> Self {
        let region = &model.regions[kind];
        Self {
            model,
            kind,
            region,
            later: Vec::new(),
            left: vec![Floats::ZERO; region.states()],
            next_left: vec![Floats::ZERO; region.states()],
            support: Vec::new(),
        }
    }

    /// Updates the messages to the `open` tiles. Returns these regions' part of the logarithm of
    /// the chance that the tiles clear a board that lacks `need`.
    pub(super) async fn run(&mut self, need: &[u8], open: &mut [Belief], pace: &mut Pace) -> f32 {
        while self.later.len() < open.len() {
            self.later.push(self.region.final_chances(LENIENCY));
            pace.spend(steps_in(3 * self.region.states())).await;
        }
        let mut log_chance = Floats::ZERO;
        for (block, &power) in self.region.powers.iter().enumerate() {
            self.look_back(open, block, pace).await;
            self.left.fill(Floats::ZERO);
            for lane in 0..LANES {
                let state = self
                    .region
                    .state_at(self.model.puzzle, need, block * LANES + lane);
                self.left[state].0[lane] = 1.0;
            }
            log_chance += power * self.go_forward(open, block, pace).await.log2();
        }
        log_chance.0.iter().sum()
    }

    async fn look_back(&mut self, open: &[Belief], block: usize, pace: &mut Pace) {
        for (index, belief) in open.iter().enumerate().skip(1).rev() {
            let footprint = &self.model.footprints[belief.tile][self.kind];
            let odds = belief.links[self.kind].odds(block);
            let (earlier, later) = self.later.split_at_mut(index);
            self.model.instructions.run(
                #[inline(always)]
                |_| footprint.add_to(odds, &later[0], &mut earlier[index - 1]),
            );
            pace.spend(steps_in(self.region.states() * footprint.patterns / 2))
                .await;
        }
    }

    /// Returns the chance that the regions are cleared.
    async fn go_forward(&mut self, open: &mut [Belief], block: usize, pace: &mut Pace) -> Floats {
        let mut cleared = Floats::ZERO;
        for (index, belief) in open.iter_mut().enumerate() {
            let footprint = &self.model.footprints[belief.tile][self.kind];
            let link = &mut belief.links[self.kind];
            cleared = self.model.instructions.run(
                #[inline(always)]
                |_| {
                    self.play(index, footprint, link.odds(block));
                    self.send(link, block)
                },
            );
            pace.spend(steps_in(self.region.states() * footprint.patterns))
                .await;
        }
        cleared
    }

    /// Finds the support for each of a tile's patterns, and moves `left` on past the tile.
    #[inline(always)]
    fn play(&mut self, index: usize, footprint: &Footprint, odds: &[Floats]) {
        self.support.clear();
        self.support.resize(footprint.patterns, Floats::ZERO);
        self.next_left.fill(Floats::ZERO);
        let (later, supports) = (&self.later[index][..], &mut self.support[..]);
        let next_left = &mut self.next_left[..later.len()];
        for (state, chance) in self.left.iter().enumerate() {
            let chance = chance.at_least(LEAST_CHANCE);
            let patterns = footprint.successors(state).iter().zip(odds);
            for ((&successor, &odds), support) in patterns.zip(&mut *supports) {
                *support += chance * later[usize::from(successor)];
                next_left[usize::from(successor)] += chance * odds;
            }
        }
        std::mem::swap(&mut self.left, &mut self.next_left);
    }

    /// Turns the support into messages, and returns its mean.
    #[inline(always)]
    fn send(&self, link: &mut Link, block: usize) -> Floats {
        let mut mean = Floats::ZERO;
        for (&support, &odds) in self.support.iter().zip(link.odds(block)) {
            keep_loop_scalar();
            mean += support * odds;
        }
        let floor = mean * Floats::splat(LEAST_SUPPORT);
        let empty = (self.support[0] + floor).log2();
        for (message, &support) in link.messages(block).iter_mut().zip(&self.support) {
            let news = ((support + floor).log2() - empty).clamp(-LOUDEST_MESSAGE, LOUDEST_MESSAGE);
            *message += (news - *message) * Floats::splat(DAMPING);
        }
        mean
    }
}
