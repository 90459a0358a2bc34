//! Where each tile probably lies, by belief propagation between tiles and regions.
//!
//! A region tells a tile how well each of its patterns goes with the board, given what the other
//! tiles are believed to do there. A tile's belief is the product of these messages, each raised
//! to its region's power. What it tells a region in return are its *odds*: the chance of each
//! pattern, with that region's own message divided out so that no evidence counts twice.

use super::floats::{self, Floats, LANES, keep_loop_scalar};
use super::region::{Footprint, LEAST_CHANCE, Region, Window};
use super::vector::Instructions;
use crate::shapeshifter::solver::pace::Pace;
use crate::shapeshifter::solver::puzzle::{Puzzle, Tile};

/// The weight of a wrong cell. With none allowed, beliefs lock on to wrong positions.
const LENIENCY: f32 = 0.015;
/// How far a message moves towards its new value in a round. Whole steps oscillate.
const DAMPING: f32 = 0.4;
/// The most that one message may say, in bits; single precision cannot divide out more.
const LOUDEST_MESSAGE: f32 = 16.0;
/// No region rules a pattern out: each gets at least this share of the mean support.
const LEAST_SUPPORT: f32 = 1e-4;
/// Below this, a belief is lost in rounding when it is added to others.
const LEAST_ODDS: f32 = 1e-7;
/// No position is believed to be more than this many bits worse than the best.
const WIDEST_SPREAD: f32 = 40.0;

pub(super) struct Beliefs<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) window: Window,
    pub(super) regions: Vec<Region>,
    /// By region and tile.
    pub(super) links: Vec<Vec<Link>>,
    /// By tile: how many bits of its position are still unknown.
    pub(super) entropies: Vec<f32>,
    instructions: Instructions,
}

/// What passes between one tile and one kind of region, by block and pattern.
pub(super) struct Link {
    pub(super) footprint: Footprint,
    /// Logarithms, relative to the empty pattern.
    messages: Vec<Floats>,
    odds: Vec<Floats>,
}

impl Link {
    fn block(&self, block: usize) -> std::ops::Range<usize> {
        let patterns = self.footprint.patterns;
        block * patterns..(block + 1) * patterns
    }

    pub(super) fn odds(&self, block: usize) -> &[Floats] {
        &self.odds[self.block(block)]
    }
}

impl<'a> Beliefs<'a> {
    /// Beliefs in which every position is as likely as any other.
    pub(super) async fn new(
        puzzle: &'a Puzzle,
        window: Window,
        instructions: Instructions,
        pace: &mut Pace,
    ) -> Self {
        let regions = window.regions(puzzle);
        let mut links = Vec::new();
        for region in &regions {
            let mut region_links = Vec::with_capacity(puzzle.tiles.len());
            for tile in &puzzle.tiles {
                let footprint = Footprint::new(puzzle, tile, region);
                let zeros = vec![Floats::ZERO; footprint.patterns * region.powers.len()];
                pace.spend(
                    20 * tile.area() * region.size.cells()
                        + 10 * zeros.len()
                        + region.states() * footprint.patterns,
                )
                .await;
                region_links.push(Link {
                    footprint,
                    messages: zeros.clone(),
                    odds: zeros,
                });
            }
            links.push(region_links);
        }
        let mut beliefs = Self {
            puzzle,
            window,
            regions,
            links,
            entropies: vec![0.0; puzzle.tiles.len()],
            instructions,
        };
        beliefs.update_tiles(pace).await;
        beliefs
    }

    /// One round of messages.
    pub(super) async fn refine(&mut self, pace: &mut Pace) {
        for (region, links) in self.regions.iter().zip(&mut self.links) {
            let mut pass = Pass::new(region, self.instructions);
            for block in 0..region.powers.len() {
                pass.look_back(links, block, pace).await;
                pass.send_messages(self.puzzle, links, block, pace).await;
            }
        }
        self.update_tiles(pace).await;
    }

    async fn update_tiles(&mut self, pace: &mut Pace) {
        let mut belief = Belief::new(self.puzzle);
        for (index, tile) in self.puzzle.tiles.iter().enumerate() {
            self.instructions.run(
                #[inline(always)]
                |_| {
                    belief.values.fill(0.0);
                    for (region, links) in self.regions.iter().zip(&self.links) {
                        belief.hear(region, &links[index]);
                    }
                    self.entropies[index] = belief.normalize(tile);
                    for links in &mut self.links {
                        belief.tell(&mut links[index]);
                    }
                },
            );
            let contacts = self.links[0][index].footprint.contacts.len();
            pace.spend(20 * contacts * self.regions[0].powers.len() + 4 * tile.choices())
                .await;
        }
    }
}

/// One number for each position of a tile, with margins so that any contact's shift stays inside.
struct Belief {
    margin: usize,
    values: Vec<f32>,
    scratch: Vec<f32>,
}

impl Belief {
    fn new(puzzle: &Puzzle) -> Self {
        let margin = puzzle.need.len() + LANES;
        Self {
            margin,
            values: vec![0.0; 3 * margin],
            scratch: Vec::with_capacity(margin),
        }
    }

    /// Where the positions start that touch the sites of `block` with this shift.
    #[inline(always)]
    fn start(&self, block: usize, shift: isize) -> usize {
        (self.margin + block * LANES).wrapping_add_signed(-shift)
    }

    /// Adds a region's messages to the logarithms of the positions' chances.
    #[inline(always)]
    fn hear(&mut self, region: &Region, link: &Link) {
        let patterns = link.footprint.patterns;
        for contact in &link.footprint.contacts {
            for (block, &power) in region.powers.iter().enumerate() {
                let start = self.start(block, contact.shift);
                let message = link.messages[block * patterns + contact.pattern];
                let sum = Floats::load(&self.values, start) + power * message;
                self.values[start..start + LANES].copy_from_slice(&sum.0);
            }
        }
    }

    /// Turns logarithms into chances, which are 0 where the tile does not fit. Returns the entropy.
    #[inline(always)]
    fn normalize(&mut self, tile: &Tile) -> f32 {
        let values = &mut self.values[self.margin..];
        self.scratch.clear();
        self.scratch
            .extend(tile.positions().map(|position| values[position]));
        let best = self.scratch.iter().copied().fold(f32::MIN, f32::max);
        let (mut total, mut weighted_logs) = (0.0, 0.0);
        for value in &mut self.scratch {
            let log = (*value - best).max(-WIDEST_SPREAD);
            *value = floats::exp2(log);
            total += *value;
            weighted_logs += *value * log;
        }
        self.values.fill(0.0);
        for (position, weight) in tile.positions().zip(&self.scratch) {
            self.values[self.margin + position] = weight / total;
        }
        floats::log2(total) - weighted_logs / total
    }

    /// Works out the odds that a region is told.
    #[inline(always)]
    fn tell(&self, link: &mut Link) {
        let patterns = link.footprint.patterns;
        let blocks = link
            .odds
            .chunks_mut(patterns)
            .zip(link.messages.chunks(patterns));
        for (block, (odds, messages)) in blocks.enumerate() {
            odds.fill(Floats::ZERO);
            let mut untouched = Floats::splat(1.0);
            for contact in &link.footprint.contacts {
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
        }
    }
}

/// The forward-backward algorithm over the tiles, on one block of a region at a time.
struct Pass<'a> {
    region: &'a Region,
    instructions: Instructions,
    /// By tile and state: the chance that the tiles after it clear the state.
    later: Vec<Vec<Floats>>,
    /// By state: the chance that the tiles before the present one leave it.
    left: Vec<Floats>,
    next_left: Vec<Floats>,
    /// By pattern of the present tile: the chance that the region is cleared.
    support: Vec<Floats>,
}

impl<'a> Pass<'a> {
    fn new(region: &'a Region, instructions: Instructions) -> Self {
        Self {
            region,
            instructions,
            later: Vec::new(),
            left: vec![Floats::ZERO; region.states()],
            next_left: vec![Floats::ZERO; region.states()],
            support: Vec::new(),
        }
    }

    async fn look_back(&mut self, links: &[Link], block: usize, pace: &mut Pace) {
        while self.later.len() < links.len() {
            self.later.push(self.region.final_chances(LENIENCY));
            pace.spend(3 * self.region.states()).await;
        }
        for (tile, link) in links.iter().enumerate().skip(1).rev() {
            let (before, from) = self.later.split_at_mut(tile);
            self.instructions.run(
                #[inline(always)]
                |_| {
                    link.footprint
                        .add_to(link.odds(block), &from[0], &mut before[tile - 1])
                },
            );
            pace.spend(self.region.states() * link.footprint.patterns / 2)
                .await;
        }
    }

    async fn send_messages(
        &mut self,
        puzzle: &Puzzle,
        links: &mut [Link],
        block: usize,
        pace: &mut Pace,
    ) {
        self.left.fill(Floats::ZERO);
        for lane in 0..LANES {
            self.left[self.region.first_state(puzzle, block * LANES + lane)].0[lane] = 1.0;
        }
        for (tile, link) in links.iter_mut().enumerate() {
            self.instructions.run(
                #[inline(always)]
                |_| {
                    self.play(tile, &link.footprint, link.odds(block));
                    self.send(link, block);
                },
            );
            pace.spend(self.region.states() * link.footprint.patterns)
                .await;
        }
    }

    /// Finds the support for each of a tile's patterns, and moves `left` on past the tile.
    #[inline(always)]
    fn play(&mut self, tile: usize, footprint: &Footprint, odds: &[Floats]) {
        self.support.clear();
        self.support.resize(footprint.patterns, Floats::ZERO);
        self.next_left.fill(Floats::ZERO);
        let (later, supports) = (&self.later[tile][..], &mut self.support[..]);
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

    #[inline(always)]
    fn send(&self, link: &mut Link, block: usize) {
        let block = link.block(block);
        let mut mean = Floats::ZERO;
        for (&support, &odds) in self.support.iter().zip(&link.odds[block.clone()]) {
            keep_loop_scalar();
            mean += support * odds;
        }
        let floor = mean * Floats::splat(LEAST_SUPPORT);
        let damping = Floats::splat(DAMPING);
        let empty = (self.support[0] + floor).log2();
        for (message, &support) in link.messages[block].iter_mut().zip(&self.support) {
            let news = ((support + floor).log2() - empty).clamp(-LOUDEST_MESSAGE, LOUDEST_MESSAGE);
            *message += (news - *message) * damping;
        }
    }
}
