//! The lines of `lights solve --json`.

use std::time::Duration;

use serde::Serialize;

use crate::lights::{Board, Solution};
use crate::search::Report;

/// A shorter solution. Its clicks are left to the last line, since a board can be huge.
#[derive(Serialize)]
pub(crate) struct Shorter {
    count: usize,
    elapsed_ms: f64,
}

impl Shorter {
    pub(crate) fn new(solution: &Solution, elapsed: Duration) -> Self {
        Self {
            count: solution.count(),
            elapsed_ms: elapsed.as_micros() as f64 / 1e3,
        }
    }
}

/// How the search ended, with the best solution if there is one.
#[derive(Serialize)]
pub(crate) struct Last<'a> {
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clicks: Option<&'a Board>,
}

impl<'a> Last<'a> {
    pub(crate) fn new(report: &'a Report<Solution>) -> Self {
        let best = report.outcome().best();
        Self {
            outcome: super::outcome(report),
            count: best.map(Solution::count),
            clicks: best.map(Solution::clicks),
        }
    }
}
