//! Problems whose search can be shared among machines.

use std::sync::Arc;

use super::{Piece, Solution, Task};

/// A problem that several machines search at once, and prove in independent pieces.
///
/// The best solutions from elsewhere are offered into each machine's search.
pub trait Divisible: Send + Sync + 'static {
    /// An answer to the problem.
    type Solution: Solution;

    /// Whether `solution` is legal for this problem and scored rightly. It may come from anywhere,
    /// so this must not panic.
    fn accepts(&self, solution: &Self::Solution) -> bool;

    /// The root task of one machine. It starts any heuristics, and hands `pieces` a [`Prover`] if
    /// there is a complete search. Machines differ by their seeds.
    ///
    /// Here, unlike in a piece, [`Step::Proved`](super::Step::Proved) and
    /// [`Slice::bound`](super::Slice::bound) speak of the whole problem.
    fn worker(&self, pieces: Arc<dyn PieceSource<Self::Solution>>)
    -> Box<dyn Task<Self::Solution>>;

    /// A score that no solution exceeds, if one is quick to find. A solution that reaches it needs
    /// no further proof.
    fn bound(&self) -> Option<<Self::Solution as Solution>::Score> {
        None
    }
}

/// Where a [`Divisible::worker`] gets its pieces.
pub trait PieceSource<S: Solution>: Send + Sync {
    /// Has `prover` search pieces from now on. Only the first call counts.
    fn start(&self, prover: Box<dyn Prover<S>>);

    /// How many threads share the proof now, on all machines: a guide to whether it is in reach.
    fn threads(&self) -> usize;
}

/// A complete search that is prepared, and can take on any piece.
///
/// The pieces of one count must together cover every solution, in a way that depends on the problem
/// and the count alone. One proof may mix pieces of several counts, all powers of two. So the pieces
/// of [`Piece::split`] must cover the piece that they come from, whatever the best score is.
pub trait Prover<S: Solution>: Send + Sync {
    /// The root task of a complete search of `piece`, which runs as a [`Part`](super::Part). Here
    /// [`Step::Proved`](super::Step::Proved) means that the piece holds nothing better than the best
    /// solution so far. It has one thread, starts at the highest priority, and may be dropped after
    /// any slice.
    fn piece(&self, piece: Piece) -> Box<dyn Task<S>>;

    /// A hash of the choices that the division rests on, where the same source code might choose
    /// otherwise on another machine: by an unstable sort, say, or a rounding error. The pieces of
    /// provers that differ in it are never added up.
    fn fingerprint(&self) -> u64;

    /// How many pieces there is memory for at once. By default there is no limit.
    fn most_at_once(&self) -> usize {
        usize::MAX
    }
}
