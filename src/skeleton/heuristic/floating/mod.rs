//! The search for every word with layouts that float: they have no place on the board until the end.
//!
//! A sweep starts in a corner, where a tight layout looks like any other. Here a layout starts
//! with any word and grows on all sides, within a frame no larger than the board. So the beam finds
//! the densest cluster first, which chance explains least, and builds the rest around it.

mod beam;
mod frame;
#[cfg(test)]
mod tests;
mod worths;

use std::sync::Arc;

use self::beam::FloatingBeam;
use self::worths::Worths;
use super::difficulty::Difficulties;
use super::model::{Draft, Model};
use crate::random::Rng;
use crate::search::{CurrentSlice, Pace};
use crate::skeleton::placement::Placement;
use crate::skeleton::{Layout, Size};
use crate::vector::Instructions;

/// Sweeps do better with more words, since they look only at the anchors along their front.
const MOST_WORDS: usize = 45;
/// Some lists want a few wide runs and some many narrow ones, so chance changes the width of each
/// by a factor of up to e to this power.
const WIDTH_SPREAD: f32 = 1.2;
const REGROWING_WIDTH: usize = 20;
/// Regrowing keeps this share of the words, and up to [`KEPT_SPREAD`] more.
const LEAST_KEPT: f32 = 0.3;
const KEPT_SPREAD: f32 = 0.5;
/// The corners that a word earns in regrowing if the layout lacked it.
const MISSING_BONUS: f32 = 6.0;

pub(super) struct FloatingSearch {
    model: Arc<Model>,
    beam: FloatingBeam,
    difficulties: Difficulties,
    rng: Rng,
}

impl FloatingSearch {
    /// Whether a short list is tight on its board, with no pin to give the layout a place.
    pub(super) fn suits(model: &Model) -> bool {
        model.instance.entries.len() <= MOST_WORDS
            && !model.is_roomy()
            && model.instance.pins.is_empty()
            && 2 * model.instance.size.longer_side() <= Size::MAX_SIDE
    }

    pub(super) fn new(model: Arc<Model>, instructions: Instructions, seed: u64) -> Self {
        Self {
            beam: FloatingBeam::new(Arc::clone(&model), instructions),
            difficulties: Difficulties::new(model.instance.entries.len()),
            rng: Rng::new(seed),
            model,
        }
    }

    /// Grows a layout from nothing, then for as long again regrows it from one part or another.
    /// Returns the steps that this took.
    pub(super) async fn attempt(
        &mut self,
        usual_width: usize,
        pace: &mut Pace,
        slice: &CurrentSlice<Layout>,
    ) -> u64 {
        let width = self.rng.vary(usual_width as f32, WIDTH_SPREAD).ceil() as usize;
        let worths = Worths::draw(&self.model, &self.difficulties.bonuses, &mut self.rng);
        let (mut current, first_steps) = self.beam.run(&[], &worths, width, pace).await;
        self.difficulties.learn(&current.placements);
        self.offer(&current, slice);

        let mut steps = first_steps;
        while steps < 2 * first_steps {
            let (found, took) = self.regrow(&current.placements, pace).await;
            steps += took;
            if found.standing >= current.standing {
                self.offer(&found, slice);
                current = found;
            }
        }
        steps
    }

    async fn regrow(&mut self, words: &[Placement], pace: &mut Pace) -> (Draft, u64) {
        let mut worths = Worths::draw(&self.model, &self.difficulties.bonuses, &mut self.rng);
        for word in words {
            worths.words[usize::from(word.word)] -= MISSING_BONUS;
        }
        let kept = cluster(words, &mut self.rng);
        self.beam.run(&kept, &worths, REGROWING_WIDTH, pace).await
    }

    fn offer(&self, draft: &Draft, slice: &CurrentSlice<Layout>) {
        if draft.standing.is_complete() && Some(draft.standing.points) > slice.best_score() {
            match self.model.instance.layout(draft.placements.iter().copied()) {
                Ok(layout) => _ = slice.offer(layout),
                Err(violation) => debug_assert!(false, "{violation}"),
            }
        }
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
