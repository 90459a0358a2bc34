//! Compiles a piece of code for each vector instruction set, and picks one at run time.

#![allow(unsafe_code)]

/// An instruction set that this CPU is known to have.
#[derive(Clone, Copy)]
pub(super) struct Instructions(Kind);

#[derive(Clone, Copy)]
enum Kind {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Instructions {
    /// From the slowest to the fastest.
    pub(super) fn available() -> impl Iterator<Item = Self> {
        let candidates = [
            (Kind::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (
                Kind::Avx2,
                is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"),
            ),
            #[cfg(target_arch = "x86_64")]
            (
                Kind::Avx512,
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("popcnt"),
            ),
        ];
        candidates
            .into_iter()
            .filter_map(|(kind, present)| present.then_some(Self(kind)))
    }

    pub(super) fn best() -> Self {
        Self::available().last().unwrap_or(Self(Kind::Portable))
    }

    /// Only code that is inlined into `work`, itself `#[inline(always)]`, gains the instructions.
    #[inline]
    pub(super) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            Kind::Portable => work(),
            // SAFETY: only `available` makes this value, after it has detected the features.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,popcnt")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}
