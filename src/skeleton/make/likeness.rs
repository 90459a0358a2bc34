//! How alike two layouts are, however they are moved or mirrored.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::skeleton::Layout;

/// Two spellings in order, each with the place in it of the letter that they share.
type Crossing = [(String, usize); 2];

/// The layouts that a new puzzle must differ from.
#[derive(Clone, Debug, Default)]
pub(super) struct Rivals {
    crossings: Arc<[HashSet<Crossing>]>,
    /// A puzzle with this share of a rival's crossings is too like it.
    share: f64,
}

impl Rivals {
    pub(super) fn new<'a>(layouts: impl IntoIterator<Item = &'a Layout>, share: f64) -> Self {
        Self {
            crossings: layouts.into_iter().map(crossings).collect(),
            share,
        }
    }

    pub(super) fn rule_out(&self, layout: &Layout) -> bool {
        if self.crossings.is_empty() {
            return false;
        }
        let own = crossings(layout);
        self.crossings.iter().any(|rival| {
            let shared = rival.intersection(&own).count();
            shared > 0 && shared as f64 >= self.share * rival.len() as f64
        })
    }
}

fn crossings(layout: &Layout) -> HashSet<Crossing> {
    let (mut letters, mut crossings) = (HashMap::new(), HashSet::new());
    for place in layout.places() {
        for (offset, (cell, _)) in place.cells().enumerate() {
            let letter = (place.word().spelling(), offset);
            if let Some(other) = letters.insert(cell, letter) {
                let both = [letter.min(other), letter.max(other)];
                crossings.insert(both.map(|(word, offset)| (word.to_owned(), offset)));
            }
        }
    }
    crossings
}
