//! An upper bound on the score that needs no search.

use std::cmp::Reverse;

use super::instance::{Entry, Instance, families};

/// No layout of `instance` scores more.
pub(super) fn upper_bound(instance: &Instance) -> u64 {
    let mut by_family = vec![Vec::new(); instance.entries.len()];
    for (entry, family) in instance.entries.iter().zip(families(&instance.entries)) {
        by_family[family].push(entry);
    }
    let crossings = crossings_by_letter(instance);
    let bound =
        |family: &mut Vec<&Entry>| by_crossings(family, &crossings).min(by_room(family, instance));
    by_family.iter_mut().map(bound).max().unwrap_or(0)
}

/// The most crossings that each letter allows: one for each two uses in different words.
fn crossings_by_letter(instance: &Instance) -> Vec<usize> {
    let mut uses = vec![0; instance.alphabet];
    let mut most_in_one_word = vec![0; instance.alphabet];
    let mut in_word = vec![0; instance.alphabet];
    for entry in &instance.entries {
        for &letter in &entry.letters {
            in_word[letter as usize] += 1;
        }
        for letter in entry.letters.iter().map(|&letter| letter as usize) {
            most_in_one_word[letter] = in_word[letter].max(most_in_one_word[letter]);
            uses[letter] += std::mem::take(&mut in_word[letter]);
        }
    }
    uses.iter()
        .zip(most_in_one_word)
        .map(|(uses, most)| (uses / 2).min(uses - most))
        .collect()
}

/// Each word after the first needs a crossing of its own.
fn by_crossings(family: &mut [&Entry], crossings: &[usize]) -> u64 {
    let letters = family.iter().flat_map(|entry| &entry.letters);
    let mut letters: Vec<usize> = letters.map(|&letter| letter as usize).collect();
    letters.sort_unstable();
    letters.dedup();
    let most_words = 1 + letters
        .iter()
        .map(|&letter| crossings[letter])
        .sum::<usize>();
    family.sort_by_key(|entry| Reverse(entry.worth()));
    family
        .iter()
        .take(most_words)
        .map(|entry| u64::from(entry.points))
        .sum()
}

/// A word takes its cells and a blank from one line, and a line has its cells and a blank past
/// the edge. This fills that room with the best words for their length, and a part of the next.
fn by_room(family: &mut [&Entry], instance: &Instance) -> u64 {
    let (rows, cols) = (instance.size.rows(), instance.size.cols());
    let shortest = family
        .iter()
        .map(|entry| entry.letters.len())
        .min()
        .unwrap_or(0);
    let room_in = |lines: usize, cells: usize| {
        if shortest <= cells {
            lines * (cells + 1)
        } else {
            0
        }
    };
    let mut room = (room_in(rows, cols) + room_in(cols, rows)) as u64;
    let taken = |entry: &Entry| entry.letters.len() as u64 + 1;
    family.sort_by(|one, other| {
        let worth =
            |entry: &Entry, against| (entry.required, u64::from(entry.points) * taken(against));
        worth(other, one).cmp(&worth(one, other))
    });
    let fill = |entry: &&Entry| {
        let part = taken(entry).min(room);
        room -= part;
        u64::from(entry.points) * part / taken(entry)
    };
    family.iter().map(fill).sum()
}
