//! One poll of a goal, and what has to be done after it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tokio::task::coop::has_budget_remaining;

use super::job::{Header, Running};
use super::{Home, cause, context, coop, here, table, traced, watch};
use crate::engine::{Error, Suspended, escort::Escort, group::Membership};

/// What came of a poll, unless the goal has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Polled {
    Suspended,
    /// It was made to yield, and stays runnable.
    Refused,
    /// The same, but tokio holds back its waker until the node yields too.
    Deferred,
}

#[derive(Clone, Copy)]
pub(super) struct Runner {
    pub home: &'static Home,
    /// Goals here use tokio's resources, so each poll is given a budget of its own. Until they have
    /// spent one, polls do without the cost of that.
    pub budgets_apart: bool,
}

impl Runner {
    /// Polls a goal once, or drops it if it was aborted. The caller hands it back to the table.
    #[inline(always)]
    pub fn poll(&mut self, goal: &mut Running, fuel: u32) -> Polled {
        let _budget = self.budgets_apart.then(coop::save_budget);
        let here = here();
        here.running.set(Some(goal.job));
        here.priority.set(goal.header().priority);
        here.fuel.set(fuel);
        if goal.aborted {
            drop_aborted(goal);
        } else if let Err(payload) = catch_unwind(AssertUnwindSafe(|| goal.poll())) {
            drop_panicked(goal, payload);
        } else if !goal.has_future {
            end(goal, None);
        }
        match !here.needs_clean_up.get() && has_budget_remaining() {
            true => Polled::Suspended,
            false => self.clean_up(goal),
        }
    }

    #[cold]
    fn clean_up(&mut self, goal: &Running) -> Polled {
        cause::decide(None);
        if let Some(request) = traced::take_request().filter(|_| goal.has_future) {
            let escort = goal.header().escort_or_insert(Escort::default);
            let _earlier = (escort.trace.get_or_init(Box::default).lock().request).replace(request);
        }
        here().needs_clean_up.set(false);
        let (was_spent, refused) = (!has_budget_remaining(), coop::refund());
        self.budgets_apart |= was_spent && refused.is_none();
        // A goal that tokio refused stays runnable, or lower goals would pass it.
        match refused {
            _ if !was_spent => Polled::Suspended,
            Some(true) => Polled::Refused,
            _ => Polled::Deferred,
        }
    }

    /// Polls a goal and hands it back. Unless it has ended, says whether it is idle.
    pub fn run(&mut self, mut goal: Running, fuel: u32) -> Option<bool> {
        let _budget = coop::save_budget();
        let polled = self.poll(&mut goal, fuel);
        if !goal.has_future {
            table::retire(goal);
            return None;
        }
        Some(self.home.lock().suspend(goal, polled != Polled::Suspended))
    }

    /// Polls each idle goal again, to see what it waits for. Suspending thus records nothing.
    pub fn list_suspended(mut self) -> Vec<Suspended> {
        let slots = 0..self.home.lock().slots.len();
        let mut look = |slot| {
            let goal = self.home.lock().start_idle(slot, &|_| true)?;
            let (name, site) = (goal.header().name(), goal.header().site);
            let (is_idle, record) = watch::record(None, || self.run(goal, coop::QUANTUM));
            is_idle?.then(|| Suspended::new(name, site, record.waits.iter()))
        };
        // The first poll may get further, and pass waits that are over by its end.
        Vec::from_iter(slots.filter_map(|slot| look(slot).and_then(|_| look(slot))))
    }
}

/// Tells whoever depended on a goal of the error that it has returned. If it had clients, it was a
/// process, and has failed. Its group hears first, so that a client finds the failure there.
#[cold]
pub(super) fn report(goal: &Header, error: &Error) {
    if let Some(member) = goal.member().filter(|_| here().had_clients.get()) {
        member.fail(&error.passed_on(), false);
    }
    cause::decide(Some(error));
}

#[cold]
fn drop_aborted(goal: &mut Running) {
    let by_group = goal.header().member().and_then(Membership::accept_abort);
    end(goal, Some(&by_group.unwrap_or_else(Error::aborted)));
}

#[cold]
fn drop_panicked(goal: &mut Running, payload: Box<dyn Any + Send>) {
    let failure = cause::explain_panic(&goal.header().describe(), payload);
    (goal.header().member()).inspect(|member| member.fail(&failure, true));
    cause::decide(Some(&failure));
    end(goal, Some(&failure));
}

/// The one way in which a goal ends. With a failure, its future is still to be dropped.
fn end(goal: &mut Running, failure: Option<&Error>) {
    let dropped = failure.map(|failure| watch::record(None, || goal.discard(failure)).1);
    if let Some(escort) = goal.header().escort() {
        cause::contain(|| escort.end(&dropped.unwrap_or_default()));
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
            table.start_idle(slot - 1, &|_| true)
        });
        let is_done = slot >= table.slots.len() && table.queue.is_empty();
        drop(table);
        if let Some(mut goal) = next {
            (goal.header().member()).inspect(|member| member.fail(&failure, false));
            end(&mut goal, Some(&failure));
            table::retire(goal);
        } else if is_done {
            return;
        }
    }
}
