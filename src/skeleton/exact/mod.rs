//! The complete search: branch and bound over every legal layout.

mod bits;
mod catalogue;
mod reach;
mod relations;
mod tree;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

pub(super) use catalogue::Catalogue;
pub(super) use tree::{Pause, Tree};

use super::Layout;
use super::instance::Instance;
use crate::search::{Piece, Slice, Step, Task};

/// The share of the time that a hopeless proof keeps: 1 part in 1,024.
const LOWEST_LEVEL: u32 = 10;
/// A proof starts at full priority with fewer placements than this, or with no more words.
const FEW_PLACEMENTS: usize = 4_000;
const FEW_WORDS: usize = 14;
/// The steps that a proof gets before its progress is judged.
const TRIAL_STEPS: u64 = 20_000;
/// Later branches have fewer words to choose from, so the first ones overstate the whole.
const LATER_BRANCHES_CHEAPER_BY: u64 = 16;
/// With no deadline, a proof is worth full priority if it may end within this many steps.
const PATIENCE: u64 = 60_000_000;

/// The task that proves a piece of an instance. It takes more threads when a proof is in reach,
/// and lowers its own priority when none is.
pub(super) struct Exact {
    instance: Arc<Instance>,
    piece: Piece,
    worker: Option<Worker>,
    has_helpers: bool,
}

impl Exact {
    pub(super) fn new(instance: Arc<Instance>, piece: Piece) -> Self {
        Self {
            instance,
            piece,
            worker: None,
            has_helpers: false,
        }
    }
}

impl Task<Layout> for Exact {
    fn run(&mut self, slice: &mut Slice<'_, Layout>) -> Step {
        let Some(worker) = &mut self.worker else {
            let Some(catalogue) = Catalogue::new(Arc::clone(&self.instance)) else {
                return Step::Done;
            };
            slice.spend(catalogue.placements.len() as u64 / 100);
            let proof = Arc::new(Proof::new(catalogue, self.piece));
            slice.set_lower_priority(proof.level(slice));
            self.worker = Some(Worker::new(proof));
            return Step::Again;
        };
        if !self.has_helpers && worker.proof.level(slice) == 0 {
            self.has_helpers = true;
            slice.set_lower_priority(0);
            for _ in 1..slice.threads() {
                slice.spawn(Worker::new(Arc::clone(&worker.proof)));
            }
        }
        worker.run(slice)
    }
}

/// What the workers on one piece share.
struct Proof {
    catalogue: Arc<Catalogue>,
    piece: Piece,
    level_by_size: u32,
    /// How many of the piece's branches have been handed out.
    taken: AtomicUsize,
    /// The workers that may still hold a branch.
    workers: AtomicUsize,
    steps: AtomicU64,
}

impl Proof {
    fn new(catalogue: Catalogue, piece: Piece) -> Self {
        Self {
            level_by_size: level_by_size(&catalogue.instance),
            catalogue: Arc::new(catalogue),
            piece,
            taken: AtomicUsize::new(0),
            workers: AtomicUsize::new(0),
            steps: AtomicU64::new(0),
        }
    }

    fn take_branch(&self) -> usize {
        let turn = self.taken.fetch_add(1, Ordering::Relaxed);
        turn.saturating_mul(self.piece.count())
            .saturating_add(self.piece.index())
    }

    /// The level that the size of the instance suggests, or lower: one level for each doubling of
    /// the steps still needed over the steps there are.
    fn level(&self, slice: &Slice<'_, Layout>) -> u32 {
        let floor = floor(slice);
        // While no solution is known, there may be none, and only this search can say so.
        let by_size = if floor == 0 {
            self.level_by_size.min(1)
        } else {
            self.level_by_size
        };
        let spent = self.steps.load(Ordering::Relaxed);
        if spent < TRIAL_STEPS {
            return by_size;
        }
        let branches = Tree::branches(&self.catalogue, floor).div_ceil(self.piece.count()) as u64;
        let taken = self.taken.load(Ordering::Relaxed) as u64;
        let needed =
            spent / taken.max(1) * branches.saturating_sub(taken) / LATER_BRANCHES_CHEAPER_BY;
        let available = slice.steps_left().unwrap_or(PATIENCE.max(spent)).max(1);
        (needed / available + 1)
            .ilog2()
            .clamp(by_size, LOWEST_LEVEL)
    }
}

/// How many levels of priority below the heuristics a proof of `instance` deserves at best.
pub(super) fn level_by_size(instance: &Instance) -> u32 {
    match (Catalogue::count(instance) / FEW_PLACEMENTS).checked_ilog2() {
        Some(doublings) if instance.entries.len() > FEW_WORDS => {
            LOWEST_LEVEL.min(2 + 3 * doublings)
        }
        _ => 0,
    }
}

/// The least score that would be an improvement.
fn floor(slice: &Slice<'_, Layout>) -> u64 {
    slice.best_score().map_or(0, |best| best + 1)
}

struct Worker {
    proof: Arc<Proof>,
    tree: Option<Tree>,
}

impl Worker {
    fn new(proof: Arc<Proof>) -> Self {
        proof.workers.fetch_add(1, Ordering::Relaxed);
        Self { proof, tree: None }
    }
}

impl Task<Layout> for Worker {
    fn run(&mut self, slice: &mut Slice<'_, Layout>) -> Step {
        let proof = &self.proof;
        let tree = self
            .tree
            .get_or_insert_with(|| Tree::new(Arc::clone(&proof.catalogue)));
        let mut floor = floor(slice);
        loop {
            match tree.advance(floor) {
                Pause::Found => {
                    let layout = proof.catalogue.instance.layout(tree.spots());
                    let layout = layout.expect("the complete search keeps the rules");
                    floor = layout.score() + 1;
                    slice.offer(layout);
                }
                Pause::Finished if !tree.enter(proof.take_branch(), floor) => {
                    let is_last = proof.workers.fetch_sub(1, Ordering::AcqRel) == 1;
                    return if is_last { Step::Proved } else { Step::Done };
                }
                Pause::Finished | Pause::Tired => {}
            }
            let steps = tree.take_steps();
            proof.steps.fetch_add(steps, Ordering::Relaxed);
            if !slice.spend(steps) {
                slice.set_lower_priority(proof.level(slice));
                return Step::Again;
            }
        }
    }
}
