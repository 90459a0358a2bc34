//! Searches in a graph of who waits for whom.

use std::collections::{BTreeMap, BTreeSet};

use super::evidence::Key;

/// For each goal and each of its waits, the goals of which any one can keep that wait from ending.
pub(super) type Graph = BTreeMap<Key, Vec<Vec<Key>>>;

/// The goals that can never go on: each of their waits is held up by one of them.
pub(super) fn knot(graph: &Graph) -> BTreeSet<Key> {
    // For each wait, how many of its holders may still be stuck.
    let mut counts = Vec::new();
    let mut dependants = BTreeMap::<Key, Vec<(Key, usize)>>::new();
    let mut free = Vec::new();
    for (key, waits) in graph {
        for holders in waits {
            let stuck = || holders.iter().filter(|holder| graph.contains_key(holder));
            stuck().for_each(|holder| {
                dependants
                    .entry(*holder)
                    .or_default()
                    .push((*key, counts.len()))
            });
            counts.push(stuck().count());
            free.extend((stuck().count() == 0).then_some(*key));
        }
    }
    let mut knot: BTreeSet<Key> = graph.keys().copied().collect();
    while let Some(key) = free.pop() {
        if knot.remove(&key) {
            for (waiter, wait) in dependants.remove(&key).unwrap_or_default() {
                counts[wait] -= 1;
                free.extend((counts[wait] == 0).then_some(waiter));
            }
        }
    }
    knot
}

/// Some goals that each wait for the next, and the last for the first. It starts at the oldest.
pub(super) fn cycle(graph: &Graph) -> Vec<Key> {
    let merged = |(key, waits): (&Key, &Vec<Vec<Key>>)| (*key, vec![waits.concat()]);
    let reaches_cycle = knot(&graph.iter().map(merged).collect());
    let next = |key: Key| {
        let holders = || (graph[&key].iter().flatten()).filter(|it| reaches_cycle.contains(it));
        holders()
            .find(|other| **other != key)
            .or(holders().next())
            .copied()
    };
    let (mut path, mut seen) = (Vec::new(), BTreeMap::new());
    for key in std::iter::successors(reaches_cycle.first().copied(), |key| next(*key)) {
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
