//! Picks the widest vector instructions that this processor has.
//!
//! The kernels are plain Rust over arrays. Each is inlined into one entry point for each
//! instruction set, where the compiler turns it into that set's vector code, so all paths compute
//! the same numbers.

#![allow(unsafe_code)]

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Simd(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Work to be compiled for each instruction set. `run` and all that it calls in its inner loops
/// must be `#[inline(always)]`.
pub(super) trait Kernel {
    fn run(self);
}

impl Simd {
    /// Those that this processor has, the widest last.
    pub(super) fn available() -> Vec<Self> {
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, x86::has_avx2() && x86::has_avx512()),
        ];
        levels
            .into_iter()
            .filter_map(|(level, is_present)| is_present.then_some(Self(level)))
            .collect()
    }

    pub(super) fn widest() -> Self {
        Self::available().pop().unwrap_or(Self(Level::Portable))
    }

    pub(super) fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => "AVX-512",
        }
    }

    pub(super) fn run(self, kernel: impl Kernel) {
        match self.0 {
            Level::Portable => kernel.run(),
            // SAFETY: only `available` makes this level, after detecting the features it enables.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::with_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::with_avx512(kernel) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::is_x86_feature_detected as has;

    use super::Kernel;

    pub(super) fn has_avx2() -> bool {
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt")
    }

    pub(super) fn has_avx512() -> bool {
        has!("avx512f")
            && has!("avx512vl")
            && has!("avx512bw")
            && has!("avx512dq")
            && has!("avx512vpopcntdq")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn with_avx2(kernel: impl Kernel) {
        kernel.run();
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512vpopcntdq")]
    pub(super) fn with_avx512(kernel: impl Kernel) {
        kernel.run();
    }
}
