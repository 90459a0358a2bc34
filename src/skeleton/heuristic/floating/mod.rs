//! The search for every word with layouts that float: they have no place on the board until the end.
//!
//! A sweep starts in a corner, where a tight layout looks like any other. Here a layout starts
//! with any word and grows on all sides, within a frame no larger than the board. So the beam finds
//! the densest cluster first, which chance explains least, and builds the rest around it.

mod frame;
mod judge;
mod signature;
#[cfg(test)]
mod tests;
mod worths;

use std::sync::Arc;

use async_trait::async_trait;

use self::frame::Frame;
use self::judge::{Beam, Floater};
use self::worths::Worths;
use super::builder::Builder;
use super::difficulty::Difficulties;
use super::model::{Draft, Model};
use super::shift::{NARROWEST, Shift};
use super::strategy::{FIRST_ROUND, Round, Strategy};
use crate::random::Rng;
use crate::skeleton::Size;
use crate::skeleton::placement::Placement;
use crate::vector::Instructions;

/// Sweeps do better with more words, since they look only at the anchors along their front.
const MOST_WORDS: usize = 45;
/// Some lists want a few wide runs and some many narrow ones, so chance changes the width of each
/// by a factor of up to e to this power.
const WIDTH_SPREAD: f32 = 1.2;
/// A run tries one layout for so many steps that have been spent.
const SPENT_TO_RUN: u64 = 32;
/// Its layouts keep all their anchors, so each takes this many times the memory of a sweep's.
const BULK: usize = 16;
const REGROWING_WIDTH: usize = 20;
/// Regrowing keeps this share of the words, and up to [`KEPT_SPREAD`] more.
const LEAST_KEPT: f32 = 0.3;
const KEPT_SPREAD: f32 = 0.5;
/// The corners that a word earns in regrowing if the layout lacked it.
const MISSING_BONUS: f32 = 6.0;

#[derive(Default)]
pub(super) struct Floating(Option<Search>);

#[async_trait]
impl Strategy for Floating {
    /// It suits a short list that is tight on its board, with no pin to give the layout a place.
    fn steps(&self, round: &Round<'_>, length: u64) -> u64 {
        let instance = &round.model.instance;
        let suits = round.is_all_in_reach
            && instance.entries.len() <= MOST_WORDS
            && !round.model.is_roomy()
            && instance.demands.let_layouts_slide()
            && 2 * instance.size.longer_side() <= Size::MAX_SIDE;
        if suits { length.saturating_mul(4) } else { 0 }
    }

    async fn run(&mut self, steps: u64, builder: &mut Builder, shift: &mut Shift) {
        let new = || Search::new(Arc::clone(&builder.model), shift.instructions);
        let search = self.0.get_or_insert_with(new);
        let until = shift.now().saturating_add(steps);
        while shift.now() < until {
            search.attempt(shift).await;
        }
    }
}

struct Search {
    model: Arc<Model>,
    beam: Beam,
    difficulties: Difficulties,
}

impl Search {
    fn new(model: Arc<Model>, instructions: Instructions) -> Self {
        let side = 2 * model.instance.size.longer_side();
        Self {
            beam: Beam::new(Arc::clone(&model), Size::clamped(side, side), instructions),
            difficulties: Difficulties::new(model.instance.entries.len()),
            model,
        }
    }

    /// Grows a layout from nothing, then for as long again regrows it from one part or another.
    async fn attempt(&mut self, shift: &mut Shift) {
        let layouts = FIRST_ROUND + shift.spent / SPENT_TO_RUN;
        let width = layouts as usize / self.model.instance.entries.len();
        let width = width.min(shift.widest / BULK).max(NARROWEST);
        let width = shift.rng.vary(width as f32, WIDTH_SPREAD).ceil() as usize;
        let (began, worths) = (shift.spent, self.draw_worths(&mut shift.rng));
        let mut current = self.grow(&[], worths, width, shift).await;
        self.difficulties.learn(&current.placements);

        let until = shift.spent + (shift.spent - began);
        while shift.spent < until {
            let mut worths = self.draw_worths(&mut shift.rng);
            for word in &current.placements {
                worths.words[usize::from(word.word)] -= MISSING_BONUS;
            }
            let kept = cluster(&current.placements, &mut shift.rng);
            let found = self.grow(&kept, worths, REGROWING_WIDTH, shift).await;
            if found.worth >= current.worth {
                current = found;
            }
        }
    }

    fn draw_worths(&self, rng: &mut Rng) -> Worths {
        Worths::draw(&self.model, &self.difficulties.bonuses, rng)
    }

    /// One run of the beam. Offers what it finds, and returns it.
    async fn grow(
        &mut self,
        kept: &[Placement],
        worths: Worths,
        width: usize,
        shift: &mut Shift,
    ) -> Draft {
        let mut judge = Floater::start(&self.model, &mut self.beam, kept, worths);
        shift.spend(self.model.steps_to_start(kept)).await;
        while let Some(steps) = self.beam.advance(&mut judge, width) {
            shift.spend(steps).await;
        }
        let mut best = self.beam.record.clone();
        Frame::move_into_corner(&mut best.placements, self.model.instance.size);
        if shift.would_gain(&self.model, best.worth) {
            let is_legal = shift.offer(&self.model, &best);
            debug_assert!(is_legal);
        }
        best
    }
}

/// A word that is not in a cluster yet.
struct Outsider {
    word: Placement,
    distance: i32,
    /// With the words of the cluster.
    crossings: i32,
}

/// The words around a random cell of a layout, each crossing one before it.
fn cluster(words: &[Placement], rng: &mut Rng) -> Vec<Placement> {
    let first = rng.below(words.len());
    let (start, len) = (words[first].start, words[first].len);
    let centre = start.at(usize::from(start.pos) + rng.below(len.into()));
    let distance = |word: &Placement| word.cells().map(|cell| cell.distance(centre)).min();
    let outsider = |&word| Outsider {
        word,
        distance: distance(&word).map_or(0, i32::from),
        crossings: 0,
    };
    let mut rest: Vec<Outsider> = words.iter().map(outsider).collect();
    let count = (words.len() as f32 * (LEAST_KEPT + KEPT_SPREAD * rng.unit())) as usize;
    let (mut cluster, mut next) = (Vec::new(), Some(first));
    while let Some(index) = next.filter(|_| cluster.len() < count) {
        let taken = rest.swap_remove(index).word;
        cluster.push(taken);
        for outsider in &mut rest {
            outsider.crossings += i32::from(outsider.word.crosses(taken));
        }
        next = (0..rest.len())
            .filter(|&index| rest[index].crossings > 0)
            .min_by_key(|&index| rest[index].distance - rest[index].crossings);
    }
    cluster
}
