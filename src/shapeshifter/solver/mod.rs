//! The solver: a portfolio of searches that race in the pool.
//!
//! - [`beam`] follows the likeliest partial solutions. It finds solutions fast, and proves nothing.
//! - [`meet`] is complete, and suits small boards and shapes with few positions.
//! - [`sweep`] is complete, and suits games with few wraps. It takes a game of any size.
//!
//! They work on a [`Puzzle`], whose *tiles* are the shapes that offer a choice of position.
//! Each gets its answers from [`Puzzle::replay`], which plays them through the rules.
//! `docs/shapeshifter-solver.md` explains the methods and gives figures.

mod beam;
mod key;
mod meet;
mod pace;
mod progress;
mod puzzle;
mod share;
mod sweep;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::beam::Beam;
use self::meet::{NoPlan, Plan};
use self::pace::Pace;
pub use self::progress::Progress;
use self::puzzle::Puzzle;
use self::share::Share;
use super::{Game, Solution};
use crate::random::Rng;
use crate::search::{Piece, Slice, Step, Task};

/// The meeting gets one part in this many of the memory, and the beams the rest.
const MEETING_MEMORY_DIVISOR: usize = 8;
/// The priority of a search that is unlikely to end first: a thirty-second of a beam's time.
const BACKGROUND: u32 = 5;
/// The priority of a meeting that will not end: it may still hit on one of many solutions.
const HOPELESS: u32 = 7;
/// The priority of planning a meeting without elimination, which the beams mostly make needless.
const UNHURRIED: u32 = 3;
/// A meeting that should take less than this runs at full priority, and a level lower for each
/// doubling.
const SHORT_MEETING_NANOS: f64 = 1e9;
/// Pieces are shares of the meeting if it should take less than a day, and else of the sweep.
const FEASIBLE_MEETING_NANOS: f64 = 1e14;

type Turn<'a> = Slice<'a, Solution>;

/// The root task of all searches together, whose tables hold at most `memory` bytes.
pub(crate) fn portfolio(game: &Game, memory: usize, progress: Progress) -> Box<dyn Task<Solution>> {
    root(game, Step::Proved, move |puzzle, slice| {
        let meeting_memory = memory / MEETING_MEMORY_DIVISOR;
        if spawn_beams(&puzzle, memory - meeting_memory, &progress, slice) {
            spawn_sweep(&puzzle, Share::WHOLE, 1, BACKGROUND, slice);
        } else {
            spawn_sweep(&puzzle, Share::WHOLE, slice.threads(), 0, slice);
        }
        let progress = progress.clone();
        spawn_planner(puzzle, meeting_memory, slice, move |puzzle, plan, slice| {
            if let Some(plan) = plan {
                let doublings = (plan.nanos / SHORT_MEETING_NANOS).log2().ceil() as u32;
                let lower = doublings.min(HOPELESS);
                spawn_meeting(puzzle, plan, Share::WHOLE, lower, &progress, slice);
            }
        });
    })
}

/// The root task of the beams alone. It takes half the memory, as a piece may run beside it.
pub(crate) fn island(game: &Game) -> Box<dyn Task<Solution>> {
    let memory = game.memory_limit() / 2;
    root(game, Step::Done, move |puzzle, slice| {
        spawn_beams(&puzzle, memory, &Progress::default(), slice);
    })
}

/// The root task of a complete search of one piece, in the other half of the memory. The
/// partition depends on the game's memory limit, so all machines must use the same.
pub(crate) fn piece(game: &Game, piece: Piece) -> Box<dyn Task<Solution>> {
    let (memory, share) = (game.memory_limit() / 2, Share::from(piece));
    root(game, Step::Proved, move |puzzle, slice| {
        // What rules out the whole rules out the piece, and a tight wrap budget does so at once.
        spawn_sweep(&puzzle, Share::WHOLE, 1, BACKGROUND, slice);
        spawn_planner(puzzle, memory, slice, move |puzzle, plan, slice| {
            let feasible = plan.filter(|plan| plan.nanos < FEASIBLE_MEETING_NANOS);
            match feasible {
                Some(plan) => spawn_meeting(puzzle, plan, share, 0, &Progress::default(), slice),
                None => spawn_sweep(puzzle, share, 1, 0, slice),
            }
        });
    })
}

/// A task that prepares the puzzle and calls `spawn`, or ends with `if_impossible`.
fn root(
    game: &Game,
    if_impossible: Step,
    spawn: impl Fn(Arc<Puzzle>, &mut Turn<'_>) + Send + 'static,
) -> Box<dyn Task<Solution>> {
    let game = game.clone();
    Box::new(move |slice: &mut Turn<'_>| match Puzzle::new(&game) {
        Some(puzzle) => {
            spawn(Arc::new(puzzle), slice);
            Step::Done
        }
        None => if_impossible,
    })
}

/// Spawns a beam for each thread, or as many as fit in `memory`, and says whether any did.
fn spawn_beams(
    puzzle: &Arc<Puzzle>,
    memory: usize,
    progress: &Progress,
    slice: &mut Turn<'_>,
) -> bool {
    let mut counts = std::iter::successors(Some(slice.threads()), |&count| {
        (count > 1).then_some(count / 2)
    });
    let Some((count, beam)) =
        counts.find_map(|count| Some((count, Beam::new(puzzle, memory / count)?)))
    else {
        return false;
    };
    let mut seeds = Rng::new(slice.seed());
    for number in 0..count {
        let (puzzle, beam, progress) = (Arc::clone(puzzle), beam.clone(), progress.clone());
        let seed = seeds.next_u64();
        let search = move |mut pace: Pace| async move {
            beam.search(&puzzle, number, seed, &progress, &mut pace)
                .await
        };
        slice.spawn(pace::task("beam", search, solved));
    }
    true
}

fn spawn_sweep(
    puzzle: &Arc<Puzzle>,
    share: Share,
    workers: usize,
    lower: u32,
    slice: &mut Turn<'_>,
) {
    let shares = share.split(workers);
    spawn_proof("sweep", shares, lower, slice, |share, mut pace| {
        let puzzle = Arc::clone(puzzle);
        async move { sweep::search(&puzzle, share, &mut pace).await }
    });
}

/// Spawns a task that plans the meeting and calls `then`, with no plan if none fits in `memory`.
fn spawn_planner(
    puzzle: Arc<Puzzle>,
    memory: usize,
    slice: &mut Turn<'_>,
    then: impl Fn(&Arc<Puzzle>, Option<Plan>, &mut Turn<'_>) + Send + 'static,
) {
    let lower = if puzzle.modulus == 2 { 0 } else { UNHURRIED };
    let planned = Arc::clone(&puzzle);
    let plan = move |mut pace: Pace| async move { Plan::new(&planned, memory, &mut pace).await };
    let finish = move |plan: Result<Plan, NoPlan>, slice: &mut Turn<'_>| {
        slice.set_lower_priority(0);
        if matches!(plan, Err(NoPlan::Impossible)) {
            return Step::Proved;
        }
        then(&puzzle, plan.ok(), slice);
        Step::Done
    };
    let mut task = pace::task("plan", plan, finish);
    // The task lowers itself, since what it spawns starts from its level.
    slice.spawn(move |slice: &mut Turn<'_>| {
        slice.set_lower_priority(lower);
        task.run(slice)
    });
}

fn spawn_meeting(
    puzzle: &Arc<Puzzle>,
    plan: Plan,
    share: Share,
    lower: u32,
    progress: &Progress,
    slice: &mut Turn<'_>,
) {
    let shares = share.split(slice.threads().min(plan.max_workers));
    let plan = Arc::new(plan);
    spawn_proof("meet", shares, lower, slice, |share, mut pace| {
        let (puzzle, plan, progress) = (Arc::clone(puzzle), Arc::clone(&plan), progress.clone());
        async move { meet::search(&puzzle, &plan, share, &progress, &mut pace).await }
    });
}

/// Spawns a complete search of each share. The last of them to find nothing has the proof.
fn spawn_proof<Search: Future<Output = Option<Solution>> + Send + 'static>(
    name: &'static str,
    shares: impl ExactSizeIterator<Item = Share>,
    lower: u32,
    slice: &mut Turn<'_>,
    search: impl Fn(Share, Pace) -> Search,
) {
    let open_shares = Arc::new(AtomicUsize::new(shares.len()));
    for share in shares {
        let open_shares = Arc::clone(&open_shares);
        let finish = move |found: Option<Solution>, slice: &mut Turn<'_>| match found {
            Some(solution) => solved(solution, slice),
            None if open_shares.fetch_sub(1, Relaxed) == 1 => Step::Proved,
            None => Step::Done,
        };
        slice.spawn_lower(lower, pace::task(name, |pace| search(share, pace), finish));
    }
}

/// No solution is better than another, so the first ends the search.
fn solved(solution: Solution, slice: &mut Turn<'_>) -> Step {
    slice.offer(solution);
    Step::Proved
}
