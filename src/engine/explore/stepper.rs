//! All the nodes of a run on one thread, stepped by one schedule.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::iter::repeat;
use std::rc::Rc;
use std::task::{Poll, Waker};

use super::pct::Schedule;
use crate::engine::kernel::{Scheduler, context, defer, here, table::Table, waker};
use crate::engine::{Error, Group, deadlock::Diagnosis};

/// When a goal is about to drop an inbox, other nodes get up to this many polls.
const STEPS_BEFORE_DROP: usize = 8;

thread_local! {
    static CURRENT: RefCell<Option<Rc<Stepper>>> = const { RefCell::new(None) };
}

pub(super) struct Stepper {
    /// A node leaves a gap when it has ended, and while one of its goals is being polled.
    schedulers: RefCell<Vec<Option<Scheduler>>>,

    pub schedule: RefCell<Schedule>,
    /// To be woken for a new node.
    explorer: Cell<Option<Waker>>,
}

fn current() -> Option<Rc<Stepper>> {
    CURRENT.try_with(|current| current.borrow().clone()).ok()?
}

/// Whether the explorer is running a test on this thread.
pub(in crate::engine) fn is_exploring() -> bool {
    current().is_some()
}

/// The nodes that are made during a run go to the explorer, and get no task.
pub(in crate::engine) fn adopt(mut scheduler: Scheduler) {
    let stepper = current().expect("the explorer is running");
    scheduler.seed(stepper.schedule.borrow_mut().rng.next_u64());
    stepper.schedulers.borrow_mut().push(Some(scheduler));

    waker::wake(stepper.explorer.take());
}

/// A process that decides to stop and then drops its inbox races with its clients, though there is
/// no `await` between the two. So the explorer lets other nodes run here too.
pub(in crate::engine) fn before_dropping_inbox(is_open: impl FnOnce() -> bool) {
    if let Some(stepper) = current()
        && context::is_in_node()
        && !std::thread::panicking()
        && !context::is_set(&here().known_cause)
        && is_open()
    {
        let steps = (stepper.schedule.borrow_mut().rng).below(STEPS_BEFORE_DROP + 1);
        let _all_ran = (0..steps).all(|_| stepper.poll_step(Waker::noop()).is_ready());
    }
}

impl Stepper {
    /// Runs `body` with a stepper that adopts every node made meanwhile.
    pub fn during<R>(seed: u64, body: impl FnOnce(&Self) -> R) -> R {
        let stepper = Rc::new(Self {
            schedulers: RefCell::default(),

            schedule: RefCell::new(Schedule::new(seed)),
            explorer: Cell::new(None),
        });
        let outer = CURRENT.replace(Some(stepper.clone()));
        let _restore = defer(|| CURRENT.set(outer));
        body(&stepper)
    }

    /// Runs goals for as long as any can without time passing.
    pub async fn run_on(&self, mut steps: u64) {
        while steps > 0 && self.step_now().await {
            steps -= 1;
        }
    }

    /// Lets plain tasks run, and then one goal, if any can.
    pub async fn step_now(&self) -> bool {
        tokio::task::yield_now().await;
        poll_fn(|cx| Poll::Ready(self.poll_step(cx.waker()).is_ready())).await
    }

    /// Lends a node out, so that what it runs may come back here.
    fn with_node<R>(&self, node: usize, access: impl FnOnce(&mut Scheduler) -> R) -> Option<R> {
        let mut scheduler = self.schedulers.borrow_mut()[node].take()?;
        let result = access(&mut scheduler);
        self.schedulers.borrow_mut()[node] = Some(scheduler);
        Some(result)
    }

    pub fn poll_step(&self, waker: &Waker) -> Poll<()> {
        self.explorer.set(Some(waker.clone()));
        let (mut candidates, mut ended) = (Vec::new(), Vec::new());
        let count = self.schedulers.borrow().len();
        for node in 0..count {
            match self.with_node(node, |it| it.poll_runnable(waker, Table::candidates)) {
                Some(Poll::Ready(Some(slots))) => candidates.extend(repeat(node).zip(slots)),
                Some(Poll::Ready(None)) => ended.push(self.schedulers.borrow_mut()[node].take()),
                Some(Poll::Pending) | None => {}
            }
        }
        if candidates.is_empty() {
            return Poll::Pending;
        }
        let (node, slot) = candidates[self.schedule.borrow_mut().choose(&candidates)];
        // A thread may have woken a higher goal since.
        let find = |table: &mut Table| table.candidates().iter().position(|it| *it == slot);
        if self.with_node(node, |it| it.step(1, find)) == Some(true) {
            // It has ended, and the next in its slot is another.
            self.schedule.borrow_mut().ranks.remove(&(node, slot));
        }
        Poll::Ready(())
    }

    /// Drops every goal, and the suspects first: an end that one of them shares with another goal
    /// must not be put down to the suspect.
    pub async fn drop_everyone(&self, everyone: &Group, diagnosis: &Diagnosis) {
        let is_suspect = |id| diagnosis.ids.contains(&id);
        let seize = |node: &Scheduler| node.seize(&is_suspect);
        let seized = Vec::from_iter(self.schedulers.borrow().iter().flatten().map(seize));
        everyone.abort_because(Error::deadlock(diagnosis.first_report.clone()));
        seized.into_iter().for_each(|drop_them| drop_them());
        while !everyone.is_empty() && self.step_now().await {}
    }
}
