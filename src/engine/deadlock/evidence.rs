//! Who last held each end, as far as the engine has seen.

use std::collections::{BTreeSet, HashMap};

use crate::engine::kernel::sync::Id;
use crate::engine::kernel::watch::{End, Event};
use crate::engine::stall::Origin;
use crate::engine::{Awaited, WaitKind};

/// A goal, numbered in the order of spawning.
pub(super) type Key = u64;

#[derive(Default)]
pub(super) struct Evidence {
    /// For each stream, the goal that last used its receiver.
    readers: HashMap<Id, Key>,
    goals: HashMap<Id, Key>,
    members: HashMap<Id, BTreeSet<Key>>,
}

impl Evidence {
    pub fn admit(&mut self, key: Key, goal: Id, groups: &[Id]) {
        self.goals.insert(goal, key);
        for group in groups {
            self.members.entry(*group).or_default().insert(key);
        }
    }

    pub fn dismiss(&mut self, key: Key, goal: Id, groups: &[Id]) {
        self.goals.remove(&goal);
        for group in groups {
            let members = self.members.entry(*group).or_default();
            members.remove(&key);
            if members.is_empty() {
                self.members.remove(group);
            }
        }
    }

    pub fn learn(&mut self, key: Key, events: &[Event]) {
        for event in events {
            match *event {
                Event::Read(stream) => drop(self.readers.insert(stream, key)),
                Event::Dropped(End::Receiver(stream)) => drop(self.readers.remove(&stream)),
                Event::Dropped(_) | Event::Ticks(..) => {}
            }
        }
    }

    pub fn reader(&self, stream: Id) -> Option<Key> {
        self.readers.get(&stream).copied()
    }

    /// The goals of which each alone can keep the wait from ending. Nobody knows who might send a
    /// message, or bind a variable that is no reply and no result.
    pub fn holders(&self, awaited: &Awaited) -> impl Iterator<Item = Key> {
        let one = match (awaited.kind(), awaited.origin) {
            (WaitKind::Room | WaitKind::Closing, _) => self.reader(awaited.id),
            (_, Origin::Reply(stream)) => self.reader(stream),
            (_, Origin::Goal(goal)) => self.goals.get(&goal).copied(),
            (_, Origin::Unknown) => None,
        };
        let group = (self.members.get(&awaited.id)).filter(|_| awaited.kind() == WaitKind::Group);
        one.into_iter().chain(group.into_iter().flatten().copied())
    }
}
