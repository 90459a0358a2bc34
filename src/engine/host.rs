//! What the engine keeps for each tokio runtime, and how a node gets a task there.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use tokio::runtime::{self, Handle};

use super::kernel::mailbox;
use super::kernel::scheduler::Scheduler;
use super::registry::Registry;

pub(super) struct Host {
    runtime: runtime::Id,
    shut_down: AtomicBool,
    pub default_node: mailbox::Handle,
    pub registry: Registry,
}

thread_local! {
    /// Spares a thread the lock on the hosts of the whole process.
    static LATEST: RefCell<Option<Arc<Host>>> = const { RefCell::new(None) };
}

impl Host {
    /// Reaches the host of the current runtime.
    #[track_caller]
    pub fn with<R>(access: impl FnOnce(&Self) -> R) -> R {
        let runtime = Handle::current();
        // It is taken out meanwhile, since `access` may come here again.
        let latest = LATEST.try_with(RefCell::take).ok().flatten();
        let host = latest
            .filter(|host| host.runtime == runtime.id() && !host.shut_down.load(Relaxed))
            .unwrap_or_else(|| Self::of(&runtime));
        let result = access(&host);
        let _replaced = LATEST.try_with(|latest| latest.replace(Some(host)));
        result
    }

    #[cold]
    fn of(runtime: &Handle) -> Arc<Self> {
        let mut hosts = hosts();
        if let Some(host) = hosts.get(&runtime.id()) {
            return host.clone();
        }
        let (scheduler, default_node) = Scheduler::new(None);
        let host = Arc::new(Self {
            runtime: runtime.id(),
            shut_down: AtomicBool::new(false),
            default_node,
            registry: Registry::default(),
        });
        hosts.insert(runtime.id(), host.clone());
        // A runtime that is shutting down drops the task at once, and the entry takes this lock.
        drop(hosts);
        launch(scheduler, Some(Entry(runtime.id())));
        host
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
        host.inspect(|host| host.shut_down.store(true, Relaxed));
    }
}

/// Gives a node its task, in the current runtime.
#[track_caller]
pub(super) fn launch(scheduler: Scheduler, entry: Option<Entry>) {
    #[cfg(feature = "test-util")]
    if adoption::is_on() {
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
    #[cfg(feature = "test-util")]
    if adoption::is_on() {
        return 2;
    }
    Handle::current().metrics().num_workers()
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
