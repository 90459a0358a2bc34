//! Problems whose search can be shared among machines.

use super::{Piece, Slice, Solution, Step, Task};

/// A problem that can be searched as independent islands and proved in independent pieces.
///
/// Each island and each piece runs as the root of a search of its own, into which the best
/// solutions from elsewhere are offered.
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
    /// threads run. By default it is an island beside the whole as one piece.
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
