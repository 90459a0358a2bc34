//! The report on a scope that has been given up, from the ends that each goal is dropped with.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::evidence::Key;
use super::tracker::{Scope, Tracker};
use super::wait_graph::{Graph, cycle, knot};
use crate::engine::kernel::context;
use crate::engine::kernel::watch::End;
use crate::engine::stall::Deadlock;
use crate::engine::{Awaited, Suspended, WaitKind};

pub(in crate::engine) struct Diagnosis {
    scope: Arc<Scope>,
    suspects: BTreeMap<Key, Suspect>,
    /// Whether the scope had other goals.
    partial: bool,
    /// Whether nothing in the scope was live.
    still: bool,
}

struct Suspect {
    description: Suspended,
    groups: Vec<usize>,
    surely_blocked: bool,
}

pub(in crate::engine) struct Findings {
    pub report: Deadlock,
    /// Whether some suspects did hold everything that they waited for.
    #[cfg_attr(not(feature = "test-util"), expect(dead_code))]
    pub confirmed: bool,
}

impl Diagnosis {
    pub(super) fn of(scope: &Arc<Scope>, suspects: BTreeSet<Key>) -> Self {
        Self::open(scope, |_, key| suspects.contains(&key))
    }

    pub fn of_everyone(scope: &Arc<Scope>) -> Self {
        Self::open(scope, |_, _| true)
    }

    /// Of the goals that wait for replies, room or results, and for nothing else.
    #[cfg(feature = "test-util")]
    pub fn of_the_blocked(scope: &Arc<Scope>) -> Self {
        Self::open(scope, |tracker, key| {
            let goal = &tracker.goals[&key];
            let mut kinds = goal.waits.iter().map(|wait| wait.awaited.kind());
            goal.is_blocked() && kinds.all(|kind| kind != WaitKind::Message)
        })
    }

    fn open(scope: &Arc<Scope>, is_suspect: impl Fn(&Tracker, Key) -> bool) -> Self {
        scope.update(|tracker| {
            let chosen = (tracker.goals.iter()).filter(|(key, _)| is_suspect(tracker, **key));
            let suspects: BTreeMap<_, _> = chosen
                .map(|(key, goal)| {
                    let awaited = goal.waits.iter().map(|wait| wait.awaited);
                    let suspect = Suspect {
                        description: Suspended::new(goal.name.clone(), goal.site, awaited),
                        groups: goal.groups.clone(),
                        surely_blocked: goal.is_surely_blocked(),
                    };
                    (*key, suspect)
                })
                .collect();
            tracker.suspects = suspects.keys().copied().collect();
            tracker.is_diagnosing = true;
            Self {
                scope: scope.clone(),
                partial: suspects.len() < tracker.goals.len(),
                still: tracker.live == 0,
                suspects,
            }
        })
    }

    /// What can be said before any goal is dropped.
    pub fn first_report(&self) -> Deadlock {
        Deadlock {
            goals: self.describe(self.suspects.keys().copied()),
            cycle: Vec::new(),
            certain: self.still,
            partial: self.partial,
        }
    }

    /// The goals must have been aborted. The others are held back until the suspects are gone, so
    /// that an end which one of them shares with a suspect is not put down to the suspect.
    pub async fn drop_suspects_first(&self) {
        self.scope
            .wait_for(|tracker| tracker.suspects.is_empty())
            .await;
        let places: Vec<_> = (self.scope).update(|tracker| {
            tracker
                .goals
                .values()
                .filter_map(|goal| goal.place)
                .collect()
        });
        places.into_iter().for_each(context::wake);
    }

    /// All the goals must have been dropped.
    pub fn findings(&self) -> Findings {
        let holders = self
            .scope
            .update(|tracker| std::mem::take(&mut tracker.holders));
        let mut members = BTreeMap::<usize, Vec<Key>>::new();
        for (key, suspect) in &self.suspects {
            (suspect.groups.iter()).for_each(|group| members.entry(*group).or_default().push(*key));
        }
        let holders_of = |awaited: &Awaited| {
            let found = match awaited.kind() {
                WaitKind::Variable => holders.get(&End::Writer(awaited.id)),
                WaitKind::Message => holders.get(&End::Sender(awaited.id)),
                WaitKind::Room | WaitKind::Closing => holders.get(&End::Receiver(awaited.id)),
                WaitKind::Group => members.get(&awaited.id),
                WaitKind::Unwanted => None,
            };
            found.cloned().unwrap_or_default()
        };
        let graph = |include: &dyn Fn(&Suspect) -> bool| -> Graph {
            let included = self.suspects.iter().filter(|(_, suspect)| include(suspect));
            let waits = |suspect: &Suspect| {
                suspect
                    .description
                    .awaits()
                    .iter()
                    .map(holders_of)
                    .collect()
            };
            included
                .map(|(key, suspect)| (*key, waits(suspect)))
                .collect()
        };
        // A goal that waits for a message is often idle, and a cycle without one says more.
        let is_busy = |suspect: &Suspect| {
            let awaits = suspect.description.awaits();
            !awaits.is_empty() && awaits.iter().all(|it| it.kind() != WaitKind::Message)
        };
        let mut busy = graph(&is_busy);
        let stuck = knot(&busy);
        busy.retain(|key, _| stuck.contains(key));
        let proved = !knot(&graph(&|suspect| {
            is_busy(suspect) && suspect.surely_blocked
        }))
        .is_empty();
        let mut report = self.first_report();
        report.certain |= proved;
        report.cycle = self.describe(cycle(&if stuck.is_empty() {
            graph(&|_| true)
        } else {
            busy
        }));
        if self.partial && !stuck.is_empty() {
            report.goals = self.describe(stuck.iter().copied());
        }
        Findings {
            report,
            confirmed: !stuck.is_empty(),
        }
    }

    fn describe(&self, keys: impl IntoIterator<Item = Key>) -> Vec<Suspended> {
        let describe = |key| self.suspects[&key].description.clone();
        keys.into_iter().map(describe).collect()
    }
}
