//! Spawning goals.

use std::borrow::Cow;
use std::panic::Location;
use std::sync::{Arc, OnceLock};

use super::host::{self, Host};
use super::kernel::job::{self, Birth, Homeless};
use super::kernel::{GoalRef, Home, Mutex, context, here, traced, traced::Trace};
use super::{Group, JoinHandle, Node, Nodes, Site, escort::Escort, group::Membership};

/// The priority of a goal that has no parent. Larger priorities run first, from 0 to `u32::MAX`.
pub const DEFAULT_PRIORITY: u32 = 1 << 31;

/// Starts a goal. It inherits the priority, node and group of the goal that spawns it; from a plain
/// tokio task, it runs on the runtime's default node. [`Goal`] has the options.
///
/// That default is **one node, and so one core**, however many threads the runtime has. To spread
/// goals over all of them, spawn through [`Nodes`].
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// assert_eq!(klique::spawn(async { 6 * 7 }).await?, 42);
/// # Ok(()) }
/// ```
///
/// # Panics
/// Outside a tokio runtime. From other threads, use [`Node::spawn`].
#[inline]
#[track_caller]
pub fn spawn<F>(future: F) -> JoinHandle<F::Output>
where
    F: Future<Output: Send> + Send + 'static,
{
    Goal::new().spawn(future)
}

/// Prepares a goal `levels` below the current priority, as KL1's `@lower_priority` does.
pub fn lower_priority<'a>(levels: u32) -> Goal<'a> {
    Goal::new().lower_priority(levels)
}

/// The priority of the running goal, or [`DEFAULT_PRIORITY`] outside any goal.
pub fn current_priority() -> u32 {
    here().priority.get()
}

/// Lets every other runnable goal of the same or a higher priority run first. Dropping this future
/// has no effect.
pub async fn yield_now() {
    futures::future::lazy(|cx| cx.waker().wake_by_ref()).await;
    futures::pending!();
}

/// The options for a goal that is about to be spawned.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let chore = klique::Goal::new().name("chore").priority(7);
/// assert_eq!(chore.spawn(async { klique::current_priority() }).await?, 7);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing runs until `spawn` is called"]
pub struct Goal<'a> {
    pub(super) name: Option<Cow<'static, str>>,
    priority: Option<u32>,
    placement: Placement<'a>,
    group: Option<&'a Group>,
    site: Option<Site>,
}

#[derive(Clone, Copy, Debug, Default)]
enum Placement<'a> {
    #[default]
    Inherited,
    On(&'a Node),
    Among(&'a Nodes),
}

impl<'a> Goal<'a> {
    /// A goal that inherits everything from the one that spawns it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the goal, for errors, stall reports and its tracing span.
    pub fn name(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Sets the priority, which may be above the parent's. No goal is started while one of a higher
    /// priority on its node could run, and goals of one priority take turns, first in, first out.
    pub fn priority(mut self, priority: u32) -> Self {
        self.priority = Some(priority);
        self
    }

    /// Lowers the priority by `levels`, but not below zero.
    pub fn lower_priority(self, levels: u32) -> Self {
        let priority = self.priority.unwrap_or_else(current_priority);
        self.priority(priority.saturating_sub(levels))
    }

    /// Places the goal on `node`, as KL1's `@node` does.
    pub fn node(mut self, node: &'a Node) -> Self {
        self.placement = Placement::On(node);
        self
    }

    /// Places the goal on one of `nodes`, which pass it among themselves as its work demands.
    pub fn nodes(mut self, nodes: &'a Nodes) -> Self {
        self.placement = Placement::Among(nodes);
        self
    }

    /// Puts the goal in `group`, instead of its parent's.
    pub fn group(mut self, group: &'a Group) -> Self {
        self.group = Some(group);
        self
    }

    /// Starts the goal.
    ///
    /// # Panics
    /// Outside a tokio runtime, unless a node was given.
    #[inline]
    #[track_caller]
    pub fn spawn<F>(self, future: F) -> JoinHandle<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let (birth, _host) = self.plan();
        let (goal, handle) = job::new(future, birth);
        self.launch(goal, &handle.goal, birth.movable);
        handle
    }

    /// For a goal that the engine spawns for its caller.
    pub(super) fn site(mut self, site: Site) -> Self {
        self.site = Some(site);
        self
    }

    /// Where and how the goal is to start. The host keeps its default node's home from being reused.
    #[inline]
    #[track_caller]
    fn plan(&self) -> (Birth, Option<Arc<Host>>) {
        let mut host = None;
        let home = match self.placement {
            Placement::On(node) => node.0.0,
            Placement::Among(nodes) => nodes.place(),
            Placement::Inherited => match context::home_for_children() {
                Some(home) => home,
                None => host.insert(Host::current()).node.0,
            },
        };
        let birth = Birth {
            home,
            site: self.site.unwrap_or(Location::caller()),
            priority: self.priority.unwrap_or_else(current_priority),
            movable: matches!(self.placement, Placement::Among(_)) && !host::is_exploring(),
        };
        (birth, host)
    }

    #[inline]
    fn launch(self, goal: Homeless, reference: &GoalRef, movable: bool) {
        let has_options = self.name.is_some() || self.group.is_some();
        if has_options || Group::is_any_current() || traced::is_needed() {
            reference.escort_or_insert(|| self.escort(reference));
        }
        Home::launch(goal, movable);
    }

    #[inline(never)]
    fn escort(self, goal: &GoalRef) -> Escort {
        let inherited = || Group::current().filter(|_| !context::is_in_other_runtime());
        let group = self.group.cloned().or_else(inherited);
        let name = || self.name.clone().unwrap_or_else(|| goal.name());
        let begin = || Box::new(Mutex::new(Trace::begin(&name(), goal.site, goal.priority)));
        Escort {
            trace: traced::is_needed()
                .then(begin)
                .map_or_else(OnceLock::new, OnceLock::from),
            membership: group.map(|group| Membership::new(group, goal)),
            name: self.name,
        }
    }
}
