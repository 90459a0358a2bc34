//! A small neural network that corrects the promise of a half-finished layout.
//!
//! Its first layer turns the features of one anchor into a few numbers, its [`Prospects`], which
//! layouts inherit with the anchor. The second layer judges a layout by their sums. A linear
//! model beside it estimates a move before it is made. All three depend on a [`Context`].

/// Each feature of an anchor is the number of a row of weights.
pub(crate) const FEATURE_ROWS: usize = 189;
pub(crate) const ANCHOR_UNITS: usize = 32;
pub(crate) const PROSPECTS: usize = 4;
/// What the first layer makes of an anchor.
pub(crate) type Prospects = [f32; PROSPECTS];
/// The first layer counts in so many parts.
const FIXED_ONE: f32 = 256.0;

/// The prospects of so many first anchors are added up apart as well.
pub(crate) const FRONT: usize = 3;
pub(crate) const INPUTS: usize = 16;
pub(crate) const LAYOUT_UNITS: usize = 16;
/// What the second layer sees of a layout.
pub(crate) type Inputs = [f32; INPUTS];

/// What is known of a move from its anchor alone, and from its word.
pub(crate) const OPENING_TERMS: usize = 16;
/// The word's terms are those of the room that it takes, and two of its own.
pub(crate) const ROOM_TERMS: usize = 6;
pub(crate) const MOVE_TERMS: usize = ROOM_TERMS + 2;
pub(crate) const GLANCE_TERMS: usize = OPENING_TERMS + MOVE_TERMS;

pub(crate) const CONTEXTS: usize = 8;
/// What all layouts of a level have in common: the kind of list, and how far they have come.
pub(crate) type Context = [f32; CONTEXTS];

#[derive(Clone)]
pub(crate) struct Network {
    pub(crate) features: [[f32; ANCHOR_UNITS]; FEATURE_ROWS],
    pub(crate) anchor_bias: [[f32; ANCHOR_UNITS]; CONTEXTS],
    pub(crate) inputs: [[f32; LAYOUT_UNITS]; INPUTS],
    pub(crate) layout_bias: [[f32; LAYOUT_UNITS]; CONTEXTS],
    pub(crate) output: [f32; LAYOUT_UNITS],
    /// From the inputs straight to the output.
    pub(crate) direct: [Inputs; CONTEXTS],
    pub(crate) glance: [[f32; GLANCE_TERMS]; CONTEXTS],
}

impl Network {
    pub(crate) const ZERO: Self = Self {
        features: [[0.0; _]; _],
        anchor_bias: [[0.0; _]; _],
        inputs: [[0.0; _]; _],
        layout_bias: [[0.0; _]; _],
        output: [0.0; _],
        direct: [[0.0; _]; _],
        glance: [[0.0; _]; _],
    };

    /// Every weight, in the order of the file that keeps them.
    pub(crate) fn parts(&mut self) -> [&mut [f32]; 7] {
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
pub(crate) struct Evaluator {
    /// A row for every `u8`, so that indexing needs no check.
    features: [[i16; ANCHOR_UNITS]; 256],
    pub(crate) anchor_bias: [i16; ANCHOR_UNITS],
    inputs: [[f32; LAYOUT_UNITS]; INPUTS],
    layout_bias: [f32; LAYOUT_UNITS],
    output: [f32; LAYOUT_UNITS],
    direct: Inputs,
    pub(crate) opening: [f32; OPENING_TERMS],
    pub(crate) moving: [f32; MOVE_TERMS],
}

impl Evaluator {
    pub(crate) fn new(network: &Network) -> Box<Self> {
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

    pub(crate) fn enter(&mut self, network: &Network, context: &Context) {
        self.anchor_bias = fixed(combine(&network.anchor_bias, context));
        self.layout_bias = combine(&network.layout_bias, context);
        self.output = network.output;
        self.direct = combine(&network.direct, context);
        let glance = combine(&network.glance, context);
        self.opening.copy_from_slice(&glance[..OPENING_TERMS]);
        self.moving.copy_from_slice(&glance[OPENING_TERMS..]);
    }

    /// Makes no correction, and estimates moves by these weights.
    pub(crate) fn bypass(&mut self, opening: [f32; OPENING_TERMS], moving: [f32; MOVE_TERMS]) {
        (self.output, self.direct) = ([0.0; _], [0.0; _]);
        (self.opening, self.moving) = (opening, moving);
    }

    #[inline(always)]
    pub(crate) fn add_feature(&self, units: &mut [i16; ANCHOR_UNITS], feature: u32) {
        let row = &self.features[feature as usize % 256];
        for unit in 0..ANCHOR_UNITS {
            units[unit] = units[unit].wrapping_add(row[unit]);
        }
    }

    /// The first half of the units add to the prospects in turn, and the second half subtract.
    #[inline(always)]
    pub(crate) fn prospects(units: &[i16; ANCHOR_UNITS]) -> Prospects {
        // Unless they go through memory, the compiler adds the units up a few at a time.
        let units = std::hint::black_box(units);
        let mut net = [0_i16; ANCHOR_UNITS / 2];
        for unit in 0..ANCHOR_UNITS / 2 {
            net[unit] = units[unit].max(0) - units[unit + ANCHOR_UNITS / 2].max(0);
        }
        let mut half = [0_i16; 2 * PROSPECTS];
        for unit in 0..2 * PROSPECTS {
            half[unit] = net[unit].wrapping_add(net[unit + 2 * PROSPECTS]);
        }
        let sum = |unit: usize| half[unit].wrapping_add(half[unit + PROSPECTS]);
        std::array::from_fn(|unit| f32::from(sum(unit)) / FIXED_ONE)
    }

    /// The correction, in corners.
    #[inline(always)]
    pub(crate) fn layout(&self, inputs: &Inputs) -> f32 {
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

#[inline(always)]
pub(crate) fn add<const N: usize>(sum: &mut [f32; N], terms: &[f32; N]) {
    for (sum, term) in sum.iter_mut().zip(terms) {
        *sum += term;
    }
}

/// The sum of `rows`, each times its factor.
#[inline(always)]
pub(crate) fn combine<const N: usize, const ROWS: usize>(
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
pub(crate) fn dot<const N: usize>(weights: &[f32; N], terms: &[f32; N]) -> f32 {
    let mut lanes: [f32; 4] = std::array::from_fn(|lane| weights[lane] * terms[lane]);
    for index in 4..N {
        lanes[index % 4] += weights[index] * terms[index];
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}
