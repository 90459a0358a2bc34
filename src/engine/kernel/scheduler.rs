//! Runs the goals of one node inside one tokio task, in turns.

use std::future::poll_fn;
use std::mem;
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use tracing::Level;

use super::clock::TurnClock;
use super::context::{self, Venue};
use super::fuel::{self, QUANTUM};
use super::home::{Handle, Home};
use super::job::Running;
use super::lock::Guard;
pub(crate) use super::runner::describe;
use super::runner::{self, Polled, Runner};
use super::sharing::{self, Search, Sibling, Work};
use super::sync;
use super::table::{self, Table};

/// A poll that takes longer than this has held up its node enough to be reported.
const OVERRUN: Duration = Duration::from_millis(50);

/// Tasks that get replies are likely to ask again. After a turn that answered so many, the node lines up
/// behind them and serves them together. Asleep, it would be woken for each of their requests.
const REPLIES_TO_STAY_AWAKE: u32 = 3;

pub(crate) struct Scheduler {
    runner: Runner,
    venue: Venue,
    seeded: bool,
    /// For each poll.
    fuel: u32,
    sibling: Option<Sibling>,
    work: Work,
    /// When the node last let tokio poll its timers and sockets.
    last_yield: Instant,
}

enum TurnEnd {
    /// The node goes on after the tasks that it has woken.
    LineUp,
    /// It goes on after tokio has also polled its timers and sockets.
    Yield,
    Sleep,
    Finished,
}

impl Scheduler {
    pub fn new(seed: Option<u64>, venue: Venue) -> (Self, Handle) {
        let home = Home::open(seed);
        #[cfg(feature = "test-util")]
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            home.lock().duties.quiet.runtime = Some(runtime.id());
        }
        let scheduler = Self {
            runner: Runner {
                home,
                budgets_apart: seed.is_some(),
            },
            venue,
            seeded: seed.is_some(),
            // A goal that may block takes long over a message, and should hear of an abort before the next.
            fuel: if venue == Venue::Thread { 1 } else { QUANTUM },
            sibling: None,
            work: Work::default(),
            last_yield: sync::now(),
        };
        (scheduler, Handle::new(home))
    }

    /// Runs until no goal is left and no handle can bring another.
    pub async fn run(mut self) {
        self.sibling = Sibling::of(self.runner.home);
        if self.sibling.is_some() {
            self.fuel = sharing::LEAST_FUEL;
        }
        while poll_fn(|cx| self.poll_turn(cx.waker())).await {
            tokio::task::yield_now().await;
        }
    }

    /// Gives `true` to yield, and `false` at the node's end.
    fn poll_turn(&mut self, waker: &Waker) -> Poll<bool> {
        if !tokio::task::coop::has_budget_remaining() {
            return Poll::Ready(true);
        }
        match context::enter(self.runner.home, self.venue, || self.turn(waker)) {
            TurnEnd::LineUp => {
                waker.wake_by_ref();
                Poll::Pending
            }
            TurnEnd::Yield => Poll::Ready(true),
            TurnEnd::Sleep => Poll::Pending,
            TurnEnd::Finished => Poll::Ready(false),
        }
    }

    #[inline]
    fn turn(&mut self, waker: &Waker) -> TurnEnd {
        let reports = self.venue != Venue::Thread && tracing::enabled!(Level::WARN);
        let started = (reports || self.sibling.is_some()).then(sync::now);
        let mut clock = TurnClock::new(started, reports, self.seeded);
        if let Some((sibling, now)) = self.sibling.as_mut().zip(started) {
            sibling.begin_turn(now);
        }
        loop {
            let mut table = match self.run_goals(self.attend(), &mut clock, reports) {
                Ok(table) => table,
                Err(end) => return end,
            };
            if context::replies_to_tasks() >= REPLIES_TO_STAY_AWAKE {
                return TurnEnd::LineUp;
            }
            if self.sibling.is_some() {
                drop(table);
                match self.search(&mut clock) {
                    Search::Found => continue,
                    Search::Linger => return TurnEnd::Yield,
                    Search::GiveUp => table = self.runner.home.lock(),
                }
            }
            match self.runner.home.sleep(table, waker) {
                Poll::Ready(true) => {}
                Poll::Ready(false) => return TurnEnd::Finished,
                Poll::Pending if self.sibling.as_mut().is_none_or(Sibling::rest) => {
                    return TurnEnd::Sleep;
                }
                Poll::Pending => return TurnEnd::LineUp,
            }
        }
    }

    /// Marks the node as awake, and sees to its duties.
    #[inline]
    fn attend(&self) -> Guard<'static, Table> {
        let mut table = self.runner.home.lock();
        if table.duties.sleeper.is_some() || !table.duties.listings.is_empty() {
            let (_sleeper, listings) = (
                table.duties.sleeper.take(),
                mem::take(&mut table.duties.listings),
            );
            drop(table);
            let mut runner = Runner { ..self.runner };
            listings
                .into_iter()
                .for_each(|reply| reply(runner.list_suspended()));
            table = self.runner.home.lock();
        }
        table
    }

    /// Polls goals until none is runnable, and then gives the table back. Or else ends the turn.
    #[inline(never)]
    fn run_goals(
        &mut self,
        mut table: Guard<'static, Table>,
        clock: &mut TurnClock,
        reports: bool,
    ) -> Result<Guard<'static, Table>, TurnEnd> {
        let home = self.runner.home;
        table.queue.oldest_first = true;
        loop {
            let fuel = match self.seeded {
                true => shuffle(&mut table),
                false => self.fuel,
            };
            let Some(mut goal) = table.start_next() else {
                match table.queue.descend() {
                    // The tasks that higher goals have answered do not wait for lower ones.
                    true if context::has_woken_task() => return Err(self.give_way(clock)),
                    true => continue,
                    false => return Ok(table),
                }
            };
            sharing::offer(home, table, 1);
            let polled = self.runner.poll(&mut goal, fuel);
            self.work.polls += 1;
            self.work.messages += i64::from(fuel.saturating_sub(fuel::left()));
            let is_over = clock.is_due() && self.look(clock, reports.then_some(&goal));
            if polled == Polled::Ended {
                table::retire(goal);
                table = home.lock();
            } else {
                table = home.lock();
                table.suspend(goal, polled != Polled::Suspended);
            }
            if polled == Polled::Deferred {
                return Err(TurnEnd::Yield);
            }
            if is_over && !table.queue.is_empty() {
                return Err(self.give_way(clock));
            }
        }
    }

    /// Reads the clock after a poll, and says whether the turn is over.
    #[inline(never)]
    fn look(&mut self, clock: &mut TurnClock, polled: Option<&Running>) -> bool {
        self.runner.home.owner.answer();
        let (now, took) = clock.look();
        if let Some(goal) = polled
            .filter(|_| took > OVERRUN && !self.seeded)
            .map(Running::header)
        {
            let (name, site) = (goal.name(), goal.site);
            tracing::warn!(goal = &*name, %site, ?took, limit = ?OVERRUN, "poll overran");
        }
        if let Some(sibling) = &mut self.sibling {
            self.fuel = sibling.measure(now, took, mem::take(&mut self.work));
        }
        clock.is_over()
    }

    fn search(&mut self, clock: &mut TurnClock) -> Search {
        let ((now, took), work) = (clock.look(), mem::take(&mut self.work));
        let Some(sibling) = &mut self.sibling else {
            return Search::GiveUp;
        };
        if work.polls > 0 {
            self.fuel = sibling.measure(now, took, work);
        }
        match clock.is_over() {
            true => Search::Linger,
            false => sibling.search(now),
        }
    }

    /// Ends a turn in which goals are still runnable.
    fn give_way(&mut self, clock: &mut TurnClock) -> TurnEnd {
        let (now, _) = clock.look();
        if context::has_woken_task() && !self.seeded && !clock.is_turn_since(self.last_yield) {
            return TurnEnd::LineUp;
        }
        self.last_yield = now;
        TurnEnd::Yield
    }
}

/// Puts any goal of the top level first, and gives a random quantum for it.
#[cold]
fn shuffle(table: &mut Table) -> u32 {
    let Table { queue, rng, .. } = table;
    let line = queue.line();
    if line.is_empty() {
        return 0;
    }
    line.swap(0, rng.below(line.len()));
    QUANTUM >> rng.below(QUANTUM.ilog2() as usize + 1)
}

/// For the explorer, which makes each choice of a goal itself.
#[cfg(feature = "test-util")]
impl Scheduler {
    fn enter<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        context::enter(self.runner.home, self.venue, || body(self))
    }

    /// Makes what the node's goals draw at random depend on `seed` alone.
    pub fn reseed(&mut self, seed: u64) {
        let mut table = self.runner.home.lock();
        (table.shuffled, table.rng) = (true, crate::random::Rng::new(seed));
    }

    /// The slots of the goals that may run next, or none if the node has ended.
    pub fn poll_candidates(&mut self, waker: &Waker) -> Poll<Vec<u32>> {
        self.enter(|this| {
            loop {
                let mut table = this.attend();
                if table.queue.descend() {
                    return Poll::Ready(table.candidates());
                }
                if !std::task::ready!(this.runner.home.sleep(table, waker)) {
                    return Poll::Ready(Vec::new());
                }
            }
        })
    }

    /// Polls one of the candidates, with fuel for a single operation. Says whether it has ended.
    pub fn step(&mut self, slot: u32) -> bool {
        self.enter(|this| {
            let mut table = this.runner.home.lock();
            // A thread may have woken a higher goal since.
            let Some(index) = table.candidates().iter().position(|queued| *queued == slot) else {
                return false;
            };
            table.queue.line().make_contiguous()[..=index].rotate_right(1);
            let goal = table.start_next();
            drop(table);
            goal.is_some_and(|goal| this.runner.run(goal, 1).0 == Polled::Ended)
        })
    }

    /// Takes out the idle goals that are `wanted`, so that nothing which happens next can wake them.
    pub fn seize(&mut self, wanted: impl Fn(&super::job::Header) -> bool) -> Vec<Running> {
        let mut table = self.runner.home.lock();
        let slots = 0..table.slot_count();
        slots
            .filter_map(|slot| table.start_idle(slot, &wanted))
            .collect()
    }

    /// Drops a goal that was [seized](Self::seize) here, as an abort would.
    pub fn drop_seized(&mut self, mut goal: Running) {
        goal.aborted = true;
        self.enter(|this| this.runner.run(goal, 1));
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        let home = self.runner.home;
        let _reused_after = home.close();
        runner::evict(home);
        let mut table = home.lock();
        let duties = (
            table.duties.sleeper.take(),
            mem::take(&mut table.duties.listings),
        );
        let _left = (duties, mem::take(&mut table.share));
        #[cfg(feature = "test-util")]
        let watchers = table.duties.quiet.fall_asleep();
        drop(table);
        #[cfg(feature = "test-util")]
        watchers.wake();
    }
}
