//! A row or a column as the bits of a `u64`.

/// The bits `start..start + len`, for a `len` of 1 to 64.
#[inline]
pub(super) fn span(start: usize, len: usize) -> u64 {
    u64::MAX.wrapping_shr(64_u32.wrapping_sub(len as u32)) << (start % 64)
}

/// The places of the set bits, in rising order.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then_some(bits.trailing_zeros() as usize % 64);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Spreads the bits of a number over the whole word.
#[inline]
pub(super) fn scramble(number: u64) -> u64 {
    let product = u128::from(number ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
