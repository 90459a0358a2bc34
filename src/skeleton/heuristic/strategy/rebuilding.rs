//! The strategy that clears a part of the best layout and fills it again, over and over.

use async_trait::async_trait;

use super::{Round, Strategy};
use crate::skeleton::heuristic::builder::Builder;
use crate::skeleton::heuristic::shift::Shift;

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
