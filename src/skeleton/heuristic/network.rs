//! A small neural network that corrects the promise of a half-finished layout.
//!
//! Its first layer turns the features of one anchor into a few numbers, its [`Prospects`], which
//! layouts inherit with the anchor. The second layer judges a layout by their sums. A linear
//! model beside it estimates a move before it is made. All three depend on a [`Context`].

/// The features of an anchor, each the number of a row of weights.
pub(super) type Features = [u8; 15];
pub(super) const FEATURE_ROWS: usize = 189;
pub(super) const ANCHOR_UNITS: usize = 32;
pub(super) const PROSPECTS: usize = 4;
/// What the first layer makes of an anchor, in parts of [`FIXED_ONE`].
pub(super) type Prospects = [i16; PROSPECTS];
pub(super) const FIXED_ONE: f32 = 256.0;

/// The prospects of so many first anchors are added up apart as well.
pub(super) const FRONT: usize = 3;
pub(super) const INPUTS: usize = 16;
pub(super) const LAYOUT_UNITS: usize = 16;
/// What the second layer sees of a layout.
pub(super) type Inputs = [f32; INPUTS];

/// What is known of a move from its anchor alone, and from its word.
pub(super) const OPENING_TERMS: usize = 16;
pub(super) const MOVE_TERMS: usize = 8;
pub(super) const GLANCE_TERMS: usize = OPENING_TERMS + MOVE_TERMS;

pub(super) const CONTEXTS: usize = 8;
/// What all layouts of a level have in common: the kind of list, and how far they have come.
pub(super) type Context = [f32; CONTEXTS];

#[derive(Clone)]
pub(super) struct Network {
    pub(super) features: [[f32; ANCHOR_UNITS]; FEATURE_ROWS],
    pub(super) anchor_bias: [[f32; ANCHOR_UNITS]; CONTEXTS],
    pub(super) inputs: [[f32; LAYOUT_UNITS]; INPUTS],
    pub(super) layout_bias: [[f32; LAYOUT_UNITS]; CONTEXTS],
    pub(super) output: [f32; LAYOUT_UNITS],
    /// From the inputs straight to the output.
    pub(super) direct: [Inputs; CONTEXTS],
    pub(super) glance: [[f32; GLANCE_TERMS]; CONTEXTS],
}

impl Network {
    pub(super) const ZERO: Self = Self {
        features: [[0.0; _]; _],
        anchor_bias: [[0.0; _]; _],
        inputs: [[0.0; _]; _],
        layout_bias: [[0.0; _]; _],
        output: [0.0; _],
        direct: [[0.0; _]; _],
        glance: [[0.0; _]; _],
    };

    /// Every weight, in the order of the file that keeps them.
    pub(super) fn parts(&mut self) -> [&mut [f32]; 7] {
        [
            self.features.as_flattened_mut(),
            self.anchor_bias.as_flattened_mut(),
            self.inputs.as_flattened_mut(),
            self.layout_bias.as_flattened_mut(),
            &mut self.output,
            self.direct.as_flattened_mut(),
            self.glance.as_flattened_mut(),
        ]
    }
}

/// The network in one context, in the form that the beam's inner loop wants.
#[repr(align(64))]
pub(super) struct Evaluator {
    /// A row for every `u8`, so that indexing needs no check.
    features: [[i16; ANCHOR_UNITS]; 256],
    anchor_bias: [i16; ANCHOR_UNITS],
    inputs: [[f32; LAYOUT_UNITS]; INPUTS],
    layout_bias: [f32; LAYOUT_UNITS],
    output: [f32; LAYOUT_UNITS],
    direct: Inputs,
    pub(super) opening: [f32; OPENING_TERMS],
    pub(super) moving: [f32; MOVE_TERMS],
}

impl Evaluator {
    pub(super) fn new(network: &Network) -> Box<Self> {
        let row = |row| network.features.get(row).map_or([0; _], |row| fixed(*row));
        Box::new(Self {
            features: std::array::from_fn(row),
            anchor_bias: [0; _],
            inputs: network.inputs,
            layout_bias: [0.0; _],
            output: [0.0; _],
            direct: [0.0; _],
            opening: [0.0; _],
            moving: [0.0; _],
        })
    }

    pub(super) fn enter(&mut self, network: &Network, context: &Context) {
        self.anchor_bias = fixed(combine(&network.anchor_bias, context));
        self.layout_bias = combine(&network.layout_bias, context);
        self.output = network.output;
        self.direct = combine(&network.direct, context);
        let glance = combine(&network.glance, context);
        self.opening.copy_from_slice(&glance[..OPENING_TERMS]);
        self.moving.copy_from_slice(&glance[OPENING_TERMS..]);
    }

    /// Makes no correction, and estimates moves by these weights.
    pub(super) fn bypass(&mut self, opening: [f32; OPENING_TERMS], moving: [f32; MOVE_TERMS]) {
        (self.output, self.direct) = ([0.0; _], [0.0; _]);
        (self.opening, self.moving) = (opening, moving);
    }

    /// The first half of the units add to the prospects in turn, and the second half subtract.
    #[inline(always)]
    pub(super) fn prospects(&self, features: &Features) -> Prospects {
        let mut units = self.anchor_bias;
        for &feature in features {
            let row = &self.features[usize::from(feature)];
            for unit in 0..ANCHOR_UNITS {
                units[unit] = units[unit].wrapping_add(row[unit]);
            }
        }
        let mut net = [0_i16; ANCHOR_UNITS / 2];
        for unit in 0..ANCHOR_UNITS / 2 {
            net[unit] = units[unit].max(0) - units[unit + ANCHOR_UNITS / 2].max(0);
        }
        let mut half = [0_i16; 2 * PROSPECTS];
        for unit in 0..2 * PROSPECTS {
            half[unit] = net[unit].wrapping_add(net[unit + 2 * PROSPECTS]);
        }
        std::array::from_fn(|unit| half[unit].wrapping_add(half[unit + PROSPECTS]))
    }

    /// The correction, in corners.
    #[inline(always)]
    pub(super) fn layout(&self, inputs: &Inputs) -> f32 {
        let mut units = combine(&self.inputs, inputs);
        for (unit, bias) in units.iter_mut().zip(self.layout_bias) {
            *unit = if *unit + bias > 0.0 {
                *unit + bias
            } else {
                0.0
            };
        }
        dot(&self.output, &units) + dot(&self.direct, inputs)
    }
}

fn fixed<const N: usize>(row: [f32; N]) -> [i16; N] {
    row.map(|weight| (weight * FIXED_ONE + 0.5_f32.copysign(weight)) as i16)
}

/// The sum of `rows`, each times its factor.
#[inline(always)]
pub(super) fn combine<const N: usize, const ROWS: usize>(
    rows: &[[f32; N]; ROWS],
    factors: &[f32; ROWS],
) -> [f32; N] {
    let mut sum = [0.0; N];
    for (row, factor) in rows.iter().zip(factors) {
        for column in 0..N {
            sum[column] += factor * row[column];
        }
    }
    sum
}

/// Adds in four lanes, which is shorter work than one long chain and the same on every processor.
#[inline(always)]
pub(super) fn dot<const N: usize>(weights: &[f32; N], terms: &[f32; N]) -> f32 {
    let mut lanes: [f32; 4] = std::array::from_fn(|lane| weights[lane] * terms[lane]);
    for index in 4..N {
        lanes[index % 4] += weights[index] * terms[index];
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}
