//! The fewest hints that leave one fill, as an implicit hitting set.
//!
//! Each wrong fill is ruled out by any of the hints that it contradicts. The search takes the fewest
//! hints that rule out the wrong fills known so far, and looks for another that they let through.

use super::slots::{OutOfWork, Slots};

/// The work that goes into making the hints fewer, in candidates looked at.
const MINIMIZING_WORK: usize = 20_000_000;
/// The work of looking for one wrong fill. After that a hint is given in case there is one.
const LOOKING_WORK: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    Letter { slot: usize, offset: usize },
    Word { slot: usize },
}

impl Hint {
    pub(super) fn slot(self) -> usize {
        let (Self::Letter { slot, .. } | Self::Word { slot }) = self;
        slot
    }

    /// Whether its slot may hold `word`.
    fn allows(self, slots: &Slots, word: usize) -> bool {
        match self {
            Self::Letter { slot, offset } => slots.agrees(word, slot, offset),
            Self::Word { slot } => word == slot,
        }
    }

    fn words_ruled_out(self, slots: &Slots) -> usize {
        let candidates = slots.candidates(self.slot());
        candidates.filter(|&word| !self.allows(slots, word)).count()
    }

    fn give(self, slots: &mut Slots) {
        slots.restrict(self.slot(), |slots, word| self.allows(slots, word));
        slots.propagate();
    }
}

/// The fewest of `choices` that leave `group` one fill. It is one of `groups` that share the work.
pub(super) fn fewest(
    slots: &mut Slots,
    group: &[usize],
    choices: &[Hint],
    groups: usize,
) -> Vec<Hint> {
    let (without_hints, work_limit) = (slots.mark(), slots.work() + MINIMIZING_WORK / groups);
    let give_only = |chosen: &[usize], slots: &mut Slots| {
        slots.undo(without_hints);
        chosen.iter().for_each(|&index| choices[index].give(slots));
    };
    let mut cover = Cover::new(choices.len(), MINIMIZING_WORK / groups);
    let mut chosen: Vec<usize> = Vec::new();
    loop {
        slots.allow(LOOKING_WORK);
        let useful: Vec<usize> = match slots.other_fill(group) {
            Ok(None) => break,
            Ok(Some(moved)) => {
                let contradicted = contradicted(slots, choices, &moved);
                cover.sets.push(contradicted.clone());
                if slots.work() < work_limit
                    && let Some(as_few) = cover.find(chosen.len())
                {
                    chosen = as_few;
                    give_only(&chosen, slots);
                    continue;
                }
                contradicted
            }
            Err(OutOfWork) => (0..choices.len()).collect(),
        };
        let most_telling = useful
            .into_iter()
            .max_by_key(|&index| choices[index].words_ruled_out(slots));
        let Some(index) = most_telling else { break };
        choices[index].give(slots);
        chosen.push(index);
    }
    // Where the search was cut short, later hints may have made earlier ones needless.
    let work_limit = slots.work() + MINIMIZING_WORK / groups;
    for position in (0..chosen.len()).rev() {
        if slots.work() < work_limit {
            let spared = chosen.swap_remove(position);
            give_only(&chosen, slots);
            slots.allow(LOOKING_WORK);
            if slots.other_fill(group) != Ok(None) {
                chosen.push(spared);
            }
        }
    }
    chosen.into_iter().map(|index| choices[index]).collect()
}

/// The numbers of those `choices`, which are in the order of their slots, that a fill contradicts.
fn contradicted(slots: &Slots, choices: &[Hint], moved: &[(usize, usize)]) -> Vec<usize> {
    let in_slot = |&(slot, word): &(usize, usize)| {
        let from = |slot| choices.partition_point(|hint| hint.slot() < slot);
        (from(slot)..from(slot + 1)).filter(move |&index| !choices[index].allows(slots, word))
    };
    moved.iter().flat_map(in_slot).collect()
}

/// The search for a few members that between them are in every set.
struct Cover {
    sets: Vec<Vec<usize>>,
    /// The members that an earlier branch has tried.
    is_barred: Vec<bool>,
    work_left: usize,
}

impl Cover {
    fn new(members: usize, work: usize) -> Self {
        Self {
            sets: Vec::new(),
            is_barred: vec![false; members],
            work_left: work,
        }
    }

    /// `None` if it takes more than `most` members, or too much work.
    fn find(&mut self, most: usize) -> Option<Vec<usize>> {
        self.hit(&(0..self.sets.len()).collect::<Vec<_>>(), most)
    }

    fn hit(&mut self, missed: &[usize], most: usize) -> Option<Vec<usize>> {
        let work = missed.iter().map(|&set| 3 * self.sets[set].len()).sum();
        self.work_left = self.work_left.saturating_sub(work);
        let open = |set: usize| {
            self.sets[set]
                .iter()
                .copied()
                .filter(|&member| !self.is_barred[member])
        };
        let Some(&tightest) = missed.iter().min_by_key(|&&set| open(set).count()) else {
            return Some(Vec::new());
        };
        if self.work_left == 0 || self.disjoint(missed) > most {
            return None;
        }
        let members: Vec<usize> = open(tightest).collect();
        let found = members.iter().find_map(|&member| {
            let mut rest = missed.to_vec();
            rest.retain(|&set| !self.sets[set].contains(&member));
            self.is_barred[member] = true;
            let mut found = self.hit(&rest, most - 1)?;
            found.push(member);
            Some(found)
        });
        members
            .iter()
            .for_each(|&member| self.is_barred[member] = false);
        found
    }

    /// A number of the sets that share no member, so that each needs its own.
    fn disjoint(&self, missed: &[usize]) -> usize {
        let mut is_used = vec![false; self.is_barred.len()];
        let is_apart = |set: &&usize| {
            let open = || {
                self.sets[**set]
                    .iter()
                    .filter(|&&member| !self.is_barred[member])
            };
            let is_apart = open().all(|&member| !is_used[member]);
            open().for_each(|&member| is_used[member] |= is_apart);
            is_apart
        };
        missed.iter().filter(is_apart).count()
    }
}
