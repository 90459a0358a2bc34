//! Polling the goals of the node that this thread has entered, and reading its mail.

use std::any::Any;
use std::mem::{self, ManuallyDrop};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Context;
use std::time::{Duration, Instant};

use tokio::task::coop::has_budget_remaining;

use super::coop::Spent;
use super::goal_id::GoalId;
use super::job::BoxedJob;
use super::mailbox::{Letter, Mailbox};
use super::table::{Running, Table};
use super::{cause, context, coop, fuel, traced, waker, watch};
use crate::engine::{Error, Suspended};

/// A poll that takes longer than this has held up its node enough to be reported.
const OVERRUN: Duration = Duration::from_millis(50);

/// Room for this many letters is kept after a flood of them.
const LETTERS_KEPT: usize = 1024;

pub(super) struct Runner {
    pub mailbox: &'static Mailbox,
    first_slot: GoalId,
    letters: Vec<Letter>,
    /// Goals here use tokio's resources, so each poll is given a budget of its own. Until they have
    /// spent one, polls do without the cost of that, except on a seeded node.
    pub budgets_apart: bool,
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
    pub fn new(mailbox: &'static Mailbox, seeded: bool) -> Self {
        Self {
            mailbox,
            first_slot: GoalId::new(mailbox.number(), 0),
            letters: Vec::new(),
            budgets_apart: seeded,
        }
    }

    #[inline(never)]
    pub fn read_mail(&mut self) {
        self.mailbox.collect(&mut self.letters);
        if let [Letter::Wake(slot)] = self.letters[..] {
            table(|table| table.wake(slot));
            // It owns nothing, and forgetting it saves a call to its destructor.
            mem::forget(self.letters.pop());
        } else {
            self.read_letters();
        }
    }

    #[inline(never)]
    fn read_letters(&mut self) {
        let mut letters = mem::take(&mut self.letters);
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
    pub fn poll(&mut self, running: Running, inspect: impl FnOnce(&BoxedJob)) -> Polled {
        let Running { slot, mut job, .. } = running;
        if running.maybe_aborted && job.is_aborted() {
            return self.discard(slot, job, Error::cancelled());
        }
        let waker = ManuallyDrop::new(waker::for_goal(self.first_slot.with_slot(slot)));
        let mut cx = Context::from_waker(&waker);
        let outcome = catch_unwind(AssertUnwindSafe(|| job.poll(&mut cx).is_ready()));
        inspect(&job);
        match outcome {
            Ok(false) if is_clean() => {
                if let Err(job) = table(|table| table.try_suspend(slot, job)) {
                    table(|table| table.suspend(slot, job));
                }
                Polled::Suspended
            }
            Ok(false) => self.clean_up_and_suspend(slot, job),
            Ok(true) => {
                cause::contain(|| drop(job));
                self.remove(slot)
            }
            Err(payload) => self.discard_panicked(slot, job, payload),
        }
    }

    /// Polls a goal with a budget of its own. Reports it if that ends long after `clock`, which is
    /// then reset.
    #[inline(never)]
    pub fn poll_carefully(&mut self, running: Running, clock: Option<&mut Instant>) -> Polled {
        let (slot, _budget) = (running.slot, self.budgets_apart.then(coop::save_budget));
        self.poll(running, |job| {
            let Some(clock) = clock else { return };
            let started = mem::replace(clock, Instant::now());
            let took = *clock - started;
            if took > OVERRUN {
                let site = table(|table| table.site(slot));
                tracing::warn!(goal = &*job.name(), %site, ?took, limit = ?OVERRUN, "poll overran");
            }
        })
    }

    #[cold]
    fn clean_up_and_suspend(&mut self, slot: u32, job: BoxedJob) -> Polled {
        let (job, spent) = (traced::keep_request(job), self.clean_up());
        table(|table| {
            // A goal that tokio refused stays runnable, or lower goals would pass it.
            if spent.is_some() {
                table.wake(slot);
            }
            table.suspend_wrapped(slot, job);
        });
        match spent {
            Some(Spent::Drained | Spent::Used) => Polled::Deferred,
            Some(Spent::Refused) | None => Polled::Suspended,
        }
    }

    /// Says why tokio's budget was spent, if it was.
    #[cold]
    fn clean_up(&mut self) -> Option<Spent> {
        cause::decide(None);
        traced::take_request();
        fuel::set_needs_clean_up(false);
        let (was_spent, why) = (!has_budget_remaining(), coop::refund());
        self.budgets_apart |= was_spent && why == Spent::Used;
        was_spent.then_some(why)
    }

    #[cold]
    fn discard_panicked(
        &mut self,
        slot: u32,
        job: BoxedJob,
        payload: Box<dyn Any + Send>,
    ) -> Polled {
        let site = table(|table| table.site(slot));
        let culprit = format!("goal `{}` (spawned at {site})", job.name());
        self.discard(slot, job, cause::explain_panic(&culprit, payload))
    }

    /// Drops a goal that will not finish, and tells whoever waits on it why.
    #[cold]
    fn discard(&mut self, slot: u32, job: BoxedJob, failure: Error) -> Polled {
        cause::drop_because(job, failure);
        self.remove(slot)
    }

    #[inline]
    fn remove(&mut self, slot: u32) -> Polled {
        table(|table| table.remove(slot));
        if !is_clean() {
            self.clean_up();
        }
        Polled::Ended
    }

    /// Polls each idle goal again, to see what it waits for. Suspending thus records nothing.
    fn list_suspended(&mut self) -> Vec<Suspended> {
        let mut look = |slot| {
            let running = table(|table| table.start_idle(slot))?;
            let (name, site) = (running.job.name(), table(|table| table.site(slot)));
            let (_, record) = watch::record(None, || self.poll_carefully(running, None));
            let awaited = record.waits.iter().map(|wait| wait.awaited);
            table(|table| table.is_idle(slot)).then(|| Suspended::new(name, site, awaited))
        };
        // The first poll may get further, and pass waits that are over by its end.
        (0..table(|table| table.slot_count()))
            .filter_map(|slot| look(slot).and_then(|_| look(slot)))
            .collect()
    }
}

#[inline(always)]
fn is_clean() -> bool {
    !fuel::needs_clean_up() && has_budget_remaining()
}

#[inline(always)]
pub(super) fn table<R>(access: impl FnOnce(&mut Table) -> R) -> R {
    context::with_table(access).expect("the table is lent to the thread for the whole turn")
}
