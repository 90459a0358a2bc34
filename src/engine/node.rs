//! Nodes: one scheduler each, in one tokio task. And sets of them, to use every core.

use std::fmt;
use std::sync::Arc;

use derive_where::derive_where;

use super::host::{self, Host};
use super::kernel::sharing::{Set, Siblings};
use super::kernel::{Home, context, home::Handle};
use super::{Goal, JoinHandle, Suspended, var};

/// A scheduler for goals, which runs as one task of the tokio runtime that it was made in.
///
/// The goals of a node run one at a time, strictly by priority. Goals on different nodes run in
/// parallel if the runtime has the threads. Each runtime gets a default node when it first needs
/// one, and a goal stays on its parent's node unless it is [placed](Goal::node) elsewhere.
///
/// A node ends when its last goal has ended and its last handle is dropped, or with its runtime.
/// A handle can spawn goals from any thread.
#[derive(Clone)]
pub struct Node(pub(super) Handle);

impl Node {
    /// Starts a node.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    #[expect(clippy::new_without_default, reason = "this is no default")]
    pub fn new() -> Self {
        let (scheduler, handle) = host::new_scheduler();
        host::launch(scheduler);
        Self(handle)
    }

    /// Starts a node that shuffles its schedule, to bring out bugs that depend on the order. The
    /// explorer, with the feature `test-util`, finds them sooner and over several nodes.
    ///
    /// It varies which goal of the highest priority runs next, how long that goal runs, and which
    /// ready clause a choice takes. The same seed replays the same schedule, as long as the goals
    /// depend on nothing outside the node.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn seeded(seed: u64) -> Self {
        if host::is_exploring() {
            return Self::new();
        }
        let (mut scheduler, handle) = host::new_scheduler();
        scheduler.seed(seed);
        tokio::spawn(scheduler.run_shuffled());
        Self(handle)
    }

    /// The node of the running goal. Outside any goal, the default node of this runtime.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn current() -> Self {
        Self(match context::home_for_children() {
            Some(home) => Handle::new(home),
            None => Host::current().node.clone(),
        })
    }

    /// Starts a goal on this node. Short for `Goal::new().node(self).spawn(future)`.
    #[track_caller]
    pub fn spawn<F>(&self, future: F) -> JoinHandle<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        Goal::new().node(self).spawn(future)
    }

    /// Lists the goals of this node that are waiting, and what for. It passes no verdict on them.
    ///
    /// Each is polled again to find out. Dropping this future has no effect on them.
    pub async fn suspended(&self) -> Vec<Suspended> {
        list_suspended(self.0.0).await
    }
}

/// Lists the waiting goals of the [current](Node::current) node, as [`Node::suspended`] does.
pub async fn suspended() -> Vec<Suspended> {
    Node::current().suspended().await
}

async fn list_suspended(node: &Home) -> Vec<Suspended> {
    let (reply, list) = var();
    node.list_suspended(reply.outside());
    list.await.unwrap_or_default()
}

/// Nodes that share the goals spawned through them, so that a service uses every core.
///
/// Make one set, and spawn everything through it. Goals that mostly talk to each other gather on one
/// node, where a message is cheap, and goals that compute spread over all of them.
///
/// On each node, a higher priority always runs first, and no goal is starved by its equals. Among
/// those, the order is open. What a goal starts with plain [`spawn`](crate::spawn) stays on the node
/// where it was spawned.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let nodes = klique::Nodes::per_core();
/// let squares = (1..=3).map(|n| nodes.spawn(async move { n * n }));
/// assert_eq!(futures::future::try_join_all(squares).await?, [1, 4, 9]);
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[derive_where(Debug)]
#[derive_where(skip_inner)]
pub struct Nodes {
    all: Siblings,
    set: Arc<Set>,
}

impl Nodes {
    /// Starts a node for each worker thread of the runtime, which by default has one for each core.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn per_core() -> Self {
        let workers = tokio::runtime::Handle::current().metrics().num_workers();
        Self::new(if host::is_exploring() { 2 } else { workers })
    }

    /// Starts `count` nodes, and at least one.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn new(count: usize) -> Self {
        let each = (0..count.max(1)).map(|_| host::new_scheduler());
        let (schedulers, handles): (Vec<_>, Vec<_>) = each.unzip();
        let nodes = Self::of(handles);
        schedulers.into_iter().for_each(host::launch);
        nodes
    }

    /// The set of some nodes that have yet to run.
    pub(super) fn of(handles: Vec<Handle>) -> Self {
        let all = handles.into();
        let set = Set::new(&all);
        Self { all, set }
    }

    /// Starts a goal on one of the nodes. Short for `Goal::new().nodes(self).spawn(future)`.
    #[track_caller]
    pub fn spawn<F>(&self, future: F) -> JoinHandle<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        Goal::new().nodes(self).spawn(future)
    }

    /// Lists the waiting goals of all the nodes, as [`Node::suspended`] does.
    pub async fn suspended(&self) -> Vec<Suspended> {
        let lists = self.all.iter().map(|node| list_suspended(node.0));
        futures::future::join_all(lists).await.concat()
    }

    /// Where a goal starts. Under the explorer goals do not move, so it may be anywhere.
    pub(super) fn place(&self) -> &'static Home {
        match context::home() {
            Some(_) if host::is_exploring() => self.all[context::pick(self.all.len())].0,
            Some(home) if self.set.has(home) => home,
            _ => self.set.deal(),
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0.0, other.0.0)
    }
}

impl Eq for Node {}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Node({:p})", self.0.0)
    }
}
