//! Spawning goals, and waiting for their results.

use std::borrow::Cow;
use std::fmt;
use std::panic::Location;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use super::kernel::context;
use super::kernel::job::{self, BoxedJob};
use super::kernel::mailbox::Letter;
use super::kernel::table::NewGoal;
use super::stall::Site;
use super::tracked::Tracked;
use super::{Error, Group, Node, Var, var};

/// The priority of a goal that has no parent. Larger priorities run first, from 0 to `u32::MAX`.
pub const DEFAULT_PRIORITY: u32 = 1 << 31;

/// Starts a goal. It inherits the priority, node and group of the goal that spawns it; from a plain
/// tokio task, it runs on the runtime's default node. [`Goal`] has the options.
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
    node: Option<&'a Node>,
    group: Option<&'a Group>,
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
            node: Some(node),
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
        let (writer, result) = var();
        let job = job::boxed(future, writer);
        let inherits = self.name.is_none() && self.node.is_none() && self.group.is_none();
        let slot = if inherits {
            launch_plain(job, site, self.priority)
        } else {
            self.launch(job, site)
        };
        JoinHandle {
            result: Some(result),
            slot,
        }
    }

    /// Returns the goal's slot, if it went to the node that this thread is running.
    #[track_caller]
    fn launch(self, job: BoxedJob, site: Site) -> Option<u32> {
        let priority = self.priority.unwrap_or_else(current_priority);
        let group = self.group.cloned().or_else(Group::current);
        let goal = Tracked::wrap_if_needed(
            NewGoal {
                job,
                site,
                priority,
            },
            self.name,
            group,
        );
        let node = match self.node {
            Some(node) => node,
            None if context::is_in_node() => {
                return context::with_table(|table| table.insert(goal));
            }
            None => &Node::current(),
        };
        if context::with_table(|table| Arc::ptr_eq(&table.mailbox, node.mailbox())) == Some(true) {
            return context::with_table(|table| table.insert(goal));
        }
        node.mailbox().post(Letter::Spawn(goal));
        None
    }
}

/// [`Goal::launch`], with a short cut for a goal that stays on this node and has no extras.
#[track_caller]
fn launch_plain(job: BoxedJob, site: Site, priority: Option<u32>) -> Option<u32> {
    if !context::is_in_node() || Group::current().is_some() || Tracked::spans_are_on() {
        return Goal {
            priority,
            ..Goal::new()
        }
        .launch(job, site);
    }
    context::with_table(|table| {
        table.insert(NewGoal {
            job,
            site,
            priority: priority.unwrap_or(table.priority),
        })
    })
}

/// The result of a goal: its output, or an [`Error`] that says it panicked or was aborted.
///
/// Dropping the handle lets the goal run on. To stop goals, put them in a [`Group`].
pub struct JoinHandle<T> {
    /// Absent only while the handle is taken apart.
    result: Option<Var<T>>,
    /// Where the goal was put, if on the spawner's own node.
    slot: Option<u32>,
}

impl<T> JoinHandle<T> {
    /// Declares that the goal is outside the [closed scope](crate::closed_scope) that will wait for
    /// it, as [`Writer::outside`](crate::Writer::outside) does.
    #[must_use = "the declaration is for whoever awaits the handle"]
    pub fn outside(mut self) -> Self {
        self.result = self.result.take().map(Var::outside);
        self
    }

    /// The result as a variable, which can have many readers and take part in a choice.
    pub fn into_var(mut self) -> Var<T> {
        self.result.take().expect("the handle is whole")
    }
}

impl<T> Future for JoinHandle<T> {
    type Output = Result<T, Error>;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(self.result.as_mut().expect("the handle is whole")).poll(cx)
    }
}

impl<T> Drop for JoinHandle<T> {
    /// Most handles are dropped at once, and the goal then need not keep a variable for its result.
    /// If the slot has another goal by now, or this is another node, asking is harmless.
    #[inline(always)]
    fn drop(&mut self) {
        let (Some(result), Some(slot)) = (self.result.take(), self.slot) else {
            return;
        };
        result.drop_with(|reader| {
            context::with_table(|table| {
                table
                    .job(slot)
                    .map(|job| job.as_mut().forget_result(Some(reader)))
            });
        });
    }
}

impl<T> fmt::Debug for JoinHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinHandle").finish_non_exhaustive()
    }
}
