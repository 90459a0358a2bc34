//! Sets of placements, as slices of 64-bit blocks.

use std::ops::Range;

pub(super) fn blocks_for(bits: usize) -> usize {
    bits.div_ceil(64)
}

pub(super) fn insert(set: &mut [u64], bit: usize) {
    set[bit / 64] |= 1 << (bit % 64);
}

#[inline]
pub(super) fn remove(set: &mut [u64], bit: usize) {
    set[bit / 64] &= !(1 << (bit % 64));
}

pub(super) fn contains(set: &[u64], bit: usize) -> bool {
    set[bit / 64] >> (bit % 64) & 1 != 0
}

#[inline(always)]
pub(super) fn count(set: &[u64]) -> usize {
    let mut count = 0;
    for block in set {
        count += block.count_ones() as usize;
    }
    count
}

/// The blocks that hold `bits`.
pub(super) fn blocks_of(bits: Range<usize>) -> Range<usize> {
    bits.start / 64..blocks_for(bits.end)
}

/// The members of the block with this index.
#[inline]
pub(super) fn members(index: usize, block: u64) -> impl Iterator<Item = usize> {
    crate::skeleton::bits::ones(block).map(move |bit| index * 64 + bit)
}
