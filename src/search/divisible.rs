//! Problems whose search can be shared among machines.

use std::sync::Arc;

use super::{Piece, Slice, Solution, Step, Task};

/// A problem that can be searched as independent islands and proved in independent pieces.
///
/// Each island and each piece runs as a [`Part`](super::Part) of one machine's search, into which
/// the best solutions from elsewhere are offered.
pub trait Divisible: Send + Sync + 'static {
    /// An answer to the problem.
    type Solution: Solution;

    /// Whether `solution` is legal for this problem and scored rightly. It may come from anywhere,
    /// so this must not panic.
    fn accepts(&self, solution: &Self::Solution) -> bool;

    /// The root task of a heuristic search. Islands differ by their seeds.
    fn island(&self) -> Box<dyn Task<Self::Solution>>;

    /// The root task of a complete search of one piece. Here [`Step::Proved`]
    /// means that the piece holds nothing better than the best solution so far.
    ///
    /// The pieces of one count must together cover every solution, in a way that depends on the
    /// problem and the count alone.
    fn piece(&self, piece: Piece) -> Box<dyn Task<Self::Solution>>;

    /// The root task of the search as one machine does it alone, which is what the caller's own
    /// threads run if there is no [`worker`](Self::worker). By default it is an island beside the
    /// whole as one piece.
    fn whole(&self) -> Box<dyn Task<Self::Solution>> {
        let mut tasks = vec![
            (0, self.island()),
            (self.piece_levels(), self.piece(Piece::WHOLE)),
        ];
        Box::new(move |slice: &mut Slice<'_, Self::Solution>| {
            tasks
                .drain(..)
                .for_each(|(levels, task)| slice.spawn_lower(levels, task));
            Step::Done
        })
    }

    /// The root task of one machine among several. It does what [`whole`](Self::whole) does, but
    /// where that would start the complete search, it hands `pieces` a [`Prover`].
    ///
    /// A problem that has one is prepared once on each machine, keeps its own priorities, and is
    /// split as finely as the machines need. Without one, a machine runs an island beside pieces of
    /// a fixed count.
    ///
    /// Here, unlike in a piece, [`Step::Proved`] and [`Slice::bound`] speak of the whole problem.
    fn worker(
        &self,
        pieces: Arc<dyn PieceSource<Self::Solution>>,
    ) -> Option<Box<dyn Task<Self::Solution>>> {
        let _ = pieces;
        None
    }

    /// A score that no solution exceeds, if one is quick to find. A solution that reaches it needs
    /// no further proof.
    fn bound(&self) -> Option<<Self::Solution as Solution>::Score> {
        None
    }

    /// How many levels of priority the pieces run below the islands, each level halving their
    /// share of the time. The less hope there is of a proof, the more it should be.
    fn piece_levels(&self) -> u32 {
        1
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
/// One proof may mix pieces of several counts, all powers of two. So the pieces of
/// [`Piece::split`] must cover the piece that they come from, whatever the best score is.
pub trait Prover<S: Solution>: Send + Sync {
    /// The root task of a complete search of `piece`, as in [`Divisible::piece`]. It has one
    /// thread, starts at the highest priority, and may be dropped after any slice.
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
