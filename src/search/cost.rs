//! A score for minimising a float.

use std::cmp::Ordering;

/// A [`Score`](super::Solution::Score) that is better the lower it is. NaN is the worst of all.
///
/// ```
/// use klique::search::Cost;
///
/// assert!(Cost(1.5) > Cost(2.0));
/// assert!(Cost(f64::INFINITY) > Cost(f64::NAN));
/// assert_eq!(Cost(0.0), Cost(-0.0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cost(pub f64);

impl Ord for Cost {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_nan = || other.0.is_nan().cmp(&self.0.is_nan());
        other.0.partial_cmp(&self.0).unwrap_or_else(by_nan)
    }
}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cost {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cost {}
