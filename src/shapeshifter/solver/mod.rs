//! The solver: a portfolio of searches that race in the pool.
//!
//! - [`beam`] follows the likeliest partial solutions. It finds solutions fast, and proves nothing.
//! - [`meet`] is complete, and suits small boards and shapes with few positions.
//! - [`sweep`] is complete, and suits games with few wraps. It takes a game of any size.
//!
//! They work on a [`Puzzle`], whose *tiles* are the shapes that offer a choice of position.
//! Each gets its answers from [`Puzzle::replay`], which plays them through the rules. No
//! solution is better than another, so the first ends the search.
//! `docs/shapeshifter-solver.md` explains the methods and gives figures.

mod beam;
mod key;
mod meet;
mod progress;
mod puzzle;
mod sweep;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::beam::Beam;
use self::meet::{NoPlan, Plan};
pub use self::progress::Progress;
use self::puzzle::Puzzle;
use super::{Game, Solution};
use crate::random::Rng;
use crate::search::{self, Pace, Piece, PieceSource, Proof, Prover, Slice, Step, Task};

/// Meet-in-the-middle gets one part in this many of the memory, and the beams the rest.
const MEET_MEMORY_DIVISOR: usize = 8;
/// The priority of a search that is unlikely to end first: a thirty-second of a beam's time.
const BACKGROUND: u32 = 5;
/// The priority of a meet-in-the-middle that is too long to finish. It may still hit on a solution.
const LOWEST_MEET_PRIORITY: u32 = 7;
/// The priority of planning it without elimination, which the beams mostly make needless.
const PLANNING_PRIORITY: u32 = 3;
/// If it should take less than this, it runs at full priority, and a level lower for each doubling.
const SHORT_MEET_NANOS: f64 = 1e9;
/// Pieces divide meet-in-the-middle if it should take less than a day, and else the sweep.
const FEASIBLE_MEET_NANOS: f64 = 1e14;

/// The root task of all searches together, whose tables hold at most `memory` bytes.
pub(crate) fn portfolio(game: &Game, memory: usize, progress: Progress) -> Box<dyn Task<Solution>> {
    root(game, move |puzzle, slice| {
        let meet_memory = memory / MEET_MEMORY_DIVISOR;
        if spawn_beams(&puzzle, memory - meet_memory, &progress, slice) {
            spawn_sweep(&puzzle, Piece::WHOLE, 1, BACKGROUND, slice);
        } else {
            spawn_sweep(&puzzle, Piece::WHOLE, slice.threads(), 0, slice);
        }
        let progress = progress.clone();
        spawn_planner(puzzle, meet_memory, slice, move |puzzle, plan, slice| {
            if let Some(plan) = plan {
                let lower = meet_priority(plan.nanos);
                spawn_meet(puzzle, &plan, Piece::WHOLE, lower, &progress, slice);
            }
        });
    })
}

/// The root task of one machine among several: the portfolio, with one complete search in pieces.
pub(crate) fn worker(
    game: &Game,
    pieces: Arc<dyn PieceSource<Solution>>,
) -> Box<dyn Task<Solution>> {
    let memory = game.memory_limit();
    root(game, move |puzzle, slice| {
        let meet_memory = memory / MEET_MEMORY_DIVISOR;
        spawn_beams(&puzzle, memory - meet_memory, &Progress::default(), slice);
        // A tight wrap budget rules out the whole at once, and need not wait for the plan.
        spawn_sweep(&puzzle, Piece::WHOLE, 1, BACKGROUND, slice);
        let pieces = Arc::clone(&pieces);
        spawn_planner(puzzle, meet_memory, slice, move |puzzle, plan, _| {
            pieces.start(Box::new(Prepared {
                puzzle: Arc::clone(puzzle),
                plan: plan.filter(|plan| plan.nanos < FEASIBLE_MEET_NANOS),
                pieces: Arc::clone(&pieces),
            }));
        });
    })
}

/// Proves pieces by meet-in-the-middle if there is a plan, and else by the sweep.
struct Prepared {
    puzzle: Arc<Puzzle>,
    plan: Option<Arc<Plan>>,
    pieces: Arc<dyn PieceSource<Solution>>,
}

impl Prover<Solution> for Prepared {
    fn piece(&self, piece: Piece) -> Box<dyn Task<Solution>> {
        let (puzzle, plan) = (Arc::clone(&self.puzzle), self.plan.clone());
        let threads = self.pieces.threads() as f64;
        Box::new(move |slice: &mut Slice<'_, Solution>| {
            if let Some(plan) = &plan {
                let lower = meet_priority(plan.nanos / threads);
                spawn_meet(&puzzle, plan, piece, lower, &Progress::default(), slice);
            } else {
                spawn_sweep(&puzzle, piece, 1, BACKGROUND, slice);
            }
            Step::Done
        })
    }

    /// The plan's estimate reflects each choice that it made by floating point.
    fn fingerprint(&self) -> u64 {
        self.plan.as_ref().map_or(0, |plan| plan.nanos.to_bits())
    }

    fn most_at_once(&self) -> usize {
        (self.plan.as_ref()).map_or(usize::MAX, |plan| plan.max_workers)
    }
}

fn meet_priority(nanos: f64) -> u32 {
    let doublings = (nanos / SHORT_MEET_NANOS).log2().ceil() as u32;
    doublings.min(LOWEST_MEET_PRIORITY)
}

/// A task that prepares the puzzle and calls `spawn`, unless it is plainly impossible.
fn root(
    game: &Game,
    spawn: impl Fn(Arc<Puzzle>, &mut Slice<'_, Solution>) + Send + 'static,
) -> Box<dyn Task<Solution>> {
    let game = game.clone();
    Box::new(
        move |slice: &mut Slice<'_, Solution>| match Puzzle::new(&game) {
            Some(puzzle) => {
                spawn(Arc::new(puzzle), slice);
                Step::Done
            }
            None => Step::Proved,
        },
    )
}

/// Spawns a beam for each thread, or as many as fit in `memory`, and says whether any did.
fn spawn_beams(
    puzzle: &Arc<Puzzle>,
    memory: usize,
    progress: &Progress,
    slice: &mut Slice<'_, Solution>,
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
        slice.spawn(search::paced("beam", async move |mut pace, slice| {
            let search = beam.search(&puzzle, number, seed, &progress, &mut pace);
            slice.offer(search.await);
            Step::Proved
        }));
    }
    true
}

fn spawn_sweep(
    puzzle: &Arc<Puzzle>,
    piece: Piece,
    workers: usize,
    lower: u32,
    slice: &mut Slice<'_, Solution>,
) {
    let pieces = piece.split(workers);
    spawn_proof("sweep", pieces, lower, slice, |piece, mut pace| {
        let puzzle = Arc::clone(puzzle);
        async move { sweep::search(&puzzle, piece, &mut pace).await }
    });
}

/// Spawns a task that plans meet-in-the-middle and calls `then`, with no plan if none fits in
/// `memory`.
fn spawn_planner(
    puzzle: Arc<Puzzle>,
    memory: usize,
    slice: &mut Slice<'_, Solution>,
    then: impl Fn(&Arc<Puzzle>, Option<Arc<Plan>>, &mut Slice<'_, Solution>) + Send + 'static,
) {
    let lower = if puzzle.modulus == 2 {
        0
    } else {
        PLANNING_PRIORITY
    };
    slice.spawn(search::paced("plan", async move |mut pace, slice| {
        // The task lowers itself and rises again, since what it spawns starts from its level.
        slice.with(|slice| slice.set_lower_priority(lower));
        let plan = Plan::new(&puzzle, memory, &mut pace).await;
        if matches!(plan, Err(NoPlan::Impossible)) {
            return Step::Proved;
        }
        slice.with(|slice| {
            slice.set_lower_priority(0);
            then(&puzzle, plan.ok().map(Arc::new), slice);
        });
        Step::Done
    }));
}

fn spawn_meet(
    puzzle: &Arc<Puzzle>,
    plan: &Arc<Plan>,
    piece: Piece,
    lower: u32,
    progress: &Progress,
    slice: &mut Slice<'_, Solution>,
) {
    let pieces = piece.split(slice.threads().min(plan.max_workers));
    spawn_proof("meet", pieces, lower, slice, |piece, mut pace| {
        let (puzzle, plan, progress) = (Arc::clone(puzzle), Arc::clone(plan), progress.clone());
        async move { meet::search(&puzzle, &plan, piece, &progress, &mut pace).await }
    });
}

/// Spawns a complete search of each piece. The last of them to find nothing has the proof.
fn spawn_proof<Search: Future<Output = Option<Solution>> + Send + 'static>(
    name: &'static str,
    pieces: impl ExactSizeIterator<Item = Piece>,
    lower: u32,
    slice: &mut Slice<'_, Solution>,
    search: impl Fn(Piece, Pace) -> Search,
) {
    for (proof, piece) in Proof::shares(pieces.len()).zip(pieces) {
        let task = search::paced(name, |pace, slice| {
            let search = search(piece, pace);
            async move {
                let Some(solution) = search.await else {
                    return proof.complete();
                };
                slice.offer(solution);
                Step::Proved
            }
        });
        slice.spawn_lower(lower, task);
    }
}
