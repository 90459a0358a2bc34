//! The report on a scope that has been given up, from the ends that each goal is dropped with.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::tracker::{Goal, Scope};
use super::wait_graph::{Graph, Holders, Key, cycle, knot};
use crate::engine::{Awaited, Suspended, WaitKind, kernel::Id, stall::Deadlock};

pub(in crate::engine) struct Diagnosis {
    scope: Arc<Scope>,
    /// Each with whether it waits for nothing else.
    suspects: BTreeMap<Key, (Suspended, bool)>,
    #[cfg_attr(not(feature = "test-util"), expect(dead_code))]
    pub ids: BTreeSet<Id>,
    /// What can be said before any goal is dropped.
    pub first_report: Deadlock,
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

    fn open(scope: &Arc<Scope>, is_suspect: impl Fn(&Goal) -> bool) -> Self {
        scope.update(|tracker| {
            let (mut suspects, mut ids) = (BTreeMap::new(), BTreeSet::new());
            for (key, goal) in tracker.goals.iter().filter(|(_, goal)| is_suspect(goal)) {
                let (name, site) = (goal.reference.name(), goal.reference.site);
                let description = Suspended::new(name, site, goal.waits());
                suspects.insert(*key, (description, goal.is_surely_blocked()));
                ids.insert(goal.reference.id());
            }
            tracker.dropped = Some(Holders::default());
            let first_report = Deadlock {
                goals: suspects.values().map(|it| it.0.clone()).collect(),
                cycle: Vec::new(),
                certain: tracker.is_still(),
                partial: suspects.len() < tracker.goals.len(),
            };
            Self {
                scope: scope.clone(),
                suspects,
                ids,
                first_report,
            }
        })
    }

    /// All the goals must have been dropped. Also says whether some suspects did hold everything that
    /// they waited for.
    pub fn last_report(&self) -> (Deadlock, bool) {
        let holders = (self.scope.update(|tracker| tracker.dropped.take())).unwrap_or_default();
        let graph = |include: &dyn Fn(&[Awaited], bool) -> bool| -> Graph {
            let held = |it: &Awaited| holders.of(Some(it.end)).collect();
            let all = self.suspects.iter();
            let included = all.filter(|(_, (goal, is_sure))| include(goal.awaits(), *is_sure));
            Graph::from_iter(
                included.map(|(key, it)| (*key, it.0.awaits().iter().map(held).collect())),
            )
        };
        let describe = |key: &Key| self.suspects[key].0.clone();
        // A goal that waits for a message is often idle, and a cycle without one says more.
        let is_busy = |awaits: &[Awaited]| {
            !awaits.is_empty() && awaits.iter().all(|it| it.kind() != WaitKind::Message)
        };
        let (mut stuck, mut report) =
            (knot(graph(&|it, _| is_busy(it))), self.first_report.clone());
        report.certain |= !knot(graph(&|it, is_sure| is_busy(it) && is_sure)).is_empty();
        let is_confirmed = !stuck.is_empty();
        if !is_confirmed {
            stuck = graph(&|_, _| true);
        } else if report.partial {
            report.goals = stuck.keys().map(describe).collect();
        }
        report.cycle = cycle(&stuck).iter().map(describe).collect();
        (report, is_confirmed)
    }
}
