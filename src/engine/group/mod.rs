//! Groups of goals, which are awaited, drained or aborted together, and closed scopes.

mod current;
mod member;
mod run;
mod scope;

use std::collections::BTreeMap;
use std::fmt;
use std::future::poll_fn;
use std::mem;
use std::panic::Location;
use std::sync::atomic::Ordering::Release;
use std::sync::{Arc, Weak};
use std::task::{Poll, Waker};

pub(super) use self::member::Membership;
pub(super) use self::run::Run;
pub use self::scope::closed_scope;
use super::deadlock::{LiveToken, Scope};
use super::kernel::sync::{AtomicBool, Id, Mutex, id_of};
use super::kernel::table::GoalRef;
use super::kernel::waiters::{Ticket, Waiters};
use super::kernel::{waker, watch};
use super::stall::Site;
use super::stream::Close;
use super::{Address, Awaited, Error, Goal, JoinHandle, Receiver, WaitKind, address};

/// Goals that are awaited, drained or aborted together, on whatever nodes they run.
///
/// The goals that a member spawns join its group, and a group made by a member is part of the
/// member's group unless it is [detached](Self::detached). Spawning takes a step for each level of
/// such nesting. Clones are handles to the same group, and dropping them lets the goals run on.
///
/// A goal *fails* if it panics, or if it is a process and returns an [`Error`]. A process is a goal
/// that holds an inbox or a reply slot, and whose output is `Result<(), Error>`. A failure is that of
/// the goal's group and of the groups around it, up to the first [supervised](crate::supervise_with)
/// run.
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
    role: Role,
    site: Site,
    /// Spares a supervisor the lock.
    has_failed: AtomicBool,
    state: Mutex<State>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    /// That of a supervised run, where failures stop.
    Run,
    /// The explorer's, which no goal can leave.
    Root,
}

#[derive(Default)]
struct State {
    /// The goals of this group and of those within it, by age.
    members: BTreeMap<u64, GoalRef>,
    entrances: Vec<Weak<dyn Close>>,
    admitted: u64,
    /// Those who wait for the group to be empty.
    joiners: Waiters,
    failure_waiters: Waiters,
    listeners: Vec<Address<Error>>,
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
        Self::child_of(Self::current(), Role::Plain, Location::caller())
    }

    /// Makes an empty group that is not part of the running goal's. Its goals outlive that one's
    /// abort or restart, nobody there waits for them, and their failures stay here.
    #[track_caller]
    pub fn detached() -> Self {
        let root = Self::current().and_then(|group| group.root().cloned());
        Self::child_of(root, Role::Plain, Location::caller())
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
    pub fn entrance<T: Send + 'static>(&self, mut inbox: Receiver<T>) -> Receiver<T> {
        inbox.mark_as_entrance();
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

    /// Waits until the group has no goals. Gives the first failure among them, if any, or says that
    /// the group was aborted. Dropping this future has no effect on the group.
    pub async fn join(&self) -> Result<(), Error> {
        let outside = !self.shares_scope_with_caller();
        let is_empty = |state: &State| state.members.is_empty();
        self.wait_for(is_empty, |state| &mut state.joiners, outside)
            .await;
        self.failure().map_or(Ok(()), Err)
    }

    /// Waits for the first failure among the goals, as [`join`](Self::join) would give it, while the
    /// others run on. This is how a service learns that a supervisor has given up.
    pub async fn failed(&self) -> Error {
        let has_failed = |state: &State| state.failure.is_some();
        self.wait_for(has_failed, |state| &mut state.failure_waiters, true)
            .await;
        self.failure().expect("a failure is never forgotten")
    }

    /// Each failure among the goals from now on, as it happens. Those that are not read pile up. The
    /// stream ends once the group has no goals and no handles, so read it in a goal outside the group.
    pub fn failures(&self) -> Receiver<Error> {
        let ((listener, failures), mut state) = (address(usize::MAX), self.0.state.lock());
        state.listeners.retain(|listener| !listener.is_closed());
        state.listeners.push(listener.outside());
        failures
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

    /// All are doomed before any is woken, so that none goes on with the error from another's end.
    pub(super) fn abort_because(&self, cause: Error) {
        let mut state = self.0.state.lock();
        if state.aborted.is_none() {
            state.aborted = Some(cause);
            let members = Vec::from_iter(state.members.values().cloned());
            drop(state);
            members.iter().for_each(GoalRef::doom);
            members.into_iter().for_each(GoalRef::wake);
        }
    }

    fn child_of(parent: Option<Self>, role: Role, site: Site) -> Self {
        let scope = parent.as_ref().and_then(|parent| parent.0.scope.clone());
        Self::within(parent, scope, role, site)
    }

    fn within(parent: Option<Self>, scope: Option<Arc<Scope>>, role: Role, site: Site) -> Self {
        Self(Arc::new(Shared {
            parent,
            scope,
            role,
            site,
            has_failed: AtomicBool::new(false),
            state: Mutex::default(),
        }))
    }

    #[cfg(feature = "test-util")]
    pub(super) fn new_root(scope: Arc<Scope>) -> Self {
        Self::within(None, Some(scope), Role::Root, Location::caller())
    }

    fn root(&self) -> Option<&Self> {
        self.lineage().find(|group| group.0.role == Role::Root)
    }

    fn is_run(&self) -> bool {
        self.0.role == Role::Run
    }

    /// Whether this group or one around it has been told to drain.
    pub(super) fn is_draining(&self) -> bool {
        self.lineage().any(|group| group.0.state.lock().draining)
    }

    fn id(&self) -> Id {
        id_of(Arc::as_ptr(&self.0))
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
    fn admit(&self, member: &GoalRef) -> u64 {
        let mut state = self.0.state.lock();
        state.admitted += 1;
        let key = state.admitted;
        state.members.insert(key, member.clone());
        self.update_liveness(&mut state);
        if state.aborted.is_some() {
            member.doom();
        }
        key
    }

    fn dismiss(&self, key: u64) {
        let mut state = self.0.state.lock();
        let _member = state.members.remove(&key);
        if state.members.is_empty() {
            let (_live, waiters) = (state.live.take(), state.joiners.take_all());
            drop(state);
            waker::wake_all(waiters);
        }
    }

    fn update_liveness(&self, state: &mut State) {
        if state.outside && state.live.is_none() && !state.members.is_empty() {
            state.live = self.0.scope.as_ref().map(Scope::keep_live);
        }
    }

    fn failure(&self) -> Option<Error> {
        self.0.state.lock().failure.clone()
    }

    /// Takes a goal's failure up to the first run. That fails too, unless the failure is `claimed` by
    /// someone who holds the goal's handle. Then no supervisor excuses a panic to the explorer.
    fn climb(&self, failure: &Error, claimed: bool, panicked: bool) {
        let plain = self.lineage().take_while(|group| !group.is_run());
        plain.for_each(|group| group.record(failure));
        let last = match self.lineage().find(|group| group.is_run()) {
            Some(_) if claimed => self.root().filter(|_| panicked),
            run => run,
        };
        last.inspect(|group| group.record(failure));
    }

    fn record(&self, failure: &Error) {
        let listeners = self.0.state.lock().listeners.clone();
        (listeners.iter()).for_each(|listener| drop(listener.try_send(failure.clone())));
        self.keep_first(failure);
    }

    fn keep_first(&self, failure: &Error) {
        let mut state = self.0.state.lock();
        state.failure.get_or_insert_with(|| failure.clone());
        self.0.has_failed.store(true, Release);
        let waiters = state.failure_waiters.take_all();
        drop(state);
        waker::wake_all(waiters);
    }

    /// If the group was aborted, that is its failure now that it has cost a goal.
    fn accept_abort(&self) -> Option<Error> {
        let cause = self.0.state.lock().aborted.clone();
        cause.inspect(|cause| self.keep_first(cause))
    }

    async fn wait_for(&self, condition: fn(&State) -> bool, line: Line, outside: bool) {
        let mut waiter = Waiter {
            group: self,
            line,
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

type Line = fn(&mut State) -> &mut Waiters;

struct Waiter<'a> {
    group: &'a Group,
    line: Line,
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
        let _stale = (self.line)(&mut state).wait(&mut self.ticket, waker);
        drop(state);
        Poll::Pending
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let _stale = (self.line)(&mut self.group.0.state.lock()).leave(self.ticket);
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Group")
            .field("goals", &self.len())
            .finish_non_exhaustive()
    }
}
