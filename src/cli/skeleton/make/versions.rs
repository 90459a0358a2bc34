//! Further grids of the same words, so that no pupil can copy from a neighbour.

use super::maker::{Made, Maker};
use crate::cli::{Failure, Status, output};
use crate::output_lines::skeleton::{LastLine, Line};
use crate::search::Outcome;
use crate::skeleton::{Brief, Reason};

/// What is asked of a new grid, in turn: the share of an earlier one's crossings that it must stay
/// under, and by how much its default steps are cut. A short list soon runs out of grids that are
/// far apart, and must then make do with any that differ.
const DEMANDS: [(f64, u64); 2] = [(0.5, 4), (1.0, 1)];
/// Where the first version had no room for some words, the others need only this share of its own.
const CRAMPED_SHARE: f64 = 0.9;

/// `first` and as many more as the flags ask for. With fewer, the status says whether no more exist.
pub(super) async fn make(
    maker: &mut Maker<'_>,
    first: Made,
) -> Result<(Vec<Made>, Status), Failure> {
    let (flags, mut made) = (maker.flags, vec![first]);
    let wanted = usize::from(flags.versions.unwrap_or(1));
    let is_cramped = made[0]
        .left_out
        .iter()
        .any(|it| it.reason() == Reason::NoRoom);
    let share = if is_cramped { CRAMPED_SHARE } else { 1.0 };
    let least_words = (made[0].layout.places().len() as f64 * share).ceil() as usize;

    let (mut demands, mut is_proved) = (&DEMANDS[..], false);
    while let Some(&(share, cut)) = demands.first().filter(|_| made.len() < wanted) {
        if made.iter().any(|made| made.is_last) {
            break;
        }
        let layouts = made.iter().map(|made| &made.layout);
        let words = maker.document.choose(Some(&made[0].layout));
        let brief = words
            .map_err(|cause| maker.refuse(cause))?
            .unlike(layouts, share);
        let budget = flags.search.budget_or_steps(Brief::DEFAULT_STEPS / cut)?;
        let seed = flags.search.seed.wrapping_add((made.len() as u64) << 32);
        let report = maker.search(&brief, budget.seed(seed), false).await?;
        // A lone word has no crossings to tell it from another.
        let is_whole = |made: &Made| made.layout.places().len() >= least_words.max(2);
        match (Made::of(&brief, &report), report.outcome().best()) {
            (Some(version), Some(puzzle)) if is_whole(&version) => {
                maker.unprinted_line(&Line::of_puzzle(puzzle, report.elapsed()));
                maker.unprinted_line(&LastLine::of_make(&brief, &report));
                made.push(version);
            }
            (Some(version), _) if version.is_last => break,
            _ => {
                demands = &demands[1..];
                is_proved = demands.is_empty() && matches!(report.outcome(), Outcome::Optimal(_));
            }
        }
    }
    let (why, status) = match (is_proved, demands) {
        _ if made.len() == wanted => return Ok((made, Status::Answer)),
        (true, _) => ("these words have no other grid", Status::No),
        (false, []) => (
            "no other grid was found; more --time or a larger --size may help",
            Status::NoAnswer,
        ),
        (false, _) => ("the search was stopped", Status::NoAnswer),
    };
    output::note(format_args!(
        "Only {} of {wanted} versions: {why}.",
        made.len()
    ));
    Ok((made, status))
}
