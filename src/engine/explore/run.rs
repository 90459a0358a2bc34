//! One run of a test, and the verdict on it.

use std::sync::Arc;

use futures::FutureExt;
use tokio::runtime::{Builder, Handle};

use super::stepper::Stepper;
use super::time::{BlockingPool, MOST_MOMENTS, Passed, Patience};
use crate::engine::deadlock::{Diagnosis, Scope};
use crate::engine::kernel::fuel;
use crate::engine::{Error, ErrorKind, Group, JoinHandle, Receiver};

/// Goals that can still run when the test has ended get this many polls, to fail in.
const LAST_STEPS: u64 = 1000;

/// What a run is allowed.
#[derive(Clone, Debug)]
pub(super) struct Rules {
    pub steps: u64,
    pub allowed_panics: Vec<String>,
}

struct Run<'a> {
    rules: &'a Rules,
    patience: &'a mut Patience,
    stepper: &'a Stepper,
    pool: Arc<BlockingPool>,
    scope: Arc<Scope>,
    everyone: Group,
    failures: Receiver<Error>,
}

/// Gives the number of choices that the run had.
pub(super) fn run(
    seed: u64,
    rules: &Rules,
    patience: &mut Patience,
    spawn_test: &mut dyn FnMut() -> JoinHandle<()>,
) -> Result<u64, Error> {
    let mut builder = Builder::new_current_thread();
    let pool = BlockingPool::watch(builder.enable_all().start_paused(true));
    let runtime = builder.build().expect("a runtime can be built");
    let scope = Arc::new(Scope::default());
    let everyone = Group::new_root(scope.clone());
    // What a plain task has left over would shift its first yield.
    fuel::set(0);
    Group::enter(&mut Some(everyone.clone()), || {
        Stepper::during(seed, |stepper| {
            let failures = everyone.failures();
            let mut run = Run {
                rules,
                patience,
                stepper,
                pool,
                scope,
                everyone,
                failures,
            };
            runtime.block_on(async { run.judge(spawn_test()).await })
        })
    })
}

impl Run<'_> {
    async fn judge(&mut self, test: JoinHandle<()>) -> Result<u64, Error> {
        let mut is_stalled = false;
        for _ in 0..self.rules.steps {
            self.check_for_panics()?;
            if test.is_finished() {
                break;
            }
            is_stalled = !self.step_when_possible().await;
            if is_stalled {
                break;
            }
        }
        self.stepper.run_on(LAST_STEPS).await;
        self.refresh().await;
        self.check_for_panics()?;
        let choices = self.stepper.schedule.borrow().choices;
        let has_ended = test.is_finished();
        if let Some(Err(failure)) = has_ended.then(|| test.now_or_never()).flatten() {
            return Err(failure);
        }
        let is_stalled = is_stalled && !has_ended;
        let diagnosis = match is_stalled {
            true => Diagnosis::of_everyone(&self.scope),
            false => Diagnosis::of_the_blocked(&self.scope),
        };
        self.stepper.drop_everyone(&self.everyone, &diagnosis).await;
        let findings = diagnosis.findings();
        if is_stalled || findings.confirmed {
            return Err(Error::deadlock(findings.report));
        }
        has_ended
            .then_some(choices)
            .ok_or_else(|| endless(self.rules.steps))
    }

    fn check_for_panics(&mut self) -> Result<(), Error> {
        while let Ok(failure) = self.failures.try_recv() {
            let (text, mut allowed) = (failure.to_string(), self.rules.allowed_panics.iter());
            if failure.kind() == ErrorKind::Panicked && !allowed.any(|part| text.contains(part)) {
                return Err(failure);
            }
        }
        Ok(())
    }

    /// Gives `false` if no goal will ever run again.
    async fn step_when_possible(&mut self) -> bool {
        let mut jumps = 0;
        while jumps < MOST_MOMENTS {
            if self.stepper.step_now().await {
                return true;
            }
            // A plain task may hold an end, as in any test, so only without one is stillness final.
            let is_closed =
                Handle::current().metrics().num_alive_tasks() == 0 && !self.pool.is_used();
            if is_closed && self.scope.is_still() {
                self.refresh().await;
                if self.scope.is_still() {
                    return false;
                }
            }
            match self
                .patience
                .pass(self.stepper, &self.scope, &self.pool, jumps)
                .await
            {
                Passed::Step => return true,
                Passed::Moment => {}
                Passed::Jump => jumps += 1,
            }
        }
        false
    }

    /// Polls every goal once more, so that the report names no wait that is over.
    async fn refresh(&self) {
        self.scope.refresh();
        self.stepper
            .run_on(LAST_STEPS + self.everyone.len() as u64)
            .await;
    }
}

fn endless(steps: u64) -> Error {
    let text =
        format!("the test had not ended after {steps} polls, the limit of `Explorer::steps`");
    Error::described(ErrorKind::TimedOut, text)
}
