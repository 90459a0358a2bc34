//! All the nodes of a run on one thread, stepped by one schedule.

use std::cell::RefCell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::thread;

use super::pct::{Candidate, Schedule};
use crate::engine::deadlock::Diagnosis;
use crate::engine::host::adoption;
use crate::engine::kernel::scheduler::Scheduler;
use crate::engine::kernel::sync::OnDrop;
use crate::engine::kernel::{cause, context};
use crate::engine::{Error, Group};

/// When a goal is about to drop an inbox, other nodes get up to this many polls.
const STEPS_BEFORE_DROP: usize = 8;

thread_local! {
    static CURRENT: RefCell<Option<Rc<Stepper>>> = const { RefCell::new(None) };
}

pub(super) struct Stepper {
    /// A node leaves a gap when it has ended, and while one of its goals is being polled.
    schedulers: RefCell<Vec<Option<Scheduler>>>,
    pub schedule: RefCell<Schedule>,
}

/// A process that decides to stop and then drops its inbox races with its clients, though there is
/// no `await` between the two. So the explorer lets other nodes run here too.
#[inline]
pub(in crate::engine) fn before_dropping_inbox(is_open: impl FnOnce() -> bool) {
    if let Ok(Some(stepper)) = CURRENT.try_with(|current| current.borrow().clone())
        && context::is_in_node()
        && !thread::panicking()
        && !cause::is_known()
        && is_open()
    {
        let steps = stepper
            .schedule
            .borrow_mut()
            .rng
            .below(STEPS_BEFORE_DROP + 1);
        let _all_ran = (0..steps).all(|_| stepper.poll_step(Waker::noop()).is_ready());
    }
}

impl Stepper {
    /// Runs `body` with a stepper that adopts every node made meanwhile.
    pub fn during<R>(seed: u64, body: impl FnOnce(&Self) -> R) -> R {
        adoption::during(|| {
            let stepper = Rc::new(Self {
                schedulers: RefCell::default(),
                schedule: RefCell::new(Schedule::new(seed)),
            });
            let mut outer = CURRENT.replace(Some(stepper.clone()));
            let _restore = OnDrop(|| CURRENT.set(outer.take()));
            body(&stepper)
        })
    }

    /// Runs goals for as long as any can without time passing.
    pub async fn run_on(&self, most_steps: u64) {
        for _ in 0..most_steps {
            if !self.step_now().await {
                break;
            }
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
        for mut scheduler in adoption::take(waker) {
            scheduler.reseed(self.schedule.borrow_mut().rng.next_u64());
            self.schedulers.borrow_mut().push(Some(scheduler));
        }
        let (mut candidates, count) = (Vec::<Candidate>::new(), self.schedulers.borrow().len());
        for node in 0..count {
            match self.with_node(node, |it| it.poll_candidates(waker)) {
                Some(Poll::Ready(slots)) if slots.is_empty() => {
                    let _ended = self.schedulers.borrow_mut()[node].take();
                }
                Some(Poll::Ready(slots)) => {
                    candidates.extend(slots.iter().map(|slot| (node, *slot)))
                }
                Some(Poll::Pending) | None => {}
            }
        }
        if candidates.is_empty() {
            return Poll::Pending;
        }
        let (node, slot) = candidates[self.schedule.borrow_mut().choose(&candidates)];
        if self.with_node(node, |it| it.step(slot)) == Some(true) {
            self.schedule.borrow_mut().forget((node, slot));
        }
        Poll::Ready(())
    }

    /// Drops every goal, and the suspects first: an end that one of them shares with another goal
    /// must not be put down to the suspect.
    pub async fn drop_everyone(&self, everyone: &Group, diagnosis: &Diagnosis) {
        let (suspects, count) = (diagnosis.suspects(), self.schedulers.borrow().len());
        let seize =
            |node| self.with_node(node, |it| it.seize(|goal| suspects.contains(&goal.id())));
        let seized = Vec::from_iter((0..count).map(seize));
        everyone.abort_because(Error::deadlock(diagnosis.first_report()));
        for (node, goals) in seized.into_iter().enumerate() {
            for goal in goals.into_iter().flatten() {
                self.with_node(node, |it| it.drop_seized(goal));
            }
        }
        while !everyone.is_empty() && self.step_now().await {}
    }
}
