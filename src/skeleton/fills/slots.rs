//! Filling slots with words as a constraint problem: arc consistency, and backtracking.
//!
//! Words and slots are numbered alike, so the intended fill has word n in slot n.

use std::collections::{HashMap, HashSet};

use crate::skeleton::Place;
use crate::skeleton::groups::Groups;

/// The work that was allowed is spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OutOfWork;

#[derive(Clone, Copy, Debug)]
struct Crossing {
    offset: usize,
    other: usize,
    other_offset: usize,
}

/// The words that may go in one slot, as a sparse set: removing one and undoing that are O(1).
#[derive(Clone, Debug)]
struct Domain {
    /// The first `len` are the members.
    words: Vec<u16>,
    len: usize,
    /// Where each word is in `words`, by its number among those of its length.
    positions: Vec<u16>,
}

#[derive(Clone, Debug)]
pub(super) struct Slots {
    letters: Vec<Vec<usize>>,
    crossings: Vec<Vec<Crossing>>,
    /// The words, and so the slots, of each length.
    by_length: Vec<Vec<u16>>,
    /// Each word's number among those of its length.
    ordinals: Vec<usize>,
    domains: Vec<Domain>,
    /// The slot of each removal, for undoing it.
    trail: Vec<u16>,
    /// The slots whose neighbours have yet to learn of a removal.
    changed: Vec<usize>,
    is_changed: Vec<bool>,
    /// For each letter, the `work` at which a domain was last seen to allow it.
    stamps: Vec<usize>,
    work: usize,
    work_limit: usize,
}

impl Slots {
    /// The slots of `places`, of which the player knows the letters in the cells `known`.
    pub(super) fn new(places: &[Place], known: &HashSet<(usize, usize)>) -> Self {
        let (mut numbers, mut first_through) = (HashMap::new(), HashMap::new());
        let mut letters = vec![Vec::new(); places.len()];
        let mut crossings = vec![Vec::new(); places.len()];
        let mut by_length = vec![Vec::new(); crate::skeleton::Size::MAX_SIDE + 1];
        let (mut ordinals, mut given) = (Vec::new(), Vec::new());
        for (slot, place) in places.iter().enumerate() {
            ordinals.push(by_length[place.word().len()].len());
            by_length[place.word().len()].push(slot as u16);
            for (offset, (cell, letter)) in place.cells().enumerate() {
                let next = numbers.len();
                letters[slot].push(*numbers.entry(letter).or_insert(next));
                if known.contains(&cell) {
                    given.push((slot, offset));
                } else if let Some((other, other_offset)) =
                    first_through.insert(cell, (slot, offset))
                {
                    crossings[slot].push(Crossing {
                        offset,
                        other,
                        other_offset,
                    });
                    crossings[other].push(Crossing {
                        offset: other_offset,
                        other: slot,
                        other_offset: offset,
                    });
                }
            }
        }
        let domain = |letters: &Vec<usize>| {
            let words = by_length[letters.len()].clone();
            Domain {
                len: words.len(),
                positions: (0..words.len() as u16).collect(),
                words,
            }
        };
        let mut slots = Self {
            domains: letters.iter().map(domain).collect(),
            letters,
            crossings,
            by_length,
            ordinals,
            trail: Vec::new(),
            changed: (0..places.len()).collect(),
            is_changed: vec![true; places.len()],
            stamps: vec![0; numbers.len()],
            work: 0,
            work_limit: 0,
        };
        for (slot, offset) in given {
            slots.restrict(slot, |slots, word| slots.agrees(word, slot, offset));
        }
        slots.propagate();
        slots.trail = Vec::new();
        slots
    }

    /// The candidate words looked at so far.
    pub(super) fn work(&self) -> usize {
        self.work
    }

    /// Lets the searches from now on do this much work between them.
    pub(super) fn allow(&mut self, work: usize) {
        self.work_limit = self.work + work;
    }

    /// The words that may still go in `slot`.
    pub(super) fn candidates(&self, slot: usize) -> impl ExactSizeIterator<Item = usize> + use<'_> {
        let domain = &self.domains[slot];
        domain.words[..domain.len].iter().map(|&word| word.into())
    }

    /// Whether `word` has the letter that `slot` is meant to have at `offset`.
    pub(super) fn agrees(&self, word: usize, slot: usize, offset: usize) -> bool {
        self.letters[word][offset] == self.letters[slot][offset]
    }

    /// The slots that are in doubt, split where they share no word and no crossing.
    pub(super) fn groups(&self) -> Vec<Vec<usize>> {
        let is_open = |slot: &usize| self.domains[*slot].len > 1;
        let open = || (0..self.domains.len()).filter(is_open);
        let mut groups = Groups::new(self.domains.len());
        for slot in open() {
            let crossed = self.crossings[slot].iter().map(|crossing| crossing.other);
            for other in crossed.filter(is_open).chain(self.candidates(slot)) {
                groups.join(slot, other);
            }
        }
        groups.split(open())
    }

    /// A state to [`undo`](Self::undo) to.
    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        for slot in self.trail.drain(mark..) {
            self.domains[usize::from(slot)].len += 1;
        }
    }

    /// Leaves `slot` the words that pass `keep`. The others learn of it in [`propagate`](Self::propagate).
    pub(super) fn restrict(&mut self, slot: usize, keep: impl Fn(&Self, usize) -> bool) {
        self.work += self.domains[slot].len;
        for position in (0..self.domains[slot].len).rev() {
            let word = self.domains[slot].words[position].into();
            if !keep(self, word) {
                self.remove(slot, word);
            }
        }
    }

    fn remove(&mut self, slot: usize, word: usize) {
        let domain = &mut self.domains[slot];
        let position = domain.positions[self.ordinals[word]];
        if usize::from(position) < domain.len {
            domain.len -= 1;
            let last = usize::from(domain.words[domain.len]);
            domain.words.swap(position.into(), domain.len);
            domain
                .positions
                .swap(self.ordinals[word], self.ordinals[last]);
            self.trail.push(slot as u16);
            if !std::mem::replace(&mut self.is_changed[slot], true) {
                self.changed.push(slot);
            }
        }
    }

    /// Removes the words that can no longer be, and says whether every slot has one left.
    pub(super) fn propagate(&mut self) -> bool {
        let mut is_possible = true;
        while let Some(slot) = self.changed.pop() {
            self.is_changed[slot] = false;
            is_possible &= self.domains[slot].len > 0;
            if is_possible {
                self.tell_neighbours(slot);
            }
        }
        is_possible
    }

    fn tell_neighbours(&mut self, slot: usize) {
        if self.domains[slot].len == 1 {
            let (word, length) = (self.domains[slot].words[0].into(), self.letters[slot].len());
            self.work += self.by_length[length].len();
            for index in 0..self.by_length[length].len() {
                let other = self.by_length[length][index].into();
                if other != slot {
                    self.remove(other, word);
                }
            }
        }
        for index in 0..self.crossings[slot].len() {
            let Crossing {
                offset,
                other,
                other_offset,
            } = self.crossings[slot][index];
            let domain = &self.domains[slot];
            self.work += domain.len;
            let stamp = self.work;
            for &word in &domain.words[..domain.len] {
                self.stamps[self.letters[usize::from(word)][offset]] = stamp;
            }
            self.restrict(other, |slots, word| {
                slots.stamps[slots.letters[word][other_offset]] == stamp
            });
        }
    }

    pub(super) fn count(&mut self, group: &[usize]) -> Result<u64, OutOfWork> {
        let mut count = 0;
        self.find(group, &mut |_| {
            count += 1;
            false
        })?;
        Ok(count)
    }

    /// A fill of `group` that is not the intended one, and close to it: each slot that differs,
    /// with its word.
    pub(super) fn other_fill(
        &mut self,
        group: &[usize],
    ) -> Result<Option<Vec<(usize, usize)>>, OutOfWork> {
        let mut moved = Vec::new();
        let is_found = self.find(group, &mut |slots| {
            let fill = group
                .iter()
                .map(|&slot| (slot, slots.domains[slot].words[0].into()));
            moved.extend(fill.filter(|(slot, word)| slot != word));
            !moved.is_empty()
        })?;
        Ok(is_found.then_some(moved))
    }

    /// Goes through the fills of `group` until one passes `is_wanted`. Each slot tries its own
    /// word first.
    fn find(
        &mut self,
        group: &[usize],
        is_wanted: &mut dyn FnMut(&Self) -> bool,
    ) -> Result<bool, OutOfWork> {
        self.work += group.len();
        let open = group.iter().filter(|&&slot| self.domains[slot].len > 1);
        let Some(&slot) = open.min_by_key(|&&slot| self.domains[slot].len) else {
            return Ok(is_wanted(self));
        };
        let mut words: Vec<usize> = self.candidates(slot).collect();
        words.sort_unstable_by_key(|&word| (word != slot, word));
        for word in words {
            if self.work > self.work_limit {
                return Err(OutOfWork);
            }
            let mark = self.mark();
            self.restrict(slot, |_, other| other == word);
            let found = if self.propagate() {
                self.find(group, is_wanted)
            } else {
                Ok(false)
            };
            self.undo(mark);
            if found != Ok(false) {
                return found;
            }
        }
        Ok(false)
    }
}
