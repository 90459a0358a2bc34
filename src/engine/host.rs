//! What the engine keeps for each tokio runtime, and how a node gets a task there.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use tokio::runtime::{self, Handle};

#[cfg(feature = "test-util")]
pub(super) use super::explore::is_exploring;
use super::kernel::{Mutex, Scheduler, Venue, defer, home};
use super::registry::Registry;

pub(super) struct Host {
    /// The default one.
    pub node: home::Handle,
    pub registry: Registry,
}

static HOSTS: LazyLock<Mutex<HashMap<runtime::Id, Arc<Host>>>> = LazyLock::new(Mutex::default);

thread_local! {
    /// Spares a thread the lock on the hosts of the whole process.
    static LATEST: RefCell<Option<(runtime::Id, Arc<Host>)>> = const { RefCell::new(None) };
}

impl Host {
    /// That of the current runtime.
    #[track_caller]
    pub fn current() -> Arc<Self> {
        let runtime = Handle::current().id();
        match LATEST.try_with(|latest| latest.borrow().clone()) {
            Ok(Some((latest, host))) if latest == runtime => host,
            _ => Self::of(runtime),
        }
    }

    #[cold]
    fn of(runtime: runtime::Id) -> Arc<Self> {
        let (mut hosts, mut new_node) = (HOSTS.lock(), None);
        let host = Arc::clone(hosts.entry(runtime).or_insert_with(|| {
            let ((mut scheduler, node), registry) = (new_scheduler(), Registry::default());
            scheduler.baggage = Some(Box::new(defer(move || _ = HOSTS.lock().remove(&runtime))));
            new_node = Some(scheduler);
            Arc::new(Self { node, registry })
        }));
        // A runtime that is shutting down drops the task at once, which takes this lock.
        drop(hosts);
        new_node.into_iter().for_each(launch);
        let _replaced = LATEST.try_with(|latest| latest.replace(Some((runtime, host.clone()))));
        host
    }
}

/// A node for the current runtime, which has yet to be [launched](launch).
#[track_caller]
pub(super) fn new_scheduler() -> (Scheduler, home::Handle) {
    Scheduler::new(Venue::Task(Handle::current().id()))
}

/// Gives a node its task in the current runtime.
pub(super) fn launch(scheduler: Scheduler) {
    #[cfg(feature = "test-util")]
    if is_exploring() {
        return super::explore::adopt(scheduler);
    }
    tokio::spawn(scheduler.run());
}

#[cfg(not(feature = "test-util"))]
pub(super) fn is_exploring() -> bool {
    false
}
