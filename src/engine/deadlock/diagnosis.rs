//! The report on a scope that has been given up, from the ends that each goal is dropped with.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::evidence::Key;
use super::tracker::{Goal, Scope};
use super::wait_graph::{Graph, cycle, knot};
use crate::engine::kernel::sync::Id;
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
    #[cfg(feature = "test-util")]
    id: Id,
    description: Suspended,
    groups: Vec<Id>,
    surely_blocked: bool,
}

pub(in crate::engine) struct Findings {
    pub report: Deadlock,
    /// Whether some suspects did hold everything that they waited for.
    #[cfg_attr(not(feature = "test-util"), expect(dead_code))]
    pub confirmed: bool,
}

impl Diagnosis {
    pub fn of_everyone(scope: &Arc<Scope>) -> Self {
        Self::open(scope, |goal| goal.ticks.is_none())
    }

    /// Of the goals that wait for replies, room or results, and for nothing else.
    #[cfg(feature = "test-util")]
    pub fn of_the_blocked(scope: &Arc<Scope>) -> Self {
        Self::open(scope, |goal| {
            let is_hidden = goal.is_waiting() && goal.waits().any(|wait| wait.nested);
            let mut kinds = goal.waits().map(|wait| wait.awaited.kind());
            (goal.is_surely_blocked() || is_hidden) && kinds.all(|kind| kind != WaitKind::Message)
        })
    }

    #[cfg(feature = "test-util")]
    pub fn suspects(&self) -> std::collections::BTreeSet<Id> {
        self.suspects.values().map(|suspect| suspect.id).collect()
    }

    fn open(scope: &Arc<Scope>, is_suspect: impl Fn(&Goal) -> bool) -> Self {
        scope.update(|tracker| {
            let suspect = |(key, goal): (&Key, &Goal)| {
                let awaited = goal.waits().map(|wait| wait.awaited);
                let suspect = Suspect {
                    #[cfg(feature = "test-util")]
                    id: goal.reference.id(),
                    description: Suspended::new(goal.name.clone(), goal.reference.site, awaited),
                    groups: goal.groups.clone(),
                    surely_blocked: goal.is_surely_blocked(),
                };
                (*key, suspect)
            };
            let chosen = tracker.goals.iter().filter(|(_, goal)| is_suspect(goal));
            let suspects: BTreeMap<_, _> = chosen.map(suspect).collect();
            tracker.holders = Some(BTreeMap::new());
            Self {
                scope: scope.clone(),
                partial: suspects.len() < tracker.goals.len(),
                still: tracker.is_still(),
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

    /// All the goals must have been dropped.
    pub fn findings(&self) -> Findings {
        let holders = self
            .scope
            .update(|tracker| tracker.holders.take().unwrap_or_default());
        let mut members = BTreeMap::<Id, Vec<Key>>::new();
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
