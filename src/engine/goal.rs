//! Spawning goals.

use std::borrow::Cow;
use std::panic::Location;
use std::sync::Arc;
use std::task::Poll;

use super::escort::Escort;
use super::group::Membership;
use super::host::{self, Host};
use super::kernel::context;
use super::kernel::home::Home;
use super::kernel::job::{self, Birth, Homeless};
use super::kernel::traced::{self, Trace};
use super::stall::Site;
use super::{Group, JoinHandle, Node, Nodes, thread};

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
    context::priority()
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

    /// Places the goal on one of `nodes`, which pass it among themselves as its work demands.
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
        let plan = self.plan();
        let (goal, claim) = job::new(future, plan.birth);
        self.launch(goal, plan);
        JoinHandle::new(claim)
    }

    /// Starts the goal on a thread of its own, for work that blocks or is not `Send`, such as a
    /// database connection. `make` is called there.
    ///
    /// In every other way it is a goal like any: it may await timers and sockets, be supervised, and
    /// belong to a group. An abort takes effect at its next `await`. The thread ends with the goal,
    /// and the goal with the runtime. The goals that it spawns run on the runtime's default node.
    ///
    /// ```
    /// use futures::StreamExt;
    /// use klique::{Goal, Writer};
    /// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
    /// let (disk, mut inbox) = klique::address::<Writer<u32>>(64);
    /// Goal::new().name("disk").spawn_thread(async move || {
    ///     let not_send = std::rc::Rc::new(42);
    ///     while let Some(reply) = inbox.next().await {
    ///         std::thread::sleep(std::time::Duration::from_millis(1));
    ///         reply.bind(*not_send);
    ///     }
    /// });
    /// assert_eq!(disk.ask(|reply| reply).await?, 42);
    /// # Ok(()) }
    /// ```
    ///
    /// # Panics
    /// Outside a tokio runtime, or if the system has no more threads to give.
    #[track_caller]
    pub fn spawn_thread<F>(
        mut self,
        make: impl FnOnce() -> F + Send + 'static,
    ) -> JoinHandle<F::Output>
    where
        F: Future<Output: Send> + 'static,
    {
        let name = self
            .name
            .get_or_insert_with(|| job::name_of::<F>().into())
            .clone();
        self.placement = Placement::Inherited;
        let plan = self.plan();
        thread::spawn(&name, make, plan.birth, |goal| self.launch(goal, plan))
    }

    /// For a goal that the engine spawns for its caller.
    pub(super) fn site(self, site: Site) -> Self {
        Self {
            site: Some(site),
            ..self
        }
    }

    #[inline]
    #[track_caller]
    fn plan(&self) -> Plan {
        let (parent, mut host) = (self.parent(), None);
        let home = match (self.placement, parent) {
            (Placement::Inherited, Some(home)) => home,
            (Placement::Inherited, None) => host.insert(Host::current()).default_node.home(),
            (Placement::On(node), _) => node.handle.home(),
            (Placement::Among(nodes), _) => nodes.place(parent),
        };
        let birth = Birth {
            home,
            site: self.site.unwrap_or(Location::caller()),
            priority: self.priority.unwrap_or_else(current_priority),
            movable: matches!(self.placement, Placement::Among(_)) && !host::is_exploring(),
        };
        Plan { birth, _host: host }
    }

    /// The node of the spawner, if that is where the goal may start.
    #[inline]
    fn parent(&self) -> Option<&'static Home> {
        match self.placement {
            Placement::Inherited => context::home_for_children(),
            Placement::On(_) => None,
            Placement::Among(_) => context::home(),
        }
    }

    #[inline]
    fn launch(self, mut goal: Homeless, plan: Plan) {
        if self.name.is_some()
            || self.group.is_some()
            || Group::is_any_current()
            || traced::is_needed()
        {
            self.escort(&mut goal);
        }
        Home::launch(goal, plan.birth.movable);
    }

    #[inline(never)]
    fn escort(self, goal: &mut Homeless) {
        let header = goal.header();
        let name = self.name.clone().unwrap_or_else(|| header.name());
        let trace = traced::is_needed().then(|| Trace::new(&name, header.site, header.priority));
        let inherited = || Group::current().filter(|_| !context::is_in_other_runtime());
        let group = self.group.cloned().or_else(inherited);
        let membership = group.map(|group| Membership::new(group, goal.reference(), name));
        goal.escort_with(Escort {
            name: self.name,
            membership,
            trace: trace.unwrap_or_default(),
        });
    }
}

/// Where and how a goal is to start.
struct Plan {
    birth: Birth,
    /// Keeps the default node's home from being reused meanwhile.
    _host: Option<Arc<Host>>,
}
