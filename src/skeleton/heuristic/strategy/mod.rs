//! The strategies of an improver. `docs/architecture.md` shows how one is added.

mod rebuilding;
mod sweeps;

use async_trait::async_trait;

use self::rebuilding::Polishing;
use self::sweeps::{EveryWord, SolidSweep, WideSweep};
use super::builder::Builder;
use super::floating::Floating;
use super::model::Model;
use super::shift::Shift;

/// The steps of an improver's first round.
pub(super) const FIRST_ROUND: u64 = 1_500;
/// Once a layout has this share of the words, the aim is every word, whatever their points.
const ALL_IN_REACH: f32 = 0.8;

/// In the order in which they run in a round.
pub(super) fn all() -> Vec<Box<dyn Strategy>> {
    vec![
        Box::new(SolidSweep),
        Box::new(WideSweep),
        Box::new(Polishing),
        Box::new(Floating::default()),
        Box::new(EveryWord::default()),
    ]
}

#[async_trait]
pub(super) trait Strategy: Send {
    /// The steps that it wants of a round of this `length`, or 0 if it does not suit the round.
    fn steps(&self, round: &Round<'_>, length: u64) -> u64;

    /// Searches for about so many `steps`, and offers what it finds to `shift`. All strategies of
    /// a thread share the `builder`, and with it the layout that rebuilding works on.
    async fn run(&mut self, steps: u64, builder: &mut Builder, shift: &mut Shift);
}

/// How the search stands at the start of a round.
pub(super) struct Round<'a> {
    pub(super) model: &'a Model,
    /// The steps left in the budget.
    pub(super) left: u64,
    /// Whether so little is left that the round must be shorter than the last.
    is_cut_short: bool,
    /// Whether nearly all words are on the board or required, or there is room to spare.
    pub(super) is_all_in_reach: bool,
}

impl<'a> Round<'a> {
    pub(super) fn new(model: &'a Model, last_took: u64, shift: &Shift) -> Self {
        let (instance, best) = (&model.instance, shift.slice.with(|slice| slice.best()));
        let placed = best.map_or(instance.demands.required_words, |best| best.places().len());
        let share_placed = placed as f32 / instance.entries.len() as f32;
        let left = shift.left();
        Self {
            model,
            left,
            is_cut_short: left < last_took,
            is_all_in_reach: model.is_roomy() || share_placed >= ALL_IN_REACH,
        }
    }
}
