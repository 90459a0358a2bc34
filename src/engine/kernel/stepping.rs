//! Running a node one poll at a time, in an order that the caller chooses and no clock affects.

use std::future::poll_fn;
use std::task::{Poll, Waker, ready};

use super::table::Table;
use super::{Scheduler, context, coop::QUANTUM};
use crate::random::Rng;

type Look<R> = fn(&mut Table) -> R;

/// How many polls a seeded node makes before tokio's other tasks get their turn.
const POLLS_IN_TURN: u32 = 64;

impl Scheduler {
    /// Makes what the node's goals draw at random depend on `seed` alone.
    pub fn seed(&mut self, seed: u64) {
        let mut table = self.runner.home.lock();
        (table.is_seeded, table.rng) = (true, Rng::new(seed));
    }

    /// Waits for a runnable goal, and then looks at the table. Gives nothing at the node's end.
    pub fn poll_runnable<R>(&mut self, waker: &Waker, look: Look<R>) -> Poll<Option<R>> {
        context::enter(self.runner.home, self.venue, || {
            loop {
                let mut table = self.attend();
                if table.queue.descend() {
                    return Poll::Ready(Some(look(&mut table)));
                }
                if !ready!(self.runner.home.sleep(table, waker)) {
                    return Poll::Ready(None);
                }
            }
        })
    }

    /// Polls the goal whose index in the top level is chosen, if any. Says whether it has ended.
    pub fn step(&mut self, fuel: u32, choose: impl FnOnce(&mut Table) -> Option<usize>) -> bool {
        context::enter(self.runner.home, self.venue, || {
            let mut table = self.runner.home.lock();
            let chosen = choose(&mut table).map(|index| table.queue.line().swap(0, index));
            let goal = chosen.and_then(|()| table.start_next());
            drop(table);
            goal.is_some_and(|goal| self.runner.run(goal, fuel).is_none())
        })
    }

    /// Runs any goal of the top level next, with any quantum, until the node ends.
    pub async fn run_shuffled(mut self) {
        let quantum = |table: &mut Table| QUANTUM >> table.rng.below(QUANTUM.ilog2() as usize + 1);
        let any = |table: &mut Table| Some(table.rng.below(table.queue.line().len()));
        let mut polls = 0_u32;
        while let Some(fuel) = poll_fn(|cx| self.poll_runnable(cx.waker(), quantum)).await {
            self.step(fuel, any);
            polls = (polls + 1) % POLLS_IN_TURN;
            if polls == 0 {
                tokio::task::yield_now().await;
            }
        }
    }

    /// Takes out the idle goals that are `wanted`, so that nothing which happens next can wake them.
    /// The result drops them, as an abort would.
    #[cfg(feature = "test-util")]
    pub fn seize(&self, wanted: &dyn Fn(super::Id) -> bool) -> impl FnOnce() + use<> {
        let (mut runner, venue, mut table) = (self.runner, self.venue, self.runner.home.lock());
        let slots = 0..table.slots.len();
        let goals = Vec::from_iter(slots.filter_map(|slot| table.start_idle(slot, wanted)));
        move || {
            for mut goal in goals {
                goal.aborted = true;
                context::enter(runner.home, venue, || runner.run(goal, 1));
            }
        }
    }
}
