//! Gradient descent on the logistic loss of telling the two sides of each example apart.

use super::examples::{Example, Layout, TEMPERATURE};
use crate::skeleton::heuristic::front::network::{
    ANCHOR_UNITS, Context, FRONT, Inputs, LAYOUT_UNITS, Network, PROSPECTS, add, combine, dot,
};

/// Adam's memories of the gradient and of its square.
const MOMENTUM: f32 = 0.9;
const SQUARE_MOMENTUM: f32 = 0.99;
/// Keeps the rows of rare features from taking large steps.
const LEAST_SLOPE: f32 = 0.05;
/// For each part of the network, how strongly its weights are drawn to zero.
const DECAYS: [f32; 7] = [0.01, 0.01, 0.01, 0.01, 0.01, 0.0, 0.0];

pub(super) struct Adam {
    mean: Network,
    square: Network,
    steps: i32,
}

impl Adam {
    pub(super) fn new() -> Self {
        Self {
            mean: Network::ZERO,
            square: Network::ZERO,
            steps: 0,
        }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, network: &mut Network, batch: &[&Example], rate: f32) {
        let mut gradient = gradient(network, batch);
        self.steps += 1;
        let rate = rate * (1.0 - SQUARE_MOMENTUM.powi(self.steps)).sqrt();
        let (weights, slopes) = (network.parts(), gradient.parts());
        let (means, squares) = (self.mean.parts(), self.square.parts());
        for (part, decay) in DECAYS.into_iter().enumerate() {
            let memories = means[part].iter_mut().zip(&mut *squares[part]);
            for ((weight, slope), (mean, square)) in
                weights[part].iter_mut().zip(&*slopes[part]).zip(memories)
            {
                // The small terms keep the memories clear of subnormal numbers, which are slow.
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + 1e-12;
                *square =
                    SQUARE_MOMENTUM * *square + (1.0 - SQUARE_MOMENTUM) * slope * slope + 1e-12;
                *weight += rate * (*mean / (square.sqrt() + LEAST_SLOPE) - decay * *weight);
            }
        }
    }
}

/// The direction in which the loss falls. A gain is a change from the network that played.
#[inline(always)]
fn gradient(network: &Network, batch: &[&Example]) -> Network {
    let pull_of = |gain: f32| 1.0 / (1.0 + (gain / TEMPERATURE).clamp(-20.0, 20.0).exp());
    let (mut gradient, mut passes) = (Network::ZERO, [Pass::default(), Pass::default()]);
    for example in batch {
        let (context, [good, usual]) = (&example.context, &example.layouts);
        let pull = pull_of(
            (passes[0].forward(network, context, good) - good.correction)
                - (passes[1].forward(network, context, usual) - usual.correction),
        );
        passes[0].backward(network, context, good, pull, &mut gradient);
        passes[1].backward(network, context, usual, -pull, &mut gradient);

        let pull =
            pull_of(dot(&combine(&network.glance, context), &example.terms) - example.glance);
        spread(
            &mut gradient.glance,
            context,
            &example.terms.map(|term| term * pull),
        );
    }
    gradient
}

/// The network's work on one layout, in floating point and with all its steps kept.
#[derive(Default)]
pub(super) struct Pass {
    anchors: Vec<[f32; ANCHOR_UNITS]>,
    inputs: Inputs,
    units: [f32; LAYOUT_UNITS],
}

fn sign(unit: usize) -> f32 {
    if unit < ANCHOR_UNITS / 2 { 1.0 } else { -1.0 }
}

impl Pass {
    #[inline(always)]
    pub(super) fn forward(&mut self, network: &Network, context: &Context, layout: &Layout) -> f32 {
        let bias = combine(&network.anchor_bias, context);
        self.anchors.clear();
        let mut totals = [[0.0; ANCHOR_UNITS]; 2];
        for (rank, features) in layout.anchors.iter().enumerate() {
            let mut units = bias;
            for &feature in features {
                add(&mut units, &network.features[usize::from(feature)]);
            }
            let units = units.map(|unit| unit.max(0.0));
            add(&mut totals[0], &units);
            if rank < FRONT {
                add(&mut totals[1], &units);
            }
            self.anchors.push(units);
        }
        self.inputs = layout.inputs;
        self.inputs[..2 * PROSPECTS].fill(0.0);
        for (which, total) in totals.iter().enumerate() {
            for (unit, total) in total.iter().enumerate() {
                self.inputs[which * PROSPECTS + unit % PROSPECTS] += sign(unit) * total;
            }
        }
        self.units = combine(&network.inputs, &self.inputs);
        add(&mut self.units, &combine(&network.layout_bias, context));
        self.units = self.units.map(|unit| unit.max(0.0));
        dot(&network.output, &self.units) + dot(&combine(&network.direct, context), &self.inputs)
    }

    /// Adds `pull` times the gradient of the output.
    #[inline(always)]
    pub(super) fn backward(
        &self,
        network: &Network,
        context: &Context,
        layout: &Layout,
        pull: f32,
        gradient: &mut Network,
    ) {
        add(&mut gradient.output, &self.units.map(|unit| unit * pull));
        spread(
            &mut gradient.direct,
            context,
            &self.inputs.map(|input| input * pull),
        );
        let by_unit = where_active(&self.units, &network.output.map(|weight| weight * pull));
        spread(&mut gradient.layout_bias, context, &by_unit);
        spread(&mut gradient.inputs, &self.inputs, &by_unit);

        let direct = combine(&network.direct, context);
        let by_input: [f32; 2 * PROSPECTS] = std::array::from_fn(|input| {
            pull * direct[input] + dot(&network.inputs[input], &by_unit)
        });
        let behind: [f32; ANCHOR_UNITS] =
            std::array::from_fn(|unit| sign(unit) * by_input[unit % PROSPECTS]);
        let at_front = std::array::from_fn(|unit| {
            behind[unit] + sign(unit) * by_input[PROSPECTS + unit % PROSPECTS]
        });
        let mut by_bias = [0.0; ANCHOR_UNITS];
        for (rank, (units, features)) in self.anchors.iter().zip(&layout.anchors).enumerate() {
            let by_unit = where_active(units, if rank < FRONT { &at_front } else { &behind });
            add(&mut by_bias, &by_unit);
            for &feature in features {
                add(&mut gradient.features[usize::from(feature)], &by_unit);
            }
        }
        spread(&mut gradient.anchor_bias, context, &by_bias);
    }
}

#[inline(always)]
fn where_active<const N: usize>(units: &[f32; N], slopes: &[f32; N]) -> [f32; N] {
    std::array::from_fn(|unit| if units[unit] > 0.0 { slopes[unit] } else { 0.0 })
}

/// Adds `slopes` to each row, times that row's factor.
#[inline(always)]
pub(super) fn spread<const N: usize, const ROWS: usize>(
    rows: &mut [[f32; N]; ROWS],
    factors: &[f32; ROWS],
    slopes: &[f32; N],
) {
    for (row, factor) in rows.iter_mut().zip(factors) {
        add(row, &slopes.map(|slope| slope * factor));
    }
}
