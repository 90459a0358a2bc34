//! The tasks: a quick constructor, then an improver for each thread.
//!
//! An improver works in rounds, each longer than the one before. In a round, each strategy of
//! [the list](strategy::all) runs for its share of the steps.

use std::sync::Arc;

use super::builder::{Builder, Manner};
use super::model::Model;
use super::prices::Aim;
use super::shift::Shift;
use super::strategy::{self, FIRST_ROUND, Round};
use crate::search::{self, Step, Task};
use crate::skeleton::Layout;
use crate::skeleton::exact::level_by_size;
use crate::skeleton::instance::Instance;
use crate::vector::Instructions;

/// While words must be chosen, each round is this many times as long as the one before.
const GROWTH: u64 = 8;
/// Under a deadline, the last round takes all that is left, which is this many rounds at least.
const LAST_ROUND: u64 = 16;
/// The index of a list with more letters takes so long that a lone word is offered first.
const QUICKLY_INDEXED: usize = 50_000;

/// Where a proof is likely, the improvers run this many levels below the exact search. They get the
/// time back when it sees that the proof is out of reach, and lowers itself further.
const LEVELS_BELOW_A_PROOF: u32 = 3;
/// A proof that deserves this level of priority or a lower one is all but hopeless. Preparing it
/// would cost a short search much, so it waits for the end of an improver's round after these steps.
const HOPELESS_LEVEL: u32 = 8;
const STEPS_BEFORE_HOPELESS: u64 = 8_000;

type Exact = Option<Box<dyn Task<Layout>>>;

/// The root task. It finds a first layout, then hands over to the improvers and to `exact`.
pub(super) fn constructor(
    instance: Arc<Instance>,
    instructions: Instructions,
    mut exact: Exact,
) -> impl Task<Layout> {
    search::paced("skeleton constructor", async move |pace, slice| {
        let mut shift = Shift::new(&instance, instructions, pace, slice);
        let offer_best_word = |shift: &Shift| {
            let layout = instance.layout(instance.alone(|entry| entry.worth().0));
            layout.map(|layout| shift.slice.offer(layout)).ok()
        };
        if instance.letters() > QUICKLY_INDEXED {
            offer_best_word(&shift);
        }
        let model = Arc::new(Model::new(Arc::clone(&instance), Aim::Points, &mut shift.pace).await);
        let mut builder = Builder::new(Arc::clone(&model), &mut shift);
        builder.sweep(Manner::Extending, 0, &mut shift).await;
        offer_best_word(&shift);

        let proof_level = exact.as_ref().map(|_| level_by_size(&instance));
        let levels = LEVELS_BELOW_A_PROOF * u32::from(proof_level == Some(0));
        shift.slice.with(|slice| {
            let may_wait = proof_level >= Some(HOPELESS_LEVEL) && slice.best_score().is_some();
            if let Some(exact) = exact.take_if(|_| !may_wait) {
                slice.spawn(exact);
            }
            for _ in 0..slice.threads() {
                let improver = improver(Arc::clone(&model), instructions, exact.take());
                slice.spawn_lower(levels, improver);
            }
        });
        Step::Done
    })
}

fn improver(model: Arc<Model>, instructions: Instructions, mut exact: Exact) -> impl Task<Layout> {
    search::paced("skeleton improver", async move |pace, slice| {
        let mut shift = Shift::new(&model.instance, instructions, pace, slice);
        let mut builder = Builder::new(Arc::clone(&model), &mut shift);
        let (mut strategies, mut steps, mut last_took) = (strategy::all(), FIRST_ROUND, 0);
        loop {
            let (began, round) = (shift.now(), Round::new(&model, last_took, &shift));
            // One wide sweep beats many narrow ones, unless the aim is every word.
            let length = match round.is_all_in_reach {
                true => steps.min(round.left / 3).max(FIRST_ROUND),
                false if round.left / LAST_ROUND < steps => round.left,
                false => steps,
            };
            for strategy in &mut strategies {
                let steps = strategy.steps(&round, length).min(shift.left());
                if steps > 0 {
                    strategy.run(steps, &mut builder, &mut shift).await;
                }
            }
            if let Some(exact) = exact.take_if(|_| shift.spent >= STEPS_BEFORE_HOPELESS) {
                shift.slice.with(|slice| slice.spawn(exact));
            }
            shift.spend(1).await;
            last_took = shift.now().saturating_sub(began).clamp(1, length.max(1));
            steps = match round.is_all_in_reach {
                true => length.saturating_add(length / 4),
                false => last_took.max(FIRST_ROUND).saturating_mul(GROWTH),
            };
        }
    })
}
