//! A prioritized pool of anytime searches, on threads of its own.
//!
//! A search is a set of [`Task`]s that share one best [`Solution`]. A task works for a [`Slice`]
//! of about a millisecond, may offer solutions and spawn more tasks, and is queued again. The
//! usual way to write one is as `async` code, with [`paced()`].
//! [`start`] returns the stream of strictly better solutions, which ends when the [`Budget`] is
//! spent, when a task has a proof, or when it is dropped.
//!
//! ```
//! use futures::StreamExt;
//! use klique::search::{self, Budget, Outcome, Solution, Step};
//!
//! #[derive(Clone, Debug, PartialEq)]
//! struct Divisor(u64);
//!
//! impl Solution for Divisor {
//!     type Score = u64;
//!     fn score(&self) -> u64 {
//!         self.0
//!     }
//! }
//!
//! # #[tokio::main] async fn main() {
//! let trial = search::paced("trial division", async |mut pace, slice| {
//!     for n in 1..1001 {
//!         if 1001 % n == 0 {
//!             slice.offer(Divisor(n));
//!         }
//!         pace.spend(0.005).await;
//!     }
//!     Step::Proved
//! });
//! let mut divisors = search::start(Budget::unlimited(), trial);
//!
//! assert_eq!(divisors.next().await, Some(Divisor(1)));
//! assert_eq!(divisors.finish().await.into_outcome(), Outcome::Optimal(Divisor(143)));
//! # }
//! ```
//!
//! # Priorities
//!
//! Search tasks seldom finish, so strict rank would starve all but one. Instead, tasks that are
//! spawned together get their *first* slices in order of rank, and after that each level of lower
//! priority halves a task's share of the time: tasks at levels 0, 1 and 3 on one thread get 8, 4
//! and 1 parts in 13. A task runs on one thread at a time, and a thread never idles while a task
//! is ready, so shares bind only when there are more tasks than threads. Levels past 16 get the
//! share of level 16.
//!
//! Priorities count within a search. Searches take turns, a slice each.

mod budget;
mod cost;
mod divisible;
mod handle;
mod lockstep;
mod nested;
mod paced;
mod part;
mod piece;
mod pool;
mod proof;
mod queue;
mod report;
mod shared;
mod slice;
mod solutions;
mod task;

pub use budget::Budget;
pub(crate) use budget::Limit;
pub use cost::Cost;
pub use divisible::{Divisible, PieceSource, Prover};
pub use handle::{Handle, open};
pub(crate) use lockstep::lockstep;
pub(crate) use nested::Nested;
pub(crate) use paced::steps_in;
pub use paced::{CurrentSlice, Pace, paced};
pub use part::Part;
pub use piece::Piece;
pub use pool::Pool;
pub use proof::Proof;
pub use report::{Ending, Outcome, Report};
pub use slice::Slice;
pub use solutions::Solutions;
pub use task::{Solution, Step, Task};

/// Starts a search with `root` as its first task, and returns at once.
///
/// The root gets one slice however small the budget is. No async runtime is needed.
pub fn start<S: Solution>(budget: Budget, root: impl Task<S>) -> Solutions<S> {
    let search = shared::Search::new(budget);
    search.add_root(Box::new(root));
    Solutions::new(search)
}
