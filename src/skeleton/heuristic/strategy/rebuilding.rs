//! Strategies that clear a part of the best layout and fill it again, over and over.

use async_trait::async_trait;

use super::{Round, Strategy};
use crate::skeleton::heuristic::builder::Builder;
use crate::skeleton::heuristic::shift::Shift;

/// The most steps for a caller's layout, before anything else is tried.
const RESUMING_STEPS: u64 = 1_000_000;

/// Works on the layout that the caller gave.
pub(super) struct Resuming;

#[async_trait]
impl Strategy for Resuming {
    fn steps(&self, round: &Round<'_>, _: u64) -> u64 {
        match round.has_start && !round.is_all_in_reach {
            true => (round.left / 3).min(RESUMING_STEPS),
            false => 0,
        }
    }

    async fn run(&mut self, steps: u64, builder: &mut Builder, shift: &mut Shift) {
        Polishing.run(steps, builder, shift).await;
    }
}

/// Works on what the sweeps found, and uses up the end of the budget.
pub(super) struct Polishing;

#[async_trait]
impl Strategy for Polishing {
    fn steps(&self, round: &Round<'_>, length: u64) -> u64 {
        match round {
            _ if round.is_all_in_reach => length / 4,
            _ if round.is_cut_short => round.left,
            _ => length / 32,
        }
    }

    async fn run(&mut self, steps: u64, builder: &mut Builder, shift: &mut Shift) {
        let until = shift.now().saturating_add(steps);
        while shift.now() < until {
            builder.rebuild(shift).await;
        }
    }
}
