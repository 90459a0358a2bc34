//! The fewest clicks that put out a board.
//!
//! A solution is fixed by its top row ([`chase`]), and the top rows that work are one row plus any
//! sum of quiet patterns ([`top_row`]). What remains is to find the lightest of these sums: by
//! weighing them all ([`exhaustive`]), or by local search where there are too many ([`descent`]).
//! Both sort the cells into [`classes`] and weigh thousands of sums at a time ([`walsh`]).

mod chase;
mod classes;
mod descent;
mod exhaustive;
mod polynomial;
mod space;
mod top_row;
mod walsh;

use std::cmp::Reverse;
use std::sync::Arc;

use self::exhaustive::Exhaustive;
use self::space::Space;
use super::{Board, Size, bits};
use crate::search::{self, Budget, CurrentSlice, Pace, Proof, Slice, Solutions, Step, steps_in};

/// A larger null space would take many hours to weigh, so the time is better spent on local search.
const MAX_EXHAUSTIVE_NULLITY: usize = 48;

/// Up to here the proof comes within about a second, and local search would only delay it.
const MAX_QUICK_NULLITY: usize = 32;

/// Beside a proof that is under way, local search gets a quarter as much time.
const DESCENT_LEVELS_BELOW_PROOF: u32 = 2;

/// Each local search holds a board of its own. This keeps them to about 500 MB together.
const DESCENT_LIGHTS: usize = 4 * Size::MAX_LIGHTS;

/// A set of clicks that puts out every light. Their order does not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(from = "Unchecked")
)]
pub struct Solution {
    count: usize,
    clicks: Arc<Board>,
}

impl Solution {
    /// The number of clicks.
    pub fn count(&self) -> usize {
        self.count
    }

    /// A board that is on wherever to click.
    pub fn clicks(&self) -> &Board {
        &self.clicks
    }
}

impl search::Solution for Solution {
    type Score = Reverse<usize>;

    fn score(&self) -> Self::Score {
        Reverse(self.count)
    }
}

/// The count is not taken on trust.
#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked {
    #[serde(rename = "count")]
    _count: usize,
    clicks: Arc<Board>,
}

#[cfg(feature = "serde")]
impl From<Unchecked> for Solution {
    fn from(Unchecked { clicks, .. }: Unchecked) -> Self {
        Self {
            count: clicks.lit(),
            clicks,
        }
    }
}

/// Streams ever shorter solutions, until one is proved the shortest, the board is proved
/// unsolvable, or the budget ends.
///
/// ```
/// use klique::lights::{self, Board, Size};
/// use klique::search::{Budget, Outcome};
///
/// # #[tokio::main] async fn main() {
/// let report = lights::solve(Board::all_on(Size::CONTEST), Budget::unlimited()).finish().await;
/// assert!(matches!(report.outcome(), Outcome::Optimal(best) if best.count() == 15));
/// # }
/// ```
pub fn solve(board: Board, budget: Budget) -> Solutions<Solution> {
    search::start(
        budget,
        search::paced("plan", |pace, slice| plan(board, pace, slice)),
    )
}

/// Finds a first solution, and starts the tasks that look for shorter ones.
async fn plan(board: Board, mut pace: Pace, slice: CurrentSlice<Solution>) -> Step {
    let Some(space) = Space::of(board, &mut pace).await else {
        return Step::Proved;
    };
    let (clicks, _) = space.visit(&space.tops.particular, &mut pace, &slice).await;
    let nullity = space.tops.quiet.len();
    if nullity == 0 {
        return Step::Proved;
    }
    let needed = clicks_needed(&space.lights, &mut pace).await;
    slice.with(|slice| slice.bound(Reverse(needed)));

    let space = Arc::new(space);
    let classes = match nullity {
        ..=MAX_EXHAUSTIVE_NULLITY => classes::tally(&clicks, &space.tops.quiet, &mut pace).await,
        _ => None,
    };
    let exhaustive = classes.map(|classes| Arc::new(Exhaustive::new(Arc::clone(&space), classes)));
    slice.with(|slice| spawn_workers(slice, &space, exhaustive.as_ref()));
    Step::Done
}

/// A lower bound: one click puts out at most five lights.
async fn clicks_needed(lights: &Board, pace: &mut Pace) -> usize {
    let mut lit = 0;
    for row in 0..lights.size().rows() {
        lit += bits::count(lights.row(row));
        pace.spend(steps_in(row_work(lights.stride()))).await;
    }
    lit.div_ceil(5)
}

/// The nanoseconds that a few passes over a row of this many words take.
fn row_work(words: usize) -> usize {
    const LOOP_OVERHEAD: usize = 12;
    LOOP_OVERHEAD + 2 * words
}

fn spawn_workers(
    slice: &mut Slice<'_, Solution>,
    space: &Arc<Space>,
    exhaustive: Option<&Arc<Exhaustive>>,
) {
    if let Some(exhaustive) = exhaustive {
        for proof in Proof::shares(slice.threads().min(exhaustive.claims())) {
            let exhaustive = Arc::clone(exhaustive);
            slice.spawn(search::paced("exhaustive", async move |mut pace, slice| {
                exhaustive.work(&mut pace, &slice).await;
                proof.complete()
            }));
        }
        if space.tops.quiet.len() <= MAX_QUICK_NULLITY {
            return;
        }
    }
    let workers = slice
        .threads()
        .min(DESCENT_LIGHTS / space.lights.size().area());
    for worker in 0..workers {
        let seed = slice.seed().wrapping_add(worker as u64);
        let descent = search::paced("descent", |pace, slice| {
            descent::descend(Arc::clone(space), seed, pace, slice)
        });
        slice.spawn_lower(DESCENT_LEVELS_BELOW_PROOF, descent);
    }
}
