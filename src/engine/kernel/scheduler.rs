//! Runs the goals of one node inside one tokio task, in turns.

use std::future::poll_fn;
use std::mem;
use std::task::{Poll, Waker, ready};
use std::time::{Duration, Instant};

use super::clock::{TURN, TurnClock};
use super::runner::{Polled, Runner};
use super::sharing::{self, Search, Sibling};
use super::table::{self, Table};
use super::{Guard, Home, Venue, context, here, sync};
use super::{coop::QUANTUM, home::Handle, job::Running};

/// A poll that takes longer than this has held up its node enough to be reported.
const OVERRUN: Duration = Duration::from_millis(50);

/// Tasks that get replies are likely to ask again. After a turn that answered so many, the node lines up
/// behind them and serves them together. Asleep, it would be woken for each of their requests.
const REPLIES_TO_STAY_AWAKE: u32 = 3;

pub(crate) struct Scheduler {
    pub(super) runner: Runner,
    pub(super) venue: Venue,
    /// For each poll.
    fuel: u32,
    sibling: Option<Sibling>,
    clock: TurnClock,
    /// When the node last let tokio poll its timers and sockets.
    last_yield: Instant,
    /// It is dropped with the node.
    pub baggage: Option<Box<dyn Send>>,
}

enum TurnEnd {
    /// The node goes on after the tasks that it has woken.
    LineUp,
    /// It goes on after tokio has also polled its timers and sockets.
    Yield,
    Finished,
}

impl Scheduler {
    pub fn new(venue: Venue) -> (Self, Handle) {
        let (home, budgets_apart) = (Home::open(), false);
        let scheduler = Self {
            runner: Runner {
                home,
                budgets_apart,
            },
            venue,
            // A goal that may block takes long over a message, and should hear of an abort before the next.
            fuel: if venue == Venue::Thread { 1 } else { QUANTUM },
            sibling: None,
            clock: TurnClock::default(),
            last_yield: sync::now(),
            baggage: None,
        };
        (scheduler, Handle::new(home))
    }

    /// Runs until no goal is left and no handle can bring another.
    pub async fn run(mut self) {
        self.sibling = Sibling::of(self.runner.home);
        if self.sibling.is_some() {
            self.fuel = sharing::LEAST_FUEL;
        }
        let mut poll_turn = |waker: &Waker| {
            if tokio::task::coop::has_budget_remaining() {
                match ready!(context::enter(self.runner.home, self.venue, || self.turn(waker))) {
                    TurnEnd::LineUp => return (waker.wake_by_ref(), Poll::Pending).1,
                    TurnEnd::Finished => return Poll::Ready(false),
                    TurnEnd::Yield => {}
                }
            }
            Poll::Ready(true)
        };
        while poll_fn(|cx| poll_turn(cx.waker())).await {
            tokio::task::yield_now().await;
        }
    }

    /// `Pending` means that the node is asleep.
    fn turn(&mut self, waker: &Waker) -> Poll<TurnEnd> {
        self.clock = TurnClock::default();
        self.clock.times_each_poll =
            !context::may_block() && tracing::enabled!(tracing::Level::WARN);
        if self.clock.times_each_poll || self.sibling.is_some() {
            self.clock.look();
            self.sibling.iter_mut().for_each(Sibling::begin_turn);
        }
        loop {
            let mut table = match self.run_goals(self.attend()) {
                Ok(_) if here().replies_to_tasks.get() >= REPLIES_TO_STAY_AWAKE => break,
                Ok(table) => table,
                Err(end) => return Poll::Ready(end),
            };
            if self.sibling.is_some() {
                drop(table);
                let now = self.look(None);
                let sibling = self.sibling.as_mut().filter(|_| !self.clock.is_over());
                match sibling.map_or(Search::Linger, |it| it.search(now)) {
                    Search::Found => continue,
                    Search::Linger => return Poll::Ready(TurnEnd::Yield),
                    Search::GiveUp => table = self.runner.home.lock(),
                }
            }
            match self.runner.home.sleep(table, waker) {
                Poll::Ready(true) => {}
                Poll::Ready(false) => return Poll::Ready(TurnEnd::Finished),
                Poll::Pending if self.sibling.as_mut().is_some_and(|it| !it.rest()) => break,
                Poll::Pending => return Poll::Pending,
            }
        }
        Poll::Ready(TurnEnd::LineUp)
    }

    /// Marks the node as awake, and sees to its duties.
    pub(super) fn attend(&self) -> Guard<'static, Table> {
        let mut table = self.runner.home.lock();
        if table.duties.sleeper.is_some() || !table.duties.listings.is_empty() {
            let sleeper = table.duties.sleeper.take();
            let listings = mem::take(&mut table.duties.listings);
            drop((table, sleeper));
            for reply in listings {
                reply.bind(self.runner.list_suspended());
            }
            table = self.runner.home.lock();
        }
        table
    }

    /// Polls goals until none is runnable, and then gives the table back. Or else ends the turn.
    #[inline(never)]
    fn run_goals<'a>(&mut self, mut table: Guard<'a, Table>) -> Result<Guard<'a, Table>, TurnEnd> {
        let home = self.runner.home;
        table.queue.oldest_first = true;
        loop {
            let Some(mut goal) = table.start_next() else {
                match table.queue.descend() {
                    // The tasks that higher goals have answered do not wait for lower ones.
                    true if here().has_woken_task.get() => return Err(self.give_way()),
                    true => continue,
                    false => return Ok(table),
                }
            };
            sharing::offer(home, table, 1);
            let polled = self.runner.poll(&mut goal, self.fuel);
            let is_due = (self.clock).is_due(self.fuel.saturating_sub(here().fuel.get()));
            if is_due {
                self.look(Some(&goal));
            }
            if !goal.has_future {
                table::retire(goal);
                table = home.lock();
            } else {
                table = home.lock();
                table.suspend(goal, polled != Polled::Suspended);
            }
            if polled == Polled::Deferred {
                return Err(TurnEnd::Yield);
            }
            if is_due && self.clock.is_over() && !table.queue.is_empty() {
                return Err(self.give_way());
            }
        }
    }

    /// Reads the clock, and sees to all that depends on it.
    #[inline(never)]
    fn look(&mut self, polled: Option<&Running>) -> Instant {
        self.runner.home.owner.answer();
        let (polls, messages) = (self.clock.polls, self.clock.messages);
        let (now, took) = self.clock.look();
        if let Some(goal) = polled.filter(|_| took > OVERRUN && self.clock.times_each_poll) {
            let (name, site) = (goal.header().name(), goal.header().site);
            tracing::warn!(goal = &*name, %site, ?took, limit = ?OVERRUN, "poll overran");
        }
        if let Some(sibling) = self.sibling.as_mut().filter(|_| polls > 0) {
            self.fuel = sibling.measure(now, took, polls.into(), messages.into());
        }
        now
    }

    /// Ends a turn in which goals are still runnable.
    fn give_way(&mut self) -> TurnEnd {
        let now = sync::now();
        if here().has_woken_task.get() && now - self.last_yield <= TURN {
            return TurnEnd::LineUp;
        }
        self.last_yield = now;
        TurnEnd::Yield
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.runner.home.close();
    }
}
