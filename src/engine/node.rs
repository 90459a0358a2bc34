//! Nodes: one scheduler each, in one tokio task. And sets of them, to use every core.

use std::fmt;
use std::sync::Arc;

use super::host::{self, Host};
use super::kernel::context;
use super::kernel::home::{Handle, Home};
use super::kernel::sharing::{Set, Siblings};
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
pub struct Node {
    pub(super) handle: Handle,
}

impl Node {
    /// Starts a node.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    #[expect(
        clippy::new_without_default,
        reason = "a new node is not the default node"
    )]
    pub fn new() -> Self {
        Self::start(None)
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
        Self::start(Some(seed))
    }

    /// The node of the running goal. Outside any goal, the default node of this runtime.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn current() -> Self {
        let handle = match context::home_for_children() {
            Some(home) => Handle::new(home),
            None => Host::current().default_node.clone(),
        };
        Self { handle }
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
        list_suspended(&self.handle).await
    }

    #[track_caller]
    fn start(seed: Option<u64>) -> Self {
        let (scheduler, handle) = host::new_scheduler(seed);
        host::launch(scheduler, None);
        Self { handle }
    }
}

/// Lists the waiting goals of the [current](Node::current) node, as [`Node::suspended`] does.
pub async fn suspended() -> Vec<Suspended> {
    Node::current().suspended().await
}

async fn list_suspended(node: &Home) -> Vec<Suspended> {
    let (reply, list) = var();
    let reply = reply.outside();
    node.list_suspended(Box::new(|it| reply.bind(it)));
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
        Self::new(host::cores())
    }

    /// Starts `count` nodes, and at least one.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn new(count: usize) -> Self {
        let first = host::new_scheduler(None);
        let others = (1..count).map(|_| host::new_scheduler(None));
        let (schedulers, handles): (Vec<_>, Vec<_>) = [first].into_iter().chain(others).unzip();
        let nodes = Self::of(handles);
        schedulers.into_iter().for_each(|it| host::launch(it, None));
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
        let lists = self.all.iter().map(|node| list_suspended(node));
        futures::future::join_all(lists).await.concat()
    }

    /// Where a goal starts. Under the explorer goals do not move, so it may be anywhere.
    #[inline]
    pub(super) fn place(&self, parent: Option<&'static Home>) -> &'static Home {
        match parent {
            Some(_) if host::is_exploring() => self.all[context::pick(self.all.len())].home(),
            Some(home) if self.set.has(home) => home,
            _ => self.set.deal(),
        }
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.handle.number == other.handle.number
    }
}

impl Eq for Node {}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.handle.number).finish()
    }
}

impl fmt::Debug for Nodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<_> = self.all.iter().map(|node| node.number).collect();
        f.debug_tuple("Nodes").field(&numbers).finish()
    }
}
