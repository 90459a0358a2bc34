//! Compiles a kernel for each set of vector instructions, and picks one at run time.

#![allow(unsafe_code)]

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Instructions(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Instructions {
    pub(crate) const PORTABLE: Self = Self(Level::Portable);

    /// All that this processor has, the portable one first and the fastest last.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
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
    }

    pub(crate) fn fastest() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    #[inline(always)]
    pub(crate) fn level(self) -> Level {
        self.0
    }

    /// Runs `kernel`. Only code that is inlined into it gets the instructions, so it and all that
    /// its inner loops call are `#[inline(always)]`. It is given `self` as a constant, so that a
    /// match on the [`level`](Self::level) costs nothing there.
    #[inline]
    pub(crate) fn run<T>(self, kernel: impl FnOnce(Self) -> T) -> T {
        match self.0 {
            Level::Portable => kernel(Self::PORTABLE),
            // SAFETY: only `available` makes this level, after detecting the features it enables.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::with_avx2(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::with_avx512(kernel) },
        }
    }

    /// As [`run`](Self::run), for a kernel that gains nothing from more than AVX2.
    #[inline]
    pub(crate) fn run_narrow<T>(self, kernel: impl FnOnce() -> T) -> T {
        match self.0 {
            Level::Portable => kernel(),
            // SAFETY: only `available` makes these levels, and both after detecting AVX2.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => unsafe {
                x86::with_avx2(
                    #[inline(always)]
                    |_| kernel(),
                )
            },
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::is_x86_feature_detected as has;

    use super::{Instructions, Level};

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
    pub(super) fn with_avx2<T>(kernel: impl FnOnce(Instructions) -> T) -> T {
        kernel(Instructions(Level::Avx2))
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512vpopcntdq")]
    pub(super) fn with_avx512<T>(kernel: impl FnOnce(Instructions) -> T) -> T {
        kernel(Instructions(Level::Avx512))
    }
}
