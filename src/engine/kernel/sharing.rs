//! How the nodes of a set share their goals.
//!
//! A message between two nodes costs many times what one within a node does. So goals that talk
//! belong together and goals that compute belong apart, and each node measures which kind it has.
//! It is *coarse* while its goals take long over each message, and otherwise *fine*.
//!
//! 1. A goal starts where its parent is.
//! 2. An idle node takes queued goals from one that *offers* them. Any node offers its fresh goals,
//!    and a coarse one all that may move.
//! 3. A goal follows a fine node that keeps waking it (see `table`).
//!
//! A [`Board`] says which nodes offer and which are idle. It is locked when that changes, never for a
//! message. An offer rouses one node, and that visits one, however many there are.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use std::{mem, ptr};

use super::sync::{AtomicUsize, now};
use super::{Guard, Home, Mutex, context, here, waker};
use super::{coop::QUANTUM, home::Handle, table::Table};

/// A node is coarse if its goals take longer than these many nanoseconds for each message, each poll,
/// and each lock that they take from another node. Without the last, the cost of being apart would
/// keep goals apart.
const MESSAGE_NANOS: i64 = 50;
const POLL_NANOS: i64 = 200;
const CROSSING_NANOS: i64 = 400;

/// The time above that measure is added up, within these bounds. So one long poll makes a node
/// coarse at once, and it is fine again soon after its last.
const LEAST_EXCESS: i64 = -20_000;
const MOST_EXCESS: i64 = if cfg!(klique_loom) { 1 } else { 50_000 };

/// A goal on a coarse node gets fuel for about this long, so that those it wakes are soon offered.
const COARSE_POLL_NANOS: i64 = 20_000;
pub(super) const LEAST_FUEL: u32 = 4;

/// Waking a thread costs its waker some microseconds. So while a sibling is busy, a node that has
/// nothing to do goes on looking for this long, between tokio's other tasks.
const LINGER: Duration = Duration::from_micros(if cfg!(klique_loom) { 0 } else { 50 });

/// A thief that is soon back slows its victim more than it helps.
const STEAL_GAP: Duration = Duration::from_micros(if cfg!(klique_loom) { 0 } else { 10 });

/// Keeps all the nodes of a set from ending.
pub(crate) type Siblings = Arc<[Handle]>;

pub(crate) struct Set {
    homes: Box<[&'static Home]>,
    siblings: Weak<[Handle]>,
    board: Mutex<Board>,
    dealt: AtomicUsize,
}

#[derive(Default)]
struct Board {
    offering: BTreeSet<usize>,
    idle: BTreeSet<usize>,
}

impl Set {
    /// Makes a set of nodes that have not started yet.
    pub fn new(siblings: &Siblings) -> Arc<Self> {
        let set = Arc::new(Self {
            homes: siblings.iter().map(|node| node.0).collect(),
            siblings: Arc::downgrade(siblings),
            board: Mutex::default(),
            dealt: AtomicUsize::new(0),
        });
        for (index, home) in set.homes.iter().enumerate() {
            home.set.store(Arc::as_ptr(&set).addr(), Relaxed);
            home.coarse.store(true, Relaxed);
            let share = &mut home.lock().share;
            (share.member, share.may_offer) = (Some((set.clone(), index)), true);
        }
        set
    }

    pub fn has(&self, home: &Home) -> bool {
        home.set.load(Relaxed) == ptr::from_ref(self).addr()
    }

    /// The home for a goal whose parent is not in the set: each in turn.
    pub fn deal(&self) -> &'static Home {
        self.homes[self.dealt.fetch_add(1, Relaxed) % self.homes.len()]
    }

    fn rouse_one(&self) {
        let idle = self.board.lock().idle.pop_first();
        if let Some(index) = idle {
            let sleeper = self.homes[index].lock().duties.sleeper.take();
            waker::wake(sleeper);
            hand_over();
        }
    }
}

/// A node's place in its set, as other threads see it.
#[derive(Default)]
pub(super) struct Share {
    member: Option<(Arc<Set>, usize)>,
    /// It is in a set, and the board does not show an offer of its.
    may_offer: bool,
    /// Kept from its first movable goal until it has no goals.
    siblings: Option<Siblings>,
}

impl Share {
    pub fn keep_siblings(&mut self) {
        if self.siblings.is_none() {
            self.siblings = (self.member.as_ref()).and_then(|(set, _)| set.siblings.upgrade());
        }
    }
}

/// The result must be dropped after the table is unlocked.
pub(super) fn let_siblings_go(table: &mut Table) -> Option<Siblings> {
    table.is_empty().then(|| table.share.siblings.take())?
}

/// How many queued goals a sibling may take.
fn surplus(home: &Home, table: &Table) -> usize {
    match home.is_coarse() {
        true => table.movable_queued,
        false => table.queue.fresh,
    }
}

/// Unlocks a table, and offers its goals if it has at `least` so many to spare.
#[inline(always)]
pub(super) fn offer(home: &Home, table: Guard<'_, Table>, least: usize) {
    if table.share.may_offer && surplus(home, &table) >= least {
        make_offer(table);
    }
}

#[inline(never)]
fn make_offer(mut table: Guard<'_, Table>) {
    if let Some((set, index)) = table.share.member.clone() {
        table.share.may_offer = false;
        set.board.lock().offering.insert(index);
        drop(table);
        set.rouse_one();
    }
}

/// This thread's node, if it is a fine sibling of `home`.
pub(super) fn puller_of(home: &Home) -> Option<&'static Home> {
    let set = Some(home.set.load(Relaxed)).filter(|set| *set != 0 && !home.is_here())?;
    context::home().filter(|here| here.set.load(Relaxed) == set && !here.is_coarse())
}

/// tokio keeps the task that was woken last for the waker's own thread, and tells no other. A second
/// task takes that place, so that the node just woken does not wait for this one's turn to end.
pub(super) fn hand_over() {
    if context::home_for_children().is_some()
        && let Ok(runtime) = tokio::runtime::Handle::try_current()
    {
        runtime.spawn(async {});
    }
}

/// What a node does when it has no goal to run.
pub(super) enum Search {
    Found,
    Linger,
    GiveUp,
}

/// A node's place in its set, as it sees it itself.
pub(super) struct Sibling {
    set: Arc<Set>,
    index: usize,
    home: &'static Home,
    excess: i64,
    is_listed_idle: bool,
    last_busy: Instant,
    last_steal: Instant,
}

impl Sibling {
    pub fn of(home: &'static Home) -> Option<Self> {
        let ((set, index), now) = (home.lock().share.member.clone()?, now());
        Some(Self {
            set,
            index,
            home,
            excess: MOST_EXCESS,
            is_listed_idle: false,
            last_busy: now,
            last_steal: now,
        })
    }

    pub fn begin_turn(&mut self) {
        here().crossings.set(0);
        let was_roused =
            mem::take(&mut self.is_listed_idle) && !self.set.board.lock().idle.remove(&self.index);
        if was_roused && !self.home.lock().queue.is_empty() {
            // It has work of its own by now, so the offer goes to another.
            self.set.rouse_one();
        }
    }

    /// Takes note of work that ended `now`. Gives the fuel for the next polls.
    pub fn measure(&mut self, now: Instant, took: Duration, polls: i64, messages: i64) -> u32 {
        self.last_busy = now;
        let (home, nanos) = (self.home, took.as_nanos() as i64);
        let crossings = i64::from(here().crossings.take());
        let allowed = MESSAGE_NANOS * messages + POLL_NANOS * polls + CROSSING_NANOS * crossings;
        self.excess = (self.excess + nanos - allowed).clamp(LEAST_EXCESS, MOST_EXCESS);
        if home.is_coarse() != (self.excess > 0) {
            home.coarse.store(self.excess > 0, Relaxed);
        }
        if !home.is_coarse() {
            return QUANTUM;
        }
        let fuel = COARSE_POLL_NANOS * (polls + messages) / nanos.max(1);
        fuel.clamp(LEAST_FUEL.into(), QUANTUM.into()) as u32
    }

    pub fn search(&mut self, now: Instant) -> Search {
        let board = self.set.board.lock();
        let next = board.offering.range(self.index + 1..).next();
        let victim = next.or(board.offering.first()).copied();
        let is_any_busy = board.idle.len() + 1 < self.set.homes.len();
        drop(board);
        match victim {
            Some(it) if it != self.index && now - self.last_steal < STEAL_GAP => Search::Linger,
            Some(victim) => self.steal_from(victim, now),
            None if is_any_busy && now - self.last_busy < LINGER => Search::Linger,
            None => Search::GiveUp,
        }
    }

    /// Takes what the victim has to spare, or else withdraws its offer.
    fn steal_from(&mut self, victim: usize, now: Instant) -> Search {
        let (here, there) = (self.home, self.set.homes[victim]);
        let mut table = there.lock();
        let is_member = self.set.has(there) && !table.duties.stopped;
        let started_too = there.is_coarse();
        let goals = match is_member && victim != self.index {
            true => table.split_off(here, started_too),
            false => Vec::new(),
        };
        let has_more = !goals.is_empty() && surplus(there, &table) > 0;
        if !has_more {
            self.set.board.lock().offering.remove(&victim);
            table.share.may_offer |= is_member;
        }
        drop(table);
        if victim != self.index {
            self.last_steal = now;
            tracing::trace!(target: "klique::engine::sharing", victim, goals = goals.len(), "steal");
        }
        if has_more {
            self.set.rouse_one();
        }
        let mut table = here.lock();
        for goal in goals {
            table.admit(goal, !started_too);
        }
        Search::Found
    }

    /// Says that the node, whose waker is in place, is idle. Gives `false` if there is an offer after all.
    pub fn rest(&mut self) -> bool {
        let mut board = self.set.board.lock();
        self.is_listed_idle = board.offering.is_empty() && board.idle.insert(self.index);
        self.is_listed_idle
    }
}
