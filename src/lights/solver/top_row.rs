//! Finds every top row whose chase leaves the board dark, in time linear in the board.
//!
//! Let `x` be the linear map that moves each bit of a row to both its neighbours. Column `j` alone
//! is then `f_j(x)` applied to column 0 alone, where `f_0 = 1`, `f_1 = x` and
//! `f_(j+1) = x f_j + f_(j-1)` are the Fibonacci polynomials. So rows of `w` columns are the
//! polynomials modulo `f_w`, and a chase, being built from `x`, multiplies the top row by some
//! polynomial `m`. If a chase without top clicks leaves `r`, the equation is `m top = r (mod f_w)`.
//! Euclid's algorithm solves it in `w` row operations, where elimination would take `w * w`.

use super::chase::chase;
use super::polynomial::Polynomial;
use super::row_work;
use crate::lights::Board;
use crate::lights::bits::{self, WORD};
use crate::search::{Pace, steps_in};

/// The top rows of all solutions: `particular` plus any sum of `quiet` rows.
pub(super) struct TopRows {
    pub(super) particular: Vec<u64>,
    /// A basis of the null space: the top rows of quiet patterns, sets of clicks that change nothing.
    pub(super) quiet: Vec<Vec<u64>>,
}

/// `None` if the board has no solution.
pub(super) async fn solve(lights: &Board, pace: &mut Pace) -> Option<TopRows> {
    let (size, cols) = (lights.size(), lights.size().cols());
    let no_clicks = vec![0; lights.stride()];
    let left_on = chase(size, Some(lights), &no_clicks, pace, |_| {}).await;
    let corner_chased = chase(size, None, &lone_column(0, cols), pace, |_| {}).await;

    let modulus = to_polynomial(&lone_column(cols, cols + 1), pace).await;
    let mut gcd = Multiple::new(modulus, Polynomial::default());
    let mut zero = Multiple::new(to_polynomial(&corner_chased, pace).await, Polynomial::one());
    while zero.value.degree().is_some() {
        gcd.reduce(&zero, pace).await;
        (gcd, zero) = (zero, gcd);
    }

    let mut target = Multiple::new(to_polynomial(&left_on, pace).await, Polynomial::default());
    target.reduce(&gcd, pace).await;
    if target.value.degree().is_some() {
        return None;
    }
    // The remainder has no clicks in the last columns, and is often the answer to an easy board.
    let generator = Multiple::new(zero.factor, Polynomial::default());
    let mut top = Multiple::new(target.factor, Polynomial::default());
    top.reduce(&generator, pace).await;

    let nullity = gcd
        .value
        .degree()
        .expect("a divisor of the modulus is not zero");
    let first_quiet = to_row(&generator.value, cols, pace).await;
    Some(TopRows {
        particular: to_row(&top.value, cols, pace).await,
        quiet: quiet_basis(first_quiet, nullity, cols, pace).await,
    })
}

/// A remainder in Euclid's algorithm, with the factor by which multiples of `m` went into it.
struct Multiple {
    value: Polynomial,
    factor: Polynomial,
}

impl Multiple {
    fn new(value: Polynomial, factor: Polynomial) -> Self {
        Self { value, factor }
    }

    /// Leaves the remainder of a division by `divisor`, which must not be zero.
    async fn reduce(&mut self, divisor: &Self, pace: &mut Pace) {
        let degree = divisor.value.degree().expect("the divisor is not zero");
        while let Some(excess) = self.value.degree().and_then(|own| own.checked_sub(degree)) {
            self.value.add_shifted(&divisor.value, excess);
            self.factor.add_shifted(&divisor.factor, excess);
            pace.spend(steps_in(row_work(
                divisor.value.words() + divisor.factor.words(),
            )))
            .await;
        }
    }
}

fn lone_column(col: usize, cols: usize) -> Vec<u64> {
    let mut row = vec![0; cols.div_ceil(WORD)];
    bits::toggle(&mut row, col);
    row
}

/// Sums the Fibonacci polynomials of the set columns, by Clenshaw's recurrence.
async fn to_polynomial(row: &[u64], pace: &mut Pace) -> Polynomial {
    let one = Polynomial::one();
    let (mut sum, mut previous) = (Polynomial::default(), Polynomial::default());
    for col in (0..row.len() * WORD).rev() {
        previous.add_shifted(&sum, 1);
        if bits::get(row, col) {
            previous.add_shifted(&one, 0);
        }
        (sum, previous) = (previous, sum);
        pace.spend(steps_in(row_work(sum.words()))).await;
    }
    sum
}

/// Applies the polynomial to column 0, by Horner's rule.
async fn to_row(polynomial: &Polynomial, cols: usize, pace: &mut Pace) -> Vec<u64> {
    let mut row = vec![0; cols.div_ceil(WORD)];
    let mut next = row.clone();
    for coefficient in polynomial.coefficients() {
        next.fill(0);
        next[0] = u64::from(coefficient);
        bits::xor_beside(&mut next, &row, cols);
        (row, next) = (next, row);
        pace.spend(steps_in(row_work(row.len()))).await;
    }
    row
}

/// The basis in which each row has just one click among the last `nullity` columns. Its patterns
/// are sparser than most, so they make good moves for a local search.
async fn quiet_basis(
    first: Vec<u64>,
    nullity: usize,
    cols: usize,
    pace: &mut Pace,
) -> Vec<Vec<u64>> {
    let mut basis = Vec::with_capacity(nullity);
    let mut previous = vec![0; first.len()];
    let mut current = first.clone();
    for _ in 0..nullity {
        basis.push(current.clone());
        bits::xor_beside(&mut previous, &current, cols);
        (previous, current) = (current, previous);
        if bits::get(&current, cols - nullity) {
            bits::xor(&mut current, &first);
        }
        pace.spend(steps_in(row_work(2 * first.len()))).await;
    }
    basis
}
