//! Groups of goals, which are awaited, drained or aborted together, and closed scopes.

mod member;
mod scope;

use std::collections::BTreeMap;
use std::fmt;
use std::future::poll_fn;
use std::mem;
use std::panic::Location;
use std::sync::{Arc, Weak};
use std::task::{Poll, Waker};

use self::member::Member;
pub(super) use self::member::enrol;
pub use self::scope::{closed_scope, strict_scope};
use super::deadlock::{LiveToken, Scope};
use super::kernel::sync::{Local, Mutex, OnDrop, per_thread};
use super::kernel::waiters::{Ticket, Waiters};
use super::kernel::{waker, watch};
use super::stall::Site;
use super::stream::Close;
use super::{Awaited, Error, ErrorKind, Goal, JoinHandle, Receiver, WaitKind};

per_thread! {
    /// The group of the running goal.
    static CURRENT: Local<Group> = Local::empty();
}

/// Goals that are awaited, drained or aborted together, on whatever nodes they run.
///
/// The goals that a member spawns join its group, and a group made by a member is part of the
/// member's group unless it is [detached](Self::detached). Spawning takes a step for each level of
/// such nesting. Clones are handles to the same group, and dropping them lets the goals run on.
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
    admitted: u64,
    /// Those who wait for the group to be empty, or to fail.
    waiters: Waiters,
    /// It is the explorer's, which no goal can leave and which only a panic fails.
    root: bool,
    /// It was declared outside its closed scope, and so keeps that live while it has goals.
    outside: bool,
    live: Option<LiveToken>,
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
        Self::child_of(Self::current())
    }

    /// Makes an empty group that is not part of the running goal's. Its goals outlive that one's
    /// abort or restart, nobody there waits for them, and their failures stay here.
    #[track_caller]
    pub fn detached() -> Self {
        let outermost = Self::current().and_then(|group| group.lineage().last().cloned());
        Self::child_of(outermost.filter(|group| group.0.state.lock().root))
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
        inbox.mark_as_inbox();
        if !self.shares_scope_with_caller() {
            inbox.mark_as_closable_outside();
        }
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
        let outside = !self.shares_scope_with_caller();
        self.wait_for(|state| state.members.is_empty(), outside)
            .await;
        self.failure().map_or(Ok(()), Err)
    }

    /// Waits for the first failure among the goals, as [`join`](Self::join) would give it, while the
    /// others run on. This is how a service learns that a supervisor has given up.
    pub async fn failed(&self) -> Error {
        self.wait_for(|state| state.failure.is_some(), true).await;
        self.failure().expect("a failure is never forgotten")
    }

    /// The number of goals in the group, and in those that are part of it.
    pub fn len(&self) -> usize {
        self.0.state.lock().members.len()
    }

    /// Whether the group has no goals.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Declares that this group, which was made in a [closed scope](closed_scope), may be drained or
    /// aborted from outside it. The scope is then live for as long as the group has goals.
    #[must_use = "the declaration is for whoever gets the handle"]
    pub fn outside(self) -> Self {
        let mut state = self.0.state.lock();
        state.outside = true;
        self.update_liveness(&mut state);
        drop(state);
        self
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
        let members: Vec<_> = self.0.state.lock().members.values().cloned().collect();
        members.iter().for_each(|member| member.abort(&cause));
    }

    #[track_caller]
    fn child_of(parent: Option<Self>) -> Self {
        let scope = parent.as_ref().and_then(|parent| parent.0.scope.clone());
        Self::within(parent, scope, Location::caller())
    }

    fn within(parent: Option<Self>, scope: Option<Arc<Scope>>, site: Site) -> Self {
        Self(Arc::new(Shared {
            parent,
            scope,
            site,
            state: Mutex::default(),
        }))
    }

    #[cfg(feature = "test-util")]
    pub(super) fn root(scope: Arc<Scope>) -> Self {
        let root = Self::within(None, Some(scope), Location::caller());
        root.0.state.lock().root = true;
        root
    }

    #[inline]
    pub(super) fn current() -> Option<Self> {
        CURRENT.with(|current| current.map(|group| group.clone()))
    }

    #[inline]
    pub(super) fn is_any_current() -> bool {
        CURRENT.with(Local::is_set)
    }

    /// Runs `body` with `group` as the current one. It is lent, which costs less than a clone.
    #[inline]
    pub(super) fn enter<R>(group: &mut Option<Self>, body: impl FnOnce() -> R) -> R {
        let mut swap = || *group = CURRENT.with(|current| current.replace(group.take()));
        swap();
        let _restore = OnDrop(swap);
        body()
    }

    fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// This group, and those that it is part of.
    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |group| group.0.parent.as_ref())
    }

    fn shares_scope_with_caller(&self) -> bool {
        let both = Self::current().zip(self.0.scope.as_ref());
        both.is_some_and(|(caller, scope)| caller.is_in(scope))
    }

    fn is_in(&self, scope: &Arc<Scope>) -> bool {
        self.0
            .scope
            .as_ref()
            .is_some_and(|own| Arc::ptr_eq(own, scope))
    }

    /// Adds a goal, and returns its key here.
    fn admit(&self, member: &Arc<Member>) -> u64 {
        let mut state = self.0.state.lock();
        state.admitted += 1;
        let key = state.admitted;
        state.members.insert(key, member.clone());
        self.update_liveness(&mut state);
        state.aborted.iter().for_each(|cause| member.abort(cause));
        key
    }

    fn dismiss(&self, key: u64) {
        let mut state = self.0.state.lock();
        let _member = state.members.remove(&key);
        if state.members.is_empty() {
            let (_live, waiters) = (state.live.take(), state.waiters.take_all());
            drop(state);
            waker::wake_all(waiters);
        }
    }

    fn update_liveness(&self, state: &mut State) {
        if state.outside && state.live.is_none() && !state.members.is_empty() {
            state.live = self.0.scope.as_ref().map(Scope::keep_live);
        }
    }

    pub(super) fn failure(&self) -> Option<Error> {
        self.0.state.lock().failure.clone()
    }

    pub(super) fn record_failure(&self, failure: &Error) {
        let is_panic = failure.kind() == ErrorKind::Panicked;
        self.fail_lineage(|state| (is_panic || !state.root).then(|| failure.clone()));
    }

    /// An abort is a failure only for the groups that it was meant for.
    fn record_abort(&self) {
        self.fail_lineage(|state| state.aborted.clone());
    }

    fn fail_lineage(&self, failure: impl Fn(&State) -> Option<Error>) {
        for group in self.lineage() {
            let mut state = group.0.state.lock();
            if state.failure.is_none()
                && let Some(failure) = failure(&state)
            {
                state.failure = Some(failure);
                let waiters = state.waiters.take_all();
                drop(state);
                waker::wake_all(waiters);
            }
        }
    }

    async fn wait_for(&self, condition: fn(&State) -> bool, outside: bool) {
        let mut waiter = Waiter {
            group: self,
            ticket: None,
        };
        poll_fn(|cx| waiter.poll(cx.waker(), condition, outside)).await;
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

struct Waiter<'a> {
    group: &'a Group,
    ticket: Option<Ticket>,
}

impl Waiter<'_> {
    fn poll(&mut self, waker: &Waker, condition: fn(&State) -> bool, outside: bool) -> Poll<()> {
        let Shared { site, state, .. } = &*self.group.0;
        let mut state = state.lock();
        if condition(&state) {
            return Poll::Ready(());
        }
        let awaited = || Awaited::new::<()>(WaitKind::Group, site, self.group.id());
        let waker = watch::park(waker, || (awaited(), outside));
        let _stale = state.waiters.wait(&mut self.ticket, waker);
        drop(state);
        Poll::Pending
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let _stale = self.group.0.state.lock().waiters.leave(self.ticket);
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Group")
            .field("goals", &self.len())
            .finish_non_exhaustive()
    }
}
