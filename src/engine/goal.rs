//! Spawning goals.

use std::borrow::Cow;
use std::panic::Location;
use std::task::Poll;

use super::host::Host;
use super::join::job_for;
use super::kernel::goal_id::GoalId;
use super::kernel::job::BoxedJob;
use super::kernel::mailbox::{Letter, NewGoal};
use super::kernel::scheduler::deliver;
use super::kernel::watch::{self, Event};
use super::kernel::{context, traced};
use super::stall::Site;
use super::{Group, JoinHandle, Node, Nodes, group};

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
#[inline]
pub fn current_priority() -> u32 {
    context::with_table(|table| table.priority).unwrap_or(DEFAULT_PRIORITY)
}

/// Lets every other runnable goal of the same or a higher priority run first. Dropping this future
/// has no effect.
pub async fn yield_now() {
    let mut yielded = false;
    std::future::poll_fn(|cx| {
        if std::mem::replace(&mut yielded, true) {
            return Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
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
    name: Option<Cow<'static, str>>,
    priority: Option<u32>,
    placement: Placement<'a>,
    group: Option<&'a Group>,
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
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the goal, for errors, stall reports and its tracing span.
    pub fn name(self, name: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: Some(name.into()),
            ..self
        }
    }

    /// Sets the priority, which may be above the parent's. No goal is started while one of a higher
    /// priority on its node could run, and goals of one priority take turns, first in, first out.
    pub fn priority(self, priority: u32) -> Self {
        Self {
            priority: Some(priority),
            ..self
        }
    }

    /// Lowers the priority by `levels`, but not below zero.
    pub fn lower_priority(self, levels: u32) -> Self {
        let priority = self.priority.unwrap_or_else(current_priority);
        self.priority(priority.saturating_sub(levels))
    }

    /// Places the goal on `node`, as KL1's `@node` does.
    pub fn node(self, node: &'a Node) -> Self {
        Self {
            placement: Placement::On(node),
            ..self
        }
    }

    /// Places the goal on one of `nodes`, which may pass it among themselves.
    pub fn nodes(self, nodes: &'a Nodes) -> Self {
        Self {
            placement: Placement::Among(nodes),
            ..self
        }
    }

    /// Puts the goal in `group`, instead of its parent's.
    pub fn group(self, group: &'a Group) -> Self {
        Self {
            group: Some(group),
            ..self
        }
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
        self.spawn_at(future, Location::caller())
    }

    #[inline]
    #[track_caller]
    pub(super) fn spawn_at<F>(self, future: F, site: Site) -> JoinHandle<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let place = self.place_if_plain();
        let (job, mut handle) = job_for(future, site, place);
        match place {
            Some(_) => launch_plain(job, site, self.priority),
            None => handle.place = self.launch(job, site),
        }
        handle
    }

    #[inline]
    fn is_local(&self) -> bool {
        match self.placement {
            Placement::Inherited => true,
            Placement::On(node) => context::is_running(node.handle.number()),
            Placement::Among(_) => false,
        }
    }

    /// Where the goal will be, if it stays on this node and has no name, group or span.
    #[inline]
    fn place_if_plain(&self) -> Option<GoalId> {
        let is_plain = self.is_local()
            && self.name.is_none()
            && self.group.is_none()
            && !Group::is_any_current()
            && !traced::spans_are_on();
        is_plain.then(|| context::with_table(|table| table.next_id()))?
    }

    /// Returns the goal's place, if it went to the node that this thread is running.
    #[track_caller]
    fn launch(self, mut job: BoxedJob, site: Site) -> Option<GoalId> {
        let is_local = self.is_local();
        let priority = self.priority.unwrap_or_else(current_priority);
        watch::note(|| Event::Gave(None));
        if let Some(group) = self.group.cloned().or_else(Group::current) {
            job = group::enrol(job, group, self.name.as_ref(), site);
        }
        if self.name.is_some() || traced::spans_are_on() {
            let name = self.name.unwrap_or_else(|| job.name());
            job = traced::wrap(job, name, site, priority);
        }
        if is_local && let Some(place) = context::with_table(|table| table.next_id()) {
            job.result()
                .into_iter()
                .for_each(|result| result.place(place));
            launch_plain(job, site, Some(priority));
            return Some(place);
        }
        let letter = |siblings| {
            Letter::Spawn(NewGoal {
                job,
                site,
                priority,
                siblings,
            })
        };
        match self.placement {
            Placement::Inherited => Host::with(|host| deliver(&host.default_node, letter(None))),
            Placement::On(node) => deliver(&node.handle, letter(None)),
            Placement::Among(nodes) => deliver(nodes.deal(), letter(Some(nodes.all.clone()))),
        }
        None
    }
}

fn launch_plain(job: BoxedJob, site: Site, priority: Option<u32>) {
    context::with_table(|table| table.insert(job, site, priority.unwrap_or(table.priority)));
}
