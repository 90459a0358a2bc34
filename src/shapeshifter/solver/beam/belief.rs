//! Where each tile probably lies, by belief propagation between tiles and regions.
//!
//! A region tells a tile how well each of its patterns goes with the board, given what the other
//! tiles are believed to do there ([`super::pass`]). A tile's belief is the product of these
//! messages, each raised to its region's power. What it tells a region in return are its *odds*:
//! the chance of each pattern, with that region's own message divided out so that no evidence
//! counts twice.

use super::floats::{self, Floats, LANES, keep_loop_scalar};
use super::footprint::Footprint;
use super::model::Model;
use super::pass::Pass;
use super::region::{LEAST_CHANCE, Region};
use crate::search::{Pace, steps_in};
use crate::shapeshifter::solver::puzzle::{Puzzle, hit};

/// Below this, a chance is lost in rounding when it is taken from 1.
const LEAST_ODDS: f32 = 1e-7;
/// No position is believed to be more than this many bits worse than the best.
const WIDEST_SPREAD: f32 = 40.0;
/// The cost of hearing from and telling all regions, for each contact and block.
pub(super) const CONTACT_NANOS: usize = 20;

/// A board on which some tiles are assumed to be placed, and beliefs about the others.
#[derive(Clone)]
pub(super) struct Beliefs<'a> {
    pub(super) model: &'a Model<'a>,
    /// Tiles and their positions.
    pub(super) assumed: Vec<(usize, usize)>,
    /// What the cells lack after those.
    pub(super) need: Vec<u8>,
    pub(super) open: Vec<Belief>,
    /// The logarithm of the expected number of solutions, as of the last round.
    pub(super) evidence: f32,
}

/// What is believed of one tile.
#[derive(Clone)]
pub(super) struct Belief {
    pub(super) tile: usize,
    /// By choice of position.
    pub(super) chances: Vec<f32>,
    /// How many bits of its position are still unknown.
    pub(super) entropy: f32,
    /// By region.
    pub(super) links: Vec<Link>,
    /// The logarithm of all that was divided out to make its chances and odds sum to 1.
    scale: f32,
}

/// What passes between one tile and one kind of region, by block and pattern.
#[derive(Clone)]
pub(super) struct Link {
    patterns: usize,
    /// Logarithms, relative to the empty pattern.
    messages: Vec<Floats>,
    odds: Vec<Floats>,
}

impl Link {
    #[inline(always)]
    pub(super) fn odds(&self, block: usize) -> &[Floats] {
        &self.odds[block * self.patterns..][..self.patterns]
    }

    #[inline(always)]
    pub(super) fn messages(&mut self, block: usize) -> &mut [Floats] {
        &mut self.messages[block * self.patterns..][..self.patterns]
    }
}

impl<'a> Beliefs<'a> {
    /// Beliefs in which every position is as likely as any other.
    pub(super) async fn new(model: &'a Model<'a>, pace: &mut Pace) -> Self {
        let mut strip = Strip::new(model.puzzle);
        let mut open = Vec::with_capacity(model.footprints.len());
        for tile in 0..model.footprints.len() {
            open.push(Belief::new(model, tile));
            open[tile].update(model, &mut strip, pace).await;
        }
        Self {
            model,
            assumed: Vec::new(),
            need: model.puzzle.need.clone(),
            open,
            evidence: 0.0,
        }
    }

    /// These beliefs, with the first open tile placed at `choice`. They need refining.
    pub(super) fn assuming(&self, choice: usize) -> Self {
        let puzzle = self.model.puzzle;
        let mut next = self.clone();
        let index = next.open.remove(0).tile;
        let position = puzzle.tiles[index].position(choice);
        for cell in &puzzle.tiles[index].cells {
            next.need[position + cell] = hit(next.need[position + cell], puzzle.modulus);
        }
        next.assumed.push((index, position));
        next
    }

    /// Some rounds of messages.
    pub(super) async fn refine(&mut self, rounds: usize, pace: &mut Pace) {
        let model = self.model;
        let mut passes: Vec<Pass> = (0..model.regions.len())
            .map(|region| Pass::new(model, region))
            .collect();
        let mut strip = Strip::new(model.puzzle);
        for _ in 0..rounds {
            self.evidence = self.open.iter().map(|belief| belief.scale).sum();
            for pass in &mut passes {
                self.evidence += pass.run(&self.need, &mut self.open, pace).await;
            }
            for belief in &mut self.open {
                belief.update(model, &mut strip, pace).await;
            }
        }
    }
}

impl Belief {
    fn new(model: &Model<'_>, tile: usize) -> Self {
        let link = |footprint: &Footprint| Link {
            patterns: footprint.patterns,
            messages: vec![Floats::ZERO; footprint.patterns * model.blocks()],
            odds: vec![Floats::ZERO; footprint.patterns * model.blocks()],
        };
        Self {
            tile,
            chances: vec![0.0; model.puzzle.tiles[tile].choices()],
            entropy: 0.0,
            links: model.footprints[tile].iter().map(link).collect(),
            scale: 0.0,
        }
    }

    /// Works out the chances from the messages, and the odds from the chances.
    async fn update(&mut self, model: &Model<'_>, strip: &mut Strip, pace: &mut Pace) {
        let (tile, footprints) = (&model.puzzle.tiles[self.tile], &model.footprints[self.tile]);
        let regions = || model.regions.iter().zip(footprints);
        model.instructions.run(
            #[inline(always)]
            |_| {
                strip.values.fill(0.0);
                for ((region, footprint), link) in regions().zip(&self.links) {
                    strip.add_messages(region, footprint, link);
                }
                for (chance, position) in self.chances.iter_mut().zip(tile.positions()) {
                    *chance = strip.values[strip.margin + position];
                }
                self.normalize();
                strip.values.fill(0.0);
                for (&chance, position) in self.chances.iter().zip(tile.positions()) {
                    strip.values[strip.margin + position] = chance;
                }
                for ((region, footprint), link) in regions().zip(&mut self.links) {
                    self.scale += strip.find_odds(region, footprint, link);
                }
            },
        );
        let contacts = footprints[0].contacts.len() * model.blocks();
        pace.spend(steps_in(contacts * CONTACT_NANOS + 4 * tile.choices()))
            .await;
    }

    /// Turns `chances` from logarithms into numbers that sum to 1.
    #[inline(always)]
    fn normalize(&mut self) {
        let best = self.chances.iter().copied().fold(f32::MIN, f32::max);
        let (mut total, mut weighted_logs) = (0.0, 0.0);
        for chance in &mut self.chances {
            let log = (*chance - best).max(-WIDEST_SPREAD);
            *chance = floats::exp2(log);
            total += *chance;
            weighted_logs += *chance * log;
        }
        for chance in &mut self.chances {
            *chance /= total;
        }
        self.entropy = floats::log2(total) - weighted_logs / total;
        self.scale = best + floats::log2(total);
    }
}

/// A number for each position of a tile, with margins so that any contact's shift stays inside.
struct Strip {
    margin: usize,
    values: Vec<f32>,
}

impl Strip {
    fn new(puzzle: &Puzzle) -> Self {
        let margin = puzzle.need.len() + LANES;
        let values = vec![0.0; 3 * margin];
        Self { margin, values }
    }

    /// Where the positions start that touch the sites of `block` with this shift.
    #[inline(always)]
    fn start(&self, block: usize, shift: isize) -> usize {
        (self.margin + block * LANES).wrapping_add_signed(-shift)
    }

    #[inline(always)]
    fn add_messages(&mut self, region: &Region, footprint: &Footprint, link: &Link) {
        for contact in &footprint.contacts {
            for (block, &power) in region.powers.iter().enumerate() {
                keep_loop_scalar();
                let start = self.start(block, contact.shift);
                let message = link.messages[block * link.patterns + contact.pattern];
                let sum = Floats::load(&self.values, start) + power * message;
                self.values[start..start + LANES].copy_from_slice(&sum.0);
            }
        }
    }

    /// Fills in the link's odds from the positions' chances, and returns their part of the scale.
    #[inline(always)]
    fn find_odds(&self, region: &Region, footprint: &Footprint, link: &mut Link) -> f32 {
        let mut scale = Floats::ZERO;
        let blocks = link
            .odds
            .chunks_mut(link.patterns)
            .zip(link.messages.chunks(link.patterns));
        for (block, (odds, messages)) in blocks.enumerate() {
            odds.fill(Floats::ZERO);
            let mut untouched = Floats::splat(1.0);
            for contact in &footprint.contacts {
                let chance = Floats::load(&self.values, self.start(block, contact.shift));
                odds[contact.pattern] += chance;
                untouched = untouched - chance;
            }
            odds[0] = untouched.at_least(LEAST_ODDS);
            let mut total = Floats::ZERO;
            for (odds, &message) in odds.iter_mut().zip(messages) {
                *odds = *odds * (Floats::ZERO - message).exp2();
                total += *odds;
            }
            for odds in odds {
                keep_loop_scalar();
                *odds = (*odds / total).at_least(LEAST_CHANCE);
            }
            scale += region.powers[block] * total.log2();
        }
        scale.0.iter().sum()
    }
}
