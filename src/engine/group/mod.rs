//! Groups of goals, which are awaited, drained or aborted together, and closed scopes.

mod member;
mod scope;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::future::poll_fn;
use std::mem::{self, ManuallyDrop};
use std::panic::Location;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, Waker};

use self::member::Member;
pub(super) use self::member::Membership;
use self::scope::Scope;
pub use self::scope::closed_scope;
use super::kernel::sync::{Mutex, per_thread};
use super::kernel::waiters::{Ticket, Waiters};
use super::kernel::watch;
use super::stall::Site;
use super::stream::Close;
use super::{Awaited, Error, Goal, JoinHandle, Receiver, WaitKind};

per_thread! {
    /// The group of the running goal.
    static CURRENT: RefCell<ManuallyDrop<Option<Group>>> = RefCell::new(ManuallyDrop::new(None));
}

/// Goals that are awaited, drained or aborted together, on whatever nodes they run.
///
/// The goals that a member spawns join its group, and a group made by a member is part of the
/// member's group. Spawning takes a step for each level of such nesting. Clones are handles to the
/// same group, and dropping them lets the goals run on.
///
/// ```
/// use futures::StreamExt;
/// # #[tokio::main] async fn main() -> Result<(), klique::Error> {
/// let workers = klique::Group::new();
/// let (jobs, inbox) = klique::stream();
/// let done = workers.spawn(workers.entrance(inbox).count());
/// jobs.send("queued")?;
/// workers.drain().await?;
/// assert_eq!(done.await?, 1);
/// assert!(jobs.send("too late").is_err());
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Group(Arc<Shared>);

struct Shared {
    parent: Option<Group>,
    /// The innermost closed scope that the group is in.
    scope: Option<Arc<Scope>>,
    site: Site,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The goals of this group and of those within it, by age.
    members: BTreeMap<u64, Arc<Member>>,
    entrances: Vec<Weak<dyn Close>>,
    joiners: Waiters,
    draining: bool,
    /// What the readers of aborted goals are told, once the group has been aborted.
    aborted: Option<Error>,
    failure: Option<Error>,
}

impl Group {
    /// Makes an empty group.
    #[track_caller]
    #[expect(
        clippy::new_without_default,
        reason = "a group records where and by whom it was made"
    )]
    pub fn new() -> Self {
        Self::within(
            Self::current().and_then(|parent| parent.0.scope.clone()),
            Location::caller(),
        )
    }

    /// Starts a goal in this group. Short for `Goal::new().group(self).spawn(future)`.
    #[track_caller]
    pub fn spawn<F>(&self, future: F) -> JoinHandle<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        Goal::new().group(self).spawn(future)
    }

    /// Marks `inbox` as a stream by which work enters the group, for [`drain`](Self::drain) to
    /// close. Streams between the group's own goals need no mark: they end in turn.
    pub fn entrance<T: Send + 'static>(&self, inbox: Receiver<T>) -> Receiver<T> {
        for group in self.lineage() {
            let mut state = group.0.state.lock();
            if state.entrances.len() == state.entrances.capacity() {
                state
                    .entrances
                    .retain(|entrance| entrance.strong_count() > 0);
            }
            state.entrances.push(inbox.closer());
            let draining = state.draining;
            drop(state);
            if draining {
                inbox.close();
            }
        }
        inbox
    }

    /// Waits until the group has no goals. Gives the first failure among them, if any: a panic, an
    /// abort, or a process that was given up. Dropping this future has no effect on the group.
    pub async fn join(&self) -> Result<(), Error> {
        let mut joiner = Joiner {
            group: self,
            ticket: None,
        };
        poll_fn(|cx| joiner.poll(cx)).await;
        self.0.state.lock().failure.clone().map_or(Ok(()), Err)
    }

    /// Closes the group's [entrances](Self::entrance), so that the goals finish the messages they
    /// have and then end. The returned future is [`join`](Self::join); the entrances close at once,
    /// even if it is dropped.
    pub fn drain(&self) -> impl Future<Output = Result<(), Error>> {
        let mut state = self.0.state.lock();
        state.draining = true;
        let entrances = mem::take(&mut state.entrances);
        drop(state);
        entrances
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|entrance| entrance.close());
        self.join()
    }

    /// Drops every goal of the group instead of polling it again, whatever is in its inbox, and any
    /// goal that joins later. Their readers get [`ErrorKind::Aborted`](crate::ErrorKind::Aborted).
    /// Each is dropped when its priority next lets it run, and [`join`](Self::join) waits for that.
    pub fn abort(&self) {
        self.abort_because(Error::aborted());
    }

    fn abort_because(&self, cause: Error) {
        let cause = self.0.state.lock().aborted.get_or_insert(cause).clone();
        self.members()
            .iter()
            .for_each(|member| member.abort(&cause));
    }

    fn within(scope: Option<Arc<Scope>>, site: Site) -> Self {
        Self(Arc::new(Shared {
            parent: Self::current(),
            scope,
            site,
            state: Mutex::default(),
        }))
    }

    #[inline]
    pub(super) fn current() -> Option<Self> {
        CURRENT.with(|current| (**current.borrow()).clone())
    }

    /// Runs `body` with this as the current group.
    fn enter<R>(&self, body: impl FnOnce() -> R) -> R {
        struct Restore(Option<Group>);

        impl Restore {
            fn swap(&mut self) {
                CURRENT.with(|current| mem::swap(&mut **current.borrow_mut(), &mut self.0));
            }
        }

        impl Drop for Restore {
            fn drop(&mut self) {
                self.swap();
            }
        }

        let mut restore = Restore(Some(self.clone()));
        restore.swap();
        body()
    }

    /// This group, and those that it is part of.
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |group| group.0.parent.as_ref())
    }

    fn members(&self) -> Vec<Arc<Member>> {
        self.0.state.lock().members.values().cloned().collect()
    }

    fn is_in(&self, scope: &Arc<Scope>) -> bool {
        self.0
            .scope
            .as_ref()
            .is_some_and(|own| Arc::ptr_eq(own, scope))
    }

    /// Adds a goal. Returns the cause, if the group has been aborted.
    fn admit(&self, id: u64, member: Arc<Member>) -> Option<Error> {
        let mut state = self.0.state.lock();
        state.members.insert(id, member);
        state.aborted.clone()
    }

    fn dismiss(&self, id: u64) {
        let mut state = self.0.state.lock();
        state.members.remove(&id);
        let joiners = state.members.is_empty().then(|| state.joiners.take_all());
        drop(state);
        joiners.into_iter().flatten().for_each(Waker::wake);
    }

    pub(super) fn record_failure(&self, failure: &Error) {
        for group in self.lineage() {
            group
                .0
                .state
                .lock()
                .failure
                .get_or_insert_with(|| failure.clone());
        }
    }

    /// An abort is a failure only for the groups that it was meant for.
    fn record_abort(&self) {
        for group in self.lineage() {
            let mut state = group.0.state.lock();
            state.failure = state.failure.take().or_else(|| state.aborted.clone());
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // A loop, so that deeply nested groups cannot overflow the stack.
        while let Some(mut parent) = self
            .parent
            .take()
            .and_then(|parent| Arc::into_inner(parent.0))
        {
            self.parent = parent.parent.take();
        }
    }
}

struct Joiner<'a> {
    group: &'a Group,
    ticket: Option<Ticket>,
}

impl Joiner<'_> {
    fn poll(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let Shared {
            scope, site, state, ..
        } = &*self.group.0;
        let same_scope = Group::current()
            .zip(scope.as_ref())
            .is_some_and(|(own, scope)| own.is_in(scope));
        let mut state = state.lock();
        if state.members.is_empty() {
            return Poll::Ready(());
        }
        let waker = watch::park(cx.waker(), !same_scope, || {
            Awaited::new::<()>(WaitKind::Group, site)
        });
        let _stale = state.joiners.wait(&mut self.ticket, waker);
        drop(state);
        Poll::Pending
    }
}

impl Drop for Joiner<'_> {
    fn drop(&mut self) {
        let _stale = self.group.0.state.lock().joiners.leave(self.ticket);
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goals = self.0.state.lock().members.len();
        f.debug_struct("Group")
            .field("goals", &goals)
            .finish_non_exhaustive()
    }
}
