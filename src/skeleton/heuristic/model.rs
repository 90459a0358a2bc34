//! What all the searches of one problem share, and the layouts that they pass around.

use std::cmp::Reverse;
use std::sync::Arc;

use super::lexicon::Lexicon;
use super::network::Network;
use super::prices::{Aim, Prices};
use super::weights::Weights;
use crate::search::Pace;
use crate::skeleton::Layout;
use crate::skeleton::instance::{Entry, Instance};
use crate::skeleton::placement::Placement;

pub(super) struct Model {
    pub(super) instance: Arc<Instance>,
    pub(super) prices: Prices,
    pub(super) lexicon: Lexicon,
    pub(super) network: Arc<Network>,
    /// The number of required words.
    pub(super) required: u16,
}

impl Model {
    pub(super) async fn new(instance: Arc<Instance>, aim: Aim, pace: &mut Pace) -> Self {
        Self::with_weights(instance, aim, Weights::shipped(), pace).await
    }

    pub(super) async fn with_weights(
        instance: Arc<Instance>,
        aim: Aim,
        weights: &Weights,
        pace: &mut Pace,
    ) -> Self {
        let prices = Prices::new(&instance, aim, weights);
        Self {
            network: Arc::clone(&weights.network),
            lexicon: Lexicon::new(&instance, &prices, pace).await,
            required: instance
                .entries
                .iter()
                .filter(|entry| entry.required)
                .count() as u16,
            prices,
            instance,
        }
    }

    #[inline]
    pub(super) fn entry(&self, word: u16) -> &Entry {
        &self.instance.entries[usize::from(word)]
    }

    /// The standing of the empty layout.
    pub(super) fn empty_standing(&self) -> Standing {
        Standing {
            missing: Reverse(self.required),
            points: 0,
        }
    }

    pub(super) fn draft(&self, placements: Vec<Placement>) -> Draft {
        let entries = placements
            .iter()
            .map(|placement| self.entry(placement.word));
        let standing = entries.fold(self.empty_standing(), Standing::with);
        Draft {
            placements,
            standing,
        }
    }

    pub(super) fn has_all_pins(&self, draft: &Draft) -> bool {
        self.instance
            .pins
            .iter()
            .all(|pin| draft.placements.contains(pin))
    }

    pub(super) fn draft_of(&self, layout: &Layout) -> Draft {
        self.draft(self.instance.placements(layout.places()))
    }

    /// Whether room is plentiful, so that only their letters keep words out.
    pub(super) fn is_roomy(&self) -> bool {
        self.prices.left_free > 0.6 * self.instance.size.area() as f32
    }

    /// Whether the list has about the letters of a grid in which every letter is crossed.
    pub(super) fn may_fill_the_board(&self) -> bool {
        let cells = self.instance.size.area();
        (cells * 4 / 3..=2 * cells).contains(&self.instance.letters())
    }
}

/// Orders drafts: fewer required words missing first, then more points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    pub(super) missing: Reverse<u16>,
    pub(super) points: u64,
}

impl Standing {
    /// With one more word.
    #[inline(always)]
    pub(super) fn with(self, entry: &Entry) -> Self {
        Self {
            missing: Reverse(self.missing.0 - u16::from(entry.required)),
            points: self.points + u64::from(entry.points),
        }
    }

    pub(super) fn is_complete(self) -> bool {
        self.missing.0 == 0
    }
}

/// A layout that keeps the five rules and leaves the pins their places, but may lack some
/// required words.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub(super) placements: Vec<Placement>,
    pub(super) standing: Standing,
}
