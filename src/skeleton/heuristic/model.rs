//! What all the searches of one problem share, and the layouts that they pass around.

use std::sync::Arc;

use super::lexicon::Lexicon;
use super::prices::{Aim, Prices};
use super::weights::Weights;
use crate::search::Pace;
use crate::skeleton::Layout;
use crate::skeleton::demands::Worth;
use crate::skeleton::instance::{Entry, Instance};
use crate::skeleton::placement::Placement;

pub(crate) struct Model {
    pub(crate) instance: Arc<Instance>,
    pub(crate) prices: Prices,
    pub(crate) lexicon: Lexicon,
    pub(super) weights: Weights,
}

impl Model {
    pub(super) async fn new(instance: Arc<Instance>, aim: Aim, pace: &mut Pace) -> Self {
        Self::with_weights(instance, aim, Weights::shipped(), pace).await
    }

    pub(crate) async fn with_weights(
        instance: Arc<Instance>,
        aim: Aim,
        weights: &Weights,
        pace: &mut Pace,
    ) -> Self {
        let prices = Prices::new(&instance, aim, weights);
        Self {
            weights: weights.clone(),
            lexicon: Lexicon::new(&instance, &prices, pace).await,
            prices,
            instance,
        }
    }

    #[inline]
    pub(super) fn entry(&self, word: u16) -> &Entry {
        &self.instance.entries[usize::from(word)]
    }

    pub(super) fn worth_of(&self, placements: &[Placement]) -> Worth {
        let words = placements.iter().map(|placement| placement.word);
        words.map(|word| self.entry(word).worth()).sum()
    }

    pub(super) fn draft_of(&self, layout: &Layout) -> Draft {
        let placements = self.instance.placements(layout.places());
        Draft {
            worth: self.worth_of(&placements),
            placements,
        }
    }

    /// What it takes to begin a run of a beam that adds words to `kept`.
    pub(super) fn steps_to_start(&self, kept: &[Placement]) -> u64 {
        (5 + kept.len() + self.instance.entries.len() / 50) as u64
    }

    /// Whether room is plentiful, so that only their letters keep words out.
    pub(super) fn is_roomy(&self) -> bool {
        self.prices.left_free > 0.6 * self.instance.size.area() as f32
    }
}

/// A layout that keeps the five rules and leaves the pins their places, but may lack some
/// required words.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub(crate) placements: Vec<Placement>,
    pub(crate) worth: Worth,
}
