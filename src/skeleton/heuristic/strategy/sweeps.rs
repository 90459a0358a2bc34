//! Strategies that sweep the whole board.

use std::sync::Arc;

use async_trait::async_trait;

use super::{FIRST_ROUND, Round, Strategy};
use crate::skeleton::heuristic::builder::{Builder, Manner};
use crate::skeleton::heuristic::model::Model;
use crate::skeleton::heuristic::prices::Aim;
use crate::skeleton::heuristic::shift::Shift;

/// A sweep for every word takes one step for so many that have been spent.
const SPENT_TO_SWEEP: u64 = 64;
/// With more words, a wide sweep for points is the likelier to place them all.
const FEW_WORDS: usize = 40;

/// One sweep for points, as wide as the round allows.
pub(super) struct WideSweep;

#[async_trait]
impl Strategy for WideSweep {
    fn steps(&self, round: &Round<'_>, length: u64) -> u64 {
        // A sweep much narrower than the last is unlikely to beat it.
        match round.is_cut_short && !round.is_all_in_reach {
            true => 0,
            false => length - length / 32,
        }
    }

    async fn run(&mut self, steps: u64, builder: &mut Builder, shift: &mut Shift) {
        builder.sweep(Manner::FromACorner, steps, shift).await;
    }
}

/// A sweep for a grid in which every letter is crossed, if the list has about the letters of one.
pub(super) struct SolidSweep;

#[async_trait]
impl Strategy for SolidSweep {
    fn steps(&self, round: &Round<'_>, length: u64) -> u64 {
        let instance = &round.model.instance;
        let cells = instance.size.area();
        match (cells * 4 / 3..=2 * cells).contains(&instance.letters()) {
            true => length / 3,
            false => 0,
        }
    }

    async fn run(&mut self, steps: u64, builder: &mut Builder, shift: &mut Shift) {
        builder.sweep(Manner::Solid, steps, shift).await;
    }
}

/// Sweeps that take every word to be required. Many narrow ones beat a wide one, since each learns
/// from those before.
#[derive(Default)]
pub(super) struct EveryWord(Option<Builder>);

#[async_trait]
impl Strategy for EveryWord {
    fn steps(&self, round: &Round<'_>, length: u64) -> u64 {
        match round.model.instance.entries.len() {
            _ if !round.is_all_in_reach => 0,
            ..=FEW_WORDS => length.saturating_mul(2),
            _ => length / 2,
        }
    }

    async fn run(&mut self, steps: u64, for_points: &mut Builder, shift: &mut Shift) {
        let builder = match &mut self.0 {
            Some(builder) => builder,
            None => {
                let instance = Arc::clone(&for_points.model.instance);
                let model = Model::new(instance, Aim::EveryWord, &mut shift.pace).await;
                self.0.insert(Builder::new(Arc::new(model), shift))
            }
        };
        let until = shift.now().saturating_add(steps);
        while shift.now() < until {
            let steps = FIRST_ROUND + shift.spent / SPENT_TO_SWEEP;
            builder.sweep(Manner::FromACorner, steps, shift).await;
        }
    }
}
