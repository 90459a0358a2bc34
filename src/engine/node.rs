//! Nodes: one scheduler each, in one tokio task.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use tokio::runtime::{self, Handle};

use super::kernel::context;
use super::kernel::mailbox::{Letter, Mailbox};
use super::kernel::scheduler::Scheduler;
use super::{Goal, JoinHandle, Suspended, var};

/// A scheduler for goals, which runs as one task of the tokio runtime that it was made in.
///
/// The goals of a node run one at a time, strictly by priority. Goals on different nodes run in
/// parallel if the runtime has the threads. Each runtime gets a default node when it first needs
/// one, and a goal stays on its parent's node unless it is [placed](Goal::node) elsewhere.
///
/// A node ends when its last goal has ended and its last handle is dropped, or with its runtime.
/// A handle can spawn goals from any thread.
pub struct Node {
    mailbox: Arc<Mailbox>,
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
        Self::start(Scheduler::new(None))
    }

    /// Starts a node that shuffles its schedule, to bring out bugs that depend on the order.
    ///
    /// It varies which goal of the highest priority runs next, how long that goal runs, and which
    /// ready clause a choice takes. The same seed replays the same schedule, as long as the goals
    /// depend on nothing outside the node.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn seeded(seed: u64) -> Self {
        Self::start(Scheduler::new(Some(seed)))
    }

    /// The node of the running goal. Outside any goal, the default node of this runtime.
    ///
    /// # Panics
    /// Outside a tokio runtime.
    #[track_caller]
    pub fn current() -> Self {
        match context::with_table(|table| table.mailbox.clone()) {
            Some(mailbox) => Self::at(mailbox),
            None => Self::default_of(&Handle::current()),
        }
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
    /// Each is polled once more to find out. Dropping this future has no effect on them.
    pub async fn suspended(&self) -> Vec<Suspended> {
        let (reply, list) = var();
        self.mailbox.post(Letter::ListSuspended(reply.outside()));
        list.await.unwrap_or_default()
    }

    pub(super) fn at(mailbox: Arc<Mailbox>) -> Self {
        mailbox.add_handle();
        Self { mailbox }
    }

    pub(super) fn mailbox(&self) -> &Arc<Mailbox> {
        &self.mailbox
    }

    #[track_caller]
    fn start(scheduler: Scheduler) -> Self {
        let node = Self::at(scheduler.mailbox().clone());
        tokio::spawn(scheduler.run());
        node
    }

    fn default_of(runtime: &Handle) -> Self {
        let mut defaults = default_nodes();
        if let Some(node) = defaults.get(&runtime.id()) {
            return node.clone();
        }
        let scheduler = Scheduler::new(None);
        let node = Self::at(scheduler.mailbox().clone());
        defaults.insert(runtime.id(), node.clone());
        // A runtime that is shutting down drops the task at once, and the entry takes this lock.
        drop(defaults);
        let entry = DefaultEntry(runtime.id());
        runtime.spawn(async move {
            let _entry = entry;
            scheduler.run().await;
        });
        node
    }
}

/// Lists the waiting goals of the [current](Node::current) node, as [`Node::suspended`] does.
pub async fn suspended() -> Vec<Suspended> {
    Node::current().suspended().await
}

fn default_nodes() -> MutexGuard<'static, HashMap<runtime::Id, Node>> {
    static NODES: LazyLock<Mutex<HashMap<runtime::Id, Node>>> = LazyLock::new(Mutex::default);
    NODES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Forgets a runtime's default node when the runtime drops its task.
struct DefaultEntry(runtime::Id);

impl Drop for DefaultEntry {
    fn drop(&mut self) {
        let _node = default_nodes().remove(&self.0);
    }
}

impl Clone for Node {
    fn clone(&self) -> Self {
        Self::at(self.mailbox.clone())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.mailbox.remove_handle();
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mailbox, &other.mailbox)
    }
}

impl Eq for Node {}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.mailbox.node()).finish()
    }
}
