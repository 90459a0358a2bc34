//! A bit matrix with a row for each placement.
//!
//! It is stored in strips as wide as a cache line. A loop over many rows then takes one
//! strip at a time, with no branch that depends on the width.

use std::array;
use std::ops::{BitAnd, BitOr};

use super::bits;

/// The part of a row that lies in one strip.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lane(pub(super) [u64; Lane::BLOCKS]);

impl Lane {
    pub(super) const BLOCKS: usize = 8;
    pub(super) const BITS: usize = 64 * Self::BLOCKS;

    /// The lanes of a set whose blocks fill them all.
    #[inline(always)]
    pub(super) fn all_of(set: &[u64]) -> impl Iterator<Item = Self> {
        set.as_chunks().0.iter().copied().map(Self)
    }

    #[inline(always)]
    pub(super) fn differs_from(self, other: Self) -> bool {
        (0..Self::BLOCKS).fold(0, |any, at| any | (self.0[at] ^ other.0[at])) != 0
    }
}

impl BitAnd for Lane {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl BitOr for Lane {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

#[derive(Clone, Default)]
pub(super) struct Matrix {
    rows: usize,
    strips: usize,
    /// Strip after strip. It never shrinks.
    lanes: Vec<Lane>,
}

impl Matrix {
    /// The rows that are transposed together.
    pub(super) const BAND: usize = 64;

    /// Changes the shape. The bits are then arbitrary.
    pub(super) fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.strips) = (rows, columns.div_ceil(Lane::BITS));
        let lanes = self.lanes.len().max(rows * self.strips);
        self.lanes.resize(lanes, Lane::default());
    }

    pub(super) fn clear(&mut self) {
        self.lanes[..self.rows * self.strips].fill(Lane::default());
    }

    #[inline(always)]
    pub(super) fn strips(&self) -> usize {
        self.strips
    }

    #[inline(always)]
    pub(super) fn strip(&self, strip: usize) -> &[Lane] {
        &self.lanes[strip * self.rows..][..self.rows]
    }

    #[inline(always)]
    pub(super) fn strip_mut(&mut self, strip: usize) -> &mut [Lane] {
        &mut self.lanes[strip * self.rows..][..self.rows]
    }

    #[inline(always)]
    fn block(&self, row: usize, block: usize) -> u64 {
        self.lanes[block / Lane::BLOCKS * self.rows + row].0[block % Lane::BLOCKS]
    }

    #[inline(always)]
    pub(super) fn contains(&self, row: usize, column: usize) -> bool {
        self.block(row, column / 64) >> (column % 64) & 1 != 0
    }

    /// The blocks of a row.
    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = u64> {
        (0..self.strips * Lane::BLOCKS).map(move |block| self.block(row, block))
    }

    /// Copies a row to the front of `blocks`.
    #[inline(always)]
    pub(super) fn copy_row(&self, row: usize, blocks: &mut [u64]) {
        for (strip, blocks) in (0..self.strips).zip(blocks.as_chunks_mut().0) {
            *blocks = self.lanes[strip * self.rows + row].0;
        }
    }

    pub(super) fn set_row(&mut self, row: usize, blocks: &[u64]) {
        let (whole, rest) = blocks.as_chunks();
        for (strip, &blocks) in whole.iter().enumerate() {
            self.strip_mut(strip)[row] = Lane(blocks);
        }
        if !rest.is_empty() {
            self.strip_mut(whole.len())[row].0[..rest.len()].copy_from_slice(rest);
        }
    }

    /// Sets `block` of each row to one of the `columns` of `from`, cut down to a band of `rows`.
    ///
    /// Picking bits out of a row is slow, but picking rows out of its transpose is a copy. So
    /// this is how a symmetric matrix is cut down to some of its placements.
    #[inline(always)]
    pub(super) fn take_columns(
        &mut self,
        block: usize,
        from: &Self,
        rows: &[u16],
        columns: &[u16],
    ) {
        let strip_of = |&column: &u16| usize::from(column) / Lane::BITS;
        let mut lanes = self.strip_mut(block / Lane::BLOCKS).iter_mut();
        let mut rest = columns;
        while let Some(strip) = rest.first().map(strip_of) {
            let columns;
            (columns, rest) = rest.split_at(rest.partition_point(|next| strip_of(next) == strip));
            let strip = from.strip(strip);
            let mut tile = Tile::EMPTY;
            for (lane, &row) in tile.0.iter_mut().zip(rows) {
                *lane = strip[usize::from(row)];
            }
            tile.transpose();
            for (&column, lane) in columns.iter().zip(&mut lanes) {
                lane.0[block % Lane::BLOCKS] = tile.column(column.into());
            }
        }
    }

    /// Adds to a square matrix its transpose.
    #[inline(always)]
    pub(super) fn make_symmetric(&mut self) {
        for block in 0..bits::blocks_for(self.rows) {
            for strip in 0..self.strips {
                let band = &self.strip(strip)[block * Self::BAND..];
                let band = &band[..band.len().min(Self::BAND)];
                let mut tile = Tile::EMPTY;
                tile.0[..band.len()].copy_from_slice(band);
                tile.transpose();
                let lanes = &mut self.strip_mut(block / Lane::BLOCKS)[strip * Lane::BITS..];
                for (column, lane) in lanes.iter_mut().take(Lane::BITS).enumerate() {
                    lane.0[block % Lane::BLOCKS] |= tile.column(column);
                }
            }
        }
    }
}

/// Where a band meets a strip: squares of 64 bits, side by side.
struct Tile([Lane; Matrix::BAND]);

impl Tile {
    const EMPTY: Self = Self([Lane([0; Lane::BLOCKS]); Matrix::BAND]);

    #[inline(always)]
    fn transpose(&mut self) {
        self.swap_corners::<32>();
        self.swap_corners::<16>();
        self.swap_corners::<8>();
        self.swap_corners::<4>();
        self.swap_corners::<2>();
        self.swap_corners::<1>();
    }

    /// In each square of twice `SIDE`, swaps the two quarters that are off the diagonal.
    #[inline(always)]
    fn swap_corners<const SIDE: usize>(&mut self) {
        let low_halves = u64::MAX / ((1 << SIDE) + 1);
        for pair in 0..Matrix::BAND / 2 {
            let row = pair / SIDE * 2 * SIDE + pair % SIDE;
            let (Lane(upper), Lane(lower)) = (self.0[row], self.0[row + SIDE]);
            let swapped: [u64; Lane::BLOCKS] =
                array::from_fn(|at| (upper[at] >> SIDE ^ lower[at]) & low_halves);
            self.0[row] = Lane(array::from_fn(|at| upper[at] ^ swapped[at] << SIDE));
            self.0[row + SIDE] = Lane(array::from_fn(|at| lower[at] ^ swapped[at]));
        }
    }

    /// Once transposed: the rows that had this column of the matrix.
    #[inline(always)]
    fn column(&self, column: usize) -> u64 {
        self.0[column % 64].0[column / 64 % Lane::BLOCKS]
    }
}
