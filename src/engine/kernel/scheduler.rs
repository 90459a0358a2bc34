//! Runs the goals of one node inside one tokio task, in turns.

use std::future::poll_fn;
use std::task::{Poll, Waker, ready};
use std::time::{Duration, Instant};

use tracing::Level;

use super::mailbox::{Handle, Letter, Mailbox};
pub(crate) use super::runner::Polled;
use super::runner::{Runner, table};
use super::table::Table;
use super::waker::take_replies_to_tasks;
use super::{arena, cause, context};
use crate::engine::Error;
#[cfg(feature = "test-util")]
use crate::random::Rng;

/// How long a busy node keeps its thread before tokio's timers, sockets and other tasks get a turn.
const TURN: Duration = Duration::from_micros(250);

/// Reading the clock costs as much as a poll, so it is read after 1, 2, 4... polls, up to this gap.
const MOST_POLLS_UNTIMED: u32 = 64;

/// The length of a turn on a seeded node, where the clock must decide nothing.
const POLLS_IN_SEEDED_TURN: u32 = 64;

/// Tasks that get replies are likely to ask again. After a turn that answered so many, the node lines
/// up behind them and serves them together. Asleep, it would be woken for each of their requests.
const REPLIES_TO_STAY_AWAKE: u32 = 3;

pub(crate) struct Scheduler {
    /// Absent while it is lent to the thread, during a turn.
    table: Option<Box<Table>>,
    runner: Runner,
}

enum TurnEnd {
    /// Goals are still runnable.
    Yield,
    Finished,
}

/// Says when a turn is over.
struct TurnClock {
    /// Set once a second poll is due, so that a node that is woken for one message never reads the clock.
    started: Option<Instant>,
    polls_until_look: u32,
    gap: u32,
    seeded: bool,
}

impl TurnClock {
    fn new(seeded: bool) -> Self {
        Self {
            started: None,
            polls_until_look: if seeded { POLLS_IN_SEEDED_TURN } else { 1 },
            gap: 1,
            seeded,
        }
    }

    /// Counts a poll, and says whether the turn should end.
    #[inline(always)]
    fn is_over(&mut self) -> bool {
        self.polls_until_look -= 1;
        self.polls_until_look == 0 && self.look()
    }

    #[inline(never)]
    fn look(&mut self) -> bool {
        let first = self.gap == 1;
        (self.polls_until_look, self.gap) = (self.gap, MOST_POLLS_UNTIMED.min(2 * self.gap));
        if first && table(|table| table.candidates().is_none()) {
            return false;
        }
        let now = Instant::now();
        self.seeded || cfg!(not(klique_loom)) && now - *self.started.get_or_insert(now) > TURN
    }
}

impl Scheduler {
    pub fn new(seed: Option<u64>) -> (Self, Handle) {
        let mailbox = Mailbox::open();
        let scheduler = Self {
            table: Some(Box::new(Table::new(mailbox.number(), seed))),
            runner: Runner::new(mailbox, seed.is_some()),
        };
        (scheduler, Handle::new(mailbox))
    }

    /// Runs until no goal is left and no handle can bring another.
    pub async fn run(mut self) {
        while let TurnEnd::Yield = poll_fn(|cx| self.poll_turn(cx.waker())).await {
            tokio::task::yield_now().await;
        }
    }

    #[inline]
    fn enter<R>(&mut self, body: impl FnOnce(&mut Runner) -> R) -> R {
        let Self { table, runner } = self;
        context::enter(runner.mailbox, table, || body(runner))
    }

    fn poll_turn(&mut self, waker: &Waker) -> Poll<TurnEnd> {
        if !tokio::task::coop::has_budget_remaining() {
            return Poll::Ready(TurnEnd::Yield);
        }
        self.enter(|runner| {
            let mut clock = TurnClock::new(table(|table| table.shuffled));
            loop {
                runner.read_mail();
                if !run_goals(runner, &mut clock) {
                    share_work();
                    runner.mailbox.pause();
                    return Poll::Ready(TurnEnd::Yield);
                }
                if take_replies_to_tasks() >= REPLIES_TO_STAY_AWAKE {
                    runner.mailbox.pause();
                    // Not `yield_now`, which would poll tokio's I/O driver first.
                    waker.wake_by_ref();
                    return Poll::Pending;
                }
                if !ready!(sleep(runner.mailbox, waker)) {
                    return Poll::Ready(TurnEnd::Finished);
                }
            }
        })
    }
}

/// For the explorer, which makes each choice of a goal itself.
#[cfg(feature = "test-util")]
impl Scheduler {
    /// Makes what the node's goals draw at random depend on `seed` alone.
    pub fn reseed(&mut self, seed: u64) {
        let reseed = |table: &mut Table| (table.shuffled, table.rng) = (true, Rng::new(seed));
        self.enter(|_| table(reseed));
        self.runner.budgets_apart = true;
    }

    /// The slots of the goals that may run next, or none if the node has ended.
    pub fn poll_candidates(&mut self, waker: &Waker) -> Poll<Vec<u32>> {
        self.enter(|runner| {
            loop {
                runner.read_mail();
                if let Some(slots) = table(|table| table.candidates().map(|slots| slots.to_vec())) {
                    runner.mailbox.pause();
                    return Poll::Ready(slots);
                }
                if !ready!(sleep(runner.mailbox, waker)) {
                    return Poll::Ready(Vec::new());
                }
            }
        })
    }

    /// Polls one of the candidates, with fuel for a single operation.
    pub fn step(&mut self, candidate: usize) -> Option<Polled> {
        self.enter(|runner| {
            let running = table(|table| table.start_candidate(candidate, 1))?;
            runner.read_mail();
            let polled = runner.poll_carefully(running, None);
            runner.mailbox.pause();
            Some(polled)
        })
    }
}

/// Gives `true` once no goal is runnable, and `false` if the turn ends before that.
#[inline(never)]
fn run_goals(runner: &mut Runner, clock: &mut TurnClock) -> bool {
    let mut overrun_clock = tracing::enabled!(Level::WARN).then(Instant::now);
    if overrun_clock.is_none() && !runner.budgets_apart {
        return run_each(runner, clock, |runner| {
            let next = table(Table::start_on_same_level).or_else(|| table(Table::start_next));
            Some(runner.poll(next?, |_| ()))
        });
    }
    run_each(runner, clock, |runner| {
        Some(runner.poll_carefully(table(Table::start_next)?, overrun_clock.as_mut()))
    })
}

#[inline(always)]
fn run_each(
    runner: &mut Runner,
    clock: &mut TurnClock,
    mut poll_next: impl FnMut(&mut Runner) -> Option<Polled>,
) -> bool {
    while let Some(polled) = poll_next(runner) {
        if polled == Polled::Deferred || clock.is_over() {
            return false;
        }
        if runner.mailbox.has_mail() {
            runner.read_mail();
        }
    }
    true
}

fn sleep(mailbox: &Mailbox, waker: &Waker) -> Poll<bool> {
    let (siblings, has_goals) = table(|table| (table.take_needless_siblings(), !table.is_empty()));
    drop(siblings);
    arena::trim();
    mailbox.sleep(waker, has_goals)
}

/// After a whole turn of work, hands half of what is still waiting to a sibling that has none.
fn share_work() {
    let Some(siblings) = table(|table| table.siblings.clone()) else {
        return;
    };
    if let Some(idle) = siblings.iter().find(|sibling| sibling.is_asleep()) {
        for goal in table(Table::split_off) {
            deliver(idle, Letter::Spawn(goal));
        }
    }
}

/// Posts a letter. If the node has stopped, whoever waits on something in it is told so.
pub(crate) fn deliver(mailbox: &Mailbox, letter: Letter) {
    if let Err(letter) = mailbox.post(letter) {
        cause::drop_because(letter, Error::shut_down());
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        let letters = self.runner.mailbox.close();
        let reason = Error::shut_down();
        let jobs = self.table.take().map(|table| table.into_jobs());
        for job in jobs.into_iter().flatten() {
            cause::drop_because(job, reason.clone());
        }
        for letter in letters {
            cause::drop_because(letter, reason.clone());
        }
    }
}
