//! What the engine keeps for each tokio runtime, and how a node gets a task there.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, RwLock};

use tokio::runtime::{self, Handle};

use super::kernel::context::Venue;
use super::kernel::home;
use super::kernel::scheduler::Scheduler;
use super::registry::Registry;

pub(super) struct Host {
    runtime: runtime::Id,
    /// Cleared when the runtime drops its tasks, which it does before it stops its timers.
    is_running: RwLock<bool>,
    pub default_node: home::Handle,
    pub registry: Registry,
}

thread_local! {
    /// Spares a thread the lock on the hosts of the whole process.
    static LATEST: RefCell<Option<Arc<Host>>> = const { RefCell::new(None) };
}

impl Host {
    /// That of the current runtime.
    #[track_caller]
    pub fn current() -> Arc<Self> {
        let runtime = Handle::current();
        let latest = LATEST
            .try_with(|latest| latest.borrow().clone())
            .ok()
            .flatten();
        (latest.filter(|host| host.runtime == runtime.id())).unwrap_or_else(|| Self::of(&runtime))
    }

    #[cold]
    fn of(runtime: &Handle) -> Arc<Self> {
        let (mut hosts, mut new_node) = (hosts(), None);
        let host = hosts.entry(runtime.id()).or_insert_with(|| {
            let (scheduler, default_node) = new_scheduler(None);
            new_node = Some(scheduler);
            Arc::new(Self {
                runtime: runtime.id(),
                is_running: RwLock::new(true),
                default_node,
                registry: Registry::default(),
            })
        });
        let host = host.clone();
        // A runtime that is shutting down drops the task at once, and the entry takes this lock.
        drop(hosts);
        if let Some(scheduler) = new_node {
            launch(scheduler, Some(Entry(runtime.id())));
        }
        let _replaced = LATEST.try_with(|latest| latest.replace(Some(host.clone())));
        host
    }

    /// Uses the runtime's timers, unless it has shut down. They would panic then.
    pub fn while_running<R>(&self, access: impl FnOnce() -> R) -> Option<R> {
        let is_running = self
            .is_running
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        is_running.then(access)
    }
}

fn hosts() -> MutexGuard<'static, HashMap<runtime::Id, Arc<Host>>> {
    static HOSTS: LazyLock<Mutex<HashMap<runtime::Id, Arc<Host>>>> = LazyLock::new(Mutex::default);
    HOSTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Forgets a host when its runtime drops the default node.
pub(super) struct Entry(runtime::Id);

impl Drop for Entry {
    fn drop(&mut self) {
        let host = hosts().remove(&self.0);
        if let Some(host) = host {
            *host
                .is_running
                .write()
                .unwrap_or_else(PoisonError::into_inner) = false;
        }
    }
}

/// A node for the current runtime, which has yet to be [launched](launch).
#[track_caller]
pub(super) fn new_scheduler(seed: Option<u64>) -> (Scheduler, home::Handle) {
    Scheduler::new(seed, Venue::Task(Handle::current().id()))
}

/// Gives a node its task, in the current runtime.
#[track_caller]
pub(super) fn launch(scheduler: Scheduler, entry: Option<Entry>) {
    #[cfg(feature = "test-util")]
    if is_exploring() {
        return adoption::adopt(scheduler, entry);
    }
    tokio::spawn(async move {
        let _entry = entry;
        scheduler.run().await;
    });
}

/// How many nodes can run at once in the current runtime.
#[track_caller]
pub(super) fn cores() -> usize {
    match is_exploring() {
        true => 2,
        false => Handle::current().metrics().num_workers(),
    }
}

/// Whether the explorer is running a test on this thread.
#[inline]
pub(super) fn is_exploring() -> bool {
    #[cfg(feature = "test-util")]
    return adoption::is_on();
    #[cfg(not(feature = "test-util"))]
    false
}

/// While the explorer runs on a thread, the nodes made there go to it, and get no task.
#[cfg(feature = "test-util")]
pub(super) mod adoption {
    use std::cell::RefCell;
    use std::mem;
    use std::task::Waker;

    use super::{Entry, Scheduler};
    use crate::engine::kernel::sync::OnDrop;
    use crate::engine::kernel::waker;

    #[derive(Default)]
    struct Adopted {
        schedulers: Vec<Scheduler>,
        entries: Vec<Entry>,
        explorer: Option<Waker>,
    }

    thread_local! {
        static ADOPTED: RefCell<Option<Adopted>> = const { RefCell::new(None) };
    }

    pub fn during<R>(body: impl FnOnce() -> R) -> R {
        let mut outer = ADOPTED.replace(Some(Adopted::default()));
        let _restore = OnDrop(|| drop(ADOPTED.replace(outer.take())));
        body()
    }

    /// The nodes made since the last call. `explorer` is woken for the next.
    pub fn take(explorer: &Waker) -> Vec<Scheduler> {
        ADOPTED.with_borrow_mut(|adopted| {
            let adopted = adopted.as_mut().expect("adoption is on");
            adopted.explorer = Some(explorer.clone());
            mem::take(&mut adopted.schedulers)
        })
    }

    pub(super) fn is_on() -> bool {
        (ADOPTED.try_with(|adopted| adopted.borrow().is_some())).unwrap_or(false)
    }

    pub(super) fn adopt(scheduler: Scheduler, entry: Option<Entry>) {
        waker::wake(ADOPTED.with_borrow_mut(|adopted| {
            let adopted = adopted.as_mut()?;
            adopted.schedulers.push(scheduler);
            adopted.entries.extend(entry);
            adopted.explorer.take()
        }));
    }
}
