//! The complete search: branch and bound over every legal layout.

mod bits;
mod catalogue;
mod chains;
mod cliques;
mod graph;
mod matrix;
mod narrowing;
mod need;
mod prospects;
mod reach;
mod relations;
mod review;
mod roots;
mod sieve;
mod tree;

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) use catalogue::Catalogue;
pub(super) use tree::{Seeker, Tree};

use self::roots::Order;
use super::Layout;
use super::instance::Instance;
use crate::search::{
    self, CurrentSlice, Piece, PieceSource, Proof, Prover, Slice, Step, Task, steps_in,
};

/// The share of the time that a hopeless proof keeps: 1 part in 1,024.
const LOWEST_LEVEL: u32 = 10;
/// A proof starts at full priority with fewer placements than this, or with no more words.
const FEW_PLACEMENTS: usize = 4_000;
const FEW_WORDS: usize = 14;
/// The work that a proof gets before its progress is judged, in steps.
const TRIAL_STEPS: u64 = 20_000;
/// With no deadline, a proof is worth full priority if it may end within this many steps.
const PATIENCE: u64 = 60_000_000;
/// The work between two reviews of a task's priority, in nanoseconds.
const REVIEW_WORK: u64 = 300_000;

/// The task that proves a piece of an instance. It takes more threads when a proof is in reach,
/// and lowers its own priority when none is.
pub(super) fn prove(instance: Arc<Instance>, piece: Piece) -> impl Task<Layout> {
    prepare(instance, move |catalogue, slice| {
        let exact = Exact::new(catalogue, Box::new(move || piece.count()));
        slice.spawn(exact.piece(piece));
    })
}

/// The task that has `pieces` search an instance.
pub(super) fn serve(
    instance: Arc<Instance>,
    pieces: Arc<dyn PieceSource<Layout>>,
) -> impl Task<Layout> {
    prepare(instance, move |catalogue, _| {
        // The source owns the prover.
        let source = Arc::downgrade(&pieces);
        let sharers = move || source.upgrade().map_or(1, |source| source.threads());
        pieces.start(Box::new(Exact::new(catalogue, Box::new(sharers))));
    })
}

/// Lists the placements and calls `start`, unless they are too many.
fn prepare(
    instance: Arc<Instance>,
    start: impl FnOnce(Catalogue, &mut Slice<'_, Layout>) + Send + 'static,
) -> impl Task<Layout> {
    search::paced("skeleton catalogue", async move |mut pace, slice| {
        if let Some(catalogue) = Catalogue::new(instance) {
            pace.spend(steps_in(10 * catalogue.placements.len())).await;
            slice.with(|slice| start(catalogue, slice));
        }
        Step::Done
    })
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

/// What all the pieces on one machine share.
struct Exact {
    catalogue: Arc<Catalogue>,
    level_by_size: u32,
    /// Among how many the branches are shared.
    sharers: Box<dyn Fn() -> usize + Send + Sync>,
    /// Trees that no task is using, kept for what they have worked out.
    idle: Mutex<Vec<Tree>>,
    branches_entered: AtomicU64,
    work: AtomicU64,
}

impl Exact {
    fn new(catalogue: Catalogue, sharers: Box<dyn Fn() -> usize + Send + Sync>) -> Arc<Self> {
        Arc::new(Self {
            level_by_size: level_by_size(&catalogue.instance),
            catalogue: Arc::new(catalogue),
            sharers,
            idle: Mutex::default(),
            branches_entered: AtomicU64::new(0),
            work: AtomicU64::new(0),
        })
    }

    /// The level that the size of the instance suggests, or lower: one level for each doubling of
    /// the steps still needed over the steps there are.
    fn level(&self, slice: &Slice<'_, Layout>) -> u32 {
        let floor = floor(slice);
        // While no solution is known, there may be none, and only this search can say so.
        let by_size = self
            .level_by_size
            .min(if floor == 0 { 1 } else { LOWEST_LEVEL });
        let spent = self.work.load(Relaxed) / 1000;
        if spent < TRIAL_STEPS {
            return by_size;
        }
        let branches =
            Tree::branches(&self.catalogue, floor).div_ceil((self.sharers)().max(1)) as u64;
        let entered = self.branches_entered.load(Relaxed);
        let overstatement = Order::of(&self.catalogue).overstatement();
        let needed = spent / entered.max(1) * branches.saturating_sub(entered) / overstatement;
        let available = slice.steps_left().unwrap_or(PATIENCE.max(spent)).max(1);
        (needed / available + 1)
            .ilog2()
            .clamp(by_size, LOWEST_LEVEL)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Tree>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Prover<Layout> for Arc<Exact> {
    fn piece(&self, piece: Piece) -> Box<dyn Task<Layout>> {
        let branches = Branches {
            exact: Arc::clone(self),
            piece,
            taken: Arc::default(),
        };
        let proof = Proof::shares(1).next().expect("there is one share");
        branches.worker(proof, true)
    }

    fn fingerprint(&self) -> u64 {
        self.catalogue.fingerprint()
    }
}

/// The least score that would be an improvement.
fn floor(slice: &Slice<'_, Layout>) -> u64 {
    slice.best_score().map_or(0, |best| best + 1)
}

/// The branches of one piece, which its workers take in turn.
#[derive(Clone)]
struct Branches {
    exact: Arc<Exact>,
    piece: Piece,
    taken: Arc<AtomicUsize>,
}

impl Branches {
    fn take(&self) -> usize {
        let turn = self.taken.fetch_add(1, Relaxed);
        turn.saturating_mul(self.piece.count())
            .saturating_add(self.piece.index())
    }

    fn worker(self, proof: Proof, may_call_helpers: bool) -> Box<dyn Task<Layout>> {
        Box::new(search::paced(
            "skeleton proof",
            async move |mut pace, slice| {
                let exact = Arc::clone(&self.exact);
                let idle = exact.idle().pop();
                let mut tree = idle.unwrap_or_else(|| Tree::new(Arc::clone(&exact.catalogue)));
                let mut worker = Worker {
                    branches: self,
                    proof,
                    slice,
                    may_call_helpers,
                    unreviewed_work: 0,
                };
                worker.review_priority();
                while tree
                    .search(worker.branches.take(), &mut worker, &mut pace)
                    .await
                {
                    exact.branches_entered.fetch_add(1, Relaxed);
                }
                exact.work.fetch_add(worker.unreviewed_work, Relaxed);
                exact.idle().push(tree);
                worker.proof.complete()
            },
        ))
    }
}

struct Worker {
    branches: Branches,
    proof: Proof,
    slice: CurrentSlice<Layout>,
    may_call_helpers: bool,
    unreviewed_work: u64,
}

impl Worker {
    fn review_priority(&mut self) {
        let exact = &self.branches.exact;
        exact
            .work
            .fetch_add(std::mem::take(&mut self.unreviewed_work), Relaxed);
        self.slice.with(|slice| {
            let level = exact.level(slice);
            slice.set_lower_priority(level);
            if level == 0 && std::mem::take(&mut self.may_call_helpers) {
                for _ in 1..slice.threads() {
                    slice.spawn(self.branches.clone().worker(self.proof.split(), false));
                }
            }
        });
    }
}

impl Seeker for Worker {
    fn floor(&mut self, work: u64) -> u64 {
        self.unreviewed_work += work;
        if self.unreviewed_work >= REVIEW_WORK {
            self.review_priority();
        }
        self.slice.with(|slice| floor(slice))
    }

    fn found(&mut self, tree: &Tree) {
        let layout = self
            .branches
            .exact
            .catalogue
            .instance
            .layout(tree.placements());
        self.slice
            .offer(layout.expect("the complete search keeps the rules"));
    }
}
