//! How likely the remaining tiles are to clear a board, as a sum over its windows.

use super::belief::Beliefs;
use super::floats::{Floats, LANES, round};
use super::footprint::Footprint;
use super::region::Region;

use crate::search::{Pace, steps_in};

/// A logarithm of a chance, in fixed point.
pub(super) type Score = i16;

pub(super) const SCORE_PER_BIT: Score = 16;
/// The weight of a cell that the remaining tiles cannot clear: small, but with a logarithm.
const LENIENCY: f32 = 1e-4;

/// The scores of every window in every state, once some tiles are placed.
pub(super) struct Outlook {
    pub(super) states: usize,
    /// By block and state.
    scores: Vec<[Score; LANES]>,
}

impl Outlook {
    /// The outlook after each of the open tiles, in their order.
    pub(super) async fn after_each(beliefs: &Beliefs<'_>, pace: &mut Pace) -> Vec<Self> {
        let model = beliefs.model;
        let states = model.regions[0].states();
        let empty = |_| Self {
            states,
            scores: Vec::with_capacity(model.blocks() * states),
        };
        let mut outlooks: Vec<Self> = beliefs.open.iter().map(empty).collect();
        for block in 0..model.blocks() {
            let mut terms: Vec<Term> = model.regions.iter().map(Term::new).collect();
            for (outlook, belief) in outlooks.iter_mut().zip(&beliefs.open).rev() {
                let footprints = &model.footprints[belief.tile];
                model.instructions.run(
                    #[inline(always)]
                    |_| {
                        outlook.add_block(&mut terms, block);
                        for ((term, footprint), link) in
                            terms.iter_mut().zip(footprints).zip(&belief.links)
                        {
                            term.add_tile(footprint, link.odds(block));
                        }
                    },
                );
                pace.spend(steps_in(states * (10 + footprints[0].patterns / 2)))
                    .await;
            }
        }
        outlooks
    }

    #[inline(always)]
    fn add_block(&mut self, terms: &mut [Term<'_>], block: usize) {
        for term in &mut *terms {
            let scale = term.region.powers[block] * Floats::splat(SCORE_PER_BIT.into());
            for (score, chance) in term.scratch.iter_mut().zip(&term.chances) {
                *score = chance.log2() * scale;
            }
        }
        for state in 0..self.states {
            let mut sum = Floats::ZERO;
            for term in &*terms {
                sum += term.scratch[usize::from(term.region.part_states[state])];
            }
            self.scores
                .push(std::array::from_fn(|lane| round(sum.0[lane]) as Score));
        }
    }

    #[inline(always)]
    pub(super) fn score(&self, site: usize, state: usize) -> Score {
        self.scores[site / LANES * self.states + state][site % LANES]
    }
}

/// One region's part in the scores of a block.
struct Term<'a> {
    region: &'a Region,
    /// By state: the chance that the tiles added so far clear it.
    chances: Vec<Floats>,
    scratch: Vec<Floats>,
}

impl<'a> Term<'a> {
    fn new(region: &'a Region) -> Self {
        Self {
            region,
            chances: region.final_chances(LENIENCY),
            scratch: vec![Floats::ZERO; region.states()],
        }
    }

    #[inline(always)]
    fn add_tile(&mut self, footprint: &Footprint, odds: &[Floats]) {
        footprint.add_to(odds, &self.chances, &mut self.scratch);
        std::mem::swap(&mut self.chances, &mut self.scratch);
    }
}
