//! Searches in a graph of who waits for whom.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::kernel::Id;

/// A goal, numbered in the order of spawning.
pub(super) type Key = u64;

/// Which goals have been seen with each end. A goal also counts as holding itself and its groups.
#[derive(Default)]
pub(super) struct Holders(pub BTreeSet<(Id, Key)>);

impl Holders {
    pub fn of(&self, end: Option<Id>) -> impl Iterator<Item = Key> {
        let pairs = end.map(|end| self.0.range((end, 0)..=(end, Key::MAX)));
        pairs.into_iter().flatten().map(|(_, key)| *key)
    }

    pub fn pass(&mut self, end: Id, to: Option<Key>) {
        let earlier = (end, 0)..=(end, Key::MAX);
        self.0.extract_if(earlier, |_| true).for_each(drop);
        self.0.extend(to.map(|key| (end, key)));
    }
}

/// For each goal and each of its waits, the goals of which any one can keep that wait from ending.
pub(super) type Graph = BTreeMap<Key, Vec<Vec<Key>>>;

/// Keeps the goals that can never go on: each of their waits is held up by one of them.
pub(super) fn knot(mut graph: Graph) -> Graph {
    // For each wait, how many of its holders may still be stuck.
    let mut counts = Vec::new();
    let mut dependants = BTreeMap::<Key, Vec<(Key, usize)>>::new();
    let mut free = Vec::new();
    for (key, waits) in &graph {
        for holders in waits {
            let stuck = Vec::from_iter(holders.iter().filter(|it| graph.contains_key(it)));
            let wait = (*key, counts.len());
            for &&holder in &stuck {
                dependants.entry(holder).or_default().push(wait);
            }
            counts.push(stuck.len());
            free.extend(stuck.is_empty().then_some(*key));
        }
    }
    while let Some(key) = free.pop() {
        if graph.remove(&key).is_some() {
            for (waiter, wait) in dependants.remove(&key).unwrap_or_default() {
                counts[wait] -= 1;
                free.extend((counts[wait] == 0).then_some(waiter));
            }
        }
    }
    graph
}

/// Some goals that each wait for the next, and the last for the first. It starts at the oldest.
pub(super) fn cycle(graph: &Graph) -> Vec<Key> {
    let merged = |(key, waits): (&Key, &Vec<Vec<Key>>)| (*key, vec![waits.concat()]);
    let reaches_cycle = knot(graph.iter().map(merged).collect());
    let next = |key: &Key| {
        let holders = graph[key].iter().flatten();
        let stuck = holders.filter(|it| reaches_cycle.contains_key(it));
        stuck.min_by_key(|other| *other == key).copied()
    };
    let (mut path, mut seen) = (Vec::new(), BTreeMap::new());
    for key in std::iter::successors(reaches_cycle.keys().next().copied(), next) {
        if let Some(start) = seen.insert(key, path.len()) {
            path.drain(..start);
            break;
        }
        path.push(key);
    }
    let oldest = (0..path.len()).min_by_key(|index| path[*index]);
    path.rotate_left(oldest.unwrap_or(0));
    path
}
