//! The JSON line that ends a ShapeShifter search.

use serde::Serialize;

use crate::search::Report;
use crate::shapeshifter::Solution;

/// `{"outcome":"solved","moves":[[row,col],...]}`, or another outcome without moves.
#[derive(Serialize)]
pub(crate) struct End<'a> {
    outcome: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a Solution>,
}

impl<'a> End<'a> {
    pub(crate) fn new(report: &'a Report<Solution>) -> Self {
        let moves = report.outcome().best();
        let outcome = if moves.is_some() {
            "solved"
        } else {
            super::outcome(report)
        };
        Self { outcome, moves }
    }
}
