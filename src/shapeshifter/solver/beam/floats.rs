//! Sixteen numbers at a time, written as arrays for the compiler to vectorize.
//!
//! Only operations that IEEE 754 defines exactly are used, not the platform's logarithm or fused
//! multiplication, so every instruction set gives the same bits.

use std::ops::{Add, AddAssign, Div, Mul, Sub};

pub(super) const LANES: usize = 16;
const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// One number for each of sixteen windows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Floats(pub(super) [f32; LANES]);

impl Floats {
    pub(super) const ZERO: Self = Self::splat(0.0);

    #[inline(always)]
    pub(super) const fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub(super) fn load(values: &[f32], start: usize) -> Self {
        let mut loaded = Self::ZERO;
        loaded.0.copy_from_slice(&values[start..start + LANES]);
        loaded
    }

    #[inline(always)]
    fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        for value in &mut self.0 {
            *value = change(*value);
        }
        self
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn at_least(self, floor: f32) -> Self {
        self.map(|value| if value > floor { value } else { floor })
    }

    #[inline(always)]
    pub(super) fn clamp(self, floor: f32, ceiling: f32) -> Self {
        self.at_least(floor)
            .map(|value| if value < ceiling { value } else { ceiling })
    }

    #[inline(always)]
    pub(super) fn log2(self) -> Self {
        keep_loop_scalar();
        self.map(log2)
    }

    #[inline(always)]
    pub(super) fn exp2(self) -> Self {
        keep_loop_scalar();
        self.map(exp2)
    }
}

/// Stops the compiler from vectorizing the surrounding loop across its iterations, with slow
/// gathers, when each iteration is a vector already.
#[inline(always)]
pub(super) fn keep_loop_scalar() {
    std::hint::black_box(());
}

/// Within 0.0001 of the logarithm of a positive, normal number.
#[inline(always)]
pub(super) fn log2(value: f32) -> f32 {
    use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};
    let exponent = value.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i32 >> MANTISSA_BITS;
    let near_one = f32::from_bits(
        value
            .to_bits()
            .wrapping_sub((exponent << MANTISSA_BITS) as u32),
    );
    // The series of the area hyperbolic tangent.
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    exponent as f32 + ratio * (2.0 * LOG2_E + ratio * ratio * (2.0 / 3.0 * LOG2_E))
}

/// Within 0.01% of 2 to a power between -120 and 120.
#[inline(always)]
pub(super) fn exp2(power: f32) -> f32 {
    let whole = round(power);
    let rest = (power - whole as f32) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0))));
    f32::from_bits(
        series
            .to_bits()
            .wrapping_add((whole << MANTISSA_BITS) as u32),
    )
}

/// The integer nearest to a small number. Unlike a cast, this compiles to vector code.
#[inline(always)]
pub(super) fn round(value: f32) -> i32 {
    /// Adding this pushes the fraction out of the mantissa.
    const SHIFTER: f32 = (3 << (MANTISSA_BITS - 1)) as f32;
    (value + SHIFTER).to_bits().wrapping_sub(SHIFTER.to_bits()) as i32
}

macro_rules! lanewise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Floats {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
    )*};
}

lanewise!(Add add, Sub sub, Mul mul, Div div);

impl AddAssign for Floats {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_and_powers_are_as_close_as_stated() {
        for step in -12_000..=12_000 {
            let power = step as f32 / 100.0;
            assert!((exp2(power) / power.exp2() - 1.0).abs() < 1e-4, "2^{power}");
            assert!((log2(power.exp2()) - power).abs() < 1e-4, "log 2^{power}");
        }
    }
}
