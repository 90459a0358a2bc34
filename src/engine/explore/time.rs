//! How time passes in a run while no goal can do anything.
//!
//! It jumps to the next timer, unless a thread may be at work. Then it passes at its real speed, until
//! the explorer has waited so long for that kind of thread that it stops doing so.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::Poll;
use std::thread;
use std::time::Duration;

use futures::future::{Either, select};
use futures::task::AtomicWaker;
use tokio::runtime::Builder;
use tokio::time;

use super::stepper::Stepper;
use crate::engine::deadlock::Scope;
use crate::engine::stall::Site;

/// The real time that threads get at once, and how many such moments make up the patience for one.
const MOMENT: Duration = Duration::from_millis(1);
pub(super) const MOST_MOMENTS: u32 = 2000;

/// The furthest that time jumps before threads get a moment.
const JUMP: Duration = Duration::from_secs(24 * 60 * 60);

/// The moments spent in vain, over all runs: on ends made at each site, and on `spawn_blocking`.
#[derive(Default)]
pub(super) struct Patience(BTreeMap<Option<Site>, u32>);

/// Notices the first use of `spawn_blocking`. While such a call runs, tokio lets no time jump.
#[derive(Default)]
pub(super) struct BlockingPool {
    is_used: AtomicBool,
    explorer: AtomicWaker,
}

impl BlockingPool {
    pub fn watch(builder: &mut Builder) -> Arc<Self> {
        let pool = Arc::<Self>::default();
        // The explorer's waker keeps the runtime, and so this closure, alive.
        let seen = Arc::downgrade(&pool);
        builder.thread_name_fn(move || {
            if let Some(pool) = seen.upgrade() {
                pool.is_used.store(true, SeqCst);
                pool.explorer.wake();
            }
            "tokio-blocking".into()
        });
        pool
    }

    pub fn is_used(&self) -> bool {
        self.is_used.load(SeqCst)
    }

    async fn first_use(&self) {
        poll_fn(|cx| {
            self.explorer.register(cx.waker());
            if self.is_used() {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
        .await;
    }
}

pub(super) enum Passed {
    /// A goal has run.
    Step,
    /// A moment, in which a thread that is still waited for did nothing.
    Moment,
    /// As much time as was allowed.
    Jump,
}

impl Patience {
    /// Lets some time pass. It has done so `jumps` times since a goal last ran.
    pub async fn pass(
        &mut self,
        stepper: &Stepper,
        scope: &Scope,
        pool: &BlockingPool,
        jumps: u32,
    ) -> Passed {
        let blocking = pool.is_used().then_some(None);
        let mut threads =
            Vec::from_iter(scope.outside_waits().into_iter().map(Some).chain(blocking));
        threads.retain(|thread| *self.0.entry(*thread).or_default() < MOST_MOMENTS);
        if threads.is_empty() && blocking.is_none() {
            let step = time::timeout(JUMP, poll_fn(|cx| stepper.poll_step(cx.waker())));
            if let Either::Left((Ok(()), _)) = select(pin!(step), pin!(pool.first_use())).await {
                return Passed::Step;
            }
            thread::park_timeout(MOMENT);
            return Passed::Jump;
        }
        thread::park_timeout(MOMENT);
        let was_answered = stepper.step_now().await;
        for thread in &threads {
            self.0
                .entry(*thread)
                .and_modify(|spent| *spent = if was_answered { 0 } else { *spent + 1 });
        }
        if was_answered {
            return Passed::Step;
        }
        if threads.is_empty() {
            time::advance(JUMP.min(MOMENT * 2_u32.saturating_pow(jumps))).await;
            return Passed::Jump;
        }
        time::advance(MOMENT).await;
        Passed::Moment
    }
}
