//! The JSON lines that the command line and the web page share.

pub(crate) mod lights;
pub(crate) mod shapeshifter;
pub(crate) mod skeleton;
pub(crate) mod wordlist;

use crate::search::{Ending, Outcome, Report, Solution};

/// The `outcome` on a search's last line.
pub(crate) fn outcome<S: Solution>(report: &Report<S>) -> &'static str {
    match (report.outcome(), report.ending()) {
        (Outcome::Optimal(_), _) => "optimal",
        (Outcome::Impossible, _) => "impossible",
        (_, Ending::Stopped | Ending::Failed(_)) => "interrupted",
        _ => "deadline",
    }
}
