//! Runs the goals of one node inside one tokio task.

use std::any::Any;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use tracing::Level;

use super::job::BoxedJob;
use super::mailbox::{Letter, Mailbox};
use super::table::Table;
use super::{cause, context, waker, watch};
use crate::engine::{Error, Suspended};

/// How long a busy node keeps its thread before tokio's timers, sockets and other tasks get a turn.
const TURN: Duration = Duration::from_micros(250);

/// Reading the clock costs as much as a poll, so it is read after 1, 2, 4... polls, up to this gap.
const MOST_POLLS_UNTIMED: u32 = 64;

/// A poll that takes longer than this has held up its node enough to be reported.
const OVERRUN: Duration = Duration::from_millis(50);

/// Room for this many letters is kept after a flood of them.
const LETTERS_KEPT: usize = 1024;

pub(crate) struct Scheduler {
    /// Absent while it is lent to the thread, during a turn.
    table: Option<Box<Table>>,
    runner: Runner,
}

struct Runner {
    mailbox: Arc<Mailbox>,
    letters: Vec<Letter>,
}

impl Scheduler {
    pub fn new(seed: Option<u64>) -> Self {
        let mailbox = Mailbox::open();
        let table = Some(Box::new(Table::new(mailbox.clone(), seed)));
        Self {
            table,
            runner: Runner {
                mailbox,
                letters: Vec::new(),
            },
        }
    }

    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.runner.mailbox
    }

    /// Runs until no goal is left and no handle can bring another.
    pub async fn run(mut self) {
        while poll_fn(|cx| self.poll_mail(cx)).await {
            while context::enter(&mut self.table, || self.runner.take_turn()) {
                tokio::task::yield_now().await;
            }
            // A steady flow of mail must not keep the thread either.
            tokio::task::coop::consume_budget().await;
        }
    }

    /// [`run`](Self::run) for loom, which has no tokio to yield to.
    #[cfg(all(test, klique_loom))]
    pub async fn run_alone(mut self) {
        while poll_fn(|cx| self.poll_mail(cx)).await {
            context::enter(&mut self.table, || self.runner.take_turn());
        }
    }

    fn poll_mail(&mut self, cx: &mut Context<'_>) -> Poll<bool> {
        let has_goals = self.table.as_ref().is_some_and(|table| !table.is_empty());
        self.runner.mailbox.poll_mail(cx, has_goals)
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        let letters = self.runner.mailbox.close();
        let reason = Error::shut_down();
        for job in self
            .table
            .take()
            .into_iter()
            .flat_map(|table| table.into_jobs())
        {
            cause::drop_because(job, reason.clone());
        }
        for letter in letters {
            cause::drop_because(letter, reason.clone());
        }
    }
}

impl Runner {
    /// Runs goals for one turn. Returns whether it stopped for lack of time, not of goals.
    fn take_turn(&mut self) -> bool {
        let report_overruns = tracing::enabled!(Level::WARN);
        let started = cfg!(not(klique_loom)).then(Instant::now);
        let mut polls = 1;
        self.read_mail();
        loop {
            for _ in 0..polls {
                if self.mailbox.has_mail() {
                    self.read_mail();
                }
                let Some((slot, job)) = table(Table::start_next) else {
                    return false;
                };
                if report_overruns {
                    self.poll_timed(slot, job);
                } else {
                    self.poll(slot, job, |_| ());
                }
            }
            // Once tokio's budget is spent, its sockets and timers refuse to make progress.
            let late = started.is_some_and(|started| started.elapsed() > TURN);
            if late || !tokio::task::coop::has_budget_remaining() {
                return true;
            }
            polls = MOST_POLLS_UNTIMED.min(polls * 2);
        }
    }

    #[cold]
    fn read_mail(&mut self) {
        let mut letters = std::mem::take(&mut self.letters);
        self.mailbox.collect(&mut letters);
        for letter in letters.drain(..) {
            match letter {
                Letter::Wake(slot) => table(|table| table.wake(slot)),
                Letter::Spawn(mut goal) => {
                    goal.job.as_mut().forget_result(None);
                    table(|table| table.insert(goal));
                }
                Letter::ListSuspended(reply) => reply.bind(self.list_suspended()),
            }
        }
        letters.shrink_to(LETTERS_KEPT);
        self.letters = letters;
    }

    /// Polls a goal once. `inspect` sees its job straight afterwards, whatever became of it.
    #[inline(always)]
    fn poll(&self, slot: u32, mut job: BoxedJob, inspect: impl FnOnce(&BoxedJob)) {
        let waker = waker::for_goal(self.mailbox.node(), slot);
        let mut cx = Context::from_waker(&waker);
        let outcome = catch_unwind(AssertUnwindSafe(|| job.as_mut().poll(&mut cx)));
        inspect(&job);
        match outcome {
            Ok(Poll::Pending) => {
                let tidy = table(|table| {
                    table.suspend(slot, job);
                    table.deferred.is_empty() && table.unwinding.is_none()
                });
                if tidy {
                    return;
                }
            }
            Ok(Poll::Ready(())) => {
                cause::contain(|| drop(job));
                table(|table| table.remove(slot));
            }
            Err(payload) => bury(slot, job, payload),
        }
        tidy_up();
    }

    #[inline(never)]
    fn poll_timed(&self, slot: u32, job: BoxedJob) {
        let started = Instant::now();
        self.poll(slot, job, |job| {
            let took = started.elapsed();
            if took > OVERRUN {
                let site = table(|table| table.site(slot));
                tracing::warn!(goal = &*job.name(), %site, ?took, limit = ?OVERRUN, "poll overran");
            }
        });
    }

    /// Polls each idle goal once more, to see what it waits for. Suspending thus records nothing.
    fn list_suspended(&self) -> Vec<Suspended> {
        let describe = |slot| {
            let job = table(|table| table.start_idle(slot))?;
            let (name, site) = (job.name(), table(|table| table.site(slot)));
            let ((), awaited) = watch::record(None, || self.poll(slot, job, |_| ()));
            table(|table| table.is_idle(slot)).then(|| Suspended::new(name, site, awaited))
        };
        (0..table(|table| table.slot_count()))
            .filter_map(describe)
            .collect()
    }
}

/// Drops a goal that panicked, and tells whoever waits on it why.
#[cold]
fn bury(slot: u32, job: BoxedJob, payload: Box<dyn Any + Send>) {
    let culprit = format!(
        "goal `{}` (spawned at {})",
        job.name(),
        table(|table| table.site(slot))
    );
    cause::drop_because(job, cause::explain_panic(&culprit, payload));
    table(|table| table.remove(slot));
}

/// Does the work that a poll deferred, and forgets any panic that the goal caught for itself.
fn tidy_up() {
    while table(|table| !table.deferred.is_empty()) {
        cause::contain(context::run_deferred);
    }
    drop(table(|table| table.unwinding.take()));
}

#[inline(always)]
fn table<R>(access: impl FnOnce(&mut Table) -> R) -> R {
    context::with_table(access).expect("the table is lent to the thread for the whole turn")
}
