//! What a run teaches: which layouts had better descendants than their promise foretold.
//!
//! A layout with promise p should leave a share of the later beam that is proportional to
//! exp(p / T). An example is one layout drawn by the share that it did leave, and one drawn by
//! the share that was expected. Where the promise is right, nothing tells the two apart.

use super::journal::{Features, Level, Trial};
use crate::random::Rng;
use crate::skeleton::heuristic::front::network::{Context, GLANCE_TERMS, Inputs};

/// T, in corners.
pub(super) const TEMPERATURE: f32 = 0.85;
/// The part of a layout's share that comes from its descendants, and not from its own promise:
/// the lambda of temporal-difference learning.
const PERSISTENCE: f32 = 0.7;
const EXAMPLES_A_LEVEL: usize = 48;
/// Within so many levels of the best layout, only final scores count.
const ENDGAME: usize = 5;

pub(super) struct Example {
    pub(super) context: Context,
    /// The one that was drawn by its descendants comes first.
    pub(super) layouts: [Layout; 2],
    /// The difference of the glances at two such moves, and of their terms.
    pub(super) glance: f32,
    pub(super) terms: [f32; GLANCE_TERMS],
}

pub(super) struct Layout {
    pub(super) anchors: Vec<Features>,
    pub(super) inputs: Inputs,
    pub(super) correction: f32,
}

/// `corner` is the points that a corner is worth.
pub(super) fn draw(levels: &[Level], corner: f32, rng: &mut Rng) -> Vec<Example> {
    let points = |trial: &Trial| trial.judged.as_ref()?.points;
    let best_of = |level: &Level| level.trials.iter().filter_map(points).max();
    let mut examples = Vec::new();
    let Some((Some(best), last)) = levels.iter().map(best_of).zip(0_usize..).max() else {
        return examples;
    };
    let mut shares: Vec<f32> = Vec::new();
    for (depth, level) in levels.iter().enumerate().rev() {
        let expected = softmax(level, |trial| Some(trial.judged.as_ref()?.promise));
        let mut earned = vec![0.0; level.trials.len()];
        let children = levels.get(depth + 1).map_or(&[][..], |next| &next.trials);
        for (child, share) in children.iter().zip(&shares) {
            child.parent.inspect(|&parent| earned[parent] += share);
        }
        if depth + ENDGAME >= last {
            for (earned, trial) in earned.iter_mut().zip(&level.trials) {
                let behind = points(trial).map_or(f32::INFINITY, |points| (best - points) as f32);
                *earned += (-behind / corner / TEMPERATURE).exp();
            }
            shares.clone_from(&earned);
        } else {
            let total = earned.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            let blend =
                |(earned, expected)| PERSISTENCE * earned / total + (1.0 - PERSISTENCE) * expected;
            shares = earned.iter().zip(&expected).map(blend).collect();
        }
        if depth <= last
            && level
                .trials
                .first()
                .is_some_and(|trial| trial.parent.is_some())
        {
            let estimated = softmax(level, |trial| Some(trial.estimate));
            let lotteries = [earned, expected, estimated].map(Lottery::new);
            let trials = |_| {
                lotteries
                    .each_ref()
                    .map(|lottery| &level.trials[lottery.draw(rng)])
            };
            examples.extend(
                (0..EXAMPLES_A_LEVEL)
                    .map(trials)
                    .filter_map(|trials| example(level, trials)),
            );
        }
    }
    examples
}

/// From trials drawn by their descendants, by their promise and by their estimate.
fn example(level: &Level, [good, usual, glanced]: [&Trial; 3]) -> Option<Example> {
    Some(Example {
        context: level.context,
        layouts: [layout(level, good)?, layout(level, usual)?],
        glance: good.glance - glanced.glance,
        terms: std::array::from_fn(|term| good.terms[term] - glanced.terms[term]),
    })
}

fn layout(level: &Level, trial: &Trial) -> Option<Layout> {
    let judged = trial.judged.as_ref()?;
    Some(Layout {
        anchors: level.anchors[judged.anchors.clone()].to_vec(),
        inputs: judged.inputs,
        correction: judged.correction,
    })
}

fn softmax(level: &Level, worth: impl Fn(&Trial) -> Option<f32>) -> Vec<f32> {
    let best = level
        .trials
        .iter()
        .filter_map(&worth)
        .fold(f32::MIN, f32::max);
    let weight = |trial| worth(trial).map_or(0.0, |worth| ((worth - best) / TEMPERATURE).exp());
    let weights: Vec<f32> = level.trials.iter().map(weight).collect();
    let total = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    weights.iter().map(|weight| weight / total).collect()
}

/// Running totals of chances.
struct Lottery(Vec<f32>);

impl Lottery {
    fn new(mut chances: Vec<f32>) -> Self {
        for index in 1..chances.len() {
            chances[index] += chances[index - 1];
        }
        Self(chances)
    }

    fn draw(&self, rng: &mut Rng) -> usize {
        let last = self.0.len() - 1;
        let ticket = rng.unit() * self.0[last];
        self.0.partition_point(|&total| total <= ticket).min(last)
    }
}
