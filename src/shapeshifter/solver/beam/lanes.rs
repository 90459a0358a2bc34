//! Operations on vectors of integers, for each instruction set.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::{arch::x86_64::*, mem::transmute};

use crate::vector::{Instructions, Level};

pub(super) const WORDS: usize = 32;

/// A vector of 16-bit integers.
pub(super) type Words = [i16; WORDS];

/// Defines an operation on words by its AVX-512 and AVX2 instructions and by what it does to a lane.
macro_rules! lanewise {
    ($(#[$doc:meta])* $name:ident, $avx512:ident, $avx2:ident, $lane:expr) => {
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name(self, left: Words, right: Words) -> Words {
            match self.level() {
                Level::Portable => std::array::from_fn(|lane| $lane(left[lane], right[lane])),
                // SAFETY: the level proves that the processor has the instruction, and words and
                // registers are plain bits of one size.
                #[cfg(target_arch = "x86_64")]
                Level::Avx2 => unsafe {
                    let [left, right] = transmute::<[Words; 2], [[__m256i; 2]; 2]>([left, right]);
                    transmute::<[__m256i; 2], Words>([$avx2(left[0], right[0]), $avx2(left[1], right[1])])
                },
                // SAFETY: as above.
                #[cfg(target_arch = "x86_64")]
                Level::Avx512 => unsafe {
                    let [left, right] = transmute::<[Words; 2], [__m512i; 2]>([left, right]);
                    transmute::<__m512i, Words>($avx512(left, right))
                },
            }
        }
    };
}

impl Instructions {
    lanewise!(add, _mm512_add_epi16, _mm256_add_epi16, i16::wrapping_add);
    lanewise!(
        subtract,
        _mm512_sub_epi16,
        _mm256_sub_epi16,
        i16::wrapping_sub
    );
    lanewise!(
        multiply,
        _mm512_mullo_epi16,
        _mm256_mullo_epi16,
        i16::wrapping_mul
    );
    lanewise!(
        /// The lesser of each pair, read as unsigned.
        least,
        _mm512_min_epu16,
        _mm256_min_epu16,
        |left, right| (left as u16).min(right as u16) as i16
    );

    #[inline(always)]
    pub(super) fn widen(self, bytes: &[i8; WORDS]) -> Words {
        match self.level() {
            Level::Portable => bytes.map(i16::from),
            // SAFETY: the level proves that the processor has the instructions, and arrays of
            // integers and registers are plain bits of one size.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                let [low, high] = transmute::<[i8; WORDS], [__m128i; 2]>(*bytes);
                transmute::<[__m256i; 2], Words>([
                    _mm256_cvtepi8_epi16(low),
                    _mm256_cvtepi8_epi16(high),
                ])
            },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                let bytes = transmute::<[i8; WORDS], __m256i>(*bytes);
                transmute::<__m512i, Words>(_mm512_cvtepi8_epi16(bytes))
            },
        }
    }

    /// A bit for each lane that is greater than `bar`.
    #[inline(always)]
    pub(super) fn lanes_above(self, words: Words, bar: i16) -> u32 {
        match self.level() {
            Level::Portable => (0..WORDS)
                .map(|lane| u32::from(words[lane] > bar) << lane)
                .sum(),
            // SAFETY: the level proves that the processor has the instructions, and words and
            // registers are plain bits of one size.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe {
                let [low, high] = transmute::<Words, [__m256i; 2]>(words);
                let bar = _mm256_set1_epi16(bar);
                let bytes =
                    _mm256_packs_epi16(_mm256_cmpgt_epi16(low, bar), _mm256_cmpgt_epi16(high, bar));
                // Packing interleaves the quarters of the two registers.
                _mm256_movemask_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(bytes)) as u32
            },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe {
                _mm512_cmpgt_epi16_mask(transmute::<Words, __m512i>(words), _mm512_set1_epi16(bar))
            },
        }
    }
}

/// The words from `start` on.
#[inline(always)]
pub(super) fn load(words: &[i16], start: usize) -> Words {
    let mut loaded = [0; WORDS];
    loaded.copy_from_slice(&words[start..start + WORDS]);
    loaded
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;

    #[test]
    fn every_instruction_set_computes_the_same() {
        let mut rng = Rng::new(1);
        for _ in 0..100 {
            let [left, right] = [(); 2].map(|()| [(); WORDS].map(|()| rng.next_u64() as i16));
            let compute = |cpu: Instructions| {
                let words = [
                    cpu.add(left, right),
                    cpu.subtract(left, right),
                    cpu.multiply(left, right),
                    cpu.least(left, right),
                    cpu.widen(&left.map(|word| word as i8)),
                ];
                (words, cpu.lanes_above(left, right[0]))
            };
            for instructions in Instructions::available() {
                assert_eq!(instructions.run(compute), compute(Instructions::PORTABLE));
            }
        }
    }
}
