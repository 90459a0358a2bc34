//! Groups of goals, which are awaited, drained or aborted together, and closed scopes.

mod member;
mod run;
mod scope;

use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::{Arc, Weak};
use std::task::Waker;
use std::{fmt, mem};

use tokio::sync::SetOnce;

pub use self::scope::closed_scope;
pub(super) use self::{member::Membership, run::Run};
use super::deadlock::{LiveToken, Scope};
use super::kernel::{GoalRef, Id, Mutex, Waiters, id_of, sweep, wait_until, waker, watch};
use super::stream::Close;
use super::{Address, Awaited, Error, Goal, JoinHandle, Receiver, Site, WaitKind, address};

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
    /// The first one.
    failure: SetOnce<Error>,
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

    listeners: Vec<Address<Error>>,
    /// It was declared outside its closed scope, and so keeps that live while it has goals.
    outside: bool,
    live: Option<LiveToken>,
    draining: bool,
    /// What the readers of aborted goals are told, once the group has been aborted.
    aborted: Option<Error>,

    /// That of a run's process, if it has told.
    name: Option<&'static str>,
}

impl Group {
    /// Makes an empty group.
    #[track_caller]
    #[expect(clippy::new_without_default, reason = "it depends on its maker")]
    pub fn new() -> Self {
        Self::within(Self::current(), None, Role::Plain, Location::caller())
    }

    /// Makes an empty group that is not part of the running goal's. Its goals outlive that one's
    /// abort or restart, nobody there waits for them, and their failures stay here.
    #[track_caller]
    pub fn detached() -> Self {
        let root = Self::current().and_then(|group| group.nearest(Role::Root).cloned());
        Self::within(root, None, Role::Plain, Location::caller())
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
        let entrance = inbox.closer(!self.shares_scope_with_caller());
        for group in self.lineage() {
            let entrances = &mut group.0.state.lock().entrances;
            sweep(entrances, |entrance| entrance.strong_count() > 0);
            entrances.push(entrance.clone());
        }
        if self.is_draining() {
            inbox.close();
        }
        inbox
    }

    /// Waits until the group has no goals. Gives the first failure among them, if any, or says that
    /// the group was aborted. Dropping this future has no effect on the group.
    pub async fn join(&self) -> Result<(), Error> {
        let (id, site, outside) = (self.id(), self.0.site, !self.shares_scope_with_caller());
        let awaited = || Awaited::new::<()>(WaitKind::Group, site, id, outside);
        let park = |waker: &Waker| watch::park(waker, awaited);
        let is_empty = |state: &State| state.members.is_empty();
        wait_until(|| self.0.state.lock(), |it| &mut it.joiners, is_empty, park).await;
        self.failure().map_or(Ok(()), Err)
    }

    /// Waits for the first failure among the goals, as [`join`](Self::join) would give it, while the
    /// others run on. This is how a service learns that a supervisor has given up.
    pub async fn failed(&self) -> Error {
        self.0.failure.wait().await.clone()
    }

    /// Each failure among the goals from now on, as it happens. Those that are not read pile up. The
    /// stream ends once the group has no goals and no handles, so read it in a goal outside the group.
    pub fn failures(&self) -> Receiver<Error> {
        let ((listener, failures), mut state) = (address(usize::MAX), self.0.state.lock());
        sweep(&mut state.listeners, |listener| !listener.is_closed());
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
        for entrance in entrances.iter().filter_map(Weak::upgrade) {
            entrance.close();
        }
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

    /// Without a scope of its own, it is in its parent's.
    fn within(parent: Option<Self>, scope: Option<Arc<Scope>>, role: Role, site: Site) -> Self {
        Self(Arc::new(Shared {
            scope: scope.or_else(|| parent.as_ref()?.0.scope.clone()),
            parent,
            role,
            site,
            failure: SetOnce::new(),
            state: Mutex::default(),
        }))
    }

    #[cfg(feature = "test-util")]
    pub(super) fn new_root(scope: &Arc<Scope>) -> Self {
        Self::within(None, Some(scope.clone()), Role::Root, Location::caller())
    }

    fn nearest(&self, role: Role) -> Option<&Self> {
        self.lineage().find(|group| group.0.role == role)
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
        self.0.scope.iter().any(|own| Arc::ptr_eq(own, scope))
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
        self.0.failure.get().cloned()
    }

    /// Takes a goal's failure up to the first run. That fails too, unless the failure is `claimed` by
    /// someone who holds the goal's handle. Then no supervisor excuses a panic to the explorer.
    fn climb(&self, failure: &Error, claimed: bool, panicked: bool) {
        let plain = self.lineage().take_while(|group| group.0.role != Role::Run);
        plain.for_each(|group| group.record(failure));
        let last = match self.nearest(Role::Run) {
            Some(_) if claimed => self.nearest(Role::Root).filter(|_| panicked),
            run => run,
        };
        last.inspect(|group| group.record(failure));
    }

    fn record(&self, failure: &Error) {
        let listeners = self.0.state.lock().listeners.clone();
        (listeners.iter()).for_each(|listener| drop(listener.try_send(failure.clone())));
        let _not_first = self.0.failure.set(failure.clone());
    }

    /// If the group was aborted, that is its failure now that it has cost a goal.
    fn accept_abort(&self) -> Option<Error> {
        let cause = self.0.state.lock().aborted.clone();
        cause.inspect(|cause| _ = self.0.failure.set(cause.clone()))
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // A loop, so that deeply nested groups cannot overflow the stack.
        while let Some(mut parent) = self.parent.take().and_then(|it| Arc::into_inner(it.0)) {
            self.parent = parent.parent.take();
        }
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Group").field("goals", &self.len()).finish()
    }
}
