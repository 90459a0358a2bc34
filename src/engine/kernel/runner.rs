//! Polling the goals of the node that this thread has entered, and reading its mail.

use std::any::Any;
use std::mem::{self, ManuallyDrop};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use tokio::task::coop::{has_budget_remaining, poll_proceed};

use super::goal_id::GoalId;
use super::job::BoxedJob;
use super::mailbox::{Letter, Mailbox};
use super::table::{Running, Table};
use super::{cause, context, coop, traced, waker, watch};
use crate::engine::{Error, Suspended};

/// A poll that takes longer than this has held up its node enough to be reported.
const OVERRUN: Duration = Duration::from_millis(50);

/// Room for this many letters is kept after a flood of them.
const LETTERS_KEPT: usize = 1024;

pub(super) struct Runner {
    pub mailbox: &'static Mailbox,
    letters: Vec<Letter>,
}

/// What came of a poll.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Polled {
    Suspended,
    /// tokio made the goal yield, and holds back its waker until the node yields too.
    Deferred,
    Ended,
}

impl Runner {
    pub fn new(mailbox: &'static Mailbox) -> Self {
        Self {
            mailbox,
            letters: Vec::new(),
        }
    }

    #[inline(never)]
    pub fn read_mail(&mut self) {
        let mut letters = mem::take(&mut self.letters);
        self.mailbox.collect(&mut letters);
        for letter in letters.drain(..) {
            match letter {
                Letter::Wake(slot) => table(|table| table.wake(slot)),
                Letter::Abort(slot) => table(|table| table.abort(slot)),
                Letter::Spawn(mut goal) => {
                    if let Some(result) = goal.job.result() {
                        result.place(table(|table| table.next_id()));
                    }
                    table(|table| table.admit(goal));
                }
                Letter::ListSuspended(reply) => reply(self.list_suspended()),
            }
        }
        letters.shrink_to(LETTERS_KEPT);
        self.letters = letters;
    }

    /// Polls a goal once. `inspect` sees its job straight afterwards, whatever became of it.
    #[inline(always)]
    pub fn poll(&self, running: Running, inspect: impl FnOnce(&BoxedJob)) -> Polled {
        let Running { slot, mut job, .. } = running;
        if running.maybe_aborted && job.is_aborted() {
            return bury(slot, job, Error::cancelled());
        }
        let waker = ManuallyDrop::new(waker::for_goal(GoalId::new(self.mailbox.number(), slot)));
        // Dropping this puts tokio's budget back, so no goal pays for another's use of it.
        let budget = poll_proceed(&mut Context::from_waker(Waker::noop()));
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            job.poll(&mut Context::from_waker(&waker))
        }));
        let spent = !has_budget_remaining();
        drop(budget);
        inspect(&job);
        match outcome {
            Ok(Poll::Pending) if spent | cause::is_open() | traced::is_serving() => {
                suspend_with_care(slot, job, spent)
            }
            Ok(Poll::Pending) => {
                table(|table| table.suspend(slot, job));
                Polled::Suspended
            }
            Ok(Poll::Ready(())) => {
                cause::contain(|| drop(job));
                remove(slot)
            }
            Err(payload) => bury_panicked(slot, job, payload),
        }
    }

    /// Polls a goal, and reports it if that ends long after `clock`, which is then reset.
    #[inline(never)]
    pub fn poll_timed(&self, running: Running, clock: &mut Instant) -> Polled {
        let slot = running.slot;
        self.poll(running, |job| {
            let started = mem::replace(clock, Instant::now());
            let took = *clock - started;
            if took > OVERRUN {
                let site = table(|table| table.site(slot));
                tracing::warn!(goal = &*job.name(), %site, ?took, limit = ?OVERRUN, "poll overran");
            }
        })
    }

    /// Polls each idle goal again, to see what it waits for. Suspending thus records nothing.
    fn list_suspended(&self) -> Vec<Suspended> {
        let look = |slot| {
            let running = table(|table| table.start_idle(slot))?;
            let (name, site) = (running.job.name(), table(|table| table.site(slot)));
            let (_, record) = watch::record(None, || self.poll(running, |_| ()));
            let awaited = record.waits.iter().map(|wait| wait.awaited);
            table(|table| table.is_idle(slot)).then(|| Suspended::new(name, site, awaited))
        };
        // The first poll may get further, and pass waits that are over by its end.
        (0..table(|table| table.slot_count()))
            .filter_map(|slot| look(slot).and_then(|_| look(slot)))
            .collect()
    }
}

#[cold]
fn suspend_with_care(slot: u32, job: BoxedJob, budget_spent: bool) -> Polled {
    cause::decide(None);
    let job = traced::keep_request(job);
    table(|table| {
        // A goal that tokio refused stays runnable, or lower goals would pass it.
        if budget_spent {
            table.wake(slot);
        }
        table.suspend(slot, job);
    });
    if budget_spent && !coop::take_refused() {
        Polled::Deferred
    } else {
        Polled::Suspended
    }
}

#[cold]
fn bury_panicked(slot: u32, job: BoxedJob, payload: Box<dyn Any + Send>) -> Polled {
    let site = table(|table| table.site(slot));
    let culprit = format!("goal `{}` (spawned at {site})", job.name());
    bury(slot, job, cause::explain_panic(&culprit, payload))
}

/// Drops a goal that will not finish, and tells whoever waits on it why.
#[cold]
fn bury(slot: u32, job: BoxedJob, failure: Error) -> Polled {
    cause::drop_because(job, failure);
    remove(slot)
}

#[inline]
fn remove(slot: u32) -> Polled {
    table(|table| table.remove(slot));
    if cause::is_open() | traced::is_serving() {
        cause::decide(None);
        traced::take_request();
    }
    Polled::Ended
}

#[inline(always)]
pub(super) fn table<R>(access: impl FnOnce(&mut Table) -> R) -> R {
    context::with_table(access).expect("the table is lent to the thread for the whole turn")
}
