//! One run of a test, and the verdict on it.

use std::sync::Arc;

use futures::FutureExt;
use tokio::{runtime::Builder, sync::SetOnce};

use super::{Explorer, stepper::Stepper, time::Patience};
use crate::engine::deadlock::{Diagnosis, Scope};
use crate::engine::{Error, ErrorKind, Group, JoinHandle, Receiver, kernel::here};

/// Goals that can still run when the test has ended get this many polls, to fail in.
const LAST_STEPS: u64 = 1000;

pub(super) struct Run<'a> {
    pub patience: &'a mut Patience,
    pub stepper: &'a Stepper,
    /// Set at the first use of `spawn_blocking`.
    pub blocking: &'a SetOnce<()>,
    pub scope: Arc<Scope>,
    everyone: &'a Group,
}

impl Explorer {
    /// Gives the number of choices that the run had.
    pub(super) fn run_once(
        &self,
        seed: u64,
        patience: &mut Patience,
        spawn_test: &mut dyn FnMut() -> JoinHandle<()>,
    ) -> Result<u64, Error> {
        let (blocking, mut builder) = (Arc::new(SetOnce::new()), Builder::new_current_thread());
        let seen = blocking.clone();
        builder.thread_name_fn(move || {
            let _set_before = seen.set(());
            "tokio-blocking".into()
        });
        let runtime = builder.enable_all().start_paused(true).build();
        let (runtime, scope) = (runtime.expect("a runtime can be built"), Arc::default());
        let (everyone, blocking) = (&Group::new_root(&scope), &*blocking);
        // What a plain task has left over would shift its first yield.
        here().fuel.set(0);
        Stepper::during(seed, |stepper| {
            let mut run = Run {
                patience,
                stepper,
                blocking,
                scope,
                everyone,
            };
            everyone.enter(|| runtime.block_on(async { run.judge(self, spawn_test()).await }))
        })
    }

    fn check_for_panics(&self, failures: &mut Receiver<Error>) -> Result<(), Error> {
        let is_allowed = |text: String| self.allowed_panics.iter().any(|it| text.contains(it));
        let is_fault = |it: &Error| it.kind() == ErrorKind::Panicked && !is_allowed(it.to_string());
        let mut failures = std::iter::from_fn(|| failures.try_recv().ok());
        failures.find(is_fault).map_or(Ok(()), Err)
    }
}

impl Run<'_> {
    async fn judge(&mut self, rules: &Explorer, test: JoinHandle<()>) -> Result<u64, Error> {
        let (mut failures, mut is_stalled, mut steps) = (self.everyone.failures(), false, 0);
        while steps < rules.steps && !test.is_finished() && !is_stalled {
            (is_stalled, steps) = (!self.step_when_possible().await, steps + 1);
            rules.check_for_panics(&mut failures)?;
        }
        self.stepper.run_on(LAST_STEPS).await;
        self.refresh().await;
        rules.check_for_panics(&mut failures)?;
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
        self.stepper.drop_everyone(self.everyone, &diagnosis).await;
        let (report, is_confirmed) = diagnosis.last_report();
        if is_stalled || is_confirmed {
            return Err(Error::deadlock(report));
        }

        let text =
            format!("the test had not ended after {steps} polls, the limit of `Explorer::steps`");
        (has_ended.then_some(choices)).ok_or_else(|| Error::described(ErrorKind::TimedOut, text))
    }

    /// Polls every goal once more, so that the report names no wait that is over.
    pub async fn refresh(&self) {
        self.scope.refresh();
        let steps = LAST_STEPS + self.everyone.len() as u64;
        self.stepper.run_on(steps).await;
    }
}
