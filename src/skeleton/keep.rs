//! What stays of an earlier layout when its list has changed. Both searches follow this rule.

use std::collections::HashMap;

use super::instance::Instance;
use super::placement::{Placement, drop_strays, groups};
use super::{Error, Layout, Place, Problem, Size};

impl Problem {
    /// Pins the words of an `earlier` layout that are still in the list, so that the search only
    /// adds to them. They are told by their cells alone. If a word that is gone was all that joined
    /// the others, the largest part is kept.
    pub fn keep(self, earlier: &Layout) -> Result<Self, Error> {
        let instance = Instance::new(&self);
        let kept = largest_part(homes(earlier, &instance, self.size()));
        let kept: Vec<Place> = kept.into_iter().map(|pin| instance.place(pin)).collect();
        let pin = |problem: Self, place: &Place| {
            let id = place.word().id();
            problem.pin(id, place.row(), place.col(), place.direction())
        };
        match kept.len() {
            0 | 1 => Ok(self),
            _ => kept.iter().try_fold(self, pin)?.start_from(kept),
        }
    }
}

/// The words of `earlier` that `instance` has and `board` holds, where they were. A lone word is
/// no layout to keep.
pub(super) fn homes(earlier: &Layout, instance: &Instance, board: Size) -> Vec<Placement> {
    let entries = instance.entries.iter();
    let by_spelling: HashMap<&str, _> = entries
        .map(|entry| (entry.word.spelling(), &entry.word))
        .collect();
    let relisted = |place: &Place| {
        let &word = by_spelling.get(place.word().spelling())?;
        let is_same = word.cells().eq(place.word().cells());
        is_same.then(|| Place::new(word.clone(), place.row(), place.col(), place.direction()))
    };
    let places: Vec<Place> = earlier.places().iter().filter_map(relisted).collect();
    let homes = instance.placements_on(board, &places);
    if homes.len() > 1 { homes } else { Vec::new() }
}

/// Two words may lie side by side only while a third crosses both.
pub(super) fn without_strays(mut homes: Vec<Placement>) -> Vec<Placement> {
    drop_strays(&mut homes, 0);
    homes
}

/// The most of `homes` that make a legal layout by themselves.
pub(super) fn largest_part(homes: Vec<Placement>) -> Vec<Placement> {
    let parts = groups(&without_strays(homes));
    parts.into_iter().next().unwrap_or_default()
}
