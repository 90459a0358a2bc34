//! The textbook solver: chase the lights, eliminate over GF(2), and walk the null space in a Gray
//! code. It packs 64 lights in a word and uses one thread.

use std::time::Instant;

use klique::lights::Board;

type Row = Vec<u64>;

fn get(row: &[u64], col: usize) -> bool {
    row[col / 64] >> (col % 64) & 1 == 1
}

fn xor(row: &mut [u64], other: &[u64]) {
    row.iter_mut()
        .zip(other)
        .for_each(|(word, other)| *word ^= other);
}

fn pack(bits: impl Iterator<Item = bool>, length: usize) -> Row {
    let mut row = vec![0; length.div_ceil(64)];
    for (col, bit) in bits.enumerate() {
        row[col / 64] |= u64::from(bit) << (col % 64);
    }
    row
}

/// A board in the rival's own form, so that converting it is not timed.
pub struct Rival {
    cols: usize,
    lights: Vec<Row>,
}

pub enum Verdict {
    Proved(usize),
    /// Time ran out, with the fewest clicks so far.
    Unfinished(Option<usize>),
}

impl Rival {
    /// Turns the board so that it is chased along its longer side.
    pub fn new(board: &Board) -> Self {
        let (rows, cols) = (board.size().rows(), board.size().cols());
        let is_on = |long, short| {
            if rows >= cols {
                board.is_on(long, short)
            } else {
                board.is_on(short, long)
            }
        };
        let (rows, cols) = (rows.max(cols), rows.min(cols));
        let lights = (0..rows)
            .map(|row| pack((0..cols).map(|col| is_on(row, col)), cols))
            .collect();
        Self { cols, lights }
    }

    /// The board must be solvable.
    pub fn solve(&self, deadline: Instant) -> Verdict {
        let Some((top, quiet)) = self.eliminate(deadline) else {
            return Verdict::Unfinished(None);
        };
        let mut clicks = self.all_clicks(top, true);
        let count = |clicks: &[u64]| {
            clicks
                .iter()
                .map(|word| word.count_ones() as usize)
                .sum::<usize>()
        };
        let mut fewest = count(&clicks);
        // No deadline lets the walk get as far as pattern 40.
        let patterns: Vec<_> = quiet
            .into_iter()
            .take(40)
            .map(|top| self.all_clicks(top, false))
            .collect();
        for step in 1..1_u64 << patterns.len() {
            xor(&mut clicks, &patterns[step.trailing_zeros() as usize]);
            fewest = fewest.min(count(&clicks));
            if step % 256 == 0 && Instant::now() > deadline {
                return Verdict::Unfinished(Some(fewest));
            }
        }
        Verdict::Proved(fewest)
    }

    /// The top row of one solution, and those of a basis of the null space.
    fn eliminate(&self, deadline: Instant) -> Option<(Row, Vec<Row>)> {
        let unit = |col| pack((0..self.cols).map(|each| each == col), self.cols);
        // Pairs of what a chase leaves on and the top row that does so, by their first light.
        let mut pivots: Vec<Option<(Row, Row)>> = vec![None; self.cols];
        let reduce = |pivots: &[Option<(Row, Row)>], mut left: Row, mut top: Row| {
            for (col, pivot) in pivots.iter().enumerate() {
                if let (true, Some((pivot_left, pivot_top))) = (get(&left, col), pivot) {
                    xor(&mut left, pivot_left);
                    xor(&mut top, pivot_top);
                }
            }
            (left, top)
        };
        let mut quiet = Vec::new();
        for col in 0..self.cols {
            let (left, top) = reduce(&pivots, self.chase(unit(col), false, |_| {}), unit(col));
            match (0..self.cols).find(|&col| get(&left, col)) {
                Some(first) => pivots[first] = Some((left, top)),
                None => quiet.push(top),
            }
            if Instant::now() > deadline {
                return None;
            }
        }
        let no_clicks = vec![0; self.cols.div_ceil(64)];
        let (left, top) = reduce(
            &pivots,
            self.chase(no_clicks.clone(), true, |_| {}),
            no_clicks,
        );
        assert!(left.iter().all(|&word| word == 0), "the board is solvable");
        Some((top, quiet))
    }

    fn all_clicks(&self, top: Row, lit: bool) -> Row {
        let mut words = Vec::new();
        self.chase(top, lit, |row| words.extend_from_slice(row));
        words
    }

    /// Returns what stays on in the bottom row.
    fn chase(&self, mut clicks: Row, lit: bool, mut visit: impl FnMut(&[u64])) -> Row {
        let last = clicks.len() - 1;
        let mut above = vec![0; clicks.len()];
        for lights in &self.lights {
            visit(&clicks);
            for (index, word) in above.iter_mut().enumerate() {
                let from_left = if index > 0 {
                    clicks[index - 1] >> 63
                } else {
                    0
                };
                let from_right = if index < last {
                    clicks[index + 1] << 63
                } else {
                    0
                };
                *word ^= clicks[index]
                    ^ (clicks[index] << 1 | from_left)
                    ^ (clicks[index] >> 1 | from_right);
            }
            if lit {
                xor(&mut above, lights);
            }
            above[last] &= u64::MAX >> (64 * (last + 1) - self.cols);
            std::mem::swap(&mut above, &mut clicks);
        }
        clicks
    }
}
