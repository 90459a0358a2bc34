//! Who last held each end, as far as the engine has seen.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::engine::kernel::goal_id::GoalId;
use crate::engine::kernel::watch::{End, Event};
use crate::engine::stall::Origin;
use crate::engine::{Awaited, WaitKind};

/// A goal, numbered in the order of spawning.
pub(super) type Key = u64;

/// A time, counted in the polls of the scope.
pub(super) type Moment = u64;

/// Of a goal's transfers, those by this many streams are told apart.
const TRANSFERS_KEPT: usize = 16;

#[derive(Default)]
pub(super) struct Evidence {
    /// For each stream, the goal that last used its receiver.
    readers: HashMap<usize, (Key, Moment)>,
    /// For each reply slot, the stream that it was sent on.
    requests: HashMap<usize, (usize, Moment)>,
    places: HashMap<usize, Key>,
    members: HashMap<usize, BTreeSet<Key>>,
    /// When each goal last passed a value on: by which stream, or to nobody knows whom.
    transfers: HashMap<Key, BTreeMap<Option<usize>, Moment>>,
}

/// The goal that could end a wait.
pub(super) struct Holder {
    pub key: Key,
    /// From when on it might have passed the end to another. A goal's result cannot be passed on.
    pub since: Option<Moment>,
}

impl Evidence {
    pub fn admit(&mut self, key: Key, groups: &[usize]) {
        for group in groups {
            self.members.entry(*group).or_default().insert(key);
        }
    }

    pub fn dismiss(&mut self, key: Key, groups: &[usize]) {
        self.transfers.remove(&key);
        for group in groups {
            let members = self.members.entry(*group).or_default();
            members.remove(&key);
            if members.is_empty() {
                self.members.remove(group);
            }
        }
    }

    pub fn place(&mut self, key: Key, place: Option<GoalId>) {
        self.places.extend(place.map(|place| (place.bits(), key)));
    }

    pub fn learn(&mut self, key: Key, now: Moment, events: &[Event]) {
        for event in events {
            match *event {
                Event::Read(stream) => drop(self.readers.insert(stream, (key, now))),
                Event::Asked { reply, stream } => drop(self.requests.insert(reply, (stream, now))),
                Event::Dropped(End::Receiver(stream)) => drop(self.readers.remove(&stream)),
                Event::Dropped(_) | Event::Forwards => {}
                Event::Gave(stream) => {
                    let transfers = self.transfers.entry(key).or_default();
                    if transfers.len() >= TRANSFERS_KEPT && !transfers.contains_key(&stream) {
                        let latest = transfers.values().copied().max();
                        *transfers = latest.map(|latest| (None, latest)).into_iter().collect();
                    }
                    transfers.insert(stream, now);
                }
            }
        }
    }

    /// The goals of which each alone can keep the wait from ending. Nobody knows who might send a
    /// message, or bind a variable that is no reply and no result.
    pub fn holders(&self, awaited: &Awaited) -> impl Iterator<Item = Holder> {
        let reader = |stream: usize, asked: Moment| {
            let (key, read) = *self.readers.get(&stream)?;
            let since = Some(read.min(asked));
            Some(Holder { key, since })
        };
        let itself = |key: &Key| Holder {
            key: *key,
            since: None,
        };
        let one = match (awaited.kind(), awaited.origin) {
            (WaitKind::Room | WaitKind::Closing, _) => reader(awaited.id, Moment::MAX),
            (_, Origin::Goal(place)) => self.places.get(&place).map(itself),
            (_, Origin::Reply) => {
                (self.requests.get(&awaited.id)).and_then(|(stream, asked)| reader(*stream, *asked))
            }
            (_, Origin::Unknown) => None,
        };
        let group = (self.members.get(&awaited.id)).filter(|_| awaited.kind() == WaitKind::Group);
        one.into_iter()
            .chain(group.into_iter().flatten().map(itself))
    }

    /// Whether a goal has passed anything on since a moment, except to readers that are `trusted`.
    pub fn has_given(&self, key: Key, since: Moment, trusted: impl Fn(Key) -> bool) -> bool {
        let reader = |stream: &Option<usize>| Some(self.readers.get(&(*stream)?)?.0);
        let mut transfers = self.transfers.get(&key).into_iter().flatten();
        transfers.any(|(stream, when)| *when >= since && !reader(stream).is_some_and(&trusted))
    }
}
