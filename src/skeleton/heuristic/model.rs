//! What all the searches of one problem share, and the layouts that they pass around.

use std::cmp::Reverse;
use std::sync::Arc;

use super::board::Placement;
use super::lexicon::Lexicon;
use super::prices::Prices;
use crate::skeleton::Layout;
use crate::skeleton::instance::{Entry, Instance};

pub(super) struct Model {
    pub(super) instance: Arc<Instance>,
    pub(super) prices: Prices,
    pub(super) lexicon: Lexicon,
    pub(super) pins: Vec<Placement>,
    /// The number of required words.
    pub(super) required: u16,
}

impl Model {
    pub(super) fn new(instance: Arc<Instance>) -> Self {
        let prices = Prices::new(&instance);
        Self {
            lexicon: Lexicon::new(&instance, &prices.ranking(), |word| prices.is_worthy(word)),
            pins: instance
                .pins
                .iter()
                .map(|&pin| Placement::from_spot(pin, &instance))
                .collect(),
            required: instance
                .entries
                .iter()
                .filter(|entry| entry.required)
                .count() as u16,
            prices,
            instance,
        }
    }

    #[inline(always)]
    pub(super) fn entry(&self, word: u16) -> &Entry {
        &self.instance.entries[usize::from(word)]
    }

    pub(super) fn draft(&self, placements: Vec<Placement>) -> Draft {
        let entries = || {
            placements
                .iter()
                .map(|placement| self.entry(placement.word))
        };
        let standing = Standing {
            missing: Reverse(
                self.required - entries().filter(|entry| entry.required).count() as u16,
            ),
            points: entries().map(|entry| u64::from(entry.points)).sum(),
        };
        Draft {
            placements,
            standing,
        }
    }

    pub(super) fn has_all_pins(&self, draft: &Draft) -> bool {
        self.pins.iter().all(|pin| draft.placements.contains(pin))
    }

    pub(super) fn draft_of(&self, layout: &Layout) -> Draft {
        let spots = self.instance.spots(layout.places());
        self.draft(
            spots
                .into_iter()
                .map(|spot| Placement::from_spot(spot, &self.instance))
                .collect(),
        )
    }
}

/// Orders drafts: fewer required words missing first, then more points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    pub(super) missing: Reverse<u16>,
    pub(super) points: u64,
}

impl Standing {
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
