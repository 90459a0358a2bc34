//! One run of a test: all its nodes on one thread, stepped by one schedule.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Poll, Waker};
use std::time::Duration;

use futures::future::{Either, select};
use tokio::runtime::{Builder, Handle};
use tokio::time::timeout;

use super::pct::{Candidate, Schedule};
use crate::engine::deadlock::{Diagnosis, Findings, OnCycle, Scope};
use crate::engine::host::adoption;
use crate::engine::kernel::fuel;
use crate::engine::kernel::scheduler::{Polled, Scheduler};
use crate::engine::{Error, ErrorKind, Group, JoinHandle};

/// When no goal can run, time jumps by this much at most. Then threads get a moment of real time.
const JUMP: Duration = Duration::from_secs(24 * 60 * 60);
const MOMENT: Duration = Duration::from_millis(1);

/// After so many jumps in a row, nothing is going to happen.
const MOST_JUMPS: u32 = 2000;

/// Goals that can still run when the test has ended get this many polls, to fail in.
const LAST_STEPS: u64 = 1000;

/// Spawns the test.
type Test<'a> = &'a mut dyn FnMut() -> JoinHandle<()>;

enum End {
    Finished,
    Panicked(Error),
    Suspected(Diagnosis),
    Stalled,
    OutOfSteps,
}

/// Gives the number of choices that the run had.
pub(super) fn run(seed: u64, steps: u64, test: Test<'_>) -> Result<u64, Error> {
    // Acting on a suspicion ends a run early. If it proves false, the run is repeated without.
    let outcome = attempt(seed, steps, test, true).or_else(|| attempt(seed, steps, test, false));
    outcome.expect("only a suspicion can prove false")
}

fn attempt(seed: u64, steps: u64, test: Test<'_>, suspect: bool) -> Option<Result<u64, Error>> {
    let runtime = Builder::new_current_thread()
        .enable_all()
        .start_paused(true)
        .build();
    let runtime = runtime.expect("a runtime can be built");
    let scope = Arc::new(Scope::default());
    let everyone = Group::root(scope.clone());
    let run = async {
        let mut nodes = Stepper {
            schedulers: Vec::new(),
            schedule: Schedule::new(seed),
        };
        let test = test();
        let end = nodes
            .run_test(test, &everyone, &scope, steps, suspect)
            .await;
        let choices = nodes.schedule.choices;
        let failure = match end {
            End::Panicked(panic) => Some(panic),
            End::Suspected(diagnosis) => {
                let findings = nodes.examine(&everyone, diagnosis).await;
                Some(
                    findings
                        .confirmed
                        .then(|| Error::deadlock(findings.report))?,
                )
            }
            End::Stalled => {
                let findings = nodes
                    .examine(&everyone, Diagnosis::of_everyone(&scope))
                    .await;
                Some(Error::deadlock(findings.report))
            }
            End::Finished | End::OutOfSteps => {
                let findings = nodes
                    .examine(&everyone, Diagnosis::of_the_blocked(&scope))
                    .await;
                let deadlock = findings.confirmed.then(|| Error::deadlock(findings.report));
                deadlock.or_else(|| matches!(end, End::OutOfSteps).then(|| endless(steps)))
            }
        };
        Some(failure.map_or(Ok(choices), Err))
    };
    // What a plain task has left over would shift its first yield.
    fuel::set(0);
    Group::enter(&mut Some(everyone.clone()), || {
        adoption::during(|| runtime.block_on(run))
    })
}

fn endless(steps: u64) -> Error {
    let text =
        format!("the test had not ended after {steps} polls, the limit of `Explorer::steps`");
    Error::described(ErrorKind::TimedOut, text)
}

struct Stepper {
    /// A node that has ended leaves a gap.
    schedulers: Vec<Option<Scheduler>>,
    schedule: Schedule,
}

impl Stepper {
    async fn run_test(
        &mut self,
        test: JoinHandle<()>,
        everyone: &Group,
        scope: &Arc<Scope>,
        steps: u64,
        suspect: bool,
    ) -> End {
        let stepping = async {
            for _ in 0..steps {
                if test.is_finished() || everyone.failure().is_some() {
                    break;
                }
                if !self.step_when_possible(everyone, scope).await {
                    self.refresh(everyone, scope).await;
                    return End::Stalled;
                }
            }
            self.run_on(LAST_STEPS).await;
            self.refresh(everyone, scope).await;
            match everyone.failure() {
                Some(panic) => End::Panicked(panic),
                None if test.is_finished() => End::Finished,
                None => End::OutOfSteps,
            }
        };
        let suspicion = async {
            if !suspect {
                std::future::pending::<()>().await;
            }
            End::Suspected(scope.stuck_cycle(OnCycle::GiveUp).await)
        };
        select(pin!(stepping), pin!(suspicion))
            .await
            .factor_first()
            .0
    }

    /// Gives `false` if no goal will ever run again.
    async fn step_when_possible(&mut self, everyone: &Group, scope: &Scope) -> bool {
        for _ in 0..MOST_JUMPS {
            if self.step_now().await {
                return true;
            }
            // A plain task may hold an end, as in any test, so only without one is stillness final.
            if Handle::current().metrics().num_alive_tasks() == 0 && scope.is_still() {
                self.refresh(everyone, scope).await;
                if scope.is_still() {
                    return false;
                }
            }
            if timeout(JUMP, poll_fn(|cx| self.poll_step(cx.waker())))
                .await
                .is_ok()
            {
                return true;
            }
            std::thread::sleep(MOMENT);
        }
        false
    }

    /// Polls every goal once more, so that the report names no wait that is over.
    async fn refresh(&mut self, everyone: &Group, scope: &Scope) {
        scope.refresh();
        self.run_on(LAST_STEPS + everyone.len() as u64).await;
    }

    /// Runs goals for as long as any can without time passing.
    async fn run_on(&mut self, most_steps: u64) {
        for _ in 0..most_steps {
            if !self.step_now().await {
                break;
            }
        }
    }

    /// Lets plain tasks run, and then one goal, if any can.
    async fn step_now(&mut self) -> bool {
        tokio::task::yield_now().await;
        poll_fn(|cx| Poll::Ready(self.poll_step(cx.waker()).is_ready())).await
    }

    fn poll_step(&mut self, waker: &Waker) -> Poll<()> {
        for mut scheduler in adoption::take(waker) {
            scheduler.reseed(self.schedule.rng.next_u64());
            self.schedulers.push(Some(scheduler));
        }
        let mut candidates: Vec<Candidate> = Vec::new();
        for (node, place) in self.schedulers.iter_mut().enumerate() {
            match place.as_mut().map(|it| it.poll_candidates(waker)) {
                Some(Poll::Ready(slots)) if slots.is_empty() => *place = None,
                Some(Poll::Ready(slots)) => {
                    candidates.extend(slots.iter().map(|slot| (node, *slot)))
                }
                Some(Poll::Pending) | None => {}
            }
        }
        if candidates.is_empty() {
            return Poll::Pending;
        }
        let chosen = self.schedule.choose(&candidates);
        let (node, _) = candidates[chosen];
        let index = chosen - candidates.partition_point(|(other, _)| *other < node);
        let polled = self.schedulers[node].as_mut().and_then(|it| it.step(index));
        if polled == Some(Polled::Ended) {
            self.schedule.forget(candidates[chosen]);
        }
        Poll::Ready(())
    }

    async fn examine(&mut self, everyone: &Group, diagnosis: Diagnosis) -> Findings {
        let stepping = async {
            loop {
                tokio::task::yield_now().await;
                poll_fn(|cx| self.poll_step(cx.waker())).await;
            }
        };
        match select(pin!(everyone.examine(diagnosis)), pin!(stepping)).await {
            Either::Left((findings, _)) | Either::Right((findings, _)) => findings,
        }
    }
}
