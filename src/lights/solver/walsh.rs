//! Weighs 8,192 solutions at once.
//!
//! Adding a combination `u` of quiet patterns turns over each class `c` for which `u & c` has odd
//! parity. The board's balance (cells not clicked, less cells clicked) is then the sum of
//! `±balance(c)`: the Walsh-Hadamard transform of the balances, taken at `u`. The greatest balance
//! is the fewest clicks.
//!
//! The low nine bits of `u` pick a row of a table that fits in the first-level cache, the next four
//! a vector lane, and the rest a block. Butterflies only ever add whole rows, so the code has
//! no shuffles and compiles to plain vector arithmetic on any CPU.

use std::array;
use std::hint::black_box;

use super::classes::Class;
use crate::vector::Instructions;

const LANE_BITS: usize = 4;
const LANES: usize = 1 << LANE_BITS;
const ROW_BITS: usize = 9;
const ROWS: usize = 1 << ROW_BITS;
const BLOCK_BITS: usize = LANE_BITS + ROW_BITS;

type Row = [i32; LANES];

/// Each row is one cache line.
#[repr(align(64))]
struct Rows<const COUNT: usize>([Row; COUNT]);

/// The Hadamard matrix that transforms the lanes, and then its negative.
static SIGNS: Rows<{ 2 * LANES }> = {
    let mut signs = [[1; LANES]; 2 * LANES];
    let mut entry = 0;
    while entry < 2 * LANES * LANES {
        let (row, lane) = (entry / LANES, entry % LANES);
        signs[row][lane] = 1 - 2 * parity((row & (LANES | lane)) as u64) as i32;
        entry += 1;
    }
    Rows(signs)
};

#[inline(always)]
const fn parity(patterns: u64) -> usize {
    patterns.count_ones() as usize % 2
}

/// The number of blocks that hold every combination of this many patterns.
pub(super) fn blocks(patterns: usize) -> u64 {
    1 << patterns.saturating_sub(BLOCK_BITS)
}

/// What one block costs, in nanoseconds.
pub(super) fn work_a_block(classes: &[Class]) -> usize {
    ROWS + classes.len()
}

/// The balances of one block of combinations.
pub(super) struct Table {
    rows: Box<Rows<ROWS>>,
    instructions: Instructions,
}

impl Table {
    pub(super) fn new() -> Self {
        Self {
            rows: Box::new(Rows([[0; LANES]; ROWS])),
            instructions: Instructions::fastest(),
        }
    }

    /// One of the block's best combinations and its balance, if that is above `to_beat`.
    pub(super) fn best(
        &mut self,
        classes: &[Class],
        block: u64,
        to_beat: i32,
    ) -> Option<(u64, i32)> {
        let first = block << BLOCK_BITS;
        let rows = &mut self.rows.0;
        let balance = self.instructions.run(
            #[inline(always)]
            |_| transform(rows, classes, first),
        );
        if balance <= to_beat {
            return None;
        }
        let offset = self
            .rows
            .0
            .as_flattened()
            .iter()
            .position(|&entry| entry == balance)?;
        let (row, lane) = (offset / LANES, offset % LANES);
        Some((first + (lane * ROWS + row) as u64, balance))
    }
}

/// Fills `rows` with the balances of the combinations from `first` on, and returns the greatest.
#[inline(always)]
fn transform(rows: &mut [Row; ROWS], classes: &[Class], first: u64) -> i32 {
    rows.fill([0; LANES]);
    for class in classes {
        let lanes = (class.patterns >> ROW_BITS) as usize % LANES;
        let signs = &SIGNS.0[parity(class.patterns & first) * LANES + lanes];
        let row = &mut rows[class.patterns as usize % ROWS];
        *row = array::from_fn(|lane| row[lane] + class.balance * signs[lane]);
    }
    butterflies::<1>(rows);
    butterflies::<8>(rows);
    butterflies::<64>(rows);
    rows.as_flattened()
        .iter()
        .fold(i32::MIN, |best, &entry| best.max(entry))
}

/// Three levels of the transform, on each eight rows that lie `STRIDE` apart.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "a lane runs through eight rows")]
fn butterflies<const STRIDE: usize>(rows: &mut [Row; ROWS]) {
    for group in rows.chunks_exact_mut(8 * STRIDE) {
        for start in 0..STRIDE {
            // Without a barrier LLVM vectorizes across rows, with gathers, ten times as slowly.
            black_box(());
            for lane in 0..LANES {
                let mut eight: [i32; 8] =
                    array::from_fn(|index| group[start + index * STRIDE][lane]);
                for _ in 0..3 {
                    let [a, b, c, d, e, f, g, h] = eight;
                    eight = [a + b, c + d, e + f, g + h, a - b, c - d, e - f, g - h];
                }
                for (index, sum) in eight.into_iter().enumerate() {
                    group[start + index * STRIDE][lane] = sum;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Rng;

    #[test]
    fn every_instruction_set_agrees_with_the_definition() {
        let mut rng = Rng::new(1);
        let classes: Vec<_> = (0..200)
            .map(|_| Class {
                patterns: rng.next_u64() >> 24,
                balance: rng.below(2001) as i32 - 1000,
            })
            .collect();
        let balance = |combination: u64| -> i32 {
            classes
                .iter()
                .map(|class| [1, -1][parity(class.patterns & combination)] * class.balance)
                .sum()
        };
        for block in [0, 1, 0x5a5_a5a5] {
            let combinations = block << BLOCK_BITS..(block + 1) << BLOCK_BITS;
            let expected = combinations.map(balance).max().unwrap();
            for instructions in Instructions::available() {
                let mut table = Table {
                    instructions,
                    ..Table::new()
                };
                let (combination, found) = table.best(&classes, block, i32::MIN).unwrap();
                assert_eq!((found, balance(combination)), (expected, expected));
                assert_eq!(table.best(&classes, block, expected), None);
            }
        }
    }
}
