//! Nodes: one scheduler each, in one tokio task. And sets of them, to use every core.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::host::{self, Host};
use super::kernel::context;
use super::kernel::mailbox::{Handle, Letter, Mailbox, Siblings};
use super::kernel::scheduler::{Scheduler, deliver};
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
        let handle = match context::node() {
            Some(mailbox) => Handle::new(mailbox),
            None => Host::with(|host| host.default_node.clone()),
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
        let (scheduler, handle) = Scheduler::new(seed);
        host::launch(scheduler, None);
        Self { handle }
    }
}

/// Lists the waiting goals of the [current](Node::current) node, as [`Node::suspended`] does.
pub async fn suspended() -> Vec<Suspended> {
    Node::current().suspended().await
}

async fn list_suspended(node: &Mailbox) -> Vec<Suspended> {
    let (reply, list) = var();
    let reply = reply.outside();
    deliver(node, Letter::ListSuspended(Box::new(|it| reply.bind(it))));
    list.await.unwrap_or_default()
}

/// Nodes that share the goals spawned through them, so that a service uses every core.
///
/// New goals are dealt to the nodes in turn. When a node has more to do than it gets through in a
/// turn and another has nothing, runnable goals move there. What such a goal spawns with plain
/// [`spawn`](crate::spawn) stays on the node where it was spawned. Priorities still compare only
/// within a node.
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
    pub(super) all: Siblings,
    dealt: Arc<AtomicUsize>,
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
        Self {
            all: (0..count.max(1)).map(|_| Node::new().handle).collect(),
            dealt: Arc::default(),
        }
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

    pub(super) fn deal(&self) -> &Mailbox {
        &self.all[self.dealt.fetch_add(1, Relaxed) % self.all.len()]
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.handle.number() == other.handle.number()
    }
}

impl Eq for Node {}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.handle.number()).finish()
    }
}

impl fmt::Debug for Nodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<_> = self.all.iter().map(|node| node.number()).collect();
        f.debug_tuple("Nodes").field(&numbers).finish()
    }
}
