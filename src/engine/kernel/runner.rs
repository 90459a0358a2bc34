//! One poll of a goal, and what has to be done after it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tokio::task::coop::has_budget_remaining;

use super::coop::Spent;
use super::fuel::QUANTUM;
use super::home::Home;
use super::job::{Header, Running};
use super::{cause, context, coop, fuel, table, traced, watch};
use crate::engine::escort::Escort;
use crate::engine::{Error, Suspended};

/// What came of a poll.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Polled {
    Suspended,
    /// It was made to yield, and stays runnable.
    Refused,
    /// The same, but tokio holds back its waker until the node yields too.
    Deferred,
    Ended,
}

pub(super) struct Runner {
    pub home: &'static Home,
    /// Goals here use tokio's resources, so each poll is given a budget of its own. Until they have
    /// spent one, polls do without the cost of that, except on a seeded node.
    pub budgets_apart: bool,
}

impl Runner {
    /// Polls a goal once, or drops it if it was aborted. The caller hands it back to the table.
    #[inline(always)]
    pub fn poll(&mut self, goal: &mut Running, fuel: u32) -> Polled {
        if self.budgets_apart {
            return self.poll_with_own_budget(goal, fuel);
        }
        self.poll_within_budget(goal, fuel)
    }

    #[inline(never)]
    fn poll_with_own_budget(&mut self, goal: &mut Running, fuel: u32) -> Polled {
        let _budget = coop::save_budget();
        self.poll_within_budget(goal, fuel)
    }

    #[inline(always)]
    fn poll_within_budget(&mut self, goal: &mut Running, fuel: u32) -> Polled {
        goal.enter();
        fuel::set(fuel);
        if goal.aborted {
            drop_aborted(goal);
        } else {
            match catch_unwind(AssertUnwindSafe(|| goal.poll().is_ready())) {
                Ok(false) if is_clean() => return Polled::Suspended,
                Ok(false) => return self.clean_up(goal),
                Ok(true) => end(goal, None),
                Err(payload) => drop_panicked(goal, payload),
            }
        }
        if !is_clean() {
            self.clean_up(goal);
        }
        Polled::Ended
    }

    #[cold]
    fn clean_up(&mut self, goal: &mut Running) -> Polled {
        cause::decide(None);
        if let Some(request) = traced::take_request().filter(|_| goal.has_future) {
            goal.escort_or_default().trace.keep(request);
        }
        fuel::set_needs_clean_up(false);
        let (was_spent, why) = (!has_budget_remaining(), coop::refund());
        self.budgets_apart |= was_spent && why == Spent::Used;
        // A goal that tokio refused stays runnable, or lower goals would pass it.
        match why {
            _ if !was_spent => Polled::Suspended,
            Spent::Refused => Polled::Refused,
            Spent::Drained | Spent::Used => Polled::Deferred,
        }
    }

    /// Polls a goal and hands it back. Says whether it is idle then.
    pub fn run(&mut self, mut goal: Running, fuel: u32) -> (Polled, bool) {
        let polled = self.poll_with_own_budget(&mut goal, fuel);
        if polled == Polled::Ended {
            table::retire(goal);
            return (polled, false);
        }
        (
            polled,
            self.home.lock().suspend(goal, polled != Polled::Suspended),
        )
    }

    /// Polls each idle goal again, to see what it waits for. Suspending thus records nothing.
    pub fn list_suspended(&mut self) -> Vec<Suspended> {
        let count = self.home.lock().slot_count();
        let mut look = |slot| {
            let goal = self.home.lock().start_idle(slot, |_| true)?;
            let (name, site) = (goal.header().name(), goal.header().site);
            let ((_, is_idle), record) = watch::record(None, || self.run(goal, QUANTUM));
            let awaited = record.waits.iter().map(|wait| wait.awaited);
            is_idle.then(|| Suspended::new(name, site, awaited))
        };
        // The first poll may get further, and pass waits that are over by its end.
        (0..count)
            .filter_map(|slot| look(slot).and_then(|_| look(slot)))
            .collect()
    }
}

#[inline(always)]
fn is_clean() -> bool {
    !fuel::needs_clean_up() && has_budget_remaining()
}

/// How errors speak of a goal.
pub(crate) fn describe(goal: &Header) -> String {
    format!("goal `{}` (spawned at {})", goal.name(), goal.site)
}

/// Tells whoever depended on a goal of the error that it has returned. If it had clients, it was a
/// process, and has failed. Its group hears first, so that a client finds the failure there.
#[cold]
pub(super) fn report(goal: &Header, error: &Error) {
    if let Some(escort) = goal.escort().filter(|_| cause::had_clients()) {
        escort.fail(&error.passed_on(), false);
    }
    cause::decide(Some(error));
}

#[cold]
fn drop_aborted(goal: &mut Running) {
    let by_group = goal.header().escort().and_then(Escort::accept_abort);
    end(goal, Some(&by_group.unwrap_or_else(Error::aborted)));
}

#[cold]
fn drop_panicked(goal: &mut Running, payload: Box<dyn Any + Send>) {
    let failure = cause::explain_panic(&describe(goal.header()), payload);
    (goal.header().escort()).inspect(|escort| escort.fail(&failure, true));
    cause::decide(Some(&failure));
    end(goal, Some(&failure));
}

/// The one way in which a goal ends. With a failure, its future is still to be dropped.
#[inline]
fn end(goal: &mut Running, failure: Option<&Error>) {
    let dropped = failure.map(|failure| watch::record(None, || goal.discard(failure)).1);
    if let Some(escort) = goal.header().escort() {
        cause::contain(|| escort.end(dropped.unwrap_or_default()));
    }
}

/// Drops the goals of a node that has stopped, as any thread may.
#[cold]
pub(super) fn evict(home: &'static Home) {
    let (_outer, failure, mut slot) = (context::set_aside(), Error::shut_down(), 0);
    loop {
        let mut table = home.lock();
        table.queue.descend();
        let next = table.start_next().or_else(|| {
            slot += 1;
            table.start_idle(slot - 1, |_| true)
        });
        let is_done = slot >= table.slot_count() && table.queue.is_empty();
        drop(table);
        if let Some(mut goal) = next {
            (goal.header().escort()).inspect(|escort| escort.fail(&failure, false));
            end(&mut goal, Some(&failure));
            table::retire(goal);
        } else if is_done {
            return;
        }
    }
}
