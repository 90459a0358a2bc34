//! Rows of bits. Column `c` is bit `c % 64` of word `c / 64`, and bits past the end are zero.

pub(super) const WORD: usize = u64::BITS as usize;

#[inline]
pub(super) fn get(row: &[u64], col: usize) -> bool {
    row[col / WORD] >> (col % WORD) & 1 == 1
}

#[inline]
pub(super) fn toggle(row: &mut [u64], col: usize) {
    row[col / WORD] ^= 1 << (col % WORD);
}

pub(super) fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline]
pub(super) fn xor(row: &mut [u64], other: &[u64]) {
    for (word, other) in row.iter_mut().zip(other) {
        *word ^= other;
    }
}

/// Clears the bits past column `cols`.
#[inline]
pub(super) fn trim(row: &mut [u64], cols: usize) {
    row[row.len() - 1] &= u64::MAX >> (cols.wrapping_neg() % WORD);
}

/// Toggles in `row` the left and right neighbours of each bit that is set in `clicks`.
#[inline]
pub(super) fn xor_beside(row: &mut [u64], clicks: &[u64], cols: usize) {
    let last = row.len() - 1;
    row[0] ^= clicks[0] << 1;
    for (word, pair) in row[1..].iter_mut().zip(clicks.windows(2)) {
        *word ^= pair[1] << 1 | pair[0] >> (WORD - 1);
    }
    for (word, pair) in row.iter_mut().zip(clicks.windows(2)) {
        *word ^= pair[0] >> 1 | pair[1] << (WORD - 1);
    }
    row[last] ^= clicks[last] >> 1;
    trim(row, cols);
}

/// Transposes a square of 64 rows by swapping ever smaller off-diagonal blocks.
pub(super) fn transpose(square: &mut [u64; WORD]) {
    let mut left_halves = u64::MAX;
    for side in [32, 16, 8, 4, 2, 1] {
        left_halves ^= left_halves << side;
        for band in square.chunks_exact_mut(2 * side) {
            let (upper, lower) = band.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> side ^ *lower) & left_halves;
                *upper ^= difference << side;
                *lower ^= difference;
            }
        }
    }
}
