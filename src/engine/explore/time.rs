//! How time passes in a run while no goal can do anything.
//!
//! It jumps to the next timer, unless a thread may be at work. Then it passes at its real speed, until
//! the explorer has waited so long for that kind of thread that it stops doing so.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::thread;
use std::time::Duration;

use futures::future::{Either, select};
use tokio::{runtime::Handle, time};

use super::run::Run;
use crate::engine::Site;

/// The real time that threads get at once, and how many such moments make up the patience for one.
const MOMENT: Duration = Duration::from_millis(1);
const MOST_MOMENTS: u32 = 2000;

/// The furthest that time jumps before threads get a moment.
const JUMP: Duration = Duration::from_secs(24 * 60 * 60);

/// The moments spent in vain, over all runs: on ends made at each site, and on `spawn_blocking`.
pub(super) type Patience = BTreeMap<Option<Site>, u32>;

impl Run<'_> {
    /// Gives `false` if no goal will ever run again.
    pub async fn step_when_possible(&mut self) -> bool {
        let mut jumps = 0;
        while jumps < MOST_MOMENTS {
            if self.stepper.step_now().await {
                return true;
            }
            // A plain task may hold an end, as in any test, so only without one is stillness final.
            let is_blocking = self.blocking.initialized();
            let is_closed = Handle::current().metrics().num_alive_tasks() == 0 && !is_blocking;
            if is_closed && self.scope.is_still() {
                self.refresh().await;
                if self.scope.is_still() {
                    return false;
                }
            }
            let mut threads = self.scope.outside_waits();
            threads.extend(is_blocking.then_some(None));
            threads.retain(|thread| *self.patience.entry(*thread).or_default() < MOST_MOMENTS);
            if threads.is_empty() && !is_blocking && self.jump().await {
                return true;
            }
            thread::park_timeout(MOMENT);
            let was_answered = self.stepper.step_now().await;
            for thread in &threads {
                let spent = self.patience.entry(*thread).or_default();
                *spent = if was_answered { 0 } else { *spent + 1 };
            }
            if was_answered {
                return true;
            }
            jumps = if threads.is_empty() { jumps + 1 } else { 0 };
            time::advance(JUMP.min(MOMENT * 2_u32.saturating_pow(jumps))).await;
        }
        false
    }

    /// Lets tokio jump from timer to timer, and says whether a goal has run. While a `spawn_blocking`
    /// runs it would wait in earnest, so the first of those ends this.
    async fn jump(&self) -> bool {
        let step = time::timeout(JUMP, poll_fn(|cx| self.stepper.poll_step(cx.waker())));
        let (step, blocking) = (pin!(step), pin!(self.blocking.wait()));
        matches!(select(step, blocking).await, Either::Left((Ok(()), _)))
    }
}
